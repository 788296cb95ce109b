// Picks the tables of a database, and any other databases that have the same tables.
import { post } from "../api.js";
import { button, empty, field, h, notice, set } from "../dom.js";
import { plural } from "../format.js";
import { dropdown, input, named } from "./controls.js";
import { isWildcard } from "./draft.js";
import { latest, waiting } from "./messages.js";

const MOST_SUGGESTED = 50;

export function databaseFields(draft, choices, edited) {
  const chosen = draft.database;
  const [status, extras] = [h("div"), h("div")];
  const picker = h("div", { class: "picker", role: "group", "aria-label": "Tables" });
  const filter = h("input", { name: "table", autocomplete: "off", placeholder: "orders, or public.*", oninput: drawPicker, onkeydown: addAtEnter });
  let catalog = [];

  function choose(tables) {
    [chosen.tables, draft.described] = [tables, []];
    Object.keys(chosen.keys).filter((table) => !tables.includes(table)).forEach((table) => delete chosen.keys[table]);
    edited();
    drawExtras();
  }

  // What is typed only narrows the list, until Enter makes a name of it.
  function addAtEnter(event) {
    const text = filter.value.trim();
    if (event.key !== "Enter" || !text) return;
    event.preventDefault();
    const exact = catalog.find((each) => each.label === text);
    const table = exact?.name ?? (text.includes(".") ? text : matching().length === 1 && matching()[0].name);
    if (!table) return;
    choose([...new Set([...chosen.tables, table])]);
    filter.value = "";
    drawPicker();
  }

  const matching = () => catalog.filter((each) => each.label.toLowerCase().includes(filter.value.trim().toLowerCase()));
  const entryOf = (table) => catalog.find((each) => each.name === table);
  const labelOf = (table) => entryOf(table)?.label ?? table;

  function drawPicker() {
    const found = matching();
    const shown = new Set([...chosen.tables, ...found.slice(0, MOST_SUGGESTED).map((each) => each.name)]);
    const toggle = (table) => (event) => choose(event.target.checked ? [...chosen.tables, table] : chosen.tables.filter((each) => each !== table));
    set(
      picker,
      [...shown].map((table) => h("label", {}, h("input", { type: "checkbox", checked: chosen.tables.includes(table), onchange: toggle(table) }), labelOf(table))),
      found.length > MOST_SUGGESTED && empty(`${plural(found.length - MOST_SUGGESTED, "more table")}. Type to narrow them.`),
    );
  }

  function drawExtras() {
    // Which tables a wildcard takes is known once this step has been checked.
    const known = new Set([...chosen.tables, ...draft.described.map((table) => table.name)]);
    const keyless = [...known].filter((table) => entryOf(table)?.hasKey === false);
    set(
      extras,
      chosen.tables.some(isWildcard) && field("Tables to leave out", input(chosen, "excluded"), "Names or wildcards, with commas between."),
      keyless.map((table) => field(`Key columns of ${labelOf(table)}`, input(chosen.keys, table), "It has no key, so it is read whole at each change, unless you name columns that identify a row.")),
    );
  }

  set(status, waiting("Listing the tables…"));
  latest(
    (tables) => ((catalog = tables), set(status), drawPicker(), drawExtras()),
    (failure) => set(status, notice("bad", `The tables cannot be listed. ${failure.message}`)),
  )(post("wizard/tables", { name: draft.connection }));
  drawPicker();
  drawExtras();
  return {
    content: [
      otherDatabases(draft, choices, edited),
      field("Tables", filter, "Type to narrow the list, and tick some. To add a name or a wildcard as it is typed, press Enter."),
      [status, picker, extras],
    ],
    check() {
      if (!chosen.tables.length) throw new Error("Tick at least one table, or type a name and press Enter.");
    },
  };
}

function otherDatabases(draft, choices, edited) {
  const chosen = draft.database;
  const rows = h("div", { class: "others" });
  const shardOf = (connection) => connection.replace(/[^\w-]+/g, "_").replace(/^[_-]+/, "").slice(0, 40);
  const shardField = (part, label) => field(label, input(part, "shard", { required: true, pattern: "[A-Za-z0-9][\\w\\-]{0,39}", title: "Up to 40 letters, digits, hyphens and underscores" }));

  function row(other, i) {
    const shard = shardField(other, "Its shard's name");
    const rename = () => (shard.querySelector("input").value = other.shard = shardOf(other.connection));
    return h(
      "div",
      { class: "inline" },
      field("Another database", dropdown(other, "connection", named(choices.databases), { required: true, changed: rename })),
      shard,
      button("Remove", () => change(() => chosen.others.splice(i, 1)), "plain"),
    );
  }
  function add() {
    chosen.shard ||= shardOf(draft.connection);
    change(() => chosen.others.push({ connection: "", shard: "" }));
    [...rows.querySelectorAll("select")].at(-1).focus();
  }
  function change(how) {
    how();
    edited();
    draw();
  }
  function draw() {
    set(
      rows,
      chosen.others.length > 0 && shardField(chosen, `Shard's name for ${draft.connection}`),
      chosen.others.map(row),
      choices.databases.length > 1 && button("Add a database with the same tables", add),
    );
  }
  draw();
  return rows;
}
