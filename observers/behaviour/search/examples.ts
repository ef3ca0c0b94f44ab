/** Makes the given cases fit the function's types. */
import { type Case, isSingleCall, valuesOf } from "../../../core/replay/steps.ts";
import { taggedIn, type Value } from "../../../core/replay/value.ts";
import { edgesOf } from "../cases/edges.ts";
import { isEveryday } from "../cases/everyday.ts";
import type { Menu } from "../cases/menu.ts";
import { isUnknown, optionsOf } from "../cases/shapes.ts";
import { type Slot, valueAt, withoutValue, withValue } from "../cases/signature.ts";

/** The name under which a recorder passes what it could not describe, such as a mock. */
export const UNKNOWN = "unknown$";

const hasUnknown = (value: Value): boolean =>
  taggedIn(value, "result").some(({ v }) => v === UNKNOWN);

/** Data where only an everyday object will do, such as a list for an array, is what it is made from. */
function fitting(value: Value, { shape, optional }: Slot): Value | undefined {
  if (hasUnknown(value)) return optional || isUnknown(shape) ? undefined : edgesOf(shape)[0];
  const options = optionsOf(shape), made = options.find((it) => it.kind === "made");
  const [only] = made?.args ?? [], isList = Array.isArray(value);
  const isWanted = made && isEveryday(made.call) &&
    options.every(({ kind }) => ["made", "none", "undefined"].includes(kind)) &&
    (isList ? only?.kind === "list" : typeof value === "string" && only?.kind === "string");
  return isWanted ? { $: "new", call: made.call, args: [value] } : value;
}

/** Nothing, if the case needs a value that cannot be made. */
export function fitted(steps: Case, menu: Menu): Case | undefined {
  if (isSingleCall(steps) && taggedIn(valuesOf(steps[0]!), "new").length > 0) {
    menu.hasObjects = true;
    steps = menu.caseOf(steps[0]!);
  }
  if (!menu.hasObjects && !steps.flatMap(valuesOf).some(hasUnknown)) return steps;
  // From the end, as steps may come in before the one that is changed.
  for (let back = 1; back <= steps.length; back++) {
    const opening = menu.open([{ args: [], as: UNKNOWN }, ...steps], steps.length - back + 1);
    const given = opening.slots.reduceRight((so, slot, _, slots) => {
      const old = valueAt(so, slot), value = old === undefined ? old : fitting(old, slot);
      if (value === old) return so;
      if (value !== undefined) return withValue(so, slots, slot, value);
      return slot.optional || typeof slot.at === "string" ? withoutValue(so, slots, slot) : so;
    }, opening.given);
    if (given !== opening.given) steps = opening.with(given)?.slice(1) ?? steps;
  }
  return steps.flatMap(valuesOf).some(hasUnknown) ? undefined : steps;
}
