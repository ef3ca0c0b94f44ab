/** The tools that measure speed. */
import type { Tool } from "../tool.ts";
import { denoBench } from "./deno_bench.ts";
import { goBench } from "./go_bench.ts";
import { googleBenchmark } from "./google_benchmark.ts";
import { hyperfine } from "./hyperfine.ts";
import { jmh } from "./jmh.ts";
import { llamaBench } from "./llama_bench.ts";
import { pytestBenchmark } from "./pytest_benchmark.ts";
import { vllmServing } from "./vllm_serving.ts";

export const TIMING_TOOLS: readonly Tool[] = [
  hyperfine,
  pytestBenchmark,
  googleBenchmark,
  goBench,
  jmh,
  denoBench,
  vllmServing,
  llamaBench,
];
