/**
 * `api/read/` turns the bytes of an input into a side that can be compared, verifying its hashes on
 * the way. A `Source` is where those bytes come from: memory, a stream, a file or a folder.
 */
import { checkDocumentSize, concat, type Input, toBytes } from "../../core/json/encoding.ts";
import type { Window } from "../../core/measure/side.ts";
import type { Work } from "../work.ts";

/** A stream of bytes, such as a `ReadableStream` or an open file's `readable`. */
export type ByteStream = AsyncIterable<Uint8Array>;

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
  /** For a side of a bundle: the member that holds it, and the tool or windows that its receipt names. */
  stored?: { member: string; tool?: string; windows?: Window[] };
  /** For a folder, all that is in it. `feed` gives only the files that a chain may be in. */
  folder?: { paths(): string[]; read(path: string): Uint8Array };
  feed(sink: ByteSink): Work<void> | void;
}

export function sourceOf(input: Input): Source {
  return { feed: (sink) => sink.push(toBytes(input), true) };
}

export function streamSource(stream: ByteStream): Source {
  const drain = async (sink: ByteSink): Promise<void> => {
    for await (const chunk of stream) sink.push(toBytes(chunk));
  };
  return {
    *feed(sink: ByteSink): Work<void> {
      yield drain(sink);
    },
  };
}

/** All the bytes of one document. */
export function* readWhole(source: Source): Work<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  yield* source.feed({
    push(chunk: Uint8Array, stable?: boolean): void {
      checkDocumentSize(size += chunk.length);
      chunks.push(stable ? chunk : chunk.slice());
    },
  }) ?? [];
  return chunks.length === 1 ? chunks[0]! : concat(chunks);
}
