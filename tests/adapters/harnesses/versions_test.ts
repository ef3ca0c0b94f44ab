/** Older versions of the harnesses. The records are synthetic, built from their described shapes. */
import assert from "node:assert/strict";
import { adapt, verify } from "../../../mod.ts";
import {
  adapted,
  compare,
  context,
  contextWith,
  edited,
  hashOf,
  receiptOf,
  refused,
} from "../../support/harnesses.ts";

const firstMetrics = (record, options) => adapted(record, options).envelope.results[0].metrics;

Deno.test("szl-retrieval-bench 0.2.0 has its metrics named for the real k", () => {
  const leaderboard = [{ lane: "bm25", "ndcg@10": 0.5, mrr: 0.25 }];
  const result = { state: "MEASURED", leaderboard, winner: "bm25", k: 5 };
  const receipt = receiptOf({ type: "comparison", result });
  const record = JSON.stringify({ comparison: { ...result, receipt }, chain_valid: true });
  assert.equal(verify(record).hash, receipt.self_hash);
  const options = { context: contextWith({ top_k: 5 }) };
  assert.deepEqual(firstMetrics(record, options), { "ndcg@5": 0.5, mrr: 0.25 });
});

const RESULT = { state: "MEASURED", engine: "vllm", model: "m", ttft_ms: { p50: 10.5 } };

function engineOutput(members) {
  const verdict = { state: "BLOCKED" }, states = { vllm: "MEASURED" };
  const receipt = receiptOf({ type: "engine_bench", verdict, states, ...members });
  return JSON.stringify({ results: [RESULT], comparison: verdict, receipt, chain_valid: true });
}

const SUMMARY = { engine: "vllm", model: "m", n_success: 2, n_failed: 0, p50_ttft_ms: 10.5 };
const firstFrontier = (summary) => ({ results: [{ engine: "vllm", status: "MEASURED", summary }] });
const FRONTIER = JSON.stringify(firstFrontier(SUMMARY));

Deno.test("szl-engine-bench schema 2 has hashed results, which compare", () => {
  const record = engineOutput({ schema_version: 2, result_sha256: { vllm: hashOf(RESULT) } });
  assert.equal(verify(record).measurementsHashed, true);
  assert.equal(compare(record, FRONTIER).verdict, "CONSISTENT");
  refused(verify(edited(record, ({ results }) => results[0].ttft_ms.p50 = 1)), /result_sha256/);
  refused(verify(engineOutput({ schema_version: 2 })), /result_sha256 must be an object/);
  refused(verify(engineOutput({ schema_version: 4 })), /schema_version must be 2 or 3/);
});

Deno.test("the first szl-engine-bench is unhashed, and compares only with itself", () => {
  const record = engineOutput({});
  assert.equal(verify(record).measurementsHashed, false);
  assert.equal(compare(record, record).verdict, "CONSISTENT");
  const { verdict, said } = compare(record, FRONTIER);
  assert.equal(verdict, "INCOMPARABLE");
  assert.match(said, /nearest sample/);
});

Deno.test("a prefix_reuse receipt verifies, and measures nothing", () => {
  const record = JSON.stringify({ receipt: receiptOf({ type: "prefix_reuse" }) });
  assert.match(verify(record).notes.join(), /measures nothing/);
  refused(adapt(record, { context }), /measures nothing/);
});

Deno.test("the first frontier-bench is FAILED where no request succeeded", () => {
  const run = firstFrontier({ ...SUMMARY, n_success: 0, n_failed: 2, p50_ttft_ms: null });
  const record = JSON.stringify(run), { hash, measurementsHashed } = verify(record);
  assert.deepEqual([hash, measurementsHashed], [hashOf(run), false]);
  assert.equal(adapted(record).envelope.results[0].state, "FAILED");
});

Deno.test("the first szl-quant-bench has a curve, and no chain or input hash", () => {
  const result = { rows: 1, cols: 2, curve: [{ bits: 4, mse: 0.125 }] };
  const receipt = receiptOf({ type: "quant_curve", ...result });
  const record = JSON.stringify({ state: "MEASURED", ...result, receipt, chain_valid: true });
  assert.match(verify(record).notes.join(), /No hash.*the logits/);
  assert.deepEqual(firstMetrics(record), { mse: 0.125 });
});

Deno.test("a gate receipt may have the older inputs_hash, and keeps a BLOCKED state", async () => {
  const spaced = '{"baseline": null, "candidate": {"level": "Q4"}, "n_points": 1}';
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(spaced));
  const gate = { status: "BLOCKED", candidate_level: "Q4", detail: "no baseline" };
  const record = JSON.stringify({ ...gate, inputs_hash: new Uint8Array(hash).toHex() });
  const inputs = (all_points) =>
    JSON.stringify({ baseline: null, candidate: { level: "Q4" }, all_points });
  assert.deepEqual(adapted(record, { inputs: inputs([{}]) }).envelope.results, [
    { state: "BLOCKED", lane: "Q4 weights", reason: "no baseline" },
  ]);
  refused(adapt(record, { context, inputs: inputs([]) }), /inputs_hash/);
});
