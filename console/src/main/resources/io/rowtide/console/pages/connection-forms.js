// The fields of a connection, and the dialog that changes one.
import { get, post } from "./api.js";
import { ask, input, secret, sentences, tick } from "./dialog.js";
import { field, h } from "./dom.js";
import { named } from "./format.js";

const nameField = (value) => field("Name", input("name", { required: true, value }));

export function databaseFields({ name, url = "", user = "", password, workerUrl = "", workerPassword }, passwordHint) {
  const isReference = url.includes("${");
  return [
    nameField(name),
    field("JDBC URL", input("url", { required: true, value: isReference ? "" : url, placeholder: "jdbc:postgresql://host:5432/shop" }), "PostgreSQL, MySQL, MariaDB, DuckDB, or SQL Server (experimental). A source can also be SQLite, or any database whose driver has been added."),
    field("User", input("user", { value: user })),
    field("Password", Object.assign(secret("password"), { value: password ?? "" }), passwordHint || "Kept for the console's own reading, and never shown."),
    field("Password for workers", input("workerPassword", { value: workerPassword, placeholder: "${env:SHOP_PASSWORD}" }), "A config provider's reference. With none, connectors get the password itself."),
    field("URL for workers", input("workerUrl", { value: isReference ? url : workerUrl }), "Only if they reach it by another."),
  ];
}

export function lakeFields({ name, settings = "" }, hint) {
  const attributes = { name: "settings", rows: 6, required: true, autocomplete: "off", spellcheck: "false", placeholder: "iceberg.catalog.warehouse=/data/lake" };
  return [
    nameField(name),
    field("Settings", h("textarea", attributes, settings), hint ?? "The sink's settings for it, each on a line. Secrets are kept for the console's own reading, and never shown."),
  ];
}

export const usersOf = (name) => get(`connections/users?name=${encodeURIComponent(name)}`);

// `typed` has the values of a form that was to add a connection of this name.
export async function editConnection(name, typed) {
  const [databases, lakes, users] = await Promise.all([get("connections"), get("lakes"), usersOf(name)]);
  const stored = [...databases, ...lakes].find((each) => each.name.toLowerCase() === name.toLowerCase());
  const isLake = lakes.includes(stored);
  if (typed && isLake !== "settings" in typed) throw new Error(`${stored.name} is already the name of a ${isLake ? "lake" : "database"}. Choose another.`);
  const shown = { ...stored, ...typed };
  const content = [
    typed && sentences(`There is already a connection named ${stored.name}. To keep both, cancel and choose another name.`),
    isLake
      ? lakeFields(shown, "A secret that you leave empty stays as it is.")
      : h("div", { class: "columns" }, databaseFields(shown, stored.hasPassword && "Leave it empty to keep the stored one.")),
    !isLake && stored.hasPassword && tick("hasNoPassword", "It no longer has a password."),
    users.length > 0 && tick("changesConnectors", `Give the change to the connectors that use it: ${named(users)}.`, true),
  ];
  function send({ hasNoPassword, changesConnectors, ...edited }) {
    const form = { name: stored.name, edited, changesConnectors: Boolean(changesConnectors) };
    return isLake ? post("lakes/edit", form) : post("connections/edit", { ...form, hasNoPassword: Boolean(hasNoPassword) });
  }
  return ask({ title: typed ? `Replace ${stored.name}?` : `Edit ${stored.name}`, content, confirm: typed ? "Replace" : "Save", wide: true, send });
}
