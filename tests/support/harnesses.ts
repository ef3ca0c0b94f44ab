/** What the tests of the harness adapters share. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { adapt, crosscheck, explain, seal } from "../../mod.ts";
import { ROOT, shared } from "./mod.ts";

/** The synthetic samples are in the repository, and the public ones beside it. */
export function sample(path) {
  const name = `harnesses/${path}.json`, own = join(ROOT, "tests/samples", name);
  return existsSync(own) ? Deno.readTextFileSync(own) : shared(name);
}

/** A marked context. */
export function contextWith(parameters = {}) {
  const machine = { identity: "synthetic", cpu: "synthetic", os: "synthetic" };
  const schema = "crosscheck.context.v1";
  return JSON.stringify({ schema, machine, runtimes: {}, input_hashes: {}, parameters });
}

export const context = contextWith();

/** Parses JSON, and keeps each number as it is spelled. */
export function load(text) {
  return JSON.parse(
    text,
    (_, value, { source }) => typeof value === "number" ? JSON.rawJSON(source) : value,
  );
}

export function edited(text, edit) {
  const document = load(text);
  edit(document);
  return JSON.stringify(document);
}

const isLeaf = (value) => value === null || typeof value !== "object" || JSON.isRawJSON(value);

function sorted(value) {
  if (isLeaf(value)) return value;
  if (Array.isArray(value)) return value.map(sorted);
  return Object.fromEntries(Object.keys(value).sort().map((key) => [key, sorted(value[key])]));
}

/** The compact UTF-8 hash of a value with plain keys, made without the code under test. */
export function hashOf(value) {
  return createHash("sha256").update(JSON.stringify(sorted(value))).digest("hex");
}

/** A first receipt of the stdlib harnesses. */
export function receiptOf(run) {
  const ts = "2026-01-01T00:00:00Z";
  const body = { prev_hash: "0".repeat(64), ts, signature: "UNSIGNED_HONEST", run };
  return { ...body, self_hash: hashOf(body) };
}

function changed(leaf) {
  if (JSON.isRawJSON(leaf)) return Number(leaf.rawJSON) + 1;
  if (typeof leaf !== "string") return !leaf;
  return leaf.slice(0, -1) + (leaf.endsWith("0") ? "1" : "0");
}

/** The dotted path of each leaf, and the document with only that leaf changed. */
export function* corruptions(text) {
  const document = load(text);
  function* walk(parent, prefix) {
    for (const [key, value] of Object.entries(parent)) {
      if (isLeaf(value)) {
        parent[key] = changed(value);
        yield [prefix + key, JSON.stringify(document)];
        parent[key] = value;
      } else yield* walk(value, `${prefix}${key}.`);
    }
  }
  yield* walk(document, "");
}

export function refused(result, reason) {
  assert.equal(result.valid, false);
  assert.match(result.reason, reason);
}

export function adapted(record, options = {}) {
  const result = adapt(record, { context, ...options });
  assert.ok(result.valid, result.reason);
  return { ...result, envelope: JSON.parse(result.text)[0] };
}

/** An envelope chain, edited and sealed again. */
export function resealed(text, edit) {
  const { prev_hash: _link, chain_hash: _hash, ...payload } = load(text)[0];
  edit(payload);
  return seal(JSON.stringify(payload));
}

/** The verdict, the verdict of each lane, and the explanation as text to search. */
export function compare(a, b, options = { context }) {
  const result = crosscheck(a, b, options), { lanes = [] } = JSON.parse(result.text);
  return {
    verdict: result.verdict,
    lanes: Object.fromEntries(lanes.map(({ lane, verdict }) => [lane, verdict])),
    said: JSON.stringify(explain(result)),
  };
}
