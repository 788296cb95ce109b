// Waiting, refusals and scripts.
import { button, empty, h, notice, prose } from "../dom.js";
import { plural } from "../format.js";

const MOST_PROBLEMS = 3;

export const waiting = (text) => h("p", { class: "pending", role: "status" }, text);

// Only the answer to the latest question is used.
export function latest(use, fail) {
  let asked = 0;
  return (request) => {
    const own = ++asked;
    return request.then((answer) => own === asked && use(answer), (failure) => own === asked && fail(failure));
  };
}

export function requirePassed(findings) {
  if (findings.problems.length) throw Object.assign(new Error(findings.problems[0]), { findings });
}

export function explain({ message, findings }) {
  return findings ? h("div", { class: "notice bad", role: "alert" }, described(findings)) : notice("bad", message);
}

// Advice can have several statements in a row, which are set apart together.
export const advice = (text) => notice("info", text.replace(/(?<=[Rr]un:) ((?:[A-Z]{3}[^;]*; ?)+)/, "\n  $1\n"));

// The script is whole, however many of the problems are folded away.
export function described({ problems, script }) {
  const [first, rest] = [problems.slice(0, MOST_PROBLEMS), problems.slice(MOST_PROBLEMS)];
  const problem = (text) => h("div", { class: "problem" }, prose(text));
  return [
    first.map(problem),
    rest.length > 0 && h("details", {}, h("summary", {}, `And ${plural(rest.length, "more problem")}`), rest.map(problem)),
    Boolean(script) && copyable("The script for a DBA", script, "dba"),
  ];
}

export function copyable(title, text, kind) {
  const block = h("pre", { class: kind, tabindex: 0 }, text);
  const outcome = Object.assign(empty(""), { role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      outcome.textContent = "Copied.";
    } catch {
      // A page that has no TLS has no clipboard.
      getSelection().selectAllChildren(block);
      outcome.textContent = "Selected. Press Ctrl+C.";
    }
  }
  return h("figure", { class: "script" }, h("figcaption", {}, h("span", {}, title), outcome, button("Copy", copy, "plain")), block);
}
