/** A report's row for a reader: in a handy unit, with what its numbers hint at. */
import { type JsonNumber, toDouble } from "../json/value.ts";
import type { Direction } from "../measure/run.ts";
import type { NoiseTest, SampleSpread } from "../stats/noise.ts";
import { changeOf, paceWords, ratioOf, times } from "../verdict/change.ts";
import { scaleOf } from "../verdict/delta.ts";
import type { MetricRow } from "../verdict/explanation.ts";
import { applicable, count, percent } from "../wording.ts";
import { ratioOfDelta } from "./explain_paired.ts";
import { isDoubtful, mayBeAnotherScale, tookNoTime } from "./gate.ts";
import { type ReceiptRow, type RowValue, TOO_FEW, TOO_NOISY } from "./row.ts";

const MULTIPLES = new Map<string, [unit: string, perBase: number][]>([
  ["s", [["s", 1], ["ms", 1e3], ["µs", 1e6], ["ns", 1e9]]],
  ["B", [["GB", 1e-9], ["MB", 1e-6], ["kB", 1e-3], ["B", 1]]],
  ["B/s", [["GB/s", 1e-9], ["MB/s", 1e-6], ["kB/s", 1e-3], ["B/s", 1]]],
]);

function double(value: JsonNumber | undefined): number {
  return value === undefined ? NaN : toDouble(value);
}

export function handyUnit({ a, b }: ReceiptRow): [unit: string, perBase: number] {
  if (a === undefined || b === undefined) return ["", 1];
  if (a.unit !== b.unit) return [`${a.unit || "none"} and ${b.unit || "none"}`, 1];
  return handyMultiple(a.unit, scaleOf(a.value, b.value));
}

/** The largest multiple of a base unit in which `size` is at least 1. */
export function handyMultiple(base: string, size: number): [unit: string, perBase: number] {
  const multiples = MULTIPLES.get(base) ?? [[base, 1]];
  return multiples.find(([, perBase]) => size * perBase >= 1) ?? multiples.at(-1)!;
}

function significantDigits(value: number): number {
  return Number(value.toPrecision(15)).toExponential().replace(/e.*|\D/g, "").length;
}

/** Whether a file spells `value` with more zeros, and so did not round it where it seems to. */
function isPadded(value: number, texts: string[]): boolean {
  const spellings = [value, Number((value * 100).toPrecision(12))].map((each) =>
    `${each}`.includes(".") ? `${each}0` : `${each}.0`
  ).flatMap((each) => [each, each.replace(".", ",")]);
  return texts.some((text) => spellings.some((each) => text.includes(each)));
}

/** What a difference looks like, where it may be a mistake rather than a measurement. */
function suspicion(row: ReceiptRow, a: number, b: number, texts: string[]): string | undefined {
  if (tookNoTime(row)) return "it took no time: did it run?";
  if (a * b <= 0) return undefined;
  const ratio = Math.max(a / b, b / a),
    near = (factor: number): boolean => Math.abs(ratio / factor - 1) < 0.05;
  const slip = [1000, 1e6].find(near);
  if (slip !== undefined) return `about ${slip}× apart: a slip of units?`;
  if (mayBeAnotherScale(row)) {
    const why = ratio < 500 ? "a percentage against a share" : "a slip of units";
    return `${near(100) ? "about 100× apart: " : ""}${why}?`;
  }
  // A mean was not rounded by anyone.
  if ((row.a!.n ?? row.b!.n ?? row.a!.items) !== undefined) return undefined;
  const [coarse, fine] = significantDigits(a) < significantDigits(b) ? [a, b] : [b, a];
  // A whole number's last zeros may be exact, so it counts as rounded only to the unit.
  const rounded = Number.isInteger(coarse)
    ? Math.round(fine)
    : Number(fine.toPrecision(significantDigits(coarse)));
  return rounded === coarse && coarse !== fine && !isPadded(coarse, texts)
    ? "may be mere rounding"
    : undefined;
}

function spreadOf({ n, stddev }: RowValue): SampleSpread {
  return { n: n!, stddev: double(stddev) };
}

/** More samples from one process would narrow the interval, and say no more of another process. */
function whatWouldSettle(row: ReceiptRow, { noise, independent }: RowContext): string | undefined {
  const { a, b, kind, delta, tolerance } = row;
  if (row.paired) return undefined;
  if (a!.n === undefined || b!.n === undefined) return "one side has a single value";
  if (kind === "timing" && !independent) return undefined;
  const scale = scaleOf(a!.value, b!.value);
  const [x, y] = [spreadOf(a!), spreadOf(b!)];
  const n = noise.samplesNeeded(x, y, scale, double(delta), double(tolerance));
  if (n === Infinity) return "no practical count of samples would settle it";
  const about = Math.max(Number(n.toPrecision(2)), n < 100 ? n : 0);
  return `about ${count(about, independent ? "run" : "sample")} a side would settle it`;
}

/** The worst that a noisy row's interval allows. */
function notRuledOut(row: MetricRow, better: Direction | undefined): string | undefined {
  const worst = better && row.ratioInterval?.[better === "lower" ? 1 : 0], pace = paceWords(row);
  if (worst === undefined) return undefined;
  const what = pace ? "slowdown" : "loss";
  if (worst <= 0 || worst === Infinity) return `no ${what} of any size is ruled out`;
  if (worst > 1 !== (better === "lower")) return `any ${what} is ruled out`;
  const size = pace ? times(Math.max(worst, 1 / worst)) : percent(Math.abs(worst - 1));
  return `a ${what} of up to ${size} is not ruled out`;
}

/** `label x` if both sides have the same, or else `label x and y`. */
function ofBoth(label: string, a: number | undefined, b: number | undefined): string | undefined {
  if (a === undefined && b === undefined) return undefined;
  return `${label} ${a === b ? a : `${a ?? "unknown"} against ${b ?? "unknown"}`}`;
}

function dataSetNotes({ a, b }: ReceiptRow, perBase: number): (string | undefined)[] {
  const stderr = (side?: RowValue): number | undefined =>
    side?.stderr === undefined
      ? undefined
      : Number((toDouble(side.stderr) * perBase).toPrecision(2));
  return [ofBoth("stderr", stderr(a), stderr(b)), ofBoth("items", a?.items, b?.items)];
}

/** What explaining a row needs to know of the whole comparison. */
interface RowContext {
  noise: NoiseTest;
  /** The fewest rounds in which paired sides can be judged. */
  fewestRounds?: number;
  /** Whether each sample is a run of its own. */
  independent: boolean;
  /** The text of each side that is a file, if it is short enough to search. */
  texts: string[];
}

export function explainRow(row: ReceiptRow, context: RowContext): MetricRow {
  const { lane, metric, verdict, reason, better, interval } = row, [unit, perBase] = handyUnit(row);
  const shown = (side?: RowValue): number =>
    perBase === 1 ? double(side?.value) : Number((double(side?.value) * perBase).toPrecision(15));
  const a = shown(row.a), b = shown(row.b), delta = double(row.delta);
  const { ratio: ofMeans } = Number.isNaN(delta) ? {} : ratioOf(a, b);
  const ratio = row.paired && ofMeans !== undefined
    ? ratioOf(1, ratioOfDelta(delta)).ratio
    : ofMeans;
  const [low = NaN, high = NaN] = interval?.map(double) ?? [];
  const asRatio = (end: number): number =>
    row.paired ? ratioOfDelta(end) : Math.max(0, 1 + end * Math.max(1, ratio!));
  const change = delta > 0 === (better === "higher") ? "better" : "worse";
  const slip = verdict === "DIVERGENT" ? suspicion(row, a, b, context.texts) : undefined;
  const explained: MetricRow = {
    ...{ lane, metric, verdict, a, b, delta, tolerance: double(row.tolerance) },
    ...unit !== "" && { unit },
    ...row.a && row.b && { n: [row.a.n ?? 1, row.b.n ?? 1] },
    ...ratio !== undefined && { ratio },
    ...interval && { interval: [low, high] },
    ...interval && ratio !== undefined && { ratioInterval: [asRatio(low), asRatio(high)] },
    ...verdict === "DIVERGENT" && better !== undefined && !isDoubtful(row) && { change },
  };
  const pace = explained.change && paceWords(explained), said = changeOf(explained);
  const notes = applicable([
    pace ? `${change} (${said.includes("×") ? said : pace[delta > 0 ? 0 : 1]})` : explained.change,
    reason,
    ...reason === TOO_NOISY ? [whatWouldSettle(row, context), notRuledOut(explained, better)] : [],
    reason === TOO_FEW && `it takes ${context.fewestRounds}, so raise --budget or --rounds`,
    slip,
    ...dataSetNotes(row, perBase),
  ]);
  return notes.length > 0 ? { ...explained, note: notes.join("; ") } : explained;
}
