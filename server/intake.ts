/** Receives request bodies within limits of size, time and work in flight. */
import type { ServerLimits } from "./options.ts";
import { Problem } from "./problem.ts";
import { Turn } from "./slices.ts";

/** All the bodies in flight may together be this many times the largest. */
const BODIES_HELD = 4;

/** A whole upload may take this many times the longest stall, so that a trickle ends too. */
export const STALLS_IN_ALL = 30;

/** A body that declares at most this is taken in one call, which is much cheaper than a stream. */
const SMALL = 64 * 1024;

const CLOSE = { connection: "close" };

function busy(): Problem {
  return new Problem(503, "The server is at its limit of work in flight. Try again shortly.", {
    "retry-after": "1",
    ...CLOSE,
  });
}

export class Intake {
  readonly #limits: ServerLimits;
  #inFlight = 0;
  #bytesHeld = 0;

  constructor(limits: ServerLimits) {
    this.#limits = limits;
  }

  /** Receives the body of `request`, and counts it as in flight until `work` has ended. */
  async admit<T>(
    request: Request,
    work: (chunks: Uint8Array[], size: number) => T | Promise<T>,
  ): Promise<T> {
    const declared = Number(request.headers.get("content-length") ?? NaN);
    this.#checkSize(declared);
    if (this.#inFlight >= this.#limits.maxInFlight) throw busy();
    const chunks: Uint8Array[] = [];
    let size = 0;
    const take = (chunk: Uint8Array): void => {
      chunks.push(chunk);
      this.#bytesHeld += chunk.length;
      this.#checkSize(size += chunk.length);
      if (this.#bytesHeld > BODIES_HELD * this.#limits.maxBodyBytes) throw busy();
    };
    this.#inFlight++;
    try {
      if (declared <= SMALL) take(new Uint8Array(await this.#inTime(request.arrayBuffer())));
      else if (request.body !== null) await this.#stream(request.body.getReader(), take);
      if (size < declared) {
        throw new Problem(400, `The body ends after ${size} of its ${declared} bytes.`);
      }
      return await work(chunks, size);
    } finally {
      this.#inFlight--;
      this.#bytesHeld -= size;
    }
  }

  #checkSize(size: number): void {
    const { maxBodyBytes } = this.#limits;
    if (size > maxBodyBytes) {
      throw new Problem(413, `The body is larger than the limit of ${maxBodyBytes} bytes.`, CLOSE);
    }
  }

  async #stream(
    reader: ReadableStreamDefaultReader<Uint8Array>,
    take: (chunk: Uint8Array) => void,
  ): Promise<void> {
    const allowed = STALLS_IN_ALL * this.#limits.stallSeconds,
      deadline = performance.now() + allowed * 1000;
    const turn = new Turn();
    try {
      for (let next; !(next = await this.#inTime(reader.read())).done;) {
        take(next.value);
        // An upload that is always ready would keep other connections from being read at all.
        if (turn.isOver) await turn.giveWay();
        if (performance.now() > deadline) {
          throw new Problem(408, `The upload took more than ${allowed} s.`, CLOSE);
        }
      }
    } catch (error) {
      reader.cancel().catch(() => {});
      throw error;
    }
  }

  #inTime<T>(read: Promise<T>): Promise<T> {
    const { stallSeconds } = this.#limits;
    return new Promise((resolve, reject) => {
      const stalled = `The upload stalled: too little arrived in ${stallSeconds} s.`;
      const timer = setTimeout(() => reject(new Problem(408, stalled, CLOSE)), stallSeconds * 1000);
      read.then((value) => {
        clearTimeout(timer);
        resolve(value);
      }, () => {
        clearTimeout(timer);
        reject(new Problem(400, "The body was cut short.", CLOSE));
      });
    });
  }
}
