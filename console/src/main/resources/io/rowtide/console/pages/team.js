// Who can sign in, and who did what.
import { get, isEditor, post, session } from "./api.js";
import { ask, sentences } from "./dialog.js";
import { button, card, empty, field, h, heading, notice, report, select, set, table } from "./dom.js";

export async function team(root) {
  const [outcome, people, log] = [h("div"), h("div"), h("div")];

  async function draw() {
    const { users, audit } = await get("team");
    const person = ({ name, role }) => [name, role.toLowerCase(), isEditor() && h("div", { class: "actions" }, button("Revoke", () => revoke(name), "warning"))];
    const entry = ({ time, user, action, subject, outcome }) => [new Date(time).toLocaleString("en-GB"), user, action, subject || "–", outcome];
    set(people, users.length ? table(["Name", "Role", ""], users.map(person)) : empty("Nobody has a link."));
    set(log, audit.length ? table(["When", "Who", "Did", "To", "Outcome"], audit.map(entry)) : empty("Nothing yet."));
  }

  async function revoke(name) {
    const content = sentences(name === session.user.name ? "That is you. You are signed out, and your links stop working." : "They are signed out, and their links stop working.");
    if (await ask({ title: `Revoke ${name}?`, content, confirm: "Revoke", kind: "danger", send: () => post("team/revoke", { name }) })) await report(outcome, draw);
  }

  async function invite(event) {
    event.preventDefault();
    let link;
    if (await report(outcome, async () => (link = await post("team/invite", Object.fromEntries(new FormData(event.target)))))) {
      set(outcome, notice("info", `Send them this link. It works once, within a day.\n  ${new URL(`#/sign-in/${link.token}`, location.href)}`));
      event.target.reset();
      await draw();
    }
  }

  const roles = select([["VIEWER", "Viewer: reads"], ["EDITOR", "Editor: also acts"]], "VIEWER", { name: "role" });
  const form = h(
    "form",
    { class: "inline", onsubmit: invite },
    field("Name", h("input", { name: "name", required: true, autocomplete: "off" })),
    field("Role", roles),
    h("button", { class: "primary" }, "Make a sign-in link"),
  );
  await draw();
  set(root, heading("Team"), card("People", people, isEditor() && form, outcome), card("Audit log", log));
}
