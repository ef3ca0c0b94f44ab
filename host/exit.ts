/**
 * `host/` is all that touches the operating system: files, processes, git and the terminal. It
 * knows nothing of evidence. This file has the exit codes, and the errors that mean a command could
 * not run.
 */
import type { Verdict } from "../core/verdict/verdict.ts";

/** 1 is left to the runtime, which uses it for a crash. */
export const EXIT: Record<Verdict | "done" | "cannotRun", number> = {
  done: 0,
  CONSISTENT: 0,
  cannotRun: 2,
  DIVERGENT: 3,
  INCOMPARABLE: 4,
  INVALID: 5,
};

/** The command could not run: bad usage, a missing file or a missing permission. */
export class CannotRun extends Error {}

/** Words that a command does not take. Whoever knows the command's name points to its help. */
export class BadUsage extends CannotRun {}

/** Runs a program to its exit. The package also installs under Node, where it must not crash. */
export async function underDeno(what: string, program: () => Promise<number>): Promise<void> {
  if (typeof Deno !== "undefined") Deno.exit(await program());
  console.error(`error: ${what} needs Deno. Under Node, import the library instead`);
  (globalThis as unknown as { process: { exitCode: number } }).process.exitCode = EXIT.cannotRun;
}
