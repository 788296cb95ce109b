// One measure over time, from samples with the newest first. A negative value is one that is not known.
import { empty, h, svg } from "./dom.js";
import { clock } from "./format.js";

const [WIDTH, HEIGHT] = [400, 100];

// Samples are further apart than this only if no console was watching. However long that was, it is drawn as a short break.
const BREAK_MS = 30000;

export function chart(samples, measure, words, stale) {
  const all = samples.slice(0, samples.findLastIndex((sample) => measure(sample) >= 0) + 1).reverse();
  const known = all.filter((sample) => measure(sample) >= 0);
  if (known.length < 2) return h("div", { class: "chart waiting" }, empty(samples.length > 3 ? "Not known." : "Gathering samples…"));
  const most = Math.max(...known.map(measure));
  const stretches = [[]];
  let elapsed = 0;
  all.forEach((sample, i) => {
    const step = i ? sample.timeMs - all[i - 1].timeMs : 0;
    elapsed += Math.min(step, BREAK_MS);
    if (step > BREAK_MS || measure(sample) < 0) stretches.push([]);
    if (measure(sample) >= 0) stretches.at(-1).push([elapsed, HEIGHT - 1 - (measure(sample) / (most || 1)) * (HEIGHT - 6)]);
  });
  function draw(stretch) {
    const points = stretch.map(([time, y]) => [(time / elapsed) * WIDTH, y]);
    const line = points.join(" ");
    return [svg("polygon", { points: `${points[0][0]},${HEIGHT} ${line} ${points.at(-1)[0]},${HEIGHT}` }), svg("polyline", { points: line })];
  }
  const now = stale || measure(all.at(-1)) < 0 ? "Unknown" : words(measure(all.at(-1)));
  return h(
    "figure",
    { class: "chart" },
    h("figcaption", {}, h("strong", {}, now), h("span", { class: "quiet" }, `at most ${words(most)}`)),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": `Now ${now}` }, stretches.filter((stretch) => stretch.length).map(draw)),
    h("div", { class: "axis" }, h("small", {}, clock(all[0].timeMs)), h("small", {}, clock(all.at(-1).timeMs))),
  );
}
