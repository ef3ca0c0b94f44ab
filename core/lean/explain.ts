/** The explanation that goes beside a Lean comparison receipt. */
import { digest } from "../json/writer.ts";
import { type Explanation, explanation, type Observation } from "../verdict/explanation.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { applicable, bySide, count } from "../wording.ts";
import { type Details, type KnownDetails, namedConeDifferences, namedFindings } from "./details.ts";
import { CLAIM_BOUNDARY, type LeanReceipt } from "./receipt.ts";
import { type Harness, type LeanTarget, WRONG_TARGET } from "./records.ts";

/** The axioms of Lean's own library, on which ordinary mathematics rests. */
export const STANDARD_AXIOMS: readonly string[] = ["Classical.choice", "Quot.sound", "propext"];

export const UNPROTECTED =
  "The verdict follows from the observations, but the receipt holds no hash that protects them.";

function names(list: string[]): string {
  return list.length === 0 ? "none" : list.toSorted().join(", ");
}

function short(hash: string | null): string {
  return hash === null ? "not observed" : hash.slice(0, 12);
}

/** The format has no null for axioms, so a harness that saw nothing lists none. */
function sawAxioms(side: Harness): boolean {
  return side.observed_axioms.length > 0 || side.observed_statement_sha256 !== null;
}

function observations(receipt: LeanReceipt): Observation[] {
  const { target_build: target, harness_a: a, harness_b: b, comparison: found } = receipt;
  const row = (
    field: string,
    show: (side: Harness) => string,
    verdict: Verdict,
    declared?: string,
  ): Observation => ({
    field,
    a: show(a),
    b: show(b),
    verdict,
    ...declared !== undefined && { target: declared },
  });
  const agreed = (flag: boolean | null): Verdict =>
    flag === null ? "INCOMPARABLE" : flag ? "CONSISTENT" : "DIVERGENT";
  const needed = (test: (side: Harness) => boolean): Verdict => agreed(test(a) && test(b) || null);
  const [sorriesA, sorriesB] = [a.sorries_in_final_chain, b.sorries_in_final_chain];
  const cone = ({ dependency_cone: seen }: Harness): string =>
    seen === null
      ? "not observed"
      : `${seen.load_bearing_theorems} of ${seen.declared_theorems}, ${short(seen.sha256)}`;
  return [
    row(
      "sorries",
      (side) => `${side.sorries_in_final_chain ?? "not observed"}`,
      agreed(sorriesA === null || sorriesB === null ? null : sorriesA === sorriesB),
    ),
    row(
      "axioms",
      (side) => sawAxioms(side) ? names(side.observed_axioms) : "not observed",
      agreed(sawAxioms(a) && sawAxioms(b) ? found.axiom_surface_agreement : null),
      names(target.declared_axioms),
    ),
    row(
      "statement",
      (side) => short(side.observed_statement_sha256),
      agreed(found.statement_agreement),
      short(target.reference_statement_sha256),
    ),
    row("theorems used", cone, agreed(found.dependency_cone_agreement)),
    row(
      "sources",
      (side) => short(side.artifact_sha256),
      agreed(found.artifact_digest_agreement || null),
      short(target.artifact_sha256),
    ),
    row("rebuilt", (side) => side.rebuilt ? "yes" : "no", needed((side) => side.rebuilt)),
    row(
      "kernel check",
      (side) => side.kernel_checked ? "passed" : "not passed",
      needed((side) => side.kernel_checked),
    ),
    row("exit code", (side) => `${side.exit_code}`, needed((side) => side.exit_code === 0)),
    row(
      "implementation (must differ)",
      (side) => short(side.implementation_sha256),
      agreed(found.harness_implementation_independent || null),
    ),
    row(
      "runner (must differ)",
      (side) => side.runner_identity,
      agreed(found.runner_identity_independent || null),
    ),
  ];
}

function axiomsBeyond(side: Harness, allowed: readonly string[]): string[] {
  return side.observed_axioms.filter((axiom) => !allowed.includes(axiom));
}

/** What should worry a reader about one harness's findings, whatever the verdict. */
function concerns(side: Harness, target: LeanTarget): string[] {
  const sorries = Number(side.sorries_in_final_chain ?? 0);
  const unusual = axiomsBeyond(side, STANDARD_AXIOMS);
  const undeclared = axiomsBeyond(side, target.declared_axioms);
  return applicable([
    sorries > 0 && `The proof is incomplete: it rests on ${count(sorries, "sorry", "sorries")}.`,
    unusual.length > 0 && `The proof rests on non-standard axioms: ${names(unusual)}.`,
    undeclared.length > 0 && `The target does not declare these axioms: ${names(undeclared)}.`,
    side.statement_matches_reference === false &&
    "The statement, or a definition in it, is not identical to the reference.",
    ...side.errors.map((error) => `Error: ${error}`),
  ]);
}

/** What a CONSISTENT verdict must not hide. */
function caveat(side: Harness): string {
  if (side.sorries_in_final_chain !== 0) return ", but the proof uses sorry";
  const unusual = axiomsBeyond(side, STANDARD_AXIOMS);
  return unusual.length > 0 ? ", but the proof uses non-standard axioms" : "";
}

/** The receipt's reasons, which say "disagree" also where the records agree, and only the target differs. */
function reasonsOf(
  { verdict_reasons: reasons, harness_a: a, harness_b: b }: LeanReceipt,
): string[] {
  return reasons.map((reason) =>
    reason === "observed axiom surfaces disagree" &&
      names(a.observed_axioms) === names(b.observed_axioms)
      ? "both records have the same axioms, but not those that the target declares"
      : reason === "observed theorem statements disagree" &&
          a.observed_statement_sha256 === b.observed_statement_sha256
      ? "both records have the same statement, but not the target's"
      : reason
  );
}

/** The most telling detail behind a verdict that is not CONSISTENT. */
function because(
  { harness_a: a, harness_b: b, comparison }: LeanReceipt,
  warnings: string[],
): string {
  if (!comparison.artifact_digest_agreement) return ` ${WRONG_TARGET}`;
  if (a.runner_identity === b.runner_identity) {
    return " Both records name one runner, which by default is the machine. Observe on two machines or, if one is enough for you, give each its own --runner.";
  }
  const first = warnings.find((warning) => warning.includes(": Error: ")) ?? warnings[0];
  return first === undefined ? "" : ` ${first}`;
}

export function explainLean(
  receipt: LeanReceipt,
  known: KnownDetails = { rejected: [] },
): Explanation {
  const { target_build: target, harness_a: a, harness_b: b, verdict } = receipt;
  const cause = `For ${target.theorem_name}, ${reasonsOf(receipt).join("; ")}`;
  const findings = (side: Harness, details?: Details): string[] => [
    ...details ? namedFindings(details, known.reference, target.theorem_name) : [],
    ...concerns(side, target),
  ];
  const warnings = [
    ...bySide(findings(a, known.a), findings(b, known.b)),
    ...known.a && known.b ? namedConeDifferences(known.a, known.b) : [],
  ];
  return explanation({
    verdict,
    cause: verdict === "CONSISTENT"
      ? `${cause}${caveat(a)}.`
      : `${cause}.${because(receipt, warnings)}`,
    sides: Object.entries({ A: a, B: b }).map(([label, side]) => ({
      label,
      description: `${side.harness_id} on ${side.runner_identity}, ${side.completed_at}`,
    })),
    observations: observations(receipt),
    warnings: applicable([
      ...warnings,
      ...known.rejected,
      known.reference?.artifact_sha256 === target.artifact_sha256 &&
      "The reference statement is the project's own, so nothing checked that it states what was meant.",
    ]),
    notes: applicable([
      `The target is ${target.entrypoint} of ${target.artifact_ref}, under Lean ${target.lean_version}.`,
      !known.reference &&
      "Where the reference statement came from is not known here, so neither is whether it says what was meant.",
      UNPROTECTED,
    ]),
    hash: digest(receipt),
    claim: CLAIM_BOUNDARY,
  });
}
