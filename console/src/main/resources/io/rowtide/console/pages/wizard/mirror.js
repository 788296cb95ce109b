// The last step: the write mode and the masks, above a preview of all that will run.
import { post } from "../api.js";
import { button, empty, field, h, notice, set } from "../dom.js";
import { columns, dropdown, input, secretInput } from "./controls.js";
import { destinationKind, formOf } from "./draft.js";
import { advice, copyable, explain, latest, waiting } from "./messages.js";
import { titleOf } from "./strategy.js";
import { whenDeletesArrive } from "./sync.js";

const MODES = [["mirror", "Mirror: the rows as they are now"], ["soft_delete", "Soft delete: deleted rows too, flagged"], ["history", "History: every version of each row"], ["append", "Append: every event"]];
const POLICIES = [["evolve", "Follow: add, widen and rename"], ["auto_add", "Add new ones, and hold for other changes"], ["block_and_alert", "Hold for every change"], ["rescue", "Keep new ones as JSON in _rescued"]];
const MASKS = [["hash", "Hash"], ["null", "NULL"], ["last(4)", "Last 4 characters"], ["keep", "Keep in the clear"]];

export function mirror(draft, choices) {
  const exports = destinationKind(draft, choices) === "FILES";
  const [status, preview] = [h("div", { class: "progress" }), h("div", { class: "preview" })];
  let previewing;
  let refused;

  function show(isRefused, content) {
    refused = isRefused;
    set(status);
    set(preview, content);
    preview.classList.remove("outdated");
  }
  const previewed = latest(
    (answer) => show(answer.problems.length > 0, answer.problems.length ? explain({ findings: answer }) : plan(answer, draft, exports)),
    (failure) => show(true, explain(failure)),
  );
  // The old preview stays meanwhile, so that no button moves from under a click.
  function changed() {
    set(status, waiting("Working out what will run…"));
    preview.classList.add("outdated");
    previewing = previewed(post("wizard/preview", formOf(draft)));
  }
  changed();
  return {
    content: [
      exports
        ? h("p", { class: "quiet lead" }, "Changes are added as new files, and a full refresh replaces a table's files. Files follow their table's columns.")
        : columns(
            field("Write mode", dropdown(draft.mirror, "writeMode", MODES, { changed })),
            field("When the source's columns change", dropdown(draft.mirror, "driftPolicy", POLICIES, { changed })),
          ),
      masks(draft, changed),
      [h("h3", {}, `${titleOf(draft.capture.strategy)} into ${draft.destination.connection}`), empty(whenDeletesArrive(draft, choices))],
      [status, preview],
    ],
    async check() {
      // The cause of a refusal may have been mended elsewhere.
      if (refused) changed();
      await previewing;
      if (refused) throw new Error("Nothing was created. Mend what the preview refuses.");
    },
  };
}

function plan({ advice: notes, sourceDdl, ledgerDdl, mirrorDdl, sendsSecrets }, draft, exports) {
  const target = draft.destination.connection;
  return [
    Object.entries(sourceDdl).map(([shard, sql]) => copyable(`In ${shard || draft.connection}, the source will run:`, sql, "source-ddl")),
    copyable(`In ${target}, the sink will ${exports ? "write" : "run"}:`, mirrorDdl, "ddl"),
    Boolean(ledgerDdl) && h("details", {}, h("summary", {}, "Before that, it prepares its ledger"), copyable("The ledger records how far each mirror has come.", ledgerDdl, "ledger-ddl")),
    notes.map(advice),
    sendsSecrets && notice("info", "A secret goes to Connect as it is, and Connect shows it to the users of its API. A config provider's reference avoids that."),
  ];
}

function masks(draft, changed) {
  const { mirror: chosen, described } = draft;
  const rows = h("div");
  const picked = draft.kind === "DATABASE" ? draft.database.tables : described.map((table) => table.name);
  const labelOf = (table) => described.find((each) => each.name === table)?.label ?? table;

  function draw() {
    // Only the user removes a mask. Its table may now be under a wildcard, and if not, the preview refuses it.
    const tables = [...new Set([...picked, ...chosen.masks.map((mask) => mask.table)])].map((table) => [table, labelOf(table)]);
    const row = (mask, i) =>
      h(
        "div",
        { class: "inline" },
        field("Table", dropdown(mask, "table", tables, { changed })),
        field("Column", input(mask, "column", { list: "columns", required: true, changed })),
        field("Mask", dropdown(mask, "mask", MASKS, { changed })),
        button("Remove", () => (chosen.masks.splice(i, 1), draw(), changed()), "plain"),
      );
    set(
      rows,
      chosen.masks.map(row),
      chosen.masks.length > 0 && [
        field("Secret of the masks", secretInput(draft.secrets, "maskSecret", { required: true, changed }), "A random text of 16 characters or more, or a reference such as ${env:MASK_SECRET}."),
        columns(
          field("Columns yet to come", input(chosen, "futureColumns", { changed }), "A mask that matches no column is refused, unless its column is named here."),
          field("Columns that are no secret", input(chosen, "keptColumns", { changed }), "These stay in the clear, although a column of the same name is masked in another table."),
        ),
      ],
    );
  }
  function add() {
    chosen.masks.push({ table: picked[0], column: "", mask: "hash" });
    draw();
    [...rows.querySelectorAll("[name=column]")].at(-1).focus();
  }
  draw();
  const names = [...new Set(described.flatMap((table) => table.columns))];
  return [rows, h("datalist", { id: "columns" }, names.map((value) => h("option", { value }))), button("Mask a column", add)];
}
