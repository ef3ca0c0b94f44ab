/**
 * `core/speed/` reads what `run` recorded, so that `core/policy/` can judge it. One side's
 * recording, `crosscheck.speed.v1`, is an envelope chain: an opening receipt, one for each round,
 * and a closing one, without which the chain is cut short.
 */
import type { JsonNumber, JsonObject } from "../json/value.ts";
import type { Direction, Field, MetricKind } from "../measure/run.ts";

export const SPEED_SCHEMA = "crosscheck.speed.v1";

export const MAX_ROUNDS = 10_000;

/** What a round's values are: the command's wall time, its CPU time, or what it reported itself. */
export const METHODS = ["wall", "cpu", "read"] as const;
export const ORDERS = ["AB", "BA"] as const;
export const ENDINGS = ["settled", "budget", "rounds", "failed"] as const;

export type Metric = {
  lane: string;
  metric: string;
  unit: string;
  kind: MetricKind;
  better?: Direction;
  headline: boolean;
};

/** A field that the command's output declared, for the whole run or for one `lane`. */
export type DeclaredField = {
  field: string;
  lane?: string;
  value?: string;
  affects: Field["affects"];
  slack?: number;
};

export type Opening = {
  schema: string;
  /** Random, and the same on both sides. Only the sides of one session are paired. */
  session: string;
  side: "A" | "B";
  seed: number;
  method: typeof METHODS[number];
  command: string;
  build?: string;
  /** `commit` is absent for the working tree. */
  revision?: { name: string; commit?: string };
  context: JsonObject;
  metrics: Metric[];
  fields: DeclaredField[];
};

export type Round = {
  round: number;
  /** The order in which the sides were started. */
  order: typeof ORDERS[number];
  /** One for each of the opening's metrics. Null where the round gave none. */
  values: (JsonNumber | null)[];
};

export type Closing = {
  end: typeof ENDINGS[number];
  rounds: number;
  /** Of one metric, of a whole lane or, with neither, of the command. */
  failures: { lane?: string; metric?: string; reason: string }[];
  skipped: { subject: string; reason: string }[];
  warnings: string[];
};

export interface SpeedRecording {
  opening: Opening;
  rounds: Round[];
  closing: Closing;
}

export function payloadsOf({ opening, rounds, closing }: SpeedRecording): JsonObject[] {
  return [opening, ...rounds, closing];
}
