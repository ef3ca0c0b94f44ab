/** The `crosscheck` command. */
import { CROSSCHECK, type CrosscheckOptions } from "../../api/crosscheck.ts";
import { finish } from "../../api/work.ts";
import { type Command, commandFor } from "../command.ts";
import { openSource } from "../input.ts";
import { ALL, present, REPORT, type ReportOptions } from "../present.ts";

export const command: Command<CrosscheckOptions & ReportOptions> = {
  ...commandFor(CROSSCHECK),
  parameters: { ...CROSSCHECK.parameters, all: ALL, ...REPORT },
  epilogue:
    `A side is a chain, a harness's native output, or the file of a benchmark tool such as hyperfine,
Go, JMH or lm-eval (adapt --help lists them all).

Examples:
  deno run -R cli.ts crosscheck examples/a.synthetic.json examples/b.synthetic.json
  deno run -R cli.ts crosscheck old.txt new.txt --waive cpu
  deno run -RW cli.ts crosscheck a.json b.json --tol 0.5% --out receipt.json

Exits 0 for CONSISTENT, 3 for DIVERGENT, 4 for INCOMPARABLE and 5 for INVALID.`,
  run(paths, options): number {
    const sources = paths.map(openSource);
    return present(
      finish(CROSSCHECK.run(sources, options)),
      sources,
      options,
    );
  },
};
