// The fourth step: the schedule, and what it means for deleted rows.
import { field, h, notice, select, set } from "../dom.js";
import { plural } from "../format.js";
import { dropdown, input } from "./controls.js";
import { destinationKind } from "./draft.js";

const lengthOf = (minutes) => (minutes < 60 ? plural(minutes, "minute") : plural(minutes / 60, "hour"));
const every = (minutes) => [minutes, `Every ${lengthOf(minutes).replace(/^1 /, "")}`];
const SCHEDULES = [[0, "Manual"], ...[1, 5, 15, 30, 60, 360, 1440].map(every)];
const COMPARISONS = [[0, "Hourly, or less often for large tables"], ...[5, 15, 60, 360, 1440].map(every)];

const polls = ({ strategy }) => !["CHANGE_CAPTURE", "TRIGGER"].includes(strategy);

export function sync(draft, choices) {
  const { capture } = draft;
  const [comparing, deletes] = [h("div"), h("div", { class: "deletes" })];
  const showDeletes = () => set(deletes, notice("info", whenDeletesArrive(draft, choices)));
  function changed() {
    const compares = capture.strategy === "INCREMENTAL" && draft.kind !== "FILES" && capture.everyMinutes > 0;
    set(comparing, compares && field("Look for deleted rows", dropdown(capture, "compareMinutes", COMPARISONS, { changed: showDeletes }), "Each such comparison reads every row."));
    showDeletes();
  }
  changed();
  return {
    content: [
      polls(capture)
        ? field("Schedule", dropdown(capture, "everyMinutes", SCHEDULES, { changed }), "The first load runs at once. Sync now runs it at any time.")
        : field("Schedule", select([[0, "Continuous"]], 0, { disabled: true }), "This strategy passes changes on as they come."),
      comparing,
      draft.kind === "DATABASE" && field("Batch size", input(capture, "batchRows", { type: "number", min: 1, max: 100000, required: true }), "The most rows that one query reads."),
      deletes,
    ],
  };
}

export function whenDeletesArrive(draft, choices) {
  const { strategy, appendKeyless } = draft.capture;
  if (draft.kind === "FILES" && strategy === "INCREMENTAL") return "Deletes never arrive: a row stays when it leaves its file, or the file is removed.";
  return [
    delayOfDeletes(draft.capture),
    !polls(draft.capture) && draft.described.some((table) => !table.hasKey) && "Those of a table with no key arrive when it is next read whole, which can take minutes.",
    strategy === "INCREMENTAL" && appendKeyless && "Those of a table with no key never arrive.",
    destinationKind(draft, choices) !== "JDBC" && "A lake gathers changes for up to a minute more.",
  ].filter(Boolean).join(" ");
}

function delayOfDeletes(capture) {
  if (!polls(capture)) return "Deletes arrive within moments, like any other change.";
  if (!capture.everyMinutes) return "Deletes arrive only when you press Sync now.";
  if (capture.strategy !== "INCREMENTAL") return `Deletes arrive with the next run, within about ${lengthOf(capture.everyMinutes)}.`;
  const delay = capture.compareMinutes ? lengthOf(capture.compareMinutes) : "an hour, or later if reading every row takes over three minutes";
  return `A poll cannot see a deleted row. Deletes arrive with the next comparison, within about ${delay}.`;
}
