// What an editor can do to a mirror. An action that touches more than its table says so first.
import { post, session } from "./api.js";
import { button, field, h, report } from "./dom.js";

const MOST_NAMED = 12;

export function actions(id, name, shard, outcome, polled, halted, impact, orphaned) {
  const send = (action, body) => post(`mirrors/${id}/${action}`, body);
  const act = (action) => report(outcome, () => send(action));

  function ask(title, action, sentences, mustType) {
    const typed = h("input", { name: "typed", autocomplete: "off", required: true });
    const problem = h("div");
    async function submit(event) {
      event.preventDefault();
      let answer;
      if (await report(problem, async () => (answer = await send(action, { typed: typed.value, isLast: impact.isLast })))) {
        dialog.close();
        report(outcome, () => answer);
        if (["delete", "release"].includes(action)) [session.message, location.hash] = [answer.message, "#/"];
      }
    }
    const form = h(
      "form",
      { onsubmit: submit },
      h("h2", {}, `${title} ${name}?`),
      sentences.filter(Boolean).map((text) => h("p", {}, text)),
      mustType && field(`Type the ${shard ? "shard" : "table"}'s name to go on`, typed),
      problem,
      h("div", { class: "actions" }, button("Cancel", () => dialog.close()), h("button", { class: mustType ? "danger" : "primary" }, title)),
    );
    const dialog = h("dialog", { onclose: () => dialog.remove() }, form);
    document.body.append(dialog);
    addEventListener("hashchange", () => dialog.close(), { once: true });
    dialog.showModal();
  }

  const together = (title, action) => () =>
    impact.paused.length
      ? ask(title, action, [`Connect does this to whole connectors, so it also touches ${named(impact.paused)}.`])
      : act(action);
  const resnapshot = [
    "The source is read again, and each row of the mirror that differs is overwritten or removed. The mirror stays readable meanwhile.",
    shard && "The rows of the other shards are not touched.",
    impact.isWhole && "Its source can only start afresh, so this is done to every one of its tables. Check first that it is the right database.",
  ];
  const deletion = [
    "Its changes are no longer captured. The mirror table stays, with the rows that it has.",
    shard && "The other shards go on.",
    impact.deleted.length > 0 && `These sinks lose the table too: ${named(impact.deleted)}.`,
    impact.isLast && "It is its connector's last table, so that goes too, with its slot or triggers.",
  ];
  if (orphaned) {
    const sentences = ["The mirror table stays, with the rows that it has. Rowtide no longer watches or shows it."];
    return [button("Release", () => ask("Release", "release", sentences), "primary")];
  }
  return [
    halted ? button("Resume", together("Resume", "resume"), "primary") : button("Pause", together("Pause", "pause")),
    polled && button("Sync now", () => act("sync")),
    button("Check drift", () => act("drift")),
    button("Verify", () => act("verify")),
    button("Re-snapshot", () => ask("Re-snapshot", `resnapshot?whole=${impact.isWhole}`, resnapshot, true)),
    button("Delete", () => ask("Delete", "delete", deletion, true), "warning"),
  ];
}

function named(names) {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
