/** Strings, made of the words, characters and patterns at hand. */
import { spellNumber } from "../../../core/json/number.ts";
import { isNumber } from "../../../core/json/value.ts";
import { drawFloat, drawInteger, mutateInteger } from "./numbers.ts";
import { mutateSequence } from "./sequences.ts";
import type { Supply } from "./vocabulary.ts";

const COMMON = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789    aeiouzZ.,-_!?";
const RARE = [..."\n\t\"#$%&'()*+/:;<=>@[\\]^`{|}~éßİ٣中\u00a0😀"];
const NEAR_MISSES = [..."\n 0-A٣"];

function drawCharacter({ random, vocabulary: { alphabet, words }, reach }: Supply): string {
  const roll = random.share();
  if (roll < 0.5 && alphabet.length > 0) return random.pick(alphabet);
  if (roll < 0.75 && words.length > 0) return random.pick([...random.early(words)]);
  return random.pick(random.chance(0.2 * reach) ? RARE : COMMON);
}

function numeral(supply: Supply): string {
  const value = supply.random.chance(0.6) ? drawInteger(supply) : drawFloat(supply);
  return isNumber(value) ? spellNumber(value) : "0";
}

function drawLetters(supply: Supply): string {
  return supply.random.several(1 + supply.random.low(7), () => drawCharacter(supply)).join("");
}

function drawWord(supply: Supply): string {
  const { random, vocabulary: { words }, nearby } = supply, roll = random.share();
  const known = roll < 0.45
    ? random.early(words)
    : roll < 0.6 && random.pick(nearby.filter((value) => typeof value === "string"));
  if (typeof known === "string") return known;
  if (roll > 0.88) return numeral(supply);
  return drawLetters(supply);
}

export function tokensOf(text: string): string[] {
  return text.match(/\d+|\p{L}+|[^]/gu) ?? [];
}

/** `text` with a character that patterns often get wrong, at the end or between two of its parts. */
function withNearMiss(text: string, { random }: Supply): string {
  const tokens = tokensOf(text);
  return tokens.toSpliced(random.between(0, tokens.length), 0, random.early(NEAR_MISSES)).join("");
}

function drawMatch(supply: Supply): string {
  const { random, vocabulary: { patterns } } = supply, match = random.early(patterns)(random);
  return random.chance(0.2) ? withNearMiss(match, supply) : match;
}

/** A few of the source's own strings, as the marks between fields. */
function drawFields(supply: Supply): string {
  const { random, vocabulary: { words, patterns } } = supply;
  const field = (): string =>
    random.pick([patterns.length > 0 ? drawMatch : drawLetters, numeral, drawLetters])(supply);
  const marked = random.several(random.between(1, 3), () => field() + random.early(words));
  return marked.join("") + (random.chance(0.5) ? field() : "");
}

export function drawText(supply: Supply): string {
  const { random, vocabulary: { patterns, words } } = supply;
  if (words.length > 0 && random.chance(0.2)) return drawFields(supply);
  if (patterns.length > 0 && random.chance(0.4)) return drawMatch(supply);
  if (random.chance(0.6)) return drawWord(supply);
  return random.several(random.low(6), () => drawWord(supply)).join(random.pick([" ", " ", ""]));
}

function otherCase(text: string): string {
  return text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase();
}

function mutateCharacters(text: string, supply: Supply): string {
  const { random } = supply, own = [...text];
  const draw = (): string => random.chance(0.4) && random.pick(own) || drawCharacter(supply);
  const change = (character: string): string => {
    if (random.chance(0.6)) return random.chance(0.5) ? otherCase(character) : draw();
    const code = character.codePointAt(0)! + random.pick([-1, 1]);
    return code >= 32 && code < 127 ? String.fromCharCode(code) : draw();
  };
  return mutateSequence(own, supply, draw, change).join("");
}

function withOtherNumber(text: string, supply: Supply): string | undefined {
  const { random } = supply, found = random.pick([...text.matchAll(/\d{1,30}/g)]);
  if (found === undefined) return undefined;
  const { 0: digits, index } = found;
  const next = random.chance(0.15)
    ? "0".repeat(random.between(1, 3)) + digits
    : mutateInteger(BigInt(digits), supply);
  return text.slice(0, index) + next + text.slice(index + digits.length);
}

export function mutateText(text: string, supply: Supply): string {
  const { random } = supply;
  const renumbered = random.chance(0.2) && withOtherNumber(text, supply), roll = random.share();
  if (renumbered) return renumbered;
  if (roll < 0.18 && supply.vocabulary.patterns.length > 0) {
    return roll < 0.08 ? withNearMiss(text, supply) : drawMatch(supply);
  }
  if (roll < 0.5) return mutateCharacters(text, supply);
  if (roll < 0.6) return drawText(supply);
  if (roll < 0.63) return otherCase(text);
  if (roll < 0.78) {
    const change = (word: string): string => mutateCharacters(word, supply);
    return mutateSequence(text.split(" "), supply, () => drawWord(supply), change).join(" ");
  }
  // One run of digits or letters gives way to another, and what is between them stays.
  const tokens = tokensOf(text), at = random.between(0, tokens.length);
  const next = random.pick([drawWord, drawWord, numeral])(supply);
  return tokens.toSpliced(at, roll < 0.86 ? 0 : 1, next).join("");
}
