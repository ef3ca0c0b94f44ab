/** `hyperfine --export-json`: `times` up to 1.x, and `measurements` from schema version 2. */
import { dig, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { asArray, asObject, asText, mustBe } from "../../../core/shape.ts";
import type { Tool } from "../tool.ts";
import { append, laneName, type LaneParameter, numbering, parametersOf } from "./lanes.ts";
import { amount, amounts, isAbsent, number, objects, onlyDocument, scalar } from "./values.ts";
import { cost, declareMachine } from "./vocabulary.ts";

const NAMES = new Map([
  ["time_wall_clock", "time"],
  ["time_cpu", "cpu_time"],
  ["time_user", "user_time"],
  ["time_system", "system_time"],
  ["memory_peak_resident", "peak_memory"],
]);

const RUNNING_MAXIMUM = "hyperfine 1.20's peak_memory is a running maximum over its commands, " +
  "so after the first it may be an earlier command's.";

/** A null is a run that a signal ended. */
function checkExits(run: RunBuilder, lane: string, codes: (Json | undefined)[], at: string): void {
  const intended = (code: number): boolean => code === 0 || !!run.asked.accepts?.(lane, code);
  const bad = codes.filter((code) =>
    code === null || !intended(number(code, `${at}: an exit code`))
  );
  if (bad.length === 0) {
    return run.declare("exit code", [...new Set(codes.map(scalar))].sort().join(" and "), lane);
  }
  const how = bad[0] === null ? "ended by a signal" : `exit code ${scalar(bad[0])}`;
  run.fail(lane, `${bad.length} of ${codes.length} runs failed (${how})`);
}

function readTimes(run: RunBuilder, lane: string, result: JsonObject, at: string): void {
  const read = (key: string): number => amount(result[key], `${at}.${key}`);
  if (result.exit_codes === undefined) {
    run.remarks.notes.add("This hyperfine file has no exit codes, so a failed run would not show.");
  } else checkExits(run, lane, asArray(result.exit_codes, `${at}.exit_codes`), at);
  const time = isAbsent(result.times)
    ? { value: read("mean") }
    : { samples: amounts(result.times, `${at}.times`) };
  // hyperfine subtracts the shell's start-up from each time, and clamps the result at zero.
  if (time.samples?.length && time.samples.every((sample) => sample === 0)) {
    const reason = "every run took 0 s, less than the shell's start: run hyperfine with -N";
    run.since(2)?.fail(lane, reason);
  }
  run.add(lane, "time", cost("s", true), time);
  if (!isAbsent(result.user) && !isAbsent(result.system)) {
    run.add(lane, "cpu_time", cost("s"), { value: read("user") + read("system") });
    run.add(lane, "user_time", cost("s"), { value: read("user") });
    run.add(lane, "system_time", cost("s"), { value: read("system") });
  }
  if (!isAbsent(result.memory_usage_byte)) {
    const samples = amounts(result.memory_usage_byte, `${at}.memory_usage_byte`);
    run.add(lane, "peak_memory", cost("B"), { samples });
    if (at !== "results[0]") run.remarks.notes.add(RUNNING_MAXIMUM);
  }
}

function readMeasurements(
  run: RunBuilder,
  lane: string,
  result: JsonObject,
  at: string,
  primary: Json | undefined,
): void {
  const series = new Map<string, number[]>(), units = new Map<string, string>();
  const codes: (Json | undefined)[] = [];
  for (const [measurement, place] of objects(result.measurements, `${at}.measurements`)) {
    codes.push(measurement.exit_code);
    asObject(measurement.time_wall_clock, `${place}.time_wall_clock`);
    for (const key of Object.keys(measurement)) {
      if (key === "exit_code" || measurement[key] === null) continue;
      const path = `${place}.${key}`, { value, unit } = asObject(measurement[key], path);
      const written = unit === undefined && key !== "time_wall_clock"
        ? ""
        : asText(unit, `${path}.unit`);
      const first = units.get(key) ?? units.set(key, written).get(key)!;
      if (written !== first) mustBe(`${JSON.stringify(first)} in every run`, unit, `${path}.unit`);
      append(series, key, amount(value, `${path}.value`));
    }
  }
  if (codes.length === 0) run.fail(lane, "it has no runs");
  checkExits(run, lane, codes, at);
  for (const [key, samples] of series) {
    const headline = key === "time_wall_clock" || key === primary;
    run.add(lane, NAMES.get(key) ?? key, cost(units.get(key)!, headline), { samples });
  }
}

export const hyperfine: Tool = {
  name: "hyperfine",
  documentPerRun: true,
  detect({ values }) {
    const results = dig(values[0], "results"), first = Array.isArray(results) ? results[0] : null;
    return dig(first, "command") !== undefined &&
      ["times", "mean", "measurements"].some((key) => dig(first, key) !== undefined);
  },
  read(file, run) {
    const document = onlyDocument(file), numbered = numbering();
    const version = document.schema_version;
    if (version !== undefined && !["1", "2"].includes(scalar(version)!)) {
      mustBe("1 or 2", version, "schema_version");
    }
    for (const [result, at] of objects(document.results, "results")) {
      const key = isAbsent(result.name) ? "command" : "name";
      const lane = numbered(laneName(asText(result[key], `${at}.${key}`), [
        ["parameter", scalar(result.parameter)],
        ...parametersOf(result.parameters, `${at}.parameters`),
        ...parametersOf(result.environment, `${at}.environment`)
          .map(([name, value]): LaneParameter => [`env.${name}`, value]),
      ]));
      if (key === "name") run.declare("command", scalar(result.command), lane);
      if (result.measurements === undefined) readTimes(run, lane, result, at);
      else readMeasurements(run, lane, result, at, document.primary_metric);
    }
    const platform = dig(document, "metadata", "platform");
    declareMachine(run, {
      os: scalar(dig(platform, "os")),
      arch: scalar(dig(platform, "architecture")),
    });
  },
};
