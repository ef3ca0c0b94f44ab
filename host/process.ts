/**
 * Runs other programs. Each gets a process group of its own, which is killed when the program ends,
 * so that nothing it started is left running.
 */
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { ifPossible } from "./if_possible.ts";
import { CannotRun } from "./exit.ts";
import { ifKilled } from "./watchdog.ts";
import { mayRead, mayUse } from "./permissions.ts";

/** A program and its arguments. No shell reads them. */
export type CommandLine = readonly [program: string, ...args: string[]];

export interface StartOptions extends Pick<Deno.CommandOptions, "cwd" | "env" | "clearEnv"> {
  /** Ends the group, which Ctrl-C does not reach. If already aborted, its reason is thrown. */
  signal?: AbortSignal;
  /** How long to wait for what the program leaves running, before that is killed. Not at all by default. */
  lingerMs?: number;
}

export interface RunOptions extends StartOptions {
  /** Standard input, which is empty by default. */
  input?: Uint8Array;
  timeoutMs?: number;
  /** The most bytes kept of each stream, {@link MAX_OUTPUT} by default. One more is an overflow. */
  limit?: number;
  /** Streams that are only for showing. They keep their last so many bytes, and never overflow. */
  tail?: { stdout?: number; stderr?: number };
}

export type Ending =
  | { kind: "exited"; code: number }
  /** `code` is the one that a shell would give. */
  | { kind: "killed"; code: number; signal: string }
  | { kind: "overflowed"; stream: "stdout" | "stderr" }
  /** `lingered`: it exited with 0, but what it left running outlasted `lingerMs`. */
  | { kind: "timed out" | "aborted" | "not found" | "lingered" };

export interface Finished {
  ending: Ending;
  stdout: Uint8Array;
  stderr: Uint8Array;
  /** Wall time from just before the start to the program's end, or to that of what was waited for. */
  elapsedMs: number;
}

export interface Started extends Pick<Deno.ChildProcess, "pid" | "stdin" | "stdout" | "stderr"> {
  /** Settles once the program has ended and the rest of its group has been killed. */
  ended: Promise<Ending>;
  /** Once it has `ended`: when that was, by `performance.now()`. */
  endedAt(): number;
  /** Kills it and all that it started, but for a daemon that made a session of its own. */
  end(): void;
}

export const MAX_OUTPUT = 64 * 1024 * 1024;
const MAX_TIMER_MS = 2 ** 31 - 1;
/** The wait for pipes to close is counted in ticks, so that a stall of ours cuts no output short. */
const DRAIN = { ticks: 20, everyMs: 25 };

/** The command that has the system's shell run `line`. */
export function shell(line: string): CommandLine {
  return Deno.build.os === "windows" ? ["cmd", "/d", "/s", "/c", `"${line}"`] : ["sh", "-c", line];
}

function killGroup(leader: number): void {
  const args = ["/T", "/F", "/PID", `${leader}`];
  if (Deno.build.os !== "windows") ifPossible(() => Deno.kill(-leader, "SIGKILL"));
  else ifPossible(() => new Deno.Command("taskkill", { args }).outputSync());
}

/**
 * The process groups that are still running in the session of `leader`. Where there is /proc, they
 * include those that `timeout` and shells with job control make.
 */
function groupsOf(leader: number): number[] {
  const isAlive = Deno.build.os !== "windows" && ifPossible(() => (Deno.kill(-leader, 0), true));
  const entries = mayRead("/proc") ? ifPossible(() => [...Deno.readDirSync("/proc")]) : undefined;
  if (entries === undefined) return isAlive ? [leader] : [];
  // Ids count upwards, so most of the machine's processes need not be read.
  return entries.filter(({ name }) => Number(name) >= (isAlive ? 0 : leader)).flatMap(
    ({ name }) => {
      const stat = ifPossible(() => Deno.readTextFileSync(`/proc/${name}/stat`)) ?? "";
      const [, group, session] = /^.*\) [^ZX] \d+ (\d+) (\d+)/s.exec(stat) ?? [];
      return Number(session) === leader ? Number(group) : [];
    },
  );
}

function killSession(leader: number): void {
  killGroup(leader);
  groupsOf(leader).forEach(killGroup);
}

/** When the rest of a session ended, or `undefined` if it is still running `limitMs` after `since`. */
async function endOfSession(
  leader: number,
  since: number,
  limitMs: number,
): Promise<number | undefined> {
  for (let now = since; now - since <= limitMs; now = performance.now()) {
    if (groupsOf(leader).length === 0) return now;
    await sleep(1);
  }
}

/** Starts a program with three pipes, which the caller must drain. `undefined` if it is not found. */
export function start(
  [program, ...args]: CommandLine,
  options: StartOptions = {},
): Started | undefined {
  const { cwd, env, clearEnv, signal, lingerMs } = options;
  signal?.throwIfAborted();
  // Leave to run only some programs would start a group that Deno then refuses to kill.
  if (!mayUse({ name: "run" })) {
    throw new CannotRun(
      `cannot run ${program}: Deno needs permission. Add --allow-run, or run it with -A`,
    );
  }
  let child: Deno.ChildProcess;
  try {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const how = {
      args,
      cwd,
      env,
      clearEnv,
      detached: true,
      windowsRawArguments: program === "cmd",
    };
    child = new Deno.Command(program, { ...how, ...pipes }).spawn();
  } catch (error) {
    const why = (error as Error).message.replace(/^Failed to spawn '.*?': | \(os error.*/g, "");
    // A missing working folder is NotFound too.
    if (error instanceof Deno.errors.NotFound && !why.includes("cwd")) return undefined;
    throw new CannotRun(`cannot run ${program}: ${why}`);
  }
  const { pid, stdin, stdout, stderr } = child, end = (): void => killSession(pid);
  signal?.addEventListener("abort", end);
  const cancel = ifKilled(`kill -s KILL -- -${pid}; pkill -KILL -s ${pid}`);
  let endedAt = 0;
  const ended = child.status.then(async ({ code, signal: by }): Promise<Ending> => {
    // The clock stops before any killing, which on Windows starts another program.
    const exited = performance.now();
    const finished = lingerMs && code === 0 ? await endOfSession(pid, exited, lingerMs) : exited;
    endedAt = finished ?? exited;
    signal?.removeEventListener("abort", end);
    (finished === undefined ? killSession : killGroup)(pid);
    cancel();
    if (finished === undefined) return { kind: "lingered" };
    return by === null ? { kind: "exited", code } : { kind: "killed", code, signal: by };
  });
  return { pid, stdin, stdout, stderr, ended, endedAt: () => endedAt, end };
}

/** The last `tail` bytes of a stream or, with no `tail`, its first `limit` bytes. */
async function gather(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  { limit, tail, overflow }: { limit: number; tail?: number; overflow(): void },
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let read; !(read = await reader.read()).done;) {
    // A copy, since a short read can hold on to a large buffer.
    chunks.push(read.value.slice());
    size += read.value.length;
    if (tail !== undefined) {
      while (chunks.length > 1 && size - chunks[0]!.length >= tail) size -= chunks.shift()!.length;
    } else if (size > limit) {
      overflow();
      await reader.cancel();
    }
  }
  const all = Buffer.concat(chunks);
  return new Uint8Array(
    tail === undefined ? all.subarray(0, limit) : all.subarray(Math.max(0, size - tail)),
  );
}

/** Runs a program to its end. What it printed is kept however it ends. */
export async function run(command: CommandLine, options: RunOptions = {}): Promise<Finished> {
  const { input, timeoutMs = Infinity, limit = MAX_OUTPUT, tail, signal } = options;
  const began = performance.now(), child = start(command, options), none = new Uint8Array();
  if (!child) return { ending: { kind: "not found" }, stdout: none, stderr: none, elapsedMs: 0 };
  let stopped: Ending | undefined;
  const stop = (why: Ending): void => {
    stopped ??= why;
    child.end();
  };
  const timer = setTimeout(() => stop({ kind: "timed out" }), Math.min(timeoutMs, MAX_TIMER_MS));
  // A program may end without reading its input.
  const writer = child.stdin.getWriter();
  if (input?.length) writer.write(input).catch(() => {});
  writer.close().catch(() => {});
  const readers = { stdout: child.stdout.getReader(), stderr: child.stderr.getReader() };
  const kept = (stream: "stdout" | "stderr"): Promise<Uint8Array> =>
    gather(readers[stream], {
      limit,
      tail: tail?.[stream],
      overflow: () => stop({ kind: "overflowed", stream }),
    });
  const output = Promise.all([kept("stdout"), kept("stderr")]);
  const ending = await child.ended, finished = child.endedAt();
  clearTimeout(timer);
  // Whatever still holds a pipe has left the group. If it cannot be killed, it is not waited for.
  let ticks = 0;
  const drain = setInterval(() => {
    if (++ticks === 1) child.end();
    if (ticks === DRAIN.ticks) Object.values(readers).forEach((reader) => reader.cancel());
  }, DRAIN.everyMs);
  const [stdout, stderr] = await output.finally(() => clearInterval(drain));
  if (signal?.aborted) stopped = { kind: "aborted" };
  return { ending: stopped ?? ending, stdout, stderr, elapsedMs: finished - began };
}
