/**
 * What a user can do about a refusal or an INCOMPARABLE verdict. The command has flags for it and the
 * page has controls, so the remedy is data, and each front end puts it into its own words.
 */
import { shellPath, shellWord } from "./shell.ts";

export type Remedy =
  /** With `orCsv`, saving the numbers as a table would do too. */
  | { do: "read as json"; orCsv?: boolean }
  | { do: "save as csv" }
  | { do: "give folder"; which: string }
  /** The harness's output in `file` cannot be read without these documents. */
  | { do: "give context"; needs: string[]; file: string }
  /** The file is no side, but the value of this option. */
  | { do: "give as option"; option: "policy" | "context" }
  /** `policy` is the JSON of a policy that says what a table's columns are. */
  | { do: "name columns"; policy: string }
  | { do: "waive"; field: string }
  | { do: "match lanes"; old: string; fresh: string }
  /** The file is a receipt or a bundle, and was given as a side. */
  | { do: "verify alone" };

/** One front end's words for a remedy. Those for `waive` and `match lanes` are clauses, and the others are sentences. */
export type Adviser = (remedy: Remedy) => string;

export const AS_CSV = "its numbers as CSV, with a column of names and one for each metric";
export const MOVE_HEADING = 'Move a heading to another list, or to "ignore", if that is wrong.';

const OR_SEAL = "or put them in a payload and run seal.";

/** The command's words, which the library and the server's API give too. */
export const commandAdvice: Adviser = (remedy) => {
  switch (remedy.do) {
    case "read as json":
      return "To compare whatever numbers it holds, add --as json." +
        (remedy.orCsv ? ` Or save ${AS_CSV}, ${OR_SEAL}` : "");
    case "save as csv":
      return `Save ${AS_CSV}, ${OR_SEAL}`;
    case "give folder":
      return `Give ${remedy.which}.`;
    case "give context": {
      const flags = remedy.needs.map((need) => `--${need} ${need}.json`).join(" ");
      const adapt = `deno run -RW cli.ts adapt ${shellPath(remedy.file)} ${flags} --out chain.json`;
      return `The context command writes a context. Add ${flags}, or run: ${adapt}`;
    }
    case "give as option":
      return remedy.option === "policy"
        ? "Give it to crosscheck as --policy."
        : "Give it to adapt or crosscheck as --context.";
    case "name columns":
      return `Say so with --policy and a file such as ${remedy.policy}. ${MOVE_HEADING}`;
    case "waive":
      return `--waive ${shellWord(remedy.field)} overrides that`;
    case "match lanes":
      return `--lane ${shellWord(remedy.old)} --lane ${
        shellWord(remedy.fresh)
      }, or a policy's aliases, can match lanes of different names`;
    case "verify alone":
      return "To check a receipt or a bundle, run verify. To follow the results in bundles over time, run history add on each.";
  }
};
