/** What a server can be told. */
import type { Parameter, ParametersOf } from "../core/parameters.ts";

/** Options for {@linkcode createHandler}. */
export interface ServerOptions {
  /** The bearer token that every `/v1/` route then demands. */
  token?: string;
  /** The largest body, 64 MiB by default and 256 MiB at most. */
  maxBodyBytes?: number;
  /** How many requests may be uploading or evaluating at once, 128 by default. */
  maxInFlight?: number;
  /** The most rows of one comparison, 250,000 by default and 1,000,000 at most. */
  maxRows?: number;
  /** How long an upload may make no progress, 10 seconds by default. */
  stallSeconds?: number;
  /** How long a request may take once it is uploaded, 120 seconds by default. */
  deadlineSeconds?: number;
}

export type ServerLimits = Required<Omit<ServerOptions, "token">>;

export const STALL_SECONDS = 10;

/** Answers one request. */
export type Handler = (request: Request) => Response | Promise<Response>;

const POSITIVE: Parameter["accepts"] = [
  "a number above 0",
  { test: (text) => Number(text) > 0 && Number(text) < Infinity },
];

function limit(value: string, help: string, flag?: string): Parameter {
  return { kind: "count", value, accepts: POSITIVE, help, flag };
}

/** On the command line the body's limit is in MiB, and the token comes from a file or a variable. */
export const SERVER_PARAMETERS: ParametersOf<ServerOptions> = {
  token: { kind: "text", help: "the bearer token" },
  maxBodyBytes: limit("MIB", "the largest body, 64 by default", "max-body"),
  maxInFlight: limit("N", "requests at once before 503, 128 by default"),
  maxRows: limit("N", "the most rows of one comparison, 250000 by default"),
  stallSeconds: limit("SECONDS", "how long an upload may make no progress, 10 by default", "stall"),
  deadlineSeconds: limit("SECONDS", "how long a request may take, 120 by default", "deadline"),
};
