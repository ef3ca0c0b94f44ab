import { EXPECTED_HASH } from "../../api/check.ts";
import { verifySource } from "../../api/verify.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { inform, print, wantsColour } from "../../host/terminal.ts";
import { verificationJson, verificationText } from "../../report/intact.ts";
import type { Arguments, Command } from "../command.ts";
import { openSource, readOptional } from "../input.ts";

export const command: Command = {
  help:
    `Check that chains, bundles, receipts or harnesses' output are intact, whatever verdict they hold.

Usage: verify PATH… [OPTION]…

A path is a file, a folder of receipt files that chain in name order, or - for standard input.

  --expect HASH     the hash it must end in; without this, a chain cut short still verifies
  --signature FILE  a signature that it must match, with
  --key PUBLIC.pem  the key that you trust to have made it
  --mac-key FILE    the key of plane receipts' MACs, as 64 hex digits
  --source FILE     a tool's file that must be the one that the chain seals
  --format FORMAT   text (default), or json for one line per path

Examples:
  deno run -R cli.ts verify examples/a.synthetic.json examples/lean-receipt.synthetic.json
  deno run -R cli.ts verify receipts/ --expect "$TERMINAL"

Exits 0 if all are intact, 5 if any is not, and otherwise 2 if any could not be read.
`,
  operands: [1, Infinity],
  options: {
    expect: "value",
    signature: "value",
    key: "value",
    "mac-key": "value",
    source: "value",
    format: "value",
  },
  async run(args: Arguments): Promise<number> {
    const json = args.choice("format", ["text", "json"]) === "json";
    const expect = args.value("expect");
    if (expect !== undefined && !EXPECTED_HASH.test(expect)) {
      throw new CannotRun("--expect must be a whole hash of 64 hex digits");
    }
    if (args.has("signature") !== args.has("key")) {
      throw new CannotRun("--signature and --key go together");
    }
    const [signature, key, macKey, original] = await Promise.all(
      ["signature", "key", "mac-key", "source"].map((name) => readOptional(args.value(name))),
    );
    let exit = EXIT.done;
    for (const path of args.operands) {
      try {
        const source = await openSource(path);
        const result = verifySource(source, { expect, signature, key, macKey, source: original });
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
