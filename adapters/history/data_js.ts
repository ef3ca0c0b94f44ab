/** The `data.js` that github-action-benchmark publishes, or the same as a file of JSON. */
import { NEWEST } from "../../core/edition.ts";
import { dig, isObject, type Json } from "../../core/json/value.ts";
import { digest } from "../../core/json/writer.ts";
import { Remarks } from "../../core/measure/remarks.ts";
import { type Direction, mapMeasures } from "../../core/measure/run.ts";
import { within } from "../../core/refusal.ts";
import { asArray, asObject } from "../../core/shape.ts";
import { readRun } from "../tools/file.ts";
import { allJson } from "../tools/parse.ts";
import { benchmarkAction } from "../tools/suites/benchmark_action.ts";
import { scalar } from "../tools/timings/values.ts";
import { type PastRun, withNoResult } from "./past_run.ts";

const ASSIGNMENT = /^\s*window\.BENCHMARK_DATA\s*=/;

const DIRECTIONS = new Map<Json | undefined, Direction>([
  ["customBiggerIsBetter", "higher"],
  ["customSmallerIsBetter", "lower"],
]);

function pastRun(value: Json, suite: string): PastRun {
  const { commit, date, tool, benches } = asObject(value, "it"), stated = DIRECTIONS.get(tool);
  const file = { text: "", values: [asArray(benches, "benches")], edition: NEWEST };
  const run = file.values[0]!.length > 0
    ? readRun(benchmarkAction, file, new Remarks())
    : withNoResult();
  return {
    producer: benchmarkAction.name,
    source: digest([suite, date ?? null, benches]),
    commit: scalar(dig(commit, "id")),
    time: scalar(date ?? dig(commit, "timestamp")),
    run: mapMeasures(run, (it) => ({ ...it, better: stated ?? it.better })),
  };
}

/** Its runs, if that is what `text` is. Suites that share a benchmark's name are environments. */
export function runsOfDataJs(text: string): PastRun[] | undefined {
  if (!ASSIGNMENT.test(text) && !/^\s*\{/.test(text)) return undefined;
  const [data] = allJson(text.replace(ASSIGNMENT, "").trimEnd().replace(/;$/, ""), NEWEST).values;
  const suites = dig(data, "entries");
  if (!isObject(suites)) return undefined;
  const all = Object.entries(suites).map(([suite, runs]) => {
    const past = asArray(runs, `entries.${suite}`).map((run, at) =>
      within(`entries.${suite}[${at}]`, () => pastRun(run, suite))
    );
    return { suite, past, lanes: new Set(past.flatMap(({ run }) => [...run.lanes.keys()])) };
  });
  return all.flatMap(({ suite, past, lanes }) =>
    all.some((other) => other.lanes !== lanes && !other.lanes.isDisjointFrom(lanes))
      ? past.map((it) => ({ ...it, run: { ...it.run, environment: suite } }))
      : past
  );
}
