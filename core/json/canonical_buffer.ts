/** The canonical bytes of one object, and the ordering of its members as they are written. */
import { spells } from "./ascii.ts";
import { Reader } from "./reader.ts";
import { holdsBytes } from "./repeats.ts";
import { byCodePoint } from "./string.ts";
import type { Json, JsonObject } from "./value.ts";

/** Copies move whole words and may run this far past their end. */
const SLACK = 16;

/** Past this many members, insertion sort gives way to the runtime's sort. */
const FEW = 24;

export class CanonicalBuffer {
  bytes: Uint8Array = new Uint8Array(4096);
  view: DataView = new DataView(this.bytes.buffer);
  length = 0;
  /** How many members the open objects hold. Once the outermost is closed, how many it has. */
  members = 0;
  /** Where each of those members starts and ends, as pairs. */
  #spans = new Int32Array(256);
  #decodedKeys = new Map<number, string>();

  clear(): void {
    this.length = this.members = 0;
  }

  /** Makes room for `size` more bytes. */
  reserve(size: number): void {
    if (this.length + size + SLACK <= this.bytes.length) return;
    const larger = new Uint8Array(Math.max(this.length + size + SLACK, this.bytes.length * 2));
    larger.set(this.bytes.subarray(0, this.length));
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }

  put(byte: number): void {
    this.bytes[this.length++] = byte;
  }

  /** Records that all from `start` on is one `"key":value`. */
  endMember(start: number): void {
    const slot = 2 * this.members++;
    if (slot === this.#spans.length) {
      const larger = new Int32Array(slot * 2);
      larger.set(this.#spans);
      this.#spans = larger;
    }
    this.#spans[slot] = start;
    this.#spans[slot + 1] = this.length;
  }

  /**
   * Closes the object whose members begin at index `first`. False if a key is repeated.
   * The outermost object's bytes stay where they are: {@link text} gathers them in order.
   */
  endObject(first: number, outermost: boolean): boolean {
    const spans = this.#spans, start = spans[2 * first]!;
    let next = first + 1;
    while (next < this.members && this.#compare(spans[2 * next - 2]!, spans[2 * next]!) < 0) next++;
    const ordered = next >= this.members;
    const distinct = ordered ||
      (this.members - first > FEW ? this.#sortMany(first) : this.#sortFew(first, next));
    if (this.#decodedKeys.size > 0) this.#decodedKeys.clear();
    if (!outermost) {
      if (!ordered) {
        this.reserve(this.length - start);
        const end = this.#gather(first, this.length, -1, -1);
        this.bytes.copyWithin(start, this.length, end - 1);
      }
      this.members = first;
    }
    this.put(0x7d);
    return distinct;
  }

  /** The index of the outermost object's member with the plain ASCII `key`, or -1. */
  find(key: string): number {
    const bytes = this.bytes, spans = this.#spans;
    for (let index = 0; index < this.members; index++) {
      const start = spans[2 * index]! + 1, end = start + key.length;
      if (bytes[end] === 0x22 && spells(bytes, start, end, key)) return index;
    }
    return -1;
  }

  /** Whether the member at `index`, which has `key`, is the plain ASCII string `text`. */
  holds(index: number, key: string, text: string): boolean {
    const start = this.#spans[2 * index]! + key.length + 3, end = this.#spans[2 * index + 1]!;
    return this.bytes[start] === 0x22 && spells(this.bytes, start + 1, end - 1, text);
  }

  /** The canonical bytes of a member's value, valid until the next object is transcoded. */
  valueBytes(key: string): Uint8Array | undefined {
    const index = this.find(key);
    if (index < 0) return undefined;
    const start = this.#spans[2 * index]! + key.length + 3;
    return this.bytes.subarray(start, this.#spans[2 * index + 1]);
  }

  /** Whether a member's value has exactly these canonical bytes. */
  valueIs(key: string, expected: DataView): boolean {
    const index = this.find(key);
    if (index < 0) return false;
    const start = this.#spans[2 * index]! + key.length + 3, end = this.#spans[2 * index + 1]!;
    return end - start === expected.byteLength && holdsBytes(this.view, start, expected);
  }

  /** Copies the last bytes of the member at `index`, as many as `target` takes. */
  copyTail(index: number, target: DataView): void {
    const start = this.#spans[2 * index + 1]! - target.byteLength;
    for (let at = 0; at < target.byteLength; at += 2) {
      target.setInt16(at, this.view.getInt16(start + at, true), true);
    }
  }

  /** A member's value. */
  value(key: string): Json | undefined {
    const index = this.find(key);
    return index < 0 ? undefined : this.#read(this.#spans[2 * index]! + key.length + 3);
  }

  #read(start: number): Json {
    const reader = new Reader(this.bytes);
    reader.at = start;
    return reader.value();
  }

  /** The whole object as a value. */
  object(): JsonObject {
    return this.#read(0) as JsonObject;
  }

  /**
   * The object without the member at index `omit`. The one at index `hoist`, whose value must be a
   * string of 64 bytes, is left out too and that text put in front. An index of -1 names none.
   */
  text(omit: number, hoist: number): Uint8Array {
    this.reserve(this.length);
    const bytes = this.bytes;
    let to = this.length;
    if (hoist >= 0) {
      const closingQuote = this.#spans[2 * hoist + 1]! - 1;
      bytes.copyWithin(to, closingQuote - 64, closingQuote);
      to += 64;
    }
    bytes[to++] = 0x7b;
    const end = Math.max(this.#gather(0, to, omit, hoist), to + 1);
    bytes[end - 1] = 0x7d;
    return new Uint8Array(bytes.buffer, this.length, end - this.length);
  }

  /** Copies the members from index `first` on to offset `to`, each followed by a comma. */
  #gather(first: number, to: number, omit: number, omitToo: number): number {
    const { bytes, view } = this, spans = this.#spans;
    for (let index = first; index < this.members; index++) {
      if (index === omit || index === omitToo) continue;
      const start = spans[2 * index]!, size = spans[2 * index + 1]! - start;
      if (size > 96) bytes.copyWithin(to, start, start + size);
      else {for (let at = 0; at < size; at += 4) {
          view.setInt32(to + at, view.getInt32(start + at, true), true);
        }}
      to += size;
      bytes[to++] = 0x2c;
    }
    return to;
  }

  /** Orders the keys at two offsets. Without escapes, UTF-8 byte order is code point order. */
  #compare(a: number, b: number): number {
    const bytes = this.bytes;
    for (let at = 1;; at++) {
      const left = bytes[a + at]!, right = bytes[b + at]!;
      if (left === 0x5c || right === 0x5c) return byCodePoint(this.#key(a), this.#key(b));
      if (left === 0x22) return right === 0x22 ? 0 : -1;
      if (left !== right) return right === 0x22 ? 1 : left - right;
    }
  }

  #key(start: number): string {
    let key = this.#decodedKeys.get(start);
    if (key === undefined) {
      key = this.#read(start) as string;
      this.#decodedKeys.set(start, key);
    }
    return key;
  }

  /** Insertion sort of the spans, of which those before index `next` are in order. */
  #sortFew(first: number, next: number): boolean {
    const spans = this.#spans;
    for (; next < this.members; next++) {
      const start = spans[2 * next]!, end = spans[2 * next + 1]!;
      let slot = 2 * next;
      for (; slot > 2 * first; slot -= 2) {
        const order = this.#compare(spans[slot - 2]!, start);
        if (order < 0) break;
        if (order === 0) {
          [spans[slot], spans[slot + 1]] = [start, end];
          return false;
        }
        spans[slot] = spans[slot - 2]!;
        spans[slot + 1] = spans[slot - 1]!;
      }
      spans[slot] = start;
      spans[slot + 1] = end;
    }
    return true;
  }

  #sortMany(first: number): boolean {
    const spans = this.#spans, old = spans.slice(2 * first, 2 * this.members);
    const slots = Array.from({ length: this.members - first }, (_, index) => 2 * index);
    let distinct = true;
    // A comparison sort cannot place two equal keys without comparing them with each other.
    slots.sort((a, b) => {
      const order = this.#compare(old[a]!, old[b]!);
      if (order === 0) distinct = false;
      return order;
    });
    slots.forEach((slot, index) => {
      spans[2 * (first + index)] = old[slot]!;
      spans[2 * (first + index) + 1] = old[slot + 1]!;
    });
    return distinct;
  }
}
