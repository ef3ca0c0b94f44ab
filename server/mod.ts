/**
 * The verify server as a fetch handler, for `Deno.serve` or any host of web-standard requests.
 *
 * @module
 */
import { MAX_DOCUMENT_BYTES, MAX_ROWS, MIB } from "../core/limits.ts";
import { checkOptions } from "../core/parameters.ts";
import { createApp } from "./app.ts";
import { type Handler, SERVER_PARAMETERS, type ServerOptions, STALL_SECONDS } from "./options.ts";

export type { Handler, ServerOptions };

/**
 * A handler for all the server's routes.
 *
 * @example
 * ```ts
 * import { createHandler } from "@receipts/crosscheck/server";
 *
 * const body = await Deno.readFile("examples/a.synthetic.json");
 * const request = new Request("http://localhost/v1/verify?gate=1", { method: "POST", body });
 * const response = await createHandler()(request);
 * if (!response.ok) throw new Error(await response.text());
 * ```
 */
export function createHandler(options: ServerOptions = {}): Handler {
  checkOptions("createHandler", options, SERVER_PARAMETERS);
  const { token, maxBodyBytes = 64 * MIB, maxInFlight = 128, maxRows = 250_000 } = options;
  const { stallSeconds = STALL_SECONDS, deadlineSeconds = 120 } = options;
  if (token !== undefined && !/^[\w.~+/-]+=*$/.test(token)) {
    throw new RangeError("the token must be letters, digits and -._~+/ only, and not empty");
  }
  if (maxBodyBytes > MAX_DOCUMENT_BYTES) {
    throw new RangeError(`the body limit must be at most ${MAX_DOCUMENT_BYTES / MIB} MiB`);
  }
  if (maxRows > MAX_ROWS) throw new RangeError(`the row limit must be at most ${MAX_ROWS}`);
  if (stallSeconds > 86400) throw new RangeError("the stall limit must be at most a day");
  if (deadlineSeconds > 86400) throw new RangeError("the deadline must be at most a day");
  const limits = { maxBodyBytes, maxInFlight, maxRows, stallSeconds, deadlineSeconds };
  const app = createApp(limits, token);
  return (request) => app.fetch(request);
}
