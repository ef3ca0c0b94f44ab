/** What a caller can see of an object: its public fields, its getters, its text and its items. */
import type { ClassFacts } from "./built.ts";

export type Properties = Record<string, unknown>;

const MAX_ITEMS = 1000;

/** The project's classes, by name. */
export const classes = new Map<string, ClassFacts>();

/** Set while getters are read, since what they log is not the case's doing. */
export const asking = { now: false };

/** What is known of a class, and then of its bases. */
export function lineageOf(kind: unknown): ClassFacts[] {
  if (typeof kind !== "function") return [];
  return [classes.get(kind.name) ?? [], lineageOf(Object.getPrototypeOf(kind))].flat();
}

/** Told by its tag, since Node loads these classes only when they are first named. */
export function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** The whole state of one of the platform's objects, but for a body. */
export function everyday(value: object): Properties | undefined {
  const { method, url, status, headers } = /^Re(quest|sponse)$/.test(tagOf(value))
    ? value as Request & Response
    : {} as Partial<Request & Response>;
  if (headers) return method ? { method, url, headers } : { status, headers };
  if (tagOf(value) === "Headers") return { entries: [...value as Headers] };
  if (/^URL(SearchParams)?$/.test(tagOf(value))) return { text: `${value}` };
  if (ArrayBuffer.isView(value) && "length" in value) return { items: [...value as Uint8Array] };
  if (!(value instanceof String || value instanceof Number)) return undefined;
  const extra = Object.entries(value).filter(([key]) => !/^\d+$/.test(key));
  return { ...Object.fromEntries(extra), value: value.valueOf() };
}

/** Tells the names of public data from those of private members and of methods. */
function publicIn(value: object): (name: string) => boolean {
  const hidden = lineageOf(value.constructor).flatMap((it) => [...it.hidden, ...it.ownMethods]);
  return (name) => !name.startsWith("_") && !hidden.includes(name);
}

/** Reading these runs none of the user's code. */
export function fieldsOf(value: object): Properties {
  const isPublic = publicIn(value);
  const held = Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([name, it]) => isPublic(name) && it.enumerable && "value" in it);
  const fields = Object.fromEntries(held.map(([name, it]) => [name, it.value]));
  if (!(value instanceof Error)) return fields;
  return { ...fields, message: value.message, ..."cause" in value && { cause: value.cause } };
}

/** The object's own getters, and those that the project's classes give it. */
export function gettersOf(value: object): string[] {
  const names: string[] = [], isPublic = publicIn(value);
  for (let holder = value; holder === value || classes.has(holder?.constructor?.name);) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (get && isPublic(name)) names.push(name);
    }
    holder = Object.getPrototypeOf(holder);
  }
  return names;
}

/** What the object answers when it is asked. A getter that throws shows nothing. */
export function answersOf(value: object): Properties {
  const asked = new Map(gettersOf(value).map((name) => [name, () => Reflect.get(value, name)]));
  if (Symbol.iterator in value) {
    asked.set("(items)", () => {
      const items = [];
      for (const item of value as Iterable<unknown>) if (items.push(item) === MAX_ITEMS) break;
      return items;
    });
  }
  if (value.toString !== Object.prototype.toString && !(value instanceof Error)) {
    asked.set("(text)", () => value.toString());
  }
  if ("toJSON" in value) asked.set("(json)", () => (value as Date).toJSON());
  asking.now = true;
  const answers = [...asked.keys()].sort().flatMap((name) => {
    try {
      return [[name, asked.get(name)!()]];
    } catch {
      return [];
    }
  });
  asking.now = false;
  return Object.fromEntries(answers);
}

const MAX_HANDLES = 8, MAX_PARTS = 16, DEEPEST = 2;
const functionTypes = new WeakMap<object, string>();

/** A class by its name, and a function by the place of its first probe. */
function typeOf(value: object): string {
  if (typeof value !== "function") return lineageOf(value.constructor)[0]?.type ?? "";
  if (!functionTypes.has(value)) {
    const text = Function.prototype.toString.call(value);
    const place = /^class\b/.test(text) ? "" : /crosscheck\$\(\d+, ?"([^"]+)"/.exec(text)?.[1];
    functionTypes.set(value, place ?? "");
  }
  return functionTypes.get(value)!;
}

/** The objects and functions in a result, which later steps can use. */
export function handlesIn(
  value: unknown,
  at: (string | number)[] = [],
): { at: typeof at; type: string }[] {
  if (Object(value) !== value) return [];
  const type = typeOf(value as object);
  const parts = at.length >= DEEPEST || typeof value === "function" || ArrayBuffer.isView(value)
    ? []
    : Array.isArray(value)
    ? [...value.slice(0, 2).entries()]
    : Object.entries(fieldsOf(value as object)).slice(0, MAX_PARTS);
  const inner = parts.flatMap(([key, part]) => handlesIn(part, [...at, key]));
  return [...type ? [{ at, type }] : [], ...inner].slice(0, MAX_HANDLES);
}
