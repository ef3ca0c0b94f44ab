/** Makes the arguments of a case's steps from tagged JSON. */
import { Buffer } from "node:buffer";
import { addEffect, fileNamed } from "./effects.ts";
import { encode, Unrepresentable } from "./values.ts";
import { lineageOf, type Properties } from "./views.ts";

export type Class = new (...args: unknown[]) => object;

interface Tagged {
  $?: string;
  v: never;
  class?: string;
  text?: string;
  async?: boolean;
  quiet?: boolean;
  names?: string[];
}

const { parse, stringify } = JSON;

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
  default: () => undefined,
  bigint: ({ v }) => BigInt(v),
  regex: ({ v }) => new RegExp(v[0], v[1]),
  path: ({ v, text }) => fileNamed(v, text),
  error: ({ v }) => new (/Error$/.test(v) && Reflect.get(globalThis, v) || Error)(),
  datetime: date,
  date,
  bytes,
};

/** An instance, from its constructor's arguments by name. A `stored` one may list its fields. */
function build(kind: Class, fields: Properties, stored?: boolean): object {
  const names = lineageOf(kind).find((it) => it.parameters)?.parameters ?? [];
  const others = Object.keys(fields).filter((key) => !names.includes(key));
  // A parameter's name is no part of its function, so the other side may have renamed it.
  if (others.length > 0 && Object.keys(fields).length !== names.length) {
    if (stored) return Object.assign(Object.create(kind.prototype), fields);
    throw new Unrepresentable(`${kind.name} takes other arguments`);
  }
  return new kind(
    ...names.map((name) => fields[Object.hasOwn(fields, name) ? name : others.shift()!]),
  );
}

/** For one case. */
export class ArgumentMaker {
  /** The results of its steps by name, and the first name of each that is an object. */
  readonly results = new Map<string, unknown>();
  readonly names = new Map<unknown, string>();
  readonly #findClass: (name: string) => Class;
  readonly #stored?: boolean;
  /** The label of each stand-in so far. */
  readonly standIns: string[] = [];

  constructor(findClass: (name: string) => Class, stored?: boolean) {
    this.#stored = stored;
    this.#findClass = findClass;
  }

  remember(name: string, result: unknown): void {
    this.results.set(name, result);
    if (Object(result) === result && !this.names.has(result)) this.names.set(result, name);
  }

  /** It notes only the arguments that its type names, since `map` and the like pass more. */
  #standIn({ v, async, names, quiet }: Tagged, place: string): unknown {
    // Listeners that are passed alike get numbers, or it would not show which one is called.
    const earlier = this.standIns.filter((it) => it === place).length;
    const label = earlier > 0 ? `${place}${earlier + 1}` : place;
    this.standIns.push(place);
    const answers = (v as unknown[]).map((it) => stringify(it));
    let turn = 0;
    const answer = (...args: unknown[]): unknown => {
      const seen = encode(args.slice(0, names?.length), { names: this.names });
      if (!quiet) addEffect(`{"called":${stringify(label)},"args":${seen}}`);
      const made = answers.length > 0
        ? this.value(parse(answers[turn++ % answers.length]!))
        : undefined;
      if (made instanceof Error) throw made;
      return made;
    };
    return async ? (...args: unknown[]) => new Promise((done) => done(answer(...args))) : answer;
  }

  /** `value` is fresh from `JSON.parse`, and is changed in place. A stand-in here is called `label`. */
  value(value: unknown, label = "callback", path: unknown[] = []): unknown {
    if (typeof value !== "object" || value === null) return value;
    const filled = <T extends object>(made: T): T => {
      const deeper = [...path, made], fields = made as Properties, isList = Array.isArray(made);
      for (const key of Object.keys(made)) {
        fields[key] = this.value(fields[key], isList ? label : key, deeper);
      }
      return made;
    };
    const { $: name, v, class: kind } = value as Tagged;
    if (name === undefined) return filled(value);
    if (name in SCALARS) return SCALARS[name]!(value as Tagged);
    if (name === "result") return this.results.get(v);
    if (name === "function") return this.#standIn(value as Tagged, label);
    if (name === "cycle") return path.at(-v);
    if (name === "tuple") return filled(v);
    if (name === "generator") return filled<unknown[]>(v).values();
    if (name === "set") return new Set(filled<unknown[]>(v));
    if (name === "object") {
      return kind === "Object" ? filled(v) : build(this.#findClass(kind!), filled(v), this.#stored);
    }
    if (name !== "map") throw new Unrepresentable(`JavaScript has no ${name}`);
    const made = new Map(), deeper = [...path, made];
    for (const [key, item] of v as unknown[][]) {
      made.set(this.value(key, label, deeper), this.value(item, label, deeper));
    }
    return made;
  }
}
