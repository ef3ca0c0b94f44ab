/**
 * Splits a stream of UTF-8 into its top-level objects: the items of one JSON array, or objects
 * that follow one another, as in JSON Lines or a file with one receipt.
 */
import type { CanonicalBuffer } from "../json/canonical_buffer.ts";
import { Reader } from "../json/reader.ts";
import type { Origin } from "../json/syntax_error.ts";
import { PADDING, Transcoder } from "../json/transcoder.ts";
import { MAX_RECEIPT_BYTES, MIB } from "../limits.ts";
import { Refusal } from "../refusal.ts";

/** Takes each object in turn. */
export interface ObjectSink {
  /** Whether objects are wanted in the ASCII form rather than the UTF-8 form. */
  readonly ascii: boolean;
  /** Takes an object that starts on `line`. If this changes `ascii`, it gets the object again. */
  take(object: CanonicalBuffer, line: number): void;
}

type State = "start" | "first item" | "item" | "after item" | "after array" | "sequence";

/** How much is gathered before it is split. Small enough to stay in the processor's cache. */
const BATCH = 128 * 1024;

/** Buffers left by splitters that ended. Allocating them costs more than a small chain does. */
const spares: { transcoder: Transcoder; window: Uint8Array }[] = [];

/** Takes input through {@link push} until {@link end}, and none after that. */
export class Splitter {
  readonly #sink: ObjectSink;
  readonly #transcoder: Transcoder;
  #window: Uint8Array;
  #at = 0;
  #end = 0;
  #wanted = BATCH;
  #state: State = "start";
  #line = 1;
  /** The offset in the window at which the current line starts. Negative if it has moved out. */
  #lineStart = 0;

  constructor(sink: ObjectSink) {
    this.#sink = sink;
    const spare = spares.pop();
    this.#transcoder = spare?.transcoder ?? new Transcoder();
    this.#window = spare?.window ?? new Uint8Array(PADDING);
  }

  /** Whether the objects are the items of an array. */
  get inArray(): boolean {
    return this.#state !== "start" && this.#state !== "sequence";
  }

  push(chunk: Uint8Array): void {
    while (chunk.length > 0) {
      const part = chunk.subarray(0, this.#wanted - this.#end);
      chunk = chunk.subarray(part.length);
      if (this.#end + part.length + PADDING > this.#window.length) {
        const size = Math.min(this.#wanted, Math.max(2 * this.#end, this.#end + part.length));
        const larger = new Uint8Array(size + PADDING);
        larger.set(this.#window.subarray(0, this.#end));
        this.#window = larger;
      }
      this.#window.set(part, this.#end);
      this.#end += part.length;
      if (this.#end === this.#wanted) this.#advance();
    }
  }

  end(): void {
    this.#split(true);
    if (this.#state === "after item") this.#reader().expected("',' or ']'");
    if (this.inArray && this.#state !== "after array") this.#reader().expected("a receipt");
    if (this.#window.length <= BATCH + PADDING && spares.length < 4) {
      spares.push({ transcoder: this.#transcoder, window: this.#window });
    }
  }

  /** Splits what is there, and moves the unfinished rest to the front of the window. */
  #advance(): void {
    this.#split(false);
    this.#window.copyWithin(0, this.#at, this.#end);
    this.#end -= this.#at;
    this.#lineStart -= this.#at;
    this.#at = 0;
    if (this.#end >= MAX_RECEIPT_BYTES) {
      throw new Refusal(
        `the receipt at line ${this.#line} is larger than ${MAX_RECEIPT_BYTES / MIB} MiB`,
        "Keep bulk data in a file of its own, and seal its digest.",
      );
    }
    // An unfinished object is retried only at four times the size, which keeps the work linear.
    this.#wanted = Math.min(Math.max(BATCH, 4 * this.#end), MAX_RECEIPT_BYTES);
  }

  #split(last: boolean): void {
    const window = this.#window.fill(0, this.#end, this.#end + PADDING);
    while (this.#at < this.#end) {
      const byte = window[this.#at], state = this.#state;
      if (byte === 0x0a) {
        this.#line++;
        this.#lineStart = this.#at + 1;
      } else if (byte === 0x20 || byte === 0x0d || byte === 0x09) {
        // White space separates nothing here.
      } else if (byte === 0x7b && state !== "after item" && state !== "after array") {
        if (!this.#object(last)) return;
        this.#state = this.inArray ? "after item" : "sequence";
        continue;
      } else if (byte === 0x2c && state === "after item") this.#state = "item";
      else if (byte === 0x5b && state === "start") this.#state = "first item";
      else if (byte === 0x5d && (state === "after item" || state === "first item")) {
        this.#state = "after array";
      } else if (last || this.#end - this.#at > 16) this.#unexpected();
      else return;
      this.#at++;
    }
  }

  /** Hands over the object at the current offset. False if more input is needed first. */
  #object(last: boolean): boolean {
    const transcoder = this.#transcoder, sink = this.#sink;
    let next: number, ascii: boolean;
    do {
      ascii = sink.ascii;
      next = transcoder.run(this.#window, this.#at, this.#end, ascii);
      if (next < 0) {
        if (!last && transcoder.stoppedAt > this.#end - 16) return false;
        this.#reader().value();
        throw new Error("The transcoder refused an object that the reader accepts");
      }
      sink.take(transcoder.out, this.#line);
    } while (ascii !== sink.ascii);
    if (transcoder.lines > 0) {
      this.#line += transcoder.lines;
      this.#lineStart = transcoder.lineStart;
    }
    this.#at = next;
    return true;
  }

  #unexpected(): never {
    const reader: Reader = this.#reader();
    if (this.#state === "after item") reader.expected("',' or ']'");
    if (this.#state === "after array") reader.expected("the end of the document");
    reader.expected("a receipt, which is an object,");
  }

  #reader(): Reader {
    const origin: Origin = { line: this.#line, column: this.#at - this.#lineStart + 1 };
    return new Reader(this.#window.subarray(this.#at, this.#end), origin);
  }
}
