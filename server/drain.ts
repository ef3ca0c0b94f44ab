/** Stopping without losing a request. Deno's own `shutdown()` fails the uploads still arriving. */
import { STALLS_IN_ALL } from "./intake.ts";
import type { Handler } from "./options.ts";
import { Problem, respond } from "./problem.ts";
import { cut } from "./slices.ts";

export class Drain {
  #inFlight = 0;
  #onIdle: (() => void) | undefined;
  /** The long answers that are still being sent, and when each last made progress. */
  readonly #sending = new Set<{ at: number }>();
  readonly #stallMs: number;

  constructor(stallSeconds: number) {
    this.#stallMs = stallSeconds * 1000;
  }

  /** `handler`, until {@link finish} is called; 503 from then on. */
  guard(handler: Handler): Handler {
    return async (request) => {
      if (this.#onIdle !== undefined) {
        const headers = { "retry-after": "1", connection: "close" };
        return respond(new Problem(503, "The server is stopping.", headers).reply);
      }
      this.#inFlight++;
      try {
        const response = await handler(request);
        return response.headers.has("content-length") ? await this.#watched(response) : response;
      } finally {
        if (--this.#inFlight === 0) this.#idle();
      }
    };
  }

  /** Refuses new requests, and resolves once those in flight are answered, and read or stalled. */
  async finish(): Promise<void> {
    await new Promise<void>((resolve) => {
      this.#onIdle = resolve;
      if (this.#inFlight === 0) this.#idle();
    });
    const start = performance.now(), deadline = start + STALLS_IN_ALL * this.#stallMs;
    const isRead = ({ at }: { at: number }): boolean =>
      performance.now() < Math.min(deadline, Math.max(start, at) + this.#stallMs);
    while ([...this.#sending].some(isRead)) await new Promise((wake) => setTimeout(wake, 50));
  }

  /** Sends a long answer in slices, since only then does Deno show how far the client has read. */
  async #watched(response: Response): Promise<Response> {
    const slices = cut([await response.bytes()]), progress = { at: performance.now() };
    const end = (): void => void this.#sending.delete(progress);
    this.#sending.add(progress);
    const pull = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
      const next = slices.next();
      progress.at = performance.now();
      if (!next.done) return controller.enqueue(next.value);
      controller.close();
      end();
    };
    return new Response(new ReadableStream({ pull, cancel: end }), response);
  }

  #idle(): void {
    this.#onIdle?.();
  }
}
