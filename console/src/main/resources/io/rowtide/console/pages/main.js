// Signs in, and shows the page that the address names.
import { poll, post, session } from "./api.js";
import { ask, sentences } from "./dialog.js";
import { button, h, notice } from "./dom.js";
import { connections } from "./connections.js";
import { detail } from "./detail.js";
import { list, shards } from "./list.js";
import { team } from "./team.js";
import { wizard } from "./wizard.js";
import { discardDraft } from "./wizard/draft.js";

const PAGES = { "": list, shards, mirror: detail, new: wizard, connections, team };
const LINKS = { "": "Tables", connections: "Connections", team: "Team" };
const CHECK_MS = 4000;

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
      await signIn(argument ?? "");
      return show();
    }
    session.user ??= await poll("me");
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

// The server answers with a conflict if the user must agree first. Resolves to undefined if they do not.
const agreed = (title, path, body) =>
  post(path, body).catch((failure) =>
    failure.status === 409 ? ask({ title: `${title}?`, content: sentences(failure.message), confirm: title, send: () => post(`${path}?confirmed=true`, body) }) : Promise.reject(failure),
  );

// A link that no longer works takes nothing from a session that does.
async function signIn(token) {
  try {
    session.user = (await agreed("Use this link", "sign-in", { token })) ?? session.user;
  } catch (failure) {
    session.user = await poll("me").catch(() => Promise.reject(failure));
    session.message = `That link no longer works, but you are still signed in as ${session.user.name}.`;
  }
}

async function signOut() {
  if (await agreed("Sign out", "sign-out")) forget();
}

// Nothing that was shown to a user stays on the page once they are signed out.
function forget() {
  session.user = session.message = null;
  document.querySelectorAll("dialog").forEach((dialog) => dialog.remove());
  document.title = "Rowtide";
  discardDraft();
  showHeader();
  show();
}

// A page that asks the server for nothing must learn of a revocation too.
async function checkSession() {
  if (session.user) await poll("me").catch(() => {});
  setTimeout(checkSession, CHECK_MS);
}

// The second click of a double click would land on whatever the first has put under the pointer.
function ignoreRepeat(event) {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreRepeat, true);
addEventListener("signed-out", forget);
addEventListener("hashchange", show);
show().then(checkSession);
