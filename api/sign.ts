/** Making keys, and signing documents that are intact. */
import { generateKeyPairSync } from "node:crypto";
import type { Input } from "../core/json/encoding.ts";
import { attempt, type Invalid, Refusal } from "../core/refusal.ts";
import { writeEnvelope } from "../core/signature/dsse.ts";
import { readPrivateKey, readPublicKey } from "../core/signature/keys.ts";
import { type SignedSubject, writeStatement } from "../core/signature/statement.ts";
import { subjectOf } from "./pin.ts";
import { type Source, sourceOf } from "./read/source.ts";
import { VERIFY } from "./verify.ts";
import { finish, type Work } from "./work.ts";

/** A new Ed25519 key, in the PEM that OpenSSL reads and writes. */
export interface KeyPair {
  /** The secret half, as unencrypted PKCS #8. */
  privateKey: string;
  /** The half to hand to verifiers, as SubjectPublicKeyInfo. */
  publicKey: string;
  /** The SHA-256 of the public key in DER, as hex. */
  fingerprint: string;
}

/** A signature over a document. */
export interface Signed {
  /** Always true. */
  valid: true;
  /** The signature file: a DSSE envelope that holds an in-toto statement. */
  text: string;
  /** The hash that was signed. For a chain, that is its terminal. */
  hash: string;
  /** The fingerprint of the key that signed. */
  fingerprint: string;
}

/**
 * Makes an Ed25519 key from the system's randomness.
 *
 * @example
 * ```ts
 * import { keygen } from "@receipts/crosscheck";
 *
 * const { publicKey, fingerprint } = keygen();
 * console.log(publicKey, fingerprint);
 * ```
 */
export function keygen(): KeyPair {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519", {
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  });
  return { privateKey, publicKey, fingerprint: readPublicKey(publicKey).fingerprint };
}

/** Reads the key first, so that a bad one is refused before a long chain is read. */
export function* signSource(
  source: Source,
  privateKey: Input,
): Work<{ subject: SignedSubject; text: string; fingerprint: string }> {
  const key = readPrivateKey(privateKey), result = yield* VERIFY.run([source], {});
  if (!result.valid) {
    const name = source.name ?? "the document";
    throw new Refusal(`cannot sign ${name}: ${result.reason}`, result.hint);
  }
  const subject = subjectOf(result);
  const text = writeEnvelope(writeStatement(subject), key);
  return { subject, text, fingerprint: key.fingerprint };
}

/**
 * Verifies a document and, if it is intact, signs its kind, its hash and a chain's length.
 *
 * @example
 * ```ts
 * import { keygen, sign } from "@receipts/crosscheck";
 *
 * const signed = sign(await Deno.readFile("examples/a.synthetic.json"), keygen().privateKey);
 * if (!signed.valid) throw new Error(signed.reason);
 * console.log(signed.text);
 * ```
 */
export function sign(document: Input, privateKey: Input): Signed | Invalid {
  return attempt((): Signed => {
    const { subject, text, fingerprint } = finish(signSource(sourceOf(document), privateKey));
    return { valid: true, text, hash: subject.hash, fingerprint };
  });
}
