// Every mirror, or every shard of one, with trouble first.
import { isEditor, poll, session } from "./api.js";
import { offers } from "./connections.js";
import { button, empty, h, heading, notice, set, table } from "./dom.js";
import { STRATEGIES, ago, counts, lastSeen, number, plural, state, stateWords, totals } from "./format.js";
import { live } from "./live.js";
import { outcomes } from "./outcome.js";
import { byMirror, currency, isCurrent, laggards, shardsLink, whole } from "./shards.js";

const REFRESH_MS = 2000;
const MOST_SHOWN = 200;
const COLUMNS = ["State", "Source", "Destination", "Strategy", "Current as of", "Last changes"];

export const list = (root, _, signal) => show(root, signal, EVERY_MIRROR);

export const shards = (root, id, signal) => show(root, signal, shardsOf(id));

// A view picks the tables of each row from the listing, and words the page.
const EVERY_MIRROR = {
  noun: "table",
  column: "Table",
  rows: byMirror,
  key: ([first]) => first.shard?.mirrorId ?? first.id,
  heading: () => heading("Tables", isEditor() && h("a", { class: "button primary", href: "#/new" }, "New mirror")),
  count: (rows) => plural(rows.length, "table"),
  none: "No table is mirrored yet.",
  cells: (tables, nowMs) => (tables[0].shard ? sharedCells(tables, nowMs) : cells(tables[0], nowMs)),
};

const shardsOf = (id) => ({
  noun: "shard",
  column: "Shard",
  shown: new Set(),
  key: ([shard]) => shard.id,
  rows(tables) {
    // A mirror's id comes from its ledger, or from its sink's config while that cannot be read.
    id = tables.find((each) => this.shown.has(each.id))?.shard?.mirrorId ?? id;
    const own = tables.filter((each) => each.shard?.mirrorId === id);
    this.shown = new Set(own.map((each) => each.id));
    return own.sort((one, other) => isCurrent(one) - isCurrent(other)).map((each) => [each]);
  },
  heading: (rows) => heading(rows.length ? `Shards of ${rows[0][0].shard.mirror}` : "Shards"),
  count: (rows) => currency(rows.flat()),
  none: "The cluster has no such shared mirror.",
  cells: ([shard], nowMs) => cells(shard, nowMs),
});

async function show(root, signal, view) {
  let listing = await poll("mirrors");
  let receivedMs = Date.now();
  // The browser keeps the search with this entry of its history, for Back.
  let { search: text = "", widened = false } = history.state ?? {};
  const label = `Search ${view.noun}s`;
  const search = h("input", { type: "search", name: "search", value: text, placeholder: label, "aria-label": label, oninput: () => look(search.value, false) });
  const notices = live((outage, problems, unregistered) => [
    outage && notice("bad", `${outage} This page is stale: it shows what was last seen.`),
    problems.map((problem) => notice("bad", problem)),
    offers(unregistered, "Without it, only Connect's side of these tables can be shown."),
  ]);
  const summary = live((count, troubled) => [count, troubled > 0 && h("strong", { class: "flagged" }, ` · ${troubled} in trouble`)], h("p", { class: "quiet" }));
  const rows = live(
    (found, nowMs, none) => [
      found.length > 0
        ? table([view.column, ...COLUMNS], found.slice(0, MOST_SHOWN).map((tables) => view.cells(tables, nowMs)), found.map(view.key))
        : empty(none),
      found.length > MOST_SHOWN && empty(`${number(found.length - MOST_SHOWN)} more. Search to find them.`),
    ],
    h("div", { class: "card flush" }),
  );
  const more = live((count) => count > 0 && button(`Show ${number(count)} more, by their state, strategy or databases`, () => look(text, true), "plain"));
  const message = outcomes();
  message.tell(session.message);
  session.message = null;
  set(root, view.heading(view.rows(listing.mirrors)), message, notices, h("div", { class: "toolbar" }, search, summary), rows, more);

  function look(...wanted) {
    [text, widened] = wanted;
    history.replaceState({ search: text, widened }, "");
    draw();
  }

  function draw() {
    const all = view.rows(listing.outage ? listing.mirrors.map(lastSeen) : listing.mirrors);
    const { byName, others } = matching(all, text);
    const showsOthers = widened || !byName.length;
    notices.update(listing.outage, listing.problems, listing.unregistered);
    summary.update(view.count(all), all.filter((tables) => tables.some((each) => each.trouble)).length);
    const none = all.length ? `No ${view.noun} matches.` : listing.readMs ? view.none : "Asking Connect…";
    rows.update(showsOthers ? [...byName, ...others] : byName, listing.nowMs + Date.now() - receivedMs, none);
    more.update(showsOthers ? 0 : others.length);
  }

  async function refresh() {
    if (signal.aborted) return;
    try {
      [listing, receivedMs] = [await poll("mirrors"), Date.now()];
    } catch (failure) {
      listing = { ...listing, outage: failure.message };
    }
    draw();
    setTimeout(refresh, REFRESH_MS);
  }

  draw();
  setTimeout(refresh, REFRESH_MS / 2);
}

// The rows that have every word in a name, and those that need their other columns for that.
function matching(rows, search) {
  const words = search.toLowerCase().split(/\s+/);
  const names = (each) => [each.table, each.mirror, each.shard?.value];
  const columns = (each) => [...names(each), each.source, each.destination, stateWords(each.state), STRATEGIES[each.strategy]];
  const has = (texts) => (tables) => tables.some((each) => words.every((word) => texts(each).join(" ").toLowerCase().includes(word)));
  return { byName: rows.filter(has(names)), others: rows.filter((tables) => !has(names)(tables) && has(columns)(tables)) };
}

function cells(mirror, nowMs) {
  return [
    [h("a", { href: `#/mirror/${mirror.id}`, class: "name" }, mirror.shard?.value ?? mirror.table), mirror.shard && h("small", {}, mirror.table)],
    [state(mirror), mirror.snapshotWords && h("small", {}, mirror.snapshotWords), warning(mirror)],
    mirror.source,
    [mirror.destination || "–", h("small", {}, mirror.mirror)],
    STRATEGIES[mirror.strategy],
    ago(mirror.currentAsOfMs, nowMs),
    mirror.last ? counts(mirror.last) : totals(mirror, "in all"),
  ];
}

function sharedCells(shards, nowMs) {
  const mirror = whole(shards);
  return [
    [shardsLink(mirror.shard, "name"), h("small", {}, currency(shards))],
    [state(mirror), laggards(shards), warning(mirror)],
    mirror.source,
    [mirror.destination, h("small", {}, mirror.shard.mirror)],
    mirror.strategies.map((strategy) => STRATEGIES[strategy]).join(", "),
    ago(mirror.currentAsOfMs, nowMs),
    totals(mirror, "in all"),
  ];
}

const warning = (mirror) => mirror.warned && h("small", { class: "flagged" }, "Has a warning");
