import { crosscheckSides, pending } from "../api/crosscheck.ts";
import type { Arguments, Command } from "./command.ts";
import { openSource } from "./input.ts";
import { presenter, REPORT_HELP, REPORT_OPTIONS } from "./present.ts";

export const command: Command = {
  help: `Verify two chains and compare what they measured.

Usage: crosscheck A B [--tol X] [--all] [--format FORMAT] [--out FILE]

  --tol X           the largest relative difference that agrees: 0.01 (default), or 1%
  --all             list every metric that agrees, not only those furthest apart
${REPORT_HELP}

Examples:
  deno run -R cli.ts crosscheck examples/a.synthetic.json examples/b.synthetic.json
  deno run -RW cli.ts crosscheck a.json b.json --tol 0.5% --out receipt.json

Exits 0 for CONSISTENT, 3 for DIVERGENT, 4 for INCOMPARABLE and 5 for INVALID.
`,
  operands: [2, 2],
  options: { tol: "value", all: "switch", ...REPORT_OPTIONS },
  async run(args: Arguments): Promise<number> {
    const present = presenter(args);
    const a = await openSource(args.operands[0]!), b = await openSource(args.operands[1]!);
    return present(crosscheckSides(pending(a), pending(b), { tolerance: args.value("tol") }), [
      a.name,
      b.name,
    ]);
  },
};
