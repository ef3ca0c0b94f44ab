/** The `lean compare` command. */
import { compareLeanSources, LEAN_COMPARE, type LeanCompareOptions } from "../../api/lean.ts";
import { finish } from "../../api/work.ts";
import { type Command, commandFor } from "../command.ts";
import { readDocument } from "../../host/input.ts";
import { openFile } from "../sources.ts";
import { besideRecord } from "../lean_files.ts";
import { present, REPORT, type ReportOptions } from "../present.ts";

/** They only add names to an explanation, so any that cannot be read are done without. */
function detailsBeside(path: string): Uint8Array | undefined {
  try {
    return readDocument(besideRecord(path).details);
  } catch {
    return undefined;
  }
}

export const command: Command<LeanCompareOptions & Omit<ReportOptions, "all">> = {
  ...commandFor(LEAN_COMPARE),
  parameters: { ...LEAN_COMPARE.parameters, ...REPORT },
  epilogue: `Example:
  deno run -R cli.ts lean compare examples/lean-{target,a,b}.synthetic.json

Exits by verdict. CONSISTENT does not mean that the proof is valid.`,
  reads: (paths) => paths.flatMap((path) => [path, besideRecord(path).details]),
  run(paths, options): Promise<number> {
    const sources = paths.map(openFile),
      work = compareLeanSources(sources, options, paths.map(detailsBeside));
    return present(finish(work), sources, options);
  },
};
