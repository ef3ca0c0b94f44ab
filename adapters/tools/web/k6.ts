/** k6's metrics, under its own names, as in `http_req_duration.avg`. Times are in milliseconds. */
import { describe } from "../../../core/measure/quantity.ts";
import type { Quantity, RunBuilder } from "../../../core/measure/run_builder.ts";
import { count, onlyDocument } from "../timings/values.ts";
import { cost, counter, declareMachine, rate } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { isPoints, isSummary, type K6Metric, pointMetrics, summaryMetrics } from "./k6_layouts.ts";
import { addFailures, withLeastSpread } from "./requests.ts";

/** The lane of the metrics that have no tags. */
const ALL = "all";
/** k6's own trends of time. `--summary-export` does not say what a trend contains. */
const OWN_TIME = new RegExp(
  "^((browser_)?http_req_\\w+|(iteration|group|grpc_req|ws_session)_duration|ws_(connecting|ping)" +
    "|browser_web_vital_(fcp|fid|inp|lcp|ttfb))$",
);
/** Of k6's own trends, those that are neither a noisy part of a request nor mostly sleep. */
const OWN_HEADLINE = /^((http|grpc)_req_duration|browser_web_vital_lcp)$/;
/** For each rate of k6's own: our name for it, what it counts, and which count is of failures. */
const OUTCOMES = new Map<string, [metric: string, of: string, failures: string]>([
  ["http_req_failed", ["error_rate", "requests", "passes"]],
  ["checks", ["failed_checks", "checks", "fails"]],
]);
/** A rate or a counter of things that went wrong. */
const MISHAP = /^dropped_iterations$|error|fail/i;
/** These repeat other metrics, or count what a page asks for by itself, such as its icon. */
const UNUSED = /\{expected_response:true\}$|^checks_(total|failed)$|^browser_http_req_failed/;
/** A script may branch at random, so the requests that an iteration makes vary a little. */
const REQUEST_SLACK = 0.1;

function split(name: string): [metric: string, lane: string] {
  const brace = name.indexOf("{");
  return brace < 0 ? [name, ALL] : [name.slice(0, brace), name.slice(brace + 1, -1)];
}

function isHeadline({ name, type }: K6Metric): boolean {
  const [metric, lane] = split(name);
  // A metric has tags only where the user set a threshold on them.
  return type === "trend" && (lane !== ALL || OWN_HEADLINE.test(metric) ||
    !(OWN_TIME.test(metric) || metric === "browser_web_vital_cls"));
}

function valuesNamed(metrics: K6Metric[], wanted: string): Record<string, number> {
  return metrics.find(({ name }) => name === wanted)?.values ?? {};
}

/** A trend seldom states its count of points, which is then taken to be `assumed`. */
function addTrend(run: RunBuilder, trend: K6Metric, headline: boolean, assumed: number): void {
  const { name, contains, values, samples } = trend;
  const [metric, lane] = split(name);
  const isTime = contains === "time" || OWN_TIME.test(metric);
  const quantity = isTime ? cost("ms") : { ...counter(), better: describe(metric, "").better };
  const statistics = Object.keys(values).filter((key) => key !== "count");
  // summaryTrendStats may leave out the mean.
  const main = ["avg", "med", "p(90)", "p(95)"].find((key) => key in values) ?? statistics[0];
  // k6 writes zeros for a trend that has no points.
  const isEmpty = /_duration$/.test(metric) && statistics.every((key) => values[key] === 0);
  const mean = samples
    ? { samples }
    : withLeastSpread(values.avg!, values.count ?? assumed, values);
  if (main === undefined) run.fail(lane, `${metric} has no statistics`);
  for (const key of statistics) {
    const measured = key === "avg" ? mean : { value: values[key]! };
    const observed = isEmpty ? { failure: "it is 0, so nothing was timed" } : measured;
    run.add(
      lane,
      `${metric}.${key}`,
      { ...quantity, headline: headline && key === main },
      observed,
    );
  }
}

/** A rate, a counter or a gauge. They are kept in one lane, with any tags in their names. */
function addOther(run: RunBuilder, { name, type, values }: K6Metric): void {
  const { passes = NaN, fails = NaN, count: total = NaN, rate: perSecond, value = NaN } = values;
  const mishaps = type === "rate" ? passes : total;
  if (MISHAP.test(split(name)[0]) && mishaps > 0) {
    return run.add(ALL, name, cost("", true), { failure: `it counted ${mishaps}` });
  }
  if (type === "gauge") return run.add(ALL, `${name}.value`, counter(), { value });
  if (type === "counter") {
    run.add(ALL, `${name}.count`, counter(), { value: total });
    if (perSecond === undefined || !/^(http_reqs|iterations)$/.test(name)) return;
    return run.add(ALL, `${name}.rate`, rate("ops/s"), { value: perSecond });
  }
  const n = passes + fails;
  if (n === 0) return;
  const { better } = describe(name, "");
  const quantity: Quantity = { kind: "score", better, headline: better === "higher" };
  const stddev = Math.sqrt(passes * fails / n / (n - 1));
  run.add(ALL, `${name}.rate`, quantity, { value: passes / n, stddev, n });
}

function declareLoad(run: RunBuilder, metrics: K6Metric[]): void {
  const { min, max } = valuesNamed(metrics, "vus_max");
  // Under a fixed rate of arrivals, k6 adds users when responses slow down. That is a result.
  run.field("vus", min === max ? max?.toString() : undefined, "timing");
  // An iteration that throws is counted like any other. Its only trace is the requests it left out.
  const each = valuesNamed(metrics, "http_reqs").count! / valuesNamed(metrics, "iterations").count!;
  if (Number.isFinite(each)) {
    run.amount("requests_per_iteration", Number(each.toPrecision(3)), REQUEST_SLACK, "timing");
  }
  declareMachine(run, {});
}

function addMetrics(run: RunBuilder, all: K6Metric[]): void {
  const metrics = all.filter(({ name }) => !UNUSED.test(name));
  const anyHeadline = metrics.some(isHeadline);
  const lanes = new Set([ALL]);
  const iterations = valuesNamed(metrics, "iterations").count ?? NaN;
  const requests = valuesNamed(metrics, "http_reqs").count ?? iterations;
  let spoiled = metrics.some(({ type }) => type === "trend") ? undefined : "nothing was timed";
  for (const metric of metrics) {
    const { name, type, values } = metric;
    const outcome = OUTCOMES.get(name);
    if (outcome !== undefined) {
      const [ours, of, failures] = outcome;
      const total = count(values.passes, `${name}.passes`) + count(values.fails, `${name}.fails`);
      const failure = addFailures(run, ALL, ours, { failed: values[failures]!, total, of });
      spoiled ??= failure;
    } else if (type === "trend") {
      const headline = anyHeadline ? isHeadline(metric) : name === "iteration_duration";
      addTrend(run, metric, headline, name.startsWith("iteration_") ? iterations : requests);
      lanes.add(split(name)[1]);
    } else if (!OUTCOMES.has(split(name)[0])) addOther(run, metric);
  }
  const crossed = all.flatMap(({ name, crossed }) => crossed.map((limit) => `${name} ${limit}`));
  if (crossed.length > 0) {
    run.add(ALL, "thresholds", cost("", true), { failure: `k6 failed on ${crossed.join(", ")}` });
  }
  for (const lane of lanes) if (spoiled !== undefined) run.fail(lane, spoiled);
  declareLoad(run, metrics);
}

export const k6: Tool = {
  name: "k6",
  since: 3,
  documentPerRun: true,
  detect: ({ values: [first] }) => isSummary(first),
  read: (file, run) => addMetrics(run, summaryMetrics(onlyDocument(file))),
};

export const k6Points: Tool = {
  name: "k6-points",
  since: 3,
  detect: ({ values }) => isPoints(values),
  read: ({ values }, run) => addMetrics(run, pointMetrics(values)),
};
