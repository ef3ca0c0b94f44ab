/** Brings the four layouts in which k6 writes its metrics to one. */
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { NameMap } from "../../../core/name_map.ts";
import { asObject, asText } from "../../../core/shape.ts";
import { summarise } from "../../../core/stats/noise.ts";
import { numberOf } from "../scores/shared.ts";
import { append } from "../timings/lanes.ts";
import { number, objects, scalar } from "../timings/values.ts";
import { statisticsOf } from "./requests.ts";

export interface K6Metric {
  /** With its tags, as in `http_req_duration{name:home}`. */
  name: string;
  /** `trend`, `rate`, `counter` or `gauge`. */
  type: string;
  /** `time`, `data` or `default`, where the file says. */
  contains?: string;
  /** By k6's names. A rate has `passes`, which counts what was true, and `fails`. */
  values: Record<string, number>;
  samples?: number[];
  /** The thresholds that were crossed. */
  crossed: string[];
}

function typeOf(values: JsonObject): string {
  if ("passes" in values) return "rate";
  if (Object.keys(values).some((key) => /^(avg|med|p\(.*)$/.test(key))) return "trend";
  return "count" in values ? "counter" : "gauge";
}

function metricOf(name: string, metric: JsonObject): K6Metric {
  const { thresholds, ...flat } = metric;
  const written = isObject(metric.values) ? metric.values : flat;
  // A script sees the machine-readable summary with `p90` for `p(90)`, and null for what is left out.
  const values = Object.fromEntries(
    Object.entries(written).filter(([, value]) => value !== null)
      .map(([key, value]) => [key.replace(/^p(\d+)$/, "p($1)"), numberOf(value)]),
  );
  if ("matches" in values) {
    values.passes = values.matches!;
    values.fails = values.total! - values.passes;
  }
  // --summary-export writes true for a threshold that was crossed, and handleSummary `ok: false`.
  const crossed = Object.entries(isObject(thresholds) ? thresholds : {})
    .filter(([, outcome]) => outcome === true || dig(outcome, "ok") === false)
    .map(([threshold]) => threshold);
  const type = scalar(metric.type) ?? typeOf(written);
  return { name, type, contains: scalar(metric.contains), values, crossed };
}

export function isSummary(file: Json | undefined): boolean {
  const metrics = dig(file, "metrics");
  const version = dig(file, "metadata", "k6Version") ?? dig(file, "metadata", "k6_version");
  if (!isObject(metrics)) return version !== undefined;
  return dig(file, "root_group") !== undefined || isObject(metrics.http_req_duration) ||
    isObject(metrics.iteration_duration);
}

/** `--summary-export` and the data of `handleSummary`, as they were and as machine-readable. */
export function summaryMetrics(file: JsonObject): K6Metric[] {
  if (isObject(file.metrics)) {
    return Object.entries(file.metrics).map(([name, metric]) =>
      metricOf(name, asObject(metric, `metrics.${name}`))
    );
  }
  return [
    ...objects(dig(file, "results", "metrics"), "results.metrics"),
    ...objects(dig(file, "results", "checks", "metrics") ?? [], "results.checks.metrics"),
  ].map(([metric, at]) =>
    metricOf(asText(metric.name, `${at}.name`).replace(/^checks_succeeded$/, "checks"), metric)
  );
}

export function isPoints([first]: Json[]): boolean {
  return dig(first, "type") === "Metric" && dig(first, "data", "contains") !== undefined;
}

function valuesOf(type: string, samples: number[]): Record<string, number> {
  if (type === "counter") return { count: samples.reduce((sum, value) => sum + value, 0) };
  const passes = samples.filter((value) => value !== 0).length;
  if (type === "rate") return { passes, fails: samples.length - passes };
  const { min = NaN, max = NaN, median = NaN, p90 = NaN, p95 = NaN } = statisticsOf(samples);
  if (type === "gauge") return { min, max, value: samples.at(-1) ?? NaN };
  return { avg: summarise(samples).mean, min, med: median, max, "p(90)": p90, "p(95)": p95 };
}

/** `--out json`: a line that declares each metric, and a line for each of its points. */
export function pointMetrics(lines: Json[]): K6Metric[] {
  const declared = new NameMap<Json | undefined>();
  const points = new NameMap<number[]>();
  for (const [index, line] of lines.entries()) {
    const name = asText(dig(line, "metric"), `line ${index + 1}: metric`);
    if (dig(line, "type") === "Metric") declared.set(name, dig(line, "data"));
    else append(points, name, number(dig(line, "data", "value"), `line ${index + 1}: data.value`));
  }
  return [...points].map(([name, samples]) => {
    const type = asText(dig(declared.get(name), "type"), `the type of ${name}`);
    const contains = scalar(dig(declared.get(name), "contains"));
    return { name, type, contains, values: valuesOf(type, samples), samples, crossed: [] };
  });
}
