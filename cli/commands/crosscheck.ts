/** The `crosscheck` command. */
import { CROSSCHECK, type CrosscheckOptions } from "../../api/crosscheck.ts";
import { readSide } from "../../api/read/side.ts";
import { sourceOf } from "../../api/read/source.ts";
import { finishAsync } from "../../api/work.ts";
import { NEWEST } from "../../core/edition.ts";
import { LABELS } from "../../core/measure/side.ts";
import { invalid } from "../../core/refusal.ts";
import { BadUsage } from "../../host/exit.ts";
import { type Command, commandFor } from "../command.ts";
import { readDocument } from "../../host/input.ts";
import { openSource, type PathSource } from "../sources.ts";
import { ALL, present, REPORT, type ReportOptions } from "../present.ts";

/** One file as a side for each of its lanes: those that are named, or hyperfine's commands. */
async function eachLane(path: string, options: CrosscheckOptions): Promise<PathSource[]> {
  const source = { ...sourceOf(readDocument(path)), name: path };
  if (options.lanes === undefined) {
    const side = await finishAsync(readSide(source, { edition: NEWEST })).catch(invalid);
    const run = "kind" in side && side.kind === "run" && side.producer === "hyperfine"
      ? side.run
      : undefined;
    options.lanes = [...run?.lanes.keys() ?? [], ...run?.failed.keys() ?? []];
  }
  if (options.lanes.length >= 2) return options.lanes.map(() => source);
  throw new BadUsage(
    "a comparison takes at least 2 paths, or one hyperfine file with several commands. To check one chain, bundle or receipt, use verify",
  );
}

export const command: Command<CrosscheckOptions & ReportOptions> = {
  ...commandFor(CROSSCHECK),
  operands: [1, LABELS.length],
  parameters: { ...CROSSCHECK.parameters, all: ALL, ...REPORT },
  epilogue:
    `A side is a chain, a harness's native output, or the file of a benchmark tool such as hyperfine,
Go, JMH or lm-eval (--as lists them all). A folder of such files is several runs of one side, and
one hyperfine file alone compares its commands with each other.

Examples:
  deno run -R cli.ts crosscheck examples/a.synthetic.json examples/b.synthetic.json
  deno run -R cli.ts crosscheck old.txt new.txt --waive cpu
  deno run -RW cli.ts crosscheck a.json b.json --tol 0.5% --out receipt.json

Exits 0 if the gate passes. Else 3 for DIVERGENT, 5 for INVALID, and 4 for INCOMPARABLE or where a
run failed or too little was compared.`,
  async run(paths, options): Promise<number> {
    const sources = paths.length === 1 ? await eachLane(paths[0]!, options) : paths.map(openSource);
    return present(await finishAsync(CROSSCHECK.run(sources, options)), sources, options);
  },
};
