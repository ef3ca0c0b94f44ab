/** What the adapters say about checks that did not happen, and about records at odds with themselves. */
import assert from "node:assert/strict";
import { adapt, verify } from "../../../mod.ts";
import {
  adapted,
  compare,
  context,
  contextWith,
  edited,
  hashOf,
  load,
  receiptOf,
  refused,
  sample,
} from "../../support/harnesses.ts";
import { testWithShared } from "../../support/mod.ts";

const synthetic = (name) => sample(`${name}.synthetic`);
const stdout = () => synthetic("szl-retrieval-bench/stdout");
const http = () => synthetic("retrieval-bench/sparse-run");
const engine = () => synthetic("szl-engine-bench/stdout-bound");
const inputs = () => synthetic("retrieval-bench/inputs");
const receipt = (name) => sample(`retrieval-bench/receipts/${name}`);
const plane = () => `[${receipt("000-genesis")},${receipt("001-sparse-bm25-seed-v1")}]`;
const fixture = (name) => load(sample(`retrieval-bench/fixtures/sparse-bm25-seed-v1/${name}`));
const seed = () =>
  JSON.stringify({
    corpus: fixture("corpus"),
    queries: fixture("queries"),
    qrels: fixture("qrels"),
  });
const PARAMETERS = { top_k: 10, k1: 1.5, b: 0.75 }, BM25 = contextWith(PARAMETERS);
const warned = (record, options) => adapted(record, { context: BM25, ...options }).warnings.join();

/** Synthetic output of szl-retrieval-bench with these fingerprints. */
function fingerprinted(input_fingerprints) {
  const leaderboard = [{ lane: "bm25", "ndcg@10": 0.5, mrr: 0.5 }];
  const result = { state: "MEASURED", leaderboard, k: 10, input_fingerprints };
  return JSON.stringify({
    comparison: { ...result, receipt: receiptOf({ type: "comparison", result }) },
  });
}

testWithShared("a retrieval record warns under a context that names no input", () => {
  const untied = /nothing in it ties the sides to one data set/;
  const named = edited(BM25, ({ input_hashes }) => input_hashes.data = "ab".repeat(32));
  for (const [record, given] of [[stdout()], [plane()], [http(), inputs()]]) {
    const { text, warnings } = adapted(record, { context: BM25, inputs: given });
    assert.match(warnings.join(), untied);
    assert.match(verify(text).notes.join(), untied);
    assert.doesNotMatch(warned(record, { context: named, inputs: given }), untied);
  }
  assert.doesNotMatch(adapted(engine()).warnings.join(), untied);
});

testWithShared("adapt() holds the inputs to the hashes of plane and szl-retrieval-bench", () => {
  const cases = [[plane(), seed(), "queries"], [stdout(), inputs()]];
  for (const [record, given, ...more] of cases) {
    assert.doesNotMatch(warned(record, { inputs: given }), /not used|graded/);
    for (const input of ["corpus", "qrels", ...more]) {
      const wrong = edited(given, (all) => all[input].extra = "text");
      refused(
        adapt(record, { context: BM25, inputs: wrong }),
        new RegExp(`hashing inputs.${input}`),
      );
    }
    const other = edited(BM25, ({ input_hashes }) => input_hashes.qrels = "ab".repeat(32));
    refused(adapt(record, { context: other, inputs: given }), /context\.input_hashes\.qrels/);
    const partial = edited(given, (all) => delete all.corpus);
    assert.match(warned(record, { inputs: partial }), /not recomputed: the hash of corpus/);
  }
});

Deno.test("adapt() does not refuse honest inputs whose ids JavaScript reorders", () => {
  const record = fingerprinted({ queries_sha256: hashOf([["10", "a"], ["9", "b"]]) });
  const warnings = warned(record, { inputs: '{"queries": {"10": "a", "9": "b"}}' });
  assert.match(warnings, /fingerprint of the queries was not recomputed/);
});

Deno.test("szl-retrieval-bench warns of graded judgements", () => {
  const qrels = { q: { d: 2 } }, record = fingerprinted({ qrels_sha256: hashOf(qrels) });
  const inputs = JSON.stringify({ qrels });
  assert.match(warned(record, { inputs }), /graded/);
  assert.doesNotMatch(warned(record, { inputs, metrics: ["mrr"] }), /graded/);
});

Deno.test("plane warns of graded judgements", async () => {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode('{"q": {"d": 2}}'));
  const metrics = { lane: "sparse_bm25", "ndcg@10": 0.5, qrels_hash: new Uint8Array(hash).toHex() };
  const body = {
    plane: "retrieval",
    status: "MEASURED",
    machine: {},
    measured_at: "2026-01-01",
    method: "synthetic",
    metrics,
    prev_hash: "0".repeat(64),
  };
  const chain = JSON.stringify([{ ...body, hash: hashOf(body) }]);
  assert.match(warned(chain, { inputs: '{"qrels": {"q": {"d": 2}}}' }), /graded/);
});

testWithShared("adapt() warns of inputs that it cannot use, and only of those", () => {
  const manifest = synthetic("szl-engine-bench/manifest"), unused = /inputs were not used/;
  const bare = edited(manifest, (file) => delete file.schema);
  const replay = synthetic("quant-curve/gate-replay");
  const usable = [
    [engine(), manifest],
    [synthetic("frontier-bench/raw-run"), synthetic("frontier-bench/workload")],
    [synthetic("szl-quant-bench/stdout-input"), synthetic("szl-quant-bench/input")],
    [synthetic("quant-curve/gate-receipt"), JSON.stringify(load(replay).inputs)],
  ];
  for (const [record, inputs] of usable) assert.doesNotMatch(warned(record, { inputs }), unused);
  for (const record of [...usable.map(([record]) => record), replay, stdout(), plane()]) {
    assert.match(warned(record, { inputs: bare }), unused);
    assert.doesNotMatch(warned(record), unused);
  }
  assert.match(warned(synthetic("szl-engine-bench/stdout-unbound"), { inputs: manifest }), unused);
  const { verdict, said } = compare(engine(), usable[1][0], { context, inputs: manifest });
  assert.equal(verdict, "DIVERGENT");
  assert.match(said, /not used: no hash in this record of frontier-bench/);
});

testWithShared("a MAC key for a chain with no MAC is reported as checking nothing", () => {
  const macKey = Uint8Array.from({ length: 32 }, (_, at) => at).toHex();
  const genesis = sample("frontier-bench/receipts/000-genesis"), none = /No MAC was checked/;
  assert.match(verify(`[${genesis}]`, { macKey }).notes.join(), none);
  assert.match(warned(`[${genesis}]`, { macKey }), none);
  const keyed = `[${genesis},${synthetic("frontier-bench/001-v3-hmac")}]`;
  assert.doesNotMatch(verify(keyed, { macKey }).notes.join(), none);
});

Deno.test(
  "verify() refuses a frontier run with a result removed or totals that are off",
  () => {
    const run = synthetic("frontier-bench/raw-run"),
      cut = edited(run, ({ results }) => results.pop());
    refused(verify(cut), /engine "llama_cpp", but results has no result/);
    assert.equal(compare(engine(), cut).verdict, "INVALID");
    refused(verify(edited(run, ({ results }) => results.shift())), /engines_total is 6/);
    refused(verify(edited(run, (output) => delete output.failure_summary)), /failure_summary/);
    for (const key of Object.keys(load(run).failure_summary)) {
      refused(
        verify(edited(run, ({ failure_summary }) => failure_summary[key] = 9)),
        new RegExp(`${key} is 9`),
      );
    }
  },
);

Deno.test("verify() warns of chain_valid false and of a FAILED lane object", () => {
  for (const record of [stdout(), engine(), synthetic("szl-quant-bench/stdout-default")]) {
    assert.doesNotMatch(verify(record).notes.join(), /chain_valid/);
    const doubted = edited(record, (output) => output.chain_valid = false);
    assert.match(verify(doubted).notes.join(), /chain_valid is false/);
  }
  const failed = edited(stdout(), ({ bm25 }) => bm25.state = "FAILED");
  assert.match(verify(failed).notes.join(), /bm25 has state "FAILED"/);
});

Deno.test("verify() says that nothing in a gate receipt was checked", () => {
  const notes = verify(synthetic("quant-curve/gate-receipt")).notes.join();
  assert.match(notes, /Nothing in it was checked/);
  assert.doesNotMatch(notes, /Its own hashes cover/);
});

testWithShared("refusals name the option for a missing parameter, and an edit as an edit", () => {
  for (
    const [record, name] of [[stdout(), "top_k"], [plane(), "k1"], [http(), "top_k"], [http(), "b"]]
  ) {
    const context = contextWith({ ...PARAMETERS, [name]: undefined });
    const result = adapt(record, { context, inputs: record === plane() ? seed() : inputs() });
    refused(result, new RegExp(`parameters.${name} is absent`));
    assert.match(result.hint, /--param NAME=VALUE/);
  }
  const changed = edited(engine(), ({ results }) => results[0].ttft_ms.p50 = 1);
  refused(verify(changed), /the result of vllm was edited/);
});
