/**
 * The members of a JSON request, each as its own bytes. They are found by their brackets, not
 * parsed, so `1.0` survives and a fault inside a document is a fault of that document. A member
 * that is `null` is absent.
 */
import { toBytes, toUtf8 } from "../core/json/encoding.ts";
import { Reader, readJson } from "../core/json/reader.ts";
import { Refusal } from "../core/refusal.ts";
import { Problem } from "./problem.ts";
import { slices } from "./slices.ts";

/** Follows brackets and strings from one slice to the next. */
class Brackets {
  #depth = 0;
  #inString = false;
  #escaped = false;

  /** The offset in `slice` of the comma or brace that ends the member, or -1. */
  scan(slice: Uint8Array): number {
    for (let at = 0; at < slice.length; at++) {
      const byte = slice[at];
      if (this.#escaped) this.#escaped = false;
      else if (byte === 0x22) this.#inString = !this.#inString;
      else if (this.#inString) this.#escaped = byte === 0x5c;
      else if (byte === 0x7b || byte === 0x5b) this.#depth++;
      else if (this.#depth === 0 && (byte === 0x2c || byte === 0x7d)) return at;
      else if (byte === 0x7d || byte === 0x5d) this.#depth--;
    }
    return -1;
  }
}

async function valueEnd(bytes: Uint8Array, start: number): Promise<number> {
  const brackets = new Brackets();
  for await (const slice of slices([bytes.subarray(start)])) {
    const end = brackets.scan(slice);
    if (end >= 0) return start + end;
    start += slice.length;
  }
  return start;
}

async function* members(bytes: Uint8Array): AsyncGenerator<[string, Uint8Array]> {
  const reader: Reader = new Reader(bytes);
  const skip = (mark: string): void => {
    if (reader.peek() !== mark.charCodeAt(0)) reader.expected(`'${mark}'`);
    reader.at++;
  };
  skip("{");
  for (let first = true; reader.peek() !== 0x7d; first = false) {
    if (!first) skip(",");
    if (reader.peek() !== 0x22) reader.expected("a key in double quotes");
    const key = reader.value() as string;
    skip(":");
    reader.peek();
    const start = reader.at, end = await valueEnd(bytes, start);
    if (end === start) reader.expected("a value");
    const value = bytes.subarray(start, reader.at = end);
    if (value[0] === 0x6e && readJson(value) === null) continue;
    // A string holds the text of a document, as JSON Lines must be sent.
    yield [key, value[0] === 0x22 ? toBytes(readJson(value) as string) : value];
  }
  reader.at++;
  if (reader.peek() >= 0) reader.expected("the end of the body");
}

export async function* jsonFields(body: Uint8Array): AsyncGenerator<[string, Uint8Array]> {
  try {
    yield* members(toUtf8(body));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Problem(
      400,
      `The body must be a JSON object or multipart form data: ${error.message}.`,
    );
  }
}
