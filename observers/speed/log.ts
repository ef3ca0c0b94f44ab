/** Gathers what the processes of one side gave into its recording. */
import { float, toDouble } from "../../core/json/value.ts";
import { type Fields, type Run, WHOLE_RUN } from "../../core/measure/run.ts";
import { NameMap } from "../../core/name_map.ts";
import type {
  Closing,
  DeclaredField,
  Metric,
  Opening,
  Round,
  SpeedRecording,
} from "../../core/speed/recording.ts";

/** What one process gave. */
export interface Sample {
  /** Its measurements, or why there are none. */
  result: { run: Run; warnings: string[] } | { failure: string };
  /** The end of what it printed. */
  output: string;
}

const MOST_VALUES_OF_A_FIELD = 4;
const MOST_WARNINGS = 8;

export class SideLog {
  /** The output of the first process that lost or failed something, or else of the last. */
  output = "";
  /** Whether a process failed as a whole. */
  failed = false;
  #amiss = false;
  readonly #opening: Omit<Opening, "metrics" | "fields">;
  readonly #clean: (text: string) => string;
  readonly #metrics = new NameMap<Metric & { index: number }>();
  readonly #fields = new NameMap<DeclaredField & { values: Set<string> }>();
  readonly #failures = new NameMap<Closing["failures"][number]>();
  readonly #skipped = new NameMap<string>();
  readonly #warnings = new Set<string>();
  readonly #rounds: Round[] = [];

  /** `clean` takes out of a name or a field what only tells where the side ran. */
  constructor(opening: Omit<Opening, "metrics" | "fields">, clean: (text: string) => string) {
    [this.#opening, this.#clean] = [opening, clean];
  }

  warn(warning: string): void {
    if (this.#warnings.size < MOST_WARNINGS) this.#warnings.add(this.#clean(warning));
  }

  /** Notes all of a sample but its values, which it gives for {@link SideLog.addRound}. */
  take({ result, output }: Sample): Round["values"] {
    if (!this.#amiss || "failure" in result) this.output = output;
    if ("failure" in result) {
      this.failed = true;
      this.#fail(result.failure);
      return [];
    }
    const { run, warnings } = result, known = this.#metrics.size;
    const values: Round["values"] = Array(known).fill(null);
    for (const [written, metrics] of run.lanes) {
      const lane = this.#clean(written);
      for (
        const [metric, { value, failure, unit, kind, better, headline }] of Object.entries(metrics)
      ) {
        const key = JSON.stringify([lane, metric]), index = this.#metrics.size;
        const first = this.#metrics.get(key) ??
          { lane, metric, unit, kind, better, headline, index };
        this.#metrics.set(key, first);
        const fault = failure ??
          (unit === first.unit ? undefined : "its unit changed between rounds");
        if (fault !== undefined) this.#fail(fault, lane, metric);
        values[first.index] = fault === undefined ? float(toDouble(value)) : null;
      }
    }
    for (const [lane, reason] of run.failed) {
      this.#fail(reason, lane === WHOLE_RUN ? undefined : this.#clean(lane));
    }
    this.#declare(run.fields);
    for (const [lane, fields] of run.laneFields) this.#declare(fields, this.#clean(lane));
    for (const { subject, reason } of run.skipped) this.#skipped.set(this.#clean(subject), reason);
    for (const warning of warnings) this.warn(warning);
    this.#amiss ||= values.includes(null);
    return values;
  }

  addRound(order: Round["order"], values: Round["values"]): void {
    this.#rounds.push({ round: this.#rounds.length + 1, order, values });
  }

  recording(end: Closing["end"]): SpeedRecording {
    const metrics = [...this.#metrics.values()].map(({ index: _, ...metric }) => metric);
    // A field that changed between rounds has all its values, so it differs from one that did not.
    const fields = [...this.#fields.values()].map(({ values, ...field }) => ({
      ...field,
      value: values.size > 0 ? [...values].sort().join(" or ") : undefined,
    }));
    for (const { values } of this.#rounds) while (values.length < metrics.length) values.push(null);
    return {
      opening: { ...this.#opening, metrics, fields },
      rounds: this.#rounds,
      closing: {
        end,
        rounds: this.#rounds.length,
        failures: [...this.#failures.values()],
        skipped: [...this.#skipped].map(([subject, reason]) => ({ subject, reason })),
        warnings: [...this.#warnings],
      },
    };
  }

  #fail(reason: string, lane?: string, metric?: string): void {
    const key = JSON.stringify([lane, metric]);
    this.#amiss = true;
    if (this.#failures.has(key)) return;
    this.#failures.set(key, { lane, metric, reason: this.#clean(reason).trim() || "it failed" });
  }

  #declare(fields: Fields, lane?: string): void {
    for (const [field, { value, affects, slack }] of fields) {
      const key = JSON.stringify([lane, field]);
      const known = this.#fields.get(key) ?? { field, lane, affects, slack, values: new Set() };
      this.#fields.set(key, known);
      // An amount is expected to vary.
      const most = slack === undefined ? MOST_VALUES_OF_A_FIELD : 1;
      if (value !== undefined && known.values.size < most) known.values.add(this.#clean(value));
    }
  }
}
