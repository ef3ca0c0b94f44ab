/** The first line of a report under a policy. Where the gate fails, it names what fails it. */
import { WHOLE_LANE } from "../measure/lanes.ts";
import { LABELS } from "../measure/side.ts";
import type { Adviser } from "../remedy.ts";
import { agreement, divergence, leftOut, notPassed } from "../verdict/cause.ts";
import { changeOf } from "../verdict/change.ts";
import type { MetricRow } from "../verdict/explanation.ts";
import { count, few } from "../wording.ts";
import { isGated, shortfall } from "./gate.ts";
import type { Pair } from "./pair.ts";
import type { PolicyReceipt } from "./receipt.ts";
import { TOO_NOISY } from "./row.ts";

function fieldCause({ differences }: Pair, advise: Adviser): string | undefined {
  const [known, ...others] = differences.filter(({ waived }) => !waived);
  if (known === undefined) return undefined;
  const { field, lane, a, b } = known;
  const more = [...new Set(others.map((other) => other.field))].filter((name) => name !== field);
  const also = more.length > 0
    ? `, and so ${more.length === 1 ? "does" : "do"} ${few(more, 5)}`
    : "";
  const of = lane === undefined ? "" : ` of ${lane}`;
  return `${field}${of} differs, ${a} against ${b}${also}; ${advise({ do: "waive", field })}`;
}

function nothingShared({ inputs }: PolicyReceipt, pair: Pair, advise: Adviser): string {
  const [a, b] = pair.sides.map((label) => inputs[LABELS.indexOf(label)]!.producer);
  const [old = "OLD", fresh = "NEW"] = pair.sides.map((label) =>
    pair.one_sided.find(({ side }) => side === label)?.lane
  );
  const aliases = `no lane is on both sides (${advise({ do: "match lanes", old, fresh })})`;
  if (a !== b && a !== "history") {
    return `these are files of different tools, ${a} and ${b}: give two files of one tool, as ${aliases}`;
  }
  return fieldCause(pair, advise) ?? aliases;
}

function incomparable(receipt: PolicyReceipt, rows: MetricRow[], advise: Adviser): string {
  const { pairs } = receipt, excused = rows[0]?.excused;
  const open = rows.filter((row) => row.verdict === "INCOMPARABLE" && row.excused === excused);
  const row = open.find(({ note }) => !note?.startsWith(TOO_NOISY)) ?? open[0];
  const pair = pairs.find(({ rows }) => rows.length === 0) ??
    pairs.find(({ sides }) => sides.join("–") === row!.pair) ?? pairs[0]!;
  const between = pairs.length > 1 ? `Between ${pair.sides.join(" and ")}, ` : "";
  if (pair.rows.length === 0) {
    return (between || "Nothing was compared: ") + nothingShared(receipt, pair, advise);
  }
  const { lane, metric, note, ratio } = row!, field = fieldCause(pair, advise);
  // A failure outranks a condition: waiving that would not help.
  if (field !== undefined && !Number.isNaN(row!.a)) return between + field;
  const change = ratio === undefined ? "" : ` (${changeOf(row!)})`;
  const others = open.length > 1
    ? `, and ${count(open.length - 1, "other row")} could not be judged either`
    : "";
  const subject = metric === WHOLE_LANE ? lane : `${metric} in ${lane}${change}`;
  return `${between}${subject}: ${note}${others}`;
}

function byRows(
  receipt: PolicyReceipt,
  rows: MetricRow[],
  whole: boolean,
  advise: Adviser,
): string {
  const { verdict, odd_one_out: odd, pairs } = receipt;
  const total = Math.max(...pairs.map((pair) => pair.rows.length));
  if (verdict === "CONSISTENT") return agreement(rows, total, whole);
  if (rows[0]?.verdict !== "DIVERGENT") return incomparable(receipt, rows, advise);
  const open = rows.filter((row) => row.verdict === "INCOMPARABLE").length;
  return (odd ? `${odd} is the odd one out, and the others agree: ` : "") + divergence(rows) +
    (open > 0 ? `; ${count(open, "row")} could not be judged` : "");
}

const PASSES = {
  worse: "nothing is worse than in A, so the gate passes",
  regression: "no regression is shown, so the gate passes",
};

/** `rows` are worst first. `whole` is false if a warning says that something went uncompared. */
export function causeOf(
  receipt: PolicyReceipt,
  rows: MetricRow[],
  omitted: number,
  whole: boolean,
  advise: Adviser,
): string {
  const { verdict, passed, pairs, policy: { gate } } = receipt;
  const rowFails = rows.some((row) => row.verdict !== "CONSISTENT" && !row.excused) ||
    pairs.some((pair) => isGated(pair, gate) && pair.rows.length === 0);
  if (!passed && !rowFails) {
    const why = pairs.filter((pair) => isGated(pair, gate)).map((pair) => shortfall(pair, gate))
      .find(Boolean)!;
    return `${verdict === "CONSISTENT" ? notPassed(why) : `${why}, so the gate fails`}.`;
  }
  const isUndecided = gate === "regression" && rows[0]?.note?.startsWith(TOO_NOISY);
  const fails = isUndecided ? "too little was checked, so the gate fails" : "the gate fails";
  const clause = gate === "any" || verdict === "CONSISTENT"
    ? ""
    : `; ${passed ? PASSES[gate] : fails}`;
  return `${byRows(receipt, rows, whole, advise)}${leftOut(omitted)}${clause}.`;
}
