// The tables of files or of an API. The server lists their fields, and the layout says which are always on show.
import { button, field, h, set } from "../dom.js";
import { columns, dropdown, input } from "./controls.js";
import { blankTable } from "./draft.js";

export function extractTables(tables, layout, edited) {
  const list = h("div", { class: "extracts" });
  const isCommon = ({ name }) => layout.common.includes(name);

  function control({ fields }, { name, label, hint, options }) {
    const required = layout.required.includes(name);
    const { placeholder, hint: ownHint } = name === "PATH" ? layout.path : {};
    const choices = [["", required ? "Choose…" : "Default"], ...options.map((option) => [option, option])];
    return field(label, options.length ? dropdown(fields, name, choices, { required }) : input(fields, name, { required, placeholder }), ownHint ?? hint);
  }

  function group(table, i) {
    const rare = layout.fields.filter((each) => !isCommon(each));
    return h(
      "fieldset",
      {},
      h("legend", {}, `Table ${i + 1}`),
      columns(
        layout.fields.filter(isCommon).map((each) => control(table, each)),
        field("Table's name", input(table, "name", { ...layout.name, name: "tableName" })),
      ),
      h("details", { open: rare.some(({ name }) => table.fields[name]) }, h("summary", {}, "Formats and types"), columns(rare.map((each) => control(table, each)))),
      tables.length > 1 && button("Remove", () => change(() => tables.splice(i, 1)), "plain"),
    );
  }

  // The tables of one source mostly differ in their paths alone.
  function add() {
    change(() => tables.push({ ...blankTable(), fields: { ...tables.at(-1).fields, PATH: "", COLUMN_TYPES: "", OPTIONAL_COLUMNS: "" } }));
    [...list.querySelectorAll("[name=PATH]")].at(-1).focus();
  }
  function change(how) {
    how();
    edited();
    draw();
  }
  const draw = () => set(list, tables.map(group), button("Add a table", add));
  draw();
  return list;
}
