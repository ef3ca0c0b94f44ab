/** Masks the secrets in a diff, which are judged on the whole file before and after the change. */
import { MASK, type Scrub } from "../secrets/scrub.ts";
import type { PackedFile } from "./pack.ts";

/** A hunk's numbers, and the start of an earlier line that git takes for its heading. */
const HUNK = /^(@@ [^@]* @@) ?(.*)/s;

/** The text before and after, from a diff whose context is the whole file. */
export function versionsOf({ diff }: PackedFile): string[] {
  const lines = diff.split("\n");
  return ["-", "+"].map((sign) =>
    lines.filter((line) => line[0] === " " || line[0] === sign).map((line) => line.slice(1))
      .join("\n")
  );
}

/** `file` with each line as it is once its `versions` are masked. */
export function maskedFile(file: PackedFile, versions: string[], scrub: Scrub): PackedFile {
  const masks = new Map<string, string>();
  for (const text of versions) {
    const masked = scrub(text, file.path).split("\n");
    for (const [at, line] of text.split("\n").entries()) {
      if (masked[at] !== line) masks.set(line, masked[at]!);
    }
  }
  const lines = file.diff.split("\n").map((line) => {
    const [, numbers, heading] = HUNK.exec(line) ?? [];
    if (numbers === undefined) {
      return line.slice(0, 1) + (masks.get(line.slice(1)) ?? line.slice(1));
    }
    return [...masks.keys()].some((secret) => secret.startsWith(heading!)) ? numbers : line;
  });
  return { ...file, diff: lines.join("\n") };
}

/** Whether `packed` is `file` with some secrets masked. Which were depends on who packed it. */
export function isMaskedFrom(packed: PackedFile, file: PackedFile): boolean {
  const [shown, lines] = [packed, file].map(({ diff }) =>
    diff.split("\n").map((line) => HUNK.exec(line)?.[1] ?? line)
  ) as [string[], string[]];
  const fits = (masked: string, at: number): boolean => {
    const line = lines[at]!;
    const [first, ...others] = masked.split(MASK);
    let done = first!.length;
    return masked === line || others.length > 0 && line.startsWith(first!) &&
        line.endsWith(others.at(-1)!) &&
        others.every((part) => (done = line.indexOf(part, done)) >= 0);
  };
  return packed.path === file.path && packed.from === file.from &&
    shown.length === lines.length && shown.every(fits);
}
