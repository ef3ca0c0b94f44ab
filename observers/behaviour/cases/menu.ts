/** What the steps of one function's cases can call, and with which arguments. */
import {
  type Arguments,
  callsTarget,
  type Case,
  type CaseStep,
  isSingleCall,
  namesUsedBy,
  valuesOf,
} from "../../../core/replay/steps.ts";
import { type Path, replaced, taggedIn, tagOf, type Value } from "../../../core/replay/value.ts";
import { isReserved } from "../../../core/replay/program.ts";
import type { Handle, Usage } from "../workers/mod.ts";
import { isEveryday } from "./everyday.ts";
import { isMaking } from "./objects.ts";
import { type Slot, slotsOf } from "./signature.ts";

export type Offer = Omit<Usage, "parameters"> & { slots: Slot[] };

/** One step's arguments, and the case with others in their place. */
export interface OpenStep {
  given: Arguments;
  slots: Slot[];
  /** Nothing, if they use a result that the step cannot see. */
  with(other: Arguments): Case | undefined;
}

const NO_WORDS: ReadonlySet<string> = new Set();

export const resultOf = (name: string): Value => ({ $: "result", v: name });

/** The type of a function is its place in the source. */
export const isFunction = (type: string): boolean => /:\d+$/.test(type);

/** A class of the function's own `file` goes by its name alone, which holds for every side. */
export function shortened(type: string, file: string | undefined): string {
  const name = type.slice(`${file}:`.length);
  return type.startsWith(`${file}:`) && !name.includes(":") && !isEveryday(name) ? name : type;
}

/** A name for a value of `type` that no step has taken. */
export function nameFor(type: string, steps: Case): string {
  const own = isFunction(type) ? "result" : type.replace(/(\.\w+)?:default\b/, "");
  const word = /(\w+)(\.[a-z]\w*)?$/.exec(own.replace(/^(io|numpy|pandas)\./, ""))?.[1] ?? "";
  const stem = word.replace(/^[_\d]+/, "").replace(/^[A-Z]+/, (it) => it.toLowerCase()) || "made";
  // A factory's own name has to stay free.
  const isFree = (name: string): boolean =>
    !isReserved(name) && !type.endsWith(name) && !steps.some(({ as }) => as === name);
  for (let count = 1;; count++) {
    const name = count === 1 ? stem : stem + count;
    if (isFree(name)) return name;
  }
}

/** `step` after a step for each object that its arguments make. `others` have their names. */
export function withMakers(step: CaseStep, others: Case): Case {
  if (taggedIn(valuesOf(step), "new").length === 0) return [step];
  const made: Case = [];
  const hoisted = ({ args, kwargs }: Arguments): Arguments =>
    replaced({ args, kwargs }, (part) => {
      if (!isMaking(part)) return undefined;
      const given = hoisted(part), as = nameFor(part.call, [...others, ...made]);
      made.push({ call: part.call, ...given, as });
      return resultOf(as);
    }) as Arguments;
  const own = hoisted(step);
  return [...made, { ...step, ...own }];
}

/** `steps` without each that needs a result which no earlier one gives. */
export function withoutOrphans(steps: Case): Case {
  const known = new Set<string | undefined>();
  return steps.filter((step) =>
    namesUsedBy(step).every((it) => known.has(it)) && known.add(step.as)
  );
}

/** `steps` without the objects that were made for an argument which is gone. */
function withoutUnused(steps: Case): Case {
  const used = new Set(steps.flatMap(namesUsedBy));
  const kept = steps.filter(({ call, as }, at) =>
    call === undefined || as === undefined || used.has(as) || at === steps.length - 1
  );
  return kept.length < steps.length ? withoutUnused(kept) : steps;
}

export class Menu {
  /** Those of the function under test. A method's instance comes first. */
  slots: Slot[] = [];
  /** By what a step calls. */
  readonly makers = new Map<string, Slot[]>();
  /** By type: its methods and getters or, for a function, how it is called. */
  readonly members = new Map<string, Offer[]>();
  /** Set if an argument may be an object that a step has to make. */
  hasObjects = false;
  readonly #member: Pick<CaseStep, "method" | "get"> | undefined;
  /** The type that each name, or a part of what it names, had when it was last seen. */
  readonly #types = new Map<string, string>();

  /** `member` is how a step names the function, if it is a method that every side names alike. */
  constructor(member?: Pick<CaseStep, "method" | "get">) {
    this.#member = member;
  }

  isMain(step: CaseStep): boolean {
    const { method, get } = this.#member ?? {};
    return callsTarget(step) ||
      (this.#member !== undefined && step.on !== undefined && !step.at?.length &&
        step.method === method && step.get === get);
  }

  /** Learns the types of the results of a case that was run. */
  note(steps: Case, handles: Handle[]): void {
    for (const { step, at, type } of handles) this.noteType(steps[step]?.as, at, type);
  }

  noteType(name: string | undefined, at: Path, type: string): void {
    this.hasObjects = true;
    if (name !== undefined) this.#types.set(`${name} ${at}`, type);
  }

  /** The case that calls the function with these arguments. */
  caseOf(given: Arguments): Case {
    return this.#placed([{ args: [] }], 0, given, true)!;
  }

  open(steps: Case, at: number): OpenStep {
    const step = steps[at]!, isMain = this.isMain(step), { args, kwargs, on } = step;
    const all = isMain && on !== undefined ? [resultOf(on), ...args] : args;
    return {
      given: kwargs ? { args: all, kwargs } : { args: all },
      slots: isMain ? this.slots : this.#slotsOf(step),
      with: (other) => this.#placed(steps, at, other, isMain),
    };
  }

  /** The last call of the function in a case. */
  openMain(steps: Case): OpenStep | undefined {
    const at = steps.findLastIndex((step) => this.isMain(step));
    return at < 0 ? undefined : this.open(steps, at);
  }

  #slotsOf(step: CaseStep): Slot[] {
    const { call, on, at = [], method, get } = step;
    const known = call !== undefined
      ? this.makers.get(call)
      : this.members.get(this.#types.get(`${on} ${at}`)!)
        ?.find((it) => it.method === method && it.get === get)?.slots;
    return known ?? slotsOf([], [step], NO_WORDS);
  }

  #placed(steps: Case, at: number, given: Arguments, isMain: boolean): Case | undefined {
    if (!this.hasObjects && isSingleCall(steps)) return [given];
    const { kwargs: _kwargs, ...old } = steps[at]!;
    const made = withMakers({ ...isMain ? { as: old.as } : old, ...given }, steps);
    const last = made.at(-1)!, [first, ...args] = last.args;
    if (isMain && this.#member && tagOf(first) === "result") {
      made[made.length - 1] = { ...last, ...this.#member, on: Object(first).v, args };
    }
    const all = steps.toSpliced(at, 1, ...made);
    return withoutOrphans(all).length === all.length ? withoutUnused(all) : undefined;
  }
}
