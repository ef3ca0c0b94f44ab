/** Draws a value of a type, and mutates one without leaving its type. */
import { isNumber, type JsonObject } from "../../../core/json/value.ts";
import { tagOf, type Value } from "../../../core/replay/value.ts";
import type { Shape } from "../workers/mod.ts";
import { canMake, edgesOf, FEW_OPTIONS, GUESSES, keyShape } from "./edges.ts";
import { drawFloat, drawInteger, mutateFloat, mutateInteger } from "./numbers.ts";
import { allowed, errorsOf, file, making, standIn } from "./objects.ts";
import { bytesOf, collection, entriesOf, type Entry, itemsOf, keyed, spelledBy } from "./parts.ts";
import { mutateSequence } from "./sequences.ts";
import { itemShape, optionFor, optionsOf } from "./shapes.ts";
import { drawText, mutateText } from "./texts.ts";
import { favoured, type Supply } from "./vocabulary.ts";

type Table = Extract<Shape, { key: Shape }>;
type StandIn = Extract<Shape, { kind: "function" }>;
type Record = Extract<Shape, { kind: "record" }>;

const DAY_MS = 86_400_000;
const FILES = ["a.txt", "b.txt", "a.json", "a.csv"];

function drawItems(shape: Shape, supply: Supply): Value[] {
  const { random, reach } = supply;
  if (!canMake(shape)) return [];
  const of = shape.kind === "any" ? random.early(GUESSES.slice(0, 2)) : shape;
  return random.several(random.between(0, 5) + random.low(8 * reach), () => draw(of, supply));
}

function drawEntry(shape: Table, supply: Supply): Entry {
  const { random, vocabulary: { names } } = supply, key = keyShape(shape);
  // With nothing known of it, it may be an options object, whose keys the source names.
  if (shape.value.kind === "any" && key.kind === "string" && names.size > 0 && random.chance(0.7)) {
    return [random.early([...names]), random.chance(0.5) || draw(shape.value, supply)];
  }
  return [draw(key, supply), draw(shape.value, supply)];
}

/** One answer of a stand-in, or none if it can give nothing. */
function drawAnswers(shape: StandIn, supply: Supply): Value[] {
  const { random } = supply, errors = errorsOf(shape);
  if (errors.length > 0 && random.chance(0.25)) return [random.pick(errors)];
  return canMake(shape.returns) ? [draw(shape.returns, supply)] : [];
}

function drawLines(supply: Supply): string {
  return supply.random.several(supply.random.low(4), () => `${drawText(supply)}\n`).join("");
}

function drawMoment({ random }: Supply): string {
  return new Date(random.between(0, 25_000) * DAY_MS + 1000 * random.low(86_399)).toISOString();
}

/** `shape` must be one that can be made. */
export function draw(shape: Shape, supply: Supply): Value {
  const { random } = supply, { kind } = shape;
  switch (kind) {
    case "any":
      return draw(random.early(GUESSES), supply);
    case "union":
      return draw(random.pick(optionsOf(shape).filter(canMake)), supply);
    case "int":
      return drawInteger(supply);
    case "float":
      return drawFloat(supply);
    case "string":
      return shape.starts
        ? allowed(random.chance(0.5) ? "" : drawText(supply), shape, random.low(3))
        : allowed(drawText(supply), shape);
    case "function": {
      const answers = random.several(1 + random.low(3), () => drawAnswers(shape, supply)).flat();
      // A function that gave several answers to one question would be like no real one.
      const last = answers.findIndex((it) => tagOf(it) !== "error");
      return standIn(
        shape,
        shape.names?.length === 0 || last < 0 ? answers : answers.slice(0, last + 1),
      );
    }
    case "path":
      return file(shape, random.early(FILES), random.chance(0.8) ? drawLines(supply) : undefined);
    case "made":
      return making(shape, (of) => draw(of, supply));
    case "bigint":
      return { $: kind, v: `${drawInteger(supply)}` };
    case "decimal":
      return { $: kind, v: `${drawInteger(supply)}.${random.low(999)}` };
    case "bytes":
      return bytesOf(drawText(supply));
    case "date":
      return { $: kind, v: drawMoment(supply).slice(0, 10) };
    case "datetime":
      return { $: kind, v: drawMoment(supply).slice(0, 19) };
    case "timedelta":
      return { $: kind, v: [random.low(800) * random.between(-1, 1) + 0, random.low(86_399), 0] };
    case "list":
    case "set":
    case "frozenset":
      return collection(kind, drawItems(shape.of, supply));
    case "tuple": {
      const rest = shape.rest ? drawItems(shape.rest, supply) : [];
      return collection(kind, [...shape.items.map((item) => draw(item, supply)), ...rest]);
    }
    case "dict":
    case "map": {
      const size = canMake(keyShape(shape)) && canMake(shape.value) ? random.low(5) : 0;
      return keyed(random.several(size, () => drawEntry(shape, supply)), { map: kind === "map" });
    }
    case "record": {
      const options = shape.fields.filter(({ optional }) => optional).length;
      const share = Math.min(1, FEW_OPTIONS / options) / 2;
      const present = shape.fields
        .filter((field) => !field.optional || (canMake(field.shape) && random.chance(share)));
      return keyed(present.map((field) => [field.name, draw(field.shape, supply)]), shape);
    }
    default:
      return random.pick(edgesOf(shape));
  }
}

function mutateItems(items: Value[], shape: Shape, supply: Supply): Value[] {
  const { random } = supply, fixed = shape.kind === "tuple" ? shape.items.length : 0;
  const of = itemShape(shape, fixed), isClosed = shape.kind === "tuple" && !shape.rest;
  if (isClosed || !canMake(of) || (fixed > 0 && random.chance(0.5))) {
    const chosen = random.between(0, items.length - 1);
    return items.map((item, at) =>
      at === chosen ? mutate(item, itemShape(shape, at), supply) : item
    );
  }
  const rest = items.slice(fixed);
  const another = (): Value =>
    rest.length > 0 && (of.kind === "any" || random.chance(0.4))
      ? mutate(random.pick(rest), of, supply)
      : draw(of, supply);
  const change = (item: Value): Value => mutate(item, of, supply);
  return [...items.slice(0, fixed), ...mutateSequence(rest, supply, another, change)];
}

function mutateTable(entries: Entry[], shape: Table, supply: Supply): Entry[] {
  if (!canMake(keyShape(shape)) || !canMake(shape.value)) return entries;
  const change = ([key, value]: Entry): Entry =>
    supply.random.chance(0.5)
      ? [mutate(key, keyShape(shape), supply), value]
      : [key, mutate(value, shape.value, supply)];
  return mutateSequence(entries, supply, () => drawEntry(shape, supply), change);
}

function mutateRecord(entries: Entry[], { fields }: Record, supply: Supply): Entry[] {
  const { random } = supply,
    given = fields.filter((it) => entries.some(([key]) => key === it.name));
  const some = given.length > 0 && random.chance(0.4) ? given : fields;
  const field = favoured(some, ({ name }) => name, supply);
  if (field === undefined) return entries;
  const at = entries.findIndex(([key]) => key === field.name), { name, shape, optional } = field;
  if (at < 0) return canMake(shape) ? [...entries, [name, draw(shape, supply)]] : entries;
  if (optional && random.chance(0.25)) return entries.toSpliced(at, 1);
  return entries.with(at, [name, mutate(entries[at]![1], shape, supply)]);
}

export function mutate(value: Value, declared: Shape, supply: Supply): Value {
  const { random } = supply, shape = optionFor(value, declared);
  const anew = declared.kind === "union" ? 0.2 : 0.05;
  if (random.chance(anew) && declared.kind !== "any" && canMake(declared)) {
    return draw(declared, supply);
  }
  if (shape.kind === "bool") return !value;
  if (shape.kind === "path" && random.chance(0.6)) {
    const { v, text = "" } = value as { v: string; text?: string };
    return file(shape, v, mutateText(text, supply));
  }
  if (shape.kind === "bytes" && random.chance(0.8)) {
    return { ...value as JsonObject, ...bytesOf(mutateText(spelledBy(value) as string, supply)) };
  }
  if (shape.kind === "string") {
    const start = shape.starts?.find((it) => (value as string).startsWith(it)) ?? "";
    return allowed(start + mutateText((value as string).slice(start.length), supply), shape);
  }
  if (shape.kind === "int" && isNumber(value)) return mutateInteger(value, supply);
  if (shape.kind === "float" && isNumber(value)) return mutateFloat(value, supply);
  const items = shape.kind === "literal" ? undefined : itemsOf(value);
  if (items) return collection(tagOf(value), mutateItems(items, shape, supply));
  if (shape.kind === "record") return keyed(mutateRecord(entriesOf(value)!, shape, supply), shape);
  if ("key" in shape) {
    return keyed(mutateTable(entriesOf(value)!, shape, supply), { map: tagOf(value) === "map" });
  }
  const wider = shape.kind === "none" || shape.kind === "undefined" ? declared : shape;
  return canMake(wider) ? draw(wider, supply) : value;
}
