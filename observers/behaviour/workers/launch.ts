/** The command that starts each kind of worker. */
import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { MIB } from "../../../core/limits.ts";
import { WEB_CLASSES } from "../../../core/replay/steps.ts";
import type { CommandLine } from "../../../host/process.ts";
import { redirectPython } from "../../own_code/mod.ts";
import { PACKAGE, unpack } from "../languages/unpack.ts";
import { environment } from "./limits.ts";
import type { DriverOptions } from "./types.ts";

export type BuiltIn = "python" | "javascript";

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

/** A project with a package.json runs in Node. One with a deno.json, or a lone file, runs in Deno. */
export function runtimeOf(path: string): "Node" | "Deno" {
  const settings = nearest(dirname(path), "deno.json", "deno.jsonc", "package.json");
  return settings && basename(settings) === "package.json" ? "Node" : "Deno";
}

export function pythonOf({ python = "python3" }: DriverOptions): string {
  return /[\\/]/.test(python) ? resolve(python) : python;
}

/** The code that runs a module of our package, whose folder is the last argument. */
export function startPython(module: string): string {
  return `import sys
if sys.version_info < (3, 9): sys.exit("Python 3.9 or later is needed, not " + sys.version.split()[0])
sys.path[:] = [sys.argv.pop(), *filter(None, sys.path)]
from ${PACKAGE}.${module} import main
main()`;
}

const DENO_RUN = ["run", "--quiet", "--no-prompt", "--no-check", "--no-code-cache", "--no-lock"];

/** On Linux, `command` as the kernel confines it, so that it can write only in `scratch`. */
async function confined(command: CommandLine, scratch: string): Promise<CommandLine> {
  if (Deno.build.os !== "linux") return command;
  await unpack(scratch, "confine");
  const flags = ["--no-config", "--no-npm", "--allow-ffi", "--allow-env"];
  return [
    Deno.execPath(),
    ...DENO_RUN,
    ...flags,
    join(scratch, "confine.mjs"),
    scratch,
    ...command,
  ];
}

function javascriptCommand(
  path: string,
  scratch: string,
  built: string,
  memoryBytes: number,
): CommandLine {
  const worker = join(built, "worker", "main.mjs"),
    memory = `--max-old-space-size=${Math.ceil(memoryBytes / MIB)}`;
  if (runtimeOf(path) === "Node") return ["node", "--no-warnings", memory, worker];
  const folder = dirname(path), config = nearest(folder, "deno.json", "deno.jsonc");
  return [
    Deno.execPath(),
    ...DENO_RUN,
    ...["--cached-only", "--allow-read", "--allow-env", "--allow-sys", `--allow-write=${scratch}`],
    ...[
      "--unstable-sloppy-imports",
      "--vendor=false",
      `--v8-flags=${memory}`,
    ],
    `--node-modules-dir=${nearest(folder, "node_modules") ? "manual" : "none"}`,
    config ? `--config=${config}` : "--no-config",
    worker,
  ];
}

/** `built` is the compiler's folder, for JavaScript. */
export async function builtInCommand(
  path: string,
  scratch: string,
  options: DriverOptions & { root: string; memoryBytes: number; built?: string },
): Promise<{ command: CommandLine; env: Record<string, string> }> {
  // The runtime's own limit is a backstop for ours, which a function cannot catch.
  const memoryBytes = 2 * options.memoryBytes, { root, origin, built, probes = [] } = options;
  const mark = `#${crypto.randomUUID().slice(-12)}`, settings = join(scratch, "settings.json");
  Deno.writeTextFileSync(
    settings,
    JSON.stringify({ root, scratch, built, mark, memoryBytes, probes, classes: WEB_CLASSES }),
  );
  const env = environment(scratch).env!;
  if (built !== undefined) {
    return {
      env,
      command: await confined(
        [...javascriptCommand(path, scratch, built, memoryBytes), settings],
        scratch,
      ),
    };
  }
  await unpack(scratch, "python");
  if (origin !== undefined) {
    const site = join(scratch, "site");
    Object.assign(env, await redirectPython(site, root, [origin]));
    env.PYTHONPATH = [site, env.PYTHONPATH || []].flat().join(delimiter);
  }
  const command = [
    pythonOf(options),
    "-Bu",
    "-c",
    startPython("worker"),
    settings,
    scratch,
  ] as const;
  return { env, command: await confined(command, scratch) };
}
