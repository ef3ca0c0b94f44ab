/** Stopping without losing a request. Deno's own `shutdown()` fails the uploads still arriving. */
import type { Handler } from "./options.ts";
import { Problem, respond } from "./problem.ts";

export class Drain {
  #inFlight = 0;
  #onIdle: (() => void) | undefined;

  /** `handler`, until {@link finish} is called; 503 from then on. */
  guard(handler: Handler): Handler {
    return async (request) => {
      if (this.#onIdle !== undefined) {
        return respond(
          new Problem(503, "The server is stopping.", { "retry-after": "1", connection: "close" })
            .reply,
        );
      }
      this.#inFlight++;
      try {
        return await handler(request);
      } finally {
        if (--this.#inFlight === 0) this.#idle();
      }
    };
  }

  /** Refuses new requests, and resolves once those in flight are answered. */
  finish(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle = resolve;
      if (this.#inFlight === 0) this.#idle();
    });
  }

  #idle(): void {
    this.#onIdle?.();
  }
}
