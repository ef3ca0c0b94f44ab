/** The table of our documents other than chains, by `schema`. A new kind is one more entry. */
import { explainDualAlone } from "../core/dual/explain.ts";
import { checkDualReceipt, DUAL_SCHEMA } from "../core/dual/receipt.ts";
import { type Edition, refuseNewer } from "../core/edition.ts";
import { spellNumber } from "../core/json/number.ts";
import { dig, type Json, type JsonObject } from "../core/json/value.ts";
import { digest } from "../core/json/writer.ts";
import { DETAILS_SCHEMA } from "../core/lean/details.ts";
import { explainLean } from "../core/lean/explain.ts";
import { checkLeanReceipt, LEAN_SCHEMA } from "../core/lean/receipt.ts";
import { CONTEXT_SCHEMA } from "../core/measure/context.ts";
import { checkPolicyReceipt } from "../core/policy/check.ts";
import { explainPolicyReceipt } from "../core/policy/explain.ts";
import { POLICY_SCHEMA } from "../core/policy/policy.ts";
import { POLICY_RECEIPT_SCHEMA } from "../core/policy/receipt.ts";
import { checkReplayReceipt } from "../core/replay/check.ts";
import { explainReplay } from "../core/replay/explain.ts";
import { REPLAY_SCHEMA } from "../core/replay/receipt.ts";
import { asArray, asNumber, asObject } from "../core/shape.ts";
import { type Gate, readGate } from "../core/verdict/gate.ts";
import type { IntactReceipt } from "../core/verdict/intact.ts";
import { type Compared, compared } from "./comparison.ts";

/** A receipt, which holds a verdict. */
export interface ReceiptKind {
  name: Exclude<IntactReceipt["kind"], "bundle">;
  /** Recomputes all that it shows without its evidence. */
  check(stated: JsonObject, edition: Edition): Compared;
  /** What that leaves open. */
  unchecked: string;
  /** For one that a bundle may hold at `path`, the options that it was made with. */
  options?(stated: JsonObject, path: string): { policy?: object; tolerance?: string; gate?: Gate };
}

/** A receipt with its sides. `hash` and `receipt` name members. */
export interface BundleKind {
  name: "bundle";
  hash: string;
  receipt: string;
  sides(bundle: JsonObject): [member: string, side: Json][];
}

/** The last is a document that holds no verdict, with what to do with it. */
export type DocumentKind = ReceiptKind | BundleKind | { use: string };

export const BUNDLE_SCHEMA = "crosscheck.bundle.v1";

const KINDS: Record<string, DocumentKind> = {
  [BUNDLE_SCHEMA]: {
    name: "bundle",
    hash: "hash",
    receipt: "receipt",
    sides: ({ sides }) => asArray(sides, "sides").map((side, index) => [`sides[${index}]`, side]),
  },
  "szl.crosscheck.native-scifact.v1": {
    name: "bundle",
    hash: "receipt",
    receipt: "dual_report",
    sides: (bundle) =>
      ["stdlib_chain", "fastapi_chain"].map((key) => [key, asArray(bundle[key], key)]),
  },
  [POLICY_RECEIPT_SCHEMA]: {
    name: "report",
    check(stated, edition): Compared {
      const receipt = checkPolicyReceipt(stated, edition);
      return compared(
        receipt,
        receipt.hash,
        (limit) => explainPolicyReceipt(receipt, edition, limit),
      );
    },
    unchecked:
      "The inputs were not seen: the hash and all that the rows determine were recomputed, but the values were not.",
    options: ({ policy }, path) => ({ policy: asObject(policy, `${path}.policy`) }),
  },
  [DUAL_SCHEMA]: {
    name: "dual-receipt",
    check(stated): Compared {
      const receipt = checkDualReceipt(stated);
      return compared(receipt, receipt.dual_receipt, (limit) => explainDualAlone(receipt, limit));
    },
    unchecked:
      "The chains were not seen: the hash and the verdict were recomputed, but the deltas were not.",
    options: ({ tolerance }, path) => ({
      tolerance: spellNumber(asNumber(tolerance, `${path}.tolerance`)),
    }),
  },
  [REPLAY_SCHEMA]: {
    name: "replay",
    check(stated): Compared {
      const receipt = checkReplayReceipt(stated);
      return compared(receipt, receipt.hash, () => explainReplay(receipt));
    },
    unchecked:
      "The recordings were not seen: the hash, the witnesses and the verdict were recomputed, but the counts were not.",
    options: ({ tolerance, gate = null }, path) => ({
      tolerance: tolerance === undefined
        ? undefined
        : spellNumber(asNumber(tolerance, `${path}.tolerance`)),
      gate: readGate(gate, `${path}.gate`),
    }),
  },
  [LEAN_SCHEMA]: {
    name: "lean-receipt",
    check(stated): Compared {
      const receipt = checkLeanReceipt(stated);
      return compared(receipt, digest(receipt), () => explainLean(receipt));
    },
    unchecked:
      "The verdict follows from the observations, but the receipt holds no hash that protects them.",
  },
  [POLICY_SCHEMA]: { use: "Give it to crosscheck as --policy." },
  [CONTEXT_SCHEMA]: { use: "Give it to adapt or crosscheck as --context." },
  [DETAILS_SCHEMA]: { use: "Leave it beside its record, where lean compare finds it." },
};

export function knownKind(schema: Json | undefined): DocumentKind | undefined {
  return typeof schema === "string" && Object.hasOwn(KINDS, schema) ? KINDS[schema] : undefined;
}

/** The kind of `value`, if it is one of our documents. One of a later version is refused. */
export function documentKindOf(value: Json | undefined): DocumentKind | undefined {
  const schema = dig(value, "schema"), kind = knownKind(schema);
  if (kind === undefined) refuseNewer(schema);
  return kind;
}
