/** The explanation that goes beside a dual receipt. */
import { spellNumber } from "../json/number.ts";
import { type JsonNumber, toDouble, without } from "../json/value.ts";
import { brief } from "../json/writer.ts";
import { onlyIn } from "../measure/lanes.ts";
import type { Measurements } from "../measure/measurements.ts";
import {
  differentSubjects,
  factWarnings,
  queryNotes,
  withReasons,
} from "../measure/native_remarks.ts";
import { differences } from "../shape.ts";
import { causeFromRows, CLAIM, leftOut, toleranceWarnings } from "../verdict/cause.ts";
import { signed } from "../verdict/delta.ts";
import {
  type Explanation,
  explanation,
  type FieldRow,
  type MetricRow,
  type Omission,
  type SideSummary,
} from "../verdict/explanation.ts";
import { WorstFirst } from "../verdict/worst_first.ts";
import { bySide, count } from "../wording.ts";
import type { DualReceipt, Side } from "./receipt.ts";

function summary(label: string, { chain, measurements }: Side): SideSummary {
  const source = measurements.sources.at(-1);
  const origin = source ? `, from ${source.repository} @ ${`${source.commit}`.slice(0, 12)}` : "";
  const size = `${count(chain.length, "receipt")}, ${
    count(measurements.lanes.size, "measured lane")
  }`;
  return { label, description: size + origin, hash: chain.terminal };
}

/** A row with its signed delta. Integers too large for a double are also given exactly. */
function metricRow(
  row: Pick<MetricRow, "lane" | "metric" | "verdict" | "tolerance">,
  a: JsonNumber,
  b: JsonNumber,
  size: number,
): MetricRow {
  const big = typeof a === "bigint" || typeof b === "bigint";
  return {
    ...row,
    a: toDouble(a),
    b: toDouble(b),
    delta: signed(size, a, b),
    ...big && { note: `exactly ${spellNumber(a)} and ${spellNumber(b)}` },
  };
}

function rankRows(
  receipt: DualReceipt,
  a: Measurements,
  b: Measurements,
  limit: number,
): WorstFirst {
  const ranking = new WorstFirst(limit), tolerance = toDouble(receipt.tolerance);
  for (const { lane, deltas = {} } of receipt.lanes) {
    for (const metric of Object.keys(deltas)) {
      const size = toDouble(deltas[metric]!);
      const verdict = size <= tolerance ? "CONSISTENT" : "DIVERGENT";
      ranking.offer(
        verdict,
        size,
        () =>
          metricRow(
            { lane, metric, verdict, tolerance },
            a.lanes.get(lane)![metric]!,
            b.lanes.get(lane)![metric]!,
            size,
          ),
      );
    }
  }
  return ranking;
}

function contextDifferences(a: Measurements, b: Measurements): FieldRow[] {
  if (a.context === undefined || b.context === undefined) return [];
  return [...differences(without(a.context, "source"), without(b.context, "source"))]
    .map((change) => ({ field: change.field, a: brief(change.a), b: brief(change.b) }));
}

function omissions(
  label: string,
  { measurements: side, remarks }: Side,
  other: Measurements,
): Omission[] {
  const unmeasured = side.unmeasured.map(({ lane, state, reason }) => ({
    subject: lane,
    reason: `${state} in ${label}${reason ? `: ${reason}` : ""}`,
  }));
  // A lane that the other side tried and did not measure is listed there, with its state.
  const tried = new Set(other.unmeasured.map(({ lane }) => lane));
  const oneSided = onlyIn(side.lanes, other.lanes, label).filter(({ subject }) =>
    !tried.has(subject)
  );
  return [...unmeasured, ...withReasons(oneSided, remarks, side.lanes, label)];
}

function failureWarnings({ lanes, unmeasured }: Measurements): string[] {
  const failed = unmeasured.filter(({ lane, state }) =>
    (state === "FAILED" || state === "INVALID") && !lanes.has(lane)
  );
  if (failed.length === 0) return [];
  return [
    `${count(failed.length, "lane")} failed and took no part in the verdict, such as ${
      failed[0]!.lane
    }.`,
  ];
}

function independenceWarnings(a: Side, b: Side): string[] {
  if (a.chain.terminal === b.chain.terminal) {
    return ["Both sides are the same chain, so their agreement shows nothing."];
  }
  const commits = new Set(a.measurements.sources.map((source) => source?.commit));
  const shared = b.measurements.sources.find((source) => source && commits.has(source.commit));
  if (!shared) return [];
  return [
    `Both sides come from the same commit, ${shared.commit}, so they may not be independent.`,
  ];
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
    return `The contexts differ in ${
      fields.slice(0, 3).map(({ field }) => field).join(", ")
    }${more}, so nothing was compared.`;
  }
  const lane = receipt.lanes.find((row) => row.verdict === "INCOMPARABLE")?.lane;
  return lane === undefined
    ? "No lane is MEASURED on both sides."
    : `Lane ${lane} has no metric in common.`;
}

export function explainDual(
  receipt: DualReceipt,
  a: Side,
  b: Side,
  maxAgreeing: number,
): Explanation {
  const left = a.measurements, right = b.measurements;
  const ranked = rankRows(receipt, left, right, maxAgreeing).finish();
  const notCompared = [...omissions("A", a, right), ...omissions("B", b, left)];
  const fields = contextDifferences(left, right);
  return explanation({
    verdict: receipt.verdict,
    cause: receipt.verdict === "INCOMPARABLE"
      ? differentSubjects(a.remarks, b.remarks) ?? incomparableCause(receipt, left, right, fields)
      : `${causeFromRows(ranked.rows, ranked.rows.length + ranked.agreeingOmitted)}${
        leftOut(notCompared.length)
      }.`,
    sides: [summary("A", a), summary("B", b)],
    ...ranked,
    differences: fields,
    notCompared,
    warnings: [
      ...independenceWarnings(a, b),
      ...factWarnings(a.remarks, b.remarks),
      ...bySide(failureWarnings(left), failureWarnings(right)),
      ...bySide(a.remarks.warnings, b.remarks.warnings),
      ...toleranceWarnings(toDouble(receipt.tolerance)),
    ],
    notes: [
      ...queryNotes(ranked.rows, a.remarks, b.remarks),
      ...bySide(a.remarks.notes, b.remarks.notes),
      "The chains' ends are unpinned: receipts dropped from an end show only against a hash known from elsewhere.",
    ],
    hash: receipt.dual_receipt,
    claim: CLAIM,
  });
}
