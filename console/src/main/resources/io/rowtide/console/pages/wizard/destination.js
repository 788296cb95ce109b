// The second step: the target, the mirrors' names, and whether tables share one.
import { post } from "../api.js";
import { field, h, set } from "../dom.js";
import { checkbox, columns, dropdown, input, named } from "./controls.js";
import { destinationKind, formOf, hasSeveralSources } from "./draft.js";
import { requirePassed } from "./messages.js";

const FORMATS = [["parquet", "Parquet"], ["csv", "CSV"], ["jsonlines", "JSON Lines"]];
const OF_ONE_SOURCE = [["{schema}", "The table's schema"], ["{table}", "The table's name"], ["{schema}_{table}", "Its schema and its name"]];
const OF_SEVERAL = [["{source}", "The database's shard name"], ["{source}_{schema}", "That, and the table's schema"], ["{source}_{table}", "That, and the table's name"]];
const [OWN_PATH, SHARED_PATH] = ["{stream_schema}/{stream_table}/", "{stream_table}/"];

export function destination(draft, choices) {
  const target = draft.destination;
  const [naming, sharing] = [h("div"), h("div")];
  const several = hasSeveralSources(draft);
  const values = several ? OF_SEVERAL : OF_ONE_SOURCE;
  if (!values.some(([value]) => value === target.shardValue)) [target.shardValue, target.shared] = [values[0][0], several];

  function drawNaming() {
    const kind = destinationKind(draft, choices);
    const elsewhere = kind === "ICEBERG" ? "Write namespace.name for another namespace than mirror." : "Write schema.name for another schema.";
    set(
      naming,
      kind === "FILES"
        ? columns(
            field("Path of the files", input(target, "path", { required: true }), "{stream_table} and {stream_schema} stand for the source's."),
            field("Format of the files", dropdown(target, "format", FORMATS)),
          )
        : field("Name of the mirror table", input(target, "mirrorName", { required: true }), `{table} and {schema} stand for the source's. ${elsewhere}`),
    );
  }

  function drawSharing() {
    // Tables of different schemas share files only under one path.
    if ([OWN_PATH, SHARED_PATH].includes(target.path)) target.path = target.shared ? SHARED_PATH : OWN_PATH;
    drawNaming();
    set(
      sharing,
      target.shared &&
        columns(
          field("Shard column", input(target, "shardColumn", { required: true, placeholder: "store" }), "A new column that tells their rows apart, and leads the key."),
          field("Shard's value", dropdown(target, "shardValue", values), "Tables share a mirror if they get the same name above."),
        ),
    );
  }

  drawSharing();
  const names = named(choices.destinations.map((each) => each.name));
  return {
    content: [
      field("Destination", dropdown(target, "connection", names, { name: "destination", required: true, changed: drawNaming })),
      naming,
      checkbox(target, "shared", "Merge several tables into one mirror, as shards", { disabled: several, changed: drawSharing }),
      sharing,
    ],
    check: async () => requirePassed(await post("wizard/destination", formOf(draft))),
  };
}
