// The shards of a shared mirror, taken together.
import { h } from "./dom.js";
import { number, plural, stateWords } from "./format.js";

const MOST_NAMED = 3;

// A list of tables for each mirror. Each comes where its first table did, so trouble stays first.
export function byMirror(tables) {
  const mirrors = new Map();
  for (const table of tables) {
    const id = table.shard?.mirrorId ?? table.id;
    if (!mirrors.has(id)) mirrors.set(id, []);
    mirrors.get(id).push(table);
  }
  return [...mirrors.values()];
}

export const isCurrent = (table) => table.state === "current";

export const shardsLink = ({ mirrorId, mirror }, kind) => h("a", { href: `#/shards/${mirrorId}`, class: kind }, mirror);

export const currency = (shards) => `${number(shards.filter(isCurrent).length)} of ${plural(shards.length, "shard")} current`;

export function laggards(shards) {
  const all = shards.filter((shard) => !isCurrent(shard));
  const link = (each) => h("small", {}, h("a", { href: `#/mirror/${each.id}` }, each.shard.value), `: ${stateWords(each.state)}`);
  return [all.slice(0, MOST_NAMED).map(link), all.length > MOST_NAMED && h("small", {}, `and ${number(all.length - MOST_NAMED)} more`)];
}

// A mirror is as well, and as current, as its worst shard.
export function whole(shards) {
  const sum = (name) => shards.reduce((total, shard) => total + shard.totals[name], 0);
  const sources = new Set(shards.map((shard) => shard.source));
  return {
    ...(shards.find((shard) => !isCurrent(shard)) ?? shards[0]),
    source: sources.size > 1 ? plural(sources.size, "source") : shards[0].source,
    strategies: [...new Set(shards.map((shard) => shard.strategy))],
    warned: shards.some((shard) => shard.warned),
    currentAsOfMs: Math.min(...shards.map((shard) => shard.currentAsOfMs)),
    totals: shards.every((shard) => shard.totals) && Object.fromEntries(Object.keys(shards[0].totals).map((name) => [name, sum(name)])),
    totalsAsOfMs: shards.find((shard) => shard.totalsAsOfMs)?.totalsAsOfMs,
  };
}
