/** What `lean target` and `lean observe` share: their options, Ctrl-C, and the files they write. */
import { fileText } from "../core/json/writer.ts";
import type { Details } from "../core/lean/details.ts";
import { seconds } from "../core/parameters.ts";
import { CannotRun } from "../host/exit.ts";
import { access, fileError, statIfPresent } from "../host/files.ts";
import type { Output } from "../host/outputs.ts";
import { interruptible } from "../host/signals.ts";
import { inform } from "../host/terminal.ts";
import { type LeanSession, runSession, type SessionRequest } from "../observers/lean/session.ts";
import { isByProduct } from "../observers/lean/sources.ts";
import { besideRecord } from "./lean_files.ts";
import { emit, isFile } from "./output.ts";

const DEFAULT_TIMEOUT = 3600;
const HEARTBEAT_MS = 15_000;

/** What the two commands declare alike. */
export const BUILDING = {
  timeout: seconds(`give up after this long, ${DEFAULT_TIMEOUT} by default`),
  warning:
    "Building runs the project's code with all your rights. Use a sandbox for one you do not trust.",
  writes(_: string[], { out }: { out?: string }): Output[] {
    const beside = isFile(out) ? Object.values(besideRecord(out)) : [];
    return beside.map((path) => ({ flag: "--out", path }));
  },
};

/** A module's name, which may also be given as its file's path. */
export function moduleName(given: string): string {
  const name = given.replace(/\.lean$/, "").replace(/[\\/]/g, ".");
  if (/^[\p{L}_][\p{L}\p{N}_'!?]*(\.[\p{L}\p{N}_'!?]+)*$/u.test(name)) return name;
  throw new CannotRun(`${JSON.stringify(given)} is not the name of a module, such as Demo.Main`);
}

export function checkProject(project: string): void {
  if (
    !access("read", project, () => Deno.statSync(project)).isDirectory ||
    !["toml", "lean"].some((type) => statIfPresent(`${project}/lakefile.${type}`))
  ) {
    throw new CannotRun(
      `${project} is not a Lake project: it has no lakefile.toml or lakefile.lean`,
    );
  }
}

/** Runs a session, showing its progress. A signal ends it, and the command with it. */
export async function look(
  request: Omit<SessionRequest, "timeoutSeconds" | "interrupt" | "show">,
  timeoutSeconds = DEFAULT_TIMEOUT,
): Promise<LeanSession> {
  const start = performance.now();
  let status = `Copying ${request.project}`;
  const show = (next = status): void =>
    inform(`[${((performance.now() - start) / 1000).toFixed(0).padStart(3)} s] ${status = next}`);
  const heartbeat = setInterval(() => show(), HEARTBEAT_MS);
  try {
    return await interruptible(
      "interrupted; the copy was removed and nothing was written",
      (interrupt) => {
        show();
        return runSession({ ...request, timeoutSeconds, interrupt, show });
      },
    );
  } catch (error) {
    throw fileError("read", /'([^']+)'/.exec(`${error}`)?.[1] ?? request.project, error);
  } finally {
    clearInterval(heartbeat);
  }
}

/** Writes a record and, if it goes to a file, what belongs beside it. */
export function writeRecord(
  record: object,
  out: string | undefined,
  details: Details | undefined,
  log?: string,
): void {
  emit(fileText(record), out);
  if (out === undefined) {
    return inform("Give --out to keep the log and the names behind the digests.");
  }
  const beside = besideRecord(out);
  if (log !== undefined) emit(log, beside.log);
  if (details !== undefined) emit(fileText(details), beside.details);
  else if (statIfPresent(beside.details)) {
    access("write", beside.details, () => Deno.removeSync(beside.details));
  }
}

/**
 * The file that `--out` names, checked before a long build. It may lie inside the project, so it
 * may replace nothing but an earlier record.
 */
export function recordPath(out: string | undefined): string | undefined {
  if (!isFile(out)) return undefined;
  if (!out.endsWith(".json")) throw new CannotRun("--out must name a .json file");
  for (const path of [out, besideRecord(out).details].filter(statIfPresent)) {
    if (!isByProduct("record.json", access("read", path, () => Deno.readFileSync(path)))) {
      throw new CannotRun(
        `--out would overwrite ${path}, which is not an earlier record. Name another file`,
      );
    }
  }
  return out;
}
