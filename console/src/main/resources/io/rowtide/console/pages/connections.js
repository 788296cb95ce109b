// The databases that the console can reach.
import { get, isEditor, post } from "./api.js";
import { button, card, empty, field, h, heading, notice, report, set, table } from "./dom.js";

// Offers to register the databases that connectors have and the console has not.
export function offers(unregistered, consequence) {
  return unregistered.map(({ place, url, user }) => {
    const href = `#/connections/${encodeURIComponent(JSON.stringify({ url, user }))}`;
    return notice("info", `The console has no connection to ${place}. ${consequence}`, isEditor() && h("a", { href }, "Add it"));
  });
}

export async function connections(root, offered) {
  const outcome = h("div");
  const rows = h("div", { class: "card flush" });

  async function draw() {
    const all = await get("connections");
    const act = (action, name) => () => report(outcome, () => post(`connections/${action}`, { name })).then(draw);
    const cells = (each) => [
      h("span", { class: "name" }, each.name),
      [each.url, each.workerUrl && h("small", {}, `Workers: ${each.workerUrl}`)],
      each.user || "–",
      each.workerPassword || (each.hasPassword ? "The password itself" : "–"),
      isEditor() && h("div", { class: "actions" }, button("Test", act("test", each.name)), button("Remove", act("remove", each.name), "warning")),
    ];
    set(rows, all.length ? table(["Name", "URL", "User", "Workers are given", ""], all.map(cells)) : empty("There is none yet."));
  }

  await draw();
  const known = offered ? JSON.parse(decodeURIComponent(offered)) : {};
  set(root, heading("Connections"), outcome, rows, isEditor() && card("Add a source or destination", form(known, draw)));
}

function form({ url = "", user = "" }, saved) {
  const outcome = h("div");
  const input = (name, attributes) => h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });
  const send = (action) => report(outcome, () => post(`connections/${action}`, Object.fromEntries(new FormData(element))));
  const isReference = url.includes("${");
  async function submit(event) {
    event.preventDefault();
    if (await send("save")) {
      element.reset();
      await saved();
    }
  }
  const element = h(
    "form",
    { onsubmit: submit },
    h(
      "div",
      { class: "columns" },
      field("Name", input("name", { required: true }), "One of the same name is replaced."),
      field("JDBC URL", input("url", { required: true, value: isReference ? "" : url, placeholder: "jdbc:postgresql://host:5432/shop" }), "PostgreSQL, MySQL, MariaDB, DuckDB, or SQL Server (experimental)."),
      field("User", input("user", { value: user })),
      field("Password", input("password", { type: "password", autocomplete: "new-password" }), "Kept for the console's own reading, and never shown."),
      field("Password for workers", input("workerPassword", { placeholder: "${env:SHOP_PASSWORD}" }), "A config provider's reference. With none, new connectors get the password itself."),
      field("URL for workers", input("workerUrl", { value: isReference ? url : "" }), "Only if they reach it by another."),
    ),
    outcome,
    h("div", { class: "actions" }, button("Test", () => element.reportValidity() && send("try")), h("button", { class: "primary" }, "Save")),
  );
  return element;
}
