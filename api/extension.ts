/** Checks that a chain still begins with an older one, which is known by its terminal or its signature. */
import { type ChainKind, RULES } from "../core/chain/kinds.ts";
import type { CanonicalBuffer } from "../core/json/canonical_buffer.ts";
import type { Input } from "../core/json/encoding.ts";
import { Refusal } from "../core/refusal.ts";
import { checkSignature, openSignature } from "../core/signature/check.ts";
import type { Intact } from "../core/verdict/intact.ts";
import { count } from "../core/wording.ts";
import { WHOLE_HASH } from "./pin.ts";

export class Extension {
  readonly #terminal: string;
  readonly #signed: { signature: Input; key: Input; length?: number } | undefined;
  /** That of the older chain, once its terminal has gone by. */
  #length: number | undefined;
  /** Whether the `signature` is the older chain's, and so says nothing of what was added. */
  readonly tookSignature: boolean;

  /** `older` is a terminal, or the text of a signature. */
  constructor(older: string, { signature, key }: { signature?: Input; key?: Input }) {
    const isHash = WHOLE_HASH.test(older), given = isHash ? signature : older;
    if (!isHash && key === undefined) {
      throw new Refusal("what it extends must be a whole hash, or a signature with its key");
    }
    if (isHash && key !== undefined && signature === undefined) {
      throw new Refusal("a key is given, but no signature for it to check");
    }
    const { hash, length } = given === undefined
      ? { hash: "", length: 0 }
      : openSignature(given, key!);
    this.#terminal = isHash ? older.toLowerCase() : hash;
    this.#signed = hash === this.#terminal ? { signature: given!, key: key!, length } : undefined;
    this.tookSignature = isHash && this.#signed !== undefined;
  }

  see(receipt: CanonicalBuffer, index: number, kind: ChainKind): void {
    const { member } = RULES[kind];
    if (receipt.holds(receipt.find(member), member, this.#terminal)) this.#length = index + 1;
  }

  check(found: Intact): Intact {
    if (!("terminal" in found)) {
      throw new Refusal("it is not a chain, so it extends nothing", "Pin it with --expect.");
    }
    const terminal = this.#terminal, length = this.#length, signed = this.#signed;
    if (length === undefined) {
      const how = signed?.length === undefined
        ? "rewritten or cut short"
        : signed.length > found.length
        ? `cut short from ${count(signed.length, "receipt")}`
        : "rewritten";
      throw new Refusal(
        `it does not extend ${terminal}: none of its ${
          count(found.length, "receipt")
        } has that hash`,
        `It was ${how}, or is another chain.`,
      );
    }
    const signedBy = signed &&
      checkSignature({ kind: found.kind, hash: terminal, length }, signed.signature, signed.key);
    return {
      ...found,
      extends: { terminal, length, added: found.length - length, ...signedBy && { signedBy } },
    };
  }
}
