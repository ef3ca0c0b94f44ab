/**
 * `core/policy/` compares runs metric by metric, under a policy that sets tolerances and the gate.
 * This file has the steps in order, and the receipt that they give, `crosscheck.report.v1`. Its
 * strings are hashed. The `explain` files word it for a reader, and may change freely.
 */
import type { Edition } from "../edition.ts";
import { digest } from "../json/writer.ts";
import { LABELS, type Side, type SideIdentity } from "../measure/side.ts";
import { NoiseTest } from "../stats/noise.ts";
import { SequentialTest } from "../stats/sequential.ts";
import { HONESTY, type IntactVerdict, overall } from "../verdict/verdict.ts";
import { passes } from "./gate.ts";
import { byLaneAndMetric, type Matched, matchSides, type Pair } from "./pair.ts";
import { withLosses } from "./paired.ts";
import type { Policy } from "./policy.ts";
import { prepare } from "./prepare.ts";
import { isTested, judgeRow } from "./row.ts";
import { PolicyRules } from "./rules.ts";
import { select, type SelectedRun } from "./select.ts";

export const POLICY_RECEIPT_SCHEMA = "crosscheck.report.v1";

export type PolicyInput = SideIdentity & { side: string };

export type PolicyReceipt = {
  schema: string;
  verdict: IntactVerdict;
  /** Whether the policy's gate lets it through. */
  passed: boolean;
  odd_one_out?: string;
  inputs: PolicyInput[];
  policy: Policy;
  unmatched: string[];
  pairs: Pair[];
  honesty: string;
  hash: string;
};

/** The side that diverges from each of the others, if there are two or more and those all agree. */
function oddOneOut(pairs: Pair[]): string | undefined {
  if (pairs.length < 3) return undefined;
  return [...LABELS].find((label) =>
    pairs.some(({ sides }) => sides.includes(label)) &&
    pairs.every(({ sides, verdict }) =>
      verdict === (sides.includes(label) ? "DIVERGENT" : "CONSISTENT")
    )
  );
}

export function judgePairs(matched: Matched[], rules: PolicyRules): Pair[] {
  const tests =
    matched.flatMap(({ candidates }) => candidates).filter((each) => isTested(each, rules)).length;
  const noise = new NoiseTest(tests), sequential = new SequentialTest(tests);
  return matched.map(({ sides, candidates, missing, ...rest }) => {
    const rows = candidates.map((candidate) => judgeRow(candidate, rules, noise, sequential))
      .concat(missing)
      .sort(byLaneAndMetric);
    return { sides, verdict: overall(rows), rows, ...rest };
  });
}

export function receiptBody(
  inputs: SideIdentity[],
  pairs: Pair[],
  rules: PolicyRules,
): Omit<PolicyReceipt, "hash"> {
  return {
    schema: POLICY_RECEIPT_SCHEMA,
    verdict: overall(pairs),
    passed: passes(pairs, rules),
    odd_one_out: oddOneOut(pairs),
    inputs: inputs.map(({ producer, sealed, hash, windows }, index) => ({
      side: LABELS[index]!,
      producer,
      sealed,
      hash,
      windows,
    })),
    policy: rules.policy,
    unmatched: rules.unmatched(),
    pairs,
    honesty: HONESTY,
  };
}

/** The receipt, and what the policy took from each side. */
export function assess(
  given: Side[],
  policy: Policy,
  edition: Edition,
): { receipt: PolicyReceipt; selected: SelectedRun[] } {
  const rules = new PolicyRules(policy, edition);
  const runs = select(prepare(given, rules), rules);
  const selected = runs.map((run) => withLosses(run, runs[0]!));
  const sides = selected.map((run, index) => ({ label: LABELS[index]!, run }));
  const matched = sides.flatMap((first, index) =>
    sides.slice(index + 1).map((second) => matchSides(first, second, rules))
  );
  const pairs = judgePairs(matched, rules);
  const body = receiptBody(given, pairs, rules);
  return { receipt: { ...body, hash: digest(body) }, selected };
}
