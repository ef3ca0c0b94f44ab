/**
 * The JSON envelope of DSSE 1.0: `{payload, payloadType, signatures: [{keyid, sig}]}`.
 *
 * A signature covers the payload's exact bytes and its type. Verifiers name keys in their own ways
 * and skip a `keyid` that is not theirs, so ours is empty and `fingerprint` names the key. Neither is
 * signed, so they only word a refusal. Unknown members are ignored, as DSSE demands.
 */
import { sign, verify } from "node:crypto";
import { concat, type Input, parse, toBytes } from "../json/encoding.ts";
import type { Json } from "../json/value.ts";
import { fileText } from "../json/writer.ts";
import { Refusal, within } from "../refusal.ts";
import { asArray, asObject, asText, mustBe } from "../shape.ts";
import { fromBase64, toBase64 } from "./base64.ts";
import { holdsPrivateKey, type Key, smallText } from "./keys.ts";

/** Each one costs a verification. */
const MAX_SIGNATURES = 100;
const ED25519_SIGNATURE_BYTES = 64;

export interface Message {
  payloadType: string;
  payload: Uint8Array;
}

interface Signature {
  /** The key that it claims to be made with. */
  signer: string;
  sig: Uint8Array;
}

/** The bytes that are signed: DSSE's pre-authentication encoding. */
export function preAuthentication({ payloadType, payload }: Message): Uint8Array {
  const head = `DSSEv1 ${toBytes(payloadType).length} ${payloadType} ${payload.length} `;
  return concat([toBytes(head), payload]);
}

/** The text of an envelope that holds `message`, signed with a private key. */
export function writeEnvelope(message: Message, key: Key): string {
  const sig = toBase64(sign(null, preAuthentication(message), key.object));
  return fileText({
    payload: toBase64(message.payload),
    payloadType: message.payloadType,
    signatures: [{ keyid: "", fingerprint: key.fingerprint, sig }],
  });
}

function asBase64(value: Json | undefined, path: string): Uint8Array {
  return (typeof value === "string" && fromBase64(value)) || mustBe("base64", value, path);
}

function readSignature(value: Json, index: number): Signature {
  const path = `signatures[${index}]`, entry = asObject(value, path), keyid = entry.keyid ?? "";
  if (typeof keyid !== "string") return mustBe("a string", keyid, `${path}.keyid`);
  const signer = typeof entry.fingerprint === "string" ? entry.fingerprint : keyid;
  return { signer, sig: asBase64(entry.sig, `${path}.sig`) };
}

function readEnvelope(input: Input): Message & { signatures: Signature[] } {
  const envelope = asObject(parse(input), "the DSSE envelope");
  const payloadType = asText(envelope.payloadType, "payloadType");
  const payload = asBase64(envelope.payload, "payload");
  const entries = asArray(envelope.signatures, "signatures");
  if (entries.length === 0 || entries.length > MAX_SIGNATURES) {
    throw new Refusal(`it must hold 1 to ${MAX_SIGNATURES} signatures, not ${entries.length}`);
  }
  return { payloadType, payload, signatures: entries.map(readSignature) };
}

/** Why no signature verified, as far as the key hints tell. */
function unverified(signatures: Signature[], fingerprint: string): Refusal {
  const hints = [...new Set(signatures.map(({ signer }) => signer))];
  if (hints.includes(fingerprint)) {
    return new Refusal(
      `the signature is wrong: it names the given key ${fingerprint}, but does not verify with it`,
      "The signature file was altered or forged.",
    );
  }
  if (hints.every((hint) => /^[0-9a-f]{64}$/.test(hint))) {
    const named = hints[0] + (hints.length > 1 ? ` and ${hints.length - 1} more` : "");
    return new Refusal(
      `it is signed by another key: the signature names ${named}, and the given key is ${fingerprint}`,
      "That name is only a claim. Get the signer's public key from a source that you trust.",
    );
  }
  return new Refusal(
    `the signature does not verify with the given key ${fingerprint}`,
    "Another key made it, or it was altered: the file has no key fingerprint to tell which.",
  );
}

/** The message in an envelope, if any one of its signatures verifies with a public key. */
export function openEnvelope(input: Input, key: Key): Message {
  if (holdsPrivateKey(smallText(input, "the signature file"))) {
    throw new Refusal(
      "a private key was given in place of the signature file",
      "Keep it secret, and give the file that sign wrote.",
    );
  }
  const { signatures, ...message } = within(
    "the signature file is malformed",
    () => readEnvelope(input),
  );
  const signed = preAuthentication(message);
  const verifies = ({ sig }: Signature): boolean =>
    sig.length === ED25519_SIGNATURE_BYTES && verify(null, signed, key.object, sig);
  if (signatures.some(verifies)) return message;
  throw unverified(signatures, key.fingerprint);
}
