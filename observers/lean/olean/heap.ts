/** The compacted Lean objects of one module, whose later parts point into the earlier ones. */
import { addressOf, OBJECTS_AT, type OleanPart } from "./part.ts";

/** An object's address less the first part's base, or {@link NIL}. */
export type Ref = number;
/** The first constructor of a type when it has no fields: `[]`, the empty name, level zero. */
export const NIL: Ref = 0;

/** A type's name, and the count of object fields of each constructor that is an object. */
export interface ObjectShape {
  what: string;
  fields: (number | undefined)[];
}

const [ARRAY, STRING, BIG_NUMBER] = [246, 249, 250];
const LIST: ObjectShape = { what: "a list", fields: [undefined, 2] };

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Heap {
  /** The root of the last part. */
  readonly root: Ref;
  readonly #parts: OleanPart[];
  readonly #base: number;

  constructor(parts: [OleanPart, ...OleanPart[]]) {
    [this.#parts, this.#base] = [parts, parts[0].base];
    let end = 0;
    for (const part of parts) {
      if (part.base < end) part.refuse("is malformed: it does not lie after the part before it");
      end = part.base + part.size;
    }
    this.root = parts.at(-1)!.root - this.#base;
  }

  malformed(why: string): never {
    return this.#parts.at(-1)!.refuse(`is malformed: ${why}`);
  }

  release(): void {
    for (const part of this.#parts) part.release();
  }

  /** Which constructor of `shape` an object is. Its fields may be read after this. */
  tag(object: Ref, shape: ObjectShape): number {
    const header = this.#header(object, shape.what), tag = header >>> 24;
    const fields = header >>> 16 & 0xff;
    if (shape.fields[tag] !== fields || (header & 0xffff) < 8 + 8 * fields) {
      this.malformed(`expected ${shape.what}, found tag ${tag} with ${fields} fields`);
    }
    return tag;
  }

  /** Lean writes an object after all that it points to. Holding a file to that rules out cycles. */
  field(object: Ref, index: number): Ref {
    const low = this.#u32(object, 8 + 8 * index), high = this.#u32(object, 12 + 8 * index);
    if (low === 1 && high === 0) return NIL;
    const target = addressOf(low, high) - this.#base;
    if (!(low % 8 === 0 && target >= OBJECTS_AT && target < object)) {
      this.malformed("a field does not point to an earlier object");
    }
    return target;
  }

  /** The boolean that follows a constructor's `fields` object fields. */
  flag(object: Ref, fields: number): boolean {
    const byte = this.#u32(object, 8 + 8 * fields) & 0xff;
    if (byte > 1 || (this.#u32(object, 4) & 0xffff) <= 8 + 8 * fields) {
      this.malformed("expected a boolean");
    }
    return byte === 1;
  }

  /** A field that holds a natural number: shifted into the word itself, or as GMP's limbs. */
  natural(object: Ref, index: number): bigint {
    const low = this.#u32(object, 8 + 8 * index), high = this.#u32(object, 12 + 8 * index);
    if (low % 2 === 1) return BigInt(high) << 31n | BigInt(low >>> 1);
    const big = this.#expect(this.field(object, index), BIG_NUMBER, "a number");
    const limbs = this.#u32(big, 12) | 0;
    if (limbs <= 0 || this.#word(big, 16) !== this.#base + big + 24) {
      this.malformed("a big number is negative, or its digits are misplaced");
    }
    return BigInt(`0x${hex(this.#bytes(big, 24, 8 * limbs).reverse())}`);
  }

  /** A string's UTF-8. */
  string(object: Ref): Uint8Array {
    const size = this.#word(this.#expect(object, STRING, "a string"), 8);
    const bytes = this.#bytes(object, 32, size);
    if (bytes.at(-1) !== 0) this.malformed("a string has no end");
    return bytes.subarray(0, -1);
  }

  array(object: Ref): Ref[] {
    const size = this.#word(this.#expect(object, ARRAY, "an array"), 8), items: Ref[] = [];
    if (size !== this.#word(object, 16)) this.malformed("an array's size is not its capacity");
    for (let index = 0; index < size; index++) items.push(this.field(object, 2 + index));
    return items;
  }

  list(object: Ref): Ref[] {
    const items: Ref[] = [];
    for (let cell = object; cell !== NIL; cell = this.field(cell, 1)) {
      this.tag(cell, LIST);
      items.push(this.field(cell, 0));
    }
    return items;
  }

  /** An object's size, count of fields and tag, in one number. */
  #header(object: Ref, what: string): number {
    if (object === NIL || this.#u32(object, 0) !== 0) {
      this.malformed(`expected ${what}, found no object`);
    }
    return this.#u32(object, 4);
  }

  #expect(object: Ref, tag: number, what: string): Ref {
    const found = this.#header(object, what) >>> 24;
    if (found !== tag) this.malformed(`expected ${what}, found tag ${found}`);
    return object;
  }

  #holder(object: Ref): OleanPart {
    const address = this.#base + object;
    for (const part of this.#parts) {
      if (address >= part.base + OBJECTS_AT && address < part.base + part.size) return part;
    }
    return this.malformed("a field points outside the module's files");
  }

  #u32(object: Ref, offset: number): number {
    const part = this.#holder(object);
    return part.u32(this.#base - part.base + object + offset);
  }

  #word(object: Ref, offset: number): number {
    return addressOf(this.#u32(object, offset), this.#u32(object, offset + 4));
  }

  #bytes(object: Ref, offset: number, length: number): Uint8Array {
    const part = this.#holder(object);
    return part.bytes(this.#base - part.base + object + offset, length);
  }
}
