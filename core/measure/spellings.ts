/** Lets headings meet that differ only in how they are spelled, as `Time (ms)` and `time_us` do. */
import { emptyObject } from "../json/value.ts";
import { NameMap } from "../name_map.ts";
import type { Fields, Measure, Run } from "./run.ts";

const UNIT = /_(ns|us|µs|μs|ms|s|secs?|seconds|bytes|[kmg]i?b|pct|percent)$/;

function bare(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}

export function bareMetric(name: string, { unit }: Pick<Measure, "unit">): string {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase().replace(/[\s-]/g, "_");
  // Values are in their base unit, so the unit in a name no longer tells two metrics apart.
  return bare(unit === "" ? words : words.replace(UNIT, ""));
}

/** From each name that only `own` has to the one like it that only `theirs` has, if just one is. */
export function twins<T>(
  own: Map<string, T>,
  theirs: Map<string, T>,
  likeness: (name: string, value: T) => string,
): Map<string, string> {
  const unmatched = (side: Map<string, T>, other: Map<string, T>): Map<string, string | null> => {
    const found = new NameMap<string | null>();
    for (const [name, value] of side) {
      if (other.has(name)) continue;
      const key = likeness(name, value);
      found.set(key, found.has(key) ? null : name);
    }
    return found;
  };
  const wanted = unmatched(theirs, own);
  const pairs = new NameMap<string>();
  for (const [key, name] of unmatched(own, theirs)) {
    const twin = wanted.get(key);
    if (name && twin) pairs.set(name, twin);
  }
  return pairs;
}

function renamed<T>(entries: Map<string, T>, names: Map<string, string>): Map<string, T> {
  if (names.size === 0) return entries;
  return new NameMap([...entries].map(([name, value]) => [names.get(name) ?? name, value]));
}

/** A lane's name is data, and exact, but for the headings in it: `sort/batch_size=4`. */
function withLanesOf(first: Run, run: Run): Run {
  const likeness = (lane: string): string =>
    run.namedByKeys ? bare(lane) : lane.replace(/\/[^/=]+=/g, bare);
  const names = twins(run.lanes, first.lanes, likeness);
  for (const [own, twin] of names) if (run.failed.has(twin)) names.delete(own);
  return { ...run, lanes: renamed(run.lanes, names), laneFields: renamed(run.laneFields, names) };
}

/** `given`, with its metrics and its conditions spelled as `first` spells them. */
export function spelledAs(first: Run, given: Run): Run {
  const run = withLanesOf(first, given);
  const lanes = new NameMap(run.lanes);
  const laneFields = new NameMap(run.laneFields);
  for (const [lane, metrics] of run.lanes) {
    const theirs = first.lanes.get(lane);
    if (theirs === undefined || Object.keys(metrics).every((name) => theirs[name])) continue;
    const own = new Map(Object.entries(metrics));
    const names = twins(own, new Map(Object.entries(theirs)), bareMetric);
    lanes.set(lane, Object.assign(emptyObject<Measure>(), Object.fromEntries(renamed(own, names))));
    const fields = laneFields.get(lane);
    const ofItems = new Map([...names].map(([from, to]) => [`items.${from}`, `items.${to}`]));
    if (fields !== undefined) laneFields.set(lane, renamed(fields, ofItems));
  }
  const alike = (own: Fields, theirs: Fields | undefined): Fields =>
    theirs === undefined ? own : renamed(own, twins(own, theirs, bare));
  for (const [lane, fields] of [...laneFields]) {
    laneFields.set(lane, alike(fields, first.laneFields.get(lane)));
  }
  return { ...run, lanes, laneFields, fields: alike(run.fields, first.fields) };
}
