/** Reads a speed recording, and refuses one that breaks its format. */
import type { Edition } from "../edition.ts";
import { LINK, RULES } from "../chain/kinds.ts";
import { type JsonObject, toDouble, without } from "../json/value.ts";
import { checkContext } from "../measure/context.ts";
import type { Remarks } from "../measure/remarks.ts";
import type { Recorder, RunContent } from "../measure/side.ts";
import { Refusal } from "../refusal.ts";
import {
  boolean,
  listOf,
  natural,
  objectOf,
  oneOf,
  optional,
  type Read,
  string,
} from "../members.ts";
import { asHex, asNumber, asText, mustBe, mustEqual } from "../shape.ts";
import { count } from "../wording.ts";
import {
  type Closing,
  type DeclaredField,
  ENDINGS,
  MAX_ROUNDS,
  METHODS,
  type Metric,
  type Opening,
  ORDERS,
  type Round,
  SPEED_SCHEMA,
} from "./recording.ts";
import { recordedOf } from "./side.ts";

const asDouble: Read<number> = (value, path) => toDouble(asNumber(value, path));

const readOpening = objectOf<Opening>({
  schema: oneOf([SPEED_SCHEMA]),
  session: asHex,
  side: oneOf(["A", "B"]),
  seed: natural,
  method: oneOf(METHODS),
  command: asText,
  build: optional(asText),
  revision: optional(
    objectOf<NonNullable<Opening["revision"]>>({ name: asText, commit: optional(asText) }),
  ),
  context: checkContext,
  metrics: listOf(objectOf<Metric>({
    lane: string,
    metric: string,
    unit: string,
    kind: oneOf(["score", "timing"]),
    better: optional(oneOf(["higher", "lower"])),
    headline: boolean,
  })),
  fields: listOf(objectOf<DeclaredField>({
    field: string,
    lane: optional(string),
    value: optional(string),
    affects: oneOf(["score", "timing", "all"]),
    slack: optional(asDouble),
  })),
});

const readRound = objectOf<Round>({
  round: natural,
  order: oneOf(ORDERS),
  values: listOf((value, path) => value === null ? null : asNumber(value, path)),
});

const readClosing = objectOf<Closing>({
  end: oneOf(ENDINGS),
  rounds: natural,
  failures: listOf(objectOf<Closing["failures"][number]>({
    lane: optional(string),
    metric: optional(string),
    reason: asText,
  })),
  skipped: listOf(objectOf<Closing["skipped"][number]>({ subject: string, reason: string })),
  warnings: listOf(asText),
});

export class SpeedRecorder implements Recorder {
  #opening: Opening | undefined;
  readonly #rounds: Round[] = [];
  #closing: Closing | undefined;

  add(linked: JsonObject, index: number): void {
    const receipt = without(linked, LINK, RULES.envelope.member);
    if (this.#closing !== undefined) throw new Refusal("it follows the end of the recording");
    if (this.#opening === undefined) this.#opening = readOpening(receipt, "");
    else if (receipt.end !== undefined) {
      this.#closing = readClosing(receipt, "");
      mustEqual(receipt.rounds, "rounds", this.#rounds.length, "counting them");
    } else {
      if (index > MAX_ROUNDS) {
        throw new Refusal(`a recording has at most ${count(MAX_ROUNDS, "round")}`);
      }
      const round = readRound(receipt, ""), { length } = this.#opening.metrics;
      mustEqual(receipt.round, "round", index, "its place in the chain");
      if (round.values.length !== length) {
        mustBe(`${count(length, "value")}, one for each metric`, receipt.values, "values");
      }
      this.#rounds.push(round);
    }
  }

  finish(remarks: Remarks, edition: Edition): RunContent {
    const opening = this.#opening, rounds = this.#rounds, closing = this.#closing;
    if (opening === undefined || closing === undefined) {
      throw new Refusal(
        `the recording is cut short after ${count(rounds.length, "round")}`,
        "Its closing receipt is missing. Give the whole chain.",
      );
    }
    return recordedOf({ opening, rounds, closing }, remarks, edition);
  }
}
