// The work that the console does for a mirror in the background.
import { card, empty, h, notice, table } from "./dom.js";
import { clock, number, plural } from "./format.js";

export function drawVerification(verification) {
  if (!verification) return null;
  const { result, problem, beganMs, outdated } = verification;
  const title = `Verification of ${clock(beganMs)}`;
  const verdict = (kind, text) => (outdated ? empty(`This is out of date, so verify again to know how the mirror is now. It said: ${text}`) : notice(kind, text));
  if (problem ?? result?.problem) return card(title, verdict("bad", problem ?? result.problem));
  if (!result) return card(title, h("progress"));
  const kinds = ["missing", "extra", "different"];
  const name = (row) => Object.entries(row.key).map(([column, value]) => `${column}=${value}`).join(", ");
  const rows = kinds.flatMap((kind) => result[kind].listed.map((row) => [kind, name(row), row.columns.join(", ")]));
  const extra = result.extra.count > 0 ? `, and ${number(result.extra.count)} extra that its settings keep` : "";
  const verdicts = {
    EQUAL: ["good", `The mirror equals the source: ${plural(result.rows, "row")}.`],
    PARTIAL: ["info", `The mirror has the source's ${plural(result.rows, "row")}${extra}.`],
    WAITING: ["info", "The mirror has not caught up. Verify it again once it has."],
    DIFFERENT: ["bad", `${kinds.map((kind) => `${number(result[kind].count)} ${kind}`).join(", ")}. A re-snapshot mends them.`],
  };
  if (outdated) return card(title, verdict(...verdicts[result.verdict]));
  return card(
    title,
    verdict(...verdicts[result.verdict]),
    result.holdUp && notice("info", result.holdUp),
    result.notCompared.length > 0 && empty(`Not compared: ${result.notCompared.join(", ")}.`),
    rows.length > 0 && result.verdict !== "WAITING" && table(["Row is", "Key", "In columns"], rows),
  );
}

export function drawRewrite(rewrite) {
  if (!rewrite) return null;
  const { beganMs, endedMs, said, problem } = rewrite;
  return card(`Rewrite of ${clock(beganMs)}`, !endedMs && h("progress"), said ? notice(endedMs && !problem ? "good" : "info", said) : null, problem && notice("bad", problem));
}
