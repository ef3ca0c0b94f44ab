/** The ways to take one sample of a command: its wall time, its CPU time, or what it reports. */
import { NEWEST } from "../../core/edition.ts";
import { Remarks } from "../../core/measure/remarks.ts";
import { type ReadingHints, RunBuilder } from "../../core/measure/run_builder.ts";
import { attempt } from "../../core/refusal.ts";
import { CannotRun } from "../../host/exit.ts";
import { ifPossible } from "../../host/if_possible.ts";
import { type CommandLine, type Finished, MAX_OUTPUT, run } from "../../host/process.ts";
import type { Sample } from "./log.ts";
import type { ResultFile } from "./result_file.ts";

/** The lane of a command that is timed as a whole. */
const LANE = "command";
const TAIL = 4096;

/** How long work that a command leaves in the background is waited for, and so is timed. */
const LINGER_MS = 2000;
/** CPU time cannot count such work. A helper process that is just ending takes less than this. */
const UNCOUNTED_MS = 100;
const LINGERED =
  "left work running in the background, which cannot be timed (end it, or wait for it)";

export interface TimedCommand {
  line: CommandLine;
  cwd: string;
  /** What it gets besides the inherited variables. */
  env?: Record<string, string>;
  asked: ReadingHints;
  timeoutSeconds: number;
  signal: AbortSignal;
}

export type Sampler = () => Promise<Sample>;

/** Takes a tool's output as `crosscheck` would, or throws a `Refusal`. */
export type ResultReader = (output: Uint8Array, asked: ReadingHints) => Sample["result"];

function failureOf(
  { ending }: Finished,
  { line, asked, timeoutSeconds }: TimedCommand,
): string | undefined {
  switch (ending.kind) {
    case "exited":
      return ending.code === 0 || asked.accepts?.(LANE, ending.code)
        ? undefined
        : `exited with code ${ending.code}`;
    case "killed":
      return `was ended by ${ending.signal}`;
    case "overflowed":
      return `printed more than ${MAX_OUTPUT / 2 ** 20} MiB`;
    case "timed out":
      return `was still running after ${timeoutSeconds} s (--timeout)`;
    case "lingered":
      return LINGERED;
    default:
      throw new CannotRun(`${line[0]} is not on the PATH, and is needed to run the command`);
  }
}

/** Runs `line`, and has `measure` look at it if it ended well. */
async function sample(
  job: TimedCommand,
  measure: (finished: Finished) => Sample["result"],
  { whole = false, what = "the command", lingerMs = 0 } = {},
): Promise<Sample> {
  const { line, cwd, env, signal, timeoutSeconds } = job;
  const tail = { stdout: whole ? undefined : TAIL, stderr: TAIL };
  const finished = await run(line, {
    cwd,
    env,
    signal,
    tail,
    lingerMs,
    timeoutMs: timeoutSeconds * 1000,
  });
  signal.throwIfAborted();
  const failure = failureOf(finished, job);
  const output = [finished.stdout.subarray(-TAIL), finished.stderr]
    .map((bytes) => new TextDecoder().decode(bytes).trimEnd()).filter(Boolean).join("\n");
  return { result: failure ? { failure: `${what} ${failure}` } : measure(finished), output };
}

function timing(metric?: string, seconds = 0): Sample["result"] {
  const builder = new RunBuilder(new Remarks(), NEWEST);
  if (metric !== undefined) {
    builder.add(LANE, metric, { unit: "s", kind: "timing", better: "lower" }, { value: seconds });
  }
  return { run: builder.finish(), warnings: [] };
}

/** A sample that measures nothing, and can only fail. */
export function build(job: TimedCommand): Promise<Sample> {
  return sample({ ...job, asked: {} }, () => timing(), { what: "the build" });
}

export function wallTime(job: TimedCommand): Sampler {
  const measure = ({ elapsedMs }: Finished): Sample["result"] =>
    timing("time", Math.round(elapsedMs * 1e3) / 1e6);
  return () => sample(job, measure, { lingerMs: LINGER_MS });
}

/** Reads `file`, or else standard output. */
export function reported(job: TimedCommand, read: ResultReader, file?: ResultFile): Sampler {
  const measure = ({ stdout }: Finished): Sample["result"] => {
    const bytes = file ? file.read() : stdout, what = file?.name ?? "its output";
    if (bytes === undefined) return { failure: `the command did not write ${what}` };
    if (bytes.length === 0) return { failure: `${what} is empty` };
    const result = attempt(() => read(bytes, job.asked));
    return "valid" in result ? { failure: `${what} cannot be read: ${result.reason}` } : result;
  };
  return () => {
    file?.clear();
    return sample(job, measure, { whole: file === undefined });
  };
}

/** Bash's `times` counts milliseconds, where that of other shells counts hundredths. */
function pinned(core: string, command: CommandLine, timesFile: string): CommandLine {
  const script = '"${@:2}"; code=$?; times >"$1"; exit $code';
  return ["taskset", "-c", core, "bash", "--posix", "-c", script, "bash", timesFile, ...command];
}

/** A core that this process may pin commands to. */
export async function coreToPin(): Promise<string> {
  const refuse = (why: string): never => {
    throw new CannotRun(`--cpu cannot pin the commands to one core: ${why}. Leave --cpu out`);
  };
  if (Deno.build.os !== "linux") refuse(`that needs Linux, and this is ${Deno.build.os}`);
  const status = ifPossible(() => Deno.readTextFileSync("/proc/self/status")) ?? "";
  // The first core tends to serve the interrupts.
  const core = /^Cpus_allowed_list:.*?(\d+)$/m.exec(status)?.[1] ?? refuse("/proc names no core");
  const { ending, stderr } = await run(pinned(core, ["true"], "/dev/null"));
  if (ending.kind === "not found") refuse("taskset (of util-linux) is not on the PATH");
  if (ending.kind === "exited" && ending.code === 0) return core;
  return refuse(new TextDecoder().decode(stderr).trim() || "taskset failed");
}

/** `file` is where bash leaves the times. */
export function cpuTime(job: TimedCommand, core: string, file: string): Sampler {
  const line = pinned(core, job.line, file);
  const measure = (): Sample["result"] => {
    // The second line is the children's user and system time, with the locale's decimal mark.
    const children = ifPossible(() => Deno.readTextFileSync(file))?.split("\n")[1] ?? "";
    const parts = [...children.matchAll(/(\d+)m(\d+)\D(\d{3})s/g)]
      .map(([, minutes, seconds, ms]) => Number(minutes) * 60_000 + Number(seconds! + ms));
    if (parts.length !== 2) return { failure: "bash did not give the command's CPU time" };
    return timing("cpu_time", (parts[0]! + parts[1]!) / 1000);
  };
  return () => {
    ifPossible(() => Deno.removeSync(file));
    return sample({ ...job, line }, measure, { lingerMs: UNCOUNTED_MS });
  };
}
