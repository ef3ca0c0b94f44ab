import assert from "node:assert/strict";
import { named } from "../../../core/measure/names.ts";
import { shared, testWithShared } from "../../support/mod.ts";
import { compare, read } from "../../support/scores.ts";

const data = (path: string) => shared(`tools/${path}`);
const trec = (...rows: string[]) =>
  rows.map((row) => row.replace(/(\S+) (\S+) /, (_, a, b) => `${a.padEnd(22)}\t${b}\t`)).join("\n");
const lmEval = (scores: object, rest: object = {}) =>
  JSON.stringify({ results: { t: scores }, versions: { t: 0 }, ...rest });

Deno.test("names for one quantity meet, and names that only look alike do not", () => {
  const groups = [
    ["ndcg_cut_10", "ndcg_at_10", "ndcg@10", "nDCG@10"],
    ["ndcg"],
    ["ndcg_cut_100"],
    ["map", "MAP"],
    ["map_cut_10", "map_at_10"],
    ["mAP_10"],
    ["P_10", "precision_at_10", "P@10"],
    ["p_10"],
    ["recip_rank", "mrr"],
    ["mrr_at_10"],
    ["success_5", "hit_rate_at_5"],
    ["acc", "Accuracy"],
    ["acc_norm"],
    ["ppl", "perplexity"],
    ["word_perplexity"],
  ].map((group) => new Set(group.map((written) => named(written).name)));
  for (const group of groups) assert.equal(group.size, 1, [...group].join());
  assert.equal(new Set(groups.flatMap((group) => [...group])).size, groups.length);
});

testWithShared("the trec_eval pair diverges on iprec_at_recall_0.60 alone", () => {
  const [a, b] = [data("trec_eval/v9.0.8-summary.txt"), data("trec_eval/v10.0-per-query.txt")];
  const [summary, full] = [read("trec_eval", a), read("trec_eval", b)];
  assert.equal(summary.value("all", "map"), 0.1785);
  assert.equal(summary.value("all", "iprec_at_recall_0.60"), 0.0822);
  assert.equal(full.value("all", "iprec_at_recall_0.60"), 0.0858);
  assert.equal(full.value("302", "ndcg@10"), 0.753);
  assert.deepEqual(full.metrics("302").filter((name) => /^(num_|relstring)/.test(name)), []);
  const { verdict, rows: [worst, ...rest] } = compare(a, b);
  assert.deepEqual([verdict, worst!.metric], ["DIVERGENT", "iprec_at_recall_0.60"]);
  assert.equal(worst!.delta.toFixed(3), "0.042");
  // Thirty shared rows, less the run's name and four counts.
  assert.deepEqual(rest.map((row) => row.verdict), Array(24).fill("CONSISTENT"));
});

Deno.test("field case 14: means over different queries are not compared", () => {
  const a = trec("map q1 1.0000", "map all 1.0000");
  const { verdict, rows, notCompared } = compare(a, trec("map q1 1", "map q2 0", "map all 0.5"));
  assert.equal(verdict, "INCOMPARABLE");
  assert.equal(rows.find((row) => row.lane === "q1")!.verdict, "CONSISTENT");
  assert.deepEqual(notCompared, [{ subject: "q2", reason: "only in B" }]);
  assert.equal(compare(a, trec("map q9 1", "map all 1")).differences[0]!.field, "queries (all)");
  assert.equal(compare(a, trec("num_q all 1", "map all 1")).verdict, "CONSISTENT");
  assert.equal(compare(a, trec("num_q all 2", "map all 1")).verdict, "INCOMPARABLE");
});

Deno.test("trec_eval reads version 8's names, parameters and a wrapper's opening lines", () => {
  const rows = ["gm_ap", "R-prec", "ircl_prn.0.10", "P10", "ndcg_1=3,2=9"];
  const run = read("trec_eval", "Results:\n" + trec(...rows.map((name) => `${name} all 0.5`)));
  assert.deepEqual(
    run.metrics("all"),
    ["Rprec", "gm_map", "iprec_at_recall_0.10", "ndcg_1=3,2=9", "precision@10"],
  );
});

Deno.test("trec_eval's NaN matters only in a headline measure", () => {
  const verdict = (text: string) => compare(text, text).verdict;
  assert.equal(verdict(trec("map all 0.5", "11pt_avg all -nan")), "CONSISTENT");
  assert.equal(verdict(trec("map all 0.5", "P_5 all -nan")), "INCOMPARABLE");
  assert.equal(verdict(trec("infAP all 0.5")), "CONSISTENT");
});

Deno.test("trec_eval fails on a broken line, and refuses a second run", () => {
  const broken = trec("map all 0.5", "P_5 all ");
  assert.match(read("trec_eval", broken).failed.get("(the whole run)")!, /line 2: "P_5 all"/);
  assert.equal(compare(broken, broken).verdict, "INCOMPARABLE");
  assert.throws(() => read("trec_eval", trec("map all 0.5", "map all 0.6")), /line 2: .*twice/);
});

testWithShared("MTEB's old and new layouts are read, and obscure NaNs are no nuisance", () => {
  const old = read("mteb", data("mteb/v1.7-BSARDRetrieval.json"));
  assert.equal(old.value("BSARDRetrieval/test", "ndcg@10"), 0.13733);
  assert.equal(old.metrics("BSARDRetrieval/test").length, 35);
  const text = data("mteb/v2.12-NanoArguAnaRetrieval.json"), run = read("mteb", text);
  for (const metric of ["main_score", "ndcg@10"]) {
    assert.equal(run.value("NanoArguAnaRetrieval/train", metric), 0.54867);
  }
  assert.equal(run.field("model"), undefined);
  assert.equal(compare(text, text).verdict, "CONSISTENT");
  const policy = { include: [{ metric: "nauc_*" }] };
  assert.equal(compare(text, text, { policy }).verdict, "INCOMPARABLE");
  assert.equal(compare(text, text.replace("8f4a98", "000000")).verdict, "INCOMPARABLE");
});

Deno.test("MTEB's nested old scores meet the flat new ones, subset by subset", () => {
  const scores = (spearman: number) => ({ cos_sim: { spearman } });
  const old = {
    mteb_dataset_name: "S",
    test: { de: scores(.5), fr: scores(.7), evaluation_time: 3 },
  };
  const subsets = [["de", 0.5], ["fr", 0.6]]
    .map(([hf_subset, cosine_spearman]) => ({ hf_subset, cosine_spearman, languages: [] }));
  const { rows } = compare(
    JSON.stringify(old),
    JSON.stringify({ task_name: "S", scores: { test: subsets } }),
  );
  assert.deepEqual(rows.map((row) => [row.lane, row.verdict]), [
    ["S/test/fr", "DIVERGENT"],
    ["S/test/de", "CONSISTENT"],
  ]);
});

testWithShared("the lm-eval OPT pair agrees on 11 metrics, with one-sided tasks counted", () => {
  const [a, b] = ["eleutherai", "stability"].map((name) => data(`lm-eval/opt-2.7b-${name}.json`));
  for (
    const [text, lanes, acc, perplexity] of [
      [a!, 65, 0.26791808873720135, 5.119486263101474],
      [b!, 10, 0.2687713310580205, 5.119857738610855],
    ] as const
  ) {
    const run = read("lm-eval", text);
    assert.deepEqual(
      [
        run.lanes.size,
        run.value("arc_challenge", "acc"),
        run.value("lambada_openai", "perplexity"),
      ],
      [lanes, acc, perplexity],
    );
    assert.equal(run.field("model"), "facebook/opt-2.7b");
  }
  const { verdict, rows, notCompared } = compare(a!, b!);
  assert.deepEqual([verdict, rows.length, notCompared.length], ["CONSISTENT", 11, 59 + 4]);
  assert.ok(rows.every(({ delta }) => Math.abs(delta) < 0.0032));
});

testWithShared("lm-eval 0.4 gives its scores and fields, and no count as a metric", () => {
  const run = read("lm-eval", data("lm-eval/v0.4.12-limit-2.json"));
  const { stderr, items, spread } = run.measure("arc_easy", "acc");
  assert.deepEqual(run.metrics("arc_easy"), ["acc", "acc_norm"]);
  assert.deepEqual([run.value("arc_easy", "acc"), stderr, items, spread], [0.5, 0.5, 2, undefined]);
  assert.equal(run.field("model"), "dummy");
  assert.deepEqual(
    ["dataset", "task_version", "few_shot", "limit"].map((name) => run.field(name, "arc_easy")),
    ["allenai/ai2_arc ARC-Easy test", "1", "0", "2"],
  );
});

Deno.test("field case 15: a stderr of N/A is unknown, and a limit must match", () => {
  const side = (acc: number, limit: number | null) =>
    lmEval({ "acc,none": acc, "acc_stderr,none": "N/A" }, { config: { limit } });
  assert.equal(read("lm-eval", side(0.8, 10)).measure("t", "acc").stderr, undefined);
  const limited = compare(side(0.8, 10), side(0.4, 10));
  assert.equal(limited.verdict, "DIVERGENT");
  assert.match(limited.rows[0]!.note!, /items 10/);
  const { verdict, cause } = compare(side(0.8, 10), side(0.8, null));
  assert.equal(verdict, "INCOMPARABLE");
  assert.match(cause, /limit.*10.*none/);
});

Deno.test("field case 16: a small gap agrees beside its stderr, unless the task changed", () => {
  const side = (acc: number, t: number) => lmEval({ acc, acc_stderr: 0.013 }, { versions: { t } });
  const same = compare(side(0.2679, 0), side(0.2688, 0));
  assert.equal(same.verdict, "CONSISTENT");
  assert.match(same.rows[0]!.note!, /stderr 0.013/);
  const { verdict, cause } = compare(side(0.2679, 0), side(0.2688, 1));
  assert.equal(verdict, "INCOMPARABLE");
  assert.match(cause, /task_version/);
});

Deno.test("lm-eval keeps filters, checkpoints and differently composed groups apart", () => {
  const filters = { "exact_match,strict-match": 0.1, "exact_match,none": 0.2 };
  assert.deepEqual(
    read("lm-eval", lmEval(filters)).metrics("t"),
    ["exact_match", "exact_match,strict-match"],
  );
  const verdict = (...rests: object[]) =>
    compare(lmEval(filters, rests[0]), lmEval(filters, rests[1])).verdict;
  const model = (model_args: unknown) => ({ config: { model_args } });
  const main = model("pretrained=m,revision=main");
  assert.equal(verdict(main, model({ pretrained: "m" })), "CONSISTENT");
  assert.equal(verdict(main, model("pretrained=m,revision=step1")), "INCOMPARABLE");
  const group = (...t: string[]) => ({ group_subtasks: { t } });
  assert.equal(verdict(group("x", "y"), group("y", "x")), "CONSISTENT");
  assert.equal(verdict(group("x", "y"), group("x")), "INCOMPARABLE");
});

Deno.test("lm-eval never agrees on a task without a score", () => {
  for (const scores of [{}, { "bypass,none": 999 }, { acc: "N/A" }, { acc: 0, sample_len: 0 }]) {
    const text = JSON.stringify({ results: { t: scores, u: { acc: 1 } }, versions: {} });
    assert.equal(compare(text, text).verdict, "INCOMPARABLE", text);
  }
});
