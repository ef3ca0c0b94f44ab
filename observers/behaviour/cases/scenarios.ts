/** Changes to the list of a case's steps: another call on an object, a repeat, a pause. */
import { isNumber, toDouble } from "../../../core/json/value.ts";
import { type Case, type CaseStep, valuesOf } from "../../../core/replay/steps.ts";
import { taggedIn, type Value } from "../../../core/replay/value.ts";
import type { Handle } from "../workers/mod.ts";
import { canMake, edgesOf } from "./edges.ts";
import { type Menu, nameFor, type Offer, resultOf, withMakers, withoutOrphans } from "./menu.ts";
import { atomsOf } from "./parts.ts";
import { optionFor, optionsOf } from "./shapes.ts";
import { requiredArguments, type Slot, withValue } from "./signature.ts";
import { draw } from "./values.ts";
import { favoured, type Supply } from "./vocabulary.ts";

/** What running a case showed it to hold. */
export interface Holdings {
  handles: Handle[];
  /** Whether it read the clock, or set a timer. */
  timed?: boolean;
  /** Whether any of it is defined beside the change, where more steps are likely to show something. */
  isNear?: boolean;
}

const MOST_REPEATS = 12, MOST_LIMITS = 4, LONGEST_WAIT_MS = 400 * 86_400_000;

function numbersIn(steps: Case): number[] {
  return atomsOf(steps.flatMap(valuesOf)).filter(isNumber).map(toDouble);
}

/** What earlier steps passed or made that suits a slot. A key that was stored has to be asked for again. */
function atHand(earlier: Case, { shape }: Slot): Value[] {
  const options = optionsOf(shape), isOpen = options.some(({ kind }) => kind === "any");
  const passed = earlier.flatMap(valuesOf).filter((value) =>
    taggedIn(value, "result").length === 0 &&
    (isOpen ? typeof value !== "object" : options.includes(optionFor(value, shape)))
  );
  const made = earlier.filter(({ call, as }) =>
    as !== undefined && options.some((it) => it.kind === "made" && it.call === call)
  );
  return [...passed, ...made.map(({ as }) => resultOf(as!))];
}

export class Scenarios {
  readonly #menu: Menu;
  readonly #supply: Supply;

  constructor(menu: Menu, supply: Supply) {
    this.#menu = menu;
    this.#supply = supply;
  }

  /** For each member of what `handle` leads to, `steps` with an ordinary use of it. */
  everyUse(steps: Case, handle: Handle): Case[] {
    const places = this.#placesFor(steps, handle);
    const ordinary = (slot: Slot): Value => atHand(steps, slot)[0] ?? edgesOf(slot.shape)[0]!;
    return (this.#menu.members.get(handle.type) ?? []).filter(({ get }) => !get).flatMap((offer) =>
      places.flatMap((place) => {
        const made = this.#used(steps, handle, offer, place, ordinary, 0);
        return made ? [made] : [];
      })
    );
  }

  /** `steps` followed by each method, of the object that it ends with, that needs no argument. */
  everyBareCall(steps: Case, handles: Handle[]): Case[] {
    const { on } = steps.at(-1)!, whole = handles.filter(({ at }) => at.length === 0);
    const handle = whole.find(({ step }) => on && steps[step]!.as === on) ?? whole.at(-1);
    if (!handle) return [];
    return (this.#menu.members.get(handle.type) ?? [])
      .filter(({ get, slots }) => !get && slots.every(({ optional }) => optional))
      .map((offer) => this.#used(steps, handle, offer, steps.length, () => null, 0))
      .filter((it) => it !== undefined);
  }

  /** `steps` with a pause before the last, for each number that may be a time limit. */
  everyPause(steps: Case): Case[] {
    const numbers = [...numbersIn(steps), ...this.#supply.vocabulary.numbers].filter((it) =>
      it > 1
    );
    return [...new Set(numbers)].slice(0, MOST_LIMITS)
      .flatMap((limit) => [limit, limit + 1, 1000 * limit, 1000 * limit + 1])
      .filter((ms) => ms <= LONGEST_WAIT_MS)
      .map((ms) => steps.toSpliced(-1, 0, { wait: Math.round(ms), args: [] }));
  }

  changed(steps: Case, { handles, timed }: Holdings): Case {
    const { random } = this.#supply, roll = random.share();
    const usable = handles.filter(({ type }) => this.#menu.members.get(type)?.length);
    if (timed && roll < 0.2) return this.#withPause(steps);
    if (usable.length > 0 && roll < 0.75) {
      // What lies inside another object is seldom what a caller goes on with.
      const whole = usable.filter(({ at }) => at.length === 0);
      return this.#withUses(
        steps,
        random.pick(whole.length > 0 && random.chance(0.7) ? whole : usable),
      );
    }
    const at = random.between(0, steps.length - 1), { as: _as, ...step } = steps[at]!;
    if (step.call !== undefined) return steps;
    if (roll > 0.9) {
      const rest = withoutOrphans(steps.toSpliced(at, 1));
      return rest.length > 0 ? rest : steps;
    }
    // A limit of the source may be a number of calls.
    const limits = this.#supply.vocabulary.numbers
      .filter((it) => Number.isInteger(it) && it > 1 && it <= MOST_REPEATS);
    const times = (random.chance(0.5) && random.early(limits) || 2) - random.between(0, 1);
    return steps.toSpliced(at + 1, 0, ...Array<CaseStep>(times).fill(step));
  }

  /** An object can be asked at the end, and prepared before the function gets it. */
  #placesFor(steps: Case, { step }: Handle): number[] {
    const main = steps.findLastIndex((it) => this.#menu.isMain(it));
    return step < main ? [steps.length, main] : [steps.length];
  }

  #withPause(steps: Case): Case {
    const { random, vocabulary } = this.#supply;
    const known = random.pick(random.chance(0.6) ? numbersIn(steps) : vocabulary.numbers) ?? 1;
    // The number may be of seconds, and what matters may come before, at or after it.
    const ms = Math.abs(known) * random.pick([1, 1000]) * random.pick([0.6, 1, 1, 2]);
    const wait = Math.min(LONGEST_WAIT_MS, Math.round(ms) + random.between(0, 1));
    const place = random.between(1, steps.length), { as: _as, ...last } = steps.at(-1)!;
    const pause = { wait, args: [] };
    return place < steps.length ? steps.toSpliced(place, 0, pause) : [...steps, pause, last];
  }

  #withUses(steps: Case, handle: Handle): Case {
    const supply = this.#supply, { random } = supply, offers = this.#menu.members.get(handle.type)!;
    for (let uses = 1 + random.low(3); uses > 0; uses--) {
      const end = random.pick(this.#placesFor(steps, handle));
      const place = random.chance(0.6) ? end : random.between(handle.step + 1, end);
      const value = (slot: Slot): Value => {
        const known = random.chance(0.55) ? atHand(steps.slice(0, place), slot) : [];
        return known.length > 0 ? random.pick(known) : draw(slot.shape, supply);
      };
      steps = this.#used(
        steps,
        handle,
        favoured(offers, (it) => it.method, supply),
        place,
        value,
        0.15,
      ) ?? steps;
    }
    return steps;
  }

  /** `steps` with a use of a member at `place`. Each optional argument is given by that `chance`. */
  #used(
    steps: Case,
    { step, at, type }: Handle,
    { slots, ...member }: Offer,
    place: number,
    value: (slot: Slot) => Value,
    chance: number,
  ): Case | undefined {
    const required = requiredArguments(slots, value);
    if (required === undefined) return undefined;
    const given = slots
      .filter(({ optional, shape }) =>
        optional && canMake(shape) && this.#supply.random.chance(chance)
      )
      .reduce((so, slot) => withValue(so, slots, slot, value(slot)), required);
    const on = steps[step]!.as ?? nameFor(at.length > 0 ? "Result" : type, steps);
    const named = steps.with(step, { ...steps[step]!, as: on });
    const made = withMakers({ on, ...at.length > 0 && { at }, ...member, ...given }, named);
    const all = named.toSpliced(place, 0, ...made);
    this.#menu.noteType(on, at, type);
    return withoutOrphans(all).length === all.length ? all : undefined;
  }
}
