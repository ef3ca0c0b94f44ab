import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { generateKeyPairSync } from "node:crypto";
import { Ajv2020 } from "ajv/dist/2020.js";
import { keygen, sign } from "../../../mod.ts";
import { Refusal } from "../../../core/refusal.ts";
import { checkSignature } from "../../../core/signature/check.ts";
import { preAuthentication } from "../../../core/signature/dsse.ts";
import { utf8 } from "../../support/mod.ts";
import { CHAIN, envelope, frozen, statement, SUBJECT } from "../../support/signature.ts";
import schema from "../../../schemas/signature.json" with { type: "json" };

const KEY = keygen(), OTHER = keygen(), GOOD = envelope(statement(), KEY);
const [SIGNATURE] = GOOD.signatures;
const decoded = (text) => JSON.parse(atob(JSON.parse(text).payload));

function check(file, key = KEY.publicKey, subject = SUBJECT) {
  return checkSignature(subject, typeof file === "string" ? file : JSON.stringify(file), key);
}

function refuses(pattern, ...args) {
  let said;
  assert.throws(() => check(...args), (error) => {
    assert.ok(error instanceof Refusal, error.stack);
    assert.match(error.message, pattern);
    return Boolean(said = `${error.message} ${error.hint}`);
  });
  return said;
}

Deno.test("preAuthentication() gives the DSSE test vector, and counts bytes", () => {
  const encode = (payloadType, body) => preAuthentication({ payloadType, payload: utf8(body) });
  assert.deepEqual(
    encode("http://example.com/HelloWorld", "hello world"),
    utf8("DSSEv1 29 http://example.com/HelloWorld 11 hello world"),
  );
  assert.deepEqual(encode("é", "€"), utf8("DSSEv1 2 é 3 €"));
});

Deno.test("sign() commits to the kind, the hash and a chain's length", () => {
  const { text, ...rest } = sign(frozen(CHAIN), KEY.privateKey);
  assert.deepEqual(rest, { valid: true, hash: SUBJECT.hash, fingerprint: KEY.fingerprint });
  assert.deepEqual(decoded(text), statement());
  const expected = envelope(atob(JSON.parse(text).payload), KEY), [{ sig }] = expected.signatures;
  // go-securesystemslib skips a signature whose keyid is neither empty nor its own.
  const signatures = [{ keyid: "", fingerprint: KEY.fingerprint, sig }];
  assert.deepEqual(JSON.parse(text), { ...expected, signatures });
  assert.ok(
    refuses(/^it is signed by another key/, text, OTHER.publicKey).includes(KEY.fingerprint),
  );
  assert.equal(check(text), KEY.fingerprint);
  const dual = sign(frozen("dual-receipt.synthetic.json"), KEY.privateKey).text;
  assert.deepEqual(decoded(dual).predicate, { kind: "dual-receipt" });
  const ajv = new Ajv2020({ strict: true, schemas: [schema] });
  for (const file of [text, dual]) {
    assert.ok(ajv.validate("signature.json", JSON.parse(file)));
    assert.ok(ajv.validate("signature.json#/$defs/statement", decoded(file)));
  }
});

Deno.test("sign() refuses a document that is not intact", () => {
  const broken = frozen(CHAIN).replace(SUBJECT.hash, "0".repeat(64));
  for (const document of [broken, "{}", "", {}]) {
    assert.match(sign(document, KEY.privateKey).reason, /^cannot sign the document: /);
  }
});

Deno.test("checkSignature() names what is malformed", () => {
  const signed = (entry) => ({ ...GOOD, signatures: [entry] });
  for (
    const [file, cause] of [
      ["", "malformed JSON"],
      ["[]", "must be an object"],
      [{ ...GOOD, payload: undefined }, "payload must be base64"],
      [{ ...GOOD, payload: `!${GOOD.payload}` }, "payload must be base64"],
      [{ ...GOOD, payloadType: 1 }, "payloadType must be"],
      [{ ...GOOD, signatures: [] }, "not 0"],
      [{ ...GOOD, signatures: Array(101).fill(SIGNATURE) }, "not 101"],
      [signed({ ...SIGNATURE, keyid: 1 }), "keyid must be a string"],
      ...["A", "AA=", "AAAA==", "A+_A", "AA AA"].map((
        sig,
      ) => [signed({ sig }), "sig must be base64"]),
      [JSON.stringify(GOOD).replace("{", '{"payload":"",'), "payload"],
    ]
  ) refuses(new RegExp(`^the signature file is malformed: .*${cause}`), file);
  refuses(/larger than 1 MiB/, { ...GOOD, padding: "x".repeat(2 ** 20) });
});

Deno.test("checkSignature() refuses a change to any byte of the signature or the payload", () => {
  function* flips(base64) {
    for (let at = 0; at < atob(base64).length; at++) {
      const bytes = Buffer.from(base64, "base64");
      bytes[at] ^= 1;
      yield bytes.toString("base64");
    }
  }
  const wrong = /^the signature is wrong/;
  for (const sig of [...flips(SIGNATURE.sig), "", SIGNATURE.sig.slice(0, 84)]) {
    refuses(wrong, { ...GOOD, signatures: [{ ...SIGNATURE, sig }] });
  }
  for (const payload of flips(GOOD.payload)) refuses(wrong, { ...GOOD, payload });
  refuses(wrong, { ...GOOD, payloadType: "application/json" });
});

Deno.test("checkSignature() takes keyid as a hint for its wording only", () => {
  const hinted = (keyid) => ({ ...GOOD, signatures: [{ sig: SIGNATURE.sig, keyid }] });
  for (const keyid of [undefined, null, "", "lab", OTHER.fingerprint]) {
    assert.equal(check(hinted(keyid)), KEY.fingerprint);
  }
  refuses(/^it is signed by another key/, GOOD, OTHER.publicKey);
  refuses(/^the signature is wrong/, hinted(OTHER.fingerprint), OTHER.publicKey);
  refuses(/^the signature does not verify/, hinted(undefined), OTHER.publicKey);
});

Deno.test("checkSignature() finds its own among several signatures", () => {
  const others = envelope(statement(), OTHER).signatures;
  const file = { ...GOOD, signatures: [{ sig: btoa("another algorithm") }, ...others, SIGNATURE] };
  for (const key of [KEY, OTHER]) assert.equal(check(file, key.publicKey), key.fingerprint);
  refuses(/^the signature does not verify/, file, keygen().publicKey);
});

Deno.test("checkSignature() takes URL-safe and unpadded base64, and unknown members", () => {
  const file = { ...envelope({ ...statement(), note: "???>>>???>>>" }, KEY), extra: 1 };
  assert.match(file.payload, /\+.*\/|\/.*\+/);
  const safe = (text) => text.replaceAll("+", "-").replaceAll("/", "_");
  for (const recode of [safe, (text) => safe(text).replaceAll("=", "")]) {
    const signatures = [{ sig: recode(file.signatures[0].sig), cert: "" }];
    assert.equal(check({ ...file, payload: recode(file.payload), signatures }), KEY.fingerprint);
  }
});

Deno.test("checkSignature() says how a good signature misses the document", () => {
  const hash = "ab".repeat(32);
  for (
    const [change, pattern] of [
      [{ hash }, /^the signature is for another document/],
      [{ kind: "stdlib" }, /^the signature is for another kind/],
      [{ hash, length: 1 }, /^the chain was cut short.*has 1 receipt, .* for 2 receipts/],
      [{ hash, length: 3 }, /^the chain was extended/],
      [{ length: 3 }, /^the signature is for another length/],
    ]
  ) refuses(pattern, GOOD, KEY.publicKey, { ...SUBJECT, ...change });
  refuses(/another length/, envelope(statement({ ...SUBJECT, length: undefined }), KEY));
});

Deno.test("checkSignature() refuses whatever else the key signed", () => {
  const foreign = /^the key signed something other than a crosscheck statement/;
  refuses(foreign, envelope(statement(), KEY, "application/json"));
  refuses(foreign, envelope("hello", KEY));
  for (
    const change of [
      { _type: "https://in-toto.io/Statement/v0.1" },
      { predicateType: "urn:other" },
      { subject: [] },
      { subject: [{ digest: { md5: SUBJECT.hash } }] },
      { predicate: { kind: "envelope", length: "2" } },
    ]
  ) refuses(foreign, envelope({ ...statement(), ...change }, KEY));
});

Deno.test("keys and signature files read with CRLF, a BOM, UTF-16 or text around the PEM", () => {
  const { text } = sign(frozen(CHAIN), KEY.privateKey);
  const utf16 = (file) => Buffer.from(`\ufeff${file}`, "utf16le");
  const crlf = (file) => file.replaceAll("\n", "\r\n");
  for (const save of [crlf, (file) => `\ufeff${file}`, utf16, (file) => utf16(file).swap16()]) {
    assert.equal(sign(frozen(CHAIN), save(KEY.privateKey)).text, text);
    assert.equal(checkSignature(SUBJECT, save(text), save(KEY.publicKey)), KEY.fingerprint);
  }
  assert.equal(check(text, `Lab: ${KEY.publicKey.replaceAll("\n", " ")} end`), KEY.fingerprint);
});

Deno.test("checkSignature() refuses a private key without quoting it", () => {
  const secret = KEY.privateKey.split("\n")[1],
    asPublic = /private key was given in place of the public/;
  for (
    const said of [
      refuses(asPublic, GOOD, KEY.privateKey),
      refuses(asPublic, GOOD, KEY.publicKey + KEY.privateKey),
      refuses(asPublic, GOOD, Buffer.from(KEY.privateKey, "utf16le")),
      refuses(/damaged/, GOOD, KEY.privateKey.replaceAll("PRIVATE", "PUBLIC")),
      refuses(/not an Ed25519 key in PEM/, GOOD, secret),
      refuses(/in place of the signature file/, KEY.privateKey),
    ]
  ) assert.ok(!said.includes(secret.slice(-12)), said);
});

Deno.test("keys that are damaged, encrypted or not Ed25519 are refused by name", () => {
  const reason = (key) => sign(frozen(CHAIN), key).reason;
  for (const [type, options] of [["ec", { namedCurve: "P-256" }], ["x25519", {}]]) {
    const pair = generateKeyPairSync(type, options),
      named = new RegExp(`type ${type}, not Ed25519`);
    refuses(named, GOOD, pair.publicKey.export({ type: "spki", format: "pem" }));
    assert.match(reason(pair.privateKey.export({ type: "pkcs8", format: "pem" })), named);
  }
  assert.match(reason(KEY.publicKey), /public key was given in place of the private/);
  assert.match(reason(KEY.privateKey.replaceAll("PRIVATE", "ENCRYPTED PRIVATE")), /is encrypted/);
  assert.match(reason(KEY.privateKey.replaceAll("PRIVATE", "OPENSSH PRIVATE")), /OpenSSH/);
  assert.match(reason(KEY.privateKey.slice(0, 60)), /damaged/);
  assert.match(reason(undefined), /^the private key: /);
  refuses(/several keys/, GOOD, KEY.publicKey + OTHER.publicKey);
  refuses(/damaged/, GOOD, KEY.publicKey.replace(/\n.{8}/, "\n"));
  refuses(/not an Ed25519 key in PEM/, GOOD, "");
});

Deno.test("checkSignature() opens the frozen signature", () => {
  assert.equal(
    check(frozen("signature.synthetic.json"), frozen("signature.synthetic.pub.pem")),
    "dcc84cf6ed110acce35ff0ca23fd70e3af38122680fa02770977122add0929cd",
  );
});
