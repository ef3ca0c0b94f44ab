/** Where evidence comes from, whether memory, a file or a folder. */
import { type Input, toBytes } from "../../core/json/encoding.ts";

/** Takes the bytes of some evidence. */
export interface ByteSink {
  /** Unless it is `stable`, the chunk may be overwritten once the call returns. */
  push(chunk: Uint8Array, stable?: boolean): void;
  /** Announces the next file of a folder. */
  startFile?(name: string): void;
  /** Names the files of a folder that are passed over. */
  skipFiles?(names: string[]): void;
}

export interface Source {
  name?: string;
  feed(sink: ByteSink): void;
}

export function sourceOf(input: Input, name?: string): Source {
  return { name, feed: (sink) => sink.push(toBytes(input), true) };
}
