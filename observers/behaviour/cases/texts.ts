/** Strings, made of the words, characters and patterns at hand. */
import { spellNumber } from "../../../core/json/number.ts";
import { isNumber } from "../../../core/json/value.ts";
import { drawFloat, drawInteger, mutateInteger } from "./numbers.ts";
import { mutateSequence } from "./sequences.ts";
import type { Supply } from "./vocabulary.ts";

const COMMON = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789    aeiouzZ.,-_!?";
const RARE = [..."\n\t\"#$%&'()*+/:;<=>@[\\]^`{|}~éßİ٣中\u00a0😀"];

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

function drawWord(supply: Supply): string {
  const { random, vocabulary: { words }, nearby } = supply, roll = random.share();
  const known = roll < 0.45
    ? random.early(words)
    : roll < 0.6 && random.pick(nearby.filter((value) => typeof value === "string"));
  if (typeof known === "string") return known;
  if (roll > 0.88) return numeral(supply);
  return random.several(1 + random.low(7), () => drawCharacter(supply)).join("");
}

export function drawText(supply: Supply): string {
  const { random, vocabulary: { patterns } } = supply;
  if (patterns.length > 0 && random.chance(0.4)) return random.early(patterns)(random);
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

export function mutateText(text: string, supply: Supply): string {
  const { random } = supply, roll = random.share();
  if (roll < 0.5) return mutateCharacters(text, supply);
  if (roll < 0.6) return drawText(supply);
  if (roll < 0.63) return otherCase(text);
  if (roll < 0.78) {
    const change = (word: string): string => mutateCharacters(word, supply);
    return mutateSequence(text.split(" "), supply, () => drawWord(supply), change).join(" ");
  }
  // One run of digits or letters gives way to another, and what is between them stays.
  const tokens = text.match(/\d+|\p{L}+|[^]/gu) ?? [], at = random.between(0, tokens.length);
  if (roll < 0.86) return tokens.toSpliced(at, 0, drawWord(supply)).join("");
  const next = /^\d{1,30}$/.test(tokens[at] ?? "")
    ? `${mutateInteger(BigInt(tokens[at]!), supply)}`
    : drawWord(supply);
  return tokens.toSpliced(at, 1, next).join("");
}
