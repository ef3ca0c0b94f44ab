/** Asks the system and other programs for facts. A missing permission is an error, not a missing fact. */
import { CannotRun } from "./exit.ts";
import { mayUse } from "./permissions.ts";

export interface ProgramOutput {
  success: boolean;
  stdout: string;
  stderr: string;
}

/** Runs `work`, which needs Deno's permission `flag` in order to do `what`. */
export function needing<T>(flag: string, what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotCapable)) throw error;
    throw new CannotRun(
      `cannot ${what}: Deno needs permission. Add ${flag}, as in: deno run -RS --allow-run cli.ts`,
    );
  }
}

/** What a program prints, or `undefined` if it is not installed. */
export function ask(program: string, args: string[]): ProgramOutput | undefined {
  try {
    const { success, stdout, stderr } = needing(
      "--allow-run",
      `run ${program}`,
      () => new Deno.Command(program, { args, stdin: "null" }).outputSync(),
    );
    const decoder = new TextDecoder();
    return {
      success,
      stdout: decoder.decode(stdout).trimEnd(),
      stderr: decoder.decode(stderr).trimEnd(),
    };
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    throw new CannotRun(`cannot run ${program}: permission denied`);
  }
}

/** Says at once, rather than half-way through, that Deno may not do what running programs takes. */
export function requirePermissions(why: string, ...more: "sys"[]): void {
  const names = ["read", "write", "run", "env", ...more] as const;
  if (names.every((name) => mayUse({ name }))) return;
  throw new CannotRun(`${why}. Run Deno with -A`);
}
