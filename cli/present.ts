/** Prints a comparison in the format that was asked for. */
import { type Comparison, explanationOf } from "../api/comparison.ts";
import type { Parameter, ParametersOf } from "../core/parameters.ts";
import { listed } from "../core/wording.ts";
import { EXIT } from "../host/exit.ts";
import { asStarted } from "../host/started.ts";
import { inform, wantsColour } from "../host/terminal.ts";
import { type Format, FORMAT_NAMES, FORMATS } from "../report/formats.ts";
import type { Report } from "../report/sections.ts";
import { headline, textReport } from "../report/text.ts";
import type { Out } from "./command.ts";
import { emit, isFile, warn } from "./output.ts";

export interface ReportOptions extends Out {
  format?: Format;
  all?: boolean;
}

export const REPORT: ParametersOf<Omit<ReportOptions, "all">> = {
  format: {
    kind: "text",
    value: "FORMAT",
    choices: FORMAT_NAMES,
    help: "text by default; json is the receipt alone",
  },
  out: { kind: "text", help: "write to FILE; its extension sets the default format" },
};

export const ALL: Parameter = {
  kind: "switch",
  help: "list every metric that agrees, not only those furthest apart",
};

/** The format that the name of `out` asks for. Warns if it seems to ask for one that is unknown. */
function formatOf(out = ""): Format {
  const extension = /\.[a-z]+$/.exec(out.toLowerCase())?.[0];
  const named = FORMAT_NAMES.find((name) => FORMATS[name].extension === extension);
  if (!named && extension && !/^\.(log|out)$/.test(extension)) {
    const known = listed(FORMAT_NAMES.map((name) => FORMATS[name].extension));
    warn([`${out} gets plain text. The extensions that set a format are ${known}.`]);
  }
  return named ?? "text";
}

/** Writes a report, which is made with as many agreeing metrics as its format lists, or its `json`. */
export async function show(
  report: (maxAgreeing: number) => Report,
  json: () => string,
  options: ReportOptions,
): Promise<void> {
  const { out, all } = options, format = options.format ?? formatOf(out);
  const shown = report(all ? Infinity : FORMATS[format].agreeing),
    isInvalid = shown.verdict === "INVALID";
  for (const part of [shown, ...shown.sections]) part.command &&= asStarted(part.command, 1);
  if (isInvalid) shown.cause = asStarted(shown.cause);
  if (format === "json") emit(json(), out);
  else if (format === "text") emit(textReport(shown, !isFile(out) && wantsColour()), out);
  else emit((await import("../report/render.ts")).renderReport(shown, format), out);
  // Where the report is not before the reader's eyes, what must not be missed still is.
  if (isFile(out) || format !== "text") {
    const plain = !isInvalid && !shown.blocked && shown.notCompared.length === 0;
    if (isFile(out) || !plain) inform(headline(shown, false));
    warn(shown.warnings);
  }
}

/** Gives the exit code. */
export async function present(
  result: Comparison,
  sources: { name: string }[],
  options: ReportOptions,
): Promise<number> {
  const names = sources.map(({ name }) => name);
  await show(
    (maxAgreeing) => explanationOf(result, { names, maxAgreeing }),
    () => result.text,
    options,
  );
  return result.passed ? EXIT.done : EXIT[result.verdict] || EXIT.INCOMPARABLE;
}
