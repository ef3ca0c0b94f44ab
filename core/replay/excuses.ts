/** Which differences a change has declared, through `--accept` or `--intended`. */
import { type Differs, settled } from "./case.ts";
import { type Acceptance, labelOfLine, type RecordedChange } from "./change.ts";
import type { Trial } from "./model.ts";

/** The sort of outcome that an acceptance holds for: its kind, and what head throws. */
export function sortOf({ kind }: Pick<Differs, "kind">, head: Trial): string {
  const outcome = settled(head);
  return outcome.kind === "threw" ? `${kind} ${outcome.error}` : kind;
}

export class Excuses {
  readonly #change: Pick<RecordedChange, "lines" | "accepted">;
  /** For each sort, the changed lines through which it is excused. */
  readonly #lines = new Map<string, boolean[]>();

  constructor(change: Pick<RecordedChange, "lines" | "accepted">) {
    this.#change = change;
  }

  has(kind: Acceptance["kind"], subject: string, sort?: string): boolean {
    return this.#change.accepted.some((it) =>
      it.kind === kind && it.subject === subject && it.sort === sort
    );
  }

  /** Whether all the changed lines that were run are intended, or accepted for this `sort`. */
  covers(ran: number[] = [], sort = ""): boolean {
    const { lines, accepted } = this.#change;
    if (!this.#lines.has(sort)) {
      const labels = new Set(accepted.flatMap((it) => it.sort === sort ? it.lines ?? [] : []));
      this.#lines.set(sort, lines.map((line) => line.intended || labels.has(labelOfLine(line))));
    }
    return ran.length > 0 && ran.every((at) => this.#lines.get(sort)![at]);
  }

  /** A difference that ran no changed line is excused only in the function that it was accepted for. */
  excuses(name: string, judgement: Differs, head: Trial): boolean {
    const sort = sortOf(judgement, head);
    return head.ran?.length ? this.covers(head.ran, sort) : this.has("difference", name, sort);
  }
}
