/** JavaScript's values as the text of tagged JSON. */
import { Buffer } from "node:buffer";
import {
  answersOf,
  everyday,
  fieldsOf,
  gettersOf,
  lineageOf,
  type Properties,
  tagOf,
} from "./views.ts";

export interface Looking {
  /** Whether iterators are consumed, and whether getters are read. Both run the user's code. */
  drain?: boolean;
  ask?: boolean;
  /** The objects that stand as their name. */
  names?: Map<unknown, string>;
  /** Takes each request and response, and gives the text that stands for its body. */
  bodyOf?(message: Response): string;
  /** How many items are shown, and how many objects inside each other. */
  items?: number;
  depth?: number;
}

const MAX_DEPTH = 64, MAX_ITEMS = 200_000;
export const MAX_YIELDS = 1000;
/** Getters are read of an object that lies inside fewer than this many others. */
const ASKED_DEPTH = 2;
const UNREAD = Symbol();
const quote = JSON.stringify;

export class Unrepresentable extends Error {}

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

export function unseen(name: string): string {
  return tag("object", "{}", named(name) + MORE);
}

export class Encoder {
  /** Whether it met an object of a class, or a function. */
  hasObjects = false;
  readonly #path: object[] = [];
  readonly #how: Looking;
  #left: number;
  #depth = 0;

  constructor(how: Looking = {}) {
    this.#how = how;
    this.#left = how.items ?? MAX_ITEMS;
  }

  text(value: unknown): string {
    if (--this.#left < 0) throw new Unrepresentable(`it holds more than ${MAX_ITEMS} items`);
    if (typeof value === "number") return numberText(value);
    if (typeof value === "string" || typeof value === "boolean" || value === null) {
      return quote(value);
    }
    if (value === UNREAD) return '{"$":"unread"}';
    if (value === undefined) return '{"$":"undefined"}';
    if (typeof value === "bigint") return tag("bigint", `"${value}"`);
    if (typeof value === "symbol") {
      return tag("object", quote({ name: value.description }), named("Symbol"));
    }
    if (this.#how.names?.has(value)) return tag("result", quote(this.#how.names.get(value)));
    this.hasObjects ||= typeof value === "function";
    if (typeof value === "function") return unseen("function");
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

  #members(object: Properties): string {
    const keys = Object.keys(object);
    // The order of keys is not behaviour, so it must not look like a changed argument.
    if (!this.#how.drain) keys.sort();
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
    if (typeof (value as Properties).next === "function" && Symbol.iterator in value) {
      return this.#generator(value as Iterable<unknown>);
    }
    const plain = name === "Object" && !(Symbol.toStringTag in value);
    if (plain && !Object.hasOwn(value, "$")) return this.#members(value as Properties);
    return plain
      ? tag("object", this.#members(value as Properties), named(name))
      : this.#instance(value, name);
  }

  #instance(value: object, name: string): string {
    const { ask, bodyOf, depth = MAX_DEPTH } = this.#how, known = everyday(value);
    this.hasObjects = true;
    if (!known && this.#depth >= depth) return unseen(name);
    const asks = ask && this.#depth < ASKED_DEPTH;
    const unread = () => Object.fromEntries(gettersOf(value).map((key) => [key, UNREAD]));
    const fields = known ?? { ...fieldsOf(value), ...asks ? answersOf(value) : unread() };
    // The project's own objects are also asked through their methods, by later steps.
    if (Object.keys(fields).length + lineageOf(value.constructor).length === 0) return unseen(name);
    this.#depth++;
    const members = this.#members(fields);
    this.#depth--;
    const body = /^Re(quest|sponse)$/.test(tagOf(value)) && known && bodyOf?.(value as Response);
    return tag("object", body ? `${members.slice(0, -1)},"body":${body}}` : members, named(name));
  }

  #generator(iterator: Iterable<unknown>): string {
    const texts = [];
    for (const item of this.#how.drain ? iterator : []) {
      if (texts.length === MAX_YIELDS) return tag("generator", list(texts), MORE);
      texts.push(this.text(item));
    }
    return tag("generator", list(texts), `,"more":${!this.#how.drain}`);
  }
}

export function encode(value: unknown, how?: Looking): string {
  return new Encoder(how).text(value);
}
