/** The `verify` command. */
import { VERIFY, type VerifyOptions } from "../../api/verify.ts";
import { finishAsync } from "../../api/work.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { inform, print, wantsColour } from "../../host/terminal.ts";
import { intactJson, intactText } from "../../report/intact.ts";
import { type Command, commandFor } from "../command.ts";
import { openSource } from "../sources.ts";

export const command: Command<VerifyOptions & { format?: string }> = {
  ...commandFor(VERIFY),
  operands: [1, Infinity],
  parameters: {
    ...VERIFY.parameters,
    format: {
      kind: "text",
      value: "FORMAT",
      choices: ["text", "json"],
      help: "json is one line for each path",
    },
  },
  epilogue:
    `A path is a file, a folder of receipt files that chain in order, or - for standard input.

Examples:
  deno run -R cli.ts verify examples/a.synthetic.json examples/lean-receipt.synthetic.json
  deno run -R cli.ts verify receipts/ --expect "$TERMINAL"

Exits 0 if all are intact, 5 if any is not, and otherwise 2 if any could not be read.`,
  async run(paths, options): Promise<number> {
    const json = options.format === "json";
    let exit = EXIT.done;
    for (const path of paths) {
      try {
        const source = openSource(path), result = await finishAsync(VERIFY.run([source], options));
        print(json ? intactJson(result, path) : intactText(result, source.name, wantsColour()));
        if (!result.valid) exit = EXIT.INVALID;
      } catch (error) {
        if (!(error instanceof CannotRun)) throw error;
        inform(`error: ${error.message}`);
        if (json) print(intactJson({ valid: false, kind: "unknown", reason: error.message }, path));
        exit ||= EXIT.cannotRun;
      }
    }
    return exit;
  },
};
