/** `deno bench --json`. It gives no samples and no spread, so each time is a single value. */
import { dig, type JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { asObject, asText } from "../../../core/shape.ts";
import type { Tool } from "../tool.ts";
import { numbering, shortNames } from "./lanes.ts";
import { amount, isAbsent, objects, onlyDocument, scalar } from "./values.ts";
import { cost, declareMachine } from "./vocabulary.ts";

function readResult(run: RunBuilder, lane: string, result: JsonObject, at: string): void {
  if (result.failed !== undefined) {
    const said = (key: string): string | undefined => scalar(dig(result.failed, key));
    return run.fail(lane, said("exceptionMessage") || said("message") || "it threw");
  }
  const stats = asObject(result.ok, `${at}.ok`);
  run.add(lane, "time", cost("ns", true), { value: amount(stats.avg, `${at}.ok.avg`) });
  run.declare("usedExplicitTimers", scalar(stats.usedExplicitTimers), lane);
  for (const key of ["min", "p75", "p99"]) {
    if (isAbsent(stats[key])) continue;
    run.add(lane, `${key}_time`, cost("ns"), { value: amount(stats[key], `${at}.ok.${key}`) });
  }
}

export const denoBench: Tool = {
  name: "deno-bench",
  documentPerRun: true,
  detect: ({ values: [first] }) =>
    Array.isArray(dig(first, "benches")) && /^Deno\//.test(scalar(dig(first, "runtime")) ?? ""),
  read(file, run) {
    const document = onlyDocument(file), numbered = numbering();
    const benches = [...objects(document.benches, "benches")];
    const modules = shortNames(benches.map(([bench, at]) => asText(bench.origin, `${at}.origin`)));
    for (const [bench, at] of benches) {
      const path = [modules.get(bench.origin as string), scalar(bench.group)];
      const name = [...path, asText(bench.name, `${at}.name`)].filter(Boolean).join("::");
      const results = [...objects(bench.results, `${at}.results`)];
      if (results.length === 0) run.fail(numbered(name), "it has no result");
      // Several results are several benchmarks of one name, not repetitions.
      for (const [result, place] of results) readResult(run, numbered(name), result, place);
    }
    const [agent, target = ""] = scalar(document.runtime)!.split(" "), cpu = scalar(document.cpu);
    const [arch, , os] = target.split("-");
    declareMachine(run, {
      cpu: cpu === "unknown" ? undefined : cpu,
      arch,
      os,
      runtime: "Deno",
      deno_version: agent!.slice("Deno/".length),
    });
  },
};
