/**
 * The three kinds of receipt chain. In each, `prev_hash` is the hash of the receipt before, or 64
 * zeros for the first.
 *
 * | Kind     | Hash member  | SHA-256 of                                                     |
 * | -------- | ------------ | -------------------------------------------------------------- |
 * | envelope | `chain_hash` | `prev_hash`, then the compact ASCII text without both members  |
 * | stdlib   | `self_hash`  | the compact UTF-8 text without `self_hash`                     |
 * | plane    | `hash`       | the compact ASCII text without `hash`                          |
 */
import type { CanonicalBuffer } from "../json/canonical_buffer.ts";
import { sha256 } from "../sha256.ts";

/** A kind of chain, named for the receipts that use it. */
export type ChainKind = "envelope" | "stdlib" | "plane";

export interface ChainRule {
  kind: ChainKind;
  member: string;
  ascii: boolean;
  /** Whether `prev_hash` goes in front of the text rather than inside it. */
  prefixed: boolean;
}

export const GENESIS = "0".repeat(64);
export const LINK = "prev_hash";

export const RULES: Record<ChainKind, ChainRule> = {
  envelope: { kind: "envelope", member: "chain_hash", ascii: true, prefixed: true },
  stdlib: { kind: "stdlib", member: "self_hash", ascii: false, prefixed: false },
  plane: { kind: "plane", member: "hash", ascii: true, prefixed: false },
};

/** The rule of the chain that opens with a receipt, given a test for its members. */
export function ruleFor(has: (key: string) => boolean): ChainRule | undefined {
  const rule = Object.values(RULES).find(({ member }) => has(member));
  // Many documents have a `hash`. Only a link makes one a receipt.
  return rule?.kind === "plane" && !has(LINK) ? undefined : rule;
}

/** The hash of a receipt with a well-formed link, given the indexes of that and of its own hash. */
export function receiptHash(
  rule: ChainRule,
  receipt: CanonicalBuffer,
  link: number,
  own: number,
): string {
  return sha256(receipt.text(own, rule.prefixed ? link : -1));
}
