/**
 * The names behind a Lean record's digests, `crosscheck.lean-details.v1`. They are kept beside the
 * record, and believed only as far as they give its digests again.
 */
import { sortByCodePoint } from "../json/string.ts";
import type { Json } from "../json/value.ts";
import { digest } from "../json/writer.ts";
import { asArray, asHex, asObject, asText, mustEqual } from "../shape.ts";
import { few } from "../wording.ts";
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

/** What the details give of a harness record. */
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
  for (const [name, hash] of Object.entries(asObject(details.statement, "statement"))) {
    asHex(hash, `statement.${name}`);
  }
  for (const list of ["sorries", "declared_theorems", "load_bearing_theorems"]) {
    asArray(details[list], list).forEach((name) => asText(name, list));
  }
  return details as Details;
}

/** Refuses details that are not those of `harness`. */
export function harnessDetails(value: Json, harness: Harness): Details {
  const details = readDetails(value);
  mustEqual(
    harness.artifact_sha256,
    "artifact_sha256",
    details.artifact_sha256,
    "reading the details",
  );
  for (const [field, given] of Object.entries(summaryOf(details))) {
    mustEqual(harness[field as keyof Harness], field, given, "summing up the details");
  }
  return details;
}

/** Refuses details that are not those of the target's reference. */
export function referenceDetails(value: Json, target: LeanTarget): Details {
  const details = readDetails(value);
  mustEqual(
    target.reference_statement_sha256,
    "reference_statement_sha256",
    digest(details.statement),
    "hashing the details",
  );
  return details;
}

function missingFrom(names: string[], others: string[]): string[] {
  const known = new Set(others);
  return names.filter((name) => !known.has(name));
}

/** The details that were found for a comparison, and believed. */
export interface KnownDetails {
  reference?: Details;
  a?: Details;
  b?: Details;
  /** Why others were not believed. */
  rejected: string[];
}

/** What sets one harness's findings apart, in names. */
export function namedFindings(
  side: Details,
  reference: Details | undefined,
  theorem: string,
): string[] {
  const found = side.sorries.length > 0 ? [`sorry is in ${few(side.sorries)}.`] : [];
  if (reference === undefined) return found;
  const changed = sortByCodePoint(Object.keys(side.statement))
    .filter((name) =>
      reference.statement[name] !== undefined && reference.statement[name] !== side.statement[name]
    );
  if (changed.includes(theorem)) found.push(`The type of ${theorem} is not the reference's.`);
  const redefined = changed.filter((name) => name !== theorem);
  if (redefined.length > 0) {
    found.push(
      `The statement uses another definition of ${few(redefined)} than the reference does.`,
    );
  }
  return found;
}

/** The theorems that only one of two harnesses saw. */
export function namedConeDifferences(a: Details, b: Details): string[] {
  const lists = [["load_bearing_theorems", "uses"], ["declared_theorems", "declares"]] as const;
  return lists.flatMap(([list, verb]) =>
    ([["A", a, b], ["B", b, a]] as const).flatMap(([label, side, other]) => {
      const only = missingFrom(side[list], other[list]);
      return only.length > 0 ? [`Only as ${label} saw it, the project ${verb} ${few(only)}.`] : [];
    })
  );
}
