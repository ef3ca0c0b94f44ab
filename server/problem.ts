/** Requests that were not evaluated, answered as RFC 9457 problem documents. */

const TITLES = {
  400: "Bad Request",
  401: "Unauthorized",
  404: "Not Found",
  405: "Method Not Allowed",
  408: "Request Timeout",
  413: "Content Too Large",
  500: "Internal Server Error",
  503: "Service Unavailable",
};

/** A response as plain data, which a worker can send back. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string | Uint8Array<ArrayBuffer>;
}

export class Problem extends Error {
  readonly reply: Reply;

  constructor(status: keyof typeof TITLES, detail: string, headers: Record<string, string> = {}) {
    super(detail);
    this.reply = {
      status,
      headers: { "content-type": "application/problem+json", ...headers },
      body: JSON.stringify({ type: "about:blank", title: TITLES[status], status, detail }) + "\n",
    };
  }
}

export function pastDeadline(): Problem {
  return new Problem(
    503,
    "The request was not evaluated before the server's deadline. Split it, or use the command line.",
  );
}

export function respond({ status, headers, body }: Reply): Response {
  return new Response(body, { status, headers });
}
