// The third step: the strategies, and what each lacks in this source.
import { post } from "../api.js";
import { button, field, h, notice, set } from "../dom.js";
import { STRATEGIES } from "../format.js";
import { checkbox, input } from "./controls.js";
import { formOf } from "./draft.js";
import { described, latest, waiting } from "./messages.js";

const EXPLAINED = {
  DATABASE: {
    CHANGE_CAPTURE: "Follows the database's log. Every change arrives within moments, at the least cost to the source.",
    TRIGGER: "Notes each change with a trigger. It needs no log, and makes writes a little slower.",
    INCREMENTAL: "Polls a column that rises with each write. Deletes arrive later, at a comparison that is hourly by default.",
    COMPARE: "Reads every row on a schedule, and sends what differs. It needs only a key.",
    FULL_REFRESH: "Reads every row on a schedule, and swaps them in at once. It needs no key.",
  },
  FILES: {
    COMPARE: "When the files change, reads them all, and sends the rows that differ.",
    FULL_REFRESH: "When the files change, reads them all, and swaps their rows in at once. It needs no key.",
    INCREMENTAL: "Reads only new and changed files. A row stays when its file is removed.",
  },
  API: {
    COMPARE: "Reads the whole listing on a schedule, and sends what differs.",
    INCREMENTAL: "Asks only for the records that have changed. Deletes arrive later, at a comparison that is hourly by default.",
    FULL_REFRESH: "Reads the whole listing on a schedule, and swaps its rows in at once. It needs no key.",
  },
};

export const titleOf = (strategy) => STRATEGIES[strategy.toLowerCase().replace("_", "-")];

export function strategy(draft, _, edited) {
  const { capture } = draft;
  const status = h("div", { class: "progress" });
  const choices = h("div", { role: "radiogroup", "aria-label": "Strategy" });
  const [first, ...others] = draft.described;
  capture.cursor ||= first?.cursors.find((column) => others.every((table) => table.cursors.includes(column))) ?? "";
  let offers = [];
  const allows = (name) => offers.some((offer) => offer.strategy === name && !offer.findings.problems.length);

  function show(answer, ...failure) {
    offers = answer;
    if (!draft.hasChosenStrategy) capture.strategy = offers.find((offer) => allows(offer.strategy))?.strategy ?? capture.strategy;
    set(choices, failure, offers.map(choice));
    set(status);
    choices.classList.remove("outdated");
  }

  function choice({ strategy: name, findings }) {
    const choose = () => ([capture.strategy, draft.hasChosenStrategy] = [name, true]);
    const radio = h("input", { type: "radio", name: "strategy", value: name, disabled: !allows(name), checked: allows(name) && capture.strategy === name, onchange: choose });
    return h(
      "div",
      { class: "choice", "data-strategy": name },
      h("label", {}, radio, h("span", {}, h("strong", {}, titleOf(name)), h("small", {}, EXPLAINED[draft.kind][name]))),
      !allows(name) && h("div", { class: "missing" }, described(findings)),
    );
  }

  const offered = latest(show, (failure) => show([], notice("bad", failure.message)));
  let checking;
  function changed() {
    set(status, waiting("Checking what this source allows…"));
    choices.classList.add("outdated");
    checking = offered(post("wizard/strategies", formOf(draft)));
  }
  changed();
  return {
    content: [
      status,
      choices,
      h(
        "div",
        { class: "inline" },
        draft.kind !== "FILES" && field("Cursor column, for incremental", input(capture, "cursor", { placeholder: "updated_at", changed })),
        draft.kind === "API" && field("Cursor parameter, which asks for changes", input(capture, "cursorParameter", { placeholder: "updated_since", changed })),
        button("Check again", () => (edited(), changed())),
      ),
      checkbox(capture, "appendKeyless", "Under incremental, append the rows of tables that have no key. Their mirrors keep changed and deleted rows.", { changed }),
    ],
    async check() {
      await checking;
      if (!allows(capture.strategy)) throw new Error("Choose a strategy that can run, or do what one asks and check again.");
      draft.hasChosenStrategy = true;
    },
  };
}
