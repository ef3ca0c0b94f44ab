/** Reads a speed recording, and refuses one that breaks its format. */
import type { Edition } from "../edition.ts";
import { LINK, RULES } from "../chain/kinds.ts";
import { type JsonObject, without } from "../json/value.ts";
import type { Remarks } from "../measure/remarks.ts";
import type { Recorder, RunContent } from "../measure/side.ts";
import { Refusal } from "../refusal.ts";
import { mustBe, mustEqual } from "../shape.ts";
import { count } from "../wording.ts";
import {
  type Closing,
  MAX_ROUNDS,
  type Opening,
  readClosing,
  readOpening,
  readRound,
  type Round,
} from "./recording.ts";
import { recordedOf } from "./side.ts";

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
