// One mirror, kept up to date by server-sent events.
import { mirrorActions, toolbar } from "./actions.js";
import { SILENCE_MS, SILENT, get, isEditor, poll } from "./api.js";
import { chart } from "./chart.js";
import { offers } from "./connections.js";
import { button, card, empty, h, heading, notice, set, table } from "./dom.js";
import { STRATEGIES, ago, clock, counts, lastSeen, number, span, state, stateWords, totals } from "./format.js";
import { drawRewrite, drawVerification } from "./jobs.js";
import { live } from "./live.js";
import { outcomes } from "./outcome.js";
import { drawFault, forEditors, loginButtons } from "./remedies.js";
import { shardsLink } from "./shards.js";
import { drawVersions } from "./versions.js";

const RETRY_MS = 3000;
const FLOWING = ["behind", "running", "current"];

export async function detail(root, id, signal) {
  let last = await poll(`mirrors/${id}`);
  let receivedMs = Date.now();
  const { table: tableName, shard } = last.item;
  const name = shard ? `${tableName} (shard ${shard.value})` : tableName;
  const outcome = outcomes();
  const actions = mirrorActions(id, name, outcome, () => last);
  const buttons = live((...known) => toolbar(actions, ...known), h("div", { class: "actions" }));
  const route = live(drawRoute, h("div", { class: "route" }));
  const notices = live((mirror) => drawNotices(actions, mirror));
  const facts = live(drawFacts, h("dl", { class: "facts" }));
  const progress = live(drawProgress);
  const charts = live(drawCharts, h("div", { class: "columns" }));
  const verified = live(drawVerification);
  const rewritten = live(drawRewrite);
  const runs = live(drawRuns);
  const tail = live(drawTail, h("ol", { class: "tail", tabindex: 0, "aria-label": "Activity" }));
  const versions = versionsOf(id);
  set(
    root,
    heading(name, isEditor() && buttons),
    [route, notices, outcome, facts, progress, rewritten, verified, charts],
    h("div", { class: "columns" }, card("Recent runs", runs), card("Live activity", tail)),
    card("Schema versions", versions),
  );

  function draw(outage) {
    const { faults, reason, held, ledgerProblem, unregistered, formerSinks, ends, verification } = last;
    const item = outage ? lastSeen(last.item) : last.item;
    versions.follow(last.schemaVersion);
    buttons.update(ends, last.halted, last.item.state === "orphaned");
    route.update(item, last.connectors);
    notices.update({ outage, faults, reason, held, state: last.item.state, trouble: item.trouble, ledgerProblem, unregistered, formerSinks, ends });
    facts.update(item, last.schedule, last.nowMs + Date.now() - receivedMs);
    progress.update(item.snapshot, item.snapshotWords);
    verified.update(verification && { ...verification, outdated: verification.outdated || Boolean(outage) });
    rewritten.update(last.rewrite);
    charts.update(last.samples, Boolean(outage));
    runs.update(last.runs);
    tail.update(last.tail);
  }

  function receive(now) {
    const standing = ({ item, schemaVersion }) => [FLOWING.includes(item.state) || item.state, schemaVersion].join();
    // What an action said is out of date once the table stops, and what it found once anything changes.
    if (now.item.trouble && !last.item.trouble) outcome.clear();
    else if (standing(now) !== standing(last)) outcome.outdate();
    [last, receivedMs] = [now, Date.now()];
    draw(now.outage);
  }

  draw(last.outage);
  listen(id, signal, receive, draw);
}

// The versions that were last read stay while the ledger cannot be.
function versionsOf(id) {
  const [known, note] = [h("div"), h("div")];
  let asked;
  function follow(version) {
    if (version === asked) return;
    asked = version;
    const fail = (why) => version === asked && set(note, empty(known.querySelector("details") ? "The target cannot be read. These are the last that were known." : (set(known), why)));
    if (version === null) return fail("They are not known while the target cannot be read.");
    get(`mirrors/${id}/versions`).then(
      (all) => version === asked && (set(known, drawVersions(all)), set(note)),
      (failure) => (fail(failure.message), setTimeout(() => version === asked && (asked = undefined), RETRY_MS)),
    );
  }
  return Object.assign(h("div", {}, note, known), { follow });
}

// A browser has few connections to one host, so a hidden tab gives its own up.
function listen(id, signal, receive, fail) {
  let events, timer;
  function retry(why) {
    events.close();
    fail(why);
    clearTimeout(timer);
    timer = setTimeout(connect, RETRY_MS);
  }
  // A console that hangs, or a network that is cut, closes no connection.
  function expectNews() {
    clearTimeout(timer);
    timer = setTimeout(() => retry(SILENT), SILENCE_MS);
  }
  function connect() {
    events?.close();
    clearTimeout(timer);
    if (signal.aborted || document.hidden) return;
    events = new EventSource(`api/mirrors/${id}/tail`);
    events.addEventListener("detail", (event) => (expectNews(), receive(JSON.parse(event.data))));
    events.addEventListener("gone", () => (expectNews(), fail("The cluster no longer has this mirror.")));
    events.addEventListener("error", () => retry(SILENT));
    expectNews();
  }
  connect();
  document.addEventListener("visibilitychange", connect, { signal });
  signal.addEventListener("abort", connect);
}

const drawRoute = (item, connectors) => [
  state(item),
  h("span", {}, `${item.source} → ${item.destination || "nowhere"}`, item.shard ? [", as a shard of ", shardsLink(item.shard)] : item.mirror && `, as ${item.mirror}`),
  h("span", { class: "quiet" }, `${STRATEGIES[item.strategy]} · ${connectors.join(", ")}`),
];

function drawNotices(actions, { outage, faults, reason, held, state, trouble, ledgerProblem, unregistered, formerSinks, ends }) {
  const isSinkOut = faults.some((fault) => fault.ofAllTables && !fault.atSource);
  const ways = formerSinks.length ? [button("Read it again", actions.reread)] : loginButtons(actions, ends, state !== "unread", state === "failed");
  const next = (text) => h("p", { class: "next quiet" }, text);
  return [
    outage && notice("bad", `${outage} This page is stale: it shows what was last seen.`),
    faults.map((fault) => drawFault(actions, fault, trouble, ends)),
    reason && notice("bad", reason, forEditors(ways)),
    held && next("The table is held. It goes on by itself once the cause is gone."),
    state === "failed" && next("Resume restarts the task, and so does a change to its settings or its login."),
    ledgerProblem && ends.sinkConnection && !isSinkOut ? notice("bad", ledgerProblem, forEditors(loginButtons(actions, ends, false, true))) : null,
    offers(unregistered, "It needs one for counts, remedies, drift and verifying."),
  ];
}

function drawFacts(item, { words, intervalSeconds, lastMs, nextMs }, nowMs) {
  const next = nextMs > nowMs ? `in ${span((nextMs - nowMs) / 1000)}` : "Due";
  return Object.entries({
    "Current as of": ago(item.currentAsOfMs, nowMs),
    [words === "Continuous" ? "Last change" : "Last run"]: ago(lastMs, nowMs),
    Interval: words || `Every ${span(intervalSeconds)}`,
    "Next run": nextMs ? next : "–",
    "In all": totals(item),
  }).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
}

function drawProgress(snapshot, words) {
  if (!snapshot) return null;
  const { rows, total, totalIsEstimate } = snapshot;
  const known = total > rows || !totalIsEstimate;
  return card("Snapshot", h("progress", known ? { value: rows, max: total } : {}), empty(words));
}

const drawCharts = (samples, stale) => [
  card("Throughput", chart(samples, (sample) => sample.rowsPerSecond, (rows) => `${number(rows)} rows/s`, stale)),
  card("Freshness", chart(samples, (sample) => sample.behindSeconds, (seconds) => `${span(seconds)} old`, stale)),
];

const took = ({ beganMs, endedMs, unwatched }) =>
  unwatched ? [`By ${clock(endedMs)}`, h("small", {}, "while the console could not watch")] : span(Math.max(1, (endedMs - beganMs) / 1000));

const drawRuns = (runs) =>
  runs.length
    ? table(["Began", "Took", "Rows"], runs.map((run) => [clock(run.beganMs), took(run), counts(run.counts)]), runs.map((run) => `${run.beganMs} ${run.unwatched}`))
    : empty("The console has seen none yet.");

const drawTail = (tail) =>
  tail.map((line) => h("li", { "data-key": `${line.timeMs} ${line.state}` }, h("time", {}, clock(line.timeMs)), stateWords(line.state) || counts(line.counts)));
