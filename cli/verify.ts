import { EXPECTED_HASH, verifySource } from "../api/verify.ts";
import { verificationJson, verificationText } from "../report/verification.ts";
import { type Arguments, CannotRun, type Command, EXIT } from "./command.ts";
import { openSource } from "./input.ts";
import { inform, print, wantsColour } from "./terminal.ts";

export const command: Command = {
  help: `Check that chains, bundles or receipts are intact, whatever verdict they hold.

Usage: verify PATH… [--expect HASH] [--format text|json]

A path is a file, a folder of receipt files that chain in name order, or - for standard input.

  --expect HASH     the hash it must end in; without this, a chain cut short still verifies
  --format FORMAT   text (default), or json for one line per path

Examples:
  deno run -R cli.ts verify examples/a.synthetic.json examples/lean-receipt.synthetic.json
  deno run -R cli.ts verify receipts/ --expect "$TERMINAL"

Exits 0 if all are intact, 5 if any is not, and otherwise 2 if any could not be read.
`,
  operands: [1, Infinity],
  options: { expect: "value", format: "value" },
  async run(args: Arguments): Promise<number> {
    const json = args.choice("format", ["text", "json"]) === "json";
    const expect = args.value("expect");
    if (expect !== undefined && !EXPECTED_HASH.test(expect)) {
      throw new CannotRun("--expect must be a whole hash of 64 hex digits");
    }
    let exit = EXIT.done;
    for (const path of args.operands) {
      try {
        const source = await openSource(path);
        const result = verifySource(source, { expect });
        print(
          json
            ? verificationJson(result, path)
            : verificationText(result, source.name, wantsColour()),
        );
        if (!result.valid) exit = EXIT.INVALID;
      } catch (error) {
        if (!(error instanceof CannotRun)) throw error;
        inform(`error: ${error.message}`);
        if (json) {
          print(verificationJson({ valid: false, kind: "unknown", reason: error.message }, path));
        }
        exit ||= EXIT.cannotRun;
      }
    }
    return exit;
  },
};
