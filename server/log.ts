/** One line on standard error for each request: never its body, query or headers. */
import { visible } from "../core/text.ts";
import { writeAll } from "../host/terminal.ts";
import type { Handler } from "./options.ts";

/** Lines are written together, since a write for each would cost as much as a small request. */
const FLUSH_MS = 25;

let pending = "";
let stamp = { at: 0, text: "" };

export function flushLog(): void {
  const bytes = new TextEncoder().encode(pending);
  pending = "";
  try {
    writeAll(Deno.stderr, bytes);
  } catch {
    // A log that nobody reads any more must not stop the server.
  }
}

export function withLog(handler: Handler): Handler {
  return async (request) => {
    const start = Date.now(), { method, url } = request;
    const response = await handler(request), end = Date.now();
    if (end !== stamp.at) stamp = { at: end, text: new Date(end).toISOString() };
    const path = /^[^/]*\/\/[^/]*([^?]{0,200})/.exec(url)?.[1] ?? "";
    if (pending === "") setTimeout(flushLog, FLUSH_MS);
    pending += `${stamp.text} ${method} ${visible(path)} ${response.status} ${end - start}ms\n`;
    return response;
  };
}
