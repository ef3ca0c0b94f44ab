/** The command that starts each kind of worker. */
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MIB } from "../../../core/limits.ts";
import { CannotRun } from "../../../host/exit.ts";
import type { CommandLine } from "../../../host/process.ts";
import { aliasFlags } from "./aliases.ts";
import type { DriverOptions } from "./types.ts";

const FILES = {
  python: "calling capturing describing guards hints lines loading shadows values worker".split(" ")
    .map((name) => `${name}.py`),
  javascript: ["calling", "guards", "inspector", "lines", "loading", "values", "worker"]
    .map((name) => `${name}.mjs`),
};
/** A name that no module of the user's has. */
export const PACKAGE = "crosscheck_driver";

export type BuiltIn = keyof typeof FILES;

/** The nearest of `names` in `folder` or above it. */
function nearest(folder: string, ...names: string[]): string | undefined {
  const found = names.map((name) => join(folder, name)).find((path) => existsSync(path));
  return found ?? (dirname(folder) === folder ? undefined : nearest(dirname(folder), ...names));
}

/** The outermost package that holds a file, or else its folder. */
export function rootOf(language: BuiltIn, path: string): string {
  let folder = dirname(path);
  if (language === "javascript") {
    return dirname(nearest(folder, "package.json", "deno.json", "deno.jsonc") ?? path);
  }
  while (existsSync(join(folder, "__init__.py")) && dirname(folder) !== folder) {
    folder = dirname(folder);
  }
  return folder;
}

/** Flags that make Deno resolve imports as the file's project does, and write nothing into it. */
export function projectFlags(path: string): string[] {
  const folder = dirname(path), config = nearest(folder, "deno.json", "deno.jsonc");
  const aliases = config ? undefined : nearest(folder, "tsconfig.json", "jsconfig.json");
  return [
    config ? `--config=${config}` : "--no-config",
    ...aliases ? aliasFlags(aliases) : [],
    "--no-lock",
    "--unstable-sloppy-imports",
  ];
}

/** Copies the driver's files, since the package may have been loaded from a URL. */
export async function unpack(language: BuiltIn, scratch: string): Promise<void> {
  await Deno.mkdir(join(scratch, PACKAGE));
  await Promise.all(FILES[language].map(async (name) => {
    const response = await fetch(new URL(`${language}/${name}`, import.meta.url));
    if (!response.ok) throw new CannotRun(`cannot load ${name}: status ${response.status}`);
    await Deno.writeFile(join(scratch, PACKAGE, name), await response.bytes());
  }));
}

export function pythonOf({ python = "python3" }: DriverOptions): string {
  return /[\\/]/.test(python) ? resolve(python) : python;
}

const START_PYTHON = `import sys
if sys.version_info < (3, 9): sys.exit("Python 3.9 or later is needed, not " + sys.version.split()[0])
sys.path[0] = sys.argv.pop()
from ${PACKAGE}.worker import main
main()`;

export async function builtInCommand(
  language: BuiltIn,
  path: string,
  scratch: string,
  options: DriverOptions & { root: string; memoryBytes: number },
): Promise<CommandLine> {
  await unpack(language, scratch);
  // The runtime's own limit is a backstop for ours, which a function cannot catch.
  const memoryBytes = 2 * options.memoryBytes, { root, origin } = options;
  const importPaths = (options.importPaths ?? []).map((folder) => resolve(folder));
  const mark = `#${crypto.randomUUID().slice(-12)}`;
  const settings = JSON.stringify({ root, origin, mark, memoryBytes, importPaths });
  if (language === "python") {
    return [pythonOf(options), "-Bu", "-c", START_PYTHON, settings, scratch];
  }
  return [
    Deno.execPath(),
    "run",
    ...["--quiet", "--no-prompt", "--no-check", "--no-code-cache", "--cached-only"],
    ...["--allow-read", "--allow-env", "--allow-sys", "--unstable-detect-cjs", "--vendor=false"],
    `--node-modules-dir=${nearest(dirname(path), "node_modules") ? "manual" : "none"}`,
    `--v8-flags=--max-old-space-size=${Math.ceil(memoryBytes / MIB)}`,
    ...projectFlags(path),
    join(scratch, PACKAGE, "worker.mjs"),
    settings,
  ];
}
