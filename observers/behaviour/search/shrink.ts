/** Makes a witness as simple as it can be while the sides still differ in the same way. */
import { isNumber, toDouble } from "../../../core/json/value.ts";
import { type Case, caseText } from "../../../core/replay/value.ts";
import { atomsOf } from "../cases/parts.ts";
import { type Slot, valueAt, withoutValue, withValue } from "../cases/signature.ts";
import { simplestFirst, smaller } from "../cases/smaller.ts";
import { generatedQuestion, isStalled, type Row, type Runner } from "./runner.ts";

const MOST_TRIES = 3000, MOST_STALLS = 20, BATCH = 24;
const EXHAUSTION = /RecursionError|MemoryError|call stack|memory/i, LARGE = 200;

export function signatureOf({ judgement }: Row): string | undefined {
  return judgement.status === "differs" ? judgement.signature : undefined;
}

function* candidates(call: Case, slots: Slot[]): Generator<Case> {
  for (const slot of slots.toReversed()) if (slot.optional) yield withoutValue(call, slot);
  for (const slot of slots) {
    const value = valueAt(call, slot);
    if (value === undefined) continue;
    if (slot.default !== undefined) yield withValue(call, slots, slot, slot.default);
    for (const next of smaller(value, slot.shape)) yield withValue(call, slots, slot, next);
  }
}

/** Whether a side just ran out of stack or memory, at a size that would differ in another process. */
export function isAtCapacity({ call, trials }: Row): boolean {
  const large = caseText(call).length > LARGE ||
    atomsOf(call.args).some((atom) => isNumber(atom) && Math.abs(toDouble(atom)) > LARGE);
  return large && trials.some(({ outcome }) =>
    outcome.kind === "crashed" ||
    (outcome.kind === "threw" && EXHAUSTION.test(`${outcome.error} ${outcome.message}`))
  );
}

export async function shrink(
  runner: Runner,
  witness: Row,
  slots: Slot[],
  { timeoutMs, deadline, sameLines }: { timeoutMs: number; deadline: number; sameLines?: boolean },
): Promise<Row> {
  // A witness must not shrink into a difference that the change has declared.
  const kindOf = (row: Row): string =>
    `${signatureOf(row)} ${!runner.differenceOf(row)} ${sameLines && row.trials.at(-1)!.ran}`;
  const tried = new Set<string>(), signature = kindOf(witness);
  let best = witness, stalls = 0;
  const mayGoOn = (): boolean =>
    tried.size < MOST_TRIES && stalls < MOST_STALLS && performance.now() < deadline;

  async function improved(): Promise<Row | undefined> {
    const simpler = candidates(best.call, slots)
      .filter((call) => !tried.has(caseText(call)) && simplestFirst(call, best.call) < 0);
    while (mayGoOn()) {
      const questions = [];
      for (let next; questions.length < BATCH && !(next = simpler.next()).done;) {
        questions.push(generatedQuestion(next.value));
      }
      if (questions.length === 0) return;
      const obstacles = await runner.obstacles(questions);
      questions.forEach(({ call }, at) => obstacles[at] && tried.add(caseText(call)));
      const open = questions.filter((_, at) => !obstacles[at]);
      for await (const row of runner.rows(open, () => ({ timeoutMs }), mayGoOn)) {
        tried.add(row.trials[0]!.input);
        if (isStalled(row)) stalls++;
        if (kindOf(row) === signature) return row;
      }
    }
  }

  for (let next; (next = await improved());) best = next;
  return best;
}
