/** The calls that Python tests make, as cases. */
import { join } from "node:path";
import { parse } from "../../../core/json/encoding.ts";
import type { Json, JsonObject } from "../../../core/json/value.ts";
import { type Case, partsOf, readCase, tagOf, type Value } from "../../../core/replay/value.ts";
import { ifPossible } from "../../../host/if_possible.ts";
import { STATE } from "../workers/mod.ts";

/** For each of `count` functions, its cases. A process that was killed may leave half a line. */
export function readCaptured(folder: string, count: number): Case[][] {
  const cases = Array.from({ length: count }, (): Case[] => []);
  const lines = [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith(".calls"))
    .flatMap(({ name }) => Deno.readTextFileSync(join(folder, name)).split("\n"));
  for (const line of lines.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))) {
    ifPossible(() => {
      const [at, call] = parse(line) as [number, Json];
      cases[at]!.push(readCase(call, "a captured call"));
    });
  }
  return cases;
}

/** For each object in `value` that is restored field by field, its class and the fields' names. */
function layoutsIn(value: Value): string[] {
  const state = tagOf(value) === "object" && ((value as JsonObject).v as JsonObject)[STATE];
  const own = state ? [[(value as JsonObject).class, ...Object.keys(state).sort()].join()] : [];
  return [...own, ...partsOf(value).flatMap(layoutsIn)];
}

/** The cases of both sides, but for those with an object whose state only one side would understand. */
export function sharedCases(base: Case[][], head: Case[][]): Case[][] {
  const layouts = ({ args, kwargs = {} }: Case): string[] =>
    layoutsIn([...args, ...Object.values(kwargs)]);
  const known = [base, head].map((side) => new Set(side.flat().flatMap(layouts)));
  return base.map((cases, at) =>
    [...cases, ...head[at]!].filter((call) =>
      layouts(call).every((layout) => known.every((side) => side.has(layout)))
    )
  );
}
