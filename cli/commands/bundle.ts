import { bundleSides } from "../../api/bundle.ts";
import { pending } from "../../api/read/side.ts";
import { Refusal } from "../../core/refusal.ts";
import { listed } from "../../core/wording.ts";
import { EXIT } from "../../host/exit.ts";
import { inform } from "../../host/terminal.ts";
import type { Arguments, Command } from "../command.ts";
import {
  COMPARE_HELP,
  COMPARE_OPTIONS,
  openSides,
  readCompareOptions,
} from "../compare_options.ts";
import { emit, outPath } from "../output.ts";

export const command: Command = {
  help:
    `Write the sides of a comparison and its receipt as one file, which verify recomputes in full.

Usage: bundle A B [C…] [OPTION]…

${COMPARE_HELP}
  --out FILE        write the bundle to FILE

Example:
  deno run -RW cli.ts bundle examples/a.synthetic.json examples/b.synthetic.json --out bundle.json

Exits 0 whatever verdict the bundle holds, and 5 if a side is INVALID.
`,
  operands: [2, 8],
  options: { ...COMPARE_OPTIONS, out: "value" },
  async run(args: Arguments): Promise<number> {
    const out = outPath(args), sources = await openSides(args);
    const result = bundleSides(
      sources.map((source) => pending(source, true)),
      await readCompareOptions(args),
    );
    if (!result.valid) {
      throw new Refusal(
        `cannot bundle ${listed(args.operands)}: ${result.reason}`,
        result.hint,
      );
    }
    emit(result.text, out);
    inform(`Bundled with verdict ${result.verdict}; hash ${result.hash}`);
    for (const warning of result.warnings) inform(`Warning: ${warning}`);
    return EXIT.done;
  },
};
