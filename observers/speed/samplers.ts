/** The ways to take one sample of a command: its wall time, its CPU time, or what it reports. */
import { NEWEST } from "../../core/edition.ts";
import { Remarks } from "../../core/measure/remarks.ts";
import { type ReadingHints, RunBuilder } from "../../core/measure/run_builder.ts";
import { attempt } from "../../core/refusal.ts";
import { CannotRun } from "../../host/exit.ts";
import { ifPossible } from "../../host/if_possible.ts";
import { type CommandLine, type Finished, MAX_OUTPUT, run, shell } from "../../host/process.ts";
import type { Sample } from "./log.ts";
import type { ResultFile } from "./result_file.ts";

/** The lane of a command that is timed as a whole. */
const LANE = "command";
const TAIL = 4096;

export interface TimedCommand {
  command: string;
  cwd: string;
  asked: ReadingHints;
  timeoutSeconds: number;
  signal: AbortSignal;
}

export type Sampler = () => Promise<Sample>;

/** Takes a tool's output as `crosscheck` would, or throws a `Refusal`. */
export type ResultReader = (output: Uint8Array, asked: ReadingHints) => Sample["result"];

function failureOf(
  { ending }: Finished,
  { asked, timeoutSeconds }: TimedCommand,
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
    default:
      throw new CannotRun("there is no shell on the PATH to run the command");
  }
}

/** Runs `line`, and has `measure` look at it if it ended well. */
async function sample(
  job: TimedCommand,
  measure: (finished: Finished) => Sample["result"],
  { line = shell(job.command), whole = false, what = "the command" } = {},
): Promise<Sample> {
  const { cwd, signal, timeoutSeconds } = job;
  const tail = { stdout: whole ? undefined : TAIL, stderr: TAIL };
  const finished = await run(line, { cwd, signal, tail, timeoutMs: timeoutSeconds * 1000 });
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
  return () => sample(job, ({ elapsedMs }) => timing("time", Math.round(elapsedMs * 1e3) / 1e6));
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
function pinned(core: string, command: string, timesFile: string): CommandLine {
  const script = 'sh -c "$1"; code=$?; times >"$2"; exit $code';
  return ["taskset", "-c", core, "bash", "--posix", "-c", script, "bash", command, timesFile];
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
  const { ending, stderr } = await run(pinned(core, ":", "/dev/null"));
  if (ending.kind === "not found") refuse("taskset (of util-linux) is not on the PATH");
  if (ending.kind === "exited" && ending.code === 0) return core;
  return refuse(new TextDecoder().decode(stderr).trim() || "taskset failed");
}

/** `file` is where bash leaves the times. */
export function cpuTime(job: TimedCommand, core: string, file: string): Sampler {
  const line = pinned(core, job.command, file);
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
    return sample(job, measure, { line });
  };
}
