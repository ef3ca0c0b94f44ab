/** Which queries drive a divergence, where both sides kept the score of each. */
import { sortedKeys } from "../json/string.ts";
import { dig, isNumber, type JsonObject, toDouble } from "../json/value.ts";
import { count } from "../wording.ts";

const NAMED = 5;

/** Harnesses round per-query scores to four decimals, so a smaller gap is no difference. */
const ROUNDING = 1e-4;

function scores(perQuery: JsonObject, metric: string): Map<string, number> {
  const found = new Map<string, number>();
  for (const query of sortedKeys(perQuery)) {
    const score = dig(perQuery, query, metric);
    if (isNumber(score)) found.set(query, toDouble(score));
  }
  return found;
}

function onlyIn(side: Map<string, number>, other: Map<string, number>, label: string): string[] {
  const only = [...side.keys()].filter((query) => !other.has(query));
  const named = only.slice(0, NAMED).join(", ") + (only.length > NAMED ? ", …" : "");
  return only.length === 0
    ? []
    : [`${count(only.length, "query is", "queries are")} only in ${label} (${named})`];
}

/** A clause on the queries behind a mean that moved in the direction of `sign`, if any is known. */
export function drivingQueries(
  a: JsonObject,
  b: JsonObject,
  metric: string,
  sign: number,
): string | undefined {
  const left = scores(a, metric), right = scores(b, metric);
  if (left.size === 0 || right.size === 0) return undefined;
  const shared = [...left].filter(([query]) => right.has(query))
    .map(([query, score]) => ({ query, from: score, to: right.get(query)! }));
  const moved = shared.filter(({ from, to }) => Math.abs(to - from) > ROUNDING);
  const rounded = (score: number): number => Number(score.toFixed(3));
  const drivers = moved.filter(({ from, to }) => sign * (to - from) > 0)
    .sort((x, y) => Math.abs(y.to - y.from) - Math.abs(x.to - x.from)).slice(0, NAMED)
    .map(({ query, from, to }) => `${query} (${rounded(from)} → ${rounded(to)})`);
  const led = drivers.length > 0 ? `, led by ${drivers.join(", ")}` : "";
  return [
    `${moved.length} of ${count(shared.length, "shared query", "shared queries")} differ${led}`,
    ...onlyIn(left, right, "A"),
    ...onlyIn(right, left, "B"),
  ].join("; ");
}
