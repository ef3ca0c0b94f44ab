/**
 * The names behind a Lean record's digests, `crosscheck.lean-details.v1`. They are kept beside the
 * record, and are used only if they hash to those digests.
 */
import { sortedKeys } from "../json/string.ts";
import type { Json } from "../json/value.ts";
import { digest } from "../json/writer.ts";
import { listOf, tableOf } from "../members.ts";
import { asHex, asObject, asText, mustEqual } from "../shape.ts";
import { applicable, few } from "../wording.ts";
import type { Harness, LeanTarget } from "./records.ts";

export const DETAILS_SCHEMA = "crosscheck.lean-details.v1";

export type Details = {
  schema: string;
  artifact_sha256: string;
  /** The digest of each constant of the statement. */
  statement: Record<string, string>;
  sorries: string[];
  declared_theorems: string[];
  load_bearing_theorems: string[];
  cone_size: number;
};

/** The members of a harness record that follow from its details. */
export function summaryOf(
  details: Details,
): Pick<Harness, "observed_statement_sha256" | "sorries_in_final_chain" | "dependency_cone"> {
  return {
    observed_statement_sha256: digest(details.statement),
    sorries_in_final_chain: details.sorries.length,
    dependency_cone: {
      declared_theorems: details.declared_theorems.length,
      load_bearing_theorems: details.load_bearing_theorems.length,
      sha256: digest(details.load_bearing_theorems),
    },
  };
}

function readDetails(value: Json): Details {
  const details = asObject(value, "the details");
  mustEqual(details.schema, "schema", DETAILS_SCHEMA);
  tableOf(asHex)(details.statement, "statement");
  for (const list of ["sorries", "declared_theorems", "load_bearing_theorems"]) {
    listOf(asText)(details[list], list);
  }
  return details as Details;
}

/** Refuses details that are not those of `harness`. */
export function harnessDetails(value: Json, harness: Harness): Details {
  const details = readDetails(value);
  const artifact = details.artifact_sha256;
  mustEqual(harness.artifact_sha256, "artifact_sha256", artifact, "reading the details");
  for (const [field, given] of Object.entries(summaryOf(details))) {
    mustEqual(harness[field as keyof Harness], field, given, "summing up the details");
  }
  return details;
}

/** Refuses details that are not those of the target's reference. */
export function referenceDetails(value: Json, target: LeanTarget): Details {
  const details = readDetails(value);
  const field = "reference_statement_sha256";
  mustEqual(target[field], field, digest(details.statement), "hashing the details");
  return details;
}

/** The details that were found for a comparison, and that match its records. */
export interface KnownDetails {
  reference?: Details;
  a?: Details;
  b?: Details;
  /** Why others were rejected. */
  rejected: string[];
}

/** Names the declarations in which one harness found a sorry, or a change from the reference. */
export function namedFindings(
  side: Details,
  reference: Details | undefined,
  theorem: string,
): string[] {
  const expected = reference?.statement;
  const changed = sortedKeys(side.statement)
    .filter((name) => expected?.[name] !== undefined && expected[name] !== side.statement[name]);
  const redefined = changed.filter((name) => name !== theorem);
  return applicable([
    side.sorries.length > 0 && `sorry is in ${few(side.sorries)}.`,
    changed.includes(theorem) && `The type of ${theorem} is not the reference's.`,
    redefined.length > 0 &&
    `The statement uses another definition of ${few(redefined)} than the reference does.`,
  ]);
}

/** The theorems that only one of two harnesses saw. */
export function namedConeDifferences(a: Details, b: Details): string[] {
  const lists = [["load_bearing_theorems", "uses"], ["declared_theorems", "declares"]] as const;
  return lists.flatMap(([list, verb]) =>
    ([["A", a, b], ["B", b, a]] as const).flatMap(([label, side, other]) => {
      const known = new Set(other[list]);
      const only = side[list].filter((name) => !known.has(name));
      return only.length > 0 ? [`Only as ${label} saw it, the project ${verb} ${few(only)}.`] : [];
    })
  );
}
