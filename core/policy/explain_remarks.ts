/** The warnings above a report's table, and the notes below it. */
import { NEWEST } from "../edition.ts";
import { toDouble } from "../json/value.ts";
import { isPatchy } from "../measure/absence.ts";
import { declaredWarnings, gapWarnings } from "../measure/gaps.ts";
import { pairLanes, subjectOf } from "../measure/lanes.ts";
import { factWarnings } from "../measure/native_remarks.ts";
import type { Measure } from "../measure/run.ts";
import { LABELS, type Side, type SideIdentity } from "../measure/side.ts";
import { NoiseTest } from "../stats/noise.ts";
import { toleranceWarnings } from "../verdict/cause.ts";
import { agreesUpwards, changeOf } from "../verdict/change.ts";
import type { MetricRow } from "../verdict/explanation.ts";
import { applicable, bySide, count, few, listed } from "../wording.ts";
import { explainRow } from "./explain_row.ts";
import type { Policy } from "./policy.ts";
import type { PolicyReceipt } from "./receipt.ts";
import { judgeRow, type ReceiptRow, TOO_NOISY } from "./row.ts";
import { PolicyRules } from "./rules.ts";
import type { SelectedRun } from "./select.ts";

/** Whether every sample of every side is a run of its own. */
export function areIndependent(sides: Side[]): boolean {
  return sides.length > 0 && sides.every(({ remarks }) => remarks.runs !== undefined);
}

/**
 * Whether a single time that was left out, such as `user_time` or `min_time`, changed by no more
 * than the lane's own `time` may: by its tolerance, and by how much its samples scatter.
 */
function isWithinTime(
  { a, b, tolerance, interval }: ReceiptRow,
  times: (Measure | undefined)[],
): boolean {
  const [x, y] = times;
  if (interval !== undefined || a!.unit !== "s" || !x?.spread || !y?.spread) return false;
  const room = toDouble(tolerance!) * Math.max(toDouble(x.value), toDouble(y.value)) +
    2 * Math.max(x.spread.stddev, y.spread.stddev);
  return Math.abs(toDouble(b!.value) - toDouble(a!.value)) <= room;
}

/** The shared metrics that nobody asked for, and that differ past the tolerance and their noise. */
function unaskedChanges(a: SelectedRun, b: SelectedRun, policy: Policy): string[] {
  if (a.unasked.size === 0) return [];
  const rules = new PolicyRules(policy, NEWEST);
  const isUnasked = (lane: string, metric: string): boolean =>
    a.lanes.get(lane)?.[metric] === undefined && !rules.has("ignore", lane, metric);
  const candidates = pairLanes(a.whole!, b.whole!, (lane, metrics, left, right) => {
    return metrics.filter((metric) => isUnasked(lane, metric))
      .map((metric) => ({ lane, metric, a: left[metric]!, b: right[metric]! }));
  }).flat().filter((each) => (each.a.failure ?? each.b.failure) === undefined);
  const noise = new NoiseTest(candidates.length),
    context = { noise, independent: false, texts: [] };
  return candidates.map((candidate) => judgeRow(candidate, rules, noise))
    .filter(({ verdict }) => verdict === "DIVERGENT")
    .filter((row) => !isWithinTime(row, [a, b].map(({ lanes }) => lanes.get(row.lane)?.time)))
    .sort((x, y) => Math.abs(toDouble(y.delta!)) - Math.abs(toDouble(x.delta!)))
    .map((row) => `${row.metric} in ${row.lane} (${changeOf(explainRow(row, context))})`);
}

/** What went uncompared, where that may hide a difference. */
export function gapsOf({ pairs, policy }: PolicyReceipt, selected: SelectedRun[]): string[] {
  const ofPairs = pairs.flatMap(({ sides, rows, one_sided, verdict, differences }) => {
    if (sides[0] !== LABELS[0] || rows.length === 0) return [];
    const other = selected[LABELS.indexOf(sides[1])];
    const blocked = verdict === "INCOMPARABLE" && differences.some(({ waived }) => !waived);
    const changes = other && !blocked ? unaskedChanges(selected[0]!, other, policy) : [];
    return [
      ...gapWarnings(one_sided, sides, pairs.length > 1),
      changes.length > 0 &&
      `Left out by default, but past the tolerance in ${sides[1]}: ${
        few(changes, 3)
      }. A policy can include or ignore them.`,
    ];
  });
  const ofSides = selected.map(({ skipped }, index) => {
    const lanes = skipped.filter(isPatchy).map(({ subject }) => subject);
    return lanes.length > 0 && `Missing from some runs of ${LABELS[index]}: ${few(lanes, 5)}.`;
  });
  return applicable([...ofPairs, ...ofSides]);
}

function repeatedInputs({ inputs, policy }: PolicyReceipt): string[] {
  const groups = new Map<string, string[]>();
  for (const { side, hash } of inputs) {
    const key = JSON.stringify([hash, policy.sides?.[side]?.lane, policy.sides?.[side]?.root]);
    groups.set(key, [...groups.get(key) ?? [], side]);
  }
  return [...groups.values()].filter(({ length }) => length > 1)
    .map((labels) => `${listed(labels)} repeat the same input, so their agreement shows nothing.`);
}

export function warnings(receipt: PolicyReceipt, sides: Side[], selected: SelectedRun[]): string[] {
  const { unmatched, policy: { defaults, tolerances }, pairs } = receipt,
    [first, ...others] = sides;
  const relative = tolerances.map((rule) => rule.relative ?? 0);
  const widest = Math.max(...[defaults.score, defaults.timing, ...relative].map(toDouble));
  const swamped = pairs[0]!.rows.filter(({ a, b, tolerance = 0 }) =>
    toDouble(tolerance) > Math.max(1, widest) &&
    (toDouble(a!.value) !== 0 || toDouble(b!.value) !== 0)
  ).map(subjectOf);
  return applicable([
    ...repeatedInputs(receipt),
    ...unmatched.map((entry) => `This matches nothing: ${entry}.`),
    ...toleranceWarnings(widest),
    swamped.length > 0 &&
    `An absolute tolerance is larger than the values of ${
      few(swamped, 3)
    }. It is in base units, such as seconds.`,
    ...others.flatMap(({ remarks, producer }, index) => [
      ...factWarnings(first!.remarks, remarks),
      ...producer !== first!.producer ? [] : declaredWarnings(
        first!.remarks,
        remarks,
        LABELS[index + 1]!,
        (lane) => [0, index + 1].every((side) => selected[side]!.lanes.has(lane)),
      ),
    ]),
    ...bySide(...sides.map(({ remarks }) => remarks.warnings)),
  ]);
}

export function unsealedNotes(inputs: SideIdentity[]): string[] {
  const labels = inputs.flatMap(({ sealed }, index) => sealed ? [] : LABELS[index]!);
  if (labels.length === 0) return [];
  return [`Nothing protects ${listed(labels)} from edits; adapt seals a file.`];
}

/** Each is shown only where it applies. `shown` are the rows of the table. */
export function notes(
  receipt: PolicyReceipt,
  sides: Side[],
  selected: SelectedRun[],
  shown: MetricRow[],
): string[] {
  const rows = receipt.pairs.flatMap((pair) => pair.rows);
  const { score, timing } = receipt.policy.defaults;
  const judged = rows.filter(({ a, reason = TOO_NOISY }) => a && reason === TOO_NOISY);
  const single =
    judged.filter(({ interval, a }) => interval === undefined && a!.items === undefined).length;
  const unknown = [...new Set(receipt.pairs.flatMap((pair) => pair.unknown))];
  const unasked = [...new Set(selected.flatMap((side) => [...side.unasked]))];
  const valueless = [...new Set(selected.flatMap((side) => [...side.unaskedFailures]))];
  return applicable([
    sides.length > 0 && !areIndependent(sides) && judged.some(({ kind }) => kind === "timing") &&
    "The timings rest on one process a side, so drift can pass for a change. To gate speed, use run.",
    shown.some(agreesUpwards) &&
    "A tolerance is a share of the larger value, so it allows a little more upwards.",
    judged.length > 0 && score === 0.01 && timing === 0.05 &&
    "The default tolerances are 1% for scores and 5% for timings.",
    valueless.length > 0 &&
    `Not compared, and NaN or otherwise without a value: ${few(valueless)}.`,
    unknown.length > 0 &&
    `Not declared on both sides, so unknown rather than equal: ${few(unknown)}.`,
    rows.some((row) => row.paired) &&
    "A and B are means. The change, its interval and the verdict are those of the median round.",
    rows.some((row) => row.interval) &&
    "Intervals are 95% ones, widened for the count of metrics where they diverge.",
    single > 0 &&
    `${count(single, "row rests", "rows rest")} on a single value (n = 1), whose noise is unknown.`,
    rows.some((row) => row.a?.stderr ?? row.b?.stderr) &&
    "stderr is over the data set, and takes no part in the verdict.",
    unasked.length > 0 && `Not compared unless a policy includes them: ${few(unasked)}.`,
    ...bySide(...sides.map((side) => side.remarks.notes)),
    ...unsealedNotes(receipt.inputs),
  ]);
}
