/** The generated cases of one function. They depend on the seed, the count, and which cases were kept. */
import { isNumber } from "../../../core/json/value.ts";
import { canonicalText } from "../../../core/json/writer.ts";
import { type Case, caseText, type Value } from "../../../core/replay/value.ts";
import { edgeCases, landmarkCases, ordinaryCase } from "./catalogue.ts";
import { canMake } from "./edges.ts";
import { atomsOf, itemsOf } from "./parts.ts";
import type { Random } from "./random.ts";
import { requiredCase, type Slot, valueAt, withoutValue, withValue } from "./signature.ts";
import { draw, mutate } from "./values.ts";
import type { Supply, Vocabulary } from "./vocabulary.ts";

/** The cases after which inputs are at their full size. */
const RAMP = 1500;
const MOST_ACCEPTED = 64, LONGEST_PARENT = 400, MOST_REPEATS = 500;

function nearbyIn({ args }: Case): Value[] {
  const lengths = args.flatMap((value) =>
    typeof value === "string" ? value.length : itemsOf(value)?.length ?? []
  );
  const atoms = atomsOf(args).filter((atom) => typeof atom === "string" || isNumber(atom));
  return [...lengths, ...atoms.slice(0, 30)];
}

export class Sweep {
  readonly #slots: Slot[];
  readonly #supply: Supply;
  readonly #ramp: number;
  /** The examples, and each case that was the first to reach a line. */
  readonly #kept: Case[];
  /** A changing sample of the cases that no side rejected, from which mutation can stray further. */
  readonly #accepted: Case[] = [];
  readonly #seen: Set<string>;
  readonly #edges: Case[];
  readonly #landmarks: Case[];
  #made = 0;

  constructor(
    slots: Slot[],
    examples: Case[],
    vocabulary: Vocabulary,
    random: Random,
    size: number,
  ) {
    const base = ordinaryCase(slots, examples);
    this.#slots = slots;
    this.#supply = { random, vocabulary, reach: 0, nearby: [] };
    this.#ramp = Math.min(RAMP, size / 2);
    this.#kept = examples.length > 0 || !base ? [...examples] : [base];
    this.#seen = new Set(examples.map(caseText));
    this.#edges = base ? edgeCases(slots, base).reverse() : [];
    this.#landmarks = base ? landmarkCases(slots, base, this.#supply).reverse() : [];
  }

  /** Up to `count` cases that have not been given before. Fewer means that it knows no more. */
  next(count: number, fits: (call: Case) => boolean = () => true): Case[] {
    const cases: Case[] = [];
    for (let repeats = 0; cases.length < count && repeats < MOST_REPEATS; repeats++) {
      const made = this.#candidate();
      if (made === undefined) break;
      if (!fits(made) || !this.#isNew(made)) continue;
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

  /** Lets a case that no side rejected be a parent for a while. */
  accept(found: Case): void {
    if (caseText(found).length > LONGEST_PARENT) return;
    this.#accepted.push(found);
    if (this.#accepted.length > MOST_ACCEPTED) this.#accepted.shift();
  }

  #candidate(): Case | undefined {
    const supply = this.#supply, { random, reach } = supply, slots = this.#slots;
    if (this.#kept.length === 0) return undefined;
    if (this.#edges.length > 0 && (this.#made === 0 || random.chance(0.7))) {
      return this.#edges.pop();
    }
    if (this.#landmarks.length > 0 && random.chance(0.6 * reach)) return this.#landmarks.pop();
    const pool = this.#accepted.length > 0 && random.chance(0.3) ? this.#accepted : this.#kept;
    let made = random.pick(pool);
    supply.nearby = nearbyIn(made);
    if (random.chance(0.15)) made = requiredCase(slots, ({ shape }) => draw(shape, supply)) ?? made;
    for (let changes = 1 + random.low(4); changes > 0; changes--) made = this.#mutated(made);
    return made;
  }

  #mutated(parent: Case): Case {
    const supply = this.#supply, { random } = supply, slots = this.#slots;
    const required = slots.filter(({ optional }) => !optional);
    const slot = random.pick(required.length > 0 && random.chance(0.5) ? required : slots);
    if (slot === undefined) return parent;
    const old = valueAt(parent, slot), { shape } = slot;
    if (old === undefined) {
      return canMake(shape) ? withValue(parent, slots, slot, draw(shape, supply)) : parent;
    }
    if (slot.optional && random.chance(0.15)) return withoutValue(parent, slot);
    const twin = random.pick(slots),
      borrowed = valueAt(random.pick([parent, random.pick(this.#kept)]), twin);
    const fits = borrowed !== undefined && random.chance(0.15) &&
      canonicalText(twin.shape) === canonicalText(shape);
    return withValue(parent, slots, slot, fits ? borrowed : mutate(old, shape, supply));
  }
}
