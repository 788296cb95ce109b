// The databases and lakes that the console can reach.
import { get, isEditor, post } from "./api.js";
import { button, card, empty, field, h, heading, notice, report, set, table } from "./dom.js";

// Offers to register the databases that connectors have and the console has not.
export function offers(unregistered, consequence) {
  return unregistered.map(({ place, url, user, settings }) => {
    const href = `#/connections/${encodeURIComponent(JSON.stringify(settings ? { settings } : { url, user }))}`;
    return notice("info", `The console has no connection to ${place}. ${consequence}`, isEditor() && h("a", { href }, "Add it"));
  });
}

export async function connections(root, offered) {
  const outcome = h("div");
  const rows = h("div", { class: "card flush" });

  async function draw() {
    const [all, lakes] = await Promise.all([get("connections"), get("lakes")]);
    const act = (action, name) => () => report(outcome, () => post(`connections/${action}`, { name })).then(draw);
    const actions = ({ name }) =>
      isEditor() && h("div", { class: "actions" }, button("Test", act("test", name)), button("Remove", act("remove", name), "warning"));
    const ofLake = (each) => [
      h("span", { class: "name" }, each.name),
      [each.place, each.settings.split("\n").map((line) => h("small", {}, line))],
      "–",
      "–",
      actions(each),
    ];
    const cells = (each) => [
      h("span", { class: "name" }, each.name),
      [each.url, each.workerUrl && h("small", {}, `Workers: ${each.workerUrl}`)],
      each.user || "–",
      each.workerPassword || (each.hasPassword ? "The password itself" : "–"),
      actions(each),
    ];
    const lines = [...all.map(cells), ...lakes.map(ofLake)];
    set(rows, lines.length ? table(["Name", "URL", "User", "Workers are given", ""], lines) : empty("There is none yet."));
  }

  await draw();
  const known = offered ? JSON.parse(decodeURIComponent(offered)) : {};
  const forms = [
    card("Add a source or destination", form("connections", databaseFields(known), draw)),
    card("Add a lake", form("lakes", lakeFields(known), draw)),
  ];
  set(root, heading("Connections"), outcome, rows, isEditor() && (known.settings ? forms.reverse() : forms));
}

const input = (name, attributes) => h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });

const nameField = () => field("Name", input("name", { required: true }), "One of the same name is replaced.");

function databaseFields({ url = "", user = "" }) {
  const isReference = url.includes("${");
  return [
    nameField(),
    field("JDBC URL", input("url", { required: true, value: isReference ? "" : url, placeholder: "jdbc:postgresql://host:5432/shop" }), "PostgreSQL, MySQL, MariaDB, DuckDB, or SQL Server (experimental). A source can also be SQLite, or any database whose driver has been added."),
    field("User", input("user", { value: user })),
    field("Password", input("password", { type: "password", autocomplete: "new-password" }), "Kept for the console's own reading, and never shown."),
    field("Password for workers", input("workerPassword", { placeholder: "${env:SHOP_PASSWORD}" }), "A config provider's reference. With none, new connectors get the password itself."),
    field("URL for workers", input("workerUrl", { value: isReference ? url : "" }), "Only if they reach it by another."),
  ];
}

function lakeFields({ settings = "" }) {
  const attributes = { name: "settings", rows: 6, required: true, autocomplete: "off", spellcheck: "false", placeholder: "iceberg.catalog.warehouse=/data/lake" };
  return [
    nameField(),
    field("Settings", h("textarea", attributes, settings), "The sink's settings for it, each on a line. Secrets are kept for the console's own reading, and never shown."),
  ];
}

function form(kind, fields, saved) {
  const outcome = h("div");
  const send = (action) => report(outcome, () => post(`${kind}/${action}`, Object.fromEntries(new FormData(element))));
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
    h("div", { class: "columns" }, fields),
    outcome,
    h("div", { class: "actions" }, button("Test", () => element.reportValidity() && send("try")), h("button", { class: "primary" }, "Save")),
  );
  return element;
}
