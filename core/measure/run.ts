/**
 * `core/measure/` is the form that every benchmark result is read into, whichever tool or chain it
 * came from. A `Run` has lanes, such as one for each benchmark; a lane has metrics, such as its
 * time. Nothing here compares two runs: `core/policy/` does.
 */
import { emptyObject, type JsonNumber } from "../json/value.ts";
import { NameMap } from "../name_map.ts";
import type { Omission } from "../verdict/explanation.ts";
import type { Lanes } from "./lanes.ts";

/** A timing depends on the machine and the runtime. A score depends on the model and the data. */
export type MetricKind = "score" | "timing";

export type Direction = "higher" | "lower";

/** One metric of one lane. */
export interface Measure {
  /** In `unit`. The mean, where there are samples. Not used if there is a `failure`. */
  value: JsonNumber;
  /** A base unit such as `s`, `B` or `ops/s`, or empty. */
  unit: string;
  kind: MetricKind;
  better?: Direction;
  /** Whether it is compared without the policy asking for it. */
  headline: boolean;
  /** The count and the sample standard deviation of two or more repetitions. */
  spread?: { n: number; stddev: number };
  /** Its value in each round of the run's `session`. */
  rounds?: readonly number[];
  /** A score's standard error over the data set, which is not run-to-run noise. */
  stderr?: number;
  /** How many items of the data set were scored. */
  items?: number;
  /** The score of each, by its id. */
  byItem?: Map<string, number>;
  /** Why it has no usable value. */
  failure?: string;
}

/** A condition of the run that must match for some metrics to be comparable. */
export interface Field {
  /** Absent where the file does not say. */
  value: string | undefined;
  affects: MetricKind | "all";
  /** For an amount, the share by which two may differ and still count as equal. */
  slack?: number;
}

export type Fields = Map<string, Field>;

/** How many rows of a lane have each value of a column that splits it. */
export interface Tally {
  column: string;
  /** Absent where the column is itself what names the lanes. */
  lane?: string;
  rows: Map<string, number>;
}

/** Stands for a lane where a failure or a setting belongs to the whole run. */
export const WHOLE_RUN = "(the whole run)";

/** All that one side measured, and the conditions under which it did. */
export interface Run {
  lanes: Lanes<Measure>;
  /** Lanes that ran and failed, with the reason. */
  failed: Map<string, string>;
  fields: Fields;
  /** The fields that belong to one lane. */
  laneFields: Map<string, Fields>;
  /** Lanes' names without what only tells where they ran, such as a root folder. */
  plainNames?: Map<string, string>;
  /** Set if its lanes are named by the keys of JSON, which are headings and not data. */
  namedByKeys?: boolean;
  /** For the columns of a table that may be outcomes, and not conditions. */
  tallies?: Map<string, Tally>;
  /** Whether a field that only one side has is a difference, as in an envelope's context. */
  strict: boolean;
  /** What the file holds that is neither a measurement nor a failure, such as a skipped benchmark. */
  skipped: Omission[];
  /** The commit that was measured, where the file says. */
  commit?: string;
  /** The tool's name for where it ran. It decides no comparison, but a history keeps each apart. */
  environment?: string;
  /** For a recording of `run`. The two sides of one session took turns, round by round. */
  session?: { id: string; side: string };
}

export function emptyRun(strict = false): Run {
  return {
    lanes: new NameMap(),
    failed: new NameMap(),
    fields: new NameMap(),
    laneFields: new NameMap(),
    strict,
    skipped: [],
  };
}

/** `run` with each measure replaced. One in which none changes is given back as it is. */
export function mapMeasures(
  run: Run,
  replace: (measure: Measure, lane: string, metric: string) => Measure,
): Run {
  let lanes = run.lanes;
  for (const [lane, metrics] of run.lanes) {
    let copy: Record<string, Measure> | undefined;
    for (const metric of Object.keys(metrics)) {
      const measure = replace(metrics[metric]!, lane, metric);
      if (measure !== metrics[metric]) {
        (copy ??= Object.assign(emptyObject<Measure>(), metrics))[metric] = measure;
      }
    }
    if (copy === undefined) continue;
    if (lanes === run.lanes) lanes = new NameMap(lanes);
    lanes.set(lane, copy);
  }
  return lanes === run.lanes ? run : { ...run, lanes };
}

/** Whether two fields are amounts that count as equal. */
export function withinSlack(a: Field | undefined, b: Field | undefined): boolean {
  if (a?.slack === undefined) return false;
  const x = Number(a.value), y = Number(b?.value);
  return Math.abs(x - y) <= a.slack * Math.max(Math.abs(x), Math.abs(y));
}
