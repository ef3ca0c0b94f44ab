/** Prints a comparison in the format that was asked for. */
import { type Comparison, explain } from "../api/comparison.ts";
import { headline, textReport } from "../report/text.ts";
import { type Arguments, type Command, EXIT } from "./command.ts";
import { emit, outPath } from "./output.ts";
import { inform, wantsColour } from "./terminal.ts";

export const REPORT_OPTIONS: Command["options"] = { format: "value", out: "value" };

export const REPORT_HELP =
  `  --format FORMAT   text (default) or json, which is the receipt and nothing else
  --out FILE        write to FILE; its extension sets the default format`;

/** How many agreeing metrics the text shows without `--all`. */
const AGREEING_SHOWN = 20;

/** Checks the report options at once, and gives the function that prints and picks the exit code. */
export function presenter(args: Arguments): (result: Comparison, names: string[]) => number {
  const out = outPath(args);
  const format = args.choice("format", ["text", "json"]) ??
    (out?.endsWith(".json") ? "json" : "text");
  return (result, names) => {
    const explained = explain(result, {
      names,
      maxAgreeing: args.has("all") ? Infinity : AGREEING_SHOWN,
    });
    emit(format === "json" ? result.text : textReport(explained, !out && wantsColour()), out);
    // Where the report is not before the reader's eyes, what must not be missed still is.
    if (out !== undefined || format !== "text") {
      const plain = result.verdict !== "INVALID" && explained.notCompared.length === 0;
      if (out !== undefined || !plain) inform(headline(explained, false));
      for (const warning of explained.warnings) inform(`Warning: ${warning}`);
    }
    return EXIT[result.verdict];
  };
}
