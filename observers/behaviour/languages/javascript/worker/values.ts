/** JavaScript's values as the text of tagged JSON, and back. */
import { Buffer } from "node:buffer";
import type { ClassFacts } from "./built.ts";

export type Class = new (...args: unknown[]) => object;
type Fields = Record<string, unknown>;
type Tagged = { $?: string; v: never; class?: string };

const MAX_DEPTH = 64, MAX_ITEMS = 200_000;
export const MAX_YIELDS = 1000;
const quote = JSON.stringify;

export class Unrepresentable extends Error {}

/** The project's classes, by name. */
export const classes = new Map<string, ClassFacts>();

const tag = (name: string, text: string, more = ""): string => `{"$":"${name}","v":${text}${more}}`;
const named = (name: string): string => `,"class":${quote(name)}`;
const list = (texts: string[]): string => `[${texts.join(",")}]`;
/** Marks a value of which not all could be seen. */
const MORE = ',"more":true';

function numberText(value: number): string {
  if (Object.is(value, -0)) return "-0.0";
  if (Number.isNaN(value)) return tag("float", '"nan"');
  if (!Number.isFinite(value)) return tag("float", value > 0 ? '"inf"' : '"-inf"');
  const text = String(value);
  return Number.isSafeInteger(value) || /[.e]/.test(text) ? text : `${text}.0`;
}

/** What is known of a class, and then of its bases. */
function lineageOf(kind: unknown): ClassFacts[] {
  if (typeof kind !== "function") return [];
  return [classes.get(kind.name) ?? [], lineageOf(Object.getPrototypeOf(kind))].flat();
}

/** An instance's state, and whether that is all of it. A private field's name starts with `#`. */
function stateOf(value: object): [fields: Fields, whole: boolean] {
  if (value instanceof URL || value instanceof URLSearchParams) return [{ text: `${value}` }, true];
  if (ArrayBuffer.isView(value) && "length" in value) {
    return [{ items: [...value as Uint8Array] }, true];
  }
  if (value instanceof String || value instanceof Number) {
    const extra = Object.entries(value).filter(([key]) => !/^\d+$/.test(key));
    return [{ ...Object.fromEntries(extra), value: value.valueOf() }, true];
  }
  const lineage = lineageOf(value.constructor), hidden = lineage.flatMap((facts) => facts.hidden);
  const fields: Fields = Object.fromEntries(
    Object.entries(value).map(([key, field]) => [hidden.includes(key) ? `#${key}` : key, field]),
  );
  if (value instanceof Error) {
    return [
      { ...fields, message: value.message, ..."cause" in value && { cause: value.cause } },
      true,
    ];
  }
  // An object of another package with no field at all keeps its state elsewhere.
  const isOrdinary = lineage.length > 0 || Object.keys(fields).length > 0;
  return [fields, isOrdinary && !lineage.some(({ sealed }) => sealed)];
}

class Encoder {
  readonly #path: object[] = [];
  readonly #drain: boolean;
  #left = MAX_ITEMS;

  constructor(drain: boolean) {
    this.#drain = drain;
  }

  text(value: unknown): string {
    if (--this.#left < 0) throw new Unrepresentable(`it holds more than ${MAX_ITEMS} items`);
    if (typeof value === "number") return numberText(value);
    if (typeof value === "string" || typeof value === "boolean" || value === null) {
      return quote(value);
    }
    if (value === undefined) return '{"$":"undefined"}';
    if (typeof value === "bigint") return tag("bigint", `"${value}"`);
    if (typeof value === "symbol") {
      return tag("object", quote({ name: value.description }), named("Symbol"));
    }
    if (typeof value === "function") return tag("object", "{}", named("function") + MORE);
    const path = this.#path;
    if (path.includes(value)) return tag("cycle", `${path.length - path.indexOf(value)}`);
    if (path.length >= MAX_DEPTH) {
      throw new Unrepresentable(`it is nested more than ${MAX_DEPTH} deep`);
    }
    path.push(value);
    const text = this.#compound(value);
    path.pop();
    return text;
  }

  #members(object: Fields): string {
    const keys = Object.keys(object);
    // The order of keys is not behaviour, so it must not look like a changed argument.
    if (!this.#drain) keys.sort();
    return `{${keys.map((key) => `${quote(key)}:${this.text(object[key])}`).join(",")}}`;
  }

  #all(items: Iterable<unknown>): string {
    return list(Array.from(items, (item) => this.text(item)));
  }

  #compound(value: object): string {
    if (Array.isArray(value)) return this.#all(value);
    if (value instanceof Map) return tag("map", list([...value].map((pair) => this.#all(pair))));
    if (value instanceof Set) return tag("set", this.#all(value));
    if (value instanceof RegExp) return tag("regex", quote([value.source, value.flags]));
    if (value instanceof Date) return tag("datetime", quote(value.toJSON() ?? "invalid"));
    const prototype = Object.getPrototypeOf(value), name = prototype?.constructor?.name || "Object";
    if (value instanceof Uint8Array || value instanceof ArrayBuffer) {
      const hex = quote(Buffer.from(value as Uint8Array).toString("hex"));
      return tag("bytes", hex, name === "Uint8Array" ? "" : named(name));
    }
    if (typeof (value as Fields).next === "function" && Symbol.iterator in value) {
      return this.#generator(value as Iterable<unknown>);
    }
    const plain = name === "Object" && !(Symbol.toStringTag in value);
    if (plain && !Object.hasOwn(value, "$")) return this.#members(value as Fields);
    const [fields, whole] = plain ? [value as Fields, true] : stateOf(value);
    return tag("object", this.#members(fields), named(name) + (whole ? "" : MORE));
  }

  #generator(iterator: Iterable<unknown>): string {
    const texts = [];
    for (const item of this.#drain ? iterator : []) {
      if (texts.length === MAX_YIELDS) return tag("generator", list(texts), MORE);
      texts.push(this.text(item));
    }
    return tag("generator", list(texts), `,"more":${!this.#drain}`);
  }
}

/** With `drain`, iterators are consumed, which runs the user's code. */
export function encode(value: unknown, drain = false): string {
  return new Encoder(drain).text(value);
}

function bytes({ v, class: name }: Tagged): unknown {
  if (name === "Buffer") return Buffer.from(v, "hex");
  const made = new Uint8Array(Buffer.from(v, "hex"));
  return name === "ArrayBuffer" ? made.buffer : made;
}

/** A date with no zone is read in UTC, which is the process's own. */
const date = ({ v }: Tagged): Date => new Date(v);
const SCALARS: Record<string, (value: Tagged) => unknown> = {
  float: ({ v }) => ({ nan: NaN, inf: Infinity, "-inf": -Infinity })[v],
  undefined: () => undefined,
  bigint: ({ v }) => BigInt(v),
  regex: ({ v }) => new RegExp(v[0], v[1]),
  datetime: date,
  date,
  bytes,
};

/** An instance: through its constructor if that names these fields, or else field by field. */
function build(kind: Class, fields: Fields): object {
  const lineage = lineageOf(kind), names = lineage.find((it) => it.parameters)?.parameters ?? [];
  const others = Object.keys(fields).filter((key) => !names.includes(key));
  // A parameter's name is no part of its function, so the other side may have renamed it.
  if (others.length === 0 || Object.keys(fields).length === names.length) {
    return new kind(
      ...names.map((name) => fields[Object.hasOwn(fields, name) ? name : others.shift()!]),
    );
  }
  if (lineage.some(({ sealed }) => sealed)) {
    throw new Unrepresentable(`${kind.name} takes other arguments`);
  }
  return Object.assign(Object.create(kind.prototype), fields);
}

/** `value` is fresh from `JSON.parse`, and is changed in place. */
export function decode(
  value: unknown,
  findClass: (name: string) => Class,
  path: unknown[] = [],
): unknown {
  if (typeof value !== "object" || value === null) return value;
  const filled = <T extends object>(made: T): T => {
    const deeper = [...path, made], fields = made as Fields;
    for (const key of Object.keys(made)) fields[key] = decode(fields[key], findClass, deeper);
    return made;
  };
  const { $: name, v, class: kind } = value as Tagged;
  if (name === undefined) return filled(value);
  if (name in SCALARS) return SCALARS[name]!(value as Tagged);
  if (name === "cycle") return path.at(-v);
  if (name === "tuple") return filled(v);
  if (name === "generator") return filled<unknown[]>(v).values();
  if (name === "set") return new Set(filled<unknown[]>(v));
  if (name === "object") return kind === "Object" ? filled(v) : build(findClass(kind!), filled(v));
  if (name !== "map") throw new Unrepresentable(`JavaScript has no ${name}`);
  const made = new Map(), deeper = [...path, made];
  for (const [key, item] of v as unknown[][]) {
    made.set(decode(key, findClass, deeper), decode(item, findClass, deeper));
  }
  return made;
}
