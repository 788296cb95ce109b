// Controls that are tied to a field of the draft. `changed` runs once an entry is complete.
import { h, select } from "../dom.js";

function bound(part, name, { changed, ...attributes } = {}) {
  function store({ target }) {
    part[name] = target.type === "checkbox" ? target.checked : typeof part[name] === "number" ? Number(target.value) : target.value;
  }
  return { name, autocomplete: "off", oninput: store, onchange: (event) => (store(event), changed?.()), ...attributes };
}

export const input = (part, name, attributes) => h("input", { value: part[name], spellcheck: "false", ...bound(part, name, attributes) });

export const textarea = (part, name, attributes) => h("textarea", { rows: 2, spellcheck: "false", ...bound(part, name, attributes) }, part[name]);

export const dropdown = (part, name, options, attributes) => select(options, part[name] ?? "", bound(part, name, attributes));

// A secret is no attribute, which would show in the page's markup.
export function secretInput(part, name, attributes) {
  const control = h("input", bound(part, name, { type: "password", autocomplete: "new-password", ...attributes }));
  return Object.assign(control, { value: part[name] });
}

export function checkbox(part, name, text, attributes) {
  const control = h("input", { type: "checkbox", checked: part[name], ...bound(part, name, attributes) });
  return h("label", { class: "tick" }, control, h("span", {}, text));
}

export const named = (names) => [["", "Choose…"], ...names.map((name) => [name, name])];

export const columns = (...fields) => h("div", { class: "columns" }, fields);
