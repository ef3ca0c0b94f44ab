/** Comparisons of two Lean builds. */
import { type Input, parse } from "../core/json/encoding.ts";
import type { Json } from "../core/json/value.ts";
import { digest } from "../core/json/writer.ts";
import {
  type Details,
  harnessDetails,
  type KnownDetails,
  referenceDetails,
} from "../core/lean/details.ts";
import { explainLean } from "../core/lean/explain.ts";
import { checkLeanReceipt, type LeanReceipt, leanReceipt } from "../core/lean/receipt.ts";
import { checkOptions } from "../core/parameters.ts";
import { attempt, within } from "../core/refusal.ts";
import { CLI, shellWord } from "../core/text.ts";
import { compared, type Comparison, refused } from "./comparison.ts";

/** Options for {@linkcode compareLeanBuilds}. */
export interface LeanCompareOptions {
  /** The receipt's `generated_at`. By default, when the later harness completed. */
  generatedAt?: string;
}

export function validateNamed(input: Input, name?: string): Comparison {
  try {
    const receipt = checkLeanReceipt(parse(input));
    return compared(receipt, digest(receipt), (_, paths) => ({
      ...explainLean(receipt),
      command: `${CLI} lean validate ${paths("receipt.json")}`,
    }));
  } catch (error) {
    return refused(error, name);
  }
}

/** What lies beside the target and the two records, in that order, as far as it fits them. */
function knownDetails(receipt: LeanReceipt, beside: (Input | undefined)[]): KnownDetails {
  const rejected: string[] = [];
  const read = (index: number, check: (value: Json) => Details): Details | undefined => {
    const input = beside[index],
      found = input === undefined ? undefined : attempt(() => ({ details: check(parse(input)) }));
    if (found === undefined || "details" in found) return found?.details;
    rejected.push(
      `The details beside ${PARTS[index]} do not fit it, and were not used: ${found.reason}.`,
    );
  };
  return {
    reference: read(0, (value) => referenceDetails(value, receipt.target_build)),
    a: read(1, (value) => harnessDetails(value, receipt.harness_a)),
    b: read(2, (value) => harnessDetails(value, receipt.harness_b)),
    rejected,
  };
}

const PARTS = ["target_build", "harness_a", "harness_b"];

export function compareNamed(
  inputs: Input[],
  options: LeanCompareOptions,
  names: (string | undefined)[] = [],
  beside: (Input | undefined)[] = [],
): Comparison {
  try {
    const [target, a, b] = PARTS.map((part, index) => within(part, () => parse(inputs[index]!)));
    const receipt = leanReceipt(target, a, b, options.generatedAt);
    return compared(receipt, digest(receipt), (_, paths) => ({
      ...explainLean(receipt, knownDetails(receipt, beside)),
      command: `${CLI} lean compare ${paths("target.json", "a.json", "b.json")} --at ${
        shellWord(receipt.generated_at)
      }`,
    }));
  } catch (error) {
    return refused(
      error,
      names[PARTS.findIndex((part) => (error as Error).message.startsWith(part))],
    );
  }
}

/**
 * Checks a Lean comparison receipt and derives its verdict afresh. One that states anything else
 * is INVALID, and the reason names the field.
 *
 * @example
 * ```ts
 * import { validateLeanBuildReceipt } from "@receipts/crosscheck";
 *
 * const result = validateLeanBuildReceipt(await Deno.readFile("examples/lean-receipt.synthetic.json"));
 * if (result.verdict === "INVALID") throw new Error(result.reason);
 * ```
 */
export function validateLeanBuildReceipt(receipt: Input): Comparison {
  return validateNamed(receipt);
}

/**
 * Builds the Lean comparison receipt for a target and two harness records. CONSISTENT means that
 * the observations agree, not that the proof is valid.
 *
 * @example
 * ```ts
 * import { compareLeanBuilds } from "@receipts/crosscheck";
 *
 * const read = (name: string) => Deno.readFileSync(`examples/lean-${name}.synthetic.json`);
 * const result = compareLeanBuilds(read("target"), read("a"), read("b"));
 * if (result.verdict !== "CONSISTENT") throw new Error(result.text);
 * ```
 */
export function compareLeanBuilds(
  target: Input,
  a: Input,
  b: Input,
  options: LeanCompareOptions = {},
): Comparison {
  checkOptions("compareLeanBuilds", options, { generatedAt: "a string" });
  return compareNamed([target, a, b], options);
}
