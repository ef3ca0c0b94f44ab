/** The sentences that the explanations of measurements share. */
import { count, percent } from "../wording.ts";
import type { MetricRow } from "./explanation.ts";

export const CLAIM = "Agreement is not accuracy, and intact hashes do not show who ran what.";

/** For a time or a rate that changed, what the second side is against the first. */
export function paceOf(
  { unit = "", change }: Pick<MetricRow, "unit" | "change">,
): string | undefined {
  return change && /^[nµm]?s$|\/s$/.test(unit)
    ? change === "better" ? "faster" : "slower"
    : undefined;
}

/** The cause of a verdict that rests on `rows`, worst first, out of `total`. */
export function causeFromRows(rows: MetricRow[], total: number): string {
  const { lane, metric, delta, tolerance, verdict, pair } = rows[0]!, pace = paceOf(rows[0]!);
  const size = Math.abs(delta), [gap, limit] = [percent(size), percent(tolerance)];
  if (verdict === "CONSISTENT") {
    const subject = total === 1
      ? "The one shared metric agrees"
      : `All ${count(total, "shared metric")} agree`;
    if (size === 0) return `${subject} exactly`;
    if (size < 1e-14) return `${subject} but for the rounding of doubles`;
    return `${subject} within ${
      rows.every((row) => row.tolerance === tolerance) ? limit : "their tolerances"
    }; the largest difference is ${gap}, on ${metric} in ${lane}`;
  }
  const others = rows.filter((row) => row.verdict === "DIVERGENT").length - 1;
  const rest = others === 0
    ? ""
    : `, and ${count(others, "other metric diverges", "other metrics diverge")}`;
  return `${metric} in ${lane} differs by ${gap}${
    pace ? ` (${pair?.at(-1) ?? "B"} is ${pace})` : ""
  }, ${gap === limit ? "just " : ""}past the ${limit} tolerance${rest}`;
}

/** The clause that keeps a cause from passing for the whole story. */
export function leftOut(omitted: number): string {
  return omitted === 0
    ? ""
    : `; ${count(omitted, "other lane or metric was", "other lanes or metrics were")} not compared`;
}

export function toleranceWarnings(tolerance: number): string[] {
  if (tolerance < 1) return [];
  return [
    `A tolerance of ${
      percent(tolerance)
    } lets any two values of one sign agree. Did you mean ${tolerance}%?`,
  ];
}
