// The wizard's steps. Each draws its part of the draft, and may have a check that throws.
import { post } from "./api.js";
import { button, empty, field, h, notice, prose, select, set } from "./dom.js";
import { STRATEGIES, plural } from "./format.js";

export const STEPS = [
  { name: "Source", question: "Which tables?", draw: source },
  { name: "Destination", question: "Where do they go?", draw: destination },
  { name: "Strategy", question: "How are changes found?", draw: strategy },
  { name: "Sync", question: "How often, and how much at a time?", draw: sync },
  { name: "Mirror table", question: "What does the mirror keep?", draw: mirrorTable },
];

const MOST_SUGGESTED = 50;

const EXPLAINED = {
  CHANGE_CAPTURE: "Follows the database's log. Every change arrives within moments, at the least cost to the source.",
  TRIGGER: "Notes each change with a trigger. It needs no log, and makes writes a little slower.",
  INCREMENTAL: "Polls a column that rises with each write, and compares now and then to find deletes.",
  COMPARE: "Reads every row on a schedule, and sends what differs. It needs only a key.",
  FULL_REFRESH: "Reads every row on a schedule, and swaps them in at once. It needs no key.",
};

const titleOf = (strategy) => STRATEGIES[strategy.toLowerCase().replace("_", "-")];

// Attributes that tie a control to a field of the draft.
const bound = (draft, name, changed) => ({
  name,
  value: draft[name],
  autocomplete: "off",
  oninput: (event) => (draft[name] = typeof draft[name] === "number" ? Number(event.target.value) : event.target.value),
  onchange: () => changed?.(),
});

function connection(draft, name, { connections }, changed) {
  const options = [["", "Choose…"], ...connections.map((each) => [each.name, each.name])];
  const control = select(options, draft[name], { ...bound(draft, name, changed), required: true });
  control.addEventListener("change", () => (draft[name] = control.value), true);
  return control;
}

const described = (draft, { catalog }) => catalog.filter((table) => draft.tables.includes(table.name));

// Only the answer to the latest question is used.
function latest(use, fail) {
  let asked = 0;
  return (request) => {
    const own = ++asked;
    return request.then((answer) => own === asked && use(answer), (failure) => own === asked && fail(failure));
  };
}

function source(draft, known) {
  const [suggestions, problem] = [h("div", { class: "picker", role: "group", "aria-label": "Tables" }), h("div")];
  const typed = h("input", { name: "table", autocomplete: "off", placeholder: "public.orders, or public.*", oninput: draw, onkeydown: addAtEnter });
  const name = h("input", { ...bound(draft, "name"), pattern: "[A-Za-z0-9][A-Za-z0-9_]{0,39}", placeholder: "By default, the first table's" });
  const listed = latest(
    (catalog) => ((known.catalog = catalog), set(problem), draw()),
    (failure) => set(problem, notice("info", `The tables cannot be listed, but you can type their names. ${failure.message}`)),
  );
  function list() {
    [known.catalog, draft.tables, draft.cursor] = [[], [], ""];
    draw();
    if (draft.source) listed(post("wizard/tables", { name: draft.source }));
  }
  function add() {
    const text = typed.value.trim();
    const table = known.catalog.find((each) => each.label === text)?.name ?? text;
    if (text && !draft.tables.includes(table)) draft.tables.push(table);
    typed.value = "";
    draw();
  }
  function addAtEnter(event) {
    if (event.key !== "Enter" || !typed.value.trim()) return;
    event.preventDefault();
    add();
  }
  function draw() {
    const label = (table) => known.catalog.find((each) => each.name === table)?.label ?? table;
    const matching = known.catalog.filter((each) => each.label.toLowerCase().includes(typed.value.trim().toLowerCase()));
    const shown = [...new Set([...draft.tables, ...matching.slice(0, MOST_SUGGESTED).map((each) => each.name)])];
    const toggle = (table) => (event) => {
      draft.tables = event.target.checked ? [...draft.tables, table] : draft.tables.filter((each) => each !== table);
    };
    set(
      suggestions,
      shown.map((table) => h("label", {}, h("input", { type: "checkbox", checked: draft.tables.includes(table), onchange: toggle(table) }), label(table))),
      matching.length > MOST_SUGGESTED && empty(`${plural(matching.length - MOST_SUGGESTED, "more table")}. Type to narrow them.`),
    );
  }
  draw();
  return {
    content: [
      field("Source", connection(draft, "source", known, list)),
      field("Tables", typed, "Tick some below, or type any name and press Enter."),
      [problem, suggestions],
      field("Name", name, "For its connectors and topics."),
    ],
    check() {
      // Text that only narrows the suggestions is no name.
      if (typed.value.includes(".") || !draft.tables.length) add();
      if (!draft.tables.length) throw new Error("Pick or type at least one table.");
      draft.name ||= (draft.tables[0].toLowerCase().match(/[a-z0-9]\w*/g)?.at(-1) ?? "mirror").slice(0, 40);
    },
  };
}

function destination(draft, known) {
  const name = h("input", { ...bound(draft, "mirrorName"), required: true });
  return {
    content: [
      field("Destination", connection(draft, "destination", known)),
      field("Name of each mirror table", name, "{table} and {schema} stand for the source's. Write schema.name for another schema."),
    ],
  };
}

function strategy(draft, known) {
  const choices = h("div", { role: "radiogroup", "aria-label": "Strategy" }, empty("Checking what this source allows…"));
  const [first, ...others] = described(draft, known);
  draft.cursor ||= first?.cursors.find((column) => others.every((table) => table.cursors.includes(column))) ?? "";
  let offers = [];
  const allows = (name) => offers.some((offer) => offer.strategy === name && !offer.missing.length);
  const offered = latest(
    (answer) => {
      offers = answer;
      if (!known.hasChosen && !allows(draft.strategy)) draft.strategy = offers.find((offer) => allows(offer.strategy))?.strategy ?? draft.strategy;
      set(choices, offers.map(choice));
    },
    (failure) => set(choices, notice("bad", failure.message)),
  );
  function choice({ strategy: name, missing }) {
    const radio = h("input", { type: "radio", name: "strategy", value: name, disabled: !allows(name), checked: allows(name) && draft.strategy === name, onchange: () => ([draft.strategy, known.hasChosen] = [name, true]) });
    return h(
      "div",
      { class: "choice" },
      h("label", {}, radio, h("span", {}, h("strong", {}, titleOf(name)), h("small", {}, EXPLAINED[name]))),
      missing.length > 0 && h("div", { class: "missing" }, missing.slice(0, 3).map(prose), missing.length > 3 && empty(`And ${missing.length - 3} more.`)),
    );
  }
  let checking;
  const check = () => (checking = offered(post("wizard/strategies", draft)));
  const appending = h("input", { type: "checkbox", name: "appendKeyless", checked: draft.appendKeyless, onchange: (event) => ((draft.appendKeyless = event.target.checked), check()) });
  check();
  return {
    content: [
      choices,
      h("div", { class: "inline" }, field("Cursor column, for incremental", h("input", { ...bound(draft, "cursor", check), placeholder: "updated_at" })), button("Check again", check)),
      h("div", { class: "choice" }, h("label", {}, appending, h("span", {}, "Under incremental, append the rows of tables that have no key. Their mirrors keep changed and deleted rows."))),
    ],
    async check() {
      await checking;
      if (!allows(draft.strategy)) throw new Error("Choose a strategy that can run, or do what one asks and check again.");
    },
  };
}

function sync(draft) {
  const polls = !["CHANGE_CAPTURE", "TRIGGER"].includes(draft.strategy);
  const every = (count, unit, minutes) => [minutes, count === 1 ? `Every ${unit}` : `Every ${plural(count, unit)}`];
  const schedules = [[0, "Manual"], ...[1, 5, 15, 30].map((n) => every(n, "minute", n)), ...[1, 6, 24].map((n) => every(n, "hour", n * 60))];
  return {
    content: [
      polls
        ? field("Schedule", select(schedules, draft.everyMinutes, bound(draft, "everyMinutes")), "The first load runs at once. Sync now runs it at any time.")
        : field("Schedule", select([[0, "Continuous"]], 0, { disabled: true }), "This strategy passes changes on as they come."),
      field("Batch size", h("input", { ...bound(draft, "batchRows"), type: "number", min: 1, max: 100000, required: true }), "The most rows that one query reads."),
    ],
  };
}

function mirrorTable(draft, known) {
  const [ddl, masks] = [h("div", { "aria-live": "polite" }), h("div")];
  const previewed = latest(
    ({ mirrors, problems, advice, sendsSecrets }) =>
      set(
        ddl,
        problems.map((problem) => notice("bad", problem)),
        mirrors.map((each) => each.ddl.length ? h("pre", { class: "ddl" }, each.ddl.map((sql) => `${sql};`).join("\n")) : !problems.length && empty(`${each.mirror} fits as it is.`)),
        advice.map((text) => notice("info", text)),
        sendsSecrets && notice("info", "A secret goes to Connect as it is, and Connect shows it to the users of its API. A config provider's reference avoids that."),
      ),
    (failure) => set(ddl, notice("bad", failure.message)),
  );
  const preview = () => previewed(post("wizard/preview", draft));
  const modes = [["mirror", "Mirror: the rows as they are now"], ["soft_delete", "Soft delete: deleted rows too, flagged"], ["history", "History: every version of each row"], ["append", "Append: every event"]];
  const policies = [["evolve", "Follow: add, widen, rename, and keep dropped ones"], ["auto_add", "Add new ones, and hold for other changes"], ["block_and_alert", "Hold for every change"], ["rescue", "Keep new ones as JSON in _rescued"]];

  function drawMasks() {
    const label = (table) => described(draft, known).find((each) => each.name === table)?.label ?? table;
    // Only the user removes a mask. Its table may now be under a wildcard, and if not, the preview refuses it.
    const tables = [...new Set([...draft.tables, ...draft.masks.map((mask) => mask.table)])];
    const row = (mask, i) =>
      h(
        "div",
        { class: "inline" },
        field("Table", select(tables.map((table) => [table, label(table)]), mask.table, bound(mask, "table", preview))),
        field("Column", h("input", { ...bound(mask, "column", preview), list: "columns", required: true })),
        field("Mask", select([["hash", "Hash"], ["null", "NULL"], ["last(4)", "Last 4 characters"], ["keep", "Keep in the clear"]], mask.mask, bound(mask, "mask", preview))),
        button("Remove", () => (draft.masks.splice(i, 1), drawMasks(), preview()), "plain"),
      );
    const secret = h("input", { ...bound(draft, "maskSecret", preview), type: "password", autocomplete: "new-password", required: true });
    const names = (name) => h("input", bound(draft, name, preview));
    set(
      masks,
      draft.masks.map(row),
      draft.masks.length > 0 && [
        field("Secret of the masks", secret, "A random text of 16 characters or more, or a reference such as ${env:MASK_SECRET}."),
        h(
          "div",
          { class: "columns" },
          field("Columns yet to come", names("futureColumns"), "A mask that matches no column is refused, unless its column is named here (columns.future)."),
          field("Columns that are no secret", names("keptColumns"), "These stay in the clear, although a column of the same name is masked in another table (columns.keep)."),
        ),
      ],
    );
  }
  function addMask() {
    draft.masks.push({ table: draft.tables[0], column: "", mask: "hash" });
    drawMasks();
    [...masks.querySelectorAll("[name=column]")].at(-1).focus();
  }
  drawMasks();
  preview();
  const columns = [...new Set(described(draft, known).flatMap((table) => table.columns))];
  return {
    content: [
      h("div", { class: "columns" }, field("Write mode", select(modes, draft.writeMode, bound(draft, "writeMode", preview))), field("When the source's columns change", select(policies, draft.driftPolicy, bound(draft, "driftPolicy", preview)))),
      [masks, h("datalist", { id: "columns" }, columns.map((value) => h("option", { value }))), button("Mask a column", addMask)],
      [h("h3", {}, `${titleOf(draft.strategy)} from ${draft.source}. In ${draft.destination}, the sink will run:`), ddl],
    ],
  };
}
