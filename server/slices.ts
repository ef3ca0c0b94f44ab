/** Long work on the server's own thread, cut into slices between which other requests are served. */
import type { ByteSink, Source } from "../api/read/source.ts";
import type { Work } from "../api/work.ts";

const SLICE_BYTES = 128 * 1024;
const TURN_MS = 4;

/** One request's turn on the thread. */
export class Turn {
  #due = performance.now() + TURN_MS;

  get isOver(): boolean {
    return performance.now() > this.#due;
  }

  /** Lets the runtime serve other connections, and starts the next turn. */
  async giveWay(): Promise<void> {
    await new Promise((resume) => setTimeout(resume, 1));
    this.#due = performance.now() + TURN_MS;
  }
}

function* cut(chunks: Uint8Array[]): Generator<Uint8Array> {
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

/** A source that gives way whenever `turn` is over. */
export function slicedSource(name: string, chunks: Uint8Array[], turn: Turn): Source {
  return {
    name,
    *feed(sink: ByteSink): Work<void> {
      for (const slice of cut(chunks)) {
        if (turn.isOver) yield turn.giveWay();
        sink.push(slice, true);
      }
    },
  };
}
