// Numbers, times and states, in words.
import { h } from "./dom.js";

export const STRATEGIES = {
  "change-capture": "Log capture",
  trigger: "Triggers",
  incremental: "Incremental",
  compare: "Compare",
  "full-refresh": "Full refresh",
  topic: "From a topic",
};

export const number = (value) => value.toLocaleString("en-US", { maximumFractionDigits: 1 });

export function clock(ms) {
  const time = new Date(ms);
  const day = time.toDateString() === new Date().toDateString() ? "" : `${time.toLocaleDateString("en-GB", { day: "numeric", month: "short" })} `;
  return day + time.toLocaleTimeString("en-GB");
}

const MOST_NAMED = 12;

export function named(names) {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function span(seconds) {
  if (seconds < 60) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 3600) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${number(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

export const ago = (ms, nowMs) => (ms ? `${span((nowMs - ms) / 1000)} ago` : "–");

export const stateWords = (state) => state.replace("_", " ");

// A table as it is shown while the page cannot tell how it is now.
export const lastSeen = (item) => ({ ...item, state: "stale", was: item.state, snapshot: null, snapshotWords: null });

export function state({ state, trouble, was }) {
  const kind = trouble ? "bad" : { current: "good", running: "idle", unknown: "idle", paused: "idle", waiting: "idle", stale: "idle" }[state];
  const words = stateWords(state).replace(/^./, (first) => first.toUpperCase());
  return [h("span", { class: `state ${kind ?? "busy"}` }, words), was && h("small", {}, `Was ${stateWords(was)}`)];
}

export function totals({ totals, totalsAsOfMs }, words) {
  if (!totals) return h("span", { class: "quiet" }, "Unknown");
  const note = [words, totalsAsOfMs && `as of ${clock(totalsAsOfMs)}`].filter(Boolean).join(", ");
  return [counts(totals), note ? h("small", {}, note) : null];
}

export function counts({ inserted, updated, deleted, flagged }) {
  const one = (value, text, title) => h("span", { class: value ? title : "quiet", title }, text);
  return h(
    "span",
    { class: "counts" },
    one(inserted, `+${number(inserted)}`, "inserted"),
    one(updated, `~${number(updated)}`, "updated"),
    one(deleted, `−${number(deleted)}`, "deleted"),
    flagged > 0 && one(flagged, `${number(flagged)} flagged`, "flagged"),
  );
}
