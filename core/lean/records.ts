/** The target and the harness records of `szl.lean-build-comparison/v1`, and their checks. */
import { isInteger, type Json, type JsonObject } from "../json/value.ts";
import { brief } from "../json/writer.ts";
import { Refusal } from "../refusal.ts";
import { asArray, asHex, asObject, mustBe, mustEqual, PYTHON_SPACE } from "../shape.ts";
import { isTime } from "./time.ts";

export type LeanTarget = {
  artifact_ref: string;
  artifact_sha256: string;
  lean_version: string;
  entrypoint: string;
  theorem_name: string;
  reference_statement_sha256: string | null;
  declared_axioms: string[];
};

export type Cone = {
  declared_theorems: number | bigint;
  load_bearing_theorems: number | bigint;
  sha256: string;
};

export type Harness = {
  harness_id: string;
  runner_identity: string;
  implementation_sha256: string;
  source_revision: string;
  completed_at: string;
  artifact_sha256: string;
  rebuilt: boolean;
  kernel_checked: boolean;
  exit_code: number | bigint;
  observed_statement_sha256: string | null;
  statement_matches_reference: boolean | null;
  observed_axioms: string[];
  sorries_in_final_chain: number | bigint | null;
  dependency_cone: Cone | null;
  log_sha256: string;
  errors: string[];
};

type Check = (value: Json | undefined, path: string) => unknown;

const PADDED = new RegExp(`^[${PYTHON_SPACE}]|[${PYTHON_SPACE}]$`);

function rule(wanted: string, test: (value: Json | undefined) => boolean): Check {
  return (value, path) => test(value) || mustBe(wanted, value, path);
}

const text = rule(
  "non-empty text with no space at either end",
  (value) => typeof value === "string" && value !== "" && !PADDED.test(value),
);
const flag = rule("true or false", (value) => typeof value === "boolean");
const amount = rule("an integer of 0 or more", (value) => isInteger(value) && value >= 0);
const digest: Check = (value, path) => asHex(value, path);
export const time: Check = rule("an ISO 8601 date and time with a zone", isTime);

function nullable(check: Check): Check {
  return (value, path) => value === null || check(value, path);
}

function list(value: Json | undefined, path: string): void {
  const seen = new Set<Json>();
  asArray(value, path).forEach((item, index) => {
    text(item, `${path}[${index}]`);
    if (seen.has(item)) throw new Refusal(`${path} lists ${brief(item)} twice`);
    seen.add(item);
  });
}

/** Checks that the object at `path` has exactly the `members`, and that each passes its check. */
export function exactly(
  value: Json | undefined,
  path: string,
  members: Record<string, Check>,
): JsonObject {
  const object = asObject(value, path || "the receipt"), prefix = path && `${path}.`;
  for (const [key, check] of Object.entries(members)) {
    if (object[key] === undefined) throw new Refusal(`${prefix}${key} is missing`);
    check(object[key], prefix + key);
  }
  const extra = Object.keys(object).find((key) => !Object.hasOwn(members, key));
  if (extra !== undefined) throw new Refusal(`${prefix}${extra} is not a member of this format`);
  return object;
}

function cone(value: Json | undefined, path: string): void {
  const members = { declared_theorems: amount, load_bearing_theorems: amount, sha256: digest };
  const { declared_theorems: all, load_bearing_theorems: used } = exactly(
    value,
    path,
    members,
  ) as Cone;
  if (used > all) {
    mustBe(`at most declared_theorems (${all})`, used, `${path}.load_bearing_theorems`);
  }
}

export function checkTarget(value: Json | undefined): LeanTarget {
  const target = exactly(value, "target_build", {
    artifact_ref: text,
    artifact_sha256: digest,
    lean_version: text,
    entrypoint: text,
    theorem_name: text,
    reference_statement_sha256: nullable(digest),
    declared_axioms: list,
  }) as LeanTarget;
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
  const harness = exactly(value, path, {
    harness_id: text,
    runner_identity: text,
    implementation_sha256: digest,
    source_revision: (revision, at) => asHex(revision, at, 40),
    completed_at: time,
    artifact_sha256: digest,
    rebuilt: flag,
    kernel_checked: flag,
    exit_code: rule("an integer", isInteger),
    observed_statement_sha256: nullable(digest),
    statement_matches_reference: nullable(flag),
    observed_axioms: list,
    sorries_in_final_chain: nullable(amount),
    dependency_cone: nullable(cone),
    log_sha256: digest,
    errors: list,
  }) as Harness;
  mustEqual(
    harness.statement_matches_reference,
    `${path}.statement_matches_reference`,
    matchesReference(harness.observed_statement_sha256, target),
    "comparing the digests",
  );
  return harness;
}
