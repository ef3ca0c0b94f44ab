/** The cases that are one edit simpler than a given one. */
import { type Case, isLeftOut, valuesOf } from "../../../core/replay/steps.ts";
import { type Menu, withoutOrphans } from "./menu.ts";
import { atomsOf } from "./parts.ts";
import { valueAt, withoutValue, withValue } from "./signature.ts";
import { blends, shorter, smaller } from "./smaller.ts";

const MOST_SCANNED = 1500, MOST_OMISSIONS = 60;

export function* fewerSteps(steps: Case): Generator<Case> {
  for (let length = 1; length < steps.length; length++) yield steps.slice(0, length);
  for (const rest of steps.length > 1 ? shorter(steps) : []) yield withoutOrphans(rest);
}

/** `examples` gives, for a string, a real example that it may be blended with. */
export function* simplerCases(
  steps: Case,
  menu: Menu,
  examples = new Map<string, string>(),
): Generator<Case | undefined> {
  yield* fewerSteps(steps);
  for (const [at, { wait }] of steps.entries()) {
    for (const less of wait ? smaller(wait, { kind: "int" }) : []) {
      if (typeof less === "number" && less > 0) yield steps.with(at, { wait: less, args: [] });
    }
    const { given, slots, with: placed } = menu.open(steps, at);
    for (const slot of slots.toReversed()) {
      if (slot.optional) yield placed(withoutValue(given, slots, slot));
    }
    for (const slot of slots) {
      const value = valueAt(given, slot), example = examples.get(value as string);
      if (value === undefined) continue;
      const others = [
        slot.whenOmitted === undefined || isLeftOut(slot.whenOmitted) ? [] : [slot.whenOmitted],
        example === undefined ? [] : blends(value as string, example),
        smaller(value, slot.shape),
      ];
      for (const some of others) {
        for (const next of some) yield placed(withValue(given, slots, slot, next));
      }
    }
  }
  // A key that one step stores and another asks for has to stay the same.
  const passed = steps.length > 1 ? steps.flatMap(({ args }) => args) : [];
  for (const repeated of new Set(passed.filter((value, at) => passed.indexOf(value) < at))) {
    for (const next of smaller(repeated, { kind: "any" })) {
      yield steps.map((step) => ({
        ...step,
        args: step.args.map((it) => it === repeated ? next : it),
      }));
    }
  }
}

/** `steps` with an argument, a field or an item left out. Tests seldom leave out what they know of. */
export function omissions(steps: Case, menu: Menu): Case[] {
  const sizeOf = (all: Case): number => atomsOf(all.flatMap(valuesOf)).length, size = sizeOf(steps);
  return simplerCases(steps, menu).take(MOST_SCANNED).filter((it) => it !== undefined)
    .filter((it) => it.length === steps.length && sizeOf(it) < size).take(MOST_OMISSIONS).toArray();
}
