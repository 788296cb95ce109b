// Builds elements. A string always becomes text, never markup.
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const listening = new WeakSet();

export const hasListener = (element) => listening.has(element);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) listening.add(element) && element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);

export function set(element, ...children) {
  element.replaceChildren(...present(children));
}

export const button = (text, onclick, kind) => h("button", { type: "button", class: kind, onclick }, text);

export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), children);

export const empty = (text) => h("p", { class: "quiet" }, text);

export function field(label, control, hint) {
  return h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));
}

export function select(options, value, attributes) {
  const option = ([key, text]) => h("option", { value: key, selected: String(key) === String(value) }, text);
  return h("select", attributes, options.map(option));
}

// Each cell carries its heading, for the narrow layout. A row's key finds it again when it is redrawn.
export function table(headings, rows, keys = []) {
  const cell = (content, i) => h("td", { "data-label": headings[i] }, h("div", {}, content));
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, headings.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, rows.map((cells, i) => h("tr", { "data-key": keys[i] }, cells.map(cell)))),
  );
}

// A message of the connectors', in which SQL is set apart.
export function prose(message) {
  const parts = message.split(/((?:^ {2}.*(?:\n|$))+|(?<=[Rr]un:\s)[A-Z]{4}[^;]*;)/m);
  return parts.map((text, i) =>
    i % 2 ? h("pre", {}, text.replace(/^ {2}/gm, "").trim()) : text.trim() && h("p", {}, text.trim()),
  );
}

export function notice(kind, message, ...more) {
  return h("div", { class: `notice ${kind}`, role: kind === "bad" ? "alert" : "status" }, prose(message), more);
}

// Runs a request, and shows how it went in a place of the page.
export async function report(place, request) {
  set(place, notice("info", "Working…"));
  try {
    const answer = await request();
    set(place, answer?.message && notice("info", answer.message));
    return true;
  } catch (failure) {
    set(place, notice("bad", failure.message));
    return false;
  }
}

export function heading(title, ...actions) {
  document.title = `${title} · Rowtide`;
  return h("div", { class: "heading" }, h("h1", {}, title), h("div", { class: "actions" }, actions));
}
