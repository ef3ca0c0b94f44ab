/** The explanation that goes beside a dual receipt. */
import { spellNumber } from "../json/number.ts";
import { type JsonNumber, toDouble, without } from "../json/value.ts";
import { brief } from "../json/writer.ts";
import { gapWarnings } from "../measure/gaps.ts";
import { onlyIn, subjectOf } from "../measure/lanes.ts";
import type { Measurements } from "../measure/measurements.ts";
import {
  differentSubjects,
  factWarnings,
  queryNotes,
  withReasons,
} from "../measure/native_remarks.ts";
import type { ChainSide } from "../measure/side.ts";
import { differences } from "../shape.ts";
import {
  agreement,
  CLAIM,
  divergence,
  leftOut,
  notPassed,
  toleranceWarnings,
} from "../verdict/cause.ts";
import { ratioOf } from "../verdict/change.ts";
import { signed } from "../verdict/delta.ts";
import {
  type Explanation,
  explanation,
  type FieldRow,
  type MetricRow,
  type Omission,
  type SideSummary,
} from "../verdict/explanation.ts";
import { type RankedRows, WorstFirst } from "../verdict/worst_first.ts";
import { applicable, bySide, count } from "../wording.ts";
import type { DualReceipt } from "./receipt.ts";

function summary(label: string, { length, hash, measurements }: ChainSide): SideSummary {
  const source = measurements.sources.at(-1);
  const origin = source ? `, from ${source.repository} @ ${`${source.commit}`.slice(0, 12)}` : "";
  const size = `${count(length, "receipt")}, ${count(measurements.lanes.size, "measured lane")}`;
  return { label, description: size + origin, hash };
}

/** A row's values and signed delta. Integers too large for a double are also given exactly. */
function valuesOf(a: JsonNumber, b: JsonNumber, size: number): Partial<MetricRow> {
  const big = typeof a === "bigint" || typeof b === "bigint";
  return {
    a: toDouble(a),
    b: toDouble(b),
    delta: signed(size, a, b),
    ...ratioOf(toDouble(a), toDouble(b)),
    ...big && { note: `exactly ${spellNumber(a)} and ${spellNumber(b)}` },
  };
}

function rankRows(
  receipt: DualReceipt,
  limit: number,
  a?: Measurements,
  b?: Measurements,
): RankedRows {
  const ranking = new WorstFirst(limit), tolerance = toDouble(receipt.tolerance);
  for (const { lane, deltas = {} } of receipt.lanes) {
    for (const metric of Object.keys(deltas)) {
      const delta = toDouble(deltas[metric]!);
      const verdict = delta <= tolerance ? "CONSISTENT" : "DIVERGENT";
      ranking.offer(verdict, delta, () => ({
        ...{ lane, metric, verdict, tolerance, a: NaN, b: NaN, delta },
        ...a && b && valuesOf(a.lanes.get(lane)![metric]!, b.lanes.get(lane)![metric]!, delta),
      }));
    }
  }
  return ranking.finish();
}

function contextDifferences(a: Measurements, b: Measurements): FieldRow[] {
  if (a.context === undefined || b.context === undefined) return [];
  return [...differences(without(a.context, "source"), without(b.context, "source"))]
    .map((change) => ({ field: change.field, a: brief(change.a), b: brief(change.b) }));
}

/** A lane that the other side tried and did not measure is listed there, with its state. */
function omissions(label: string, own: ChainSide, other: Measurements): Omission[] {
  const { lanes, unmeasured } = own.measurements;
  const tried = new Set(other.unmeasured.map(({ lane }) => lane));
  const oneSided = onlyIn(lanes, other.lanes, label).map(subjectOf).filter((subject) =>
    !tried.has(subject)
  );
  return [
    ...unmeasured.map(({ lane, state, reason }) => ({
      subject: lane,
      reason: `${state} in ${label}${reason ? `: ${reason}` : ""}`,
    })),
    ...withReasons(oneSided, own.remarks, lanes, label),
  ];
}

function failureWarnings(side: Measurements): string[] {
  const failed = side.failed();
  if (failed.length === 0) return [];
  const lanes = count(failed.length, "lane");
  return [`${lanes} failed and took no part in the verdict, such as ${failed[0]!.lane}.`];
}

function independenceWarning(a: ChainSide, b: ChainSide): string | undefined {
  if (a.hash === b.hash) return "Both sides are the same chain, so their agreement shows nothing.";
  const commits = new Set(a.measurements.sources.map((source) => source?.commit));
  const shared = b.measurements.sources.find((source) => source && commits.has(source.commit));
  if (!shared) return undefined;
  return `Both sides come from the same commit, ${shared.commit}, so they may not be independent.`;
}

function incomparableCause(
  receipt: DualReceipt,
  a: Measurements,
  b: Measurements,
  fields: FieldRow[],
): string {
  if (a.lanes.size === 0 && b.lanes.size === 0) return "Neither side has a MEASURED result.";
  if (a.lanes.size === 0 || b.lanes.size === 0) {
    return `Side ${a.lanes.size === 0 ? "A" : "B"} has no MEASURED result.`;
  }
  if (fields.length > 0) {
    const more = fields.length > 3 ? ` and ${fields.length - 3} more` : "";
    const names = fields.slice(0, 3).map(({ field }) => field).join(", ");
    return `The contexts differ in ${names}${more}, so nothing was compared.`;
  }
  const lane = receipt.lanes.find((row) => row.verdict === "INCOMPARABLE")?.lane;
  return lane === undefined
    ? "No lane is MEASURED on both sides."
    : `Lane ${lane} has no metric in common.`;
}

function causeOf({ rows, agreeingOmitted }: RankedRows, whole: boolean): string {
  return rows[0]!.verdict === "CONSISTENT"
    ? agreement(rows, rows.length + agreeingOmitted, whole)
    : divergence(rows);
}

export function explainDual(
  receipt: DualReceipt,
  a: ChainSide,
  b: ChainSide,
  maxAgreeing: number,
  shortfall: string | undefined,
): Explanation {
  const left = a.measurements, right = b.measurements;
  const ranked = rankRows(receipt, maxAgreeing, left, right);
  const notCompared = [...omissions("A", a, right), ...omissions("B", b, left)];
  const gaps = notCompared.length === 0 || ranked.rows.length === 0 ? [] : gapWarnings([
    ...onlyIn(left.lanes, right.lanes, "A"),
    ...onlyIn(right.lanes, left.lanes, "B"),
  ], ["A", "B"]);
  const fields = contextDifferences(left, right);
  return explanation({
    verdict: receipt.verdict,
    cause: receipt.verdict === "INCOMPARABLE"
      ? differentSubjects(a.remarks, b.remarks) ?? incomparableCause(receipt, left, right, fields)
      : shortfall
      ? `${notPassed(shortfall)}.`
      : `${causeOf(ranked, gaps.length === 0)}${leftOut(notCompared.length)}.`,
    ...shortfall && { blocked: true },
    sides: [summary("A", a), summary("B", b)],
    ...ranked,
    differences: fields,
    notCompared,
    warnings: applicable([
      ...gaps,
      independenceWarning(a, b),
      ...factWarnings(a.remarks, b.remarks),
      ...bySide(failureWarnings(left), failureWarnings(right)),
      ...bySide(a.remarks.warnings, b.remarks.warnings),
      ...toleranceWarnings(toDouble(receipt.tolerance)),
    ]),
    notes: [
      ...queryNotes(ranked.rows, a.remarks, b.remarks),
      ...bySide(a.remarks.notes, b.remarks.notes),
      "The chains' ends are unpinned: receipts dropped from an end show only against a hash known from elsewhere.",
    ],
    hash: receipt.dual_receipt,
    claim: CLAIM,
  });
}

/** What a dual receipt shows without its chains. */
export function explainDualAlone(receipt: DualReceipt, maxAgreeing: number): Explanation {
  const { verdict, lanes, a_terminal, b_terminal } = receipt,
    ranked = rankRows(receipt, maxAgreeing);
  const open = lanes.find((row) => row.verdict === "INCOMPARABLE");
  const why = open
    ? `Lane ${open.lane}: ${open.reason}`
    : `Nothing was compared: ${receipt.reason}`;
  return explanation({
    verdict,
    cause: `${verdict === "INCOMPARABLE" ? why : causeOf(ranked, false)}.`,
    sides: [
      { label: "A", description: "a chain", hash: a_terminal },
      { label: "B", description: "a chain", hash: b_terminal },
    ],
    ...ranked,
    warnings: toleranceWarnings(toDouble(receipt.tolerance)),
    notes: [
      "A dual receipt keeps the size of each delta, but not its sign, the values or what was left out.",
    ],
    hash: receipt.dual_receipt,
    claim: CLAIM,
  });
}
