import { validateNamed } from "../../api/lean.ts";
import type { Arguments, Command } from "../command.ts";
import { readWhole } from "../input.ts";
import { presenter, REPORT_HELP, REPORT_OPTIONS } from "../present.ts";

export const command: Command = {
  help: `Check a Lean comparison receipt, and derive its verdict afresh.

Usage: lean validate RECEIPT [--format FORMAT] [--out FILE]

${REPORT_HELP}

Example:
  deno run -R cli.ts lean validate examples/lean-receipt.synthetic.json

Exits by verdict. CONSISTENT does not mean that the proof is valid.
`,
  operands: [1, 1],
  options: REPORT_OPTIONS,
  async run(args: Arguments): Promise<number> {
    const present = presenter(args), path = args.operands[0]!;
    return present(validateNamed(await readWhole(path), path), [path]);
  },
};
