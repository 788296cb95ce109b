// One measure over time, from samples with the newest first. A negative value is one that is not known.
import { empty, h, svg } from "./dom.js";
import { clock } from "./format.js";

const [WIDTH, HEIGHT] = [400, 100];

export function chart(samples, measure, words) {
  const known = samples.filter((sample) => measure(sample) >= 0).reverse();
  if (known.length < 2) return h("div", { class: "chart waiting" }, empty("Gathering samples…"));
  const [first, last] = [known[0], known.at(-1)];
  const most = Math.max(...known.map(measure));
  const x = (sample) => ((sample.timeMs - first.timeMs) / (last.timeMs - first.timeMs)) * WIDTH;
  const y = (sample) => HEIGHT - 1 - (measure(sample) / (most || 1)) * (HEIGHT - 6);
  const line = known.map((sample) => `${x(sample)},${y(sample)}`).join(" ");
  const now = words(measure(last));
  return h(
    "figure",
    { class: "chart" },
    h("figcaption", {}, h("strong", {}, now), h("span", { class: "quiet" }, `at most ${words(most)}`)),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": `Now ${now}` },
      svg("polygon", { points: `0,${HEIGHT} ${line} ${WIDTH},${HEIGHT}` }),
      svg("polyline", { points: line }),
    ),
    h("div", { class: "axis" }, h("small", {}, clock(first.timeMs)), h("small", {}, clock(last.timeMs))),
  );
}
