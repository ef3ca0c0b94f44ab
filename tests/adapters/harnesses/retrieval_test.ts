import assert from "node:assert/strict";
import {
  adapt,
  crosscheck,
  fastapiRetrieval,
  seal,
  stdlibRetrieval,
  verify,
} from "../../../mod.ts";
import { accepted, chain, edit, PYTHON, refused, resealed } from "../../support/chains.ts";
import { example, python, testWithPython } from "../../support/mod.ts";

const NATIVE = example("native-chain");
const HTTP = ["http-run", "http-context", "http-inputs"].map(example);
const [RUN, CONTEXT, INPUTS] = HTTP;
const LEGACY = edit(RUN, /"query_hash":"\w+",/, "");
const envelope = (result) => JSON.parse(accepted(result).text)[0];

testWithPython("both adapters give the envelopes that Python builds from the format", async () => {
  const terminals = await python(
    `${PYTHON}
native, run, legacy, context = map(json.loads, json.load(sys.stdin))
def show(metrics, **members):
    metrics = {name: metrics[name] for name in ("ndcg@10", "recall@10")}
    members["results"] = [{"state": "MEASURED", "lane": "bm25", "metrics": metrics}]
    print(reseal([members])[0]["chain_hash"])
last = native[-1]["run"]
show(last["result"]["aggregate"], harness="stdlib-retrieval", context=last["context"],
     native_schema="ReceiptChain.self_hash", native_chain=native)
limits = [
    "HTTP response has no native chain; matching hashes do not prove execution, accuracy, or identity",
    "Legacy HTTP response omits query_hash; query binding relies on captured request inputs"]
for response, state, count in ((run, "MATCHED", 1), (legacy, "UNVERIFIED_LEGACY", 2)):
    show(response["metrics"], harness="fastapi-retrieval", context=context, native_run=response,
         native_schema="RunReceipt (unchained HTTP response)", native_query_hash_state=state,
         context_assurance="CALLER_DECLARED_CAPTURE", native_limitations=limits[:count])`,
    JSON.stringify([NATIVE, RUN, LEGACY, CONTEXT]),
  );
  assert.deepEqual(
    [stdlibRetrieval(NATIVE), fastapiRetrieval(...HTTP), fastapiRetrieval(LEGACY, CONTEXT, INPUTS)]
      .map((result) => accepted(verify(result.text)).terminal),
    terminals.trimEnd().split("\n"),
  );
});

Deno.test("adapt() detects the producer, and refuses what it does not know", () => {
  assert.equal(envelope(adapt(NATIVE)).harness, "stdlib-retrieval");
  const given = { context: CONTEXT, inputs: INPUTS };
  assert.equal(envelope(adapt(RUN, given)).harness, "fastapi-retrieval");
  refused(adapt(example("a")), "already an envelope");
  refused(adapt(chain(["1"], "plane").text), "no adapter");
  refused(adapt('{"a":1}'), "known producer");
  refused(adapt(NATIVE, { as: "other" }), '"other"');
});

Deno.test("the adapters take the named metrics, and refuse a missing one", () => {
  const named = envelope(fastapiRetrieval(...HTTP, { metrics: ["mrr@1"] }));
  assert.deepEqual(named.results[0].metrics, { "mrr@1": 0.75 });
  refused(fastapiRetrieval(...HTTP, { metrics: ["ndcg@99"] }), "ndcg@99");
  refused(stdlibRetrieval(NATIVE, undefined, { metrics: ["constructor"] }), "constructor");
  refused(stdlibRetrieval(NATIVE, undefined, { metrics: [] }), "no metric");
});

Deno.test("stdlibRetrieval() refuses a broken chain, another context and another run", () => {
  refused(stdlibRetrieval(edit(NATIVE, "0.8549", "0.9")), "payload tampered at receipt 0");
  refused(stdlibRetrieval(NATIVE, CONTEXT), "context.source.");
  const { run } = JSON.parse(NATIVE).at(-1);
  for (const [key, value] of [["state", "FAILED"], ["lane", "dense"], ["k", 5]]) {
    const payload = { run: { ...run, result: { ...run.result, [key]: value } } };
    refused(stdlibRetrieval(seal(payload, { append: NATIVE }).text), `run.result.${key}`);
  }
});

Deno.test("fastapiRetrieval() names each member that does not match", () => {
  const other = `"${"f".repeat(64)}"`;
  for (
    const [part, from, to, field] of [
      [0, '"MEASURED"', '"FAILED"', "status"],
      [0, '"sparse_bm25"', '"dense"', "lane"],
      [0, /(?<="dataset_hash":)"\w+"/, other, "dataset_hash"],
      [0, /(?<="qrels_hash":)"\w+"/, other, "qrels_hash"],
      [0, /(?<="query_hash":)"\w+"/, other, "query_hash"],
      [0, /(?<="query_hash":)"\w+"/, "null", "query_hash"],
      [0, '"recall@10":1.0', '"recall@10":1', "result_hash"],
      [0, "k1=1.5", "k1=1.2", "model_revision"],
      [0, '"top_k":10', '"top_k":10.0', "config.top_k"],
      [1, '"k1": 1.5', '"k1": 1.2', "model_revision"],
      [1, '"Linux-synthetic"', '" "', "context.machine.os"],
      [2, "Zürich", "Bern", "context.input_hashes.corpus"],
      [2, "café prices", "tea prices", "context.input_hashes.queries"],
      [2, '"d3": 0', '"d3": 1', "context.input_hashes.qrels"],
    ]
  ) refused(fastapiRetrieval(...HTTP.with(part, edit(HTTP[part], from, to))), field);
});

Deno.test("an envelope resealed against its native record is INVALID", () => {
  const a = example("a"), b = example("b");
  for (const text of [a, b]) accepted(verify(resealed(text, /^\{/, '{"note":1,')));
  for (
    const [text, from, to, cause] of [
      [a, /(?<="results":.*"ndcg@10":)0\.8549/, "0.9", /ndcg@10 is 0\.9.*0\.8549/],
      [a, /"ndcg@10":0\.8549/g, '"ndcg@10":0.9', /native chain: payload tampered/],
      [a, "Linux-synthetic", "Other", /context\.machine\.os/],
      [a, '"native_chain"', '"native_other"', /native chain/],
      [b, /(?<="results":.*"recall@10":)1\.0/, "1", /recall@10 is 1, .*1\.0/],
      [b, /"recall@10":1\.0/g, '"recall@10":0.5', /result_hash/],
      [b, '"top_k":10', '"top_k":5', /top_k/],
      [b, '"MATCHED"', '"UNVERIFIED_LEGACY"', /native_query_hash_state/],
    ]
  ) {
    const forged = resealed(text, from, to);
    refused(verify(forged), cause);
    refused(crosscheck(a, forged), cause);
  }
});

Deno.test("verify() says what it could not check inside an envelope", () => {
  const notes = (text) => accepted(verify(text)).notes.join("\n");
  assert.match(notes(example("b")), /inputs.*not recomputed/);
  assert.match(notes(seal({ native_schema: "other" }).text), /unknown adapter/);
  assert.match(notes(seal({ harness: "stdlib-retrieval" }).text), /no native record/);
});

Deno.test("crosscheck() takes a native chain with a context, and says how to adapt others", () => {
  const direct = JSON.parse(crosscheck(NATIVE, example("b")).text);
  assert.deepEqual([direct.verdict, direct.a_terminal], ["CONSISTENT", adapt(NATIVE).terminal]);
  const { hint } = refused(crosscheck(NATIVE, RUN), /^chain B: .*adapted first/);
  assert.match(hint, /adapt .*--context .*--inputs/);
});
