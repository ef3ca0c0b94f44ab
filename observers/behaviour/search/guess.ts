/** Where no hint, default or example shows a type: tries the catalogue, and keeps what the first side accepts. */
import { canonicalText } from "../../../core/json/writer.ts";
import { isTypeError } from "../../../core/replay/answers.ts";
import type { Outcome } from "../../../core/replay/outcome.ts";
import type { Case } from "../../../core/replay/steps.ts";
import { tagOf } from "../../../core/replay/value.ts";
import type { Shape } from "../workers/mod.ts";
import { canMake, edgesOf, GUESSES } from "../cases/edges.ts";
import { ordinaryCase } from "../cases/catalogue.ts";
import type { Menu } from "../cases/menu.ts";
import { distinct } from "../cases/parts.ts";
import { ANY, isUnknown, merged, optionsOf, shapeOf } from "../cases/shapes.ts";
import { type Slot, withValue } from "../cases/signature.ts";
import { generatedQuestion, type Runner } from "./runner.ts";

const TRIES = 6, MOST_COMBINATIONS = 64, MOST_COVERED = 6;
/** A guess that is this near the best wins if it is the more usual type. */
const NEAR = 0.9;
const PLURAL = /[^su]s$|list|lst|arr/i;
const CALLBACK = /^(fn|cb|func|hook)$|(callback|handler|listener|subscriber)$/i;
const FILE = /path|file|^(src|dst|dest|source|target|out(put)?)$/i;

/**
 * JavaScript accepts anything, and answers nonsense with `NaN` or `undefined`. Python makes text of
 * a function that it did not expect, with its address.
 */
function plausibility(outcomes: Outcome[]): number {
  const values = outcomes.flatMap((outcome) => outcome.kind === "returned" ? [outcome] : [])
    .filter(({ value }) => !/ at 0x/i.test(canonicalText(value)));
  const sound = values.filter(({ value }) => !["float", "undefined"].includes(tagOf(value)!));
  const different = new Set(sound.map((outcome) => canonicalText(outcome))).size;
  const mistyped = outcomes.filter(isTypeError).length;
  return values.length && Math.max(1, values.length + sound.length + different - 3 * mistyped);
}

/** A callback that is only stored takes any value, so only its name can show what it is. */
export function callbackFor({ name = "", shape }: Slot): Shape | undefined {
  return isUnknown(shape) && CALLBACK.test(name) ? { kind: "function", returns: ANY } : undefined;
}

/** Whether the type is unknown, or that of its items is, as when the only example is `[]`. */
function hasHole(shape: Shape): boolean {
  return optionsOf(shape).some((option) =>
    (option.kind === "any" && isUnknown(shape)) || (option.kind === "list" && hasHole(option.of))
  );
}

function filled(shape: Shape, guess: Shape): Shape {
  const open = optionsOf(shape).find(hasHole);
  return open?.kind === "list" ? { ...open, of: filled(open.of, guess) } : guess;
}

/** The same guess for all of `count` arguments, then one of them apart. `objects` are further guesses. */
function combinations(count: number, objects: Shape[]): Shape[][] {
  const alike = [...GUESSES, ...objects].map((shape) => Array<Shape>(count).fill(shape));
  const mixed = alike.slice(0, count > 1 ? 5 : 0).flatMap((shapes) =>
    GUESSES.slice(0, 5).filter((other) => other !== shapes[0])
      .flatMap((other) => shapes.map((_, at) => shapes.with(at, other)))
  );
  return [...alike, ...mixed].slice(0, MOST_COMBINATIONS);
}

/** The objects that a case makes, each with arguments of the types that it has there. */
function objectsIn(steps: Case): Shape[] {
  return steps.flatMap(({ call, args, kwargs = {} }): Shape[] => {
    const named = Object.entries(kwargs)
      .map(([name, value]) => ({ name, shape: shapeOf(value), optional: false }));
    return call ? [{ kind: "made", call, args: args.map((it) => shapeOf(it)), kwargs: named }] : [];
  });
}

interface Guess {
  shapes: Shape[];
  cases: Case[];
  score: number;
  /** Set if head takes no value of these types. */
  mistyped: boolean;
}

async function scored(
  runner: Runner,
  casesOf: (shapes: Shape[]) => Case[],
  open: Slot[],
  tried: Shape[][],
  timeoutMs: number,
): Promise<Guess[]> {
  const guesses: Guess[] = [], hasCallback = open.some(callbackFor);
  let stalls = 0;
  for (const shapes of tried) {
    const all = casesOf(shapes), obstacles = await runner.obstacles(all.map(generatedQuestion));
    const asked = all.filter((_, at) => !obstacles[at]);
    const [answers = [], ...others] = await Promise.all(
      runner.sides.slice(0, runner.job.aim || hasCallback ? 2 : 1).map((_, side) =>
        runner.call(side, asked, { timeoutMs, maxStalls: 1 })
      ),
    );
    const mistyped = others.some((all) =>
      all.length > 0 && all.every(({ outcome }) => outcome.kind !== "returned") &&
      (hasCallback || all.some(({ outcome }) => isTypeError(outcome)))
    );
    const cases = asked.filter((_, at) => answers[at]?.outcome.kind === "returned");
    guesses.push({
      shapes,
      cases,
      mistyped,
      score: plausibility(answers.map(({ outcome }) => outcome)),
    });
    if (answers.length < asked.length && ++stalls === GUESSES.length) break;
  }
  // A string can be walked and indexed as a list can, so the name breaks the tie.
  const named = ({ shapes }: Guess): number =>
    open.filter(({ name = "" }, at) => PLURAL.test(name) && shapes[at]!.kind === "list").length;
  // A type that base merely puts up with is one that no caller passes, if head takes another.
  const taken = guesses.filter(({ score }) => score > 0),
    both = taken.filter(({ mistyped }) => !mistyped);
  const likely = both.length > 0 && !hasCallback ? both : taken,
    best = NEAR * Math.max(...likely.map(({ score }) => score));
  return likely
    .sort((a, b) => Math.min(b.score, best) - Math.min(a.score, best) || named(b) - named(a));
}

/**
 * The best guess, and any other that the function has lines of its own for. `a + b` is not tried on
 * strings. `withCallbacks` comes first, and does not take the place of the best.
 */
async function worthKeeping(
  runner: Runner,
  guesses: Guess[],
  withCallbacks: Guess[],
  tried: number,
  timeoutMs: number,
): Promise<Guess[]> {
  const kept: Guess[] = [];
  // Python objects to a wrong type, so a function that took every one is meant for them all.
  const generic = runner.sides[0]!.implementation.language === "python" &&
    guesses.every(({ cases }) => cases.length === TRIES) && guesses.length === tried;
  for (const guess of [...withCallbacks, ...guesses.slice(0, MOST_COVERED)]) {
    const answers = await runner.call(0, guess.cases, { timeoutMs, maxStalls: 1, coverage: true });
    const cases = guess.cases.filter((_, at) => answers[at]?.reached?.length);
    const isLikely = (generic || kept.length <= withCallbacks.length) &&
      !(guess.mistyped && withCallbacks.length > 0 && kept.length > 0);
    if (isLikely || cases.length > 0) kept.push({ ...guess, cases });
  }
  return kept;
}

/** Lets each string that is named like a file be one, if the ordinary case looks for a file. */
export async function guessFiles(
  runner: Runner,
  menu: Menu,
  examples: Case[],
  timeoutMs: number,
): Promise<void> {
  const mayBeFile = ({ name = "", shape }: Slot): boolean =>
    FILE.test(name) && optionsOf(shape).some(({ kind }) => kind === "string" || kind === "any");
  const base = menu.slots.some(mayBeFile) && ordinaryCase(menu, examples),
    main = base && menu.openMain(base);
  const named = main && main.with(
    menu.slots.filter(mayBeFile).reduce(
      (so, it) => withValue(so, menu.slots, it, "ab"),
      main.given,
    ),
  );
  if (!named || (await runner.obstacles([generatedQuestion(named)]))[0]) return;
  const [answer] = await runner.call(0, [named], { timeoutMs });
  if (
    !/"(FileNotFoundError|NotFound)"|ENOENT|tried to write a file/.test(
      canonicalText(answer!.outcome),
    )
  ) return;
  const shape: Shape = { kind: "path", class: "str" };
  menu.slots = menu.slots.map((slot) => mayBeFile(slot) ? { ...slot, shape } : slot);
}

/** Gives the menu a guess for each type that is unknown. Gives the tries that reached new lines. */
export async function guessTypes(
  runner: Runner,
  menu: Menu,
  examples: Case[],
  timeoutMs: number,
): Promise<Case[]> {
  const unknown = menu.slots.filter(({ shape }) => hasHole(shape)), novel: Case[] = [];
  const required = unknown.filter(({ optional }) => !optional);
  // A function that looks its argument up answers no string but those that its source names.
  const words = (runner.job.aim?.literals ?? []).filter((literal) => typeof literal === "string")
    .slice(0, TRIES / 2);
  for (const open of [required, ...unknown.filter((slot) => slot.optional).map((slot) => [slot])]) {
    const { slots } = menu, base = ordinaryCase(menu, examples), main = base && menu.openMain(base);
    if (open.length === 0 || main === undefined) continue;
    const casesOf = (shapes: Shape[]): Case[] =>
      Array.from({ length: TRIES }, (_, turn) =>
        open.reduce((call, slot, at) => {
          const shape = filled(slot.shape, shapes[at]!);
          const edges = [...shape.kind === "string" ? words : [], ...edgesOf(shape)];
          return withValue(call, slots, slot, edges[(turn + turn * at % 5) % edges.length]!);
        }, main.given)).map((given) => main.with(given)!);
    // What takes one of the project's objects may take another of the kind.
    const objects = [...slots.flatMap(({ shape }) => optionsOf(shape)), ...objectsIn(base!)]
      .filter((it) => it.kind === "made" && canMake(it)).slice(0, 1);
    menu.hasObjects ||= objects.length > 0;
    const tried = combinations(open.length, objects);
    const withCallbacks = distinct(
      tried.map((shapes) => shapes.map((shape, at) => callbackFor(open[at]!) ?? shape)),
    ).slice(0, open.some(callbackFor) ? GUESSES.length : 0);
    const guesses = await scored(runner, casesOf, open, [...withCallbacks, ...tried], timeoutMs);
    const usual = guesses.filter(({ shapes }) => tried.includes(shapes));
    const best = guesses.filter((guess) => !usual.includes(guess)).slice(0, 1);
    const kept = await worthKeeping(runner, usual, best, tried.length, timeoutMs);
    novel.push(...kept.flatMap(({ cases }) => cases));
    menu.slots = slots.map((slot) => {
      const at = open.indexOf(slot);
      if (at < 0) return slot;
      const shapes = kept.map((guess) => filled(slot.shape, guess.shapes[at]!));
      const tookNoGuess = slot.optional && kept.length === 0;
      return { ...slot, shape: merged([...shapes, slot.shape]), tookNoGuess };
    });
  }
  return novel;
}
