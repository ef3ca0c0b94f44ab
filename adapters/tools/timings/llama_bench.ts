/** llama.cpp's `llama-bench -o json` and `-o jsonl`. */
import type { JsonObject } from "../../../core/json/value.ts";
import { NameMap } from "../../../core/name_map.ts";
import type { Tool } from "../tool.ts";
import { type Configured, sweepLanes } from "./lanes.ts";
import { amount, amounts, count, firstRowHas, isAbsent, rows, scalar } from "./values.ts";
import { type Conditions, cost, declareMachines, rate } from "./vocabulary.ts";

interface Test extends Configured {
  row: JsonObject;
  at: string;
}

/** Versions keep adding settings, so every other key is taken for one. */
const NOT_A_SETTING =
  /^((avg|stddev|samples|build)_.*|test|test_time|n_prompt|n_gen|n_depth|model_n_params)$/;

const NAMES = new Map([
  ["model_type", "model"],
  ["cpu_info", "cpu"],
  ["gpu_info", "gpu"],
]);

/** They tell the rows of one file apart, but are not fields of a lane. */
const NOT_A_LANE_FIELD = ["model_filename", "cpu", "gpu", "backends"];

/** The name that llama-bench's own table gives it. */
function testName(row: JsonObject, at: string): string {
  const prompt = count(row.n_prompt, `${at}.n_prompt`), generated = count(row.n_gen, `${at}.n_gen`);
  const depth = count(row.n_depth ?? 0, `${at}.n_depth`);
  const name = generated === 0
    ? `pp${prompt}`
    : `${prompt === 0 ? "" : `pp${prompt}+`}tg${generated}`;
  return depth === 0 ? name : `${name} @ d${depth}`;
}

function test([row, at]: [JsonObject, string]): Test {
  const settings = new Map<string, string | undefined>([["model", undefined]]);
  for (const [key, value] of Object.entries(row)) {
    if (NOT_A_SETTING.test(key)) continue;
    // A switch is a boolean in some versions and a number in others.
    const text = scalar(typeof value === "boolean" ? Number(value) : value);
    const setting = key === "model_filename" ? text?.split(/[/\\]/).at(-1) : text;
    settings.set(NAMES.get(key) ?? key, setting);
  }
  return { name: testName(row, at), settings, row, at };
}

/** The repetitions of each test, or its average if they were left out. */
function samplesOf(tests: Test[], suffix: "ts" | "ns"): number[] {
  return tests.flatMap(({ row, at }) =>
    isAbsent(row[`samples_${suffix}`])
      ? [amount(row[`avg_${suffix}`], `${at}.avg_${suffix}`)]
      : amounts(row[`samples_${suffix}`], `${at}.samples_${suffix}`)
  );
}

export const llamaBench: Tool = {
  name: "llama-bench",
  detect: (file) => firstRowHas(file, "n_prompt", "n_gen", "avg_ts"),
  read(file, run) {
    const machines = new NameMap<Conditions>();
    for (const [lane, tests] of sweepLanes(rows(file).map(test))) {
      const { settings } = tests[0]!, samples = samplesOf(tests, "ts");
      if (samples.includes(0)) run.fail(lane, "a repetition processed no token");
      run.add(lane, "throughput", rate("tokens/s", true), { samples });
      if (tests.every(({ row }) => !isAbsent(row.avg_ns))) {
        run.add(lane, "time", cost("ns"), { samples: samplesOf(tests, "ns") });
      }
      for (const [key, value] of settings) {
        if (!NOT_A_LANE_FIELD.includes(key)) run.field(key, value, "timing", lane);
      }
      // Two sets of weights may have one type and one size.
      run.declare("model_filename", settings.get("model_filename"), lane);
      const runtime = settings.get("backends");
      machines.set(lane, {
        cpu: settings.get("cpu"),
        gpu: settings.get("gpu") || (runtime === "CPU" ? "none" : undefined),
        runtime,
      });
    }
    declareMachines(run, machines);
  },
};
