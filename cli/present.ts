/** Prints a comparison in the format that was asked for. */
import { type Comparison, explain } from "../api/comparison.ts";
import { EXIT } from "../host/exit.ts";
import { inform, wantsColour } from "../host/terminal.ts";
import { FORMAT_NAMES, FORMATS } from "../report/formats.ts";
import { headline, textReport } from "../report/text.ts";
import type { Arguments, Command } from "./command.ts";
import { emit, outPath } from "./output.ts";

export const REPORT_OPTIONS: Command["options"] = { format: "value", out: "value" };

export const REPORT_HELP =
  `  --format FORMAT   text (default), markdown, junit, html, or json for the receipt alone
  --out FILE        write to FILE; its extension sets the default format`;

/** Checks the report options at once, and gives the function that prints and picks the exit code. */
export function presenter(
  args: Arguments,
): (result: Comparison, names: string[]) => Promise<number> {
  const out = outPath(args);
  const format = args.choice("format", FORMAT_NAMES) ??
    FORMAT_NAMES.find((name) => out?.toLowerCase().endsWith(FORMATS[name].extension)) ?? "text";
  return async (result, names) => {
    const report = explain(result, {
      names,
      maxAgreeing: args.has("all") ? Infinity : FORMATS[format].agreeing,
    });
    if (format === "json") emit(result.text, out);
    else if (format === "text") emit(textReport(report, !out && wantsColour()), out);
    else emit((await import("../report/render.ts")).renderReport(report, format), out);
    // Where the report is not before the reader's eyes, what must not be missed still is.
    if (out !== undefined || format !== "text") {
      const plain = result.verdict !== "INVALID" && report.notCompared.length === 0;
      if (out !== undefined || !plain) inform(headline(report, false));
      for (const warning of report.warnings) inform(`Warning: ${warning}`);
    }
    return result.passed ? EXIT.done : EXIT[result.verdict];
  };
}
