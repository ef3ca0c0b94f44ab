/** What the signature tests share. Envelopes are built here without the code under test. */
import { Buffer } from "node:buffer";
import { sign } from "node:crypto";
import { fileURLToPath } from "node:url";

export const IN_TOTO = "application/vnd.in-toto+json";

export const frozenPath = (name) => fileURLToPath(new URL(`../frozen/${name}`, import.meta.url));
export const frozen = (name) => Deno.readTextFileSync(frozenPath(name));

/** The frozen envelope chain, whose hash was computed with CPython. */
export const CHAIN = "envelope-chain.synthetic.json";
export const SUBJECT = {
  kind: "envelope",
  hash: "197bb48f37e613f01f9473376a1f744861879cbab1409211af0f62effd8218ad",
  length: 2,
};

export function statement({ hash, ...predicate } = SUBJECT) {
  return {
    _type: "https://in-toto.io/Statement/v1",
    subject: [{ name: predicate.kind, digest: { sha256: hash } }],
    predicateType: "urn:crosscheck:document:v1",
    predicate,
  };
}

export function envelope(body, { privateKey, fingerprint }, payloadType = IN_TOTO) {
  const payload = Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
  const head = Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} `);
  const sig = sign(null, Buffer.concat([head, payload]), privateKey).toString("base64");
  return {
    payload: payload.toString("base64"),
    payloadType,
    signatures: [{ keyid: fingerprint, sig }],
  };
}
