/** A map keyed by users' text, which stays fast however long the keys are. */

/** V8 hashes a longer string by its length alone, so that keys of one length all collide. */
const LONGEST_HASHED = 16_383;

/** Stands for a long key. */
interface Token {
  name: string;
}

function nameOf(key: string | Token): string {
  return typeof key === "string" ? key : key.name;
}

export class NameMap<Value> extends Map<string, Value> {
  #long: { pieces: Map<string, number>; tokens: Map<string, Token> } | undefined;

  constructor(entries: Iterable<readonly [string, Value]> = []) {
    super();
    for (const [name, value] of entries) this.set(name, value);
  }

  /** What `name` is filed under. A long one is known by the numbers of its pieces. */
  #key(name: string): string {
    if (name.length <= LONGEST_HASHED) return name;
    const { pieces, tokens } = this.#long ??= { pieces: new Map(), tokens: new Map() };
    let id = "";
    for (let at = 0; at < name.length; at += LONGEST_HASHED) {
      const piece = name.slice(at, at + LONGEST_HASHED);
      id += `${pieces.get(piece) ?? pieces.set(piece, pieces.size).get(piece)} `;
    }
    return (tokens.get(id) ?? tokens.set(id, { name }).get(id)) as unknown as string;
  }

  override get(name: string): Value | undefined {
    return super.get(this.#key(name));
  }

  override has(name: string): boolean {
    return super.has(this.#key(name));
  }

  override set(name: string, value: Value): this {
    return super.set(this.#key(name), value);
  }

  override delete(name: string): boolean {
    return super.delete(this.#key(name));
  }

  override keys(): MapIterator<string> {
    return this.#long ? Array.from(super.keys(), nameOf).values() : super.keys();
  }

  override entries(): MapIterator<[string, Value]> {
    if (!this.#long) return super.entries();
    return Array.from(super.entries(), ([key, value]): [string, Value] => [nameOf(key), value])
      .values();
  }

  override [Symbol.iterator](): MapIterator<[string, Value]> {
    return this.entries();
  }

  override forEach(visit: (value: Value, name: string, map: this) => void): void {
    for (const [name, value] of this) visit(value, name, this);
  }
}

/** `Map.groupBy`, which Node 20 lacks. */
export function grouped<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new NameMap<T[]>();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key)!).push(item);
  }
  return groups;
}
