/**
 * The benchmark tools whose files are read as they are, in the order of detection. The names stand
 * apart from the readers, which verifying or comparing chains does not load.
 */
import { NEWER } from "../../core/edition.ts";
import type { Json } from "../../core/json/value.ts";
import { brief } from "../../core/json/writer.ts";
import { Refusal } from "../../core/refusal.ts";

export const TOOL_NAMES = [
  "hyperfine",
  "pytest-benchmark",
  "google-benchmark",
  "go-bench",
  "jmh",
  "deno-bench",
  "vllm-serving",
  "llama-bench",
  "criterion",
  "cargo-bench",
  "vitest",
  "pyperf",
  "benchmarkdotnet",
  "github-action-benchmark",
  "bencher",
  "trec_eval",
  "mteb",
  "lm-eval",
  "inspect",
  "promptfoo",
  "promptfoo-jsonl",
  "asv",
  "lighthouse",
  "k6",
  "k6-points",
  "jmeter",
  "locust",
  // Tables come last, as they detect the most.
  "jmh-csv",
  "hyperfine-csv",
  "benchmarkdotnet-csv",
  "csv",
  "jsonl",
  "json",
] as const;

export type ToolName = typeof TOOL_NAMES[number];

/** The tool that a stored document names at `path`. */
export function readToolName(name: Json | undefined, path: string): ToolName {
  const known = TOOL_NAMES.find((other) => other === name);
  if (known !== undefined) return known;
  throw new Refusal(
    `${path} must be the name of a known tool, but is ${brief(name)}`,
    `It may have been ${NEWER}.`,
  );
}
