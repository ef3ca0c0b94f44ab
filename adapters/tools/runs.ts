/** Several runs of one tool as one side. Each run is one sample, however many it holds itself. */
import { sortByCodePoint } from "../../core/json/string.ts";
import { emptyObject, float, toDouble } from "../../core/json/value.ts";
import { patchy } from "../../core/measure/absence.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import {
  emptyRun,
  type Fields,
  type Measure,
  type Run,
  withinSlack,
} from "../../core/measure/run.ts";
import { mergeTallies } from "../../core/measure/tallies.ts";
import { NameMap } from "../../core/name_map.ts";
import { summarise } from "../../core/stats/noise.ts";
import { count } from "../../core/wording.ts";
import { append } from "./timings/lanes.ts";
import type { ToolFile } from "./tool.ts";

/** The parts of a text that begin at each of `starts`, which count its `lines` from 0. */
export function cutAt(file: ToolFile, lines: string[], starts: number[]): ToolFile[] {
  if (starts.length === 0) return [file];
  return [0, ...starts].map((start, index) => {
    const end = starts[index];
    const text = lines.slice(start, end).join("\n") + (end === undefined ? "" : "\n");
    return { text, values: [], edition: file.edition };
  });
}

/** Each JSON document of a file by itself. */
export function documentsOf(file: ToolFile): ToolFile[] {
  return file.values.map((value, index) => ({
    ...file,
    values: [value],
    logLines: index > 0 ? [] : file.logLines,
  }));
}

function gather<T>(maps: Iterable<[string, T]>[]): Map<string, T[]> {
  const lists = new NameMap<T[]>();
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
  const { unit, kind, better, headline } = all[0]!;
  const shape = { value: 0, unit, kind, better, headline };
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
  const all = [...runs.values()], merged = emptyRun();
  const byLane = gather(all.map(({ lanes }) => lanes));
  // Some tools write a file for each class or task. Such files are parts of one run.
  const areParts = [...byLane.values()].every(({ length }) => length === 1);
  for (const [name, run] of runs) {
    for (const [lane, reason] of run.failed) merged.failed.set(lane, `${name}: ${reason}`);
    for (const { subject, reason } of run.skipped) {
      merged.skipped.push({ subject, reason: `${name}: ${reason}` });
    }
  }
  for (const [lane, each] of byLane) {
    if (merged.failed.has(lane)) continue;
    if (areParts) {
      merged.lanes.set(lane, each[0]!);
      continue;
    }
    const metrics = emptyObject<Measure>(), lists = gather(each.map(Object.entries<Measure>));
    let fewest = all.length;
    for (const [metric, measures] of lists) {
      metrics[metric] = mergeMeasures(measures);
      if (measures[0]!.headline) fewest = Math.min(fewest, measures.length);
    }
    merged.lanes.set(lane, metrics);
    if (fewest === all.length) continue;
    merged.skipped.push(patchy(lane, `${all.length - fewest} of ${all.length} runs`));
  }
  merged.fields = mergeFields(all.map(({ fields }) => fields));
  for (const [lane, each] of gather(all.map(({ laneFields }) => laneFields))) {
    merged.laneFields.set(lane, mergeFields(each));
  }
  merged.plainNames = new NameMap(all.flatMap(({ plainNames }) => [...plainNames ?? []]));
  merged.namedByKeys = all[0]!.namedByKeys;
  merged.tallies = mergeTallies(all);
  if (areParts) {
    remarks.notes.add(`${count(all.length, "file")} with no lane in common, taken as one run.`);
    return merged;
  }
  remarks.runs = all.length;
  remarks.notes.add(`${count(all.length, "run")}, each taken as one sample.`);
  return merged;
}
