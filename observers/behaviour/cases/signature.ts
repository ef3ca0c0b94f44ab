/** The arguments that a function takes, as far as its sides and its examples show. */
import { same } from "../../../core/json/writer.ts";
import { type Arguments, isLeftOut, lacksNames } from "../../../core/replay/steps.ts";
import type { Value } from "../../../core/replay/value.ts";
import type { Description, FunctionParameter, Identity, Shape } from "../workers/mod.ts";
import { canMake, edgesOf } from "./edges.ts";
import { distinct } from "./parts.ts";
import { ANY, shapeOf, widened } from "./shapes.ts";

export interface Slot {
  /** Its place among the arguments, or its name if it can be passed only so. */
  at: number | string;
  name?: string;
  shape: Shape;
  optional: boolean;
  /** What every side takes to mean that it was left out. */
  whenOmitted?: Value;
  /** Set if every side also takes it by this name. */
  byName?: boolean;
  /** The strings that examples pass in it. */
  shown?: string[];
  /** Set if it is optional, and was refused with each type that was tried. */
  tookNoGuess?: boolean;
}

type Declared = Slot & Pick<FunctionParameter, "default">;

export interface Described extends Description {
  language: Identity["language"];
}

/** How many of `*args` get a slot. */
const REST = 3;
/** The class of an object that stands in for a Python protocol. */
const STAND_IN = "SimpleNamespace";

/** The first side's hint, unless the other's says more. Between languages, `number` may mean `int`. */
function narrower(a: Shape, b: Shape): Shape {
  if (a.kind === "any" || (a.kind === "float" && b.kind === "int")) return b;
  if (a.kind === "record" && b.kind === "record" && a.class === STAND_IN) {
    // A stand-in has to answer what either side asks of it.
    return { ...a, fields: distinct([...b.fields, ...a.fields], ({ name }) => name) };
  }
  if (a.kind === "instance" && b.kind === "instance" && a.otherwise && b.otherwise) {
    return { ...a, otherwise: narrower(a.otherwise, b.otherwise) };
  }
  return a.kind === "list" && b.kind === "list" ? { ...a, of: narrower(a.of, b.of) } : a;
}

/** JavaScript's `number` holds integers too. */
function withIntegers(shape: Shape): Shape {
  if (shape.kind === "float") return { kind: "union", of: [{ kind: "int" }, shape] };
  if (shape.kind === "union") return { ...shape, of: shape.of.map(withIntegers) };
  if ("of" in shape) return { ...shape, of: withIntegers(shape.of) };
  if ("key" in shape) return { ...shape, value: withIntegers(shape.value) };
  if (shape.kind === "tuple") return { ...shape, items: shape.items.map(withIntegers) };
  if (shape.kind !== "record") return shape;
  const fields = shape.fields.map((field) => ({ ...field, shape: withIntegers(field.shape) }));
  return { ...shape, fields };
}

function declaredSlots(parameters: FunctionParameter[]): Declared[] {
  let place = 0;
  return parameters.flatMap(({ kind, ...parameter }): Declared[] => {
    if (kind === "keywords") return [];
    if (kind === "keyword") return [{ ...parameter, at: parameter.name }];
    if (kind !== "rest") return [{ ...parameter, at: place++, byName: kind === "either" }];
    const { shape } = parameter;
    return Array.from({ length: REST }, () => ({ shape, optional: true, at: place++ }));
  });
}

export function valueAt({ args, kwargs }: Arguments, { at, name }: Slot): Value | undefined {
  const named = name !== undefined && kwargs && Object.hasOwn(kwargs, name);
  const value = named ? kwargs[name] : typeof at === "number" ? args[at] : undefined;
  return isLeftOut(value) ? undefined : value;
}

/** Slots for what the examples pass and no parameter declares. */
function shownSlots(declared: Slot[], examples: Arguments[]): Declared[] {
  const places = new Set(examples.flatMap(({ args, kwargs = {} }) => [
    ...args.keys(),
    ...Object.keys(kwargs),
  ]));
  return [...places].filter((at) => !declared.some((slot) => slot.at === at || slot.name === at))
    .map((at) => {
      const slot = {
        at,
        name: typeof at === "string" ? at : undefined,
        shape: ANY,
        optional: true,
      };
      return { ...slot, optional: examples.some((shown) => valueAt(shown, slot) === undefined) };
    });
}

/** To spell out one side's default would hide that another has a different one. */
function whenOmitted(
  slot: Declared,
  twins: (Declared | undefined)[],
  python: Declared[] | undefined,
): Value | undefined {
  const isShared = twins.every((twin) => same(twin?.default, slot.default));
  if (slot.default !== undefined && isShared) return slot.default;
  if (!slot.optional || !slot.name) return undefined;
  if (!python) return { $: "undefined" };
  const later = python.filter(({ at }) => typeof at === "number" && at > Number(slot.at));
  const names = later.filter(({ byName }) => byName).map(({ name }) => name!);
  const usual = slot.default !== undefined && { v: slot.default };
  return { $: "default", names: later[0]?.byName ? names : [], ...usual };
}

export function slotsOf(
  sides: Pick<Described, "parameters" | "language">[],
  examples: Arguments[],
  names: ReadonlySet<string>,
): Slot[] {
  const declared = sides.map(({ parameters }) => parameters && declaredSlots(parameters));
  const [first, ...others] = declared.filter((slots) => slots !== undefined);
  const python = declared[sides.findIndex(({ language }) => language === "python")];
  if (!first && examples.length === 0) return [{ at: 0, shape: ANY, optional: false }];
  const languages = new Set(sides.map(({ language }) => language));
  return [...first ?? [], ...shownSlots(first ?? [], examples)].flatMap((slot) => {
    const twins = others.map((slots) => slots.find(({ at }) => at === slot.at));
    const shown = examples.map((example) => valueAt(example, slot));
    const unshown = shown.every((value) => value === undefined);
    // A port need not have every option of its original.
    if (slot.optional && unshown && languages.size > 1 && twins.includes(undefined)) return [];
    let hint = twins.reduce((shape, twin) => narrower(shape, twin?.shape ?? ANY), slot.shape);
    if (!languages.has("python")) hint = withIntegers(hint);
    const values = [...shown, slot.default].filter((value) => value !== undefined);
    const optional = slot.optional
      ? twins.every((twin) => twin?.optional ?? true) || languages.size === 1
      : shown.includes(undefined) && !languages.has("python");
    const shape = widened(hint, values.map((value) => shapeOf(value, names)));
    const texts = [...new Set(shown.filter((value) => typeof value === "string"))];
    return [{
      ...{ ...slot, optional, shape },
      // A worker or a filter has no way to be told that an argument is left out.
      whenOmitted: languages.has("other") ? slot.default : whenOmitted(slot, twins, python),
      byName: slot.byName && twins.every((twin) => twin?.byName && twin.name === slot.name),
      ...texts.length > 0 && { shown: texts },
    }];
  });
}

/** `base` with `value` in `slot`. Earlier places that were empty keep their default, if they can. */
export function withValue(base: Arguments, slots: Slot[], slot: Slot, value: Value): Arguments {
  const args = [...base.args], kwargs = { ...base.kwargs }, { at, name } = slot;
  const named = (): Arguments => ({ args: base.args, kwargs: { ...base.kwargs, [name!]: value } });
  if (typeof at === "string" || (name !== undefined && Object.hasOwn(kwargs, name))) return named();
  for (const earlier of slots) {
    if (typeof earlier.at === "string" || earlier.at < args.length || earlier.at >= at) continue;
    const known = [valueAt(base, earlier), earlier.whenOmitted].filter((it) => it !== undefined);
    if (known.every(isLeftOut) && earlier.optional && slot.byName) return named();
    const [filler] = [...known, ...edgesOf(earlier.shape)];
    if (filler === undefined) return base;
    args.push(filler);
    if (earlier.name !== undefined) delete kwargs[earlier.name];
  }
  args[at] = value;
  return argumentsOf(args.some(lacksNames) ? withGapsFilled(args, slots) : args, kwargs);
}

function withGapsFilled(args: Value[], slots: Slot[]): Value[] {
  const ordinary = (place: number): Value =>
    edgesOf(slots.find(({ at }) => at === place)?.shape ?? ANY)[0] ?? null;
  return args.map((value, place) => lacksNames(value, place, args) ? ordinary(place) : value);
}

function argumentsOf(args: Value[], kwargs: Arguments["kwargs"] = {}): Arguments {
  return Object.keys(kwargs).length > 0 ? { args, kwargs } : { args };
}

/** `base` without the optional `slot`. If a later argument needs its place, that is filled anew. */
export function withoutValue(base: Arguments, slots: Slot[], { at, name }: Slot): Arguments {
  const { args } = base, kwargs = { ...base.kwargs };
  if (name !== undefined) delete kwargs[name];
  const end = typeof at === "string" ? args.length : at;
  return slots.reduce(
    (so, later) =>
      typeof later.at === "number" && later.at > end && later.at < args.length
        ? withValue(so, slots, later, args[later.at]!)
        : so,
    argumentsOf(args.slice(0, end), kwargs),
  );
}

/** Arguments for the required slots, or nothing if one cannot be made. */
export function requiredArguments(
  slots: Slot[],
  make: (slot: Slot) => Value,
): Arguments | undefined {
  const required = slots.filter(({ optional }) => !optional);
  if (!required.every(({ shape }) => canMake(shape))) return undefined;
  return required.reduce((made, slot) => withValue(made, slots, slot, make(slot)), argumentsOf([]));
}
