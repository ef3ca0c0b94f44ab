/** What the native records inside two envelopes add to an explanation. */
import type { MetricRow, Omission } from "../verdict/explanation.ts";
import type { Lanes } from "./lanes.ts";
import { drivingQueries } from "./queries.ts";
import type { Remarks } from "./remarks.ts";

/** What only side `label` has, with the adapter's reasons, and what the adapter left out itself. */
export function withReasons(
  oneSided: string[],
  { unmapped }: Remarks,
  lanes: Lanes<unknown>,
  label: string,
): Omission[] {
  if (unmapped.length === 0) {
    return oneSided.map((subject) => ({ subject, reason: `only in ${label}` }));
  }
  const reasons = new Map(unmapped.map(({ subject, reason }) => [subject, reason]));
  const carried = new Set(
    [...lanes].flatMap(([lane, metrics]) =>
      Object.keys(metrics).map((metric) => `${lane} / ${metric}`)
    ),
  );
  return [
    ...oneSided.map((subject) => ({
      subject,
      reason: `only in ${label}${reasons.has(subject) ? `: ${reasons.get(subject)}` : ""}`,
    })),
    ...unmapped.filter(({ subject }) => !carried.has(subject)).map(({ subject, reason }) => ({
      subject,
      reason: `left out of ${label}: ${reason}`,
    })),
  ];
}

/** The cause, if the sides measure different kinds of thing. */
export function differentSubjects(a: Remarks, b: Remarks): string | undefined {
  if (a.measures === undefined || b.measures === undefined || a.measures === b.measures) {
    return undefined;
  }
  return `A measures ${a.measures} and B measures ${b.measures}, which are not the same quantity.`;
}

export function factWarnings(a: Remarks, b: Remarks): string[] {
  return [...a.facts].flatMap(([name, value]) => {
    const other = b.facts.get(name) ?? value;
    if (other === value) return [];
    return `The native records disagree on ${name}, whatever the contexts declare: ${value} and ${other}.`;
  });
}

/** For each divergent row, the queries that drive it. */
export function queryNotes(rows: MetricRow[], a: Remarks, b: Remarks): string[] {
  return rows.flatMap(({ lane, metric, verdict, delta }) => {
    const left = a.perQuery.get(lane), right = b.perQuery.get(lane);
    const clause = verdict === "DIVERGENT" && left && right &&
      drivingQueries(left, right, metric, Math.sign(delta));
    return clause ? [`${metric} in ${lane}: ${clause}.`] : [];
  });
}
