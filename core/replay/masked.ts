/** A recording with its secrets masked. What was equal stays equal, and what differed still differs. */

import { isObject, type JsonObject } from "../json/value.ts";
import { same } from "../json/writer.ts";
import { isSecret } from "../secrets/names.ts";
import { maskOf, type Scrub, scrubberOf } from "../secrets/scrub.ts";
import type { CorpusEntry } from "./corpus.ts";
import type { Pin, Recording, Trial } from "./model.ts";
import type { Outcome } from "./outcome.ts";
import { caseText, parseCase } from "./steps.ts";
import type { Value } from "./value.ts";

/** The same shape with each string masked. `name` is the key that `value` stands under. */
function masked<T>(given: T, scrub: Scrub, name = ""): T {
  const value = given as Value;
  if (name === "$") return given;
  if (typeof value === "string") {
    const text = scrub(value);
    return (text === value && isSecret(name, value) ? maskOf(value) : text) as T;
  }
  if (Array.isArray(value)) return value.map((item) => masked(item, scrub)) as T;
  if (!isObject(value)) return given;
  if (value.$ === "bytes") {
    const text = (value.v as string).replace(
      /../g,
      (hex) => String.fromCharCode(parseInt(hex, 16)),
    );
    const hexOf = (byte: string): string => byte.charCodeAt(0).toString(16).padStart(2, "0");
    return { ...value, v: masked(text, scrub, name).replace(/[^]/g, hexOf) } as T;
  }
  // The reader's objects have no prototype, so that any key is a member like the others.
  const copy: JsonObject = Object.create(Object.getPrototypeOf(value));
  for (const [key, member] of Object.entries(value)) copy[scrub(key)] = masked(member, scrub, key);
  return copy as T;
}

function maskedInput(input: string, scrub: Scrub): string {
  // Most inputs are numbers, and need not be read again.
  return input.includes('"') ? caseText(masked(parseCase(input), scrub)) : input;
}

export function maskedTrial<T extends Partial<Trial>>(trial: T, scrub: Scrub): T {
  const { input, pin, outcome, reruns } = trial;
  const mask = (each: Outcome): Outcome => ({ ...masked(each, scrub), kind: each.kind } as Outcome);
  return {
    ...trial,
    ...input !== undefined && { input: maskedInput(input, scrub) },
    ...pin?.expected && { pin: { ...pin, expected: mask(pin.expected) } },
    ...outcome && { outcome: mask(outcome) },
    ...reruns && { reruns: reruns.map(mask) },
  };
}

export function maskedRecording({ functions, ...rest }: Recording, scrub: Scrub): Recording {
  return {
    ...masked(rest, scrub),
    side: { ...rest.side, name: scrub(rest.side.name) },
    functions: functions.map(({ trials, ...subject }) => ({
      ...masked(subject, scrub),
      trials: trials.map((trial) => maskedTrial(trial, scrub)),
    })),
  };
}

/**
 * What a corpus can keep of `entries`. A masked input could not be run again. An outcome is kept only
 * if it shows its own secrets, since a later run may not know those that this one does.
 */
export function maskedEntries(entries: CorpusEntry[], scrub: Scrub): CorpusEntry[] {
  const unaided = scrubberOf();
  return entries.filter(({ input }) => maskedInput(input, scrub) === input).map((entry) => {
    const expected = masked(entry.expected, scrub);
    const lasts = expected && same(expected, masked(entry.expected!, unaided));
    return { ...entry, protects: scrub(entry.protects), expected: lasts ? expected : undefined };
  });
}

/** `pin` expecting the one of `outcomes` that it was masked from, so that a search can compare them. */
export function unmaskedPin(pin: Pin, outcomes: Outcome[]): Pin {
  const { expected } = pin;
  if (!expected) return pin;
  const original = outcomes.find((outcome) => same(masked(outcome, scrubberOf()), expected));
  return { ...pin, expected: original ?? expected };
}
