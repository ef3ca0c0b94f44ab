/** The generated cases of one function. They depend on the seed, the count, and which cases were kept. */
import { isNumber } from "../../../core/json/value.ts";
import { canonicalText } from "../../../core/json/writer.ts";
import { type Arguments, type Case, caseText } from "../../../core/replay/steps.ts";
import type { Value } from "../../../core/replay/value.ts";
import { edgeCases, landmarkCases, ordinaryCase } from "./catalogue.ts";
import { canMake, edgesOf } from "./edges.ts";
import type { Menu, OpenStep } from "./menu.ts";
import { atomsOf, itemsOf } from "./parts.ts";
import type { Random } from "./random.ts";
import { type Holdings, Scenarios } from "./scenarios.ts";
import { omissions } from "./simpler.ts";
import { requiredArguments, type Slot, valueAt, withoutValue, withValue } from "./signature.ts";
import { draw, mutate } from "./values.ts";
import { favoured, type Supply, type Vocabulary } from "./vocabulary.ts";

/** The cases after which inputs are at their full size. */
const RAMP = 1500;
const MOST_ACCEPTED = 64, MOST_REPEATS = 500, MOST_STEPS = 40;
/** The characters, for each step, of the longest case that is worth building on. */
const LONGEST_PARENT = 400;
/** Every member of a type is tried on this many of its values. */
const TOURS = 2;
const MOST_KEYS = 30, FOR_EACH_KEY = 40, FOR_EACH_LINE = 32, FEW = 8;

function nearbyIn(steps: Case): Value[] {
  const args = steps.flatMap((step) => step.args);
  const lengths = args.flatMap((value) =>
    typeof value === "string" ? value.length : itemsOf(value)?.length ?? []
  );
  const atoms = atomsOf(args).filter((atom) => typeof atom === "string" || isNumber(atom));
  return [...lengths, ...atoms.slice(0, 30)];
}

function isShort(steps: Case): boolean {
  return caseText(steps).length <= LONGEST_PARENT * steps.length;
}

/** The chance that a case is given more steps, rather than other values. */
function growthOf(steps: Case, { handles, isNear }: Holdings): number {
  if (!isNear) return 0.15;
  // A function or an object that the last step gives has shown little of itself so far.
  return handles.some(({ step, at }) => step === steps.length - 1 && at.length === 0) ? 0.9 : 0.3;
}

export class Sweep {
  readonly #menu: Menu;
  readonly #scenarios: Scenarios;
  readonly #supply: Supply;
  readonly #ramp: number;
  /** The examples, and each case that was the first to reach a line. */
  readonly #kept: Case[];
  /** A changing sample of the cases that no side rejected, from which mutation can stray further. */
  readonly #accepted: Case[] = [];
  readonly #seen: Set<string>;
  readonly #edges: Case[];
  readonly #landmarks: Case[];
  /** The variants that are not left to chance, of cases that were the first to show something. */
  readonly #queued: Case[] = [];
  readonly #toured = new Map<string, number>();
  readonly #keys = new Set<string>();
  /** For each changed line, some of the cases that executed it and that no side rejected. */
  readonly #byLine = new Map<number, Case[]>();
  /** Each set of changed lines that a case with objects has executed. */
  readonly #lineSets = new Set<string>();
  readonly #holdings = new WeakMap<Case, Holdings>();
  readonly #nearby = new WeakMap<Case, Value[]>();
  #made = 0;

  constructor(menu: Menu, examples: Case[], vocabulary: Vocabulary, random: Random, size: number) {
    const base = ordinaryCase(menu, examples), main = base && menu.openMain(base);
    const placed = (all: Arguments[]): Case[] =>
      all.map((given) => main!.with(given)).filter((it) => it !== undefined).reverse();
    this.#menu = menu;
    this.#supply = { random, vocabulary, reach: 0, nearby: [] };
    this.#scenarios = new Scenarios(menu, this.#supply);
    this.#ramp = Math.min(RAMP, size / 2);
    this.#kept = examples.length > 0 || !base ? [...examples] : [base];
    this.#seen = new Set(examples.map(caseText));
    this.#edges = main ? placed(edgeCases(menu.slots, main.given)) : [];
    this.#landmarks = main ? placed(landmarkCases(menu.slots, main.given, this.#supply)) : [];
  }

  /** Up to `count` cases that have not been given before. Fewer means that it knows no more. */
  next(count: number, fits: (call: Case) => boolean = () => true): Case[] {
    const cases: Case[] = [];
    for (let repeats = 0; cases.length < count && repeats < MOST_REPEATS; repeats++) {
      const made = this.#candidate();
      if (made === undefined) break;
      if (made.length > MOST_STEPS || !fits(made) || !this.#isNew(made)) continue;
      cases.push(made);
      this.#supply.reach = Math.min(1, ++this.#made / this.#ramp);
      repeats = 0;
    }
    return cases;
  }

  /** As `next`, with cases that the user's function makes from seeds. */
  async nextFrom(count: number, make: (seeds: number[]) => Promise<Case[]>): Promise<Case[]> {
    const { random } = this.#supply, cases: Case[] = [];
    for (let repeats = 0; cases.length < count && repeats < MOST_REPEATS;) {
      const seeds = random.several(count - cases.length, () => random.between(0, 2 ** 31 - 1));
      const fresh = (await make(seeds)).filter((call) => this.#isNew(call));
      repeats = fresh.length > 0 ? 0 : repeats + seeds.length;
      cases.push(...fresh);
    }
    return cases;
  }

  #isNew(call: Case): boolean {
    return this.#seen.size < this.#seen.add(caseText(call)).size;
  }

  /** Makes a case that reached new lines a parent of later ones. */
  keep(found: Case): void {
    this.#kept.push(found);
  }

  /** Notes what a case was seen to hold, so that later ones can go on from it. */
  learn(found: Case, holdings: Holdings): void {
    this.#holdings.set(found, holdings);
    const isNew = this.#kept.at(-1) === found && !found.some(({ wait }) => wait);
    if (holdings.timed && isNew) this.#queued.push(...this.#scenarios.everyPause(found));
    for (const handle of holdings.handles) {
      const tours = this.#toured.get(handle.type) ?? 0;
      if (tours === TOURS || (handle.at.length > 0 && handle.step < found.length - 1)) continue;
      this.#toured.set(handle.type, tours + 1);
      this.#queued.push(...this.#scenarios.everyUse(found, handle));
    }
  }

  /** Makes a case a parent for the changed `lines` that it executed. The first few stay for good. */
  aim(found: Case, lines: number[], threw = false): void {
    let isEarly = false;
    for (const line of lines) {
      const cases = this.#byLine.get(line) ?? this.#byLine.set(line, []).get(line)!;
      if (cases.length >= FEW && (threw || !isShort(found))) continue;
      if (cases.push(found) > FOR_EACH_LINE) cases.splice(FOR_EACH_LINE >> 1, 1);
      if (cases.length === 1) this.#queued.unshift(...this.#mentionedEdges(found));
      isEarly ||= cases.length <= FEW;
    }
    if (isEarly) this.#queued.push(...omissions(found, this.#menu));
    const handles = this.#holdings.get(found)?.handles ?? [];
    if (threw || handles.length === 0 || this.#lineSets.has(`${lines}`)) return;
    // What the change did to an object may show only when the object is asked.
    if (this.#lineSets.add(`${lines}`).size <= FEW) {
      this.#queued.unshift(...this.#scenarios.everyBareCall(found, handles));
    }
  }

  /** `steps` with each argument that the change mentions at its edges, where the catalogue does not come. */
  #mentionedEdges(steps: Case): Case[] {
    return (steps.length > 1 ? steps : []).flatMap((_, at) => {
      const { given, slots, with: placed } = this.#menu.open(steps, at);
      return slots.filter(({ name }) => this.#supply.vocabulary.mentioned.has(name))
        .flatMap((slot) =>
          edgesOf(slot.shape).slice(0, 3).map((it) => withValue(given, slots, slot, it))
        )
        .map(placed).filter((it) => it !== undefined);
    });
  }

  /** Lets a case that no side rejected be a parent for a while. */
  accept(found: Case): void {
    if (!isShort(found)) return;
    this.#accepted.push(found);
    if (this.#accepted.length > MOST_ACCEPTED) this.#accepted.shift();
    if (this.#supply.vocabulary.patterns.length > 0) this.#noteKeys(found);
  }

  /** A name from the source may pick a row of a table, which is a branch that no line shows. */
  #noteKeys(found: Case): void {
    const main = this.#menu.openMain(found), { slots } = this.#menu;
    for (const slot of main && slots.length > 1 && this.#keys.size < MOST_KEYS ? slots : []) {
      const word = valueAt(main!.given, slot) as string;
      if (!this.#supply.vocabulary.names.has(word) || this.#keys.has(`${slot.at} ${word}`)) {
        continue;
      }
      this.#keys.add(`${slot.at} ${word}`);
      const others = landmarkCases(slots, main!.given, this.#supply)
        .filter((given) => valueAt(given, slot) === word).slice(0, FOR_EACH_KEY);
      this.#queued.push(...others.map(main!.with).filter((it) => it !== undefined));
    }
  }

  #candidate(): Case | undefined {
    const supply = this.#supply, { random, reach } = supply, menu = this.#menu;
    if (this.#kept.length === 0) return undefined;
    if (this.#queued.length > 0 && random.chance(0.3)) return this.#queued.shift();
    if (this.#edges.length > 0 && (this.#made === 0 || random.chance(0.7))) {
      return this.#edges.pop();
    }
    if (this.#landmarks.length > 0 && random.chance(0.6 * reach)) return this.#landmarks.pop();
    const pool = this.#accepted.length > 0 && random.chance(0.3) ? this.#accepted : this.#kept;
    const isAimed = this.#byLine.size > 0 && random.chance(0.4);
    let made = random.pick(isAimed ? random.pick([...this.#byLine.values()]) : pool);
    supply.nearby = this.#nearby.get(made) ?? this.#nearby.set(made, nearbyIn(made)).get(made)!;
    const holdings = this.#holdings.get(made),
      grows = holdings && random.chance(growthOf(made, holdings));
    // While every case has been refused, none is worth varying.
    const isFresh = !grows && random.chance(this.#accepted.length > 0 ? 0.15 : 0.7);
    if (grows) made = this.#scenarios.changed(made, holdings);
    else if (isFresh) {
      const given = requiredArguments(menu.slots, ({ shape }) => draw(shape, supply));
      made = given && (menu.openMain(made)?.with(given) ?? menu.caseOf(given)) || made;
    }
    for (
      let changes = grows || isFresh ? random.low(2) : 1 + random.low(4);
      changes > 0;
      changes--
    ) {
      const opening = made.length === 1
        ? menu.open(made, 0)
        : random.chance(0.4) && menu.openMain(made) ||
          menu.open(made, random.between(0, made.length - 1));
      made = opening.with(this.#mutated(opening)) ?? made;
    }
    return made;
  }

  #mutated({ given, slots }: OpenStep): Arguments {
    const supply = this.#supply, { random } = supply;
    const required = slots.filter(({ optional }) => !optional);
    const some = required.length > 0 && random.chance(0.5)
      ? required
      : slots.filter(({ tookNoGuess }) => !tookNoGuess || random.chance(0.2));
    const slot = favoured(some, ({ name }) => name, supply);
    if (slot === undefined) return given;
    const old = valueAt(given, slot), { shape } = slot;
    if (old === undefined) {
      return canMake(shape) ? withValue(given, slots, slot, draw(shape, supply)) : given;
    }
    if (slot.optional && random.chance(0.15)) return withoutValue(given, slots, slot);
    const borrowed = random.chance(0.15) ? this.#borrowed({ given, slots }, slot) : undefined;
    const value = borrowed === undefined ? mutate(old, shape, supply) : borrowed;
    return withValue(given, slots, slot, value);
  }

  /** What this case or another has in `slot`, or in one of the same type. Equal values are seldom drawn. */
  #borrowed({ given, slots }: Omit<OpenStep, "with">, slot: Slot): Value | undefined {
    const { random } = this.#supply;
    const lender = random.pick(slots), other = this.#menu.openMain(random.pick(this.#kept));
    if (lender !== slot && canonicalText(lender.shape) !== canonicalText(slot.shape)) {
      return undefined;
    }
    return valueAt(random.pick([given, other?.slots === slots ? other.given : given]), lender);
  }
}
