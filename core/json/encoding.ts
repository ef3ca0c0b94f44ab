/** Text as people save it, to the UTF-8 that everything else reads. */
import { MAX_DOCUMENT_BYTES, MIB } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { readJson } from "./reader.ts";
import { escapeUnit, LONE_SURROGATE } from "./string.ts";
import type { Json } from "./value.ts";

/** A document as text, or as bytes in UTF-8 or UTF-16 with or without a byte order mark. */
export type Input = string | Uint8Array | ArrayBuffer;

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const ENCODER = new TextEncoder();
const NOTHING = new Uint8Array();

const FOREIGN: [magic: number[], name: string, hint: string][] = [
  [[0xff, 0xfe, 0, 0], "UTF-32", "Save it as UTF-8."],
  [[0, 0, 0xfe, 0xff], "UTF-32", "Save it as UTF-8."],
  [[0x1f, 0x8b], "compressed with gzip", "Decompress it first."],
  [
    [0x50, 0x4b, 3, 4],
    "a zip archive or a workbook",
    "Unpack or export it first. For an Inspect log, run: inspect log convert FILE --to json --output-dir FOLDER",
  ],
];

/** The encoding of a file that starts with `head`. UTF-16 without a mark shows by its zeros. */
export function detectEncoding(head: Uint8Array): Encoding {
  for (const [magic, name, hint] of FOREIGN) {
    if (magic.every((byte, at) => head[at] === byte)) {
      throw new Refusal(`the input is ${name}`, hint);
    }
  }
  const [first, second] = head;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** Recodes one file, chunk by chunk, to UTF-8 without a byte order mark. */
export class Recoder {
  #head: Uint8Array | undefined = NOTHING;
  #utf16: TextDecoder | undefined;

  /** The UTF-8 for `chunk`, which may be `chunk` itself. */
  push(chunk: Uint8Array, last = false): Uint8Array {
    if (this.#head !== undefined) {
      if (this.#head.length > 0) chunk = concat([this.#head, chunk]);
      if (chunk.length < 4 && !last) {
        this.#head = new Uint8Array(chunk);
        return NOTHING;
      }
      this.#head = undefined;
      const encoding = detectEncoding(chunk);
      if (encoding !== "utf-8") this.#utf16 = new TextDecoder(encoding, { fatal: true });
      else if (chunk[0] === 0xef && chunk[1] === 0xbb && chunk[2] === 0xbf) {
        return chunk.subarray(3);
      }
    }
    if (this.#utf16 === undefined) return chunk;
    try {
      return ENCODER.encode(this.#utf16.decode(chunk, { stream: !last }));
    } catch {
      throw new Refusal(
        `the input starts as ${this.#utf16.encoding.toUpperCase()} but is not valid in it`,
        "It may be cut short, or have text in another encoding appended.",
      );
    }
  }

  /** Whatever was still held back. */
  end(): Uint8Array {
    return this.push(NOTHING, true);
  }
}

export function concat(chunks: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

export function isInput(value: unknown): value is Input {
  return typeof value === "string" || value instanceof Uint8Array || value instanceof ArrayBuffer;
}

/** The bytes of `input`. A lone surrogate becomes its JSON escape rather than U+FFFD. */
export function toBytes(input: Input): Uint8Array {
  if (typeof input === "string") return ENCODER.encode(input.replace(LONE_SURROGATE, escapeUnit));
  if (input instanceof Uint8Array) return input;
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  throw new Refusal(
    "the input is neither text nor bytes",
    "Pass the file's contents unparsed: JSON.parse turns 1.0 into 1, which changes the hash.",
  );
}

/** Refuses a document of `size` bytes if that is too much to hold whole. */
export function checkDocumentSize(size: number): void {
  if (size > MAX_DOCUMENT_BYTES) {
    throw new Refusal(
      `the document is larger than ${MAX_DOCUMENT_BYTES / MIB} MiB`,
      "Split it. Only verify and crosscheck stream, and only chains.",
    );
  }
}

/** A whole document as UTF-8. */
export function toUtf8(input: Input): Uint8Array {
  const bytes = toBytes(input);
  checkDocumentSize(bytes.length);
  return new Recoder().push(bytes, true);
}

/** A whole document as text, however it was saved. */
export function textOf(input: Input): string {
  return new TextDecoder().decode(toUtf8(input));
}

/** The value of a whole JSON document, however it was saved. */
export function parse(input: Input): Json {
  return readJson(toUtf8(input));
}
