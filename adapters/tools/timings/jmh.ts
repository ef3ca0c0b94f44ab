/** JMH's `-rf json`. */
import { dig, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { ObservedValue, RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asArray, asObject, asText, mustBe } from "../../../core/shape.ts";
import type { Tool } from "../tool.ts";
import { laneName, parametersOf } from "./lanes.ts";
import { amount, count, firstRowHas, number, rows, scalar } from "./values.ts";
import { type Conditions, cost, counterName, declareMachines, quantityOf } from "./vocabulary.ts";

const NON_FINITE = new Map<Json | undefined, number>([
  ["NaN", NaN],
  ["+INF", Infinity],
  ["-INF", -Infinity],
]);

/** Totals over the run, which grow with its length. */
const TOTALS = ["gc.count", "gc.time"];

/** The sum of what one iteration measured, and how many measurements that is. */
type Tally = [sum: number, weight: number];

function fromScore(score: Json, at: string): Tally {
  return [NON_FINITE.get(score) ?? amount(score, at), 1];
}

function total(tallies: Tally[]): Tally {
  return tallies.reduce((all, [sum, weight]) => [all[0] + sum, all[1] + weight], [0, 0]);
}

function fromHistogram(bins: Json, at: string): Tally {
  return total(
    asArray(bins, at).map((bin, index) => {
      const place = `${at}[${index}]`, [value, times] = asArray(bin, place);
      const weight = count(times, `${place}[1]`);
      return [amount(value, `${place}[0]`) * weight, weight];
    }),
  );
}

function score(metric: JsonObject, at: string): ObservedValue {
  return { value: NON_FINITE.get(metric.score) ?? number(metric.score, `${at}.score`) };
}

/** Iterations share their JVM's compiled code, so a sample is a fork wherever there are several. */
function observe(run: RunBuilder, metric: JsonObject, at: string): ObservedValue {
  const key = metric.rawDataHistogram === undefined ? "rawData" : "rawDataHistogram";
  const tally = key === "rawData" ? fromScore : fromHistogram;
  const forks = asArray(metric[key] ?? [], `${at}.${key}`).map((fork, index) => {
    const place = `${at}.${key}[${index}]`;
    return asArray(fork, place).map((iteration, nth) => tally(iteration, `${place}[${nth}]`))
      .filter(([, weight]) => weight > 0);
  }).filter((fork) => fork.length > 0);
  if (forks.length === 0) return score(metric, at);
  const samples = forks.length === 1 ? forks[0]! : forks.map(total);
  if (forks.length === 1 && samples.length > 1) {
    run.remarks.notes.add(
      "With one JMH fork, n counts iterations, which miss the variation between JVM starts.",
    );
  }
  return { samples: samples.map(([sum, weight]) => sum / weight) };
}

/** JMH keeps the iterations before an exception, and the forks that had any, and exits with 0. */
function checkComplete(run: RunBuilder, lane: string, result: JsonObject): void {
  const { primaryMetric: metric } = result;
  const planned = (key: string): number => Number(scalar(result[key])) || 0;
  const forks = dig(metric, "rawDataHistogram") ?? dig(metric, "rawData");
  if (!Array.isArray(forks) || forks.length === 0) return;
  const done = forks.flat().length;
  // With no fork, it runs once in JMH's own process.
  const all = Math.max(planned("forks"), forks.length) * planned("measurementIterations");
  if (done >= all) return;
  run.since(2)?.fail(lane, `only ${done} of ${all} iterations gave a result, as when it throws`);
}

function readPrimary(run: RunBuilder, lane: string, value: Json | undefined, at: string): void {
  const metric = asObject(value, at), unit = asText(metric.scoreUnit, `${at}.scoreUnit`);
  const observed = observe(run, metric, at);
  const quantity = quantityOf(unit, true);
  if (quantity.better === "lower") run.add(lane, "time", quantity, observed);
  else if (quantity.better === "higher") run.add(lane, "throughput", quantity, observed);
  else mustBe("a time per operation, or operations per time", unit, `${at}.scoreUnit`);
}

function readSecondary(run: RunBuilder, lane: string, value: Json | undefined, at: string): void {
  for (const [key, member] of Object.entries(asObject(value ?? {}, at))) {
    const place = `${at}.${key}`, metric = asObject(member, place);
    // Older versions put a middle dot before a profiler's names. The unit `---` marks a text.
    const name = key.replace(/^·/, "").replace(":·", ":"), unit = scalar(metric.scoreUnit) ?? "";
    if (unit === "---" || TOTALS.includes(name)) continue;
    if (name === "gc.alloc.rate.norm") {
      run.add(lane, "bytes_allocated", cost(unit), observe(run, metric, place));
    } else {
      // Its score may be a sum, a maximum or a percentile, and so not the mean of its raw data.
      run.add(lane, counterName(name), quantityOf(unit), score(metric, place));
    }
  }
}

/** Heap, collector and compiler options. The rest hold paths and ports that change between runs. */
const JVM_OPTION = /^-X[^/\\]*$/;

/** Settings that change a score without making it another benchmark's. */
const DECLARED = ["jmhVersion", "warmupIterations", "warmupTime", "measurementTime"];

function readSettings(run: RunBuilder, lane: string, result: JsonObject): void {
  const args = Array.isArray(result.jvmArgs)
    ? result.jvmArgs.filter((arg) => typeof arg === "string")
    : undefined;
  const those = (options: boolean): string | undefined =>
    args && (args.filter((arg) => JVM_OPTION.test(arg) === options).join(" ") || "none");
  run.field("jvm_options", those(true), "timing", lane);
  run.declare("jvmArgs", those(false), lane);
  for (const key of DECLARED) run.declare(key, scalar(result[key]), lane);
}

const CONSOLE_TABLE = /^Benchmark +(\(\S+\) +)*Mode +(Cnt +|Samples +)?Score +Error +Units\b/m;

export const jmh: Tool = {
  name: "jmh",
  documentPerRun: true,
  detect: (file) =>
    firstRowHas(file, "benchmark", "primaryMetric") ||
    file.edition >= 2 && file.values.length === 0 && CONSOLE_TABLE.test(file.text),
  read(file, run) {
    if (file.values.length === 0) {
      throw new Refusal(
        "this is JMH's console table, which rounds its scores and hides a benchmark that threw",
        "Run JMH with -rf json, and give that file.",
      );
    }
    const machines = new NameMap<Conditions>();
    for (const [result, at] of rows(file)) {
      const unlessOne = (key: string): string | undefined =>
        count(result[key] ?? 1, `${at}.${key}`) === 1 ? undefined : scalar(result[key]);
      const lane = laneName(asText(result.benchmark, `${at}.benchmark`), [
        ["mode", asText(result.mode, `${at}.mode`)],
        ["threads", unlessOne("threads")],
        ["batch", unlessOne("measurementBatchSize")],
        ...parametersOf(result.params, `${at}.params`),
      ]);
      readPrimary(run, lane, result.primaryMetric, `${at}.primaryMetric`);
      readSecondary(run, lane, result.secondaryMetrics, `${at}.secondaryMetrics`);
      checkComplete(run, lane, result);
      readSettings(run, lane, result);
      const runtime = scalar(result.vmName);
      machines.set(lane, { runtime, java_version: scalar(result.jdkVersion) });
    }
    declareMachines(run, machines);
  },
};
