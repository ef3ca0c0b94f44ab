/** A comparison, fresh or stored, for a reader. */
import { type Input, isInput, parse } from "../core/json/encoding.ts";
import type { JsonObject } from "../core/json/value.ts";
import { checkOptions, type ParametersOf } from "../core/parameters.ts";
import { Refusal } from "../core/refusal.ts";
import type { Explanation } from "../core/verdict/explanation.ts";
import { type Format, FORMAT_NAMES, FORMATS } from "../report/formats.ts";
import { renderReport } from "../report/render.ts";
import { type Comparison, type ExplainOptions, explanationOf, refused } from "./comparison.ts";
import { documentKindOf } from "./documents.ts";
import { openDocument, storedResult } from "./stored.ts";

const PARAMETERS: ParametersOf<ExplainOptions> = {
  names: { kind: "list", help: "what to call the inputs" },
  maxAgreeing: { kind: "count", help: "how many agreeing metrics to list" },
};

function stored(input: Input, name: string | undefined): Comparison {
  try {
    const document = parse(input), kind = documentKindOf(document);
    if (kind !== undefined) return storedResult(openDocument(kind, document as JsonObject));
    throw new Refusal("it is neither a receipt nor a bundle", "Compare it with another first.");
  } catch (error) {
    return refused(error, name);
  }
}

function resultOf(caller: string, given: Comparison | Input, options: ExplainOptions): Comparison {
  checkOptions(caller, options, PARAMETERS);
  return isInput(given) ? stored(given, options.names?.[0]) : given;
}

/**
 * Explains a comparison: its cause, both values of each metric, worst first, the context fields that
 * differ, and all that was not compared. A stored receipt or bundle, as text or bytes, is verified
 * first, and is INVALID if that fails.
 *
 * @example
 * ```ts
 * import { crosscheck, explain } from "@receipts/crosscheck";
 *
 * const a = await Deno.readFile("examples/a.synthetic.json");
 * const b = await Deno.readFile("examples/b.synthetic.json");
 * for (const row of explain(crosscheck(a, b)).rows) console.log(row.metric, row.a, row.b);
 * ```
 */
export function explain(result: Comparison | Input, options: ExplainOptions = {}): Explanation {
  return explanationOf(resultOf("explain", result, options), options);
}

/**
 * A comparison, or a stored receipt or bundle, as the command line prints it in `format`.
 *
 * @example
 * ```ts
 * import { crosscheck, render } from "@receipts/crosscheck";
 *
 * const a = await Deno.readFile("examples/a.synthetic.json");
 * const b = await Deno.readFile("examples/b.synthetic.json");
 * console.log(render(crosscheck(a, b), "markdown", { names: ["a.json", "b.json"] }));
 * ```
 */
export function render(
  result: Comparison | Input,
  format: Format,
  options: ExplainOptions = {},
): string {
  if (!FORMAT_NAMES.includes(format)) {
    throw new TypeError(
      `Cannot call render(): the format must be one of ${FORMAT_NAMES.join(", ")}`,
    );
  }
  const found = resultOf("render", result, options);
  if (format === "json") return found.text;
  const maxAgreeing = options.maxAgreeing ?? FORMATS[format].agreeing;
  return renderReport(explanationOf(found, { ...options, maxAgreeing }), format);
}
