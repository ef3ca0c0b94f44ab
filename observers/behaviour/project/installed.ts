/** Lends a temporary tree what only the working tree has: its installed and generated files. */
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { isForSecrets } from "../../../core/secrets/files.ts";
import { secretsOfText } from "../../../core/secrets/known.ts";
import { access } from "../../../host/files.ts";
import { ifPossible } from "../../../host/if_possible.ts";
import type { Repository } from "../../../host/git.ts";

/** What a build writes beside the source, such as `_version.py` or a compiled extension. */
const GENERATED = /^[^.].*\.(py|so|pyd|[cm]?[jt]s|json|node|wasm)$/;
export const INTERPRETER = Deno.build.os === "windows" ? "Scripts/python.exe" : "bin/python";

function isEnvironment(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

/** Whether a path of the repository lies in `node_modules` or a virtual environment. */
export function isInstalled(top: string, path: string): boolean {
  const folder = dirname(path);
  return basename(path) === "node_modules" ||
    (folder !== "." && (isEnvironment(join(top, folder)) || isInstalled(top, folder)));
}

/** The interpreter of the nearest virtual environment in the tree at `top`, from its folder `prefix`. */
export function pythonIn(top: string, prefix: string): string | undefined {
  const steps = prefix.split("/");
  return steps.map((_, up) => join(top, ...steps.slice(0, -1 - up)))
    .flatMap((folder) => [".venv", "venv", "env"].map((name) => join(folder, name)))
    .filter(isEnvironment).map((folder) => join(folder, INTERPRETER)).find((path) =>
      existsSync(path)
    );
}

/** The interpreter of the active virtual environment, or else of the project's own. */
export function projectPython({ top, prefix }: Repository): string | undefined {
  const active = Deno.env.get("VIRTUAL_ENV");
  return active && existsSync(join(active, INTERPRETER))
    ? join(active, INTERPRETER)
    : pythonIn(top, prefix);
}

/** One link for each package, since that of a workspace has to lead into `root`. */
function linkPackages(top: string, root: string, folder: string): void {
  Deno.mkdirSync(join(root, folder));
  for (const { name, isSymlink } of Deno.readDirSync(join(top, folder))) {
    const path = join(folder, name), from = join(top, path);
    if (name.startsWith("@") || name === ".bin") linkPackages(top, root, path);
    // Tools keep their caches under the other names that start with a dot.
    else if (!name.startsWith(".")) {
      const real = isSymlink && ifPossible(() => relative(top, Deno.realPathSync(from)));
      const isOwn = typeof real === "string" && !isAbsolute(real) &&
        !real.split(sep).some((part) => part === ".." || part === "node_modules");
      Deno.symlinkSync(isOwn ? join(root, real) : from, join(root, path), { type: "junction" });
    }
  }
}

/** A file that was compiled from its neighbour would be imported in its place. */
function hasSource(path: string): boolean {
  const stem = join(dirname(path), basename(path).split(".")[0]!);
  return ["py", "ts", "tsx", "mts", "cts"].some((extension) => existsSync(`${stem}.${extension}`));
}

function looksSecret(path: string): boolean {
  if (isForSecrets(path)) return true;
  return !/\.(so|pyd|node|wasm)$/.test(path) &&
    secretsOfText(Deno.readTextFileSync(path), path).length > 0;
}

/** `untracked` and `ignored` are the working tree's paths, with a folder for all that is in it. */
export function lend(
  top: string,
  root: string,
  { untracked, ignored }: { untracked: string[]; ignored: string[] },
): void {
  for (const path of untracked.map((path) => path.replace(/\/$/, ""))) {
    const from = join(top, path), to = join(root, path);
    if (existsSync(to) || !existsSync(dirname(to)) || !existsSync(from)) continue;
    access("read", from, () => {
      if (basename(path) === "node_modules") linkPackages(top, root, path);
      else if (isEnvironment(from)) Deno.symlinkSync(from, to, { type: "junction" });
      else if (
        ignored.includes(path) && GENERATED.test(basename(path)) && !hasSource(to) &&
        Deno.statSync(from).isFile && !looksSecret(from)
      ) {
        Deno.copyFileSync(from, to);
      }
    });
  }
}
