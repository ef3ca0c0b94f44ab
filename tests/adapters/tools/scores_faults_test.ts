/** Failed, cut-short and unlike runs of the score tools. */
import assert from "node:assert/strict";
import { detectTool, readRun, toolFile } from "../../../adapters/tools/file.ts";
import { Remarks } from "../../../core/measure/remarks.ts";
import { shared, testWithShared } from "../../support/mod.ts";
import { compare, read } from "../../support/scores.ts";

const json = JSON.stringify;
const trec = (...rows) => rows.map((row) => row.replaceAll(" ", "\t") + "\n").join("");

function underEdition1(text) {
  const file = toolFile(text, 1);
  return readRun(detectTool(file), file, new Remarks());
}

Deno.test("trec_eval's output that is cut short fails, but not under edition 1", () => {
  const queries = trec("map 1 0.1000", "P_5 1 0.2000"), map = trec("map all 0.1000");
  for (
    const text of [queries, queries + map, map + "P_5\tall\t0.2"].map((t) => t.replace("\t", " \t"))
  ) {
    assert.deepEqual([...read("trec_eval", text).failed.keys()], ["all"]);
    assert.equal(underEdition1(text).failed.size, 0);
  }
  assert.equal(read("trec_eval", map + "P_5\tall\t0.2000").failed.size, 0);
  const policy = { ignore: [{ lane: "all" }] }, noSummary = queries.replace("\t", " \t");
  assert.equal(compare(noSummary, noSummary, { policy }).verdict, "CONSISTENT");
});

testWithShared("trec_eval's default output never agrees in silence when it is cut", () => {
  const text = shared("tools/trec_eval/v9.0.8-summary.txt");
  for (let end = text.indexOf("gm_map"); end < text.trimEnd().length; end++) {
    const { failed, remarks } = read("trec_eval", text.slice(0, end));
    assert.ok(failed.size > 0 || /cut short/.test([...remarks.warnings].join()), `at ${end}`);
  }
  const { warnings, notes } = read("trec_eval", text).remarks;
  assert.equal(warnings.size, 0);
  assert.match([...notes].join(), /trec_eval 10 rounds/);
});

Deno.test("trec_eval's judgements must match, and an nDCG with its own gains is compared", () => {
  const side = (relevant, ndcg) =>
    trec(`num_rel all ${relevant}`, "map all 0.2", `ndcg_1=1,2=3 all ${ndcg}`);
  assert.match(compare(side(14, 0.4), side(8, 0.4)).cause, /num_rel/);
  assert.equal(compare(side(14, 0.4), side(8, 0.4), { waive: ["num_rel"] }).verdict, "CONSISTENT");
  assert.equal(compare(side(8, 0.4), side(8, 0.6)).verdict, "DIVERGENT");
});

Deno.test("lines around trec_eval's output are skipped, and said to be", () => {
  const run = read("trec_eval", `Total queries 50\n${trec("map all 0.2")}real\t0m0.1s\n`);
  assert.deepEqual([[...run.lanes.keys()], run.failed.size], [["all"], 0]);
  assert.match([...run.remarks.warnings][0], /Skipped 2 lines/);
});

const lmEval = ({ task = {}, config = {}, ...rest } = {}) =>
  json({
    results: { t: { "acc,none": 0.5 } },
    versions: { t: 1 },
    configs: { t: { dataset_path: "json", doc_to_text: "Q", num_fewshot: 5, ...task } },
    config: { model_args: "pretrained=m", ...config },
    ...rest,
  });

Deno.test("lm-eval's weights, data and prompt must match", () => {
  const changes = {
    model_sha: (v) => ({ config: { model_sha: `${v}` } }),
    model_num_parameters: (v) => ({ config: { model_num_parameters: v } }),
    fewshot_seed: (v) => ({ config: { fewshot_seed: v } }),
    task_hash: (v) => ({ task_hashes: { t: `${v}` } }),
    dataset_size: (v) => ({ "n-samples": { t: { original: v, effective: v } } }),
    dataset_kwargs: (v) => ({ task: { dataset_kwargs: { data_files: `${v}.jsonl` } } }),
    prompt: (v) => ({ task: { description: `${v}` } }),
    generation_kwargs: (v) => ({ task: { generation_kwargs: { max_gen_toks: v } } }),
  };
  for (const [field, change] of Object.entries(changes)) {
    const [a, b] = [1, 2].map((value) => lmEval(change(value)));
    assert.equal(compare(a, b).verdict, "INCOMPARABLE", field);
    assert.equal(compare(a, b, { waive: [field] }).verdict, "CONSISTENT", field);
  }
});

Deno.test("what does not change an lm-eval experiment is no obstacle", () => {
  const pairs = [
    [{ task: { dataset_kwargs: { trust_remote_code: true }, target_delimiter: " " } }, {}],
    ["1f", "2e"].map((at) => ({ task: { doc_to_text: `<function f at 0x${at}>` } })),
    [1, 2].map((fewshot_seed) => ({ task: { num_fewshot: 0 }, config: { fewshot_seed } })),
    [-1, 5].map((model_num_parameters) => ({ config: { model_num_parameters } })),
    [1, 8].map((batch_size) => ({ config: { batch_size } })),
  ];
  for (const [a, b] of pairs) assert.equal(compare(lmEval(a), lmEval(b)).verdict, "CONSISTENT");
});

Deno.test("lm-eval declares its arguments, but none that may hold a credential", () => {
  const config = { model_args: "pretrained=m,dtype=half,token=s,api_key=s,base_url=s" };
  const { declared } = read("lm-eval", lmEval({ config })).remarks;
  assert.deepEqual([...declared.get("(the whole run)")], [["model_args.dtype", "half"]]);
});

Deno.test("lm-eval's lost or odd task fails alone, and a quoted score is read", () => {
  const text = lmEval({ results: { u: { "acc,none": "0.25" }, v: null } });
  const run = read("lm-eval", text);
  assert.deepEqual([run.value("u", "acc"), [...run.failed.keys()]], [0.25, ["v", "t"]]);
});

Deno.test("lm-eval's nested groups have a limit on their members", () => {
  const each = (entry) =>
    Object.fromEntries(Array.from({ length: 50_000 }, (_, n) => [`g${n}`, entry(n)]));
  const text = json({
    versions: {},
    results: each(() => ({ acc: 1 })),
    group_subtasks: each((n) => [`g${n + 1}`]),
  });
  assert.throws(() => read("lm-eval", text), /more than 1,000,000 members/);
});

const task = (task_name, scores = { test: [{ main_score: 0.5 }] }) => json({ task_name, scores });

Deno.test("an MTEB task without scores, or with an odd subset, fails alone", () => {
  const run = read("mteb", [task("A"), task("B", {}), task("C", { test: [null] })].join("\n"));
  assert.deepEqual([[...run.lanes.keys()], [...run.failed.keys()]], [["A/test"], ["B", "C/test"]]);
  assert.equal(underEdition1(task("A") + task("B", {})).failed.size, 0);
});

Deno.test("MTEB's model_meta.json names the model of the tasks that it is joined with", () => {
  const meta = (name) => json({ name, revision: "r", release_date: null });
  const joined = task("A") + task("B") + meta("m"), run = read("mteb", joined);
  assert.deepEqual([run.field("model"), run.lanes.size], ["m r", 2]);
  assert.equal(compare(joined, task("A") + meta("m")).verdict, "CONSISTENT");
  assert.equal(compare(joined, task("A") + meta("other")).verdict, "INCOMPARABLE");
  assert.throws(() => read("mteb", meta("m")), /holds no scores/);
});
