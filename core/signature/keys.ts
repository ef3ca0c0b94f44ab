/**
 * Ed25519 keys as OpenSSL writes them (RFC 8410): PEM that holds PKCS #8 for a private key and
 * SubjectPublicKeyInfo for a public one. No message quotes any part of a key file.
 */
import { createPrivateKey, createPublicKey, type KeyObject } from "node:crypto";
import { type Input, toBytes, toUtf8 } from "../json/encoding.ts";
import { MIB } from "../limits.ts";
import { Refusal, within } from "../refusal.ts";
import { sha256 } from "../sha256.ts";
import { fromBase64, toBase64 } from "./base64.ts";

export interface Key {
  object: KeyObject;
  /** The SHA-256 of the public key's SubjectPublicKeyInfo in DER. */
  fingerprint: string;
}

type Role = "public" | "private";

const MAKE_ONE = "Make one with keygen, or with: openssl genpkey -algorithm ed25519";

/** Whether `text` has the first line of a private key of any sort. */
export function holdsPrivateKey(text: string): boolean {
  return /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY/.test(text);
}

/** The text of a key or signature file, which `what` names. */
export function smallText(input: Input, what: string): string {
  const bytes = within(what, () => toBytes(input));
  if (bytes.length > MIB) {
    throw new Refusal(`${what} is larger than 1 MiB`, "It is probably another file.");
  }
  return new TextDecoder().decode(within(what, () => toUtf8(bytes)));
}

/** The one PEM block in `text` for a key of this role, without stray text or white space. */
function pemBlock(text: string, role: Role): string {
  const label = `${role.toUpperCase()} KEY`;
  const begin = `-----BEGIN ${label}-----`, end = `-----END ${label}-----`;
  const [, block, another] = text.split(begin);
  if (block === undefined) {
    throw new Refusal(
      `the ${role} key is not an Ed25519 key in PEM: it has no line ${begin}`,
      MAKE_ONE,
    );
  }
  if (another !== undefined) {
    throw new Refusal(`the ${role} key file holds several keys`, "Give one key.");
  }
  const [body, after] = block.split(end);
  const der = after === undefined ? undefined : fromBase64(body!.replace(/\s/g, ""));
  if (der === undefined) throw damaged(role);
  return [begin, ...toBase64(der).match(/.{1,64}/g) ?? [], end, ""].join("\n");
}

function damaged(role: Role): Refusal {
  return new Refusal(
    `the ${role} key is damaged, or is not an Ed25519 key`,
    "Copy the whole file again.",
  );
}

function load(text: string, role: Role): Key {
  const pem = pemBlock(text, role);
  let object: KeyObject;
  try {
    object = role === "public" ? createPublicKey(pem) : createPrivateKey(pem);
  } catch {
    throw damaged(role);
  }
  if (object.asymmetricKeyType !== "ed25519") {
    const type = object.asymmetricKeyType ?? "unknown";
    throw new Refusal(`the ${role} key is of type ${type}, not Ed25519`, MAKE_ONE);
  }
  const publicHalf = role === "public" ? object : createPublicKey(object);
  return { object, fingerprint: sha256(publicHalf.export({ type: "spki", format: "der" })) };
}

export function readPublicKey(input: Input): Key {
  const text = smallText(input, "the public key");
  if (holdsPrivateKey(text)) {
    throw new Refusal(
      "a private key was given in place of the public key",
      "Keep it secret, and give NAME.pub.pem, or what this prints: openssl pkey -in NAME.pem -pubout",
    );
  }
  return load(text, "public");
}

export function readPrivateKey(input: Input): Key {
  const text = smallText(input, "the private key");
  if (/-----BEGIN ENCRYPTED PRIVATE KEY|Proc-Type: 4,ENCRYPTED/.test(text)) {
    throw new Refusal(
      "the private key is encrypted",
      "Pipe it in decrypted: openssl pkey -in NAME.pem | deno run -R cli.ts sign FILE --key -",
    );
  }
  if (text.includes("-----BEGIN OPENSSH PRIVATE KEY")) {
    throw new Refusal("the private key is in OpenSSH's format, not PKCS #8", MAKE_ONE);
  }
  if (!holdsPrivateKey(text) && text.includes("-----BEGIN PUBLIC KEY")) {
    throw new Refusal(
      "a public key was given in place of the private key",
      "Sign with NAME.pem, not NAME.pub.pem.",
    );
  }
  return load(text, "private");
}
