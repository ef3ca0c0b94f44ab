/**
 * `core/verdict/` has what every kind of comparison shares: verdicts, gates, tolerances and the
 * explanation for a reader. This file has the four verdicts, and how those of several parts
 * combine.
 */

/** The outcome of a comparison. */
export type Verdict = "CONSISTENT" | "DIVERGENT" | "INCOMPARABLE" | "INVALID";

/** A verdict on evidence that is intact. */
export type IntactVerdict = Exclude<Verdict, "INVALID">;

/** The conclusion of a review. It is an opinion, not a verdict. */
export type Advisory = "pass_candidate" | "concerns" | "needs_human_triage" | "inconclusive";

/** Part of every receipt of a comparison. It is hashed, so it cannot be reworded. */
export const HONESTY = "UNSIGNED_HONEST; integrity does not prove accuracy or identity";

/** DIVERGENT if any part is, else INCOMPARABLE if any part is or there is none. */
export function overall(parts: readonly { verdict: IntactVerdict }[]): IntactVerdict {
  if (parts.some((part) => part.verdict === "DIVERGENT")) return "DIVERGENT";
  const agreed = parts.length > 0 && parts.every((part) => part.verdict === "CONSISTENT");
  return agreed ? "CONSISTENT" : "INCOMPARABLE";
}
