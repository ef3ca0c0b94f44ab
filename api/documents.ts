/** The table of our documents other than chains, by `schema`. A new kind is one more entry. */
import { BUNDLE_SCHEMA } from "../core/bundle.ts";
import { CHECK_SCHEMA, type CheckPart, readCheckReceipt } from "../core/check/receipt.ts";
import { explainDualAlone } from "../core/dual/explain.ts";
import { checkDualReceipt, DUAL_SCHEMA } from "../core/dual/receipt.ts";
import { type Edition, refuseNewer } from "../core/edition.ts";
import { spellNumber } from "../core/json/number.ts";
import { dig, type Json, type JsonObject } from "../core/json/value.ts";
import { digest, fileText } from "../core/json/writer.ts";
import { DETAILS_SCHEMA } from "../core/lean/details.ts";
import { explainLean, UNPROTECTED } from "../core/lean/explain.ts";
import { checkLeanReceipt, LEAN_SCHEMA } from "../core/lean/receipt.ts";
import { CONTEXT_SCHEMA } from "../core/measure/context.ts";
import { checkPolicyReceipt } from "../core/policy/check.ts";
import { explainPolicyReceipt } from "../core/policy/explain.ts";
import { POLICY_SCHEMA } from "../core/policy/policy.ts";
import { POLICY_RECEIPT_SCHEMA } from "../core/policy/receipt.ts";
import { Refusal, within } from "../core/refusal.ts";
import type { Remedy } from "../core/remedy.ts";
import { ACCEPTED_SCHEMA } from "../core/replay/change.ts";
import { checkReplayReceipt } from "../core/replay/check.ts";
import { explainReplay } from "../core/replay/explain.ts";
import { REPLAY_SCHEMA } from "../core/replay/receipt.ts";
import { checkReview } from "../core/review/check.ts";
import { checkPack, PACK_SCHEMA } from "../core/review/pack.ts";
import { REVIEW_SCHEMA } from "../core/review/result.ts";
import { asArray, asNumber, asObject, mustEqual } from "../core/shape.ts";
import { explanation } from "../core/verdict/explanation.ts";
import { type Gate, readGate } from "../core/verdict/gate.ts";
import type { IntactReceipt } from "../core/verdict/intact.ts";
import { checked } from "./check.ts";
import { type Compared, compared, explained } from "./comparison.ts";
import { reviewed } from "./review.ts";

/** A receipt, which holds a verdict. */
export interface ReceiptKind {
  is: "receipt";
  name: Exclude<IntactReceipt["kind"], "bundle">;
  /** Recomputes all that it shows without its evidence. */
  check(stated: JsonObject, edition: Edition): Compared;
  /** What that leaves open. */
  unchecked: string;
  /** For one that a bundle may hold at `path`, the options that it was made with. */
  options?(stated: JsonObject, path: string): { policy?: object; tolerance?: string; gate?: Gate };
  /** In place of `options`, for one that is not made by comparing: checks it against its sides. */
  withSides?(stated: JsonObject, sides: [member: string, side: Json][], edition: Edition): Compared;
  /** In place of both, for one whose sides are bundles: checks it against their `results`. */
  withParts?(stated: JsonObject, results: Compared[]): Compared;
}

/** A receipt with its sides. `hash` and `receipt` name members. */
export interface BundleKind {
  is: "bundle";
  name: "bundle";
  hash: string;
  receipt: string;
  sides(bundle: JsonObject): [member: string, side: Json][];
}

/** A setting holds no verdict. `use` says what to do with it. */
export type DocumentKind = ReceiptKind | BundleKind | { is: "setting"; use: string | Remedy };

export const OPINION =
  "The findings and the advisory were recomputed from the reply. Who wrote the reply, and what the probes did, are taken as stated.";

const KINDS: Record<string, DocumentKind> = {
  [BUNDLE_SCHEMA]: {
    is: "bundle",
    name: "bundle",
    hash: "hash",
    receipt: "receipt",
    sides: ({ sides }) => asArray(sides, "sides").map((side, index) => [`sides[${index}]`, side]),
  },
  "szl.crosscheck.native-scifact.v1": {
    is: "bundle",
    name: "bundle",
    hash: "receipt",
    receipt: "dual_report",
    sides: (bundle) =>
      ["stdlib_chain", "fastapi_chain"].map((key) => [key, asArray(bundle[key], key)]),
  },
  [POLICY_RECEIPT_SCHEMA]: {
    is: "receipt",
    name: "report",
    check(stated, edition): Compared {
      const receipt = checkPolicyReceipt(stated, edition);
      return compared(
        receipt,
        receipt.hash,
        (audience) => explainPolicyReceipt(receipt, edition, audience),
      );
    },
    unchecked:
      "The inputs were not seen: the hash and all that the rows determine were recomputed, but the values were not.",
    options: ({ policy }, path) => ({ policy: asObject(policy, `${path}.policy`) }),
  },
  [DUAL_SCHEMA]: {
    is: "receipt",
    name: "dual-receipt",
    check(stated): Compared {
      const receipt = checkDualReceipt(stated);
      return compared(
        receipt,
        receipt.dual_receipt,
        ({ maxAgreeing }) => explainDualAlone(receipt, maxAgreeing),
      );
    },
    unchecked:
      "The chains were not seen: the hash and the verdict were recomputed, but the deltas were not.",
    options: ({ tolerance }, path) => ({
      tolerance: spellNumber(asNumber(tolerance, `${path}.tolerance`)),
    }),
  },
  [REPLAY_SCHEMA]: {
    is: "receipt",
    name: "replay",
    check(stated, edition): Compared {
      const receipt = checkReplayReceipt(stated, edition);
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
    is: "receipt",
    name: "lean-receipt",
    check(stated): Compared {
      const receipt = checkLeanReceipt(stated);
      return compared(receipt, digest(receipt), () => explainLean(receipt));
    },
    unchecked: UNPROTECTED,
  },
  [REVIEW_SCHEMA]: {
    is: "receipt",
    name: "review",
    check: (stated, edition) => reviewed(checkReview(stated, edition), edition),
    unchecked: `The pack was not seen. ${OPINION}`,
    withSides(stated, sides, edition): Compared {
      if (sides.length !== 1) throw new Refusal("the bundle of a review has one side, its pack");
      const [member, side] = sides[0]!, pack = asObject(side, member);
      const intact = within(member, () => checkPack(pack));
      return reviewed(within("receipt", () => checkReview(stated, edition, intact)), edition);
    },
  },
  [CHECK_SCHEMA]: {
    is: "receipt",
    name: "check",
    check: (stated) => checked(readCheckReceipt(stated)),
    unchecked:
      "Its parts were not seen: the hash and the verdict were recomputed, but theirs were not.",
    withParts(stated, results): Compared {
      const receipt = readCheckReceipt(stated), ran = receipt.parts.filter(({ hash }) => hash);
      const outcomes = (all: (CheckPart | Compared)[]): Json =>
        all.map(({ verdict, passed, hash }) => ({ verdict, passed, hash }));
      mustEqual(outcomes(ran), "parts", outcomes(results), "verifying the sides");
      return checked(receipt, Object.fromEntries(ran.map(({ name }, at) => [name, results[at]])));
    },
  },
  [PACK_SCHEMA]: {
    is: "receipt",
    name: "review-pack",
    check(stated): Compared {
      const { hash } = checkPack(stated), verdict = "INCOMPARABLE";
      const cause = "It is a review pack, which holds no verdict.", claim = "Nothing was compared.";
      const result = { verdict, passed: false, hash, text: fileText(stated) } as const;
      return explained(
        result,
        () => explanation({ verdict, cause, claim, hash }),
        () => "verify pack.json",
      );
    },
    unchecked: "The repository was not seen: the hash was recomputed, but the diff was not.",
  },
  [POLICY_SCHEMA]: { is: "setting", use: { do: "give as option", option: "policy" } },
  [CONTEXT_SCHEMA]: { is: "setting", use: { do: "give as option", option: "context" } },
  [ACCEPTED_SCHEMA]: { is: "setting", use: "Commit it with its change, where replay finds it." },
  [DETAILS_SCHEMA]: {
    is: "setting",
    use: "Leave it beside its record, where lean compare finds it.",
  },
};

/** The kind of `value`, if it is one of our documents. One of a later version is refused. */
export function documentKindOf(value: Json | undefined): DocumentKind | undefined {
  const schema = dig(value, "schema");
  if (isKnownSchema(schema)) return KINDS[schema];
  refuseNewer(schema);
}

export function isKnownSchema(schema: Json | undefined): schema is string {
  return typeof schema === "string" && Object.hasOwn(KINDS, schema);
}
