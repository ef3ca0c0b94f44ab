/** Fills a function's menu, by asking the sides about each type that its cases come to. */
import { same } from "../../../core/json/writer.ts";
import type { Arguments, Case } from "../../../core/replay/steps.ts";
import type { Language } from "../../../core/replay/value.ts";
import { canMake } from "../cases/edges.ts";
import { everyday, isEveryday } from "../cases/everyday.ts";
import { isFunction, Menu, type Offer, shortened } from "../cases/menu.ts";
import { ANY, optionsOf } from "../cases/shapes.ts";
import { type Described, type Slot, slotsOf } from "../cases/signature.ts";
import type { Handle, Shape, TypeDescription, Usage } from "../workers/mod.ts";
import { callbackFor } from "./guess.ts";
import type { Runner } from "./runner.ts";

const MOST_TYPES = 24, MOST_MAKERS = 6, MOST_MEMBERS = 200;
/** Objects are made from others no deeper than this. */
const DEEPEST = 3;

const nameOf = ({ call, method, get }: Usage): string => `${call} ${method} ${get}`;

/** A predicate is asked for its answer, and how often or in which order is no behaviour. */
function quietened(shape: Shape): Shape {
  if (shape.kind === "union") return { ...shape, of: shape.of.map(quietened) };
  const isPredicate = shape.kind === "function" && shape.returns.kind === "bool";
  return isPredicate ? { ...shape, throws: [], quiet: true } : shape;
}

/** One usage as each side describes it. */
type Usages = (Usage & { language: Language })[];

export class Explorer {
  readonly menu: Menu;
  /** Set once a stand-in has to answer with no hint of what is expected of it. */
  answersBlindly = false;
  readonly #runner: Runner;
  readonly #described: Described[];
  readonly #words: ReadonlySet<string>;
  readonly #types = new Map<string, Record<keyof TypeDescription, Usages[]>>();
  readonly #instances = new Map<string, Shape>();
  #examples: Case[] = [];

  /** `words` are those of the source that could be the keys of a record. */
  constructor(runner: Runner, described: Described[], words: ReadonlySet<string>) {
    const { valid, invariant } = runner.job.hooks, { member } = described[0]!;
    // The plan's functions take a method's instance as their first argument.
    const isAlike = !valid && !invariant && described.every((it) => same(it.member, member));
    this.menu = new Menu(isAlike ? member : undefined);
    this.#runner = runner;
    this.#described = described;
    this.#words = words;
  }

  /** Works out the function's own slots, as its hints and `examples` show them. */
  async start(examples: Case[]): Promise<void> {
    const { menu } = this, calls = examples.flatMap((steps) => menu.openMain(steps)?.given ?? []);
    this.#examples = examples;
    // The examples show what the constructors take, too.
    this.#instances.clear();
    menu.makers.clear();
    menu.slots = await this.#resolvedSlots(slotsOf(this.#described, calls, this.#words), []);
    this.answersBlindly ||= menu.slots.some(callbackFor);
  }

  /** Learns what can be done with the results of a case. */
  async follow(steps: Case, handles: Handle[]): Promise<void> {
    const { menu } = this;
    menu.note(steps, handles);
    for (const { type } of handles.filter((it) => !menu.members.has(it.type))) {
      menu.members.set(type, []);
      const offers: Offer[] = [];
      for (const usages of (await this.#about(type)).members.slice(0, MOST_MEMBERS)) {
        const { method, get } = usages[0]!;
        const shown = this.#examples.flat().filter((it) => method && it.method === method);
        offers.push({
          ...method && { method },
          ...get && { get },
          slots: await this.#slots(usages, shown, []),
        });
      }
      menu.members.set(type, offers);
      if (!isFunction(type)) await this.#resolved({ kind: "instance", type }, []);
    }
  }

  #local(type: string): string {
    return this.#described.reduce((name, { file }) => shortened(name, file), type);
  }

  /** What all the sides offer. What only one has is new or gone, and no case could compare it. */
  async #about(given: string): Promise<Record<keyof TypeDescription, Usages[]>> {
    const type = this.#local(given), { sides, job } = this.#runner;
    if (this.#types.has(type)) return this.#types.get(type)!;
    if (this.#types.size >= MOST_TYPES && !isEveryday(type)) return { makers: [], members: [] };
    const asked = isFunction(type) ? sides.slice(0, 1) : sides;
    const all = await Promise.all(
      asked.map(({ driver }, at) =>
        isEveryday(type) ? everyday(type) : driver.describeType(job.targets[at]!.target, type)
      ),
    );
    const shared = (part: keyof TypeDescription): Usages[] => {
      const lists = all.map((it, at) =>
        (it?.[part] ?? []).map((usage) => ({
          ...usage,
          call: usage.call && this.#local(usage.call),
          language: this.#described[at]!.language,
        }))
      );
      return lists[0]!.map((first) => [
        first,
        ...lists.slice(1).flatMap((list) =>
          isEveryday(type) ? first : list.find((it) => nameOf(it) === nameOf(first)) ?? []
        ),
      ]).filter(({ length }) => length === lists.length);
    };
    return this.#types.set(type, { makers: shared("makers"), members: shared("members") }).get(
      type,
    )!;
  }

  /** Those of a method or a maker. Types are guessed by trial only for the function under test. */
  #slots(usages: Usages, shown: Arguments[], inside: string[]): Promise<Slot[]> {
    const slots = slotsOf(usages, shown, this.#words)
      .map((slot) => ({ ...slot, shape: callbackFor(slot) ?? slot.shape }));
    return this.#resolvedSlots(slots, inside);
  }

  async #resolvedSlots(slots: Slot[], inside: string[]): Promise<Slot[]> {
    const all: Slot[] = [], { valid, invariant } = this.#runner.job.hooks;
    for (const slot of slots) {
      // The plan's functions may have other names for the same arguments.
      const byName = slot.byName && !valid && !invariant;
      all.push({ ...slot, byName, shape: await this.#resolved(quietened(slot.shape), inside) });
    }
    return all;
  }

  /** `shape` with the makers of each class in it. `inside` are the classes that it is needed for. */
  async #resolved(shape: Shape, inside: string[]): Promise<Shape> {
    const each = async (shapes: Shape[]): Promise<Shape[]> => {
      const all: Shape[] = [];
      for (const one of shapes) all.push(await this.#resolved(one, inside));
      return all;
    };
    if (shape.kind === "instance") {
      const made = await this.#made(shape.type, inside);
      return canMake(made) || !shape.otherwise ? made : (await each([shape.otherwise]))[0]!;
    }
    if (shape.kind === "function") {
      const [returns = ANY] = await each([shape.returns]);
      this.answersBlindly ||= optionsOf(returns).some(({ kind }) => kind === "any") ||
        !canMake(returns);
      return { ...shape, returns };
    }
    if (shape.kind === "union") return { ...shape, of: await each(shape.of) };
    if ("of" in shape) return { ...shape, of: (await each([shape.of]))[0]! };
    if ("key" in shape) return { ...shape, value: (await each([shape.value]))[0]! };
    if (shape.kind === "tuple") {
      const [rest] = await each(shape.rest ? [shape.rest] : []);
      return { ...shape, items: await each(shape.items), ...rest && { rest } };
    }
    if (shape.kind !== "record") return shape;
    const shapes = await each(shape.fields.map((field) => field.shape));
    return { ...shape, fields: shape.fields.map((it, at) => ({ ...it, shape: shapes[at]! })) };
  }

  async #made(type: string, inside: string[]): Promise<Shape> {
    const isTooDeep = inside.includes(type) || (inside.length >= DEEPEST && !isEveryday(type));
    if (isTooDeep) return { kind: "opaque", name: type };
    if (this.#instances.has(type)) return this.#instances.get(type)!;
    const of: Shape[] = [], { makers } = await this.#about(type);
    for (const usages of makers.slice(0, MOST_MAKERS)) {
      const call = usages[0]!.call!, shown = this.#examples.flat().filter((it) => it.call === call);
      const slots = await this.#slots(usages, shown, [...inside, type]);
      const required = slots.filter(({ optional }) => !optional);
      if (!this.menu.makers.has(call)) this.menu.makers.set(call, slots);
      of.push({
        kind: "made",
        call,
        args: required.filter(({ at }) => typeof at === "number").map(({ shape }) => shape),
        kwargs: required.filter(({ at }) => typeof at === "string")
          .map(({ name, shape }) => ({ name: name!, shape, optional: false })),
      });
    }
    this.menu.hasObjects ||= of.length > 0;
    const shape: Shape = of.length > 0 ? { kind: "union", of } : { kind: "opaque", name: type };
    return this.#instances.set(type, shape).get(type)!;
  }
}
