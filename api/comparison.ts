/** The result of any comparison, and its explanation. */
import { fileText } from "../core/json/writer.ts";
import { checkOptions } from "../core/parameters.ts";
import { invalid } from "../core/refusal.ts";
import { shellPath } from "../core/text.ts";
import { type Explanation, explanation } from "../core/verdict/explanation.ts";

/** A verdict on intact evidence, with its receipt. */
export interface Compared {
  /** The verdict. */
  verdict: "CONSISTENT" | "DIVERGENT" | "INCOMPARABLE";
  /** Whether it is CONSISTENT, or the policy's gate lets it through all the same. */
  passed: boolean;
  /** The receipt's hash. */
  hash: string;
  /** The receipt as JSON. Store it as it is. */
  readonly text: string;
}

/** Evidence that could not be compared, and so has no receipt. */
export interface Refused {
  /** Always INVALID. */
  verdict: "INVALID";
  /** Always false. */
  passed: false;
  /** The cause, with its side and position. */
  reason: string;
  /** More detail and what to do about it. */
  hint?: string;
  /** The verdict and reason as JSON. */
  readonly text: string;
}

/** What a comparison gives. */
export type Comparison = Compared | Refused;

/** Options for {@linkcode explain}. */
export interface ExplainOptions {
  /** What to call the inputs, in order, such as their file names. */
  names?: readonly string[];
  /** List at most this many of the metrics that agree. All others are always listed. */
  maxAgreeing?: number;
}

/** `paths` gives the inputs as words for the command, given stand-ins for those without a name. */
type Explainer = (maxAgreeing: number, paths: (...standIns: string[]) => string) => Explanation;

/** Kept apart from the results, so that those stay plain data. */
const explainers = new WeakMap<Comparison, Explainer>();

/** The result for a receipt, whose text and explanation are made only if they are asked for. */
export function compared(
  receipt: Pick<Compared, "verdict"> & { passed?: boolean },
  hash: string,
  explainer: Explainer,
): Compared {
  let text: string | undefined;
  const result = {
    verdict: receipt.verdict,
    passed: receipt.passed ?? receipt.verdict === "CONSISTENT",
    hash,
    get text(): string {
      return text ??= fileText(receipt);
    },
  };
  explainers.set(result, explainer);
  return result;
}

/** The result for a caught refusal of the input called `name`. */
export function refused(error: unknown, name?: string): Refused {
  const { valid: _, ...why } = invalid(error), verdict = "INVALID";
  const result: Refused = {
    verdict,
    passed: false,
    ...why,
    text: fileText({ verdict, reason: why.reason }),
  };
  const cause = `${name === undefined ? "" : `${name}: `}${why.reason}.${
    why.hint ? ` ${why.hint}` : ""
  }`;
  explainers.set(result, () => explanation({ verdict, cause, claim: "Nothing was compared." }));
  return result;
}

/**
 * Explains a comparison: its cause, both values of each metric, worst first, the context fields that
 * differ, and all that was not compared.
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
export function explain(result: Comparison, options: ExplainOptions = {}): Explanation {
  checkOptions("explain", options, { names: "an array of strings", maxAgreeing: "a count" });
  const explainer = explainers.get(result);
  if (explainer === undefined) {
    throw new TypeError("Cannot explain: give the object that a comparison returned, not a copy");
  }
  // The cause of a CONSISTENT verdict names the largest difference, so one row is always ranked.
  const limit = Math.floor(options.maxAgreeing ?? Infinity);
  const whole = explainer(
    Math.max(1, limit),
    (...standIns) =>
      standIns.map((standIn, index) => shellPath(options.names?.[index] ?? standIn)).join(" "),
  );
  if (limit === 0 && whole.rows.at(-1)?.verdict === "CONSISTENT") {
    whole.rows.pop();
    whole.agreeingOmitted++;
  }
  // The sides are the last inputs: a Lean target comes before them, and is not one.
  const names = options.names ?? [], first = Math.max(0, names.length - whole.sides.length);
  if (names.length >= whole.sides.length) {
    whole.sides.forEach((side, index) => side.name = names[first + index]);
  }
  return whole;
}
