/** Runs a command once for each case: text goes in, and its output and exit code come back. */
import { Buffer, isUtf8 } from "node:buffer";
import type { Outcome } from "../../../core/replay/outcome.ts";
import type { Case } from "../../../core/replay/steps.ts";
import { run, type RunOptions, shell } from "../../../host/process.ts";
import { howItEnded, MAX_OUTPUT_BYTES, TOO_MUCH, withLastOutput } from "./limits.ts";
import type { Answer, Description } from "./types.ts";

export const FILTER: Description = {
  parameters: [{ name: "input", kind: "positional", optional: false, shape: { kind: "string" } }],
  examples: [],
  literals: [],
  patterns: [],
};

/** A shell gives these for a command that it cannot run, and more than 128 for one that was killed. */
const CANNOT_RUN = [126, 127], KILLED = 128, LAST_SIGNAL = 64;

export async function filter(command: string, [given]: Case, options: RunOptions): Promise<Answer> {
  const [text, ...more] = given!.args;
  if (typeof text !== "string" || more.length + Object.keys(given!.kwargs ?? {}).length > 0) {
    return { outcome: { kind: "refused", reason: "a filter takes one string" }, ms: 0 };
  }
  const limits = { input: Buffer.from(text), limit: MAX_OUTPUT_BYTES, tail: { stderr: 4096 } };
  const { ending, stdout, stderr, elapsedMs } = await run(shell(command), {
    ...options,
    ...limits,
  });
  options.signal?.throwIfAborted();
  const outcome = (): Outcome => {
    if (ending.kind === "timed out") return { kind: "timed out" };
    if (ending.kind === "overflowed") return TOO_MUCH;
    if (ending.kind !== "exited" || (ending.code > KILLED && ending.code <= KILLED + LAST_SIGNAL)) {
      return { kind: "crashed", reason: `its process ${howItEnded(ending)}` };
    }
    if (CANNOT_RUN.includes(ending.code)) {
      const reason = withLastOutput(`cannot run ${command}`, Buffer.from(stderr).toString());
      return { kind: "unavailable", reason };
    }
    const bytes = Buffer.from(stdout);
    const output = isUtf8(bytes) ? bytes.toString() : { $: "bytes", v: bytes.toString("hex") };
    return { kind: "returned", value: { output, exit: ending.code } };
  };
  return { outcome: outcome(), ms: elapsedMs };
}
