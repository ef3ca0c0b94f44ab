/**
 * `core/secrets/` masks secrets where they stand, and leaves every other character and line break
 * alone. Equal secrets get one mask and different ones get different masks, so that masked texts
 * compare as the texts themselves did.
 */

import { pbkdf2Sync } from "node:crypto";
import { toBytes } from "../json/encoding.ts";
import { secretsIn, type SecretSpan } from "./find.ts";
import type { KnownSecret } from "./known.ts";
import { looksRandom } from "./names.ts";

/** `path` is the file that the text is, if it is one. */
export type Scrub = (text: string, path?: string) => string;

export const MASK = /\[masked:[\da-f]+\]/;

/** So much of a random secret is masked even without the rest, as when a message was cut short. */
const PIECE = 16;
const RUNS = new RegExp(String.raw`[\w+/=.:~-]{${PIECE},}`, "g");
const SLOW_ROUNDS = 10_000;

/** A tag that is the same in every run. A secret that could be guessed gets a slow digest. */
function digestTag(secret: string): string {
  const rounds = looksRandom(secret) ? 1 : SLOW_ROUNDS;
  return pbkdf2Sync(secret, "crosscheck.mask", rounds, 5, "sha256").toString("hex");
}

/** Tags that say nothing of their secrets, for texts that are not compared with another run's. */
export function countingTags(): () => string {
  let count = 0;
  return () => `${++count}`;
}

export function maskOf(secret: string): string {
  return `[masked:${digestTag(secret)}]`;
}

/** The ways in which a program writes `value`: as it is, in JSON, in a URL and in base 64. */
function spellings(value: string): string[] {
  const base64 = btoa(Array.from(toBytes(value), (byte) => String.fromCharCode(byte)).join(""))
    .replace(/=+$/, "");
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
    base64,
  ];
}

/** Gives what finds `known` in a text. */
export function finderOf(known: KnownSecret[]): (text: string) => Generator<SecretSpan> {
  const pieces = new Set<string>();
  // Each text to look for, with how much of its start is no secret.
  const wanted = new Map<string, number>();
  for (const { value, after } of known) {
    if (after !== undefined) wanted.set(after + value, after.length);
    else for (const spelling of spellings(value)) wanted.set(spelling, 0);
    if (!looksRandom(value)) continue;
    wanted.delete(value);
    for (let at = 0; at + PIECE <= value.length; at++) {
      pieces.add(value.slice(at, at + PIECE).toLowerCase());
    }
  }
  return function* (text): Generator<SecretSpan> {
    for (const [whole, skipped] of wanted) {
      for (let at = text.indexOf(whole); at >= 0; at = text.indexOf(whole, at + whole.length)) {
        yield [at + skipped, at + whole.length];
      }
    }
    for (const { index, 0: run } of pieces.size > 0 ? text.matchAll(RUNS) : []) {
      const lower = run.toLowerCase();
      for (let at = 0; at + PIECE <= run.length; at++) {
        if (pieces.has(lower.slice(at, at + PIECE))) yield [index + at, index + at + PIECE];
      }
    }
  };
}

/** In order, with those that overlap joined. */
function merged(spans: SecretSpan[]): SecretSpan[] {
  const result: SecretSpan[] = [];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

/** Masks `known`, and whatever a text itself shows to be a secret. */
export function scrubberOf(known: KnownSecret[] = [], tagOf = digestTag): Scrub {
  const findKnown = finderOf(known);
  const tags = new Map<string, string>();
  return (text, path) => {
    let result = "";
    let done = 0;
    // `texts.map(scrub)` passes an index, which is no path.
    const found = secretsIn(text, typeof path === "string" ? path : undefined);
    for (const [start, end] of merged([...findKnown(text), ...found])) {
      const secret = text.slice(start, end);
      if (!tags.has(secret)) tags.set(secret, tagOf(secret));
      result += `${text.slice(done, start)}[masked:${tags.get(secret)}]`;
      done = end;
    }
    return result + text.slice(done);
  };
}
