// The databases and lakes that the console can reach.
import { get, isEditor, post } from "./api.js";
import { databaseFields, editConnection, lakeFields, usersOf } from "./connection-forms.js";
import { ask, sentences } from "./dialog.js";
import { button, card, empty, h, heading, notice, set, table } from "./dom.js";
import { named } from "./format.js";
import { outcomes } from "./outcome.js";

// Offers to register the databases that connectors have and the console has not.
export function offers(unregistered, consequence) {
  return unregistered.map(({ place, url, user, settings }) => {
    const href = `#/connections/${encodeURIComponent(JSON.stringify(settings ? { settings } : { url, user }))}`;
    return notice("info", `The console has no connection to ${place}. ${consequence}`, isEditor() && h("a", { href }, "Add it"));
  });
}

export async function connections(root, offered) {
  const outcome = outcomes();
  const rows = h("div", { class: "card flush" });

  async function draw() {
    const [all, lakes] = await Promise.all([get("connections"), get("lakes")]);
    const inDialog = (open, name) => () => open(name).then((answer) => answer && outcome.run(() => draw().then(() => answer)), (failure) => outcome.run(() => Promise.reject(failure)));
    const test = (name) => () => outcome.run(async () => ({ message: `${name}: ${(await post("connections/test", { name })).message}` }));
    const actions = ({ name }) =>
      isEditor() && h("div", { class: "actions" }, button("Test", test(name)), button("Edit", inDialog(editConnection, name)), button("Remove", inDialog(remove, name), "warning"));
    const ofLake = (each) => [
      h("span", { class: "name" }, each.name),
      [each.place, each.settings.split("\n").map((line) => h("small", {}, line))],
      "–",
      "–",
      actions(each),
    ];
    const cells = (each) => [
      h("span", { class: "name" }, each.name),
      [each.url, each.workerUrl && h("small", {}, `Workers: ${each.workerUrl}`)],
      each.user || "–",
      each.workerPassword || (each.hasPassword ? "The password itself" : "–"),
      actions(each),
    ];
    const lines = [...all.map(cells), ...lakes.map(ofLake)];
    set(rows, lines.length ? table(["Name", "URL", "User", "Workers are given", ""], lines) : empty("There is none yet."));
  }

  await draw();
  const { url, user, settings } = offered ? JSON.parse(decodeURIComponent(offered)) : {};
  const forms = [
    card("Add a source or destination", form("connections", databaseFields({ url, user }), draw)),
    card("Add a lake", form("lakes", lakeFields({ settings }), draw)),
  ];
  set(root, heading("Connections"), outcome, rows, isEditor() && (settings ? forms.reverse() : forms));
}

async function remove(name) {
  const users = await usersOf(name);
  const content = sentences(
    "The console forgets it, and its password.",
    users.length > 0 && `The connectors that use it go on: ${named(users)}. The console needs a connection to read their database.`,
  );
  return ask({ title: `Remove ${name}?`, content, confirm: "Remove", kind: "danger", send: () => post("connections/remove", { name }) });
}

function form(kind, fields, saved) {
  const outcome = outcomes();
  const values = () => Object.fromEntries(new FormData(element));
  async function save() {
    const typed = values();
    const answer = await post(`${kind}/save`, typed).catch((failure) => (failure.status === 409 ? editConnection(typed.name.trim(), typed) : Promise.reject(failure)));
    if (!answer) return null;
    element.reset();
    await saved();
    return answer;
  }
  const element = h(
    "form",
    // What a test has said is not of the values that are typed after it.
    { onsubmit: (event) => (event.preventDefault(), outcome.run(save)), oninput: outcome.clear },
    h("div", { class: "columns" }, fields),
    outcome,
    h("div", { class: "actions" }, button("Test", () => element.reportValidity() && outcome.run(() => post(`${kind}/try`, values()))), h("button", { class: "primary" }, "Save")),
  );
  return element;
}
