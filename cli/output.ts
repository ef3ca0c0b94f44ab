/** Where a command's data goes: standard output, or the file that `--out` names. */
import { CannotRun } from "../host/exit.ts";
import { access, folderOf, statIfPresent } from "../host/files.ts";
import { print } from "../host/terminal.ts";
import type { Arguments } from "./command.ts";

/** The options whose values are paths to read. */
const INPUT_OPTIONS = [
  "context",
  "context-a",
  "context-b",
  "inputs",
  "policy",
  "key",
  "mac-key",
];

function sameFile(a: Deno.FileInfo, b: Deno.FileInfo | undefined): boolean {
  return a.ino !== null && a.ino === b?.ino && a.dev === b.dev;
}

/** The file that `--out` names, if any. It must not be one of the inputs. */
export function outPath(args: Arguments): string | undefined {
  const out = args.value("out");
  if (out === undefined || out === "-") return undefined;
  const existing = statIfPresent(out),
    folder = existing && statIfPresent(folderOf(out));
  for (const input of [...args.operands, ...INPUT_OPTIONS.flatMap((option) => args.list(option))]) {
    const other = existing && input !== "-" ? statIfPresent(input) : undefined;
    if (other && (input === out || sameFile(other, existing) || sameFile(other, folder))) {
      throw new CannotRun(`--out ${out} would overwrite an input. Name another file`);
    }
  }
  return out;
}

export function emit(text: string, out: string | undefined, options?: Deno.WriteFileOptions): void {
  if (out === undefined) print(text);
  else access("write", out, () => Deno.writeTextFileSync(out, text, options));
}
