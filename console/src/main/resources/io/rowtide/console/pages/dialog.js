// Asks before an action. Once the request is sent it cannot be taken back, so nothing closes the dialog until it ends.
import { button, h, report } from "./dom.js";

// Resolves to the answer of `send`, which gets the form's values, or to undefined if the user cancels.
export function ask({ title, content, confirm, kind = "primary", wide = false, send }) {
  let working = false;
  let answer;
  const problem = h("div");
  const cancel = button("Cancel", () => dialog.close());
  const go = h("button", { class: kind }, confirm);
  async function submit(event) {
    event.preventDefault();
    if (working) return;
    const values = Object.fromEntries(new FormData(form));
    const focused = document.activeElement;
    work(true);
    const done = await report(problem, async () => void (answer = (await send(values)) ?? {}));
    work(false);
    if (done) return dialog.close();
    focused?.focus();
    problem.scrollIntoView({ block: "nearest" });
  }
  function work(now) {
    working = cancel.hidden = go.disabled = fields.disabled = now;
  }
  const fields = h("fieldset", {}, content);
  const form = h("form", { onsubmit: submit }, h("h2", {}, title), fields, problem, h("div", { class: "actions" }, cancel, go));
  const dialog = h("dialog", { class: wide && "wide", "aria-label": title, oncancel: (event) => working && event.preventDefault() }, form);
  document.body.append(dialog);
  dialog.showModal();
  const closed = new AbortController();
  addEventListener("hashchange", () => working || dialog.close(), { signal: closed.signal });
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      // A browser lets a second Escape through, whatever the page says.
      if (working && dialog.isConnected) return dialog.showModal();
      closed.abort();
      dialog.remove();
      resolve(answer);
    }),
  );
}

export const sentences = (...texts) => texts.filter(Boolean).map((text) => h("p", {}, text));

export const input = (name, attributes) => h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });

export const secret = (name, attributes) => input(name, { type: "password", autocomplete: "new-password", ...attributes });

export const tick = (name, text, checked = false) => h("label", { class: "tick" }, h("input", { type: "checkbox", name, checked }), h("span", {}, text));
