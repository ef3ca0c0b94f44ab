/** Where a command's data goes: standard output, or the file that `--out` names. */
import type { Parameter } from "../core/parameters.ts";
import { writeWhole } from "../host/atomic.ts";
import { inform, print } from "../host/terminal.ts";

export function outTo(what: string): Parameter {
  return { kind: "text", help: `write ${what} to FILE` };
}

export function isFile(out: string | undefined): out is string {
  return out !== undefined && out !== "-";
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
