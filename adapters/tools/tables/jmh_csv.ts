/** JMH's `-rf csv` and `-rf scsv`. Its lanes and metrics are named as those of the JSON are. */
import { sortByCodePoint } from "../../../core/json/string.ts";
import { laneName } from "../timings/lanes.ts";
import { meanWithSpread } from "../timings/values.ts";
import { cost, counterName, declareMachine, quantityOf } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { noteRoles } from "./columns.ts";
import {
  exportedRuns,
  exportWith,
  margin,
  numberReader,
  parametersIn,
  recordsOf,
} from "./exports.ts";

const ERROR = /^Score Error \(99[.,]9%\)$/;
const HEADINGS = [/^Benchmark$/, /^Mode$/, /^Threads$/, /^Samples$/, /^Score$/, ERROR, /^Unit$/];
const PARAM = /^Param: /;

export const jmhCsv: Tool = {
  name: "jmh-csv",
  splitRuns: exportedRuns,
  detect: (file) => exportWith(file, HEADINGS) !== undefined,
  read(file, run) {
    const sheet = exportWith(file, HEADINGS)!, { headings } = sheet;
    const error = headings.find((name) => ERROR.test(name))!;
    const number = numberReader(sheet, ["Score", error]);
    const params = sortByCodePoint(headings.filter((name) => PARAM.test(name)));
    for (const [cells, line] of recordsOf(sheet, run)) {
      const [benchmark, ...secondary] = cells("Benchmark").split(":"), unit = cells("Unit");
      const lane = laneName(benchmark!, [
        ["mode", cells("Mode")],
        ["threads", cells("Threads") === "1" ? undefined : cells("Threads")],
        ...parametersIn(cells, params, PARAM),
      ]);
      const [value] = number(cells("Score"));
      const [n] = number(cells("Samples"));
      const [half] = number(cells(error));
      const name = secondary.join(":").replace(/^·/, "").replace(":·", ":");
      const quantity = quantityOf(unit, name === "");
      // JMH gives no error for fewer than three samples.
      const observed = meanWithSpread(value, n > 2 && half >= 0 ? half / margin(n) : undefined, n);
      if (unit === "" || (name === "" && quantity.better === undefined)) {
        run.failRun(`line ${line} has no unit of time or throughput, so it may be cut short`);
      } else if (name === "" && value === 0) {
        run.fail(lane, "its score was rounded to 0; choose another unit with -tu");
      } else if (name === "") {
        run.add(lane, quantity.better === "lower" ? "time" : "throughput", quantity, observed);
      } else if (name === "gc.alloc.rate.norm") {
        run.add(lane, "bytes_allocated", cost(unit), observed);
      } else if (unit === "---" || /^gc\.(count|time)$/.test(name)) {
        run.remarks.notes.add(
          `The rows of ${name} were not used: they hold a text, or a total over the run.`,
        );
      } else run.add(lane, counterName(name), quantity, { value });
    }
    declareMachine(run, {});
    const known = (name: string): boolean =>
      PARAM.test(name) || HEADINGS.some((own) => own.test(name));
    noteRoles(run, [
      ["names", ["Benchmark", "Mode", "Threads", ...params]],
      ["metrics", ["Score"]],
      ["spreads", [error]],
      ["count", ["Samples"]],
      ["not used", headings.filter((name) => !known(name))],
    ]);
    run.remarks.notes.add(
      "JMH's CSV counts iterations, which miss the variation between JVM starts. Its JSON has each fork.",
    );
  },
};
