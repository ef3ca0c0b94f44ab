/** `deno bench --json`. It gives no samples and no spread, so each time is a single value. */
import { dig, type JsonObject } from "../../../core/json/value.ts";
import { NameMap } from "../../../core/name_map.ts";
import { asObject, asText } from "../../../core/shape.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import type { Tool } from "../tool.ts";
import { append, numbering } from "./lanes.ts";
import { amount, isAbsent, objects, onlyDocument, scalar } from "./values.ts";
import { cost, declareMachine } from "./vocabulary.ts";

/** Each module's file name, with just as many folders as tell it from its namesakes. */
function shortNames(origins: string[]): Map<string, string> {
  const names = new NameMap(origins.map((origin) => [origin, ""]));
  const modules = [...names.keys()].map((origin) => ({
    origin,
    parts: origin.split("/"),
    tail: "",
  }));
  // Each group shares its tail, so only the next folder needs comparing.
  const groups = [modules];
  for (let group = groups.pop(); group !== undefined; group = groups.pop()) {
    const byPart = new NameMap<typeof modules>();
    for (const module of group) {
      const part = module.parts.pop()!;
      module.tail = part + (module.tail && `/${module.tail}`);
      append(byPart, part, module);
    }
    for (const namesakes of byPart.values()) {
      if (namesakes.length > 1) groups.push(namesakes.filter(({ parts }) => parts.length > 0));
    }
  }
  return new NameMap(modules.map(({ origin, tail }) => [origin, tail]));
}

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
