/** Makes a witness as simple as it can be while the sides still differ in the same way. */
import { isNumber, toDouble } from "../../../core/json/value.ts";
import { type Case, caseText } from "../../../core/replay/steps.ts";
import { atomsOf } from "../cases/parts.ts";
import type { Menu } from "../cases/menu.ts";
import { valueAt } from "../cases/signature.ts";
import { fewerSteps, simplerCases } from "../cases/simpler.ts";
import { distance, simplestFirst } from "../cases/smaller.ts";
import { generatedQuestion, isStalled, type Row, type Runner } from "./runner.ts";

const MOST_TRIES = 3000, MOST_STALLS = 20, BATCH = 24;
const EXHAUSTION = /RecursionError|MemoryError|call stack|memory/i, LARGE = 200;
/** An example that is shorter says nothing of the form that its strings have. */
const SHORTEST_EXAMPLE = 4;
/** The characters of one step. */
const READABLE = 120;

/** The steps of a longer case can show one difference in many ways, so only its kind counts. */
export function signatureOf({ judgement, call }: Row): string | undefined {
  if (judgement.status !== "differs") return undefined;
  return call.length > 1 ? judgement.kind : judgement.signature;
}

/** Each string that a case passes where examples pass others, with the nearest of those. */
function nearestExamples(steps: Case, menu: Menu): [text: string, example: string][] {
  return steps.flatMap((_, at) => {
    const { given, slots } = menu.open(steps, at);
    return slots.flatMap((slot): [string, string][] => {
      const text = valueAt(given, slot),
        real = slot.shown?.filter((it) => it.length >= SHORTEST_EXAMPLE);
      if (typeof text !== "string" || !real?.length) return [];
      const far = (example: string): number => distance(text, example);
      return [[text, real.reduce((best, it) => far(it) < far(best) ? it : best)]];
    });
  });
}

/** How far the strings of a case are from real examples. A witness near one convinces more. */
export function strangeness(steps: Case, menu: Menu): number {
  return nearestExamples(steps, menu).reduce((sum, pair) => sum + distance(...pair), 0);
}

/** Whether a row is a call that someone wrote, and short enough to be read as it is. */
export function isRealExample({ trials: [first], call }: Row): boolean {
  return first!.origin === "given" && first!.input.length <= READABLE * call.length;
}

/** Whether a side just ran out of stack or memory, at a size that would differ in another process. */
export function isAtCapacity({ call, trials }: Row): boolean {
  const large = caseText(call).length > LARGE ||
    atomsOf(call.flatMap(({ args }) => args)).some((atom) =>
      isNumber(atom) && Math.abs(toDouble(atom)) > LARGE
    );
  return large && trials.some(({ outcome }) =>
    outcome.kind === "crashed" ||
    (outcome.kind === "threw" && EXHAUSTION.test(`${outcome.error} ${outcome.message}`))
  );
}

export async function shrink(
  runner: Runner,
  witness: Row,
  menu: Menu,
  { timeoutMs, deadline, sameLines }: { timeoutMs: number; deadline: number; sameLines?: boolean },
): Promise<Row> {
  // A witness must not shrink into a difference that the change has declared.
  const traits = (row: Row): string =>
    `${!runner.differenceOf(row)} ${sameLines && row.trials.at(-1)!.ran}`;
  const isAlike = (row: Row): boolean => {
    const [found, known] = [row.judgement, witness.judgement];
    if (found.status !== "differs" || known.status !== "differs") return false;
    if (traits(row) !== traits(witness)) return false;
    if (witness.call.length === 1) return found.signature === known.signature;
    return found.kind === known.kind || (found.kind === "value" && !sameLines);
  };
  // Only a change has examples from the project's tests and docs.
  const nearExamples = runner.job.aim !== undefined;
  const isBetter = (a: Case, b: Case): boolean =>
    (a.length - b.length || (nearExamples && strangeness(a, menu) - strangeness(b, menu)) ||
      simplestFirst(a, b)) < 0;
  const tried = new Set<string>();
  let best = witness, stalls = 0;
  const mayGoOn = (): boolean =>
    tried.size < MOST_TRIES && stalls < MOST_STALLS && performance.now() < deadline;

  async function improved(): Promise<Row | undefined> {
    const keepsValues = nearExamples && isRealExample(witness);
    const examples = () => new Map(nearExamples ? nearestExamples(best.call, menu) : []);
    const simpler =
      (keepsValues ? fewerSteps(best.call) : simplerCases(best.call, menu, examples()))
        .filter((call) => call !== undefined)
        .filter((call) =>
          call.length > 0 && !tried.has(caseText(call)) && isBetter(call, best.call)
        );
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
        if (isAlike(row)) return row;
      }
    }
  }

  for (let next; (next = await improved());) best = next;
  return best;
}
