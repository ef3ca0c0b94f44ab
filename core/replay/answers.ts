/** Compares two answers to one case: their values or errors, and all else that the calls did. */
import type { Edition } from "../edition.ts";
import { same } from "../json/writer.ts";
import { type Ladder, lostInTranslation, rungOf, sameButForType, tooNearZero } from "./ladder.ts";
import { areForeign } from "./languages.ts";
import { type Rung, RUNGS, type Trial } from "./model.ts";
import type { CallAnswer, Outcome } from "./outcome.ts";
import { atParting, withSharedMembers } from "./parting.ts";
import { withoutPrivateState } from "./private_state.ts";
import { parseCase } from "./steps.ts";
import { isPartial, tagOf, type Value } from "./value.ts";

/** The kinds of difference, most telling first. */
export const KINDS = [
  "value",
  "unexpected",
  "arguments",
  "effects",
  "state",
  "printed",
  "type",
  "throws",
  "crashes",
  "hangs",
  "accepts",
  "error",
  "refuses",
  "unsteady",
] as const;
export type DifferenceKind = typeof KINDS[number];

/** Two answers agree at a rung, differ, or cannot be compared. */
export type Likeness = { rung: Rung } | { kind: DifferenceKind } | { reason?: string };

/** No code rejects an input with one of these: a name is misspelt, or was not imported. */
const UNDEFINED_NAME = /^(NameError|UnboundLocalError|ReferenceError)$/;

const OTHER_ERRORS = "the sides threw different exceptions on a generated input";
const LAYOUT_CHANGED = "an object's fields are laid out otherwise at head";
const NEAR_ZERO = "the numbers are too near zero to tell a difference from rounding";
const PARTIAL = "the sides agree as far as can be seen, but a part was cut short or is no data";
export const OTHER_DRAWS = "the sides draw random numbers in different ways";

/** How the answers of two sides are compared. */
export type PairRules = Ladder & { edition: Edition };

type Threw = Extract<CallAnswer, { kind: "threw" }>;

/** Whether the runtime, and not the project, says that an argument is of the wrong type. */
export function isTypeError(outcome: Outcome): boolean {
  return outcome.kind === "threw" && !outcome.own &&
    ["TypeError", "AttributeError"].includes(outcome.error);
}

export function looser(a: Rung, b: Rung): Rung {
  return RUNGS.indexOf(a) < RUNGS.indexOf(b) ? b : a;
}

function compareEffects(a: CallAnswer, b: CallAnswer, input: string, ladder: Ladder): Likeness {
  let rung: Rung | undefined = "exact";
  if (a.args || b.args || a.kwargs || b.kwargs) {
    const before = parseCase(input).at(-1)!;
    const after = ({ args = before.args, kwargs = before.kwargs ?? {} }: typeof a): Value => ({
      args: { ...args } as Value,
      kwargs: { $: "object", class: "", v: kwargs },
    });
    rung = rungOf(after(a), after(b), ladder);
    if (rung === undefined) return { kind: "arguments" };
  }
  if (a.effects || b.effects || a.results) {
    const earlier = rungOf(a.results ?? [], b.results ?? [], ladder)!;
    const effects = rungOfEffects(a, b, ladder);
    const state = rungOf(a.objects ?? {}, b.objects ?? {}, ladder);
    if (!effects || !state) return { kind: effects ? "state" : "effects" };
    rung = [earlier, effects, state].reduce(looser, rung);
  }
  return (a.printed ?? "") === (b.printed ?? "") ? { rung } : { kind: "printed" };
}

/** No two languages log alike. The order of effects counts even where that of items does not. */
function rungOfEffects(a: CallAnswer, b: CallAnswer, ladder: Ladder): Rung | undefined {
  const isForeign = areForeign(...ladder.languages);
  const [x, y] = [a, b].map(({ effects = [] }) => ({
    ...effects.filter((it) => !isForeign || !Object.hasOwn(Object(it), "logged")),
  }));
  return rungOf(x as Value, y as Value, ladder);
}

function compareErrors(a: Threw, b: Threw, { input, origin }: Trial, ladder: PairRules): Likeness {
  if (areForeign(...ladder.languages)) return { rung: "exact" };
  const alike = a.error === b.error && same(a.fields ?? {}, b.fields ?? {});
  if (origin !== "generated") {
    return alike ? compareEffects(a, b, input, ladder) : { kind: "error" };
  }
  if (alike && (a.own || b.own) && !rungOfEffects(a, b, ladder)) return { kind: "effects" };
  if (a.error === b.error) return alike || !a.own || !b.own ? { rung: "exact" } : { kind: "error" };
  const isBroken = UNDEFINED_NAME.test(a.error) !== UNDEFINED_NAME.test(b.error);
  return ladder.edition >= 3 && isBroken ? { kind: "error" } : { reason: OTHER_ERRORS };
}

/** Two answers, with no invariant. */
export function compareAnswers(
  a: CallAnswer,
  b: CallAnswer,
  trial: Trial,
  ladder: PairRules,
): Likeness {
  const isForeign = areForeign(...ladder.languages);
  // A port keeps its state in fields of its own.
  if (isForeign && (a.results || a.constructed || b.constructed)) {
    [a, b] = [withSharedMembers(a, b), withSharedMembers(b, a)];
  }
  const pair = compareLastStep(...atParting(a, b, ladder), trial, ladder);
  const drewApart = a.drew !== undefined && b.drew !== undefined &&
    (isForeign || a.drew !== b.drew);
  return "kind" in pair && drewApart ? { reason: OTHER_DRAWS } : pair;
}

function compareLastStep(a: CallAnswer, b: CallAnswer, trial: Trial, ladder: PairRules): Likeness {
  if (a.kind === "threw" && b.kind === "threw") return compareErrors(a, b, trial, ladder);
  if (a.kind === "threw" || b.kind === "threw") return { kind: "throws" };
  const rung = rungOf(a.value, b.value, ladder);
  if (rung === undefined) {
    if (lostInTranslation(a.value, b.value, ladder)) {
      return { reason: "the languages have no common form for what was returned" };
    }
    if (tooNearZero(a.value, b.value, ladder)) return { reason: NEAR_ZERO };
    // Maps that differ only in their order would pass for the same in another language.
    const isReordered = ladder.edition >= 3 && rungOf(a.value, b.value, { ...ladder, edition: 2 });
    return { kind: !isReordered && sameButForType(a.value, b.value) ? "type" : "value" };
  }
  const effects = compareEffects(a, b, trial.input, ladder);
  if (!("rung" in effects)) return effects;
  const isUnseen = ({ value, args = [] }: typeof a): boolean =>
    isPartial(value) || ((value === null || tagOf(value) === "undefined") && args.some(isPartial));
  return ladder.edition >= 3 && [a, b].some(isUnseen)
    ? { reason: PARTIAL }
    : { rung: looser(rung, effects.rung) };
}

/** Base's answer and head's. A member that head adds to a class is new code, and no difference. */
export function compareRevisions(
  a: CallAnswer,
  b: CallAnswer,
  trial: Trial,
  ladder: PairRules,
): Likeness {
  const { languages: [language], edition } = ladder, whole = compareAnswers(a, b, trial, ladder);
  const plain = edition >= 3 && "kind" in whole
    ? compareAnswers(a, withSharedMembers(b, a), trial, ladder)
    : whole;
  if ("reason" in plain && plain.reason === OTHER_ERRORS) {
    return ((a as Threw).own || (b as Threw).own) && !isTypeError(a) ? { kind: "error" } : plain;
  }
  const bare = "kind" in whole && withoutPrivateState(a as Value, b as Value, language, edition);
  if (!bare) return plain;
  const again = compareAnswers(...bare as [CallAnswer, CallAnswer], trial, ladder);
  return "kind" in again ? again : { reason: LAYOUT_CHANGED };
}
