// The first step: where the rows are.
import { post } from "../api.js";
import { field, h, set } from "../dom.js";
import { apiFields } from "./api-source.js";
import { input } from "./controls.js";
import { databaseFields } from "./database-source.js";
import { chooseSource, formOf } from "./draft.js";
import { extractTables } from "./extract-tables.js";
import { requirePassed } from "./messages.js";

const KINDS = { DATABASE: databaseFields, FILES: fileFields, API: apiFields };

export function source(draft, choices, edited) {
  const details = h("div");
  let chosen;
  function draw() {
    chosen = KINDS[draft.kind]?.(draft, choices, edited);
    set(details, chosen?.content);
  }
  function choose({ target }) {
    const [, kind, connection] = target.value.match(/^(\w*):?(.*)/);
    chooseSource(draft, kind, connection);
    draw();
  }
  const option = (kind, connection, text = connection) =>
    h("option", { value: `${kind}:${connection}`, selected: kind === draft.kind && connection === draft.connection }, text);
  const places = choices.destinations.filter((each) => each.kind === "FILES");
  const sources = h(
    "select",
    { name: "source", required: true, onchange: choose },
    h("option", { value: "" }, "Choose…"),
    choices.databases.length > 0 && h("optgroup", { label: "Databases" }, choices.databases.map((name) => option("DATABASE", name))),
    h("optgroup", { label: "Files" }, option("FILES", "", "A folder"), places.map(({ name }) => option("FILES", name))),
    h("optgroup", { label: "APIs" }, option("API", "", "An HTTP API")),
  );
  draw();
  return {
    content: [
      field("Source", sources, ["For another database or a bucket, ", h("a", { href: "#/connections" }, "add its connection"), ". This draft is kept."]),
      details,
      field("Name", input(draft, "name", { pattern: "[A-Za-z0-9][A-Za-z0-9_]{0,39}", title: "Up to 40 letters, digits and underscores", placeholder: "By default, the first table's" }), "For its connectors and topics."),
    ],
    async check() {
      chosen.check?.();
      const { findings, tables } = await post("wizard/source", formOf(draft));
      requirePassed(findings);
      draft.described = tables;
    },
  };
}

function fileFields(draft, choices, edited) {
  const folder = input(draft.files, "folder", { required: true, placeholder: "/data/inbox" });
  const layout = {
    fields: choices.fileFields,
    common: ["PATH", "KEY"],
    required: ["PATH"],
    path: { placeholder: "orders/*.csv", hint: "A file, a folder or a pattern, beneath the source." },
    name: { placeholder: "By default, after the path" },
  };
  return {
    content: [
      !draft.connection && field("Folder", folder, "One that the operator has allowed, at the same path for the console and the workers."),
      extractTables(draft.files.tables, layout, edited),
    ],
  };
}
