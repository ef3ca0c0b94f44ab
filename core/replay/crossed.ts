/** What one test shows of a change, from running each side's tests on both sides' source. */
import type { CrossedTest, TestResult } from "./change.ts";

export type TestFinding =
  /** It fails at head, and did not before. */
  | "now fails"
  /** Base's test fails on head's source, and head edited or deleted it. */
  | "no longer holds"
  /** Head's test fails on base's source, so the change is meant. */
  | "announced"
  | "unstable"
  | "fails on both"
  | "no longer runs"
  | "passes";

export function passes(results: TestResult[]): boolean {
  return results.length > 0 && results.every((result) => result === "passed");
}

/** A failure counts once it has been seen twice. */
function fails(results: TestResult[]): boolean {
  return results.length > 1 && !results.includes("passed");
}

export function findingOf({ base, head, baseOnHead, headOnBase }: CrossedTest): TestFinding {
  const isMixed = (results: TestResult[]): boolean =>
    results.includes("passed") && !passes(results);
  if ([base, head, baseOnHead, headOnBase].some(isMixed)) return "unstable";
  const failedBefore = base.length > 0 && !passes(base);
  if (fails(head) && !failedBefore) return "now fails";
  if (passes(base) && fails(baseOnHead)) return "no longer holds";
  if (passes(head) && fails(headOnBase) && headOnBase.includes("failed")) return "announced";
  if (head.length > 0 && !passes(head)) return failedBefore ? "fails on both" : "unstable";
  if (passes(base) && !passes(baseOnHead)) {
    return baseOnHead.length > 0 ? "unstable" : "no longer runs";
  }
  return passes(head) || passes(base) ? "passes" : "fails on both";
}

/** Whether the lines that a test executed on head's source are checked by it. */
export function checksLines(test: CrossedTest): boolean {
  return findingOf(test) !== "unstable" && (passes(test.head) || passes(test.baseOnHead));
}
