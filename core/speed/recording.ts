/**
 * `core/speed/` reads what `run` recorded, so that `core/policy/` can judge it. One side's
 * recording, `crosscheck.speed.v1`, is an envelope chain: an opening receipt, one for each round,
 * and a closing one, without which the chain is cut short.
 */
import { type JsonObject, toDouble } from "../json/value.ts";
import { checkContext } from "../measure/context.ts";
import { boolean, listOf, natural, objectOf, oneOf, optional, string } from "../members.ts";
import { asHex, asNumber, asText } from "../shape.ts";

export const SPEED_SCHEMA = "crosscheck.speed.v1";

export const MAX_ROUNDS = 10_000;

export const readMetric = objectOf({
  lane: string,
  metric: string,
  unit: string,
  kind: oneOf(["score", "timing"]),
  better: optional(oneOf(["higher", "lower"])),
  headline: boolean,
});

/** A field that the command's output declared, for the whole run or for one `lane`. */
export const readField = objectOf({
  field: string,
  lane: optional(string),
  value: optional(string),
  affects: oneOf(["score", "timing", "all"]),
  slack: optional((value, path) => toDouble(asNumber(value, path))),
});

export const readOpening = objectOf({
  schema: oneOf<string>([SPEED_SCHEMA]),
  /** Random, and the same on both sides. Only the sides of one session are paired. */
  session: asHex,
  side: oneOf(["A", "B"]),
  seed: natural,
  /** What a round's values are: the command's wall time, its CPU time, or what it reported itself. */
  method: oneOf(["wall", "cpu", "read"]),
  command: asText,
  build: optional(asText),
  /** `commit` is absent for the working tree. */
  revision: optional(objectOf({ name: asText, commit: optional(asText) })),
  context: checkContext,
  metrics: listOf(readMetric),
  fields: listOf(readField),
});

export const readRound = objectOf({
  round: natural,
  /** The order in which the sides were started. */
  order: oneOf(["AB", "BA"]),
  /** One for each of the opening's metrics. Null where the round gave none. */
  values: listOf((value, path) => value === null ? null : asNumber(value, path)),
});

export const readClosing = objectOf({
  end: oneOf(["settled", "budget", "rounds", "failed"]),
  rounds: natural,
  /** Of one metric, of a whole lane or, with neither, of the command. */
  failures: listOf(objectOf({ lane: optional(string), metric: optional(string), reason: asText })),
  skipped: listOf(objectOf({ subject: string, reason: string })),
  warnings: listOf(asText),
});

export type Metric = ReturnType<typeof readMetric>;
export type DeclaredField = ReturnType<typeof readField>;
export type Opening = ReturnType<typeof readOpening>;
export type Round = ReturnType<typeof readRound>;
export type Closing = ReturnType<typeof readClosing>;

export interface SpeedRecording {
  opening: Opening;
  rounds: Round[];
  closing: Closing;
}

export function payloadsOf({ opening, rounds, closing }: SpeedRecording): JsonObject[] {
  return [opening, ...rounds, closing];
}
