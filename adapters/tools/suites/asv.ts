/** One result file of asv (airspeed velocity), in version 1 or 2 of its format. */
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { Quantity, RunBuilder } from "../../../core/measure/run_builder.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asArray, asObject, asText } from "../../../core/shape.ts";
import { summarise } from "../../../core/stats/noise.ts";
import { numberOf } from "../scores/shared.ts";
import { numbering } from "../timings/lanes.ts";
import {
  amounts,
  isAbsent,
  meanWithSpread,
  number,
  onlyDocument,
  scalar,
} from "../timings/values.ts";
import { cost, counter, declareMachine } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { orFail } from "./shared.ts";

/** The file has no units, but asv tells a benchmark's type by the start of its name. */
const TYPES: [RegExp, string, Quantity][] = [
  [/^(time(raw)?_|Time(raw)?[A-Z_])/, "time", cost("s", true)],
  [/^(mem_|Mem[A-Z_])/, "memory", cost("B", true)],
  [/^(peakmem_|PeakMem[A-Z_])/, "peak_memory", cost("B", true)],
];
/**
 * Normal samples have quartiles 1.349 standard deviations apart, and their median, which is what
 * asv reports, varies 1.253 times as much as their mean.
 */
const SPREAD_PER_QUARTILE_RANGE = 1.253 / 1.349;

/** A benchmark under version 2's column names. Most hold a value for each set of parameters. */
function columnsOf(file: JsonObject, name: string, entry: Json = null): JsonObject {
  if (!isAbsent(file.result_columns)) {
    const names = asArray(file.result_columns, "result_columns");
    const cells = asArray(entry, `results.${name}`).slice(0, names.length);
    return Object.fromEntries(cells.map((cell, index) => [scalar(names[index]), cell]));
  }
  const old = isObject(entry) ? entry : { result: entry };
  const stats = [old.stats ?? null].flat();
  return {
    ...old,
    version: dig(file, "benchmark_version", name) ?? null,
    ...Object.fromEntries(["q_25", "q_75", "repeat"].map((key) => [
      `stats_${key}`,
      stats.map((one) => dig(one, key) ?? null),
    ])),
  };
}

/** `name(10, 'a')` for each of `count` results. The last parameter varies fastest. */
function lanesOf(name: string, params: Json | undefined, count: number): string[] {
  const axes = asArray(params ?? [], "params").map((axis) => asArray(axis, "params"));
  const expected = axes.reduce((product, { length }) => product * length, 1);
  if (expected !== count) {
    throw new Refusal(`it has ${count} results for ${expected} sets of parameters`);
  }
  if (axes.length === 0) return [name];
  const numbered = numbering();
  return Array.from({ length: count }, (_, index) => {
    let stride = count;
    const values = axes.map((axis) => {
      stride /= axis.length;
      return asText(axis[Math.floor(index / stride) % axis.length], "a parameter");
    });
    // An object's address differs in every run.
    return numbered(`${name}(${values.join(", ").replace(/ at 0x[\da-f]+>/gi, ">")})`);
  });
}

function addResult(
  run: RunBuilder,
  lane: string,
  name: string,
  cell: (column: string) => Json | undefined,
): void {
  if (isAbsent(cell("result"))) return run.fail(lane, "it failed");
  const value = number(cell("result"), "result");
  if (Number.isNaN(value)) return run.skip(lane, "it was skipped");
  const range = numberOf(cell("stats_q_75")) - numberOf(cell("stats_q_25"));
  const { n, stddev } = summarise(amounts(cell("samples") ?? [], "samples")).spread ??
    { n: numberOf(cell("stats_repeat")), stddev: range * SPREAD_PER_QUARTILE_RANGE };
  const hasSpread = n > 0 && stddev >= 0;
  // A benchmark may have been given any name, but only timings have statistics.
  const type = TYPES.find(([start]) => start.test(name.split(".").at(-1)!)) ??
    (hasSpread ? TYPES[0] : undefined);
  const observed = hasSpread ? meanWithSpread(value, stddev, n) : { value };
  run.add(lane, type?.[1] ?? "value", type?.[2] ?? counter("", true), observed);
}

function addBenchmark(run: RunBuilder, name: string, columns: JsonObject): void {
  const { result, params, version } = columns;
  if (isAbsent(result)) return run.fail(name, "it failed");
  for (const [index, lane] of lanesOf(name, params, [result].flat().length).entries()) {
    const cell = (column: string): Json | undefined => {
      const cells = columns[column];
      return Array.isArray(cells) ? cells[index] : cells;
    };
    orFail(run, lane, () => addResult(run, lane, name, cell));
    // It is a hash of the benchmark's own code, unless the user has set it.
    run.field("benchmark_version", scalar(version), "all", lane);
  }
}

function declareConditions(run: RunBuilder, file: JsonObject): void {
  const { cpu, num_cpu, arch, os, python, ram: _, ...others } = asObject(file.params, "params");
  // For an existing environment it is the interpreter's path, which says nothing of its version.
  const version = scalar(python ?? file.python)?.match(/^[a-z]*\d[\d.]*t?$/)?.[0];
  declareMachine(run, {
    cpu: scalar(cpu),
    cores: scalar(num_cpu),
    arch: scalar(arch),
    os: scalar(os)?.split(" ", 1)[0],
    python_version: version,
  });
  run.place({ commit: scalar(file.commit_hash), environment: scalar(file.env_name) });
  // Hosted runners get a new name each time, so the name counts only where nothing else tells.
  if (!scalar(cpu)) run.field("machine", scalar(others.machine), "timing");
  for (const [key, value] of Object.entries(others)) run.declare(key, scalar(value));
}

export const asv: Tool = {
  name: "asv",
  since: 3,
  documentPerRun: true,
  detect: ({ values: [first] }) =>
    dig(first, "commit_hash") !== undefined && isObject(dig(first, "params")) &&
    isObject(dig(first, "results")) &&
    (dig(first, "python") ?? dig(first, "result_columns")) !== undefined,
  read(toolFile, run) {
    const file = onlyDocument(toolFile);
    if (numberOf(file.version) > 2) {
      throw new Refusal("only versions 1 and 2 of its format are read");
    }
    for (const [name, entry] of Object.entries(asObject(file.results, "results"))) {
      orFail(run, name, () => addBenchmark(run, name, columnsOf(file, name, entry)));
    }
    declareConditions(run, file);
  },
};
