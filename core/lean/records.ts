/**
 * The target and the harness records of `szl.lean-build-comparison/v1`, and their checks.
 * A check gives back the record itself, so that a receipt keeps the order of its members.
 */
import { isInteger, type Json } from "../json/value.ts";
import { brief } from "../json/writer.ts";
import { boolean, listOf, nullable, objectOf, satisfying } from "../members.ts";
import { Refusal } from "../refusal.ts";
import { asHex, mustBe, PYTHON_SPACE } from "../shape.ts";
import { readTime } from "./time.ts";

export const WRONG_TARGET =
  "The records may be of another target. Give the one that they were observed with, or observe again with this one.";

const PADDED = new RegExp(`^[${PYTHON_SPACE}]|[${PYTHON_SPACE}]$`);

const integer = satisfying<number | bigint>;
const text = satisfying<string>(
  "non-empty text with no space at either end",
  (value) => typeof value === "string" && value !== "" && !PADDED.test(value),
);
const amount = integer("an integer of 0 or more", (value) => isInteger(value) && value >= 0);

/** As `objectOf`, but an unknown member is named by its whole path. */
export const exactly: typeof objectOf = (members) =>
  objectOf(members, (path, key) => `${path && `${path}.`}${key} is not a member of this format`);

function distinctTexts(value: Json | undefined, path: string): string[] {
  const items = listOf(text)(value, path), seen = new Set<string>();
  for (const item of items) {
    if (seen.has(item)) throw new Refusal(`${path} lists ${brief(item)} twice`);
    seen.add(item);
  }
  return items;
}

const coneMembers = exactly({
  declared_theorems: amount,
  load_bearing_theorems: amount,
  sha256: asHex,
});

function readCone(value: Json | undefined, path: string): ReturnType<typeof coneMembers> {
  const cone = coneMembers(value, path);
  const { declared_theorems: all, load_bearing_theorems: used } = cone;
  if (used <= all) return cone;
  return mustBe(`at most declared_theorems (${all})`, used, `${path}.load_bearing_theorems`);
}

const targetMembers = exactly({
  artifact_ref: text,
  artifact_sha256: asHex,
  lean_version: text,
  entrypoint: text,
  theorem_name: text,
  reference_statement_sha256: nullable(asHex),
  declared_axioms: distinctTexts,
});

const harnessMembers = exactly({
  harness_id: text,
  runner_identity: text,
  implementation_sha256: asHex,
  source_revision: (revision, at) => asHex(revision, at, 40),
  completed_at: readTime,
  artifact_sha256: asHex,
  rebuilt: boolean,
  kernel_checked: boolean,
  exit_code: integer("an integer", isInteger),
  observed_statement_sha256: nullable(asHex),
  statement_matches_reference: nullable(boolean),
  observed_axioms: distinctTexts,
  sorries_in_final_chain: nullable(amount),
  dependency_cone: nullable(readCone),
  log_sha256: asHex,
  errors: distinctTexts,
});

export type LeanTarget = ReturnType<typeof targetMembers>;
export type Harness = ReturnType<typeof harnessMembers>;

export function checkTarget(value: Json | undefined): LeanTarget {
  targetMembers(value, "target_build");
  const target = value as LeanTarget;
  const ending = `@sha256:${target.artifact_sha256}`;
  if (target.artifact_ref.includes("@sha256:") && !target.artifact_ref.endsWith(ending)) {
    throw new Refusal(`target_build.artifact_ref must end in ${ending}, as artifact_sha256 does`);
  }
  return target;
}

/** Whether a statement is the reference. Null if either is unknown. */
export function matchesReference(observed: string | null, target: LeanTarget): boolean | null {
  const reference = target.reference_statement_sha256;
  return observed === null || reference === null ? null : observed === reference;
}

export function checkHarness(value: Json | undefined, path: string, target: LeanTarget): Harness {
  harnessMembers(value, path);
  const harness = value as Harness;
  const matches = matchesReference(harness.observed_statement_sha256, target);
  if (harness.statement_matches_reference === matches) return harness;
  throw new Refusal(
    `${path}.statement_matches_reference is ${harness.statement_matches_reference}, but comparing the digests gives ${matches}`,
    WRONG_TARGET,
  );
}
