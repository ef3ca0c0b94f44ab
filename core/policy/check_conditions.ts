/** Checks that a stored pair's differences and unknown fields agree with what stopped its rows. */
import { sortByCodePoint } from "../json/string.ts";
import { brief } from "../json/writer.ts";
import { NameMap } from "../name_map.ts";
import { Refusal } from "../refusal.ts";
import type { Pair } from "./pair.ts";
import type { MetricPair } from "./row.ts";
import { coversField, type PolicyRules } from "./rules.ts";

/** Stands for the whole run where a lane could. */
const EVERY_LANE = undefined;

function key(lane: string | undefined, text: string): string {
  return JSON.stringify([lane, text]);
}

/** Gives the pair's conditions as they must be. Which kind a field affects, only the input knows. */
export function checkConditions(
  pair: Pair,
  candidates: MetricPair[],
  rules: PolicyRules,
  path: string,
): Pick<Pair, "differences" | "unknown"> {
  const refuse = (problem: string): never => {
    throw new Refusal(`${path}${problem}`);
  };
  // Whether no row of a kind could be judged. Where units differ, a row shows no other reason.
  const stopped = new NameMap<boolean>(),
    comparable = candidates.filter(({ a, b }) => a.unit === b.unit);
  for (const { lane, a, b, obstacle } of candidates) {
    const isStopped = obstacle !== undefined || a.unit !== b.unit;
    for (const scope of [key(lane, a.kind), key(EVERY_LANE, a.kind)]) {
      stopped.set(scope, stopped.get(scope) !== false && isStopped);
    }
  }
  const causes = new NameMap<boolean>(), kinds = ["score", "timing"];
  const differences = pair.differences.map(({ field, lane, a, b }, index) => {
    const at = `.differences[${index}]`, waived = rules.waives(field);
    const cause = key(lane, `${field} differs`),
      states = kinds.map((kind) => stopped.get(key(lane, kind)));
    if (a === b) refuse(`${at} has the same value on both sides`);
    if (causes.has(cause)) refuse(`${at} is listed twice`);
    causes.set(cause, !waived);
    if (candidates.length > 0 ? states.every((state) => state === undefined) : lane) {
      refuse(`${at} is of a lane that has no values to compare`);
    }
    if (!waived && candidates.length > 0 && !states.includes(true)) {
      refuse(`${at} is not waived, but the rows that depend on it were judged`);
    }
    return { field, lane, a, b, waived };
  });
  const unknown = sortByCodePoint([
    ...new NameMap(pair.unknown.map((field) => [field, true])).keys(),
  ]);
  const { require_fields: patterns } = rules.policy, required = new NameMap<boolean>();
  for (const field of unknown) {
    // Asking marks the waivers that match as used. A pattern that met no field is listed as it is.
    if (!patterns.includes(field)) rules.waives(field);
    if (patterns.some((pattern) => coversField(pattern, field))) {
      required.set(`${field} is required, but unknown`, true);
    }
  }
  if (required.size > 0 && candidates.length > 0 && ![...stopped.values()].includes(true)) {
    refuse(".unknown holds a required field, but the rows that depend on it were judged");
  }
  const obstacles = new NameMap<string | undefined>();
  for (const { lane, metric, a: { kind }, obstacle } of comparable) {
    const scope = key(lane, kind);
    const row = (): string => `: ${brief(`${lane} / ${metric}`)} has the reason ${brief(obstacle)}`;
    if (obstacles.has(scope) && obstacles.get(scope) !== obstacle) {
      refuse(`${row()}, unlike another ${kind} of its lane`);
    }
    obstacles.set(scope, obstacle);
    if (obstacle === undefined || required.has(obstacle) || causes.get(key(lane, obstacle))) {
      continue;
    }
    if (!causes.get(key(EVERY_LANE, obstacle))) {
      refuse(`${row()}, which its differences and unknown fields do not give`);
    }
    if (!stopped.get(key(EVERY_LANE, kind))) refuse(`${row()}, but another ${kind} was judged`);
  }
  return { differences, unknown };
}
