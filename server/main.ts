/**
 * Starts the verify server. Run `deno run -N server/main.ts --help`.
 *
 * @module
 */
import { MIB } from "../core/limits.ts";
import type { ParametersOf } from "../core/parameters.ts";
import { optionsHelp, readArguments, wantsHelp } from "../host/arguments.ts";
import { CannotRun, EXIT, underDeno } from "../host/exit.ts";
import { access } from "../host/files.ts";
import { mayUse } from "../host/permissions.ts";
import { inform, print } from "../host/terminal.ts";
import { Drain } from "./drain.ts";
import { flushLog, withLog } from "./log.ts";
import { createHandler } from "./mod.ts";
import { SERVER_PARAMETERS, type ServerOptions, STALL_SECONDS } from "./options.ts";
import { canUseWorkers } from "./workers.ts";

const TOKEN_VARIABLE = "CROSSCHECK_TOKEN";

const LOOPBACK = /^(127(\.\d{1,3}){3}|::1|\[::1\]|localhost)$/i;

const LINGER_MS = 2000;

interface Options extends Omit<ServerOptions, "token"> {
  port?: string;
  host?: string;
  tokenFile?: string;
  tokenEnv?: string;
  open?: boolean;
}

const { token: _, ...LIMITS } = SERVER_PARAMETERS;

const PARAMETERS: ParametersOf<Options> = {
  port: {
    kind: "text",
    value: "N",
    accepts: ["from 0 to 65535", { test: (text) => /^\d+$/.test(text) && Number(text) <= 65535 }],
    help: "8787 by default; 0 picks a free one",
  },
  host: { kind: "text", value: "ADDRESS", help: "127.0.0.1 by default" },
  tokenFile: {
    kind: "text",
    help: `demand this bearer token (needs -R); or set ${TOKEN_VARIABLE} (needs -E)`,
  },
  tokenEnv: {
    kind: "text",
    value: "NAME",
    help: "take it from this variable, and refuse to start if that cannot be read",
  },
  open: { kind: "switch", help: "serve beyond loopback with no token, to anyone who can reach it" },
  ...LIMITS,
};

/** How it was started, which the command `serve` tells. */
function usage(): string {
  const variable = "CROSSCHECK_USAGE";
  return mayUse({ name: "env", variable }) && Deno.env.get(variable) ||
    "deno run -N server/main.ts";
}

const help = (): string =>
  `Verify and compare over HTTP, and on a page.

Usage: ${usage()} [OPTION]…

${optionsHelp(PARAMETERS)}

With -R, large or costly requests are evaluated on threads of their own.

Example:
  curl -F a=@a.json -F b=@b.json 'http://127.0.0.1:8787/v1/crosscheck?format=text'
`;

function readToken(file: string | undefined, variable: string | undefined): string | undefined {
  if (file !== undefined) return access("read", file, () => Deno.readTextFileSync(file)).trim();
  const name = variable ?? TOKEN_VARIABLE,
    token = mayUse({ name: "env", variable: name }) ? Deno.env.get(name) : undefined;
  if (variable !== undefined && token === undefined) {
    throw new CannotRun(
      mayUse({ name: "env", variable: name })
        ? `${name} is not set`
        : `cannot read ${name}: run Deno with -E`,
    );
  }
  return token;
}

function announce({ hostname, port }: Deno.NetAddr, token: string | undefined): void {
  inform(`Listening on http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${port}`);
  if (token === undefined) {
    const isRead = mayUse({ name: "env", variable: TOKEN_VARIABLE });
    inform(`No token is required${isRead ? "" : ` (${TOKEN_VARIABLE} is not read without -E)`}.`);
  }
  if (!canUseWorkers()) inform("Costly requests share one thread. Add -R to give them their own.");
}

function serve(options: Options, drain: Drain): Deno.HttpServer {
  const { port = "8787", host: hostname = "127.0.0.1", tokenFile, tokenEnv, open, ...limits } =
    options;
  const token = readToken(tokenFile, tokenEnv);
  if (token === undefined && !open && !LOOPBACK.test(hostname)) {
    throw new CannotRun(
      `${hostname} is not loopback, so it needs a token: give --token-file, or set ${TOKEN_VARIABLE} and run Deno with -E. To let anyone in, give --open`,
    );
  }
  limits.maxBodyBytes &&= Math.floor(limits.maxBodyBytes * MIB);
  const handler = createHandler({ token, ...limits });
  try {
    return Deno.serve(
      { hostname, port: Number(port), onListen: (address) => announce(address, token) },
      withLog(drain.guard(handler)),
    );
  } catch (error) {
    const why = error instanceof Deno.errors.NotCapable
      ? "Deno needs permission. Run it with -N"
      : (error as Error).message;
    throw new CannotRun(`cannot listen on ${hostname}:${port}: ${why}`);
  }
}

async function main(words: string[]): Promise<void> {
  if (wantsHelp(words)) return print(help());
  const { operands: [stray], values } = readArguments(words, PARAMETERS);
  if (stray !== undefined) throw new CannotRun(`unexpected argument ${stray}. See --help`);
  const options: Options = values, drain = new Drain(options.stallSeconds ?? STALL_SECONDS);
  const server = serve(options, drain);
  await new Promise<void>((stop) => {
    for (const signal of ["SIGTERM", "SIGINT"] as const) Deno.addSignalListener(signal, stop);
  });
  await drain.finish();
  // The last answers may still be on their way, but a refused client may never hang up.
  await Promise.race([server.shutdown(), new Promise((done) => setTimeout(done, LINGER_MS))]);
  flushLog();
}

await underDeno("the server command", async () => {
  try {
    await main(Deno.args);
    return EXIT.done;
  } catch (error) {
    inform(`error: ${(error as Error).message}`);
    return EXIT.cannotRun;
  }
});
