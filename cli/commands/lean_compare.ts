import { compareNamed } from "../../api/lean.ts";
import { isTime } from "../../core/lean/time.ts";
import { CannotRun } from "../../host/exit.ts";
import type { Arguments, Command } from "../command.ts";
import { readWhole } from "../input.ts";
import { readDetailsBeside } from "../lean_files.ts";
import { presenter, REPORT_HELP, REPORT_OPTIONS } from "../present.ts";

export const command: Command = {
  help: `Compare two harnesses' records of one Lean build.

Usage: lean compare TARGET A B [--at TIME] [--format FORMAT] [--out FILE]

  --at TIME         the receipt's generated_at; by default, when the later harness completed
${REPORT_HELP}

Example:
  deno run -R cli.ts lean compare examples/lean-{target,a,b}.synthetic.json

Exits by verdict. CONSISTENT does not mean that the proof is valid.
`,
  operands: [3, 3],
  options: { at: "value", ...REPORT_OPTIONS },
  async run(args: Arguments): Promise<number> {
    const present = presenter(args), paths = args.operands;
    if (args.has("at") && !isTime(args.value("at"))) {
      throw new CannotRun("--at must be a date and time with a zone, such as 2026-09-06T12:00:00Z");
    }
    const inputs = await Promise.all(paths.map(readWhole));
    const beside = await Promise.all(paths.map(readDetailsBeside));
    return present(compareNamed(inputs, { generatedAt: args.value("at") }, paths, beside), paths);
  },
};
