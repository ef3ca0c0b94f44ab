/** Several runs of one tool as one side. Each run is one sample, however many it holds itself. */
import { sortByCodePoint } from "../../core/json/string.ts";
import { emptyObject, float, toDouble } from "../../core/json/value.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import {
  emptyRun,
  type Fields,
  type Measure,
  type Run,
  withinSlack,
} from "../../core/measure/run.ts";
import { NameMap } from "../../core/name_map.ts";
import { summarise } from "../../core/stats/noise.ts";
import { count, few } from "../../core/wording.ts";
import { append } from "./timings/lanes.ts";

type Lists<T> = Map<string, T[]>;

function gather<T>(maps: Iterable<[string, T]>[]): Lists<T> {
  const lists: Lists<T> = new NameMap();
  for (const map of maps) for (const [key, value] of map) append(lists, key, value);
  return lists;
}

/** A condition that changes between runs gets every value, and so differs from any one. */
function mergeFields(all: Fields[]): Fields {
  return new NameMap([...gather(all)].map(([name, [first, ...others]]) => {
    const values = [first!, ...others.filter((other) => !withinSlack(first, other))]
      .flatMap(({ value }) => value ?? []);
    const distinct = sortByCodePoint([...new Set(values)]);
    return [name, { ...first!, value: distinct.join(" and ") || undefined }];
  }));
}

function mergeMeasures(all: Measure[]): Measure {
  const { unit, kind, better, headline } = all[0]!,
    shape = { value: 0, unit, kind, better, headline };
  const failure = all.find((measure) => measure.failure !== undefined)?.failure ??
    (all.some((measure) => measure.unit !== unit) ? "its unit changes between runs" : undefined);
  if (failure !== undefined) return { ...shape, failure };
  const { mean, spread } = summarise(all.map(({ value }) => toDouble(value)));
  if (!Number.isFinite(mean + (spread?.stddev ?? 0))) {
    return { ...shape, failure: "it is out of range" };
  }
  return { ...shape, value: float(mean), spread };
}

/** `runs` are by name. */
export function mergeRuns(runs: Map<string, Run>, remarks: Remarks): Run {
  const all = [...runs.values()], merged = emptyRun(), patchy: string[] = [];
  for (const [name, run] of runs) {
    for (const [lane, reason] of run.failed) merged.failed.set(lane, `${name}: ${reason}`);
    for (const { subject, reason } of run.skipped) {
      merged.skipped.push({ subject, reason: `${name}: ${reason}` });
    }
  }
  for (const [lane, each] of gather(all.map(({ lanes }) => lanes))) {
    if (merged.failed.has(lane)) continue;
    const metrics = emptyObject<Measure>(), lists = gather(each.map(Object.entries<Measure>));
    for (const [metric, measures] of lists) metrics[metric] = mergeMeasures(measures);
    merged.lanes.set(lane, metrics);
    if ([...lists.values()].some((list) => list[0]!.headline && list.length < all.length)) {
      patchy.push(lane);
    }
  }
  merged.fields = mergeFields(all.map(({ fields }) => fields));
  for (const [lane, each] of gather(all.map(({ laneFields }) => laneFields))) {
    merged.laneFields.set(lane, mergeFields(each));
  }
  merged.plainNames = new NameMap(all.flatMap(({ plainNames }) => [...plainNames ?? []]));
  remarks.runs = all.length;
  remarks.notes.add(`${count(all.length, "run")}, each taken as one sample.`);
  if (patchy.length > 0) remarks.warnings.add(`Missing from some of its runs: ${few(patchy, 5)}.`);
  return merged;
}
