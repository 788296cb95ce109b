// Leads through the steps. Each is a form, so Enter goes on.
import { get, post, session } from "./api.js";
import { button, h, heading, notice, report, set } from "./dom.js";
import { STEPS } from "./steps.js";

export async function wizard(root) {
  const connections = await get("connections");
  if (!connections.length) {
    return set(root, heading("New mirror"), notice("info", "A mirror needs a source and a destination.", h("a", { href: "#/connections" }, "Add their connections")));
  }
  const draft = {
    name: "",
    source: "",
    tables: [],
    destination: "",
    mirrorName: "{table}",
    strategy: "CHANGE_CAPTURE",
    cursor: "",
    appendKeyless: false,
    batchRows: 8192,
    everyMinutes: 5,
    writeMode: "mirror",
    driftPolicy: "evolve",
    masks: [],
    maskSecret: "",
    futureColumns: "",
    keptColumns: "",
  };
  const known = { connections, catalog: [] };

  function show(at) {
    const last = at === STEPS.length - 1;
    const outcome = h("div");
    const step = STEPS[at].draw(draft, known);
    let busy = false;
    async function submit(event) {
      event.preventDefault();
      if (busy) return;
      busy = true;
      let answer;
      const passed = await report(outcome, async () => {
        await step.check?.();
        answer = last && (await post("wizard/create", draft));
      });
      busy = false;
      if (passed && last) [session.message, location.hash] = [answer.message, "#/"];
      else if (passed) show(at + 1);
    }
    const title = h("h2", { tabindex: -1 }, STEPS[at].question);
    const marker = ({ name }, i) => h("li", { class: i < at && "done", "aria-current": i === at && "step" }, h("span", {}, name));
    const buttons = [at > 0 && button("Back", () => show(at - 1)), h("button", { class: "primary" }, last ? "Create mirror" : "Next")];
    set(
      root,
      heading("New mirror"),
      h("ol", { class: "steps" }, STEPS.map(marker)),
      h("form", { class: "card", onsubmit: submit }, title, step.content, outcome, h("div", { class: "actions" }, buttons)),
    );
    title.focus();
  }
  root.classList.add("narrow");
  show(0);
}
