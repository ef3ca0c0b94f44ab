/** The result of any comparison, and its explanation. */
import { fileText } from "../core/json/writer.ts";
import { invalid } from "../core/refusal.ts";
import { type Adviser, commandAdvice } from "../core/remedy.ts";
import { CLI, shellPath } from "../core/shell.ts";
import { type Audience, type Explanation, explanation } from "../core/verdict/explanation.ts";

/** A verdict on intact evidence, with its receipt. */
export interface Compared {
  /** The verdict. */
  verdict: "CONSISTENT" | "DIVERGENT" | "INCOMPARABLE";
  /** Whether it passes the gate. CONSISTENT does, unless a run failed or too little was compared. */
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

export type Explainer = (audience: Audience) => Explanation;

/** The command that recomputes. `paths` gives the inputs, with stand-ins for those without a name. */
export type Recompute = (paths: (...standIns: string[]) => string) => string;

/** Kept apart from the results, so that those stay plain data. */
const explainers = new WeakMap<Comparison, [Explainer, Recompute?]>();

/** The result for a receipt, whose text and explanation are made only if they are asked for. */
export function compared(
  receipt: Pick<Compared, "verdict"> & { passed?: boolean },
  hash: string,
  explainer: Explainer,
  command?: Recompute,
  passed = receipt.passed ?? receipt.verdict === "CONSISTENT",
): Compared {
  let text: string | undefined;
  const result = {
    verdict: receipt.verdict,
    passed,
    hash,
    get text(): string {
      return text ??= fileText(receipt);
    },
  };
  explainers.set(result, [explainer, command]);
  return result;
}

/** A copy of `result` with another explanation. */
export function explained(result: Compared, explainer: Explainer, command?: Recompute): Compared {
  const copy = { ...result };
  explainers.set(copy, [explainer, command]);
  return copy;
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
  explainers.set(result, [({ advise }) => {
    const { reason, hint } = invalid(error, advise);
    const cause = `${name === undefined ? "" : `${name}: `}${reason}.${hint ? ` ${hint}` : ""}`;
    return explanation({ verdict, cause, claim: "Nothing was compared." });
  }]);
  return result;
}

export function explanationOf(
  result: Comparison,
  { names = [], maxAgreeing = Infinity }: ExplainOptions,
  advise: Adviser = commandAdvice,
): Explanation {
  const [explainer, command] = explainers.get(result) ?? [];
  if (explainer === undefined) {
    throw new TypeError("Cannot explain: give the object that a comparison returned, not a copy");
  }
  // The cause of a CONSISTENT verdict names the largest difference, so one row is always ranked.
  const limit = Math.floor(maxAgreeing);
  const whole = explainer({ maxAgreeing: Math.max(1, limit), advise });
  if (limit === 0 && whole.rows.at(-1)?.verdict === "CONSISTENT") {
    whole.rows.pop();
    whole.agreeingOmitted++;
  }
  const paths = (...standIns: string[]): string =>
    standIns.map((standIn, index) => shellPath(names[index] ?? standIn)).join(" ");
  if (command !== undefined) whole.command = `${CLI} ${command(paths)}`;
  // The sides are the last inputs: a Lean target comes before them, and is not one.
  const first = names.length - whole.sides.length;
  if (first >= 0) whole.sides.forEach((side, index) => side.name = names[first + index]);
  return whole;
}

export function warningsOf(result: Comparison): string[] {
  return explanationOf(result, { maxAgreeing: 0 }).warnings;
}
