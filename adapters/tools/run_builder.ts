/** What a tool's adapter writes its findings into. */
import type { Edition } from "../../core/edition.ts";
import { emptyObject, float } from "../../core/json/value.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import {
  type Direction,
  emptyRun,
  type Field,
  type Kind,
  type Measure,
  type Run,
} from "../../core/measure/run.ts";
import { Refusal } from "../../core/refusal.ts";
import { summarise } from "../../core/stats/noise.ts";
import { readUnit } from "./units.ts";

/** What a metric is. */
export interface Quantity {
  /** As the tool writes it, such as `ns/op`. Values are converted. */
  unit?: string;
  kind: Kind;
  better?: Direction;
  /** Whether it is compared by default. True if left out. */
  headline?: boolean;
}

/** Repetitions of a measurement, why it has no value, or one value and its uncertainty. */
export type Observed =
  | { samples: readonly number[] }
  | { failure: string }
  | { value: number; stddev?: number; n?: number; stderr?: number; items?: number };

function finite(value: number | undefined): value is number {
  return Number.isFinite(value);
}

function measureOf(quantity: Quantity, observed: Observed): Measure {
  const { base, times, per } = readUnit(quantity.unit ?? ""),
    convert = (value: number): number => value * times / per + 0;
  const measure: Measure = {
    value: 0,
    unit: base,
    kind: quantity.kind,
    better: quantity.better,
    headline: quantity.headline ?? true,
  };
  if ("failure" in observed) return { ...measure, failure: observed.failure };
  const { mean, spread } = "samples" in observed ? summarise(observed.samples) : {
    mean: observed.value,
    spread: observed.stddev !== undefined && finite(observed.n) && observed.n >= 2
      ? { n: Math.floor(observed.n), stddev: observed.stddev }
      : undefined,
  };
  const value = convert(mean), stddev = convert(spread?.stddev ?? 0);
  if (!finite(value) || !finite(stddev) || stddev < 0) {
    const values = "samples" in observed ? observed.samples : [mean];
    const culprit = values.find((sample) => !Number.isFinite(sample)) ?? "out of range";
    return { ...measure, failure: values.length === 0 ? "it has no samples" : `it is ${culprit}` };
  }
  measure.value = float(value);
  if (spread !== undefined) measure.spread = { n: spread.n, stddev };
  if ("value" in observed && finite(observed.stderr) && finite(convert(observed.stderr))) {
    measure.stderr = convert(observed.stderr);
  }
  if ("value" in observed && Number.isSafeInteger(observed.items)) measure.items = observed.items;
  return measure;
}

export class RunBuilder {
  readonly remarks: Remarks;
  /** The edition of the rules to read by. */
  readonly edition: Edition;
  readonly #run = emptyRun();

  constructor(remarks: Remarks, edition: Edition) {
    [this.remarks, this.edition] = [remarks, edition];
  }

  /** Adds a metric. A value that is not finite is kept as a failure; one given twice is refused. */
  add(lane: string, metric: string, quantity: Quantity, observed: Observed): void {
    const { lanes } = this.#run,
      metrics = lanes.get(lane) ?? lanes.set(lane, emptyObject()).get(lane)!;
    if (metrics[metric] !== undefined) {
      throw new Refusal(
        `${metric} of ${JSON.stringify(lane)} is given twice`,
        "Give each benchmark its own name.",
      );
    }
    metrics[metric] = measureOf(quantity, observed);
  }

  /** Marks a lane as failed. None of its values is then used. */
  fail(lane: string, reason: string): void {
    if (!this.#run.failed.has(lane)) this.#run.failed.set(lane, reason);
  }

  /** Names something that was skipped on purpose, and so is neither a value nor a failure. */
  skip(subject: string, reason: string): void {
    this.#run.skipped.push({ subject, reason });
  }

  /** Declares a condition of the run, or of one `lane`. Without a value, it is listed as unknown. */
  field(name: string, value: string | undefined, affects: Field["affects"], lane?: string): void {
    const { fields, laneFields } = this.#run;
    const target = lane === undefined
      ? fields
      : laneFields.get(lane) ?? laneFields.set(lane, new Map()).get(lane)!;
    target.set(name, { value: value?.trim() || undefined, affects });
  }

  finish(): Run {
    const run = this.#run;
    for (const lane of run.failed.keys()) run.lanes.delete(lane);
    return run;
  }
}
