/** What the sources and the examples suggest: numbers, boundaries, words and patterns. */
import { isNumber, toDouble } from "../../../core/json/value.ts";
import { type Case, valuesOf } from "../../../core/replay/steps.ts";
import type { Value } from "../../../core/replay/value.ts";
import type { Description } from "../workers/mod.ts";
import { atomsOf, spelledBy } from "./parts.ts";
import { samplerOf } from "./patterns.ts";
import type { Random } from "./random.ts";

export interface Vocabulary {
  /** Each list starts with the likeliest: what only some of the sources hold. */
  numbers: number[];
  words: string[];
  /** The numbers at which behaviour may turn: the literals' powers, and the usual limits. */
  boundaries: number[];
  /** The characters of the examples. */
  alphabet: string[];
  /** The strings of the sources that could be the keys of an options object. */
  names: Set<string>;
  /** The uses of each argument, field and method in the change or the examples. */
  mentioned: Map<string | undefined, string[]>;
  patterns: ((random: Random) => string)[];
}

/** All that drawing or mutating a value depends on. */
export interface Supply {
  random: Random;
  vocabulary: Vocabulary;
  /** From 0 to 1 as the sweep goes on. Small inputs come first, since they are quick and read well. */
  reach: number;
  /** The atoms and the lengths in the case at hand, as arguments often have to match each other. */
  nearby: Value[];
}

/** One of `items`, and half the time one that is mentioned, if any is. */
export function favoured<T>(
  items: T[],
  nameOf: (item: T) => string | undefined,
  supply: Supply,
): T {
  const { random, vocabulary: { mentioned } } = supply;
  const likely = items.flatMap((item) => mentioned.get(nameOf(item))?.map(() => item) ?? []);
  return random.pick(likely.length > 0 && random.chance(0.5) ? likely : items);
}

const MOST_WORDS = 400, LONGEST_WORD = 80, MOST_BASES = 12, MOST_CODES = 8;
/** A parser that calls one of these spells its characters as numbers. */
const READS_CODES = /^(charCodeAt|codePointAt|ord)$/;
const USUAL_LIMITS = [
  ...Array.from({ length: 18 }, (_, power) => Number(`1e${power + 1}`)),
  ...[7, 8, 16, 31, 32, 53, 63, 64].map((bits) => Number(1n << BigInt(bits))),
];

function differingFirst<T>(lists: T[][]): T[] {
  const sets = lists.map((list) => new Set(list)), all = [...new Set(lists.flat())];
  const shared = (item: T): number => +sets.every((set) => set.has(item));
  return all.sort((a, b) => shared(a) - shared(b));
}

function boundariesOf(numbers: number[]): number[] {
  const bases = numbers.filter((number) => Number.isInteger(number) && number >= 8);
  const powers = bases.slice(0, MOST_BASES).flatMap((base) => {
    const found = [base];
    while (found.length < 11 && found.at(-1)! * base < 1e34) found.push(found.at(-1)! * base);
    return found;
  });
  return [...new Set([...powers, ...USUAL_LIMITS])].filter(Number.isFinite);
}

export function vocabularyOf(
  descriptions: Description[],
  examples: Case[],
  mentions: string[] = [],
): Vocabulary {
  const literals = differingFirst(
    descriptions.map(({ literals }) =>
      literals.flatMap(atomsOf).map((atom) => isNumber(atom) ? toDouble(atom) : spelledBy(atom))
    ),
  );
  const patterns = differingFirst(descriptions.map(({ patterns }) => patterns));
  const shown = examples.flat().flatMap(valuesOf)
    .flatMap((value) => atomsOf(value ?? null)).map(spelledBy);
  const texts = (values: Value[]): string[] => values.filter((value) => typeof value === "string");
  const numbers = literals.filter((value) => Number.isFinite(value)) as number[];
  const methods = new Set(examples.flat().flatMap(({ method }) => method ?? []));
  const codes = mentions.some((name) => READS_CODES.test(name))
    ? numbers.filter((it) => Number.isInteger(it) && it > 8 && it < 127).slice(0, MOST_CODES)
    : [];
  const words = [
    ...String.fromCharCode(...codes),
    ...texts(literals).filter((text) => !patterns.includes(text)),
    ...texts(shown).flatMap((text) => [text, ...text.split(/\s+/)]),
  ];
  return {
    numbers,
    words: [...new Set(words)].filter(({ length }) => length > 0 && length <= LONGEST_WORD)
      .slice(0, MOST_WORDS),
    boundaries: boundariesOf(numbers),
    alphabet: [...new Set(texts(shown).join(""))],
    names: new Set(texts(literals).filter((text) => /^[a-z_]\w*$/i.test(text))),
    mentioned: Map.groupBy([...mentions, ...methods], (name) => name),
    patterns: patterns.map(samplerOf),
  };
}
