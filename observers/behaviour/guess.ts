/** Where no hint, default or example shows a type: tries the catalogue, and keeps what the first side accepts. */
import { canonicalText } from "../../core/json/writer.ts";
import type { Outcome } from "../../core/replay/outcome.ts";
import { type Case, tagOf } from "../../core/replay/value.ts";
import type { Shape } from "./drivers/mod.ts";
import { edgesOf, GUESSES } from "./inputs/edges.ts";
import { ordinaryCase } from "./inputs/catalogue.ts";
import { merged, optionsOf } from "./inputs/shapes.ts";
import { type Slot, withValue } from "./inputs/signature.ts";
import { generatedQuestion, type Runner } from "./runner.ts";

const TRIES = 6, MOST_COMBINATIONS = 64, MOST_KEPT = 2;

/** Whether a side says that an argument is of the wrong type. */
export function isTypeError(outcome: Outcome): boolean {
  return outcome.kind === "threw" && ["TypeError", "AttributeError"].includes(outcome.error);
}

/** JavaScript accepts anything, and answers nonsense with `NaN` or `undefined`. */
function sense(outcomes: Outcome[]): number {
  const values = outcomes.flatMap((outcome) => outcome.kind === "returned" ? [outcome] : []);
  const sound = values.filter(({ value }) => !["float", "undefined"].includes(tagOf(value)!));
  const different = new Set(sound.map((outcome) => canonicalText(outcome))).size;
  const mistyped = outcomes.filter(isTypeError).length;
  return values.length && Math.max(1, values.length + sound.length + different - 3 * mistyped);
}

/** Whether the type is unknown, or that of its items is, as when the only example is `[]`. */
function hasHole(shape: Shape): boolean {
  return optionsOf(shape).some((option) =>
    option.kind === "any" || (option.kind === "list" && hasHole(option.of))
  );
}

function filled(shape: Shape, guess: Shape): Shape {
  const open = optionsOf(shape).find(hasHole);
  return open?.kind === "list" ? { ...open, of: filled(open.of, guess) } : guess;
}

/** The same guess for all of `count` arguments, then one of them apart. */
function combinations(count: number): Shape[][] {
  const alike = GUESSES.map((shape) => Array<Shape>(count).fill(shape));
  const mixed = alike.slice(0, count > 1 ? 5 : 0).flatMap((shapes) =>
    GUESSES.slice(0, 5).filter((other) => other !== shapes[0])
      .flatMap((other) => shapes.map((_, at) => shapes.with(at, other)))
  );
  return [...alike, ...mixed].slice(0, MOST_COMBINATIONS);
}

async function bestShapes(
  runner: Runner,
  slots: Slot[],
  open: Slot[],
  base: Case,
  timeoutMs: number,
): Promise<Shape[][]> {
  const scored: { shapes: Shape[]; score: number }[] = [];
  let stalls = 0;
  for (const shapes of combinations(open.length)) {
    const questions = Array.from(
      { length: TRIES },
      (_, turn) =>
        generatedQuestion(open.reduce((call, slot, at) => {
          const edges = edgesOf(filled(slot.shape, shapes[at]!));
          return withValue(call, slots, slot, edges[(turn * (at + 1)) % edges.length]!);
        }, base)),
    );
    const obstacles = await runner.obstacles(questions);
    const cases = questions.filter((_, at) => !obstacles[at]).map(({ call }) => call);
    const answers = await runner.call(0, cases, { timeoutMs, maxStalls: 1 });
    scored.push({ shapes, score: sense(answers.map(({ outcome }) => outcome)) });
    if (answers.length < cases.length && ++stalls === GUESSES.length) break;
  }
  scored.sort((a, b) => b.score - a.score);
  return scored.slice(0, MOST_KEPT).filter(({ score }) => score > 0.8 * scored[0]!.score)
    .map(({ shapes }) => shapes);
}

/** `slots`, with a guess for each whose type is unknown. */
export async function withGuesses(
  runner: Runner,
  given: Slot[],
  examples: Case[],
  timeoutMs: number,
): Promise<Slot[]> {
  const unknown = given.filter(({ shape }) => hasHole(shape));
  const required = unknown.filter(({ optional }) => !optional);
  let slots = given;
  for (const open of [required, ...unknown.filter((slot) => slot.optional).map((slot) => [slot])]) {
    const base = ordinaryCase(slots, examples);
    if (open.length === 0 || base === undefined) continue;
    const best = await bestShapes(runner, slots, open, base, timeoutMs);
    slots = slots.map((slot) => {
      const at = open.indexOf(slot);
      return at < 0 ? slot : {
        ...slot,
        shape: merged([...best.map((shapes) => filled(slot.shape, shapes[at]!)), slot.shape]),
      };
    });
  }
  return slots;
}
