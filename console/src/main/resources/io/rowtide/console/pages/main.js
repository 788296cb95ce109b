// Signs in, and shows the page that the address names.
import { get, post, session } from "./api.js";
import { button, h, notice } from "./dom.js";
import { connections } from "./connections.js";
import { detail } from "./detail.js";
import { list, shards } from "./list.js";
import { team } from "./team.js";
import { wizard } from "./wizard.js";

const PAGES = { "": list, shards, mirror: detail, new: wizard, connections, team };
const LINKS = { "": "Tables", connections: "Connections", team: "Team" };

let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [name = "", argument] = location.hash.replace(/^#\/?/, "").split("/");
  const root = h("div");
  document.querySelector("main").replaceChildren(root);
  try {
    if (name === "sign-in") {
      history.replaceState(null, "", "#/");
      session.user = await post("sign-in", { token: argument ?? "" });
      return show();
    }
    session.user ??= await get("me");
    showHeader(name in LINKS ? name : "");
    await (PAGES[name] ?? list)(root, argument, signal);
  } catch (failure) {
    showHeader();
    const title = failure.status === 401 ? "Sign in" : "This page cannot be shown";
    root.replaceChildren(h("h1", {}, title), notice("info", failure.message));
  }
}

function showHeader(current) {
  const { user } = session;
  const link = ([name, text]) =>
    h("a", { href: `#/${name}`, "aria-current": name === current && "page" }, text);
  document.querySelector("nav").replaceChildren(...(user ? Object.entries(LINKS).map(link) : []));
  const who = user && h("span", { class: "quiet" }, `${user.name} · ${user.role.toLowerCase()}`);
  document.querySelector("#user").replaceChildren(...(user ? [who, button("Sign out", signOut, "plain")] : []));
}

async function signOut() {
  await post("sign-out");
  session.user = null;
  await show();
}

addEventListener("hashchange", show);
show();
