/** Whether a signature file vouches for a document. Trust comes only from the given key. */
import type { Input } from "../json/encoding.ts";
import { brief } from "../json/writer.ts";
import { Refusal, within } from "../refusal.ts";
import { count } from "../wording.ts";
import { openEnvelope } from "./dsse.ts";
import { readPublicKey } from "./keys.ts";
import { readStatement, type SignedSubject } from "./statement.ts";

function checkLength(found: SignedSubject, signed: SignedSubject): void {
  if (found.length === signed.length) return;
  const receipts = ({ length }: SignedSubject): string =>
    length === undefined ? "no length" : count(length, "receipt");
  const lengths = `it has ${receipts(found)}, but the signature is for ${receipts(signed)}`;
  if (found.hash === signed.hash || found.length === undefined || signed.length === undefined) {
    throw new Refusal(`the signature is for another length: ${lengths}`);
  }
  throw found.length < signed.length
    ? new Refusal(
      `the chain was cut short, or is another chain: ${lengths}`,
      `The signed chain ends in ${signed.hash}.`,
    )
    : new Refusal(
      `the chain was extended, or is another chain: ${lengths}`,
      "Sign it again, or give this signature as --extends.",
    );
}

/** What `signature` commits to, and the fingerprint of the key, if that key made it. */
export function openSignature(
  signature: Input,
  publicKey: Input,
): SignedSubject & { signedBy: string } {
  const key = readPublicKey(publicKey), message = openEnvelope(signature, key);
  const signed = within(
    "the key signed something other than a crosscheck statement",
    () => readStatement(message),
  );
  return { ...signed, signedBy: key.fingerprint };
}

/** Gives the key's fingerprint if that key signed `subject`, and refuses otherwise. */
export function checkSignature(subject: SignedSubject, signature: Input, publicKey: Input): string {
  const signed = openSignature(signature, publicKey);
  if (signed.kind !== subject.kind) {
    throw new Refusal(
      `the signature is for another kind of document: ${brief(signed.kind)}, ` +
        `not ${brief(subject.kind)}`,
    );
  }
  checkLength(subject, signed);
  if (signed.hash !== subject.hash) {
    throw new Refusal(
      `the signature is for another document: it signs hash ${signed.hash}, not ${subject.hash}`,
      "The document was rewritten, or the signature file belongs to another.",
    );
  }
  return signed.signedBy;
}
