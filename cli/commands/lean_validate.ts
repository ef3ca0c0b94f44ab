/** The `lean validate` command. */
import { LEAN_VALIDATE } from "../../api/lean.ts";
import { finish } from "../../api/work.ts";
import { type Command, commandFor } from "../command.ts";
import { openFile } from "../sources.ts";
import { present, REPORT, type ReportOptions } from "../present.ts";

export const command: Command<Omit<ReportOptions, "all">> = {
  ...commandFor(LEAN_VALIDATE),
  parameters: REPORT,
  epilogue: `Example:
  deno run -R cli.ts lean validate examples/lean-receipt.synthetic.json

Exits by verdict. CONSISTENT does not mean that the proof is valid.`,
  run(paths, options): Promise<number> {
    const sources = paths.map(openFile);
    return present(finish(LEAN_VALIDATE.run(sources, {})), sources, options);
  },
};
