/** The documents other than chains that `verify` recognises, and what it recomputes in each. */
import { checkDualReceipt, DUAL_SCHEMA } from "../core/dual/receipt.ts";
import { type JsonObject, without } from "../core/json/value.ts";
import { digest } from "../core/json/writer.ts";
import { checkLeanReceipt, LEAN_SCHEMA } from "../core/lean/receipt.ts";
import { checkPolicyReceipt } from "../core/policy/check.ts";
import { POLICY_RECEIPT_SCHEMA } from "../core/policy/receipt.ts";
import { asArray, asObject, mustEqual } from "../core/shape.ts";
import type { IntactReceipt } from "../core/verdict/intact.ts";
import type { Outcome } from "../core/verdict/verdict.ts";
import { BUNDLE_SCHEMA, checkBundle, recomputeBundle } from "./bundle.ts";
import { embedded } from "./read/side.ts";

/** What checking an intact document found. */
export interface Findings {
  hash: string;
  verdict: Outcome;
  notes: string[];
}

interface DocumentRule {
  kind: IntactReceipt["kind"];
  check(document: JsonObject): Findings;
}

function checkScifactBundle(bundle: JsonObject): Findings {
  const hash = digest(without(bundle, "receipt"));
  mustEqual(bundle.receipt, "receipt", hash, "hashing the rest");
  const sides = ["stdlib_chain", "fastapi_chain"].map((key) =>
    embedded(asArray(bundle[key], key), key)
  );
  return recomputeBundle(hash, sides, asObject(bundle.dual_report, "dual_report"), "dual_report");
}

function checkDual(document: JsonObject): Findings {
  const { dual_receipt: hash, verdict } = checkDualReceipt(document);
  return {
    hash,
    verdict,
    notes: [
      "The chains were not seen: the hash and the verdict were recomputed, but the deltas were not.",
    ],
  };
}

function checkAlone(report: JsonObject): Findings {
  const note =
    "The inputs were not seen: the hash and the verdicts were recomputed, but the values and intervals were not.";
  return { ...checkPolicyReceipt(report), notes: [note] };
}

function checkLean(document: JsonObject): Findings {
  const receipt = checkLeanReceipt(document);
  return {
    hash: digest(receipt),
    verdict: receipt.verdict,
    notes: [
      "The verdict follows from the observations, but the receipt holds no hash that protects them.",
    ],
  };
}

/** By the document's `schema`. */
export const DOCUMENTS: ReadonlyMap<unknown, DocumentRule> = new Map([
  ["szl.crosscheck.native-scifact.v1", { kind: "bundle", check: checkScifactBundle }],
  [BUNDLE_SCHEMA, { kind: "bundle", check: checkBundle }],
  [POLICY_RECEIPT_SCHEMA, { kind: "report", check: checkAlone }],
  [DUAL_SCHEMA, { kind: "dual-receipt", check: checkDual }],
  [LEAN_SCHEMA, { kind: "lean-receipt", check: checkLean }],
]);
