/** The sentences that the explanations of measurements share. */
import { NameMap } from "../name_map.ts";
import { count, percent } from "../wording.ts";
import { changeOf, saidLimit, saidTolerance } from "./change.ts";
import type { MetricRow } from "./explanation.ts";

export const CLAIM = "Agreement is not accuracy, and intact hashes do not show who ran what.";

/** `time in parse is 1.40× slower in B than in A`. */
function moved(row: MetricRow): string {
  const { lane, metric, a, b, ratio, pair = "A–B" } = row, change = changeOf(row);
  const subject = `${metric} in ${lane}`, from = pair[0], to = pair.at(-1);
  if (Number.isNaN(a)) return `${subject} differs by ${change.slice(1)}`;
  if (ratio === undefined) {
    const [before, after] = [a, b].map((value) => Number(value.toPrecision(6)));
    return `${subject} goes from ${before} in ${from} to ${after} in ${to}`;
  }
  return change.includes("×")
    ? `${subject} is ${change} in ${to} than in ${from}`
    : `${subject} changes by ${change} from ${from} to ${to}`;
}

function distinct(rows: MetricRow[]): number {
  return new NameMap(rows.map(({ lane, metric }) => [`${lane}\n${metric}`, true])).size;
}

/** The cause of agreement on `total` metrics. Unless that is the `whole` story, it never says all. */
export function agreement(rows: MetricRow[], total: number, whole: boolean): string {
  const { delta, tolerance } = rows[0]!, which = whole ? "shared" : "compared";
  const subject = total === 1
    ? `The one ${which} metric agrees`
    : `${whole ? "All" : "The"} ${count(total, `${which} metric`)} agree`;
  if (delta === 0) return `${subject} exactly`;
  if (Math.abs(delta) < 1e-14) return `${subject} but for the rounding of doubles`;
  const same = rows.every((row) => row.tolerance === tolerance);
  return `${subject} within ${same ? saidLimit(rows[0]!) : "their tolerances"}; at most, ${
    moved(rows[0]!)
  }`;
}

/** The cause of a divergence, which `rows` lead with. */
export function divergence(rows: MetricRow[]): string {
  const { delta, tolerance, excused } = rows[0]!,
    just = percent(Math.abs(delta)) === percent(tolerance);
  const others =
    distinct(rows.filter((row) => row.verdict === "DIVERGENT" && row.excused === excused)) - 1;
  const rest = others === 0
    ? ""
    : `, and ${count(others, "other metric diverges", "other metrics diverge")}`;
  return `${moved(rows[0]!)}, ${just ? "just " : ""}past the ${
    saidTolerance(tolerance)
  } tolerance${rest}`;
}

/** The cause where what was compared agrees, and the gate fails all the same. */
export function notPassed(shortfall: string): string {
  return `${shortfall}. What was compared is CONSISTENT`;
}

/** The clause that keeps a cause from passing for the whole story. */
export function leftOut(omitted: number): string {
  return omitted === 0
    ? ""
    : `; ${count(omitted, "other lane or metric was", "other lanes or metrics were")} not compared`;
}

export function toleranceWarnings(tolerance: number): string[] {
  const effect = `A tolerance of ${percent(tolerance)} lets any two values of one sign agree`;
  return tolerance < 1 ? [] : [`${effect}. Did you mean ${tolerance}%?`];
}
