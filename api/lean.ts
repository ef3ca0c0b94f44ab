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
import { isTime } from "../core/lean/time.ts";
import { checkOptions } from "../core/parameters.ts";
import { attempt, placed } from "../core/refusal.ts";
import { shellWord } from "../core/shell.ts";
import { compared, type Comparison, type Recompute, refused } from "./comparison.ts";
import type { Operation } from "./operation.ts";
import { readWhole, type Source, sourceOf } from "./read/source.ts";
import { finish, type Work } from "./work.ts";

/** Options for {@linkcode compareLeanBuilds}. */
export interface LeanCompareOptions {
  /** The receipt's `generated_at`. By default, when the later harness completed. */
  generatedAt?: string;
}

export const LEAN_VALIDATE: Operation<object, Comparison> = {
  name: "lean validate",
  summary: "Check a Lean comparison receipt, and derive its verdict afresh",
  operands: { receipt: "a Lean comparison receipt" },
  required: 1,
  parameters: {},
  *run([source]): Work<Comparison> {
    try {
      const receipt = checkLeanReceipt(parse(yield* readWhole(source!)));
      const command: Recompute = (paths) => `lean validate ${paths("receipt.json")}`;
      return compared(receipt, digest(receipt), () => explainLean(receipt), command);
    } catch (error) {
      return refused(error, source!.name);
    }
  },
};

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

/** `beside` holds the details that lie beside each source. */
export function* compareLeanSources(
  sources: Source[],
  options: LeanCompareOptions,
  beside: (Input | undefined)[] = [],
): Work<Comparison> {
  try {
    const records: Json[] = [];
    for (const [index, source] of sources.entries()) {
      try {
        records.push(parse(yield* readWhole(source)));
      } catch (error) {
        throw placed(PARTS[index]!, error);
      }
    }
    const [target, a, b] = records;
    const receipt = leanReceipt(target, a, b, options.generatedAt);
    const at = `--at ${shellWord(receipt.generated_at)}`;
    return compared(
      receipt,
      digest(receipt),
      () => explainLean(receipt, knownDetails(receipt, beside)),
      (paths) => `lean compare ${paths("target.json", "a.json", "b.json")} ${at}`,
    );
  } catch (error) {
    const culprit = PARTS.findIndex((part) => (error as Error).message.startsWith(part));
    return refused(error, sources[culprit]?.name);
  }
}

export const LEAN_COMPARE: Operation<LeanCompareOptions, Comparison> = {
  name: "lean compare",
  summary: "Compare two harnesses' records of one Lean build",
  operands: {
    target: "the Lean build that both observed",
    a: "the first harness's record",
    b: "the second harness's record",
  },
  required: 3,
  parameters: {
    generatedAt: {
      kind: "text",
      flag: "at",
      field: "at",
      value: "TIME",
      accepts: ["a date and time with a zone, such as 2026-09-06T12:00:00Z", { test: isTime }],
      help: "the receipt's generated_at; by default, when the later harness completed",
    },
  },
  run: (sources, options) => compareLeanSources(sources, options),
};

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
  return finish(LEAN_VALIDATE.run([sourceOf(receipt)], {}));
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
  checkOptions("compareLeanBuilds", options, LEAN_COMPARE.parameters);
  return finish(LEAN_COMPARE.run([target, a, b].map(sourceOf), options));
}
