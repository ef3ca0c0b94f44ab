/** What a child may use, and the environment that it gets. */
import { MIB } from "../../../core/limits.ts";
import type { Outcome } from "../../../core/replay/outcome.ts";
import { ifPossible } from "../../../host/if_possible.ts";
import type { Ending, StartOptions } from "../../../host/process.ts";
import { scrubber } from "../../../host/secrets.ts";

/** Of what one call prints, and of its outcome. */
export const MAX_OUTPUT_BYTES = MIB;
export const MEMORY_BYTES = 1024 * MIB;
export const LOAD_TIMEOUT_MS = 30_000;

export const TOO_MUCH: Outcome = {
  kind: "refused",
  reason: "its output passed the limit of 1 MiB",
};
export const OUT_OF_MEMORY: Outcome = { kind: "crashed", reason: "it ran out of memory" };

/** What programs need in order to find themselves and their libraries. None holds a secret. */
const INHERITED = `PATH HOME USERPROFILE SYSTEMROOT PATHEXT APPDATA LOCALAPPDATA LD_LIBRARY_PATH
  XDG_CACHE_HOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION PYTHONPATH PYTHONHOME DENO_DIR
  NODE_PATH JAVA_HOME GOROOT GOPATH CARGO_HOME RUSTUP_HOME`.split(/\s+/);

/** What makes two runs alike. */
export const FIXED = {
  TZ: "UTC",
  LC_ALL: "C.UTF-8",
  LANG: "C.UTF-8",
  NO_COLOR: "1",
  PYTHONHASHSEED: "0",
  PYTHONUTF8: "1",
  PYTHONDONTWRITEBYTECODE: "1",
  OPENBLAS_NUM_THREADS: "1",
  DENO_NO_UPDATE_CHECK: "1",
};

/** `scratch` takes the child's temporary files. */
export function environment(scratch?: string): StartOptions {
  const env: Record<string, string> = {
    ...FIXED,
    ...scratch && { TMPDIR: scratch, TEMP: scratch },
  };
  for (const name of INHERITED) {
    const value = Deno.env.get(name);
    if (value !== undefined) env[name] = value;
  }
  return { env, clearEnv: true };
}

/** The memory that a process and its descendants hold, where /proc shows it. */
export function residentBytes(pid: number | string): number {
  const read = (file: string): string =>
    ifPossible(() => Deno.readTextFileSync(`/proc/${pid}/${file}`)) ?? "";
  const own = Number(/^VmRSS:\s*(\d+)/m.exec(read("status"))?.[1] ?? 0) * 1024;
  const children = read(`task/${pid}/children`).match(/\d+/g) ?? [];
  return children.reduce((sum, child) => sum + residentBytes(child), own);
}

export function howItEnded(ending: Ending): string {
  if (ending.kind === "exited") return `exited with code ${ending.code}`;
  return ending.kind === "killed" ? `was killed by ${ending.signal}` : ending.kind;
}

/** `reason` on one line, with the end of what the child wrote. It is masked first, as a cut may hide what a secret is. */
export function withLastOutput(reason: string, written: string, command = ""): string {
  const output = scrubber(command)(written.slice(-MAX_OUTPUT_BYTES));
  const flat = (text: string): string => text.trim().replace(/\s*\n\s*/g, " | ");
  // Node ends with the frames of the stack and its own version, and the error stands before them.
  const lines = output.trim().split("\n").filter((it) => !/^\s+at |^Node\.js v\d/.test(it));
  const last = flat(lines.join("\n").trim().split("\n").slice(-3).join("\n")).slice(-300);
  return flat(reason).slice(0, 600) + (last && `; its last output: ${last}`);
}
