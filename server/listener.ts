/**
 * HTTP/1 and HTTP/2 on one port. `Deno.serve` would do, but it does not watch an HTTP/1 connection
 * whose request has a body, and so never tells that the client of costly work has left.
 */
import type { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttp2Server, type Http2Session } from "node:http2";
import type { AddressInfo, Socket } from "node:net";
import { exchange, type Incoming, type Outgoing } from "./exchange.ts";
import type { Handler } from "./options.ts";

export interface Listener {
  address: AddressInfo;
  /** Stops listening, and resolves once every connection has ended. */
  close(): Promise<void>;
}

const HTTP2_START = "PRI ";

/** Calls `then` once a connection's first bytes show its protocol, and leaves them to be read. */
function sniff(socket: Socket, then: (isHttp2: boolean) => void): void {
  const drop = (): void => void socket.destroy();
  let seen = "";
  const look = (bytes: Buffer): void => {
    seen += bytes.toString("latin1");
    if (seen.length < HTTP2_START.length) return;
    socket.off("data", look).off("end", drop).pause().unshift(seen, "latin1");
    then(seen.startsWith(HTTP2_START));
  };
  socket.on("error", drop).on("end", drop).on("data", look);
}

export async function listen(handler: Handler, host: string, port: number): Promise<Listener> {
  const serve = (incoming: Incoming, outgoing: Outgoing): void =>
    void exchange(handler, incoming, outgoing).catch((error) => {
      console.error(error);
      outgoing.destroy();
    });
  // The handler times uploads, and a proxy decides how long to keep an idle connection.
  const http1 = createServer({
    requestTimeout: 0,
    headersTimeout: 0,
    keepAliveTimeout: 0,
    maxHeaderSize: 64 * 1024,
    requireHostHeader: false,
  }, serve);
  Object.assign(http1, { httpAllowHalfOpen: true });
  const sessions = new Set<Http2Session>();
  const http2 = createHttp2Server(serve).on("session", (session) => {
    sessions.add(session.on("close", () => sessions.delete(session)));
  });
  const [asHttp1] = http1.listeners("connection");
  http1.removeAllListeners("connection").on("connection", (socket: Socket) => {
    sniff(socket, (isHttp2) => {
      socket.allowHalfOpen = !isHttp2;
      if (isHttp2) return void http2.emit("connection", socket);
      asHttp1!.call(http1, socket);
      // Hands the parser the first bytes now, before it can read later ones from the connection.
      socket.read();
      socket.resume();
    });
  });
  await once(http1.listen(port, host), "listening");
  return {
    address: http1.address() as AddressInfo,
    async close(): Promise<void> {
      for (const session of sessions) session.close();
      const sweep = setInterval(() => http1.closeIdleConnections(), 20);
      await once(http1.close(), "close");
      clearInterval(sweep);
    },
  };
}
