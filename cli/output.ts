/** Where a command's data goes: standard output, or the file that `--out` names. */
import type { Parameter } from "../core/parameters.ts";
import { writeWhole } from "../host/atomic.ts";
import { CannotRun } from "../host/exit.ts";
import { filesIn, folderOf, statIfPresent } from "../host/files.ts";
import { inform, print } from "../host/terminal.ts";

type FileId = Pick<Deno.FileInfo, "ino" | "dev">;

export function outTo(what: string): Parameter {
  return { kind: "text", help: `write ${what} to FILE` };
}

export function isFile(out: string | undefined): out is string {
  return out !== undefined && out !== "-";
}

function sameFile(a: FileId, b: FileId | undefined): boolean {
  return a.ino !== null && a.ino === b?.ino && a.dev === b.dev;
}

/** Refuses an `out` that is one of `inputs`, a file in one, or the file behind standard input. */
export async function guardInputs(out: string, inputs: string[], flag = "--out"): Promise<void> {
  const existing = isFile(out) ? statIfPresent(out) : undefined;
  if (!existing?.isFile) return;
  // Deno has no such call of its own, and this module takes as long to load as a comparison.
  const stdin = inputs.includes("-") ? (await import("node:fs")).fstatSync(0) : undefined;
  const isOut = (path: string): boolean =>
    path === out || sameFile(existing, path === "-" ? stdin : statIfPresent(path));
  const holdsOut = (path: string): boolean =>
    path !== "-" && statIfPresent(path)?.isDirectory === true &&
    filesIn(path, true).some((name) => isOut(`${path}/${name}`));
  if (inputs.some((input) => isOut(input) || holdsOut(input))) {
    throw new CannotRun(`${flag} ${out} would overwrite an input. Name another file`);
  }
}

/** Says before long work what would keep it from writing `files`, or from writing in `folder`. */
export function checkPlaces(files: string[], folder?: string): void {
  for (const path of files) {
    if (statIfPresent(path)?.isDirectory) {
      throw new CannotRun(`cannot write ${path}: it is a folder`);
    }
    if (!statIfPresent(folderOf(path))) throw new CannotRun(`cannot write ${path}: no such folder`);
  }
  if (folder !== undefined && statIfPresent(folder)?.isFile) {
    throw new CannotRun(`cannot write in ${folder}: it is a file`);
  }
}

export function emit(
  text: string,
  out: string | undefined,
  options?: { createNew: boolean },
): void {
  if (isFile(out)) writeWhole(out, new TextEncoder().encode(text), options);
  else print(text);
}

export function warn(warnings: string[]): void {
  for (const warning of warnings) inform(`Warning: ${warning}`);
}
