/** Takes out of a side's text what says where its code lies, and not what it does. */
import { existsSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";

export interface Steady {
  /** Temporary paths, and what stands for each in a value. */
  aliases: [path: string, name: string][];
  message(text: string): string;
  /** `source` is the file of the function that printed it. */
  printed(text: string, source?: string): string;
}

const FRAME = /^ +at (?:.*(?:file:\/\/|node:|ext:|<anonymous>).*)\n?/gm;
const POSITION = /(?<![\w./-])([\w./-]+\.(?:py|[cm]?[jt]sx?))(", line |:)\d+(?::\d+)?/g;

/** `isCopy` says that `root` is itself temporary. */
export function steadyFor(root: string, scratch: string, isCopy: boolean): Steady {
  const aliases: Steady["aliases"] = [[scratch, "TMPDIR"]];
  if (isCopy) aliases.push([root, "ROOT"]);
  const message = (text: string): string =>
    text.replaceAll(scratch, "TMPDIR").replaceAll(root + sep, "").replaceAll(root, "ROOT")
      .replace(/ at 0x[0-9a-f]{6,}/gi, " at 0x…");
  return {
    aliases,
    message,
    printed(text: string, source?: string): string {
      if (source === undefined) return message(text);
      // A position in any other file is data, such as a linter prints.
      const isOwn = (file: string): boolean =>
        [root, dirname(source)].some((folder) => existsSync(resolve(folder, file)));
      return message(text.replace(FRAME, ""))
        .replace(POSITION, (all, file, joint) => isOwn(file) ? `SOURCE${joint}…` : all);
    },
  };
}
