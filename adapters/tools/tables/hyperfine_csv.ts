/** `hyperfine --export-csv`. Its lanes and metrics are named as those of the JSON are. */
import { sortByCodePoint } from "../../../core/json/string.ts";
import { laneName, numbering } from "../timings/lanes.ts";
import { cost, declareMachine } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { noteRoles } from "./columns.ts";
import { exportedRuns, exportWith, numberReader, parametersIn, recordsOf } from "./exports.ts";
import { type StatedSpread, warnOfSpread } from "./measures.ts";

const OWN = ["command", "mean", "stddev", "median", "user", "system", "min", "max"];
const HEADINGS = OWN.map((name) => new RegExp(`^${name}$`));
const USED = ["command", "mean", "user", "system"];

export const hyperfineCsv: Tool = {
  name: "hyperfine-csv",
  splitRuns: exportedRuns,
  detect: (file) =>
    exportWith(file, HEADINGS)?.headings.every((name) =>
      OWN.includes(name) || name.startsWith("parameter")
    ) ?? false,
  read(file, run) {
    const sheet = exportWith(file, HEADINGS)!, numbered = numbering();
    const number = numberReader(sheet, OWN.slice(1));
    const spreads: StatedSpread[] = [];
    const params = sortByCodePoint(sheet.headings.filter((name) => !OWN.includes(name)));
    for (const [cells, line] of recordsOf(sheet, run)) {
      const seconds = (name: string): number => number(cells(name))[0];
      const lane = numbered(laneName(cells("command"), parametersIn(cells, params, /^parameter_/)));
      if (cells("max") === "") run.failRun(`line ${line} is cut short`);
      run.add(lane, "time", cost("s", true), { value: seconds("mean") });
      run.add(lane, "cpu_time", cost("s"), { value: seconds("user") + seconds("system") });
      run.add(lane, "user_time", cost("s"), { value: seconds("user") });
      run.add(lane, "system_time", cost("s"), { value: seconds("system") });
      spreads.push([lane, seconds("mean"), seconds("stddev")]);
    }
    declareMachine(run, {});
    warnOfSpread(spreads, "Use --export-json.", run);
    noteRoles(run, [
      ["names", ["command", ...params]],
      ["metrics", USED.slice(1)],
      ["not used", OWN.filter((name) => !USED.includes(name))],
    ]);
    run.remarks.notes.add(
      "hyperfine's CSV has no exit codes and no count of runs, so a failed run would not show and noise is not tested. --export-json has both.",
    );
  },
};
