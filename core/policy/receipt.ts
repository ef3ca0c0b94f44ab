/** The receipt of a comparison under a policy, `crosscheck.report.v1`. Its strings are hashed. */
import { digest } from "../json/writer.ts";
import type { Remarks } from "../measure/remarks.ts";
import type { Run } from "../measure/run.ts";
import { NoiseTest } from "../stats/noise.ts";
import { HONESTY, type Outcome, overall } from "../verdict/verdict.ts";
import type { FieldDifference } from "./comparability.ts";
import { byLaneAndMetric, matchSides, type OneSided } from "./pair.ts";
import type { Policy } from "./policy.ts";
import { isNoWorse, isTested, judgeRow, type Row } from "./row.ts";
import { Rules } from "./rules.ts";
import { select, type Selected } from "./select.ts";

export const POLICY_RECEIPT_SCHEMA = "crosscheck.report.v1";

/** The labels of the sides, which also limit how many there may be. */
export const LABELS = "ABCDEFGH";

/** `hash` is a chain's terminal if it is sealed, and otherwise the SHA-256 of a file's text. */
export type InputIdentity = { producer: string; sealed: boolean; hash: string };

/** One input, read. */
export interface Participant {
  identity: InputIdentity;
  run: Run;
  remarks: Remarks;
}

export type Pair = {
  sides: [string, string];
  verdict: Outcome;
  rows: Row[];
  differences: FieldDifference[];
  unknown: string[];
  one_sided: OneSided[];
};

export type PolicyReceipt = {
  schema: string;
  verdict: Outcome;
  /** Whether the policy's gate lets it through. */
  passed: boolean;
  odd_one_out?: string;
  inputs: (InputIdentity & { side: string })[];
  policy: Policy;
  unmatched: string[];
  pairs: Pair[];
  honesty: string;
  hash: string;
};

/** A receipt, and what its explanation needs besides. */
export interface Assessment {
  receipt: PolicyReceipt;
  selected: Selected[];
  noise: NoiseTest;
}

/** The side that diverges from each of the others, if there are two or more and those all agree. */
export function oddOneOut(pairs: Pair[]): string | undefined {
  if (pairs.length < 3) return undefined;
  return [...LABELS].find((label) =>
    pairs.some(({ sides }) => sides.includes(label)) &&
    pairs.every(({ sides, verdict }) =>
      verdict === (sides.includes(label) ? "DIVERGENT" : "CONSISTENT")
    )
  );
}

/** Under the gate `worse`, the first side is the baseline of all the others. */
export function passes(pairs: Pair[], { gate }: Policy): boolean {
  if (gate === "any") return overall(pairs) === "CONSISTENT";
  return pairs.every(({ sides, rows }) =>
    sides[0] !== LABELS[0] || (rows.length > 0 && rows.every(isNoWorse))
  );
}

export function assess(participants: Participant[], policy: Policy): Assessment {
  const rules = new Rules(policy), selected = select(participants.map(({ run }) => run), rules);
  const sides = selected.map((run, index) => ({ label: LABELS[index]!, run }));
  const matched = sides.flatMap((first, index) =>
    sides.slice(index + 1).map((second) => matchSides(first, second, rules))
  );
  const noise = new NoiseTest(
    matched.reduce((sum, { candidates }) => sum + candidates.filter(isTested).length, 0),
  );
  const pairs = matched.map(({ sides, candidates, wanting, ...rest }): Pair => {
    const rows = candidates.map((candidate) => judgeRow(candidate, rules, noise)).concat(wanting)
      .sort(byLaneAndMetric);
    return { sides, verdict: overall(rows), rows, ...rest };
  });
  const body = {
    schema: POLICY_RECEIPT_SCHEMA,
    verdict: overall(pairs),
    passed: passes(pairs, policy),
    odd_one_out: oddOneOut(pairs),
    inputs: participants.map(({ identity }, index) => ({ side: LABELS[index]!, ...identity })),
    policy,
    unmatched: rules.unmatched(),
    pairs,
    honesty: HONESTY,
  };
  return { receipt: { ...body, hash: digest(body) }, selected, noise };
}
