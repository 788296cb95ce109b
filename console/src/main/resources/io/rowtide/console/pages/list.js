// Every mirrored table, with trouble first.
import { get, isEditor, session } from "./api.js";
import { offers } from "./connections.js";
import { empty, h, heading, notice, part, set, table } from "./dom.js";
import { STRATEGIES, ago, counts, number, plural, state } from "./format.js";

const REFRESH_MS = 2000;
const MOST_SHOWN = 200;

export async function list(root, _, signal) {
  let listing = await get("mirrors");
  const search = h("input", { type: "search", placeholder: "Search tables", "aria-label": "Search tables", oninput: draw });
  const notices = part((outage, problems, unregistered) => [
    outage && notice("bad", `${outage} This is what was last seen.`),
    problems.map((problem) => notice("bad", problem)),
    offers(unregistered, "Without it, only Connect's side of these tables can be shown."),
  ]);
  const summary = h("p", { class: "quiet" });
  const rows = h("div", { class: "card flush" });
  const add = isEditor() && h("a", { class: "button primary", href: "#/new" }, "New mirror");
  const message = session.message && notice("info", session.message);
  session.message = null;
  set(root, heading("Tables", add), message, notices, h("div", { class: "toolbar" }, search, summary), rows);

  function draw() {
    const { mirrors, nowMs } = listing;
    const words = search.value.toLowerCase().split(/\s+/);
    const text = (each) => [each.table, each.mirror, each.source, each.destination, each.state, STRATEGIES[each.strategy]];
    const found = mirrors.filter((each) => words.every((word) => text(each).join(" ").toLowerCase().includes(word)));
    const troubled = mirrors.filter((each) => each.trouble).length;
    notices.update(listing.outage, listing.problems, listing.unregistered);
    set(summary, plural(mirrors.length, "table"), troubled > 0 && h("strong", { class: "flagged" }, ` · ${troubled} in trouble`));
    const focused = rows.contains(document.activeElement) && document.activeElement.hash;
    set(
      rows,
      found.length > 0
        ? table(
            ["Table", "State", "Source", "Destination", "Strategy", "Current as of", "Last changes"],
            found.slice(0, MOST_SHOWN).map((each) => cells(each, nowMs)),
          )
        : empty(mirrors.length ? "No table matches." : listing.readMs ? "No table is mirrored yet." : "Asking Connect…"),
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
    h("a", { href: `#/mirror/${mirror.id}`, class: "name" }, mirror.table),
    [state(mirror), mirror.snapshotWords && h("small", {}, mirror.snapshotWords), mirror.warned && h("small", { class: "flagged" }, "Has a warning")],
    mirror.source,
    [mirror.destination || "–", h("small", {}, mirror.mirror)],
    STRATEGIES[mirror.strategy],
    ago(mirror.currentAsOfMs, nowMs),
    mirror.last ? counts(mirror.last) : [counts(mirror.totals), h("small", {}, "in all")],
  ];
}
