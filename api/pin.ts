/** Checks an intact document against an expected hash or a signature, which the user got elsewhere. */
import type { Input } from "../core/json/encoding.ts";
import { Refusal } from "../core/refusal.ts";
import { checkSignature } from "../core/signature/check.ts";
import type { SignedSubject } from "../core/signature/statement.ts";
import type { Intact } from "../core/verdict/intact.ts";

export const WHOLE_HASH = /^[0-9a-fA-F]{64}$/;

/** What a signature on `result` commits to: always the whole document. */
export function subjectOf(result: Intact): SignedSubject {
  if (result.kind === "native") return { kind: result.kind, hash: result.digest };
  const { kind, hash } = result;
  return "length" in result ? { kind, hash, length: result.length } : { kind, hash };
}

function checkExpected(found: Intact, expect: string): void {
  if (!WHOLE_HASH.test(expect)) {
    throw new Refusal("the expected hash must be 64 hex digits", "Give the whole hash.");
  }
  if ([found.hash, subjectOf(found).hash].includes(expect.toLowerCase())) return;
  const isChain = "terminal" in found;
  throw new Refusal(
    `the ${isChain ? "terminal" : "hash"} is ${found.hash}, not the expected ${expect}`,
    isChain
      ? "The chain was cut short, extended or rewritten. --extends tells whether it only grew."
      : "This is another document.",
  );
}

function unpinned(found: Intact, expect: string | undefined): string {
  if (expect !== undefined) {
    return "The expected hash is its own, which does not cover all of it. Only its digest pins the rest.";
  }
  if ("terminal" in found) {
    if (found.extends) return "What is new is unpinned. Keep this terminal for the next check.";
    return "The end is unpinned: a chain cut short or resealed would verify too. Pin it with an expected hash.";
  }
  const pin = found.kind === "native" ? "digest" : "hash";
  return `It is unpinned: a document rewritten whole would verify too. Pin it with an expected ${pin}.`;
}

export function pin(
  found: Intact,
  { expect, signature, key }: { expect?: string; signature?: Input; key?: Input },
): Intact {
  if (expect !== undefined) checkExpected(found, expect);
  if (signature !== undefined && key !== undefined) {
    if (found.kind === "native") {
      found.notes.push("The signature covers all of it, measurements included.");
    }
    return { ...found, pinned: true, signedBy: checkSignature(subjectOf(found), signature, key) };
  }
  found.pinned = expect?.toLowerCase() === subjectOf(found).hash ||
    ("terminal" in found && found.extends?.added === 0);
  if (!found.pinned) found.notes.push(unpinned(found, expect));
  return found;
}
