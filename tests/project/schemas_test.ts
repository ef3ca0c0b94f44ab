import assert from "node:assert/strict";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import {
  adapt,
  bundle,
  crosscheck,
  historyChanges,
  seal,
  validateLeanBuildReceipt,
  verify,
  verifyFolder,
} from "../../mod.ts";
import { checkSummary } from "../../api/check.ts";
import { checkReceiptOf } from "../../core/check/receipt.ts";
import { additions } from "../../core/replay/corpus.ts";
import { Problem } from "../../server/problem.ts";
import * as served from "../../server/schemas.ts";
import {
  cli,
  example,
  examplePath,
  ROOT,
  shared,
  testWithShared,
  vectors,
} from "../support/mod.ts";
import { portAndOriginal } from "../support/replay.ts";
import { recording } from "../support/speed.ts";

const SCHEMAS = { ...served };

const FILES = [...Deno.readDirSync(join(ROOT, "schemas"))].map(({ name }) => name);
const load = (file) => JSON.parse(Deno.readTextFileSync(join(ROOT, "schemas", file)));
const ajv = new Ajv2020({ strict: true, schemas: FILES.map(load) });

function accepts(schema, document) {
  const value = typeof document === "string" ? JSON.parse(document) : document;
  assert.ok(ajv.validate(`${schema}.json`, value), `${schema}: ${ajv.errorsText()}`);
}

/** A copy of a document with the member at a dotted path replaced, or removed for `undefined`. */
function edited(text, path, value) {
  const document = JSON.parse(text), keys = path.split("."), last = keys.pop();
  keys.reduce((parent, key) => parent[key], document)[last] = value;
  return JSON.parse(JSON.stringify(document));
}

const dual = () => crosscheck(example("a"), example("b")).text;
const policy = () => Deno.readTextFileSync(join(ROOT, "examples/policy.json"));
const timings = () => [example("before.csv"), example("after.csv")];
const frozen = (name) => Deno.readTextFileSync(join(ROOT, `tests/frozen/${name}.synthetic.json`));
const HASH = "ab".repeat(32);

/** For each schema: a document that it accepts, and single edits that it must each reject. */
const CASES = {
  "adapted-envelope": [() => {
    const run = '{"results": [{"engine": "vllm", "status": "BLOCKED"}]}';
    return JSON.stringify(JSON.parse(adapt(run, { context: example("http-context") }).text)[0]);
  }, { "native_record": undefined, "binding.uncovered": "all", "chain_hash": undefined }],
  "context": [() => example("http-context"), {
    "machine.os": " ",
    "parameters": {},
    "input_hashes.qrels": HASH.toUpperCase(),
    "source.commit": "abc1234",
  }],
  "payload": [() => example("payload"), {
    "prev_hash": HASH,
    "context": undefined,
    "results.0.lane": "",
    "results.0.metrics": {},
  }],
  "envelope-chain": [() => example("a"), {
    "length": 0,
    "0.chain_hash": undefined,
    "0.context.machine": undefined,
    "0.results.0.metrics.ndcg@10": "0.8",
  }],
  "stdlib-chain": [() => example("native-chain"), { "0.self_hash": undefined, "0.prev_hash": "" }],
  "plane-chain": [() => JSON.stringify([{ prev_hash: "0".repeat(64), hash: HASH }]), {
    "0.hash": "ab",
    "0.prev_hash": undefined,
  }],
  "dual-receipt": [dual, {
    "verdict": "INVALID",
    "tolerance": -1,
    "reason": "no shared MEASURED lanes",
    "lanes": [],
    "lanes.0.deltas": undefined,
    "explanation": "",
  }],
  "invalid": [() => crosscheck("[]", "[]").text, { "verdict": "DIVERGENT", "reason": undefined }],
  "verification": [() => JSON.stringify(verify(example("a"))), {
    "valid": false,
    "terminal": undefined,
    "length": 0,
  }],
  "scifact-bundle": [() =>
    JSON.stringify({
      schema: "szl.crosscheck.native-scifact.v1",
      stdlib_chain: JSON.parse(example("a")),
      fastapi_chain: JSON.parse(example("b")),
      dual_report: JSON.parse(dual()),
      receipt: HASH,
    }), { "receipt": undefined, "fastapi_chain": [], "dual_report.honesty": "signed" }],
  "http-run": [() => example("http-run"), { "status": "BLOCKED", "query_hash": null }],
  "http-inputs": [() => example("http-inputs"), { "qrels": undefined, "corpus": [] }],
  "lean-target": [() => example("lean-target"), {
    "entrypoint": "Main.lean ",
    "declared_axioms": ["propext", "propext"],
    "extra": 1,
  }],
  "lean-harness": [() => example("lean-a"), {
    "completed_at": "2026-09-06T12:00:00",
    "exit_code": 0.5,
    "dependency_cone.declared_theorems": -1,
  }],
  "lean-details": [
    () => Deno.readTextFileSync(join(ROOT, "tests/frozen/lean-details.synthetic.json")),
    {
      "schema": "crosscheck.lean-details.v2",
      "sorries": ["Demo.helper", "Demo.helper"],
      "declared_theorems": undefined,
      "cone_size": 0,
      "statement": {},
      "statement.Nat": "ab",
    },
  ],
  "lean-receipt": [() => example("lean-receipt"), {
    "verdict": "VALID",
    "comparison.notes": ["note"],
    "harness_b.rebuilt": 1,
  }],
  "policy": [policy, {
    "tolerance": 0.01,
    "gate": "better",
    "require_all": "yes",
    "sides": { b: { scale: 1 } },
    "exit_codes": [{ accept: [1.5] }],
    "columns": { name: ["x"] },
    "defaults.timing": "-5%",
    "tolerances.0": { lane: "*" },
    "tolerances.0.absolute": "1%",
    "ignore.0.lanes": "x",
    "waive": "cpu",
    "aliases": { lanes: { x: " " } },
  }],
  "report": [() => crosscheck(timings(), { policy: policy() }).text, {
    "passed": undefined,
    "odd_one_out": "I",
    "inputs.length": 1,
    "policy.gate": undefined,
    "pairs": [],
    "pairs.0.rows.0": { lane: "x", metric: "y", verdict: "CONSISTENT" },
    "pairs.0.rows.1": { lane: "x", metric: "y", verdict: "INCOMPARABLE" },
    "pairs.0.rows.0.a.stddev": undefined,
    "pairs.0.rows.0.interval": [0],
  }],
  "replay": [() => crosscheck(portAndOriginal(), { tolerance: 1e-6 }).text, {
    "passed": undefined,
    "inputs.length": 1,
    "functions.0.status": "fine",
    "functions.0.counts.exact": -1,
    "functions.0.witnesses.0.sides.0.outcome.value": { $: "float", v: "big" },
  }],
  "replay-recording": [() => `[${portAndOriginal()[1].trim().replaceAll("\n", ",")}]`, {
    "length": 3,
    "0.side.language": "perl",
    "1.function.settings.compare": "invariant",
    "2.trials.0.outcome.kind": "threw",
    "2.trials.0.input": [1],
  }],
  "speed-recording": [() => recording("A", { x: [1, null] }), {
    "0.side": "C",
    "1.values.0": "1",
    "2.order": undefined,
    "length": 3,
  }],
  "replay-corpus": [() => {
    const entry = { function: "f", input: "[1]", from: "seed 7", protects: "another value" };
    return JSON.stringify([JSON.parse(seal(additions([], [entry])[0]).text)].flat());
  }, { "0.from": undefined, "0.versions": { sympy: 1 }, "0.expected": { kind: "returned" } }],
  "review-pack": [() => frozen("review-pack"), { "files": [], "omitted": [{ path: "x" }] }],
  "review-prompt": [() => JSON.stringify({ prompt: "Review this." }), { "prompt": undefined }],
  "review": [() => frozen("review"), {
    "advisory": "CONSISTENT",
    "findings.0.status": "confirmed",
    "runs.0.sides": [],
    "reply": undefined,
  }],
  "tool-envelope": [() => JSON.stringify(JSON.parse(adapt(example("before.csv")).text)[0]), {
    "results": [],
    "native_text": undefined,
    "native_sha256": "00",
    "chain_hash": undefined,
  }],
  "bundle": [() => bundle(example("a"), example("b")).text, {
    "hash": "00",
    "sides": [],
    "receipt.verdict": "INVALID",
  }],
  "signature": [() => Deno.readTextFileSync(join(ROOT, "tests/frozen/signature.synthetic.json")), {
    "payloadType": "application/json",
    "signatures": [],
    "signatures.0.sig": "not base64",
  }],
  "history": [() => `[${example("history.jsonl").trim().replaceAll("\n", ",")}]`, {
    "0.source": undefined,
    "0.time": "2026-01-01",
    "1.metrics": -1,
    "1.values.0": "1",
  }],
  "history-changes": [() => historyChanges(example("history.jsonl")).render("json"), {
    "changes.0.run": undefined,
    "changes.0.worse": "yes",
  }],
  "audit": [() => JSON.stringify(verifyFolder({ "a.json": example("a") })), {
    "passedOver": undefined,
    "documents.0.terminal": undefined,
  }],
  "settings": [
    () =>
      /^```json\n(.*?)^```$/ms.exec(
        Deno.readTextFileSync(join(ROOT, "docs/reference/check.md")),
      )[1],
    {
      "test": "npm test",
      "benchmark.command": undefined,
      "reviewer.provider": "other",
      "policy": 5,
    },
  ],
  "check": [() => JSON.stringify(JSON.parse(frozen("check-bundle")).receipt), {
    "parts.0.name": "style",
    "settings_changed": undefined,
  }],
  "check-summary": [
    () =>
      checkSummary(
        checkReceiptOf(
          [{ name: "speed", verdict: "INCOMPARABLE", passed: false, reason: "no" }],
          [],
        ),
        {},
      ),
    {
      "problems.0.fails": undefined,
      "parts.0.cause": undefined,
    },
  ],
  "accepted": [() => frozen("accepted"), { "accepted.0.kind": "all", "schema": undefined }],
  "problem": [() => new Problem(400, "The field a is missing.").reply.body, {
    "status": 200,
    "title": "",
    "detail": undefined,
  }],
};

Deno.test("every schema is named for its file, and has cases here", () => {
  for (const file of FILES) assert.equal(load(file).$id, file);
  const covered = ["common", ...Object.keys(CASES)].map((name) => `${name}.json`);
  assert.deepEqual(FILES.toSorted(), covered.toSorted());
});

Deno.test("the server lists every schema under its file's name", () => {
  const files = FILES.map((file) => [file.replace(/\.json$/, ""), load(file)]);
  assert.deepEqual(SCHEMAS, Object.fromEntries(files));
});

for (const [schema, [sample, edits]] of Object.entries(CASES)) {
  Deno.test(`${schema}.json accepts a document, and rejects each bad edit of it`, () => {
    const text = sample();
    accepts(schema, text);
    for (const [path, value] of Object.entries(edits)) {
      assert.equal(ajv.validate(`${schema}.json`, edited(text, path, value)), false, path);
    }
  });
}

Deno.test("the schemas accept the chains and answers of the crosscheck vectors", () => {
  for (const { a, b, tolerance, verdict, report } of vectors("crosscheck")) {
    const { text } = crosscheck(a, b, { tolerance });
    if (verdict === "INVALID") accepts("invalid", text);
    else {
      for (const chain of [a, b]) accepts("envelope-chain", chain);
      for (const receipt of [report, text]) accepts("dual-receipt", receipt);
    }
  }
});

Deno.test("the schemas accept the receipts and answers of the Lean vectors", () => {
  for (const { receipt, verdict } of vectors("lean")) {
    const { text } = validateLeanBuildReceipt(receipt);
    if (verdict === "INVALID") accepts("invalid", text);
    else for (const document of [receipt, text]) accepts("lean-receipt", document);
  }
});

Deno.test("envelope-chain.json accepts what seal() and adapt() write", () => {
  const given = { context: example("http-context"), inputs: example("http-inputs") };
  accepts("envelope-chain", seal(example("payload"), { append: seal({ note: "x" }).text }).text);
  accepts("envelope-chain", adapt(example("native-chain")).text);
  accepts("envelope-chain", adapt(example("http-run"), given).text);
});

Deno.test("the schemas accept reports and bundles of every kind of side and row", () => {
  const [old, fresh] = timings(), head = "lane,metric,value,unit\n";
  const cases = [
    [[old, old, adapt(fresh).text], {}],
    [[example("history.jsonl"), old], {}],
    [[example("a"), example("b"), old], { waive: ["absent"] }],
    [[`${head}x,t,NaN,s\ny,t,1,s`, `${head}x,t,1,s\ny,t,1,B`], {
      policy: { require: [{ lane: "z" }] },
    }],
  ];
  for (const [sides, options] of cases) {
    accepts("report", crosscheck(sides, options).text);
    accepts("bundle", bundle(sides, options).text);
  }
  accepts("bundle", bundle(portAndOriginal()).text);
  accepts("bundle", frozen("review-bundle"));
  accepts("verification", verify(frozen("review-bundle")));
  assert.equal(ajv.validate("bundle.json", edited(bundle(old, fresh).text, "sides.0", 1)), false);
});

Deno.test("the schemas accept what --format json prints", async () => {
  const json = async (...args) => (await cli([...args, "--format", "json"])).stdout;
  accepts("dual-receipt", await json("crosscheck", examplePath("a"), examplePath("b")));
  accepts("invalid", await json("crosscheck", examplePath("a"), examplePath("payload")));
  const records = ["lean-target", "lean-a", "lean-b"].map(examplePath);
  accepts("lean-receipt", await json("lean", "compare", ...records));
  const paths = ["a", "native-chain", "lean-receipt", "payload", "absent"].map(examplePath);
  const lines = (await json("verify", ...paths)).trimEnd().split("\n");
  assert.equal(lines.length, paths.length);
  for (const line of lines) accepts("verification", line);
});

testWithShared("the schemas accept the recorded SciFact run and real plane receipts", () => {
  const bundle = shared("scifact/crosscheck-native-scifact-20260905.json");
  accepts("scifact-bundle", bundle);
  accepts("verification", verify(bundle));
  accepts("stdlib-chain", JSON.parse(bundle).stdlib_chain[0].native_chain);
  accepts("http-run", JSON.parse(bundle).fastapi_chain[0].native_run);
  for (const name of ["000-genesis", "001-sparse-bm25-seed-v1"]) {
    accepts("plane-chain", shared(`harnesses/retrieval-bench/receipts/${name}.json`));
  }
});
