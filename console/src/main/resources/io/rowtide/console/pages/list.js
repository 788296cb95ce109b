// Every mirror, or every shard of one, with trouble first.
import { get, isEditor, session } from "./api.js";
import { offers } from "./connections.js";
import { empty, h, heading, notice, part, set, table } from "./dom.js";
import { STRATEGIES, ago, counts, number, plural, state } from "./format.js";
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
  heading: () => heading("Tables", isEditor() && h("a", { class: "button primary", href: "#/new" }, "New mirror")),
  count: (rows) => plural(rows.length, "table"),
  none: "No table is mirrored yet.",
  cells: (tables, nowMs) => (tables[0].shard ? sharedCells(tables, nowMs) : cells(tables[0], nowMs)),
};

const shardsOf = (id) => ({
  noun: "shard",
  column: "Shard",
  shown: new Set(),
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
  let listing = await get("mirrors");
  const label = `Search ${view.noun}s`;
  const search = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: draw });
  const notices = part((outage, problems, unregistered) => [
    outage && notice("bad", `${outage} This is what was last seen.`),
    problems.map((problem) => notice("bad", problem)),
    offers(unregistered, "Without it, only Connect's side of these tables can be shown."),
  ]);
  const summary = h("p", { class: "quiet" });
  const rows = h("div", { class: "card flush" });
  const message = session.message && notice("info", session.message);
  session.message = null;
  set(root, view.heading(view.rows(listing.mirrors)), message, notices, h("div", { class: "toolbar" }, search, summary), rows);

  function draw() {
    const all = view.rows(listing.mirrors);
    const words = search.value.toLowerCase().split(/\s+/);
    const text = (each) => [each.table, each.mirror, each.shard?.value, each.source, each.destination, each.state, STRATEGIES[each.strategy]];
    const matches = (each) => words.every((word) => text(each).join(" ").toLowerCase().includes(word));
    const found = all.filter((tables) => tables.some(matches));
    const troubled = all.filter((tables) => tables.some((each) => each.trouble)).length;
    notices.update(listing.outage, listing.problems, listing.unregistered);
    set(summary, view.count(all), troubled > 0 && h("strong", { class: "flagged" }, ` · ${troubled} in trouble`));
    const focused = rows.contains(document.activeElement) && document.activeElement.hash;
    set(
      rows,
      found.length > 0
        ? table(
            [view.column, ...COLUMNS],
            found.slice(0, MOST_SHOWN).map((tables) => view.cells(tables, listing.nowMs)),
          )
        : empty(all.length ? `No ${view.noun} matches.` : listing.readMs ? view.none : "Asking Connect…"),
      found.length > MOST_SHOWN && empty(`${number(found.length - MOST_SHOWN)} more. Search to find them.`),
    );
    if (focused) rows.querySelector(`a[href="${focused}"]`)?.focus({ preventScroll: true });
  }

  async function refresh() {
    if (signal.aborted) return;
    listing = await get("mirrors").catch((failure) => ({ ...listing, outage: failure.message }));
    draw();
    setTimeout(refresh, REFRESH_MS);
  }

  draw();
  setTimeout(refresh, REFRESH_MS / 2);
}

function cells(mirror, nowMs) {
  return [
    [h("a", { href: `#/mirror/${mirror.id}`, class: "name" }, mirror.shard?.value ?? mirror.table), mirror.shard && h("small", {}, mirror.table)],
    [state(mirror), mirror.snapshotWords && h("small", {}, mirror.snapshotWords), warning(mirror)],
    mirror.source,
    [mirror.destination || "–", h("small", {}, mirror.mirror)],
    STRATEGIES[mirror.strategy],
    ago(mirror.currentAsOfMs, nowMs),
    mirror.last ? counts(mirror.last) : totals(mirror),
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
    totals(mirror),
  ];
}

const warning = (mirror) => mirror.warned && h("small", { class: "flagged" }, "Has a warning");

const totals = (mirror) => [counts(mirror.totals), h("small", {}, "in all")];
