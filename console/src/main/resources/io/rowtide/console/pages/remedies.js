// A mirror's faults, with a button for each remedy. A button shows what it will do before it does it.
import { OF_RELEASE, ofDeletion, ofSnapshot } from "./actions.js";
import { isEditor } from "./api.js";
import { ask, input, secret, sentences, tick } from "./dialog.js";
import { button, field, h, notice, prose } from "./dom.js";

const BUTTONS = {
  SOURCE_SQL: "Run the SQL",
  TARGET_SQL: "Run the SQL",
  SOURCE_SETTING: "Change the setting",
  SINK_SETTING: "Change the setting",
  RESNAPSHOT: "Re-snapshot",
  EXCLUDE_TABLE: "Exclude the table",
  REWRITE: "Rewrite",
  RELEASE: "Release",
};

export function drawFault(actions, { cause, warning, atSource, ofAllTables, remedies }, trouble, ends) {
  function drawPart(part) {
    const buttons = [
      part.id && button(BUTTONS[part.steps[0].action], () => carryOut(actions, part)),
      part.form === "settings" && button("Open the settings", actions.settings),
    ];
    return [part.steps.map(drawStep), forEditors(buttons.filter(Boolean))];
  }
  const parts = remedies.flat();
  // What keeps a connector from its whole database may well be its login.
  const ofLogin = parts.some((part) => part.form === "connection") || (ofAllTables && trouble && !parts.some((part) => part.id));
  return notice(
    trouble && !warning ? "bad" : "info",
    cause,
    remedies.map((parts) => h("div", { class: "remedy" }, parts.map(drawPart))),
    ofLogin && forEditors(loginButtons(actions, ends, atSource, !atSource)),
    warning && h("p", { class: "quiet" }, "The mirror's rows are not affected."),
  );
}

export const forEditors = (buttons) => isEditor() && buttons.length > 0 && h("div", { class: "actions" }, buttons);

// Buttons that change how the connectors sign in.
export function loginButtons(actions, { login, sourceConnection, sinkConnection }, ofSource, ofSink) {
  const names = [...new Set([ofSource && sourceConnection, ofSink && sinkConnection].filter(Boolean))];
  return [
    ...(ofSource && login.length > 0 ? [button("Change the login", actions.login)] : []),
    ...names.map((name) => button(`Edit the connection ${name}`, () => actions.connection(name))),
  ];
}

const drawStep = ({ text, sql }) => [prose(text), sql && h("pre", {}, sql)].filter(Boolean);

async function carryOut(actions, { id, steps }) {
  const mirror = actions.latest();
  const has = (action) => steps.some((step) => step.action === action);
  const mustType = has("RESNAPSHOT") || has("EXCLUDE_TABLE");
  const title = BUTTONS[steps[0].action];
  const ofAll = mirror.faults.some((fault) => fault.ofAllTables && fault.remedies.flat().some((part) => part.id === id));
  const content = [
    steps.map((step, i) => [drawStep(step), step.label ? field(step.label, input(`value${i}`, { value: step.value, required: true })) : null]),
    sentences(
      has("TARGET_SQL") && `It runs as the user of the connection to ${mirror.item.destination}.`,
      has("SOURCE_SQL") && `It runs as the user of the connection to ${mirror.item.source}.`,
      ...(has("RESNAPSHOT") ? ofSnapshot(mirror, ofAll) : []),
      ...(has("EXCLUDE_TABLE") ? ofDeletion(mirror) : [has("RELEASE") && OF_RELEASE]),
    ),
    has("REWRITE") && rewriteFields(),
    mustType && actions.typedName(),
  ];
  const send = (form) =>
    actions.send("remedy", {
      id,
      typed: form.typed ?? "",
      isLast: mirror.impact.isLast,
      values: steps.map((_, i) => form[`value${i}`] ?? ""),
      rewrite: { secret: form.secret ?? "", erase: "erase" in form, keepVersions: "keepVersions" in form },
    });
  const wide = steps.some((step) => step.sql);
  const answer = await ask({ title: `Mend ${actions.name}?`, content, confirm: title, kind: mustType || has("REWRITE") ? "danger" : "primary", wide, send });
  (has("EXCLUDE_TABLE") || has("RELEASE") ? actions.leave : actions.tell)(answer);
}

const rewriteFields = () => [
  sentences("This masks the older values of hidden columns for good, and drops excluded columns. The sink stops for a while, and runs afterwards even if it was paused."),
  field("Secret of the masks", secret("secret"), "Only if the workers take it from a config provider. It is used once, and not kept."),
  tick("erase", "Erase the old values that cannot be hashed without that secret."),
  tick("keepVersions", "Keep the old rows that a transform of another maker's has not seen."),
];
