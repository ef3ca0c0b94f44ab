/** The documents other than chains that `verify` recognises, and what it recomputes in each. */
import { checkDualReceipt, DUAL_SCHEMA, dualReceipt } from "../core/compare/dual.ts";
import type { Outcome } from "../core/compare/engine.ts";
import { readTolerance } from "../core/compare/tolerance.ts";
import { type JsonObject, without } from "../core/json/value.ts";
import { digest } from "../core/json/writer.ts";
import { checkLeanReceipt, LEAN_SCHEMA } from "../core/lean/receipt.ts";
import { within } from "../core/refusal.ts";
import { asArray, asNumber, asObject, mustEqual } from "../core/shape.ts";
import { embeddedSide } from "./side.ts";
import type { IntactReceipt } from "./verify.ts";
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
  const [a, b] = ["stdlib_chain", "fastapi_chain"].map((key) => {
    const chain = asArray(bundle[key], key);
    return within(key, () => embeddedSide(chain));
  });
  const stated = asObject(bundle.dual_report, "dual_report");
  const receipt = dualReceipt(
    a!,
    b!,
    readTolerance(asNumber(stated.tolerance, "dual_report.tolerance")),
  );
  mustEqual(stated, "dual_report", receipt, "comparing the chains");
  return {
    hash,
    verdict: receipt.verdict,
    notes: [
      `Both chains and dual receipt ${receipt.dual_receipt} were recomputed.`,
      ...new Set([a!, b!].flatMap(({ remarks }) => [...remarks.warnings, ...remarks.notes])),
    ],
  };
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
  [DUAL_SCHEMA, { kind: "dual-receipt", check: checkDual }],
  [LEAN_SCHEMA, { kind: "lean-receipt", check: checkLean }],
]);
