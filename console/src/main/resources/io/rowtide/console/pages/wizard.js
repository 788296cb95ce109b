// Leads through the steps. Each has an address, for the browser's Back, and is a form, so Enter goes on.
import { get, post, session } from "./api.js";
import { button, h, heading, notice, set } from "./dom.js";
import { destination } from "./wizard/destination.js";
import { discardDraft, formOf, openDraft, saveDraft } from "./wizard/draft.js";
import { explain, waiting } from "./wizard/messages.js";
import { mirror } from "./wizard/mirror.js";
import { source } from "./wizard/source.js";
import { strategy } from "./wizard/strategy.js";
import { sync } from "./wizard/sync.js";

// A step draws its part of the draft, and may have a check that throws.
const STEPS = [
  { path: "source", name: "Source", question: "Which tables?", doing: "Checking the source…", draw: source },
  { path: "destination", name: "Destination", question: "Where do they go?", doing: "Checking the destination…", draw: destination },
  { path: "strategy", name: "Strategy", question: "How are changes found?", doing: "Checking the strategy…", draw: strategy },
  { path: "sync", name: "Sync", question: "How often, and how much at a time?", doing: "", draw: sync },
  { path: "mirror", name: "Mirror table", question: "What does the mirror keep?", doing: "Creating the mirror…", draw: mirror },
];

const addressOf = (at) => `#/new/${STEPS[at].path}`;

export async function wizard(root, path, leaving) {
  root.classList.add("narrow", "wizard");
  set(root, heading("New mirror"), waiting("Loading…"));
  const choices = await get("wizard/choices");
  if (leaving.aborted) return;
  if (!choices.destinations.length) {
    const link = h("a", { href: "#/connections" }, "Add its connection");
    return set(root, heading("New mirror"), notice("info", "A mirror needs a destination: a database or a lake.", link));
  }
  const draft = openDraft();
  // No address leads past a step that has yet to pass its check.
  const at = Math.min(draft.passed, Math.max(0, STEPS.findIndex((step) => step.path === path)));
  history.replaceState(null, "", addressOf(at));
  leaving.addEventListener("abort", saveDraft);
  addEventListener("pagehide", saveDraft, { signal: leaving });

  const title = h("h2", { tabindex: -1 }, STEPS[at].question);
  const marker = ({ name }, i) => h("li", { class: i < at && "done", "aria-current": i === at && "step" }, h("span", {}, name));
  function startOver() {
    discardDraft();
    history.replaceState(null, "", addressOf(0));
    dispatchEvent(new HashChangeEvent("hashchange"));
  }
  set(root, heading("New mirror", button("Start over", startOver, "plain")), h("ol", { class: "steps" }, STEPS.map(marker)), form(at, title, draft, choices, leaving));
  title.focus();
}

function form(at, title, draft, choices, leaving) {
  const isLast = at === STEPS.length - 1;
  const outcome = h("div", { class: "outcome" });
  function edited() {
    draft.passed = Math.min(draft.passed, at);
    set(outcome);
  }
  const step = STEPS[at].draw(draft, choices, edited);
  const fields = h("div", { oninput: edited }, step.content);

  async function pass() {
    await step.check?.();
    if (leaving.aborted) return;
    if (isLast) {
      session.message = (await post("wizard/create", formOf(draft))).message;
      discardDraft();
    } else {
      draft.passed = Math.max(draft.passed, at + 1);
    }
    if (!leaving.aborted) location.hash = isLast ? "#/" : addressOf(at + 1);
  }

  // The fields hold still meanwhile, so that what passes is what was checked.
  async function submit(event) {
    event.preventDefault();
    if (fields.inert) return;
    const focused = document.activeElement;
    showBusy(true);
    set(outcome, waiting(STEPS[at].doing));
    try {
      await pass();
    } catch (failure) {
      showBusy(false);
      set(outcome, explain(failure));
      focused?.focus();
      outcome.scrollIntoView({ block: "nearest" });
    }
  }

  function showBusy(busy) {
    fields.inert = busy;
    element.setAttribute("aria-busy", busy);
  }

  const back = at > 0 && button("Back", () => (location.hash = addressOf(at - 1)));
  const next = h("button", { class: "primary" }, isLast ? "Create mirror" : "Next");
  const element = h("form", { class: "card", onsubmit: submit, onchange: saveDraft }, title, fields, outcome, h("div", { class: "actions" }, back, next));
  return element;
}
