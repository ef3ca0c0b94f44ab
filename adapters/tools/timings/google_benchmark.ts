/** Google Benchmark's `--benchmark_format=json`. */
import { dig, isNumber, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { Quantity, RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asText, mustBe } from "../../../core/shape.ts";
import type { Tool, ToolFile } from "../tool.ts";
import { append, numbering } from "./lanes.ts";
import { amount, count, meanWithSpread, number, objects, onlyDocument, scalar } from "./values.ts";
import { cost, counter, counterName, declareMachine, rate } from "./vocabulary.ts";

type Row = [row: JsonObject, at: string];

interface Benchmark {
  name: string;
  repetitions: Row[];
  aggregates: Map<string, Row>;
}

const BOOKKEEPING = new Set([
  "family_index",
  "per_family_instance_index",
  "repetitions",
  "repetition_index",
  "threads",
  "iterations",
]);

const PER_SECOND = new Map([["ns", 1e9], ["us", 1e6], ["ms", 1e3], ["s", 1]]);

const KNOWN = new Map<string, [string, Quantity]>([
  ["real_time", ["time", cost("s", true)]],
  ["cpu_time", ["cpu_time", cost("s")]],
  ["bytes_per_second", ["throughput", rate("B/s")]],
  ["items_per_second", ["items_per_second", rate("items/s")]],
  ["allocs_per_iter", ["allocations", cost("")]],
  ["max_bytes_used", ["peak_memory", cost("B")]],
]);

/** What the library itself puts in the context. The rest is from `--benchmark_context`. */
const OWN_CONTEXT =
  /^(date|host_name|executable|num_cpus|mhz_per_cpu|caches|load_avg|library_build_type|json_schema_version)$/;

function metricOf(key: string): [string, Quantity] {
  return KNOWN.get(key) ?? [counterName(key), counter()];
}

/** A counter, which comes last in its row, may repeat a key. Any other repeated key is refused. */
function checkRepeats({ repeatedKey }: ToolFile, document: JsonObject): void {
  if (repeatedKey === undefined) return;
  const repeats = (key: string): boolean => key.endsWith("#2");
  if (Object.keys(document).some(repeats)) throw repeatedKey;
  for (const [row] of objects(document.benchmarks, "benchmarks")) {
    const keys = Object.keys(row), counters = keys.indexOf("time_unit");
    if (keys.some((key, at) => repeats(key) && (at < counters || !isNumber(row[key])))) {
      throw repeatedKey;
    }
  }
}

/** A row's times in seconds, and its counters. */
function valuesOf([row, at]: Row): Map<string, number> {
  const per = PER_SECOND.get(scalar(row.time_unit) ?? "ns") ??
    mustBe("ns, us, ms or s", row.time_unit, `${at}.time_unit`);
  const values = new Map([["real_time", amount(row.real_time, `${at}.real_time`) / per]]);
  for (const key of Object.keys(row)) {
    if (key === "cpu_time") values.set(key, amount(row[key], `${at}.${key}`) / per);
    else if (key === "real_time" || BOOKKEEPING.has(key)) continue;
    else if (KNOWN.has(key) || isNumber(row[key])) {
      const repeated = key.endsWith("#2") && row[key.slice(0, -2)] !== undefined;
      values.set(repeated ? `counter.${key.slice(0, -2)}` : key, number(row[key], `${at}.${key}`));
    }
  }
  return values;
}

/** A row's benchmark, and the aggregate that it is, if any. Old versions say so only in the name. */
function classify([row, at]: Row, names: Map<string, unknown>): [string, string | undefined] {
  const name = asText(row.name, `${at}.name`);
  const [, stem, suffix] = /^(.+)_(mean|median|stddev|cv|BigO|RMS)$/s.exec(name) ?? [];
  const has = (ending: string): boolean => names.has(`${stem}_${ending}`);
  const aggregate = row.run_type === undefined
    ? stem !== undefined && (has("mean") && has("stddev") || has("BigO") && has("RMS"))
    : row.run_type === "aggregate";
  if (!aggregate && (row.run_type ?? "iteration") !== "iteration") {
    mustBe('"iteration" or "aggregate"', row.run_type, `${at}.run_type`);
  }
  return aggregate
    ? [scalar(row.run_name) ?? stem ?? name, scalar(row.aggregate_name) ?? suffix ?? ""]
    : [name, undefined];
}

function gather(document: JsonObject): Iterable<Benchmark> {
  const all = [...objects(document.benchmarks, "benchmarks")];
  const names = new NameMap(all.map(([row]) => [scalar(row.name) ?? "", row]));
  const benchmarks = new NameMap<Benchmark>();
  for (const row of all) {
    const [name, aggregate] = classify(row, names);
    // A fitted complexity is derived from other rows, and an unknown statistic has no known meaning.
    if (aggregate !== undefined && !["mean", "median", "stddev"].includes(aggregate)) continue;
    const [{ family_index, per_family_instance_index }] = row;
    const key = `${scalar(family_index)} ${scalar(per_family_instance_index)} ${name}`;
    const benchmark: Benchmark = benchmarks.get(key) ??
      { name, repetitions: [], aggregates: new Map() };
    benchmarks.set(key, benchmark);
    if (aggregate === undefined) benchmark.repetitions.push(row);
    else benchmark.aggregates.set(aggregate, row);
  }
  return benchmarks.values();
}

function tooFew(n: number, planned: number): string {
  return `only ${n} of ${planned} repetitions gave a result`;
}

function readAggregates(run: RunBuilder, lane: string, aggregates: Map<string, Row>): void {
  const mean = aggregates.get("mean"), stddev = aggregates.get("stddev");
  if (mean === undefined) {
    throw new Refusal(`${JSON.stringify(lane)} has neither repetitions nor a mean`);
  }
  // `iterations` counts repetitions. In 1.7 and 1.9.5, at least, it counts the failed ones too.
  const [{ repetitions, iterations }, at] = mean;
  const planned = repetitions === undefined ? 0 : count(repetitions, `${at}.repetitions`);
  const n = planned === 0 ? 0 : Math.min(planned, count(iterations ?? planned, `${at}.iterations`));
  if (n < planned) run.fail(lane, tooFew(n, planned));
  const spreads = stddev && valuesOf(stddev);
  for (const [key, value] of valuesOf(mean)) {
    run.add(lane, ...metricOf(key), meanWithSpread(value, spreads?.get(key), n));
  }
}

function readBenchmark(run: RunBuilder, lane: string, benchmark: Benchmark): void {
  const { repetitions, aggregates } = benchmark;
  const failed = [...repetitions, ...aggregates.values()].find(([row]) => row.error_occurred);
  if (failed !== undefined) {
    return run.fail(lane, scalar(failed[0].error_message) || "an error occurred");
  }
  run.declare("label", scalar((repetitions[0] ?? aggregates.get("mean"))?.[0].label), lane);
  if (repetitions.length === 0) return readAggregates(run, lane, aggregates);
  const measured = repetitions.filter(([row]) => row.skipped !== true);
  if (measured.length === 0) {
    return run.skip(lane, `skipped: ${scalar(repetitions[0]![0].skip_message) || "no reason"}`);
  }
  const planned = Math.max(repetitions.length, Number(scalar(measured[0]![0].repetitions)) || 0);
  if (measured.length < planned) run.since(2)?.fail(lane, tooFew(measured.length, planned));
  const series = new Map<string, number[]>();
  for (const row of measured) for (const [key, value] of valuesOf(row)) append(series, key, value);
  for (const [key, samples] of series) run.add(lane, ...metricOf(key), { samples });
}

/** The file does not name the processor, but the sizes of its caches tell most models apart. */
function caches(value: Json | undefined): string | undefined {
  if (!Array.isArray(value)) return undefined;
  return value.map((cache) =>
    `L${["level", "type", "size"].map((key) => scalar(dig(cache, key))).join(" ")}`
  ).join(", ");
}

export const googleBenchmark: Tool = {
  name: "google-benchmark",
  documentPerRun: true,
  repeatsKeys: true,
  detect({ values: [first] }) {
    const benchmarks = dig(first, "benchmarks"), context = dig(first, "context");
    return Array.isArray(benchmarks) &&
      (isObject(context) && context.num_cpus !== undefined ||
        ["real_time", "error_occurred"].some((key) => dig(benchmarks[0], key) !== undefined));
  },
  read(file, run) {
    const document = onlyDocument(file), { context } = document, numbered = numbering();
    checkRepeats(file, document);
    for (const [key, value] of Object.entries(isObject(context) ? context : {})) {
      if (!OWN_CONTEXT.test(key)) run.declare(key, scalar(value));
    }
    for (const benchmark of gather(document)) {
      readBenchmark(run, numbered(benchmark.name), benchmark);
      if (benchmark.repetitions.length > 0) continue;
      run.remarks.notes.add(
        "Where Google Benchmark reports only aggregates, a failed repetition may not show.",
      );
    }
    declareMachine(run, {
      cores: scalar(dig(context, "num_cpus")),
      cpu_caches: caches(dig(context, "caches")),
      library_build_type: scalar(dig(context, "library_build_type")),
    });
  },
};
