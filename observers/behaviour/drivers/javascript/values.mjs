/** JavaScript's values as the text of tagged JSON, and back. */
import { Buffer } from "node:buffer";

const MAX_DEPTH = 64, MAX_ITEMS = 200_000;
export const MAX_YIELDS = 1000;
const quote = JSON.stringify;

export class Unrepresentable extends Error {}

const tag = (name, text, more = "") => `{"$":"${name}","v":${text}${more}}`;
const named = (name) => `,"class":${quote(name)}`;
const list = (texts) => `[${texts.join(",")}]`;

function numberText(value) {
  if (Object.is(value, -0)) return "-0.0";
  if (Number.isNaN(value)) return tag("float", '"nan"');
  if (!Number.isFinite(value)) return tag("float", value > 0 ? '"inf"' : '"-inf"');
  const text = String(value);
  return Number.isSafeInteger(value) || /[.e]/.test(text) ? text : `${text}.0`;
}

function hasPrivateFields(kind) {
  if (typeof kind !== "function") return false;
  return /this\.#/.test(Function.prototype.toString.call(kind)) ||
    hasPrivateFields(Object.getPrototypeOf(kind));
}

/** All of an instance's state, if none of it is out of sight. */
function fieldsOf(value, name) {
  if (value instanceof Error) return { ...value, message: value.message };
  if (value instanceof URL || value instanceof URLSearchParams) return { text: String(value) };
  if (ArrayBuffer.isView(value) && "length" in value) return { items: [...value] };
  const ordinary = Object.prototype.toString.call(value) === "[object Object]" ||
    (Object.keys(value).length > 0 && /^class|^function[^[]*$|this\./.test(value.constructor));
  if (ordinary && !hasPrivateFields(value.constructor)) return value;
  throw new Unrepresentable(`a value of type ${name} is not data`);
}

class Encoder {
  path = [];
  left = MAX_ITEMS;

  constructor(drain) {
    this.drain = drain;
  }

  text = (value) => {
    if (--this.left < 0) throw new Unrepresentable(`it holds more than ${MAX_ITEMS} items`);
    const type = typeof value;
    if (type === "number") return numberText(value);
    if (type === "string" || type === "boolean" || value === null) return quote(value);
    if (type === "undefined") return '{"$":"undefined"}';
    if (type === "bigint") return tag("bigint", `"${value}"`);
    if (type !== "object") throw new Unrepresentable(`a ${type} is not data`);
    const { path } = this;
    if (path.includes(value)) return tag("cycle", path.length - path.indexOf(value));
    if (path.length >= MAX_DEPTH) {
      throw new Unrepresentable(`it is nested more than ${MAX_DEPTH} deep`);
    }
    path.push(value);
    const text = this.compound(value);
    path.pop();
    return text;
  };

  members(object) {
    const keys = Object.keys(object);
    // The order of keys is not behaviour, so it must not look like a changed argument.
    if (!this.drain) keys.sort();
    return `{${keys.map((key) => `${quote(key)}:${this.text(object[key])}`).join(",")}}`;
  }

  compound(value) {
    const all = (items) => {
      const texts = [];
      for (const item of items) texts.push(this.text(item));
      return list(texts);
    };
    const pairs = (entries) => tag("map", list([...entries].map(all)));
    if (Array.isArray(value)) return all(value);
    if (value instanceof Map) return pairs(value);
    if (value instanceof Set) return tag("set", all(value));
    if (value instanceof RegExp) return tag("regex", quote([value.source, value.flags]));
    if (value instanceof Date) return tag("datetime", quote(value.toJSON() ?? "invalid"));
    const prototype = Object.getPrototypeOf(value), name = prototype?.constructor?.name || "Object";
    if (value instanceof Uint8Array || value instanceof ArrayBuffer) {
      const hex = quote(Buffer.from(value).toString("hex"));
      return tag("bytes", hex, name === "Uint8Array" ? "" : named(name));
    }
    if (typeof value.next === "function" && Symbol.iterator in value) return this.generator(value);
    const plain = prototype === null || prototype === Object.prototype;
    if (plain && !Object.hasOwn(value, "$")) return this.members(value);
    return tag("object", this.members(plain ? value : fieldsOf(value, name)), named(name));
  }

  generator(iterator) {
    if (!this.drain) throw new Unrepresentable("an iterator is not data");
    const texts = [];
    for (const item of iterator) {
      if (texts.length === MAX_YIELDS) return tag("generator", list(texts), ',"more":true');
      texts.push(this.text(item));
    }
    return tag("generator", list(texts), ',"more":false');
  }
}

/** With `drain`, iterators are consumed, which runs the user's code. */
export function encode(value, drain = false) {
  return new Encoder(drain).text(value);
}

function bytes({ v, class: name }) {
  if (name === "Buffer") return Buffer.from(v, "hex");
  const made = new Uint8Array(Buffer.from(v, "hex"));
  return name === "ArrayBuffer" ? made.buffer : made;
}

/** A date with no zone is read in UTC, which is the process's own. */
const date = ({ v }) => new Date(v);
const SCALARS = {
  float: ({ v }) => ({ nan: NaN, inf: Infinity, "-inf": -Infinity })[v],
  undefined: () => undefined,
  bigint: ({ v }) => BigInt(v),
  regex: ({ v }) => new RegExp(...v),
  datetime: date,
  date,
  bytes,
};

/** An instance: through its constructor if that names these fields, or else field by field. */
function build(kind, fields) {
  const source = Function.prototype.toString.call(kind);
  const given = /(?:\bconstructor|^function[\s\w$]*)\s*\(([^)]*)\)/.exec(source)?.[1] ?? "";
  const names = given.split(",").map((part) => /^\s*([\w$]*)/.exec(part)[1]);
  return Object.keys(fields).every((key) => names.includes(key))
    ? new kind(...names.map((name) => fields[name]))
    : Object.assign(Object.create(kind.prototype), fields);
}

/** `value` is fresh from `JSON.parse`, and is changed in place. */
export function decode(value, findClass, path = []) {
  if (typeof value !== "object" || value === null) return value;
  const inside = (made) => {
    const deeper = [...path, made];
    return (item) => decode(item, findClass, deeper);
  };
  const filled = (made) => {
    const each = inside(made);
    for (const key of Object.keys(made)) made[key] = each(made[key]);
    return made;
  };
  const { $: name, v } = value;
  if (name === undefined) return filled(value);
  if (name in SCALARS) return SCALARS[name](value);
  if (name === "cycle") return path.at(-v);
  if (name === "tuple") return filled(v);
  if (name === "generator") return filled(v).values();
  if (name === "set") return new Set(filled(v));
  if (name === "object") {
    return value.class === "Object" ? filled(v) : build(findClass(value.class), filled(v));
  }
  if (name !== "map") throw new Unrepresentable(`JavaScript has no ${name}`);
  const made = new Map(), each = inside(made);
  for (const [key, item] of v) made.set(each(key), each(item));
  return made;
}
