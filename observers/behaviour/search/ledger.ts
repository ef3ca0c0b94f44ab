/** All that has been asked of one function so far. */
import type { Gap, Trial } from "../../../core/replay/model.ts";
import { isAnswer } from "../../../core/replay/outcome.ts";
import { bulkOf } from "./costs.ts";
import type { Row } from "./runner.ts";

export function outputBulk({ trials }: Row): number {
  return trials.reduce((sum, { outcome }) => {
    if (!isAnswer(outcome)) return sum;
    const { args = [], printed = "", results = [], objects = {}, effects = [] } = outcome;
    return sum +
      bulkOf([
        "value" in outcome ? outcome.value : outcome.message,
        args,
        printed,
        results,
        objects,
        effects,
      ]);
  }, 0);
}

export class Ledger {
  /** For each side, its trials. */
  readonly trials: Trial[][];
  /** The rows on which the sides differ, by input. */
  readonly differing = new Map<string, Row>();
  /** Some of the rows on which they agree: the first few, and then ever fewer. */
  readonly sample: Row[] = [];
  /** How many cases every side answered. */
  answered = 0;
  /** How many of those showed agreement on a value, or a difference. */
  compared = 0;
  bulk = 0;
  readonly #unsent = new Map<string, number>();
  #agreed = 0;

  constructor(sides: number) {
    this.trials = Array.from({ length: sides }, () => []);
  }

  get cases(): number {
    return this.trials[0]!.length;
  }

  get unsent(): Gap[] {
    return [...this.#unsent].map(([reason, cases]) => ({ reason, cases }));
  }

  /** Gives the row that stands for this case, which is an earlier one if a witness is found twice. */
  add(row: Row): Row {
    const { input } = row.trials[0]!, { status } = row.judgement, known = this.differing.get(input);
    if (known) return known;
    row.trials.forEach((trial, side) => this.trials[side]!.push(trial));
    this.bulk += outputBulk(row) + row.trials.length * input.length;
    if (row.trials.every(({ outcome }) => isAnswer(outcome))) this.answered++;
    const { judgement } = row, isAlone = row.trials.length === 1;
    if (isAlone || status === "differs" || (judgement.status === "agreed" && !judgement.threw)) {
      this.compared++;
    }
    // A side that runs alone cannot know which of its cases will be witnesses.
    if (isAlone) this.sample.push(row);
    if (status === "differs") this.differing.set(input, row);
    // The first four, and then each power of four.
    if (status === "agreed" && /^(\d|10*)$/.test((this.#agreed++).toString(4))) {
      this.sample.push(row);
    }
    return row;
  }

  skip(reason: string, cases = 1): void {
    if (cases > 0) this.#unsent.set(reason, (this.#unsent.get(reason) ?? 0) + cases);
  }
}
