/** BenchmarkDotNet's `*-report.csv`: names, the job's settings, parameters, and then statistics. */
import { sortByCodePoint } from "../../../core/json/string.ts";
import { NameMap } from "../../../core/name_map.ts";
import { laneName, type LaneParameter, numbering } from "../timings/lanes.ts";
import { meanWithSpread } from "../timings/values.ts";
import { type Conditions, cost, counter, declareMachines } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { noteRoles } from "./columns.ts";
import { splitUnit } from "./csv_layout.ts";
import { shown } from "./csv_series.ts";
import {
  type Cells,
  exportedRuns,
  exportWith,
  margin,
  numberReader,
  recordsOf,
} from "./exports.ts";

const HEADINGS = [/^Method$/, /^Job$/, /^WarmupCount$/, /^Mean( \[.+\])?$/];
const NAMES = ["Namespace", "Type", "Method"];
const MOST_SAMPLES = 1000;

/** The count is not written, but Error is the 99.9% margin, whose ratio to StdDev gives it. */
function countOf(ratio: number): number | undefined {
  if (!(ratio > 0 && ratio < Infinity)) return undefined;
  let low = 2, high = MOST_SAMPLES;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (margin(middle) > ratio) low = middle;
    else high = middle;
  }
  return ratio * ratio > margin(low) * margin(high) ? low : high;
}

export const benchmarkDotNetCsv: Tool = {
  name: "benchmarkdotnet-csv",
  splitRuns: exportedRuns,
  detect: (file) => exportWith(file, HEADINGS) !== undefined,
  read(file, run) {
    const sheet = exportWith(file, HEADINGS)!, { headings } = sheet;
    const at = (name: string): number => headings.findIndex((own) => splitUnit(own)[0] === name);
    const [mean, error, stddev, allocated] = ["Mean", "Error", "StdDev", "Allocated"]
      .map((name) => headings[at(name)] ?? "") as [string, string, string, string];
    const settings = headings.slice(at("Job"), at("WarmupCount") + 1);
    const statistics = headings.slice(at("Mean"));
    const params = sortByCodePoint(headings.slice(at("WarmupCount") + 1, at("Mean")));
    const collections = statistics.filter((name) => /^Gen ?\d$/.test(name));
    const number = numberReader(sheet, statistics), records = [...recordsOf(sheet, run)];
    const read = (cells: Cells, heading: string): [value: number, unit: string] => {
      const [value, unit = splitUnit(heading)[1]] = cells(heading) === "-"
        ? [0]
        : number(cells(heading));
      // Its kilobyte is 1,024 bytes.
      return [value, unit.replace(/^([KMGT])B$/, "$1iB")];
    };
    const jobs = new Set(records.map(([cells]) => cells("Job")).filter(Boolean));
    const machines = new NameMap<Conditions>(), numbered = numbering();
    for (const [cells, line] of records) {
      // A parameter that a benchmark does not have is written as a question mark.
      const given = params.filter((name) => !/^\??$/.test(cells(name)));
      const lane = numbered(laneName(NAMES.map(cells).filter(Boolean).join("."), [
        ["job", jobs.size > 1 ? cells("Job") : undefined],
        ...given.map((name): LaneParameter => [name, cells(name)]),
      ]));
      const [value, unit] = read(cells, mean), [deviation] = read(cells, stddev);
      const isUnended = line === records.at(-1)![1] && !/[\r\n]$/.test(file.text);
      if (isUnended && cells(mean) !== "NA" && cells(headings.at(-1)!) === "") {
        run.failRun(`line ${line} is cut short`);
      }
      if (Number.isNaN(value) || unit === "") {
        run.fail(lane, `its Mean is ${shown(cells(mean))}`);
        continue;
      }
      const n = countOf(read(cells, error)[0] / deviation);
      run.add(lane, "time", cost(unit, true), meanWithSpread(value, deviation, n));
      if (allocated !== "") {
        const [bytes, size] = read(cells, allocated);
        run.add(lane, "bytes_allocated", cost(size || "B"), { value: bytes });
      }
      for (const name of collections) {
        run.add(lane, name, counter(), { value: read(cells, name)[0] });
      }
      // A job without a name of its own gets a random one.
      for (const name of settings.slice(1)) {
        run.declare(name, cells(name), jobs.size > 1 ? lane : undefined);
      }
      const arch = cells("Platform").replace(/^X64$/, "x86_64");
      machines.set(lane, { runtime: cells("Runtime"), arch });
    }
    declareMachines(run, machines);
    const used = [mean, error, stddev, allocated, ...collections];
    noteRoles(run, [
      ["names", [...NAMES.filter((name) => at(name) >= 0), ...params]],
      ["conditions", ["Job to WarmupCount"]],
      ["metrics", [mean, allocated, ...collections].filter(Boolean)],
      ["spreads", error && stddev ? [`${stddev}, with the count that ${error} implies`] : []],
      ["not used", statistics.filter((name) => !used.includes(name))],
    ]);
  },
};
