/** A report's row for a reader: in a handy unit, with what its numbers hint at. */
import { type JsonNumber, toDouble } from "../json/value.ts";
import type { NoiseTest, Spread } from "../stats/noise.ts";
import { paceOf } from "../verdict/cause.ts";
import { scaleOf } from "../verdict/delta.ts";
import type { MetricRow } from "../verdict/explanation.ts";
import { count } from "../wording.ts";
import { isNoWorse, type Reading, type Row, TOO_NOISY } from "./row.ts";

const MULTIPLES = new Map<string, [unit: string, perBase: number][]>([
  ["s", [["s", 1], ["ms", 1e3], ["µs", 1e6], ["ns", 1e9]]],
  ["B", [["GB", 1e-9], ["MB", 1e-6], ["kB", 1e-3], ["B", 1]]],
  ["B/s", [["GB/s", 1e-9], ["MB/s", 1e-6], ["kB/s", 1e-3], ["B/s", 1]]],
]);

function double(value: JsonNumber | undefined): number {
  return value === undefined ? NaN : toDouble(value);
}

/** The largest multiple of the row's unit in which its larger value is at least 1. */
function handyUnit({ a, b }: Row): [unit: string, perBase: number] {
  if (a === undefined || b === undefined) return ["", 1];
  if (a.unit !== b.unit) return [`${a.unit || "none"} and ${b.unit || "none"}`, 1];
  const size = scaleOf(a.value, b.value), multiples = MULTIPLES.get(a.unit) ?? [[a.unit, 1]];
  return multiples.find(([, perBase]) => size * perBase >= 1) ?? multiples.at(-1)!;
}

function significantDigits(value: number): number {
  return Number(value.toPrecision(15)).toExponential().replace(/e.*|\D/g, "").length;
}

/** What a difference looks like, if it looks like a slip rather than a measurement. */
function suspicion(a: number, b: number): string | undefined {
  if (a * b <= 0) return undefined;
  const ratio = Math.max(a / b, b / a);
  const factor = [100, 1000, 1e6].find((power) => Math.abs(ratio / power - 1) < 0.05);
  if (factor !== undefined) {
    return `about ${factor}× apart: ${
      factor === 100 ? "a percentage against a share" : "a slip of units"
    }?`;
  }
  const [coarse, fine] = significantDigits(a) < significantDigits(b) ? [a, b] : [b, a];
  const digits = significantDigits(coarse);
  // A whole number's last zeros may be exact, so it counts as rounded only to the unit.
  const rounded = Number.isInteger(coarse) ? Math.round(fine) : Number(fine.toPrecision(digits));
  return rounded === coarse && coarse !== fine ? "may be mere rounding" : undefined;
}

function spreadOf({ n, stddev }: Reading): Spread {
  return { n: n!, stddev: double(stddev) };
}

function whatWouldSettle({ a, b, delta, tolerance }: Row, noise: NoiseTest): string {
  const n = noise.samplesNeeded(
    spreadOf(a!),
    spreadOf(b!),
    scaleOf(a!.value, b!.value),
    double(delta),
    double(tolerance),
  );
  if (n === Infinity) return `${TOO_NOISY}, and no practical count of samples would settle it`;
  return `${TOO_NOISY}; about ${
    count(Math.max(Number(n.toPrecision(2)), n < 100 ? n : 0), "sample")
  } a side would settle it`;
}

/** `label x` if both sides have the same, or else `label x and y`. */
function ofBoth(label: string, a: number | undefined, b: number | undefined): string | undefined {
  if (a === undefined && b === undefined) return undefined;
  return `${label} ${a === b ? a : `${a ?? "unknown"} against ${b ?? "unknown"}`}`;
}

function dataSetNotes({ a, b }: Row, perBase: number): (string | undefined)[] {
  const stderr = (side?: Reading): number | undefined =>
    side?.stderr === undefined
      ? undefined
      : Number((toDouble(side.stderr) * perBase).toPrecision(2));
  return [ofBoth("stderr", stderr(a), stderr(b)), ofBoth("items", a?.items, b?.items)];
}

/** `gated` says whether the row is under a gate that lets changes for the better through. */
export function explainRow(row: Row, noise: NoiseTest, gated: boolean): MetricRow {
  const { lane, metric, verdict, reason, better, interval } = row, [unit, perBase] = handyUnit(row);
  const shown = (side?: Reading): number =>
    perBase === 1 ? double(side?.value) : Number((double(side?.value) * perBase).toPrecision(15));
  const a = shown(row.a), b = shown(row.b), delta = double(row.delta);
  const change = verdict !== "DIVERGENT" || better === undefined
    ? undefined
    : delta > 0 === (better === "higher")
    ? "better"
    : "worse";
  const pace = paceOf({ unit, change });
  const notes = [
    pace ? `${change} (${pace})` : change,
    reason === TOO_NOISY ? whatWouldSettle(row, noise) : reason,
    verdict === "DIVERGENT" ? suspicion(a, b) : undefined,
    ...dataSetNotes(row, perBase),
  ].filter((note) => note !== undefined);
  return {
    lane,
    metric,
    verdict,
    a,
    b,
    delta,
    tolerance: double(row.tolerance),
    ...unit !== "" && { unit },
    ...row.a && row.b && { n: [row.a.n ?? 1, row.b.n ?? 1] },
    ...interval && { interval: [double(interval[0]), double(interval[1])] },
    ...change && { change },
    ...gated && verdict !== "CONSISTENT" && isNoWorse(row) && { excused: true },
    ...notes.length > 0 && { note: notes.join("; ") },
  };
}
