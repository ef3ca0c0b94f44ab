/** UTF-8 JSON to values, losing nothing that a hash depends on. All syntax errors come from here. */
import { LONG_KEY, MAX_DEPTH, MAX_LONG_KEYS, MAX_NUMBER_LENGTH } from "../limits.ts";
import type { Refusal } from "../refusal.ts";
import { asciiText, internedText } from "./ascii.ts";
import { exponentEnd, fractionEnd, integerEnd, numberFromToken } from "./number.ts";
import { shortestValue } from "./shortest.ts";
import { stringEnd, stringFromToken } from "./string.ts";
import { type Origin, START, syntaxError } from "./syntax_error.ts";
import { emptyObject, float, type Json, type JsonNumber, type JsonObject } from "./value.ts";

const LITERALS: [string, Json][] = [["true", true], ["false", false], ["null", null]];

const NON_FINITE = [NaN, Infinity, -Infinity];

/** Reads one value after another from `bytes`. */
export class Reader {
  /** The offset of the next byte to read. */
  at = 0;
  /** Whether it has read anything that JSON forbids, and the refusal for a key that came twice. */
  forgave = false;
  repeatedKey: Refusal | undefined;
  readonly #bytes: Uint8Array;
  readonly #origin: Origin;
  readonly #forgiving: boolean;

  /**
   * `origin` is where `bytes` begin in their file, for messages. With `forgiving`, the
   * bare NaN and Infinity that benchmark tools write are read too, and a key that comes twice is kept as `KEY#2`.
   */ #longKeys = 0;

  constructor(bytes: Uint8Array, origin: Origin = START, forgiving = false) {
    this.#forgiving = forgiving;
    this.#bytes = bytes;
    this.#origin = origin;
  }

  /** Skips white space and gives the next byte, or -1 at the end. */
  peek(): number {
    const bytes = this.#bytes;
    for (let at = this.at; at < bytes.length; at++) {
      const byte = bytes[at]!;
      if (byte > 0x20 || (byte !== 0x20 && byte !== 0x0a && byte !== 0x0d && byte !== 0x09)) {
        this.at = at;
        return byte;
      }
    }
    this.at = bytes.length;
    return -1;
  }

  value(depth = 0): Json {
    const byte = this.peek();
    if (byte === 0x22) return this.#string();
    if (this.#forgiving && (byte === 0x2d || byte === 0x49 || byte === 0x4e)) {
      for (const value of NON_FINITE) {
        if (!this.#take(`${value}`)) continue;
        this.forgave = true;
        return value;
      }
    }
    if (byte === 0x2d || (byte >= 0x30 && byte <= 0x39)) return this.#number();
    if (byte === 0x7b || byte === 0x5b) {
      if (depth >= MAX_DEPTH) this.#fail(`nesting is deeper than ${MAX_DEPTH} levels`);
      this.at++;
      return byte === 0x7b ? this.#object(depth + 1) : this.#array(depth + 1);
    }
    for (const [word, value] of LITERALS) if (this.#take(word)) return value;
    return this.expected("a value");
  }

  /** Refuses the text at the current offset. */
  expected(what: string): never {
    throw syntaxError(this.#bytes, this.at, this.#origin, { expected: what });
  }

  #fail(problem: string, hint?: string): never {
    throw syntaxError(this.#bytes, this.at, this.#origin, { problem, hint });
  }

  #take(word: string): boolean {
    for (let index = 0; index < word.length; index++) {
      if (this.#bytes[this.at + index] !== word.charCodeAt(index)) return false;
    }
    this.at += word.length;
    return true;
  }

  /** After an item: true past a comma, false past the closing bracket. */
  #more(close: number): boolean {
    const byte = this.peek();
    if (byte !== 0x2c && byte !== close) this.expected(`',' or '${String.fromCharCode(close)}'`);
    this.at++;
    return byte === 0x2c;
  }

  #array(depth: number): Json[] {
    const items: Json[] = [];
    if (this.peek() === 0x5d) this.at++;
    else {
      do items.push(this.value(depth)); while (this.#more(0x5d));
    }
    return items;
  }

  #object(depth: number): JsonObject {
    const object: JsonObject = emptyObject();
    if (this.peek() === 0x7d) {
      this.at++;
      return object;
    }
    do {
      if (this.peek() !== 0x22) this.expected("a key in double quotes");
      const keyAt = this.at;
      let key = this.#string();
      if (key.length > LONG_KEY && ++this.#longKeys > MAX_LONG_KEYS) {
        this.#fail(`more than ${MAX_LONG_KEYS} keys are longer than ${LONG_KEY} characters`);
      }
      if (object[key] !== undefined) key = this.#repeated(object, key, keyAt);
      if (this.peek() !== 0x3a) this.expected("':'");
      this.at++;
      object[key] = this.value(depth);
    } while (this.#more(0x7d));
    return object;
  }

  #repeated(object: JsonObject, key: string, at: number): string {
    const refusal = this.repeatedKey ?? syntaxError(this.#bytes, at, this.#origin, {
      problem: `duplicate key ${JSON.stringify(key.slice(0, 80))}`,
      hint: "Two readers could see two values. Keep one of them.",
    });
    if (!this.#forgiving || object[`${key}#2`] !== undefined) throw refusal;
    [this.forgave, this.repeatedKey] = [true, refusal];
    return `${key}#2`;
  }

  #string(): string {
    const bytes = this.#bytes, start = this.at;
    let hash = 0;
    for (let at = start + 1; at < bytes.length; at++) {
      const byte = bytes[at]!;
      if (byte === 0x22) {
        this.at = at + 1;
        return internedText(bytes, start + 1, at, hash);
      }
      if (byte < 0x20 || byte > 0x7e || byte === 0x5c) break;
      hash = (Math.imul(hash, 31) + byte) | 0;
    }
    const end = stringEnd(bytes, start, bytes.length);
    if (end < 0) this.#fail("a string is never closed", "The file may be cut short.");
    const text = stringFromToken(bytes.subarray(start, end));
    if (text === undefined) {
      this.#fail(
        "a string holds a raw control character, a bad escape or bytes that are not UTF-8",
        "Check its closing quote and backslashes, and save the file as UTF-8.",
      );
    }
    this.at = end;
    return text;
  }

  #number(): JsonNumber {
    const bytes = this.#bytes, start = this.at;
    const dot = integerEnd(bytes, start);
    const digitsEnd = dot < 0 ? -1 : fractionEnd(bytes, dot);
    const end = digitsEnd < 0 ? -1 : exponentEnd(bytes, digitsEnd);
    if (end < 0) this.expected("a number");
    if (end - start > MAX_NUMBER_LENGTH) {
      this.#fail(`a number is longer than ${MAX_NUMBER_LENGTH} characters`);
    }
    const negative = bytes[start] === 0x2d;
    const size = end > dot && end === digitsEnd
      ? shortestValue(bytes, negative ? start + 1 : start, dot, end)
      : -1;
    const value = size >= 0
      ? float(negative ? -size : size)
      : numberFromToken(asciiText(bytes, start, end));
    if (value === undefined) this.#fail("a number is too large for a double");
    this.at = end;
    return value;
  }
}

/** The one value that `bytes` hold. */
export function readJson(bytes: Uint8Array): Json {
  const reader = new Reader(bytes);
  const value = reader.value();
  if (reader.peek() >= 0) reader.expected("the end of the document");
  return value;
}
