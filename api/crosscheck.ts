/** The main job: two chains in, one verdict out. */
import { readTolerance } from "../core/compare/tolerance.ts";
import { type Input, parse } from "../core/json/encoding.ts";
import { spellNumber } from "../core/json/number.ts";
import type { JsonObject } from "../core/json/value.ts";
import { Refusal, within } from "../core/refusal.ts";
import { asNumber, mustEqual } from "../core/shape.ts";
import { type Compared, type Comparison, refused } from "./comparison.ts";
import { parseOptional } from "./given.ts";
import { checkOptions } from "./options.ts";
import { dualComparison } from "./plain.ts";
import { pending, type PendingSide, type ReadSide } from "./side.ts";
import { sourceOf } from "./source.ts";

/** Options for {@linkcode crosscheck}. */
export interface CrosscheckOptions {
  /**
   * The largest relative difference that counts as agreement, 0.01 by default. As text, `"0.0"`
   * stays a float in the receipt, and `"1%"` means 0.01.
   */
  tolerance?: number | string;
  /** The context, as JSON, for each side that is a harness's native output and has none. */
  context?: Input;
  /** The context for the first side alone. */
  contextA?: Input;
  /** The context for the second side alone. */
  contextB?: Input;
  /** The captured inputs, as JSON, for a producer that only hashes them. */
  inputs?: Input;
}

export function checkCrosscheckOptions(caller: string, options: CrosscheckOptions): void {
  const text = "text or bytes";
  checkOptions(caller, options, {
    tolerance: "a number or a string",
    context: text,
    contextA: text,
    contextB: text,
    inputs: text,
  });
}

/** The flags that stand for the documents among `options`, in the command that recomputes. */
function documentFlags({ context, contextA, contextB, inputs }: CrosscheckOptions): string {
  return Object.entries({ context, "context-a": contextA, "context-b": contextB, inputs })
    .map(([flag, given]) => given === undefined ? "" : ` --${flag} ${flag}.json`).join("");
}

/** The result, and the sides that were read on the way to it. */
export function compareSides(
  sides: PendingSide[],
  options: CrosscheckOptions,
): { result: Comparison; read: ReadSide[] } {
  const read: ReadSide[] = [];
  let culprit: PendingSide | undefined;
  try {
    if (sides.length !== 2) throw new Refusal(`a comparison needs two sides, not ${sides.length}`);
    const tolerance = readTolerance(options.tolerance);
    const sharedContext = parseOptional("context", options.context),
      inputs = parseOptional("inputs", options.inputs);
    const contexts = [
      parseOptional("context A", options.contextA),
      parseOptional("context B", options.contextB),
    ];
    for (const [index, side] of sides.entries()) {
      const given = { context: contexts[index], sharedContext, inputs };
      read.push(within(side.member ?? `chain ${"AB"[index]}`, () => (culprit = side).read(given)));
    }
    const sharedUnused = sharedContext !== undefined && !read.some((side) => side.tookContext);
    for (const [index, side] of read.entries()) {
      if (side.tookContext || (contexts[index] === undefined && !sharedUnused)) continue;
      side.remarks.warnings.add("It carries its own context, so the one given was not used.");
    }
    culprit = sides[read.findIndex((side) => side.measurements.breach)];
    return { result: dualComparison(read[0]!, read[1]!, tolerance, documentFlags(options)), read };
  } catch (error) {
    return { result: refused(error, culprit?.name), read };
  }
}

/** Compares `sides` as the receipt `stated` says they were, and refuses unless that gives it. */
export function recompute(
  sides: PendingSide[],
  stated: JsonObject,
  path: string,
): { result: Compared; read: ReadSide[] } {
  const tolerance = spellNumber(asNumber(stated.tolerance, `${path}.tolerance`));
  const { result, read } = compareSides(sides, { tolerance });
  if (result.verdict === "INVALID") throw new Refusal(result.reason, result.hint);
  mustEqual(stated, path, parse(result.text), "comparing the sides");
  return { result, read };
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
  checkCrosscheckOptions("crosscheck", options);
  return compareSides([a, b].map((input) => pending(sourceOf(input))), options).result;
}
