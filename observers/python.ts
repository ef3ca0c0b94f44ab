/** Checks the interpreter that the user named. */
import { CannotRun } from "../host/exit.ts";
import { ask } from "../host/probe.ts";

/**
 * Refuses an interpreter that does not start, which is a mistake in the command and no finding.
 */
export function checkPython(python: string | undefined): void {
  if (python === undefined) return;
  const answer = ask(python, ["-ISB", "-c", ""]);
  if (answer?.success) return;
  throw new CannotRun(`--python ${python} ${answer ? "does not run Python" : "is not installed"}`);
}
