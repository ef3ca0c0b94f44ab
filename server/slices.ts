/** Long work on the server's own thread, cut into slices between which other requests are served. */
import { EvidenceReader } from "../api/read/evidence.ts";
import type { ByteSink, Source } from "../api/read/source.ts";
import type { Work } from "../api/work.ts";
import { pastDeadline } from "./problem.ts";

const SLICE_BYTES = 128 * 1024;
const TURN_MS = 4;

/** One request's turn on the thread. */
export class Turn {
  #due = performance.now() + TURN_MS;
  readonly #deadline: number;

  /** `deadline` is a time on the clock of `performance.now()`. */
  constructor(deadline = Infinity) {
    this.#deadline = deadline;
  }

  get isOver(): boolean {
    return performance.now() > this.#due;
  }

  /** Lets the runtime serve other connections, and starts the next turn unless the deadline has passed. */
  async giveWay(): Promise<void> {
    await new Promise((resume) => setTimeout(resume, 1));
    if (performance.now() > this.#deadline) throw pastDeadline();
    this.#due = performance.now() + TURN_MS;
  }
}

export function* cut(chunks: Uint8Array[]): Generator<Uint8Array> {
  for (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      yield chunk.subarray(at, at + SLICE_BYTES);
    }
  }
}

/** The bytes of `chunks` in small slices, giving way every few milliseconds. */
export async function* slices(chunks: Uint8Array[]): AsyncGenerator<Uint8Array> {
  const turn = new Turn();
  for (const slice of cut(chunks)) {
    if (turn.isOver) await turn.giveWay();
    yield slice;
  }
}

/** `chunks` as one array, copied in slices. */
export async function joined(chunks: Uint8Array[]): Promise<Uint8Array> {
  if (chunks.length === 1) return chunks[0]!;
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for await (const slice of slices(chunks)) {
    whole.set(slice, at);
    at += slice.length;
  }
  return whole;
}

/**
 * Asked before a source fills the heap. It may give a check to run over the bytes. A chain `streams`
 * unless it is a recording of `run` or `replay`, which is held whole as a document is.
 */
export type Inspect = (size: number, streams: boolean) => ((slice: Uint8Array) => void) | undefined;

/** A source that gives way whenever `turn` is over. */
export function slicedSource(
  name: string,
  chunks: Uint8Array[],
  turn: Turn,
  inspect: Inspect,
): Source {
  const size = chunks.reduce((sum, { length }) => sum + length, 0);
  function* check(streams: boolean): Work<void> {
    const take = inspect(size, streams);
    if (take === undefined) return;
    for (const slice of cut(chunks)) {
      if (turn.isOver) yield turn.giveWay();
      take(slice);
    }
  }
  return {
    name,
    *feed(sink: ByteSink): Work<void> {
      const reader = sink instanceof EvidenceReader ? sink : undefined;
      let held = false;
      for (const slice of cut(chunks)) {
        if (turn.isOver) yield turn.giveWay();
        sink.push(slice, true);
        // A recording grows on the heap as it is read, so it is counted after its first receipt.
        if (held || !reader?.isRecording) continue;
        held = true;
        yield* check(false);
      }
      if (!held) yield* check(reader?.kind !== undefined);
    },
  };
}
