/** A comparison as a report. */
import { type Format, FORMAT_NAMES, FORMATS } from "../report/formats.ts";
import { renderReport } from "../report/render.ts";
import { type Comparison, explain, type ExplainOptions } from "./comparison.ts";

/**
 * A comparison as the command line prints it in `format`.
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
export function render(result: Comparison, format: Format, options: ExplainOptions = {}): string {
  if (!FORMAT_NAMES.includes(format)) {
    throw new TypeError(
      `Cannot call render(): the format must be one of ${FORMAT_NAMES.join(", ")}`,
    );
  }
  if (format === "json") return result.text;
  const maxAgreeing = options.maxAgreeing ?? FORMATS[format].agreeing;
  return renderReport(explain(result, { ...options, maxAgreeing }), format);
}
