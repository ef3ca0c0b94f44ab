import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { adviceFor } from "../../../adapters/tools/advice.ts";
import { decodeText } from "../../../adapters/tools/parse.ts";
import { example, ROOT, shared, testWithShared } from "../../support/mod.ts";

Deno.test("console output and other formats are named", () => {
  const signs = [
    ["hyperfine", "Benchmark 1: ls\n  Time (\x1b[1mmean\x1b[0m ± σ):   1.0 ms ±   0.1 ms"],
    ["pytest-benchmark", "------ benchmark: 2 tests ------\n"],
    ["Google Benchmark", "-----\nBenchmark      Time       CPU   Iterations\n"],
    ["lm-evaluation", "|  Tasks |Version|Filter|n-shot|\n"],
    ["JMH", "Benchmark   (size)   Mode  Cnt  Score   Error  Units\n"],
    ["BenchmarkDotNet", "| Method | N  | Mean     | Error |\n"],
    ["benchstat", "goos: linux\n   │   sec/op    │   sec/op     vs base  │\n"],
    ["vitest", "     name            hz     min     max    mean     p75\n"],
    ["pyperf", "a: Mean +- std dev: 84.2 ns +- 16.1 ns\n"],
    ["k6", "    http_req_duration..........: avg=21ms min=20ms\n"],
    ["JMeter's console", "summary =     40 in 00:00:02 =   20.0/s Avg:    21\n"],
    ["JMeter's log as XML", '<?xml version="1.0"?>\n<testResults version="1.2">'],
    ["Locust", "Type     Name      # reqs      # fails |    Avg\n"],
    ["asv", "[50.00%] ··· b.time_sort    18.0±0.3μs\n"],
    ["Lighthouse", "<!doctype html>\n<html><head><title>Lighthouse Report</title>"],
    ["Lighthouse's JSON, cut short", '{"lighthouseVersion": "13.0.0", "audits": {'],
    ["Criterion", '{"sampling_mode":"Linear","iters":[1.0]}'],
    ["TREC run", "301 Q0 FR940202 104 2.12 STANDARD\n"],
    ["JUnit", '<?xml version="1.0"?>\n<testsuites>'],
    ["HTML", "\n<!DOCTYPE html>\n<html><body><svg >"],
    ["PDF", "%PDF-1.7\n"],
    ["picture", decodeText(Deno.readFileSync(`${ROOT}/docs/screenshot.png`))],
    ["compressed", decodeText(gzipSync("{}"))],
    ["LFS", "version https://git-lfs.github.com/spec/v1\n"],
  ];
  for (const [what, text] of signs) assert.match(adviceFor(text)?.what ?? "", new RegExp(what));
});

Deno.test("prose and damaged evidence get no advice", () => {
  for (const text of ["", "hello", "lane,value\n", '{"self_hash": "0", "real_time": 1,']) {
    assert.equal(adviceFor(text), undefined);
  }
  assert.equal(adviceFor(example("old.csv")), undefined);
});

testWithShared(
  "a tool's JSON is named when it is cut short or printed into, and not when whole",
  () => {
    const files = {
      hyperfine: "hyperfine/v1-two-commands",
      "pytest-benchmark": "pytest-benchmark/cachew-py3.12",
      "Google Benchmark": "google-benchmark/v1.5-repetitions",
      JMH: "jmh/v1.36-params",
      "llama-bench": "llama-bench/epyc-nps1",
      vLLM: "vllm-serving/llama8b-run1",
      BenchmarkDotNet: "benchmarkdotnet/full",
      vitest: "vitest/before",
      pyperf: "pyperf/before",
      MTEB: "mteb/v2.12-NanoArguAnaRetrieval",
      "lm-evaluation-harness": "lm-eval/v0.4.12-limit-2",
    };
    for (const [tool, path] of Object.entries(files)) {
      const text = shared(`tools/${path}.json`), half = text.indexOf(",", text.length / 2);
      assert.equal(adviceFor(text), undefined, tool);
      assert.equal(adviceFor(text.slice(0, half))?.what, `${tool}'s JSON, cut short`);
      assert.match(
        adviceFor(text.replace(/[\]}]\s*$/, "\nhello\n$&")).what,
        /printed into it/,
        tool,
      );
    }
  },
);
