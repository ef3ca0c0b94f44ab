/** One request and its answer, carried between `node:http` or `node:http2` and a fetch handler. */
import { type IncomingMessage, ServerResponse } from "node:http";
import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import type { Writable } from "node:stream";
import type { Handler } from "./options.ts";

export type Incoming = IncomingMessage | Http2ServerRequest;
export type Outgoing = ServerResponse | Http2ServerResponse;

const PROBE_MS = 250;

/** Calls `then` once no more of the body can arrive. A half-closed connection is not an abort to Node. */
function afterBody(incoming: Incoming, then: (isWhole: boolean) => void): void {
  const socket = incoming.httpVersion === "2.0" ? undefined : incoming.socket;
  const end = (isWhole: boolean): void => {
    socket?.off("end", cut);
    incoming.off("end", whole).off("close", cut).off("aborted", cut);
    then(isWhole);
  };
  const whole = (): void => end(true);
  const cut = (): void => {
    if (incoming.aborted || !incoming.complete) end(false);
  };
  incoming.on("end", whole).on("close", cut).on("aborted", cut);
  socket?.on("end", cut);
  if (socket?.readableEnded || incoming.destroyed) cut();
}

function bodyOf(incoming: Incoming): BodyInit {
  // A small body has mostly arrived whole, and a stream would cost more than verifying it.
  if (incoming.complete) return incoming.read(incoming.readableLength) ?? "";
  let isOpen = true;
  return new ReadableStream({
    start(controller): void {
      incoming.pause().on("data", (chunk: Uint8Array) => {
        if (!isOpen) return;
        incoming.pause();
        // A copy, since its buffer may be handed over to a worker.
        controller.enqueue(new Uint8Array(chunk));
      });
      afterBody(incoming, (isWhole) => {
        if (!isWhole) controller.error(new Error("the body was cut short"));
        else if (isOpen) controller.close();
        isOpen = false;
      });
    },
    pull: () => void incoming.resume(),
    cancel: () => void (isOpen = false),
  }, { highWaterMark: 0 });
}

function requestOf(incoming: Incoming, signal: AbortSignal): Request {
  const { method, url = "/", rawHeaders } = incoming, headers = new Headers();
  for (let at = 0; at < rawHeaders.length; at += 2) {
    if (rawHeaders[at]![0] !== ":") headers.append(rawHeaders[at]!, rawHeaders[at + 1]!);
  }
  const target = `http://localhost/${url.replace(/^(https?:\/\/[^/?]*)?\/?/i, "")}`;
  // Only POST routes read a body, and the constructor refuses some methods, such as TRACE.
  return method === "POST"
    ? new Request(target, { method, headers, signal, body: bodyOf(incoming) })
    : Object.defineProperty(new Request(target, { headers }), "method", { value: method });
}

/**
 * A client that has left looks like one that has only finished sending, until it is written to.
 * The one resets the connection, which fails the next write. The other skips an interim answer.
 */
function probe({ socket, httpVersion, complete }: Incoming, outgoing: Outgoing): void {
  if (httpVersion === "1.1" && complete && socket.readableEnded) outgoing.writeContinue();
}

/** Resolves once `bytes` are with the system, or the client has left. */
function write(outgoing: Writable, bytes: Uint8Array): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      outgoing.off("close", done);
      resolve();
    };
    outgoing.on("close", done).write(bytes, done);
  });
}

async function send(response: Response, outgoing: Outgoing, left: AbortSignal): Promise<void> {
  const isLong = response.headers.has("content-length");
  const whole = isLong || response.body === null ? undefined : await response.bytes();
  outgoing.statusCode = response.status;
  for (const [name, value] of response.headers) {
    if (name !== "connection" || outgoing instanceof ServerResponse) {
      outgoing.setHeader(name, value);
    }
  }
  if (whole !== undefined) {
    outgoing.setHeader("content-length", whole.length);
    return void (outgoing as Writable).write(whole);
  }
  for await (const slice of response.body ?? []) {
    if (left.aborted) break;
    await write(outgoing, slice);
  }
}

export async function exchange(
  handler: Handler,
  incoming: Incoming,
  outgoing: Outgoing,
): Promise<void> {
  const left = new AbortController();
  outgoing.on("close", () => outgoing.writableEnded || left.abort());
  const probing = setInterval(probe, PROBE_MS, incoming, outgoing);
  // Lets the parser finish what arrived with the headers.
  await undefined;
  let response: Response;
  try {
    response = await handler(requestOf(incoming, left.signal));
  } finally {
    clearInterval(probing);
  }
  await send(response, outgoing, left.signal);
  incoming.removeAllListeners("data").resume();
  if (incoming.complete || !(outgoing instanceof ServerResponse)) return void outgoing.end();
  // To close on a refused client that is still sending would reset it before it reads why.
  if (!outgoing.headersSent) outgoing.flushHeaders();
  afterBody(incoming, () => outgoing.end());
}
