/** `vllm bench serve --save-result`, and `benchmark_serving.py` before it. */
import type { Edition } from "../../../core/edition.ts";
import type { JsonObject } from "../../../core/json/value.ts";
import type { Quantity, RunBuilder } from "../../../core/measure/run_builder.ts";
import type { Tool } from "../tool.ts";
import { append, type Configured, laneName, sweepLanes } from "./lanes.ts";
import { amount, count, firstRowHas, isAbsent, rows, scalar } from "./values.ts";
import { cost, declareMachine, rate } from "./vocabulary.ts";

interface Serving extends Configured {
  row: JsonObject;
  at: string;
  /** Where the file counts its requests. */
  sent: number | undefined;
}

const RATES = new Map<string, [string, Quantity]>([
  ["output_throughput", ["throughput", rate("tokens/s", true)]],
  ["request_throughput", ["request_throughput", rate("requests/s")]],
  ["request_goodput", ["request_goodput", rate("requests/s")]],
  ["request_goodput:", ["request_goodput", rate("requests/s")]],
  ["input_throughput", ["input_throughput", rate("tokens/s")]],
  ["total_token_throughput", ["total_token_throughput", rate("tokens/s")]],
]);

const LATENCY = /^((?:mean|median|p[\d.]+)_(?:ttft|tpot|itl|e2el))_ms$/;
const HEADLINE = /^(median|p99)_(ttft|tpot)$/;

/** Settings that only some versions or some runs have. */
const OPTIONAL = [
  "burstiness",
  "best_of",
  "use_beam_search",
  "ramp_up_strategy",
  "ramp_up_start_rps",
  "ramp_up_end_rps",
];

function metricOf(key: string, row: JsonObject): [string, Quantity] | undefined {
  // An embedding run generates no tokens.
  if (key === "request_throughput" && row.output_throughput === undefined) {
    return [key, rate("requests/s", true)];
  }
  const name = LATENCY.exec(key)?.[1];
  return name === undefined ? RATES.get(key) : [name, cost("ms", HEADLINE.test(name))];
}

/** Sampling varies the length of the output a little. A larger gap means a different workload. */
const OUTPUT_SLACK = 0.05;

/** The texts that are read as something else, or that differ in every run. The rest is metadata. */
const NOT_METADATA = /^(date|timestamp|model_id|backend|endpoint_type|request_rate)$/;

/** `num_prompts` is only the flag: a data set may hold fewer, and -1 asks for them all. */
function requestsSent(row: JsonObject, at: string, edition: Edition): number | undefined {
  if (edition < 2) return undefined;
  if (Array.isArray(row.errors) && row.errors.length > 0) return row.errors.length;
  if (isAbsent(row.failed) && row.num_prompts !== -1) return undefined;
  return count(row.completed, `${at}.completed`) + count(row.failed ?? 0, `${at}.failed`);
}

function serving([row, at]: [JsonObject, string], edition: Edition): Serving {
  const sent = requestsSent(row, at, edition);
  const name = laneName("serving", [
    ["request_rate", scalar(row.request_rate)?.replace("Infinity", "inf")],
    ["max_concurrency", scalar(row.max_concurrency)],
  ]);
  const settings = new Map([
    ["model", scalar(row.model_id)],
    ["backend", scalar(row.backend ?? row.endpoint_type)],
    ["num_prompts", scalar(isAbsent(row.num_prompts) ? undefined : sent ?? row.num_prompts)],
    // The file's only trace of the data set.
    ["total_input_tokens", scalar(row.total_input_tokens)],
  ]);
  for (const key of OPTIONAL) if (!isAbsent(row[key])) settings.set(key, scalar(row[key]));
  return { name, settings, row, at, sent };
}

/** The figures cover only the requests that succeeded, so losing the slow ones improves them. */
function failureOf({ row, at, sent: counted }: Serving): string | undefined {
  const completed = count(row.completed, `${at}.completed`);
  const sent = Math.max(
    counted ?? count(row.num_prompts ?? 0, `${at}.num_prompts`),
    completed + count(row.failed ?? 0, `${at}.failed`),
  );
  if (completed === 0) return "no request completed";
  return completed < sent ? `only ${completed} of ${sent} requests completed` : undefined;
}

function isOneToken({ row }: Serving): boolean {
  return scalar(row.total_output_tokens) === scalar(row.completed);
}

/** Appended runs may differ in their metadata or output length, which are not settings here. */
function warnOfPooling(run: RunBuilder, runs: Serving[]): void {
  const first = runs[0]!.row;
  for (const { row, at } of runs.slice(1)) {
    const tokens = [first, row].map((one) =>
      count(one.total_output_tokens ?? 0, `${at}.total_output_tokens`)
    );
    const keys = Object.keys(row).filter((key) =>
      typeof row[key] === "string" && row[key] !== first[key] && !/date|time/.test(key)
    );
    if (Math.min(...tokens) < 0.9 * Math.max(...tokens)) keys.push("total_output_tokens");
    for (const key of keys) {
      run.remarks.warnings.add(`Runs that differ in ${key} are taken as samples of one benchmark.`);
    }
  }
}

/** The amount of output, and what the user said of the run. */
function describe(run: RunBuilder, lane: string, runs: Serving[]): void {
  const first = runs[0]!.row;
  for (const [key, value] of Object.entries(first)) {
    if (typeof value === "string" && !NOT_METADATA.test(key)) run.declare(key, value, lane);
  }
  const isUncounted = ({ row, sent }: Serving): boolean =>
    row.num_prompts === -1 && isAbsent(row.failed) && sent === row.completed;
  if (runs.some(isUncounted)) {
    run.remarks.notes.add(
      "This vLLM file does not count its requests, so a failed one may not show.",
    );
  }
  const tokens = runs.map(({ row }) => Number(scalar(row.total_output_tokens)));
  if (!tokens.every(Number.isFinite)) return;
  if (tokens.includes(0) && first.output_throughput !== undefined) {
    run.fail(lane, "no token was generated");
  }
  const mean = tokens.reduce((sum, own) => sum + own) / tokens.length;
  run.amount("total_output_tokens", Math.round(mean), OUTPUT_SLACK, "timing", lane);
}

function readLane(run: RunBuilder, lane: string, runs: Serving[]): void {
  const failure = runs.map(failureOf).find((reason) => reason !== undefined);
  if (failure !== undefined) return run.fail(lane, failure);
  const series = new Map<string, number[]>(), quantities = new Map<string, Quantity>();
  for (const { row, at } of runs) {
    for (const key of Object.keys(row)) {
      const [metric, quantity] = metricOf(key, row) ?? [];
      if (metric === undefined || (row[key] === null && !quantity!.headline)) continue;
      quantities.set(metric, quantity!);
      append(series, metric, amount(row[key], `${at}.${key}`));
    }
  }
  for (const [metric, samples] of series) {
    const quantity = quantities.get(metric)!;
    // vLLM writes 0 for a latency that it never saw.
    if (run.edition < 2 || quantity.unit !== "ms" || !samples.includes(0)) {
      run.add(lane, metric, quantity, { samples });
    } else if (/_(tpot|itl)$/.test(metric) && runs.every(isOneToken)) {
      run.skip(`${lane} / ${metric}`, "no request had a second token");
    } else run.add(lane, metric, quantity, { failure: "it is 0, so nothing was timed" });
  }
  for (const [key, value] of runs[0]!.settings) run.field(key, value, "timing", lane);
  if (run.edition >= 2) describe(run, lane, runs);
  warnOfPooling(run, runs);
}

export const vllmServing: Tool = {
  name: "vllm-serving",
  detect: (file) => firstRowHas(file, "completed", "request_throughput"),
  read(file, run) {
    const all = rows(file).map((row) => serving(row, run.edition));
    for (const [lane, runs] of sweepLanes(all)) readLane(run, lane, runs);
    declareMachine(run, { gpu: undefined });
  },
};
