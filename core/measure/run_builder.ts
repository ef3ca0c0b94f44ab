/** What a tool's adapter writes its findings into. */
import type { Edition } from "../edition.ts";
import { emptyObject, float } from "../json/value.ts";
import { NameMap } from "../name_map.ts";
import type { Columns } from "../policy/reading.ts";
import { Refusal } from "../refusal.ts";
import { summarise } from "../stats/noise.ts";
import { count } from "../wording.ts";
import { itemsField } from "./items.ts";
import type { Remarks } from "./remarks.ts";
import { emptyRun, type Field, type Fields, type Measure, type Run, WHOLE_RUN } from "./run.ts";
import { readUnit } from "./units.ts";

/** V8 hashes no longer key in full, so many such names would take quadratic time. */
const MAX_METRIC_LENGTH = 16_000;

/** Describes a metric: its kind, its unit, and which way is better. */
export interface Quantity extends Pick<Measure, "kind" | "better"> {
  /** As the tool writes it, such as `ns/op`. Values are converted. */
  unit?: string;
  /** Whether it is compared by default. True if left out. */
  headline?: boolean;
}

/** Each item's score by its id, repeated samples, a failure, or one value with its uncertainty. */
export type ObservedValue =
  | { byItem: Map<string, number> }
  | { samples: readonly number[]; areRounds?: boolean }
  | { failure: string }
  | { value: number; stddev?: number; n?: number; stderr?: number; items?: number };

function finite(value: number | undefined): value is number {
  return Number.isFinite(value);
}

export function measureOf(quantity: Quantity, observed: ObservedValue): Measure {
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
  if ("byItem" in observed) {
    const { spread: _, ...mean } = measureOf(quantity, { samples: [...observed.byItem.values()] });
    const byItem = new NameMap([...observed.byItem].map(([id, score]) => [id, convert(score)]));
    return mean.failure === undefined ? { ...mean, items: byItem.size, byItem } : mean;
  }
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
  if ("samples" in observed && observed.areRounds) measure.rounds = observed.samples.map(convert);
  if (spread !== undefined) measure.spread = { n: spread.n, stddev };
  if ("value" in observed && finite(observed.stderr) && finite(convert(observed.stderr))) {
    measure.stderr = convert(observed.stderr);
  }
  if ("value" in observed && Number.isSafeInteger(observed.items)) measure.items = observed.items;
  return measure;
}

/** A script often writes -1 for the time of a run that failed, which would pass for a gain. */
function isBelowZero({ kind, better }: Quantity, observed: ObservedValue): boolean {
  if (kind !== "timing" || better === undefined) return false;
  const isNegative = (value: number): boolean => value < 0 && value > -Infinity;
  if ("samples" in observed) return observed.samples.some(isNegative);
  return "value" in observed && isNegative(observed.value);
}

/** What a policy asks of the reading of one side. */
export interface ReadingHints {
  columns?: Columns;
  /** Where in a file of JSON its numbers are, as a dotted path. */
  root?: string;
  /** Whether an exit code other than 0 is intended. */
  accepts?(lane: string, code: number): boolean;
}

export class RunBuilder {
  readonly remarks: Remarks;
  /** The edition of the rules to read by. */
  readonly edition: Edition;
  readonly asked: ReadingHints;
  readonly #run = emptyRun();

  constructor(remarks: Remarks, edition: Edition, asked: ReadingHints = {}) {
    [this.remarks, this.edition, this.asked] = [remarks, edition, asked];
  }

  /** Marks what an edition added, as in `run.since(2)?.fail(lane, reason)`. */
  since(edition: Edition): this | undefined {
    return this.edition >= edition ? this : undefined;
  }

  /** Adds a metric. A value that is not finite is kept as a failure; one given twice is refused. */
  add(lane: string, metric: string, quantity: Quantity, observed: ObservedValue): void {
    const { lanes } = this.#run,
      metrics = lanes.get(lane) ?? lanes.set(lane, emptyObject()).get(lane)!;
    if (metrics[metric] !== undefined) {
      throw new Refusal(
        `${metric} of ${JSON.stringify(lane)} is given twice`,
        "Give each benchmark its own name.",
      );
    }
    if (metric.length > MAX_METRIC_LENGTH && this.edition >= 2) {
      throw new Refusal(`a metric's name is longer than ${count(MAX_METRIC_LENGTH, "character")}`);
    }
    const impossible = this.edition >= 2 && isBelowZero(quantity, observed);
    metrics[metric] = measureOf(quantity, impossible ? { failure: "it is below zero" } : observed);
    if ("byItem" in observed) {
      this.field(`items.${metric}`, itemsField(observed.byItem), "all", lane);
    }
  }

  /** Marks a lane as failed. None of its values is then used. */
  fail(lane: string, reason: string): void {
    if (!this.#run.failed.has(lane)) this.#run.failed.set(lane, reason);
  }

  /** Marks the run as cut short or failed, where no one lane is to blame. */
  failRun(reason: string): void {
    this.fail(WHOLE_RUN, reason);
  }

  /** The name by which `lane` meets its counterpart, should the sides share no lane. */
  plainName(lane: string, name: string): void {
    (this.#run.plainNames ??= new NameMap()).set(lane, name);
  }

  /** Says what a history needs to place the run. */
  place(where: Pick<Run, "commit" | "environment">): void {
    Object.assign(this.#run, where);
  }

  /** Says that lanes are named by the keys of JSON, so that their spelling is of no account. */
  nameByKeys(): void {
    this.#run.namedByKeys = true;
  }

  /** Counts `n` rows of a lane and metric that have `cell` in a column that may be an outcome. */
  tally(lane: string | undefined, metric: string, column: string, cell: string, n: number): void {
    const tallies = this.#run.tallies ??= new NameMap();
    const key = JSON.stringify([column, lane, metric]);
    if (!tallies.has(key)) tallies.set(key, { column, lane, rows: new NameMap() });
    const { rows } = tallies.get(key)!;
    rows.set(cell, (rows.get(cell) ?? 0) + n);
  }

  /** Names something that was skipped on purpose, and so is neither a value nor a failure. */
  skip(subject: string, reason: string): void {
    this.#run.skipped.push({ subject, reason });
  }

  /** Declares a condition of the run, or of one `lane`. Without a value, it is listed as unknown. */
  field(name: string, value: string | undefined, affects: Field["affects"], lane?: string): void {
    this.#fieldsOf(lane).set(name, { value: value?.trim() || undefined, affects });
  }

  /** A field that is an amount, such as of output. Two within `slack`, a share, count as equal. */
  amount(
    name: string,
    value: number,
    slack: number,
    affects: Field["affects"],
    lane?: string,
  ): void {
    this.#fieldsOf(lane).set(name, { value: `${value}`, affects, slack });
  }

  /** Something that the user declared. It may just be a commit, so a difference only warns. */
  declare(name: string, value: string | undefined, lane?: string): void {
    if (value === undefined) return;
    const { declared } = this.remarks, key = lane ?? WHOLE_RUN;
    (declared.get(key) ?? declared.set(key, new NameMap()).get(key)!).set(name, value);
  }

  #fieldsOf(lane: string | undefined): Fields {
    const { fields, laneFields } = this.#run;
    if (lane === undefined) return fields;
    return laneFields.get(lane) ?? laneFields.set(lane, new NameMap()).get(lane)!;
  }

  finish(): Run {
    const run = this.#run;
    for (const lane of run.failed.keys()) run.lanes.delete(lane);
    return run;
  }
}
