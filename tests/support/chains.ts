/** Evidence for tests. Hashes made here come from node:crypto, not from the code under test. */
import { Buffer } from "node:buffer";
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { canonical, seal } from "../../mod.ts";
import { utf8 } from "./mod.ts";

export const ZEROS = "0".repeat(64);
export const KINDS = ["envelope", "stdlib", "plane"];

export function sha(data) {
  return createHash("sha256").update(data).digest("hex");
}

/** A receipt whose member `v` is written as `text`, hashed as though it were `canonical`. */
export function receipt(text, canonical = text, kind = "envelope", previous = ZEROS) {
  const member = { envelope: "chain_hash", stdlib: "self_hash", plane: "hash" }[kind];
  const hash = kind === "envelope"
    ? sha(`${previous}{"v":${canonical}}`)
    : sha(`{"prev_hash":"${previous}","v":${canonical}}`);
  return { hash, text: `{"v":${text},"prev_hash":"${previous}","${member}":"${hash}"}` };
}

/** A chain of `values`, each canonical text or a pair of text and canonical text. */
export function chain(values, kind = "envelope") {
  const lines = [], hashes = [];
  for (const value of values) {
    const [text, canonical] = Array.isArray(value) ? value : [value, value];
    const made = receipt(text, canonical, kind, hashes.at(-1));
    lines.push(made.text);
    hashes.push(made.hash);
  }
  return { lines, hashes, terminal: hashes.at(-1), text: array(lines) };
}

export function array(lines) {
  return `[\n${lines.join(",\n")}\n]\n`;
}

export function context(commit = "a", changes = {}) {
  return {
    machine: { identity: "bench-01", cpu: "x86-64", os: "Linux", python: "3.11.9" },
    dataset_revision: "synthetic-1",
    model_revision: "model-1",
    parameters: { top_k: 10 },
    input_hashes: { corpus: sha("corpus"), queries: sha("queries"), qrels: sha("qrels") },
    source: { repository: `example/${commit}`, commit: commit.repeat(40) },
    ...changes,
  };
}

/** The text of a sealed chain that measured `lanes`, given as `{ lane: { metric: value } }`. */
export function measured(lanes, where = context(), more = []) {
  const results = Object.entries(lanes).map(([lane, metrics]) => (
    { state: "MEASURED", lane, metrics }
  ));
  return accepted(seal({ context: where, results: [...results, ...more] })).text;
}

export function accepted(result) {
  assert.equal(result.valid, true, result.reason);
  return result;
}

/** Asserts that `result` is a refusal whose reason matches `pattern`, or includes it. */
export function refused(result, pattern) {
  assert.ok(result.valid === false || result.verdict === "INVALID", `not refused: ${pattern}`);
  if (typeof pattern !== "string") assert.match(result.reason, pattern);
  else assert.ok(result.reason.includes(pattern), `${result.reason} does not name ${pattern}`);
  return result;
}

/** `text` with the first `from` changed to `to`. Fails if nothing changes. */
export function edit(text, from, to) {
  const edited = text.replace(from, to);
  assert.ok(edited !== text, `no ${from} to edit`);
  return edited;
}

/** A one-receipt envelope chain, edited in its canonical text and given a fresh hash. */
export function resealed(text, from, to) {
  const payload = canonical(text).text.slice(1, -1)
    .replace(/"chain_hash":"\w+",/, "").replace(/"prev_hash":"0+",(?="results")/, "");
  const edited = canonical(edit(payload, from, to)).text;
  return `[${edited.slice(0, -1)},"prev_hash":"${ZEROS}","chain_hash":"${sha(ZEROS + edited)}"}]`;
}

function utf16(text) {
  return Buffer.from(text, "utf16le");
}

export const ENCODINGS = {
  "UTF-8": utf8,
  "UTF-8 with BOM": (text) => utf8(`\ufeff${text}`),
  "UTF-16LE": (text) => new Uint8Array(utf16(text)),
  "UTF-16LE with BOM": (text) => new Uint8Array(utf16(`\ufeff${text}`)),
  "UTF-16BE with BOM": (text) => new Uint8Array(utf16(`\ufeff${text}`).swap16()),
};

/** Streams `bytes` in chunks whose lengths cycle through `sizes`, reusing one buffer. */
export async function* chunks(bytes, sizes) {
  const buffer = new Uint8Array(Math.max(...sizes));
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const part = bytes.subarray(at, at += sizes[turn % sizes.length]);
    buffer.fill(0x22).set(part);
    yield buffer.subarray(0, part.length);
  }
}

/** Python source that defines `A`, the compact ASCII text, and `sha`, and reseals envelopes. */
export const PYTHON = `
import hashlib, json, sys
A = lambda value: json.dumps(value, sort_keys=True, separators=(",", ":"))
sha = lambda text: hashlib.sha256(text.encode()).hexdigest()
rest = lambda value, *keys: {k: v for k, v in value.items() if k not in keys}
def reseal(chain):
    previous = "0" * 64
    for receipt in chain:
        receipt["prev_hash"] = previous
        previous = receipt["chain_hash"] = sha(previous + A(rest(receipt, "prev_hash", "chain_hash")))
    return chain
`;
