import assert from "node:assert/strict";
import { adapt, verify } from "../../../mod.ts";
import {
  adapted,
  compare,
  context,
  contextWith,
  edited,
  load,
  refused,
  resealed,
  sample,
} from "../../support/harnesses.ts";
import { python, testWithShared } from "../../support/mod.ts";

const synthetic = (name) => sample(`${name}.synthetic`);
const engine = () => synthetic("szl-engine-bench/stdout-bound");
const frontier = () => synthetic("frontier-bench/raw-run");
const stdout = () => synthetic("szl-retrieval-bench/stdout");
const http = () => synthetic("retrieval-bench/sparse-run");
const inputs = () => synthetic("retrieval-bench/inputs");
const BM25 = contextWith({ top_k: 10, k1: 1.5, b: 0.75 });

Deno.test("the retrieval pair is CONSISTENT, under either kind of context", () => {
  const contextA = synthetic("szl-retrieval-bench/context");
  const unmarked = { contextA, contextB: synthetic("retrieval-bench/context") };
  for (const contexts of [unmarked, { context: BM25 }]) {
    const { verdict, lanes, said } = compare(stdout(), http(), { ...contexts, inputs: inputs() });
    assert.deepEqual([verdict, lanes], ["CONSISTENT", { bm25: "CONSISTENT" }]);
    assert.match(said, /mrr is over the whole ranking/);
    assert.doesNotMatch(said, /graded|queries averaged/);
  }
  const options = { contextB: unmarked.contextB, inputs: inputs() };
  const chain = synthetic("szl-retrieval-bench/bm25-chain");
  assert.equal(compare(chain, http(), options).verdict, "CONSISTENT");
  assert.deepEqual(adapted(stdout(), { context: contextA }).envelope.context, JSON.parse(contextA));
  refused(adapt(stdout(), { context: contextWith({ top_k: 5 }) }), /top_k is 5/);
});

Deno.test("adapt() reads retrieval scores from the receipt, not from the lane objects", () => {
  const text = edited(stdout(), ({ bm25 }) => bm25.aggregate["ndcg@10"] = 0.99);
  const { envelope, warnings } = adapted(text, { context: BM25 });
  assert.equal(envelope.results[0].metrics["ndcg@10"], 0.8549);
  assert.match(warnings.join(), /unhashed scores printed for bm25 differ/);
});

Deno.test("graded judgements give a warning, which a marked envelope keeps", async () => {
  const graded = edited(inputs(), ({ qrels }) => qrels["9"].d1 = 2);
  const hash = await python(
    `import hashlib, json, sys
print(hashlib.sha256(json.dumps(json.load(sys.stdin)["qrels"], sort_keys=True).encode()).hexdigest())`,
    graded,
  );
  const run = edited(http(), (response) => response.qrels_hash = hash.trim());
  const options = { context: BM25, inputs: graded }, { text, warnings } = adapted(run, options);
  assert.match(warnings.join(), /graded/);
  assert.match(verify(text).notes.join(), /graded/);
  assert.match(compare(run, run, options).said, /graded/);
  // The other harness ran on the 0/1 grades, which its fingerprint shows.
  assert.equal(compare(stdout(), run, options).verdict, "INVALID");
  assert.doesNotMatch(
    adapted(run, { ...options, metrics: ["recall@10"] }).warnings.join(),
    /graded/,
  );
});

Deno.test("the engine pair agrees on vllm, differs on llama.cpp, and omits throughput", () => {
  for (
    const sides of [[engine(), frontier()], [adapted(engine()).text, adapted(frontier()).text]]
  ) {
    const { verdict, lanes, said } = compare(...sides);
    assert.equal(verdict, "DIVERGENT");
    assert.deepEqual(lanes, { llamacpp: "DIVERGENT", vllm: "CONSISTENT" });
    for (const [metric, side] of [["tok_per_s.p50", "A"], ["mean_throughput_tok_s", "B"]]) {
      assert.ok(
        said.includes(`"vllm / ${metric}","reason":"only in ${side}: not the same quantity`),
        metric,
      );
    }
    assert.match(said, /No hash of frontier-bench covers these measurements/);
    assert.match(said, /SGLANG_ENDPOINT not set/);
  }
});

Deno.test("one shared context does not hide that two runs used different models", () => {
  const { parameters } = adapted(engine()).envelope.context;
  assert.deepEqual(parameters, { model: "synthetic/tiny-1b", max_tokens: 4 });
  const other = synthetic("szl-engine-bench/stdout-unbound");
  assert.equal(compare(other, frontier()).verdict, "INCOMPARABLE");
  refused(adapt(engine(), { context: contextWith({ max_tokens: 8 }) }), /max_tokens is 8/);
});

Deno.test("latencies that leave out failed requests are not compared", () => {
  const partial = edited(frontier(), ({ results, failure_summary }) => {
    Object.assign(results[4].summary, { n_failed: 1, n_success: 2 });
    Object.assign(failure_summary, { requests_failed: 1, requests_succeeded: 5 });
  });
  const { lanes, said } = compare(engine(), partial);
  assert.notEqual(lanes.vllm, "CONSISTENT");
  assert.match(said, /failed requests were left out/);
});

Deno.test("the quant pair is INCOMPARABLE, and two runs of one quant harness compare", () => {
  const bench = synthetic("szl-quant-bench/stdout-default");
  const replay = synthetic("quant-curve/gate-replay"), gate = synthetic("quant-curve/gate-receipt");
  for (const curve of [replay, gate]) {
    const { verdict, said } = compare(bench, curve);
    assert.equal(verdict, "INCOMPARABLE");
    assert.match(said, /rounding of logits.*quantized weights/);
  }
  for (const run of [bench, replay, gate]) assert.equal(compare(run, run).verdict, "CONSISTENT");
  assert.equal(compare(gate, edited(gate, (run) => run.retention = 0.5)).verdict, "DIVERGENT");
  assert.equal(compare(bench, synthetic("szl-quant-bench/stdout-input")).verdict, "INCOMPARABLE");
  const given = { context, inputs: JSON.stringify(load(replay).inputs) };
  assert.equal(compare(gate, replay, given).verdict, "CONSISTENT");
});

testWithShared("adapt() takes the latest plane receipt of each lane", () => {
  const golden = adapted(sample("quant-curve/golden-chain.excerpt")).envelope;
  assert.deepEqual(golden.results.map(({ metrics }) => metrics), [{ score: 0.422 }]);
  const [genesis, run] = ["000-genesis", "001-sparse-bm25-seed-v1"]
    .map((name) => sample(`retrieval-bench/receipts/${name}`));
  const chain = `[${genesis},${run}]`;
  const [blocked, bm25] = adapted(chain, { context: BM25 }).envelope.results;
  assert.deepEqual([blocked.state, bm25.lane], ["BLOCKED", "bm25"]);
  assert.equal(Object.keys(bm25.metrics).length, 12);
  refused(adapt(chain, { context: contextWith({ k1: 2, b: 0.75 }) }), /k1=2\.0/);
});

Deno.test("adapt() takes only the named metrics", () => {
  const { text, envelope } = adapted(engine(), { metrics: ["ttft_ms.p50"] });
  const metrics = envelope.results.map(({ metrics }) => metrics);
  assert.deepEqual(metrics, [{ "ttft_ms.p50": 105 }, { "ttft_ms.p50": 200 }]);
  assert.match(compare(text, text, {}).said, /not among the metrics named/);
  refused(adapt(engine(), { context, metrics: ["speed"] }), /no metric speed/);
  refused(adapt(engine(), { context, metrics: [] }), /no metric is named/);
});

Deno.test("an envelope must match its native record, but its binding may be reworded", () => {
  const edit = (change) => resealed(adapted(engine()).text, change);
  assert.ok(verify(edit(({ binding }) => binding.native = ["other words"]).text).valid);
  refused(edit(({ results }) => results[0].metrics["ttft_ms.p50"] = 1), /ttft_ms\.p50 is 1/);
  refused(edit(({ results }) => results.pop()), /results/);
  refused(edit(({ results }) => delete results[1].metrics["ttft_ms.p50"]), /ttft_ms\.p50/);
  refused(edit(({ context }) => context.parameters.model = "other"), /model is "other"/);
  refused(edit(({ context }) => delete context.parameters.model), /model is absent/);
  refused(edit(({ native_record }) => native_record.results[0].runs = 9), /result_sha256/);
});
