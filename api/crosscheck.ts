/** The main job: two chains in, one verdict out. */
import { dualReceipt, type Side } from "../core/compare/dual.ts";
import { explainDual } from "../core/compare/explain_dual.ts";
import { readTolerance } from "../core/compare/tolerance.ts";
import type { Input } from "../core/json/encoding.ts";
import { within } from "../core/refusal.ts";
import { compared, type Comparison, refused } from "./comparison.ts";
import { readSide } from "./side.ts";
import { type Source, sourceOf } from "./source.ts";
import { checkOptions } from "./options.ts";
import { spellNumber } from "../core/json/number.ts";
import { CLI } from "../core/text.ts";

/** Options for {@linkcode crosscheck}. */
export interface CrosscheckOptions {
  /**
   * The largest relative difference that counts as agreement, 0.01 by default. As text, `"0.0"`
   * stays a float in the receipt, and `"1%"` means 0.01.
   */
  tolerance?: number | string;
}

/** One input of a comparison. It is read only once all before it have passed. */
export interface PendingSide {
  name?: string;
  read(): Side;
}

export function pending(source: Source): PendingSide {
  return { name: source.name, read: () => readSide(source) };
}

export function crosscheckSides(
  first: PendingSide,
  second: PendingSide,
  options: CrosscheckOptions,
): Comparison {
  let culprit: PendingSide | undefined;
  try {
    const tolerance = readTolerance(options.tolerance);
    const a = within("chain A", () => (culprit = first).read());
    const b = within("chain B", () => (culprit = second).read());
    if (a.measurements.breach) culprit = first;
    const receipt = dualReceipt(a, b, tolerance);
    return compared(receipt, receipt.dual_receipt, (limit, paths) => ({
      ...explainDual(receipt, a, b, limit),
      command: `${CLI} crosscheck ${paths("a.json", "b.json")} --tol ${spellNumber(tolerance)}`,
    }));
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
  return crosscheckSides(pending(sourceOf(a)), pending(sourceOf(b)), options);
}
