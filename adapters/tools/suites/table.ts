/** The benchmark suites of Rust, .NET, JavaScript and Python, and the formats that collect them. */
import type { Tool } from "../tool.ts";
import { bencher } from "./bencher.ts";
import { benchmarkAction } from "./benchmark_action.ts";
import { benchmarkDotNet } from "./benchmarkdotnet.ts";
import { cargoBench } from "./cargo_bench.ts";
import { criterion } from "./criterion.ts";
import { pyperf } from "./pyperf.ts";
import { vitest } from "./vitest.ts";

export const SUITE_TOOLS: readonly Tool[] = [
  criterion,
  cargoBench,
  vitest,
  pyperf,
  benchmarkDotNet,
  benchmarkAction,
  bencher,
].map((tool) => ({ ...tool, detect: (file) => file.edition >= 2 && tool.detect(file) }));
