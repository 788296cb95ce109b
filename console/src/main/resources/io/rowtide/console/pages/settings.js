// The form that changes a mirror which exists.
import { get, post } from "./api.js";
import { ask, input, secret } from "./dialog.js";
import { button, empty, field, h, select, set } from "./dom.js";
import { span } from "./format.js";

const WRITE_MODES = [["mirror", "Mirror: the rows as they are now"], ["soft_delete", "Soft delete: deleted rows too, flagged"], ["history", "History: every version of each row"], ["append", "Append: every event"]];
const DRIFT_POLICIES = [["evolve", "Follow: add, widen and rename"], ["auto_add", "Add new ones, and hold for other changes"], ["block_and_alert", "Hold for every change"], ["rescue", "Keep new ones as JSON in _rescued"]];
const MASKS = [["hash", "Hash"], ["null", "NULL"], ["last(4)", "Last 4 characters"], ["keep", "Keep in the clear"]];
const MINUTES = [1, 5, 15, 30, 60, 360, 1440];

// A config may have a value that the form does not offer.
const choice = (options, value, attributes) => select(options.some(([key]) => key === value) ? options : [...options, [value, value]], value, attributes);

export async function editSettings(id, name) {
  const { settings: before, needsSecret, hasSource } = await get(`mirrors/${id}/settings`);
  const after = structuredClone(before);
  const content = [
    before.writeMode ? writeMode(before, after) : null,
    before.driftPolicy ? field("When the source's columns change", choice(DRIFT_POLICIES, before.driftPolicy, bound(after, "driftPolicy"))) : null,
    before.schedule ? schedule(after) : null,
    masks(after, needsSecret, hasSource),
  ];
  const send = ({ maskSecret = "" }) => post(`mirrors/${id}/settings`, { before, after, maskSecret });
  return ask({ title: `Settings of ${name}`, content, confirm: "Save", wide: true, send });
}

function bound(owner, name, changed) {
  const follow = (event) => ((owner[name] = event.target.value), changed?.());
  return { name, value: owner[name], oninput: follow, onchange: follow };
}

// A mirror keeps the mode that its rows were written in, so another mode needs another table.
function writeMode(before, after) {
  let suggested = before.mirrorName;
  const table = input("mirrorName", { ...bound(after, "mirrorName"), required: true });
  function suggest() {
    if (after.mirrorName !== suggested) return;
    const stem = before.mirrorName.replace(new RegExp(`_${before.writeMode}$`), "");
    table.value = after.mirrorName = suggested = after.writeMode === before.writeMode ? before.mirrorName : `${stem}_${after.writeMode}`;
  }
  return h(
    "div",
    { class: "columns" },
    field("Write mode", choice(WRITE_MODES, before.writeMode, bound(after, "writeMode", suggest)), "Another mode needs a new mirror table."),
    field("Name of the mirror table", table, "Under a new name, it is filled anew, and the old table stays. {table} and {schema} stand for the source's."),
  );
}

function schedule(after) {
  const isCron = !["interval", "manual"].includes(after.schedule);
  const intervals = [...new Set([...MINUTES.map((minutes) => String(minutes * 60000)), after.intervalMs])].filter((ms) => ms !== "0");
  const every = (ms) => [ms, Number(ms) ? `Every ${Number(ms) < 1000 ? `${ms} ms` : span(ms / 1000)}` : ms];
  const options = [["0", "As often as is usual for its strategy"], ...intervals.sort((one, other) => one - other).map(every), ["manual", "Manual"], ["cron", "At set times"]];
  const cron = input("cron", { value: isCron ? after.schedule : "", placeholder: "30 2 * * *", oninput: follow });
  const times = field("Times", cron, "A cron expression: minute, hour, day, month and weekday.");
  const kind = select(options, isCron ? "cron" : after.schedule === "manual" ? "manual" : after.intervalMs, { name: "schedule", onchange: follow });
  function follow() {
    cron.required = kind.value === "cron";
    times.hidden = !cron.required;
    after.schedule = { cron: cron.value, manual: "manual" }[kind.value] ?? "interval";
    if (after.schedule === "interval") after.intervalMs = kind.value;
  }
  follow();
  return h("div", { class: "columns" }, field("Schedule", kind), times);
}

const isShared = ({ tables }) => /[*?]/.test(tables) || !tables.includes(".");

function masks(after, needsSecret, hasSource) {
  const rows = h("div");
  const secretField = field("Secret of the masks", secret("maskSecret"), "A random text of 16 characters or more, or a reference such as ${env:MASK_SECRET}.");
  const names = (name) => input(name, bound(after, name));
  const exceptions = h(
    "div",
    { class: "columns" },
    field("Columns yet to come", names("futureColumns"), "A mask that matches no column is refused, unless its column is named here."),
    field("Columns that are no secret", names("keptColumns"), "These stay in the clear in the source's other tables, although they are masked here."),
  );
  const row = (mask, i) => [
    h(
      "div",
      { class: "inline" },
      field("Column", input("column", { ...bound(mask, "column"), required: true })),
      field("Mask", choice(MASKS, mask.mask, bound(mask, "mask"))),
      !mask.connector && field("In", select([["", "This table"], ["*", "Every table of its source"]], mask.tables, bound(mask, "tables"))),
      button("Remove", () => (after.masks.splice(i, 1), draw()), "plain"),
    ),
    mask.connector && isShared(mask) ? h("small", { class: "shared" }, `This rule is for every table that matches ${mask.tables}, and so is a change to it.`) : null,
  ];
  function draw() {
    set(rows, after.masks.length ? after.masks.map(row) : empty("No column is masked."));
    secretField.hidden = !(needsSecret && after.masks.length);
    exceptions.hidden = !(hasSource && after.masks.length);
  }
  function add() {
    after.masks.push({ connector: "", alias: "", tables: "", column: "", mask: "hash" });
    draw();
    [...rows.querySelectorAll("[name=column]")].at(-1).focus();
  }
  draw();
  return [h("h3", {}, "Masks"), rows, h("p", {}, button("Mask a column", add)), secretField, exceptions];
}
