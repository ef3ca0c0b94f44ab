/** The main job: two chains in, one verdict out. */
import { dualReceipt } from "../core/compare/dual.ts";
import { explainDual } from "../core/compare/explain_dual.ts";
import { readTolerance } from "../core/compare/tolerance.ts";
import type { Input } from "../core/json/encoding.ts";
import { within } from "../core/refusal.ts";
import { compared, type Comparison, refused } from "./comparison.ts";
import { readSide } from "./side.ts";
import { type Source, sourceOf } from "./source.ts";
import { checkOptions } from "./options.ts";

/** Options for {@linkcode crosscheck}. */
export interface CrosscheckOptions {
  /**
   * The largest relative difference that counts as agreement, 0.01 by default. As text, `"0.0"`
   * stays a float in the receipt, and `"1%"` means 0.01.
   */
  tolerance?: number | string;
}

export function crosscheckSources(
  first: Source,
  second: Source,
  options: CrosscheckOptions,
): Comparison {
  let culprit: Source | undefined;
  try {
    const tolerance = readTolerance(options.tolerance);
    const a = within("chain A", () => readSide(culprit = first));
    const b = within("chain B", () => readSide(culprit = second));
    if (a.measurements.breach) culprit = first;
    const receipt = dualReceipt(a, b, tolerance);
    return compared(receipt, receipt.dual_receipt, (limit) => explainDual(receipt, a, b, limit));
  } catch (error) {
    return refused(error, culprit?.name);
  }
}

/**
 * Verifies two chains and compares what they measured.
 *
 * @example
 * ```ts
 * import { crosscheck } from "@receipts/crosscheck";
 *
 * const a = await Deno.readFile("examples/a.synthetic.json");
 * const b = await Deno.readFile("examples/b.synthetic.json");
 * const result = crosscheck(a, b, { tolerance: 0.01 });
 * if (result.verdict !== "CONSISTENT") throw new Error(result.text);
 * console.log(result.hash);
 * ```
 */
export function crosscheck(a: Input, b: Input, options: CrosscheckOptions = {}): Comparison {
  checkOptions("crosscheck", options, { tolerance: "a number or a string" });
  return crosscheckSources(sourceOf(a), sourceOf(b), options);
}
