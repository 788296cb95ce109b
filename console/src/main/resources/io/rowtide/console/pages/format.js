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

export const clock = (ms) => new Date(ms).toLocaleTimeString("en-GB");

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function span(seconds) {
  if (seconds < 60) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 3600) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${number(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

export const ago = (ms, nowMs) => (ms ? `${span((nowMs - ms) / 1000)} ago` : "–");

export function state({ state, trouble }) {
  const kind = trouble ? "bad" : { current: "good", running: "idle", unknown: "idle", paused: "idle", waiting: "idle" }[state];
  return h("span", { class: `state ${kind ?? "busy"}` }, state);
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
