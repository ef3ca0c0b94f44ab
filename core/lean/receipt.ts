/**
 * `core/lean/` compares two records of one Lean build; `observers/lean/` makes them. This is the
 * comparison's receipt. Its quoted strings are hashed, so they may not be reworded.
 */
import type { Json } from "../json/value.ts";
import { same } from "../json/writer.ts";
import { Refusal } from "../refusal.ts";
import { asObject, mustEqual } from "../shape.ts";
import type { IntactVerdict } from "../verdict/verdict.ts";
import { applicable } from "../wording.ts";
import { checkHarness, checkTarget, exactly, type Harness, type LeanTarget } from "./records.ts";
import { later, readTime } from "./time.ts";

export const LEAN_SCHEMA = "szl.lean-build-comparison/v1";
export const CLAIM_BOUNDARY =
  "Comparison consistency is not a proof-validity, theorem-correctness, security, or production-readiness claim.";

type Agreement = {
  artifact_digest_agreement: boolean;
  harness_implementation_independent: boolean;
  runner_identity_independent: boolean;
  statement_agreement: boolean | null;
  axiom_surface_agreement: boolean;
  dependency_cone_agreement: boolean | null;
  kernel_outcome_agreement: boolean;
  notes: string[];
};

export type LeanReceipt = {
  schema: string;
  generated_at: string;
  verdict: IntactVerdict;
  verdict_reasons: string[];
  target_build: LeanTarget;
  harness_a: Harness;
  harness_b: Harness;
  comparison: Agreement;
  claim_boundary: string;
};

function agreement(target: LeanTarget, a: Harness, b: Harness): Agreement {
  const both = (test: (harness: Harness) => boolean): boolean => test(a) && test(b);
  const declared = target.declared_axioms.toSorted();
  const outcome = ["rebuilt", "kernel_checked", "exit_code", "sorries_in_final_chain"] as const;
  return {
    artifact_digest_agreement: both((side) => side.artifact_sha256 === target.artifact_sha256),
    harness_implementation_independent: a.implementation_sha256 !== b.implementation_sha256,
    runner_identity_independent: a.harness_id !== b.harness_id &&
      a.runner_identity !== b.runner_identity,
    statement_agreement: both((side) => side.statement_matches_reference !== null)
      ? both((side) => side.statement_matches_reference === true)
      : null,
    axiom_surface_agreement: both((side) => same(side.observed_axioms.toSorted(), declared)),
    dependency_cone_agreement: both((side) => side.dependency_cone !== null)
      ? same(a.dependency_cone, b.dependency_cone)
      : null,
    kernel_outcome_agreement: outcome.every((key) => a[key] === b[key]),
    notes: [],
  };
}

function shortfalls(name: string, harness: Harness, target: LeanTarget): string[] {
  return applicable([
    harness.artifact_sha256 !== target.artifact_sha256 &&
    "did not inspect the target artifact digest",
    harness.errors.length > 0 && "reported execution errors",
    !harness.rebuilt && "did not complete the rebuild",
    !harness.kernel_checked && "did not complete the kernel check",
    harness.exit_code !== 0 && "exited non-zero",
    harness.sorries_in_final_chain === null && "did not measure final-chain sorries",
  ]).map((reason) => `${name} ${reason}`);
}

function judge(
  found: Agreement,
  target: LeanTarget,
  a: Harness,
  b: Harness,
): [IntactVerdict, string[]] {
  const gaps = applicable([
    !found.harness_implementation_independent &&
    "harness implementations are not independently identified",
    !found.runner_identity_independent && "harness or runner identities are not independent",
    found.statement_agreement === null && "statement-fidelity evidence is incomplete",
    found.dependency_cone_agreement === null && "dependency-cone evidence is incomplete",
  ]).concat(shortfalls("harness_a", a, target), shortfalls("harness_b", b, target));
  if (gaps.length > 0) return ["INCOMPARABLE", gaps];
  const disputes = applicable([
    !found.statement_agreement && "observed theorem statements disagree",
    !found.axiom_surface_agreement && "observed axiom surfaces disagree",
    !found.dependency_cone_agreement && "observed dependency cones disagree",
    !found.kernel_outcome_agreement && "kernel outcomes disagree",
  ]);
  if (disputes.length > 0) return ["DIVERGENT", disputes];
  return ["CONSISTENT", [
    "all bounded observations agree across independently identified harnesses",
  ]];
}

/**
 * Checks a target and two harness records, and derives their receipt. It is dated when the later
 * harness completed unless a time is given, so that the same records give the same receipt.
 */
export function leanReceipt(
  targetBuild: Json | undefined,
  first: Json | undefined,
  second: Json | undefined,
  generatedAt?: Json,
): LeanReceipt {
  const target = checkTarget(targetBuild);
  const a = checkHarness(first, "harness_a", target), b = checkHarness(second, "harness_b", target);
  if (generatedAt !== undefined) readTime(generatedAt, "generated_at");
  const comparison = agreement(target, a, b), [verdict, reasons] = judge(comparison, target, a, b);
  return {
    schema: LEAN_SCHEMA,
    generated_at: generatedAt as string | undefined ?? later(a.completed_at, b.completed_at),
    verdict,
    verdict_reasons: reasons,
    target_build: target,
    harness_a: a,
    harness_b: b,
    comparison,
    claim_boundary: CLAIM_BOUNDARY,
  };
}

/** Checks a receipt against the one that its target and harness records give. */
export function checkLeanReceipt(value: Json): LeanReceipt {
  if (Array.isArray(value)) {
    throw new Refusal("it is an array, not a Lean receipt", "To check a chain, run verify.");
  }
  const stated = asObject(value, "the receipt");
  mustEqual(stated.schema, "schema", LEAN_SCHEMA);
  const derived = leanReceipt(
    stated.target_build,
    stated.harness_a,
    stated.harness_b,
    stated.generated_at,
  );
  const { comparison, ...rest } = derived;
  const checks = Object.entries({ comparison, ...rest }).map(([key, expected]) => [
    key,
    (member: Json | undefined) => mustEqual(member, key, expected, "deriving it"),
  ]);
  exactly(Object.fromEntries(checks))(stated, "");
  return derived;
}
