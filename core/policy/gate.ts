/** Whether the pairs of a receipt pass the policy's gate. All of it follows from the receipt. */
import type { Edition } from "../edition.ts";
import { toDouble } from "../json/value.ts";
import { type OneSided, subjectOf } from "../measure/lanes.ts";
import { LABELS } from "../measure/side.ts";
import { NameMap } from "../name_map.ts";
import { type Gate, tooLittle } from "../verdict/gate.ts";
import { few } from "../wording.ts";
import type { Pair } from "./pair.ts";
import type { Policy } from "./policy.ts";
import { type ReceiptRow, TOO_NOISY } from "./row.ts";
import type { PolicyRules } from "./rules.ts";

/** Scores that lie between 0 and 1, unless they are written as percentages. */
const SHARE =
  /^(acc|exact_match|f1|precision|recall|ndcg|map|mrr|success|pass|auc|bleu|rouge|chrf|error_rate)/;

/**
 * Whether a gain without a unit is more likely another scale: a share against a percentage, or
 * seconds against milliseconds.
 */
export function mayBeAnotherScale({ metric, a, b }: ReceiptRow): boolean {
  if (a === undefined || b === undefined || a.unit !== "") return false;
  const values = [toDouble(a.value), toDouble(b.value)];
  const low = Math.min(...values), high = Math.max(...values), ratio = high / low;
  if (low <= 0) return false;
  const percentage = low <= 1 && high > 1 && high <= 100 && (SHARE.test(metric) || ratio >= 50);
  return percentage || (ratio >= 500 && ratio <= 2000);
}

/** Whether a time fell to exactly 0, which is more likely work that never ran than a gain. */
export function tookNoTime({ a, b }: ReceiptRow): boolean {
  return b?.unit === "s" && toDouble(b.value) === 0 && a !== undefined && toDouble(a.value) > 0;
}

/** Whether a change says too little to be called better or worse. */
export function isDoubtful(row: ReceiptRow): boolean {
  return mayBeAnotherScale(row) || tookNoTime(row);
}

/** A slowdown of 1.25×, as a share of the larger value. */
const NOISE_BOUND = 0.2;

/** The loss that a noisy row must rule out to pass `regression`. */
export function boundOf({ tolerance }: ReceiptRow, { noise_bound: given }: Policy): number {
  const allowed = toDouble(tolerance!);
  return given === undefined
    ? Math.max(NOISE_BOUND, 2 * allowed)
    : Math.max(toDouble(given), allowed);
}

/** The largest loss that a row leaves possible. With no known direction, any change may be one. */
export function worstLoss({ better, delta, interval }: ReceiptRow): number {
  const ends = (interval ?? [delta!]).map(toDouble);
  return Math.max(
    ...ends.map((end) => better ? end * (better === "lower" ? 1 : -1) : Math.abs(end)),
  );
}

/** Whether a row lets the second side through, as against the first. */
export function excuses(row: ReceiptRow, policy: Policy, edition: Edition): boolean {
  const { verdict, reason, better, tolerance } = row, { gate } = policy;
  if (verdict === "CONSISTENT") return true;
  if (gate === "any" || (verdict === "INCOMPARABLE" && reason !== TOO_NOISY)) return false;
  if (gate === "regression" && verdict === "INCOMPARABLE") {
    return edition < 3 || worstLoss(row) <= boundOf(row, policy);
  }
  if (better === undefined || (edition >= 2 && isDoubtful(row))) return false;
  return worstLoss(row) <= toDouble(tolerance!);
}

/** The gates other than `any` hold the other sides against the first, not against one another. */
export function isGated({ sides }: Pair, gate: Gate): boolean {
  return gate === "any" || sides[0] === LABELS[0];
}

/** Why a pair fails the gate, other than by a row. */
export function shortfall({ sides, rows, one_sided }: Pair, gate: Gate): string | undefined {
  const [ofFirst, ofSecond] = sides.map((label) => one_sided.filter(({ side }) => side === label));
  if (gate === "regression" && ofFirst!.length > 0) {
    return `${sides[1]} lacks ${few(ofFirst!.map(subjectOf))}`;
  }
  const smaller = (test: (entry: OneSided) => boolean): number =>
    Math.min(ofFirst!.filter(test).length, ofSecond!.filter(test).length);
  const lanes = new NameMap(rows.map(({ lane }) => [lane, true])).size;
  return tooLittle("lane", lanes, lanes + smaller(({ metric }) => metric === undefined)) ??
    tooLittle("metric", rows.length, rows.length + smaller(({ metric }) => metric !== undefined));
}

export function passes(pairs: Pair[], { policy, edition }: PolicyRules): boolean {
  const { gate } = policy;
  return pairs.filter((pair) => isGated(pair, gate)).every((pair) =>
    pair.rows.length > 0 && pair.rows.every((row) => excuses(row, policy, edition)) &&
    (edition < 2 || shortfall(pair, gate) === undefined)
  );
}
