import assert from "node:assert/strict";
import { adapt, canonical, verify } from "../../../mod.ts";
import {
  adapted,
  context,
  corruptions,
  edited,
  hashOf,
  load,
  receiptOf,
  refused,
  sample,
} from "../../support/harnesses.ts";
import { shared, testWithShared } from "../../support/mod.ts";

const ALL = /^/;

/** For each sample with a hash: the paths that a hash covers, and whether measurements are. */
const COVERED = {
  "retrieval-bench/receipts/000-genesis": [ALL],
  "retrieval-bench/receipts/001-sparse-bm25-seed-v1": [ALL],
  "retrieval-bench/golden-chain.excerpt": [ALL],
  "retrieval-bench/scifact-run-legacy.excerpt": [/^(metrics|result_hash)/, true],
  "retrieval-bench/sparse-run.synthetic": [/^(metrics|result_hash)/, true],
  "szl-retrieval-bench/bm25-chain.synthetic": [ALL],
  "szl-retrieval-bench/stdout.synthetic": [/^comparison/, true],
  "szl-engine-bench/examples/comparison.synthetic": [undefined, false],
  "szl-engine-bench/manifest.synthetic": [undefined, false],
  "szl-engine-bench/stdout-bound.synthetic": [/^(?!chain_valid)/, true],
  "szl-engine-bench/stdout-unbound.synthetic": [/^(?!chain_valid)/, true],
  "frontier-bench/receipts/000-genesis": [ALL],
  "frontier-bench/golden-chain.excerpt": [ALL],
  "frontier-bench/mock-workload": [/^prompts|content_sha256/, false],
  "frontier-bench/workload.synthetic": [/^prompts|content_sha256/, false],
  "frontier-bench/raw-run.synthetic": [/^run_contract|contract_sha256|model(_revision)?$/, false],
  "frontier-bench/001-v3-hmac.synthetic": [ALL],
  "szl-quant-bench/stdout-default.synthetic": [/^(?!chain_valid)/, true],
  "szl-quant-bench/stdout-input.synthetic": [/^(?!chain_valid)/, true],
  "quant-curve/receipts/000-genesis": [ALL],
  "quant-curve/golden-chain.excerpt": [ALL],
  "quant-curve/001-measured.synthetic": [ALL],
  "quant-curve/gate-replay.synthetic": [ALL, true],
  "quant-curve/gate-receipt.synthetic": [undefined, false],
};

/** A sample, after the genesis receipt if it follows one. */
function whole(name) {
  if (!name.includes("/001-")) return sample(name);
  return `[${sample(`${name.split("/")[0]}/receipts/000-genesis`)},${sample(name)}]`;
}

testWithShared("verify() gives every harness sample the hash that its README lists", () => {
  const rows = [...shared("harnesses/README.md").matchAll(/^\| `(\S+)\.json`.*`(\w{64})` \|$/gm)];
  const verified = [];
  for (const [, name, hash] of rows) {
    if (name.includes("/fixtures/")) {
      assert.equal(canonical(sample(name), "spaced-ascii").hash, hash, name);
      continue;
    }
    const result = verify(whole(name));
    assert.equal(result.hash, hash, `${name}: ${result.reason}`);
    assert.equal(result.measurementsHashed, COVERED[name][1], name);
    verified.push(name);
  }
  assert.deepEqual(verified.toSorted(), Object.keys(COVERED).toSorted());
});

for (const [name, [covered]] of Object.entries(COVERED)) {
  if (covered === undefined) continue;
  testWithShared(`verify() refuses ${name} with each hashed value corrupted in turn`, () => {
    assert.ok(verify(edited(whole(name), () => {})).valid);
    const cases = [...corruptions(whole(name))].filter(([path]) => covered.test(path));
    assert.ok(cases.length > 2);
    for (const [path, text] of cases) assert.equal(verify(text).valid, false, path);
  });
}

Deno.test("verify() refuses an engine result that is edited, dropped or repeated", () => {
  const edit = (change) =>
    verify(edited(sample("szl-engine-bench/stdout-bound.synthetic"), change));
  refused(edit(({ results }) => results[0].ttft_ms.p50 = 1), /result_sha256\.vllm/);
  refused(edit(({ results }) => results.pop()), /engines of run\.states/);
  refused(edit(({ results }) => results.push(results[0])), /"vllm" twice/);
});

Deno.test("verify() checks an engine result's inner hashes under a new receipt", () => {
  const rehashed = (change) =>
    verify(edited(sample("szl-engine-bench/stdout-bound.synthetic"), (output) => {
      const { run } = output.receipt;
      change(output.results[1], run);
      run.result_sha256.llamacpp = hashOf(output.results[1]);
      output.receipt = receiptOf(run);
    }));
  const other = "ab".repeat(32);
  assert.ok(rehashed(() => {}).valid);
  refused(rehashed((result) => result.run_samples[0].itl_gaps_ms[0] = 1), /\[0\]\.itl_gaps_sha256/);
  refused(rehashed((result) => result.itl_gaps_sha256 = other), /llamacpp\.itl_gaps_sha256/);
  refused(rehashed((_, run) => run.itl_gaps_sha256.vllm = other), /run\.itl_gaps_sha256/);
  refused(rehashed((_, run) => run.itl_run_gaps_sha256.vllm[1] = other), /itl_run_gaps/);
  refused(rehashed((result) => result.run_samples[2].request_sha256 = other), /request_sha256/);
  for (const part of ["manifest", "subject", "workload", "hardware"]) {
    refused(rehashed(({ binding }) => binding[`${part}_sha256`] = other), new RegExp(part));
  }
});

Deno.test("adapt() recomputes the hashes of the inputs that it is given", () => {
  const gateInputs = JSON.stringify(load(sample("quant-curve/gate-replay.synthetic")).inputs);
  const cases = [
    ["szl-engine-bench/stdout-bound", sample("szl-engine-bench/manifest.synthetic"), /^subject/],
    ["frontier-bench/raw-run", sample("frontier-bench/workload.synthetic"), /^prompts/],
    ["szl-quant-bench/stdout-input", sample("szl-quant-bench/input.synthetic"), /^logits/],
    ["quant-curve/gate-receipt", gateInputs, ALL],
  ];
  for (const [name, inputs, covered] of cases) {
    const record = sample(`${name}.synthetic`);
    adapted(record, { inputs });
    for (const [path, wrong] of corruptions(inputs)) {
      if (covered.test(path)) refused(adapt(record, { context, inputs: wrong }), /sha256|_hash/);
    }
  }
  const raised = edited(sample("quant-curve/gate-receipt.synthetic"), (gate) => gate.retention = 1);
  refused(adapt(raised, { context, inputs: gateInputs }), /retention is 1, but the inputs give/);
});

testWithShared("verify() checks the v3 MAC with a key, and says it is unchecked without", () => {
  const chain = whole("frontier-bench/001-v3-hmac.synthetic");
  const macKey = Uint8Array.from({ length: 32 }, (_, at) => at).toHex(), wrong = "ab".repeat(32);
  assert.match(verify(chain).notes.join(), /MAC is unchecked/);
  assert.match(verify(chain, { macKey }).notes.join(), /matches the given key/);
  refused(verify(chain, { macKey: wrong }), /auth\.mac does not match/);
  refused(adapt(chain, { context, macKey: wrong }), /auth\.mac does not match/);
  refused(verify(whole("quant-curve/001-measured.synthetic"), { macKey }), /has no MAC/);
  const { results } = adapted(chain, { macKey }).envelope;
  assert.deepEqual(results.map(({ state }) => state), ["BLOCKED", "UNMAPPED"]);
});

testWithShared("verify() says what is unchecked, and what measures nothing", () => {
  const notes = (name) => verify(sample(`${name}.synthetic`)).notes.join();
  assert.match(notes("frontier-bench/raw-run"), /No hash.*the engines' results/);
  assert.match(notes("quant-curve/gate-receipt"), /inputs_hash was not recomputed/);
  for (const name of ["szl-engine-bench/manifest", "frontier-bench/workload"]) {
    assert.match(notes(name), /measures nothing/);
    refused(adapt(sample(`${name}.synthetic`), { context }), /measures nothing/);
  }
  refused(verify(sample("retrieval-bench/site/results")), /not a verifiable chain/);
});

Deno.test("verify() takes an HTTP response of any lane and status, and a list of them", () => {
  const run = sample("retrieval-bench/sparse-run.synthetic");
  assert.ok(verify(edited(run, (response) => response.lane = "dense")).measurementsHashed);
  const blocked = { ...load(run), status: "BLOCKED", metrics: null, result_hash: null };
  const result = verify(JSON.stringify(blocked));
  assert.deepEqual([result.hash, result.measurementsHashed], [hashOf(blocked), false]);
  refused(verify(edited(run, (response) => response.status = "BLOCKED")), /metrics must be null/);
  const list = JSON.stringify({ receipts: [blocked, load(run)] });
  assert.ok(verify(list).valid);
  refused(verify(edited(list, ({ receipts }) => receipts[1].metrics.extra = 1)), /receipts\[1\]/);
});

Deno.test("verify() refuses a run that printed no receipt, and gives its reason", () => {
  const stopped = { state: "BLOCKED", reason: "no input" };
  for (const output of [{ ...stopped, chain: [] }, { bm25: stopped, comparison: stopped }]) {
    refused(verify(JSON.stringify({ ...output, chain_valid: false })), /no receipt.*no input/);
  }
});
