import assert from "node:assert/strict";
import { bundle, canonical, crosscheck, explain, stdlibRetrieval, verify } from "../../mod.ts";
import { accepted, edit, measured, refused, sha } from "../support/chains.ts";
import { cli, example, examplePath, python, testWithPython } from "../support/mod.ts";

const A = measured({ x: { score: 100 } }), B = measured({ x: { score: 90 } });

/** A bundle edited and given a fresh outer hash, as a careful forger would. */
function rehashed(text, from, to) {
  const body = edit(canonical(text).text.replace(/^\{"hash":"\w+",/, "{"), from, to);
  return `{"hash":"${sha(canonical(body).text)}",${body.slice(1)}`;
}

Deno.test("bundle() holds the receipt that crosscheck() gives, and verifies", () => {
  const made = accepted(bundle(A, B, { tolerance: "0.0" }));
  assert.equal(
    JSON.parse(made.text).receipt.dual_receipt,
    crosscheck(A, B, { tolerance: "0.0" }).hash,
  );
  const { kind, verdict } = accepted(verify(made.text, { expect: made.hash }));
  assert.deepEqual([kind, verdict], ["bundle", "DIVERGENT"]);
});

Deno.test("bundle() refuses a side that is INVALID", () => {
  refused(
    bundle(A, edit(B, '"score": 90', '"score": 99')),
    "chain B: payload tampered at receipt 0",
  );
});

Deno.test("verify() recomputes all of a bundle", () => {
  const { text } = bundle(A, B);
  refused(verify(edit(text, "DIVERGENT", "CONSISTENT")), "hash is");
  refused(verify(rehashed(text, /DIVERGENT/g, "CONSISTENT")), /receipt\..*verdict/);
  refused(verify(rehashed(text, '"score":90', '"score":99')), "payload tampered");
  refused(verify(rehashed(text, '"tolerance":0.01', '"tolerance":0.5')), "receipt.");
  refused(verify(rehashed(text, /"sides":.*/, '"sides":[]}')), "two");
});

Deno.test("crosscheck() adapts native sides in one step, to the same receipt", () => {
  const options = { context: example("http-context"), inputs: example("http-inputs") };
  const direct = crosscheck(example("native-chain"), example("http-run"), options);
  assert.equal(direct.verdict, "CONSISTENT");
  assert.equal(direct.hash, crosscheck(example("a"), example("b")).hash);
  accepted(verify(accepted(bundle(example("native-chain"), example("http-run"), options)).text));
  refused(
    crosscheck(example("native-chain"), example("b"), { contextA: options.context }),
    "context.source",
  );
});

Deno.test("explain() warns of a context that no side took", () => {
  const { warnings } = explain(
    crosscheck(example("a"), example("b"), { context: example("http-context") }),
  );
  assert.match(warnings.join(), /was not used/);
});

Deno.test("the command's short path and the library give one receipt", async () => {
  const { stdout } = await cli([
    "crosscheck",
    examplePath("a"),
    examplePath("b"),
    "--format",
    "json",
  ]);
  assert.equal(stdout, crosscheck(example("a"), example("b")).text);
});

testWithPython("explain() names the queries that drive a divergence", async () => {
  const other = await python(
    `
import hashlib, json, sys
receipt = json.load(sys.stdin)[-1]
result = receipt["run"]["result"]
result["per_query"]["10"]["ndcg@10"] = 0.1197
result["aggregate"]["ndcg@10"] = 0.6549
del result["per_query"]["9"], receipt["self_hash"]
receipt["prev_hash"] = "0" * 64
text = json.dumps(receipt, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
print(json.dumps([{**receipt, "self_hash": hashlib.sha256(text.encode()).hexdigest()}]))
`,
    example("native-chain"),
  );
  const { notes } = explain(crosscheck(example("a"), accepted(stdlibRetrieval(other)).text));
  assert.equal(
    notes[0],
    "ndcg@10 in bm25: 1 of 3 shared queries differ, led by 10 (0.92 → 0.12); 1 query is only in A (9).",
  );
});
