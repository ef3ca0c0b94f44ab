/** The cases that are too important to leave to chance: one argument at an edge, the others ordinary. */
import { float } from "../../../core/json/value.ts";
import type { Arguments, Case } from "../../../core/replay/steps.ts";
import type { Value } from "../../../core/replay/value.ts";
import type { Shape } from "../workers/mod.ts";
import { edgesOf } from "./edges.ts";
import type { Menu } from "./menu.ts";
import { integer } from "./numbers.ts";
import { optionsOf } from "./shapes.ts";
import { requiredArguments, type Slot, valueAt, withValue } from "./signature.ts";
import type { Supply } from "./vocabulary.ts";

const MOST_LITERALS = 60, MATCHES = 100, LONGEST = 20_000;

function varied(base: Arguments, slots: Slot[], valuesFor: (slot: Slot) => Value[]): Arguments[] {
  return slots
    .flatMap((slot) => valuesFor(slot).map((value, turn) => ({ slot, value, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ slot, value }) => withValue(base, slots, slot, value));
}

/** The first example that calls the function itself, or else a call with the first edge of each type. */
export function ordinaryCase(menu: Menu, examples: Case[]): Case | undefined {
  const given = requiredArguments(menu.slots, ({ shape }) => edgesOf(shape)[0]!);
  return examples.find((it) => menu.openMain(it)) ?? (given && menu.caseOf(given));
}

export function edgeCases(slots: Slot[], base: Arguments): Arguments[] {
  const allAtEdge = [1, 2, 3].flatMap((turn) =>
    requiredArguments(slots, ({ shape }) => edgesOf(shape)[turn] ?? edgesOf(shape)[0]!) ?? []
  );
  return [base, ...varied(base, slots, ({ shape }) => edgesOf(shape)), ...allAtEdge];
}

function landmarks(
  { kind }: Shape,
  old: Value | undefined,
  { vocabulary, random }: Supply,
): Value[] {
  const literals = vocabulary.numbers.slice(0, MOST_LITERALS);
  const marks = [...new Set([...literals, ...vocabulary.boundaries])]
    .sort((a, b) => Math.abs(a) - Math.abs(b));
  if (kind === "int") {
    return marks.flatMap((mark) =>
      [0n, -1n, 1n].map((by) => integer(BigInt(Math.trunc(mark)) + by))
    );
  }
  if (kind === "float") {
    return marks.flatMap((mark) => [mark, mark - 0.1, mark * 0.99999, -mark])
      .map((value) => float(Number(value.toPrecision(15)))).filter((value) => value !== Infinity);
  }
  const lengths = marks.filter((mark) =>
    literals.includes(mark) && Number.isInteger(mark) && mark > 3 && mark <= LONGEST
  ).flatMap((mark) => [mark, mark + 1]);
  if (kind === "string") {
    const long = lengths.flatMap((length) => ["1".repeat(length), "a".repeat(length)]);
    const { patterns, words } = vocabulary;
    const matches = random.several(
      patterns.length && MATCHES,
      () => random.early(patterns)(random),
    );
    return [...long, ...random.shuffled([...matches, ...words.slice(0, MOST_LITERALS)])];
  }
  if (kind !== "list" || !Array.isArray(old) || old.length === 0) return [];
  return lengths.filter((length) => length <= LONGEST / 10)
    .map((length) => Array.from({ length }, (_, at) => old[at % old.length]!));
}

/** Each literal and boundary of the sources with its neighbours, as a value and as a length. Small ones come first. */
export function landmarkCases(slots: Slot[], base: Arguments, supply: Supply): Arguments[] {
  return varied(base, slots, (slot) =>
    optionsOf(slot.shape)
      .flatMap((shape) =>
        landmarks(shape, valueAt(base, slot), supply).map((value, turn) => ({ value, turn }))
      )
      .sort((a, b) => a.turn - b.turn).map(({ value }) => value));
}
