/** The reader of every benchmark tool. */
import { TOOL_NAMES, type ToolName } from "./names.ts";
import { inspect } from "./scores/inspect.ts";
import { lmEval } from "./scores/lm_eval.ts";
import { mteb } from "./scores/mteb.ts";
import { promptfoo, promptfooLines } from "./scores/promptfoo.ts";
import { trecEval } from "./scores/trec_eval.ts";
import { asv } from "./suites/asv.ts";
import { bencher } from "./suites/bencher.ts";
import { benchmarkAction } from "./suites/benchmark_action.ts";
import { benchmarkDotNet } from "./suites/benchmarkdotnet.ts";
import { cargoBench } from "./suites/cargo_bench.ts";
import { criterion } from "./suites/criterion.ts";
import { pyperf } from "./suites/pyperf.ts";
import { vitest } from "./suites/vitest.ts";
import { benchmarkDotNetCsv } from "./tables/benchmarkdotnet_csv.ts";
import { csv } from "./tables/csv.ts";
import { hyperfineCsv } from "./tables/hyperfine_csv.ts";
import { jmhCsv } from "./tables/jmh_csv.ts";
import { json } from "./tables/json.ts";
import { jsonl } from "./tables/jsonl.ts";
import { denoBench } from "./timings/deno_bench.ts";
import { goBench } from "./timings/go_bench.ts";
import { googleBenchmark } from "./timings/google_benchmark.ts";
import { hyperfine } from "./timings/hyperfine.ts";
import { jmh } from "./timings/jmh.ts";
import { llamaBench } from "./timings/llama_bench.ts";
import { pytestBenchmark } from "./timings/pytest_benchmark.ts";
import { vllmServing } from "./timings/vllm_serving.ts";
import type { Tool } from "./tool.ts";
import { jmeter } from "./web/jmeter.ts";
import { k6, k6Points } from "./web/k6.ts";
import { lighthouse } from "./web/lighthouse.ts";
import { locust } from "./web/locust.ts";

const READERS: Tool[] = [
  denoBench,
  goBench,
  googleBenchmark,
  hyperfine,
  jmh,
  llamaBench,
  pytestBenchmark,
  vllmServing,
  asv,
  bencher,
  benchmarkAction,
  benchmarkDotNet,
  cargoBench,
  criterion,
  pyperf,
  vitest,
  inspect,
  lmEval,
  mteb,
  promptfoo,
  promptfooLines,
  trecEval,
  jmeter,
  k6,
  k6Points,
  lighthouse,
  locust,
  benchmarkDotNetCsv,
  csv,
  hyperfineCsv,
  jmhCsv,
  json,
  jsonl,
];

export function toolNamed(name: ToolName): Tool {
  return READERS.find((tool) => tool.name === name)!;
}

/** The first that detects a file takes it. */
export const TOOLS: readonly Tool[] = TOOL_NAMES.map(toolNamed);
