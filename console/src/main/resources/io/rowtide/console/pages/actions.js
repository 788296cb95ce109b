// What an editor can do to a mirror. An action that touches more than its table says so first.
import { post, session } from "./api.js";
import { editConnection } from "./connection-forms.js";
import { ask, input, secret, sentences } from "./dialog.js";
import { button, field } from "./dom.js";
import { named } from "./format.js";
import { editSettings } from "./settings.js";

// The actions of one page. `latest` gives the mirror as it was last drawn.
export function mirrorActions(id, name, outcome, latest) {
  const send = (action, body) => post(`mirrors/${id}/${action}`, body);
  const act = (action) => outcome.run(() => send(action));
  const tell = (answer) => outcome.tell(answer?.message);
  const leave = (answer) => answer && ([session.message, location.hash] = [answer.message, "#/"]);
  const typedName = () => field(`Type the ${latest().item.shard ? "shard" : "table"}'s name to go on`, input("typed", { required: true }));

  function confirm(title, action, texts, mustType) {
    const { isLast } = latest().impact;
    const content = [sentences(...texts), mustType && typedName()];
    return ask({ title: `${title} ${name}?`, content, confirm: title, kind: mustType ? "danger" : "primary", send: ({ typed = "" }) => send(action, { typed, isLast }) });
  }

  function together(title, action) {
    const { paused } = latest().impact;
    if (!paused.length) return act(action);
    return confirm(title, action, [`Connect does this to whole connectors, so it also touches ${named(paused)}.`]).then(tell);
  }

  // A source of files or of an API is read with its connector's own settings.
  async function read(title, action, lasting) {
    const { secrets } = latest().ends;
    if (!secrets.length) return outcome.run(() => send(action, { secrets: {} }), lasting);
    const content = [
      sentences(`The console reads ${latest().item.source} itself. Only the workers can look these up, so type them here. They are used once, and not kept.`),
      secrets.map(({ key, label }) => field(label, secret(key, { required: true }))),
    ];
    const answer = await ask({ title: `${title} ${name}`, content, confirm: title, send: (values) => send(action, { secrets: values }) });
    if (answer) await outcome.run(() => answer, lasting);
  }

  function login() {
    const content = [
      sentences("The source connector restarts with what you type. A field that you leave empty stays as it is."),
      latest().ends.login.map(({ key, label }) => field(label, secret(key))),
    ];
    return ask({ title: `Login to ${latest().item.source}`, content, confirm: "Save", send: (secrets) => send("login", { secrets }) }).then(tell);
  }

  const open = (form) => form.then(tell, (failure) => outcome.run(() => Promise.reject(failure)));

  return {
    name,
    latest,
    send,
    tell,
    leave,
    typedName,
    login,
    pause: () => together("Pause", "pause"),
    resume: () => together("Resume", "resume"),
    sync: () => act("sync"),
    drift: () => read("Check drift", "drift", true),
    verify: () => read("Verify", "verify", false),
    settings: () => open(editSettings(id, name)),
    connection: (connection) => open(editConnection(connection)),
    resnapshot: () => confirm("Re-snapshot", `resnapshot?whole=${latest().impact.isWhole}`, ofSnapshot(latest(), latest().impact.isWhole), true).then(tell),
    delete: () => confirm("Delete", "delete", ofDeletion(latest()), true).then(leave),
    release: () => confirm("Release", "release", [OF_RELEASE]).then(leave),
    reread: () => confirm("Read again", "reread", [`Its topic is given back to ${named(latest().formerSinks)}, and the mirror goes on.`]).then(leave),
  };
}

export function toolbar(actions, { hasSource, hasSink, polled }, halted, orphaned) {
  if (orphaned) return button("Release", actions.release, "primary");
  return [
    halted ? button("Resume", actions.resume, "primary") : (hasSink || polled) && button("Pause", actions.pause),
    polled && button("Sync now", actions.sync),
    hasSource && hasSink && [button("Check drift", actions.drift), button("Verify", actions.verify)],
    hasSource && button("Re-snapshot", actions.resnapshot),
    button("Settings", actions.settings),
    button("Delete", actions.delete, "warning"),
  ];
}

export const OF_RELEASE = "The mirror table stays, with the rows that it has. Rowtide no longer watches or shows it.";

export const ofSnapshot = ({ item }, isWhole) => [
  "The source is read again, and each row of the mirror that differs is overwritten or removed. The mirror stays readable meanwhile.",
  item.shard && "The rows of the other shards are not touched.",
  isWhole && "Its source can only start afresh, so this is done to every one of its tables. Check first that it is the right database.",
];

export const ofDeletion = ({ item, impact, ends }) => [
  `${ends.hasSource ? "Its changes are no longer captured. " : ""}The mirror table stays, with the rows that it has.`,
  ends.hasSink && "Its sink stops reading its topic, and is removed if it has no other.",
  item.shard && "The other shards go on.",
  ends.hasSource && impact.deleted.length > 0 && `These sinks lose the table too: ${named(impact.deleted)}.`,
  impact.isLast && `It is its connector's last table, so that goes too${ends.polled ? "" : ", with its slot or triggers"}.`,
];
