/** Orders the rows of an explanation, without sorting the many that nobody asked to see. */
import type { Explanation, MetricRow } from "./explanation.ts";
import type { Verdict } from "./verdict.ts";

export type RankedRows = Pick<Explanation, "rows" | "agreeingOmitted">;

const RANK: Record<Verdict, number> = { INVALID: 0, DIVERGENT: 1, INCOMPARABLE: 2, CONSISTENT: 3 };

/** A row without values comes before all that have some. */
function size({ delta }: MetricRow): number {
  return Number.isNaN(delta) ? Number.MAX_VALUE : Math.abs(delta);
}

function worstFirst(a: MetricRow, b: MetricRow): number {
  const passes = ({ excused, verdict }: MetricRow): number =>
    Number(excused ?? verdict === "CONSISTENT");
  return passes(a) - passes(b) || RANK[a.verdict] - RANK[b.verdict] || size(b) - size(a);
}

/** Keeps every row that does not agree, and the worst `limit` (1 or more) of those that do. */
export class WorstFirst {
  readonly #limit: number;
  readonly #others: MetricRow[] = [];
  #agreeing: MetricRow[] = [];
  #agreeingSeen = 0;
  /** An agreeing row with a delta no larger than this cannot be among the worst. */
  #floor = -1;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Offers a row, which is built only if it may be kept. */
  offer(verdict: Verdict, size: number, build: () => MetricRow): void {
    if (verdict !== "CONSISTENT") return void this.#others.push(build());
    this.#agreeingSeen++;
    if (size <= this.#floor || this.#agreeing.push(build()) < 2 * this.#limit) return;
    this.#agreeing = this.#agreeing.sort(worstFirst).slice(0, this.#limit);
    this.#floor = Math.abs(this.#agreeing.at(-1)!.delta);
  }

  finish(): RankedRows {
    const agreeing = this.#agreeing.sort(worstFirst).slice(0, this.#limit);
    const rows = this.#others.sort(worstFirst).concat(agreeing);
    return { rows, agreeingOmitted: this.#agreeingSeen - agreeing.length };
  }
}
