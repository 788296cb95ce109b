// The shapes that a mirror has had, the newest first.
import { empty, h, table } from "./dom.js";
import { plural } from "./format.js";

export function drawVersions(versions) {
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
