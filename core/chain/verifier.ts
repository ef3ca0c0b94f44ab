/**
 * A chain is a list of receipts in which each holds the hash of the one before. `core/chain/`
 * verifies, seals and extends chains, whatever their receipts say. This file checks each link and
 * hash as the receipts arrive, so that a chain of any length fits in memory.
 */
import type { CanonicalBuffer } from "../json/canonical_buffer.ts";
import { toBytes } from "../json/encoding.ts";
import { isInteger, isObject, type Json, WholeFloat } from "../json/value.ts";
import { brief, canonicalText } from "../json/writer.ts";
import { Refusal } from "../refusal.ts";
import {
  type ChainKind,
  type ChainRule,
  GENESIS,
  LINK,
  receiptHash,
  ruleFor,
  RULES,
} from "./kinds.ts";
import { type ObjectSink, Splitter } from "./splitter.ts";

/** An intact chain. */
export interface Chain {
  kind: ChainKind;
  terminal: string;
  length: number;
}

/** Sees each receipt once its link and hash have been checked. */
export type Visitor = (receipt: CanonicalBuffer, index: number, kind: ChainKind) => void;

/** The input holds no receipt, so it may be some other kind of document. */
export class NotAChain extends Refusal {
  constructor(hint: string) {
    super("empty or malformed chain", hint);
  }
}

function someLeaf(value: Json | undefined, test: (leaf: unknown) => boolean): boolean {
  if (!Array.isArray(value) && !isObject(value)) return test(value);
  return Object.values(value).some((member) => someLeaf(member, test));
}

function tamperHint(receipt: CanonicalBuffer, member: string, hash: string, name: string): string {
  const value = receipt.object();
  const found = `${name} hashes to ${hash}, but its ${member} is ${brief(value[member])}.`;
  const respelled = someLeaf(value, isInteger) &&
    !someLeaf(value, (leaf) => leaf instanceof WholeFloat);
  return respelled
    ? `${found} It was edited, or a tool such as jq or JSON.stringify may have respelled its numbers (1.0 as 1). Restore the original file.`
    : `${found} Restore the original file.`;
}

export class ChainVerifier implements ObjectSink {
  ascii = true;
  /** Known from the first receipt on. */
  rule: ChainRule | undefined;
  length = 0;
  /** Set for a chain inside another document, which has no line numbers of its own. */
  embedded = false;
  #terminal = GENESIS;
  /** The terminal as a JSON string, which is what the next link must be. It compares faster. */
  #link: DataView | undefined;
  readonly #visit: Visitor | undefined;

  constructor(visit?: Visitor) {
    this.#visit = visit;
  }

  take(receipt: CanonicalBuffer, line: number): void {
    const rule = this.rule ??= ruleFor((key) => receipt.find(key) >= 0);
    if (rule === undefined) {
      throw new NotAChain("The first object has no chain_hash, self_hash, or hash and prev_hash.");
    }
    if (this.ascii !== rule.ascii) {
      this.ascii = rule.ascii;
      return;
    }
    const link = receipt.find(LINK), own = receipt.find(rule.member);
    const linked = this.#link === undefined
      ? link >= 0 && receipt.holds(link, LINK, this.#terminal)
      : receipt.valueIs(LINK, this.#link);
    if (!linked) throw this.#broken(receipt, line);
    const hash = receiptHash(rule, receipt, link, own);
    if (own < 0 || !receipt.holds(own, rule.member, hash)) {
      const hint = tamperHint(receipt, rule.member, hash, this.#name(line));
      throw new Refusal(`payload tampered at receipt ${this.length}`, hint);
    }
    this.#visit?.(receipt, this.length, rule.kind);
    if (this.length > 0) receipt.copyTail(own, this.#link ??= new DataView(new ArrayBuffer(66)));
    this.#terminal = hash;
    this.length++;
  }

  /** The chain so far. An empty one is refused. */
  chain(): Chain {
    if (this.rule === undefined) {
      throw new NotAChain("The input holds nothing: no receipt and no result.");
    }
    return { kind: this.rule.kind, terminal: this.#terminal, length: this.length };
  }

  #name(line: number): string {
    return this.embedded ? "The receipt" : `The receipt at line ${line}`;
  }

  #broken(receipt: CanonicalBuffer, line: number): Refusal {
    const found = `${this.#name(line)} has ${LINK} ${brief(receipt.value(LINK))}`;
    return new Refusal(
      `link broken at receipt ${this.length}`,
      this.length === 0
        ? `${found}, but a chain starts from 64 zeros. Give the whole chain, or its whole folder.`
        : `${found}, but the one before has hash ${this.#terminal}. Receipts are missing, repeated or out of order.`,
    );
  }
}

/** Verifies a chain that sits inside another document, given as a value or as its JSON. */
export function verifyEmbedded(chain: Json | Uint8Array | undefined, kind: ChainKind): Chain {
  const bytes = chain instanceof Uint8Array ? chain : toBytes(canonicalText(chain ?? null));
  if (bytes[0] !== 0x5b) throw new NotAChain("A chain is an array of receipts.");
  const verifier = new ChainVerifier();
  const splitter = new Splitter(verifier);
  verifier.embedded = true;
  verifier.ascii = RULES[kind].ascii;
  splitter.push(bytes);
  splitter.end();
  const found = verifier.chain();
  if (found.kind !== kind) throw new Refusal(`expected a chain of kind ${kind}, not ${found.kind}`);
  return found;
}
