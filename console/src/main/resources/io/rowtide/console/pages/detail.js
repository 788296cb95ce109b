// One mirror, kept up to date by server-sent events.
import { actions } from "./actions.js";
import { get, isEditor } from "./api.js";
import { chart } from "./chart.js";
import { offers } from "./connections.js";
import { card, empty, h, heading, notice, part, set, table } from "./dom.js";
import { STRATEGIES, ago, clock, counts, number, plural, span, state } from "./format.js";
import { shardsLink } from "./shards.js";

const RETRY_MS = 3000;

export async function detail(root, id, signal) {
  const first = await get(`mirrors/${id}`);
  const { table: tableName, shard } = first.item;
  const name = shard ? `${tableName} (shard ${shard.value})` : tableName;
  const outcome = h("div");
  const toolbar = part((...known) => actions(id, name, shard, outcome, ...known), h("div", { class: "actions" }));
  const route = part(drawRoute, h("p", { class: "route" }));
  const notices = part(drawNotices);
  const facts = part(drawFacts, h("dl", { class: "facts" }));
  const progress = part(drawProgress);
  const charts = part(drawCharts, h("div", { class: "columns" }));
  const verified = part(drawVerification);
  const runs = part(drawRuns);
  const tail = part(drawTail, h("ol", { class: "tail", tabindex: 0, "aria-label": "Activity" }));
  const versions = h("div");
  set(
    root,
    heading(name, isEditor() && toolbar),
    [route, notices, outcome, facts, progress, verified, charts],
    h("div", { class: "columns" }, card("Recent runs", runs), card("Live activity", tail)),
    card("Schema versions", versions),
  );

  let last, version;
  function draw(now) {
    // What an action said is out of date once the table stops.
    if (now.reason && !last?.reason) set(outcome);
    last = now;
    if (now.schemaVersion !== version) {
      version = now.schemaVersion;
      get(`mirrors/${id}/versions`).then(
        (all) => set(versions, drawVersions(all)),
        (failure) => set(versions, empty(failure.message)),
      );
    }
    toolbar.update(now.polled, now.halted, now.impact, now.item.state === "orphaned");
    route.update(now.item, now.connectors);
    notices.update(now.outage, now.reason, now.warning, now.held, now.item.state, now.ledgerProblem, now.unregistered);
    facts.update(now.item, now.schedule, now.nowMs);
    progress.update(now.item.snapshot, now.item.snapshotWords);
    verified.update(now.verification);
    charts.update(now.samples);
    runs.update(now.runs);
    tail.update(now.tail);
  }
  draw(first);

  listen(id, signal, draw, (outage) => draw({ ...last, outage }));
}

// A browser has few connections to one host, so a hidden tab gives its own up.
function listen(id, signal, draw, fail) {
  let events;
  function connect() {
    events?.close();
    if (signal.aborted || document.hidden) return;
    const own = (events = new EventSource(`api/mirrors/${id}/tail`));
    own.addEventListener("detail", (event) => draw(JSON.parse(event.data)));
    own.addEventListener("gone", () => fail("The cluster no longer has this mirror."));
    own.addEventListener("error", () => {
      own.close();
      get("me").then(() => {}, (failure) => fail(failure.message));
      setTimeout(() => own === events && connect(), RETRY_MS);
    });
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

const drawNotices = (outage, reason, warning, held, state, ledgerProblem, unregistered) => [
  outage && notice("bad", `${outage} This is what was last seen.`),
  reason &&
    notice(
      "bad",
      reason,
      held && empty("The table is held. It goes on by itself once the cause is gone."),
      state === "failed" && empty("Resume restarts the task."),
    ),
  warning && notice("info", warning, empty("The mirror's rows are not affected.")),
  ledgerProblem && !unregistered.length && notice("bad", ledgerProblem),
  offers(unregistered, "It needs one to each side for counts, drift and verifying."),
];

function drawFacts(item, { words, intervalSeconds, lastMs, nextMs }, nowMs) {
  const next = nextMs > nowMs ? `in ${span((nextMs - nowMs) / 1000)}` : "Due";
  return Object.entries({
    "Current as of": ago(item.currentAsOfMs, nowMs),
    [words === "Continuous" ? "Last change" : "Last run"]: ago(lastMs, nowMs),
    Interval: words || `Every ${span(intervalSeconds)}`,
    "Next run": nextMs ? next : "–",
    "In all": counts(item.totals),
  }).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
}

function drawProgress(snapshot, words) {
  if (!snapshot) return null;
  const { rows, total, totalIsEstimate } = snapshot;
  const known = total > rows || !totalIsEstimate;
  return card("Snapshot", h("progress", known ? { value: rows, max: total } : {}), empty(words));
}

const drawCharts = (samples) => [
  card("Throughput", chart(samples, (sample) => sample.rowsPerSecond, (rows) => `${number(rows)} rows/s`)),
  card("Freshness", chart(samples, (sample) => sample.behindSeconds, (seconds) => `${span(seconds)} old`)),
];

const drawRuns = (runs) =>
  runs.length
    ? table(
        ["Began", "Took", "Rows"],
        runs.map((run) => [clock(run.beganMs), span(Math.max(1, (run.endedMs - run.beganMs) / 1000)), counts(run.counts)]),
      )
    : empty("None since the console started.");

const drawTail = (tail) =>
  tail.map((line) => h("li", {}, h("time", {}, clock(line.timeMs)), line.state || counts(line.counts)));

function drawVerification(verification) {
  if (!verification) return null;
  const { result, problem, beganMs } = verification;
  const title = `Verification of ${clock(beganMs)}`;
  if (problem ?? result?.problem) return card(title, notice("bad", problem ?? result.problem));
  if (!result) return card(title, h("progress"));
  const kinds = ["missing", "extra", "different"];
  const name = (row) => Object.entries(row.key).map(([column, value]) => `${column}=${value}`).join(", ");
  const rows = kinds.flatMap((kind) => result[kind].listed.map((row) => [kind, name(row), row.columns.join(", ")]));
  const extra = result.extra.count > 0 ? `, and ${number(result.extra.count)} extra that its settings keep` : "";
  const verdicts = {
    EQUAL: ["good", `The mirror equals the source: ${plural(result.rows, "row")}.`],
    PARTIAL: ["info", `The mirror has the source's ${plural(result.rows, "row")}${extra}.`],
    WAITING: ["info", "The mirror has not caught up. Verify it again once it has."],
    DIFFERENT: ["bad", `${kinds.map((kind) => `${number(result[kind].count)} ${kind}`).join(", ")}. A re-snapshot mends them.`],
  };
  return card(
    title,
    notice(...verdicts[result.verdict]),
    result.holdUp && notice("info", result.holdUp),
    result.notCompared.length > 0 && empty(`Not compared: ${result.notCompared.join(", ")}.`),
    rows.length > 0 && result.verdict !== "WAITING" && table(["Row is", "Key", "In columns"], rows),
  );
}

function drawVersions(versions) {
  const names = (columns) => columns.map((column) => `${column.sourceName} ${column.sourceType}`);
  const drawn = versions.map((columns, i) => {
    const [now, before] = [names(columns), names(versions[i - 1] ?? columns)];
    const changes = [
      ...now.filter((name) => !before.includes(name)).map((name) => `+ ${name}`),
      ...before.filter((name) => !now.includes(name)).map((name) => `− ${name}`),
    ];
    return h(
      "details",
      { open: i === versions.length - 1 },
      h("summary", {}, `Version ${i + 1}: `, h("span", { class: "quiet" }, changes.join(", ") || plural(columns.length, "column"))),
      table(
        ["Column", "Source type", "In the mirror", "Mirror type"],
        columns.map((each) => [[each.sourceName, each.inKey && h("span", { class: "tag" }, "key")], each.sourceType, each.mirrorName, each.mirrorType]),
      ),
    );
  });
  return drawn.length ? drawn.reverse() : empty("None is known yet.");
}
