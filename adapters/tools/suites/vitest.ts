/** `vitest bench --outputJson`, and the report that takes its place in version 5. */
import { dig } from "../../../core/json/value.ts";
import { asText } from "../../../core/shape.ts";
import { numbering } from "../timings/lanes.ts";
import { objects, onlyDocument } from "../timings/values.ts";
import { declareMachine } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { orFail } from "./shared.ts";
import { isReport, readReport } from "./vitest_report.ts";
import { readResult } from "./vitest_result.ts";

export const vitest: Tool = {
  name: "vitest",
  since: 2,
  documentPerRun: true,
  detect({ values: [first], edition }) {
    if (edition >= 3 && isReport(first)) return true;
    const files = dig(first, "files"), file = Array.isArray(files) ? files[0] : undefined;
    return dig(file, "filepath") !== undefined && Array.isArray(dig(file, "groups"));
  },
  read(toolFile, run) {
    const { values, edition } = toolFile;
    declareMachine(run, {});
    if (edition >= 3 && isReport(values[0])) return readReport(onlyDocument(toolFile), run);
    const numbered = numbering();
    for (const [file, at] of values.flatMap((one) => [...objects(dig(one, "files"), "files")])) {
      const groups = [...objects(file.groups, `${at}.groups`)];
      if (groups.length === 0) {
        const name = asText(file.filepath, `${at}.filepath`).split(/[\\/]/).at(-1)!;
        run.fail(numbered(name), "the file failed to load, or all its benchmarks were skipped");
      }
      for (const [group, place] of groups) {
        const prefix = asText(group.fullName, `${place}.fullName`);
        for (const [result, path] of objects(group.benchmarks, `${place}.benchmarks`)) {
          const name = typeof result.name === "string" ? result.name : "";
          const lane = numbered(`${prefix} > ${name}`);
          orFail(run, lane, () => readResult(run, lane, result, path));
        }
      }
    }
  },
};
