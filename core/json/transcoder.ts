/**
 * One JSON object's bytes straight to its compact canonical bytes, with no tree in between.
 *
 * Tokens that are already canonical are copied. Any other is respelled by the rules in
 * `number.ts` and `string.ts`, which the value reader and writer use too. It accepts exactly what
 * the reader accepts, but only reports where it stopped: the reader words the error.
 */
import { MAX_DEPTH, MAX_NUMBER_LENGTH } from "../limits.ts";
import { asciiText } from "./ascii.ts";
import { CanonicalBuffer } from "./canonical_buffer.ts";
import { exponentEnd, fractionEnd, integerEnd, numberFromToken, spellNumber } from "./number.ts";
import { Repeats } from "./repeats.ts";
import { isShortest } from "./shortest.ts";
import { quote, stringEnd, stringFromToken } from "./string.ts";

/** How many zero bytes must follow the input. They end every scan without a bounds check. */
export const PADDING = 8;

const ENCODER = new TextEncoder();
const TRUE = 0x65757274, FALS = 0x736c6166, NULL = 0x6c6c756e, SPACES = 0x20202020;

export class Transcoder {
  /** The last object transcoded. */
  readonly out: CanonicalBuffer = new CanonicalBuffer();
  /** Where the last run stopped, if it failed. */
  stoppedAt = 0;
  /** How many line feeds the last run passed, and the offset just past the last of them. */
  lines = 0;
  lineStart = 0;
  #bytes: Uint8Array = new Uint8Array();
  #view: DataView = new DataView(this.#bytes.buffer);
  #end = 0;
  #ascii = true;
  readonly #repeats = new Repeats();

  /** Transcodes the object at `start`. Gives the offset past it, or -1. */
  run(bytes: Uint8Array, start: number, end: number, ascii: boolean): number {
    if (bytes !== this.#bytes) {
      this.#bytes = bytes;
      this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    this.#end = end;
    this.#ascii = ascii;
    this.lines = 0;
    this.out.clear();
    this.out.reserve(end - start);
    return this.#object(start, 1);
  }

  #stop(at: number): number {
    this.stoppedAt = at;
    return -1;
  }

  #skipSpace(at: number): number {
    const bytes = this.#bytes;
    for (;;) {
      const byte = bytes[at]!;
      if (byte > 0x20) return at;
      if (byte === 0x20 || byte === 0x0d || byte === 0x09) at++;
      else if (byte === 0x0a) {
        this.lines++;
        this.lineStart = ++at;
        let other: number;
        while ((other = this.#view.getInt32(at, true) ^ SPACES) === 0) at += 4;
        at += (31 - Math.clz32(other & -other)) >> 3;
      } else return at;
    }
  }

  #value(at: number, depth: number): number {
    const byte = this.#bytes[at]!;
    if (byte === 0x22) return this.#string(at);
    if (byte <= 0x39) return this.#number(at);
    if (byte === 0x7b) return depth === 1 ? this.#member(at) : this.#object(at, depth + 1);
    if (byte === 0x5b) return this.#array(at, depth + 1);
    const word = this.#view.getInt32(at, true);
    if (word === TRUE || word === NULL) return this.#copy(at, at + 4);
    return word === FALS && this.#bytes[at + 4] === 0x65 ? this.#copy(at, at + 5) : this.#stop(at);
  }

  /** An object that is a member of the outermost one, and so may be a repeat. */
  #member(start: number): number {
    const out = this.out, slot = out.members, to = out.length, linesBefore = this.lines;
    const repeat = this.#repeats.find(slot, this.#view, start, this.#end, this.#ascii);
    if (repeat !== undefined) {
      out.reserve(repeat.output.length + this.#end - start);
      out.bytes.set(repeat.output, to);
      out.length += repeat.output.length;
      this.lines += repeat.lines;
      if (repeat.lines > 0) this.lineStart = start + repeat.lineStart;
      return start + repeat.input.byteLength;
    }
    const end = this.#object(start, 2);
    if (end >= 0 && this.#repeats.wants(slot, end - start)) {
      this.#repeats.keep(slot, {
        input: new DataView(this.#bytes.slice(start, end).buffer),
        output: out.bytes.slice(to, out.length),
        ascii: this.#ascii,
        lines: this.lines - linesBefore,
        lineStart: this.lineStart - start,
      });
    }
    return end;
  }

  #array(at: number, depth: number): number {
    if (depth > MAX_DEPTH) return this.#stop(at);
    const bytes = this.#bytes, out = this.out;
    out.put(0x5b);
    at = this.#skipSpace(at + 1);
    if (bytes[at] !== 0x5d) {
      for (;;) {
        if ((at = this.#value(at, depth)) < 0) return -1;
        if (bytes[at] !== 0x2c && bytes[at = this.#skipSpace(at)] !== 0x2c) break;
        out.put(0x2c);
        at = this.#skipSpace(at + 1);
      }
      if (bytes[at] !== 0x5d) return this.#stop(at);
    }
    out.put(0x5d);
    return at + 1;
  }

  #object(at: number, depth: number): number {
    if (depth > MAX_DEPTH) return this.#stop(at);
    const bytes = this.#bytes, out = this.out;
    const first = out.members;
    out.put(0x7b);
    at = this.#skipSpace(at + 1);
    if (bytes[at] !== 0x7d) {
      for (;;) {
        if (bytes[at] !== 0x22) return this.#stop(at);
        const start = out.length;
        if ((at = this.#string(at)) < 0) return -1;
        if (bytes[at] !== 0x3a && bytes[at = this.#skipSpace(at)] !== 0x3a) return this.#stop(at);
        out.put(0x3a);
        if (bytes[++at] === 0x20) at++;
        if (bytes[at]! <= 0x20) at = this.#skipSpace(at);
        if ((at = this.#value(at, depth)) < 0) return -1;
        out.endMember(start);
        if (bytes[at] !== 0x2c && bytes[at = this.#skipSpace(at)] !== 0x2c) break;
        out.put(0x2c);
        at = this.#skipSpace(at + 1);
      }
      if (bytes[at] !== 0x7d) return this.#stop(at);
    }
    return out.endObject(first, depth === 1) ? at + 1 : this.#stop(at);
  }

  /** Copies four bytes at a time until one is not printable ASCII, or is `"` or `\`. */
  #string(start: number): number {
    const view = this.#view, out = this.out, target = out.view;
    let at = start + 1, to = out.length;
    target.setUint8(to++, 0x22);
    for (;; at += 4, to += 4) {
      const word = view.getInt32(at, true);
      target.setInt32(to, word, true);
      const special = 0x80808080 & (word | (word + 0x01010101) | (word - SPACES) |
        ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101));
      if (special === 0) continue;
      const plain = (31 - Math.clz32(special & -special)) >> 3;
      if (((word >> (plain << 3)) & 0xff) !== 0x22) return this.#respellString(start);
      out.length = to + plain + 1;
      return at + plain + 1;
    }
  }

  #respellString(start: number): number {
    const end = stringEnd(this.#bytes, start, this.#end);
    if (end < 0) return this.#stop(this.#end);
    const text = stringFromToken(this.#bytes.subarray(start, end));
    return text === undefined ? this.#stop(start) : this.#write(quote(text, this.#ascii), end);
  }

  #number(start: number): number {
    const bytes = this.#bytes;
    const dot = integerEnd(bytes, start);
    if (dot < 0) return this.#stop(start);
    const digitsEnd = fractionEnd(bytes, dot);
    if (digitsEnd < 0) return this.#stop(dot);
    const end = exponentEnd(bytes, digitsEnd);
    if (end < 0) return this.#stop(digitsEnd);
    if (end - start > MAX_NUMBER_LENGTH) return this.#stop(start);
    const first = bytes[start] === 0x2d ? start + 1 : start;
    const canonical = end === dot
      ? first === start || bytes[first] !== 0x30
      : end === digitsEnd && isShortest(bytes, first, dot, end);
    if (canonical) return this.#copy(start, end);
    const value = numberFromToken(asciiText(bytes, start, end));
    return value === undefined ? this.#stop(end) : this.#write(spellNumber(value), end);
  }

  #copy(start: number, end: number): number {
    const view = this.#view, out = this.out, target = out.view;
    for (let at = start, to = out.length; at < end; at += 4, to += 4) {
      target.setInt32(to, view.getInt32(at, true), true);
    }
    out.length += end - start;
    return end;
  }

  /** Writes a respelled token, leaving room to copy all the input from `next` on. */
  #write(text: string, next: number): number {
    const out = this.out;
    out.reserve(text.length * 3 + this.#end - next);
    out.length += ENCODER.encodeInto(text, out.bytes.subarray(out.length)).written;
    return next;
  }
}
