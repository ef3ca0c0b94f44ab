import type { Comparison } from "../../api/comparison.ts";
import { comparePlain } from "../../api/plain.ts";
import type { Arguments, Command } from "../command.ts";
import {
  COMPARE_HELP,
  COMPARE_OPTIONS,
  openSides,
  readCompareOptions,
} from "../compare_options.ts";
import type { PathSource } from "../input.ts";
import { presenter, REPORT_HELP, REPORT_OPTIONS } from "../present.ts";

async function compare(args: Arguments, sources: PathSource[]): Promise<Comparison> {
  const onlyTolerance = Object.keys(COMPARE_OPTIONS).every((name) =>
    name === "tol" || !args.has(name)
  );
  if (onlyTolerance && sources.length === 2 && sources.every(({ isSmallFile }) => isSmallFile)) {
    const result = comparePlain(sources[0]!, sources[1]!, args.value("tol"));
    if (result !== undefined) return result;
  }
  const [{ compareSides }, { pending }] = await Promise.all([
    import("../../api/crosscheck.ts"),
    import("../../api/read/side.ts"),
    import("../../core/native_sha256.ts"),
  ]);
  return compareSides(sources.map((source) => pending(source)), await readCompareOptions(args))
    .result;
}

export const command: Command = {
  help:
    `Compare what two or more sides measured. A side is a chain, a harness's native output, or the
file of a benchmark tool such as hyperfine, Go, JMH or lm-eval (adapt --help lists them all).

Usage: crosscheck A B [C…] [OPTION]…

${COMPARE_HELP}
  --all             list every metric that agrees, not only those furthest apart
${REPORT_HELP}

Examples:
  deno run -R cli.ts crosscheck examples/a.synthetic.json examples/b.synthetic.json
  deno run -R cli.ts crosscheck old.txt new.txt --waive cpu
  deno run -RW cli.ts crosscheck a.json b.json --tol 0.5% --out receipt.json

Exits 0 for CONSISTENT, 3 for DIVERGENT, 4 for INCOMPARABLE and 5 for INVALID.
`,
  operands: [2, 8],
  options: { ...COMPARE_OPTIONS, all: "switch", ...REPORT_OPTIONS },
  async run(args: Arguments): Promise<number> {
    const present = presenter(args);
    const sources = await openSides(args);
    return present(await compare(args, sources), sources.map(({ name }) => name));
  },
};
