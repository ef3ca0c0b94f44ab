/** From what a session saw to the documents that `lean compare` takes. */
import { createHash } from "node:crypto";
import { sortByCodePoint } from "../../core/json/string.ts";
import { emptyObject } from "../../core/json/value.ts";
import { canonicalText, digest } from "../../core/json/writer.ts";
import { type Details, DETAILS_SCHEMA, summaryOf } from "../../core/lean/details.ts";
import { type Harness, type LeanTarget, matchesReference } from "../../core/lean/records.ts";
import { sha256 } from "../../core/sha256.ts";
import { type Observer, ownFile } from "./observer.ts";
import type { LeanSession } from "./session.ts";

/** Stands for the exit code of a build that did not run to its end. */
const NOT_RUN = -1;

export function sorted(names: Iterable<string>): string[] {
  return sortByCodePoint([...new Set(names)]);
}

export function detailsOf({ sighting, artifact }: LeanSession): Details | undefined {
  if (sighting === undefined) return undefined;
  const statement = emptyObject<string>(), texts = new Map(sighting.statement);
  for (const name of sorted(texts.keys())) statement[name] = sha256(texts.get(name)!);
  return {
    schema: DETAILS_SCHEMA,
    artifact_sha256: artifact,
    sorries: sorted(sighting.sorries),
    load_bearing_theorems: sorted(sighting.loadBearing),
    declared_theorems: sorted(sighting.declared),
    cone_size: sighting.coneSize,
    statement,
  };
}

/** Who observed, and with what code. */
export type HarnessIdentity = Pick<
  Harness,
  "harness_id" | "runner_identity" | "implementation_sha256" | "source_revision"
>;

/** Outside a git checkout there is no `commit`, and the revision is the SHA-1 of the same manifest. */
export async function identityOf(
  name: string,
  observer: Observer,
  runner: string,
  commit: string | undefined,
): Promise<HarnessIdentity> {
  const manifest = emptyObject<string>();
  for (const path of observer.sources) manifest[path] = sha256(await ownFile(path));
  return {
    harness_id: `crosscheck-${name}`,
    runner_identity: runner,
    implementation_sha256: digest(manifest),
    source_revision: commit ?? createHash("sha1").update(canonicalText(manifest)).digest("hex"),
  };
}

export function harnessRecord(
  identity: HarnessIdentity,
  session: LeanSession,
  target: LeanTarget,
): Harness {
  const details = detailsOf(session);
  const seen = details
    ? summaryOf(details)
    : { observed_statement_sha256: null, sorries_in_final_chain: null, dependency_cone: null };
  return {
    ...identity,
    completed_at: new Date().toISOString().replace(/\.\d+/, ""),
    artifact_sha256: session.artifact,
    rebuilt: session.exitCode === 0,
    kernel_checked: session.sighting?.kernel?.passed === true,
    exit_code: session.exitCode ?? NOT_RUN,
    ...seen,
    statement_matches_reference: matchesReference(seen.observed_statement_sha256, target),
    observed_axioms: sorted(session.sighting?.axioms ?? []),
    log_sha256: sha256(session.log),
    errors: session.errors,
  };
}
