/**
 * Starts the verify server. Run `deno run -N server/main.ts --help`.
 *
 * @module
 */
import { Arguments } from "../cli/command.ts";
import { MIB } from "../core/limits.ts";
import { CannotRun, EXIT, underDeno } from "../host/exit.ts";
import { access } from "../host/files.ts";
import { inform, print } from "../host/terminal.ts";
import { Drain } from "./drain.ts";
import { flushLog, withLog } from "./log.ts";
import { createHandler } from "./mod.ts";
import { canUseWorkers } from "./workers.ts";

const TOKEN_VARIABLE = "CROSSCHECK_TOKEN";

const LINGER_MS = 2000;

const HELP = `Serve verify, crosscheck, adapt and the Lean comparisons over HTTP.

Usage: deno run -N server/main.ts [OPTION]…

  --port N            8787 by default; 0 picks a free one
  --host ADDRESS      127.0.0.1 by default
  --token-file FILE   demand this bearer token (needs -R); or set ${TOKEN_VARIABLE} (needs -E)
  --token-env NAME    take it from this variable, and refuse to start if that cannot be read
  --max-body MIB      the largest body, 64 by default
  --max-in-flight N   requests at once before 503, 128 by default
  --stall SECONDS     how long an upload may make no progress, 10 by default

With -R, bodies of 1 MiB or more are evaluated on threads of their own.

Example:
  curl -F a=@a.json -F b=@b.json 'http://127.0.0.1:8787/v1/crosscheck?format=text'
`;

function positive(args: Arguments, name: string): number | undefined {
  if (!args.has(name)) return undefined;
  const value = Number(args.value(name));
  if (value > 0 && Number.isFinite(value)) return value;
  throw new CannotRun(`--${name} must be a number above 0`);
}

function mayRead(variable: string): boolean {
  return Deno.permissions.querySync({ name: "env", variable }).state === "granted";
}

function readToken(args: Arguments): string | undefined {
  const file = args.value("token-file"), variable = args.value("token-env");
  if (file !== undefined) return access("read", file, () => Deno.readTextFileSync(file)).trim();
  const name = variable ?? TOKEN_VARIABLE, token = mayRead(name) ? Deno.env.get(name) : undefined;
  if (variable !== undefined && token === undefined) {
    throw new CannotRun(
      mayRead(name) ? `${name} is not set` : `cannot read ${name}: run Deno with -E`,
    );
  }
  return token;
}

function announce({ hostname, port }: Deno.NetAddr, token: string | undefined): void {
  inform(`Listening on http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${port}`);
  if (token === undefined) {
    inform(
      `No token is required${
        mayRead(TOKEN_VARIABLE) ? "" : ` (${TOKEN_VARIABLE} is not read without -E)`
      }.`,
    );
    if (!/^(127\.|::1$|localhost$)/.test(hostname)) {
      inform(
        "Warning: this address is not loopback, so anyone who can reach it can use the server. Set a token.",
      );
    }
  }
  if (!canUseWorkers()) inform("Large bodies share one thread. Add -R to give them their own.");
}

function serve(args: Arguments, drain: Drain): Deno.HttpServer {
  if (args.operands.length > 0) {
    throw new CannotRun(`unexpected argument ${args.operands[0]}. See --help`);
  }
  const port = args.value("port") ?? "8787", hostname = args.value("host") ?? "127.0.0.1";
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new CannotRun("--port must be from 0 to 65535");
  }
  const token = readToken(args), maxBody = positive(args, "max-body");
  const handler = createHandler({
    token,
    maxBodyBytes: maxBody && Math.floor(maxBody * MIB),
    maxInFlight: positive(args, "max-in-flight"),
    stallSeconds: positive(args, "stall"),
  });
  try {
    return Deno.serve({
      hostname,
      port: Number(port),
      onListen: (address) => announce(address, token),
    }, withLog(drain.guard(handler)));
  } catch (error) {
    const why = error instanceof Deno.errors.NotCapable
      ? "Deno needs permission. Run it with -N"
      : (error as Error).message;
    throw new CannotRun(`cannot listen on ${hostname}:${port}: ${why}`);
  }
}

async function main(words: string[]): Promise<void> {
  if (words.includes("--help") || words.includes("-h")) return print(HELP);
  const names = ["port", "host", "token-file", "token-env", "max-body", "max-in-flight", "stall"];
  const args = new Arguments(words, Object.fromEntries(names.map((name) => [name, "value"])));
  const drain = new Drain(), server = serve(args, drain);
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
