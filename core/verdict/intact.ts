/** What verifying a document gives. */
import type { Invalid } from "../refusal.ts";
import type { Advisory } from "./verdict.ts";

/** What holds for everything that is intact. */
export interface IntactBase {
  /** Always true. */
  valid: true;
  /** The hash that identifies it. For a chain, that is its terminal. */
  hash: string;
  /** Whether all of it was checked against a hash known from elsewhere, or against a signature. */
  pinned: boolean;
  /** The fingerprint of the key whose signature was checked, if one was. */
  signedBy?: string;
  /** What was not checked. */
  notes: string[];
}

/** A chain that is intact. */
export interface IntactChain extends IntactBase {
  /** The kind of chain. */
  kind: "envelope" | "stdlib" | "plane";
  /** The hash of its last receipt. */
  terminal: string;
  /** How many receipts it has. */
  length: number;
  /** The older chain that it was shown to begin with, and how many receipts it has `added` to that. */
  extends?: { terminal: string; length: number; added: number; signedBy?: string };
}

/** A receipt or a bundle that is intact. */
export interface IntactReceipt extends IntactBase {
  /** The kind of document. */
  kind:
    | "bundle"
    | "dual-receipt"
    | "report"
    | "lean-receipt"
    | "replay"
    | "review"
    | "review-pack"
    | "check";
  /** The verdict that it holds. A pack, or a review in which nothing reproduced, is INCOMPARABLE. */
  verdict: "CONSISTENT" | "DIVERGENT" | "INCOMPARABLE";
  /** For a review or a bundle of one, its conclusion. */
  advisory?: Advisory;
}

/** A harness's own output, in which every hash that the format has is right. */
export interface IntactNative extends IntactBase {
  /** Always `native`. */
  kind: "native";
  /** The adapter that reads it. */
  producer: string;
  /** Whether its own hashes cover its measurements. If not, an edit to them would not show. */
  measurementsHashed: boolean;
  /** The canonical digest of all of it, which its own `hash` may not cover. */
  digest: string;
}

/** A document that is intact. Later releases may add kinds. */
export type Intact = IntactChain | IntactReceipt | IntactNative;

/** A document that is not intact. */
export interface Broken extends Invalid {
  /** What it was taken for, or `unknown`. */
  kind: string;
}

/** What verifying every document under a folder gives. */
export interface Audited {
  /** Whether there is a document, and all are intact. */
  valid: boolean;
  /** Each document. A chain that lies in several `files` has its folder's path. */
  documents: ((Intact | Broken) & { path: string; files?: string[] })[];
  /** The files that hold no evidence, and so were not checked. */
  passedOver: string[];
}
