/** The calls that Python tests make, as cases. */
import { join } from "node:path";
import { parse } from "../../../core/json/encoding.ts";
import type { Json, JsonObject } from "../../../core/json/value.ts";
import { type Case, partsOf, readCase, tagOf, type Value } from "../../../core/replay/value.ts";
import { ifPossible } from "../../../host/if_possible.ts";
import { PACKAGE, unpack } from "../drivers/launch.ts";
import { STATE } from "../drivers/mod.ts";

/** Python imports this when it starts. It then makes way for the one that it would have found. */
const SITE = `import os, sys
from ${PACKAGE}.capturing import start
here = os.path.dirname(__file__)
start(os.path.join(here, "settings.json"))
sys.path.remove(here)
own = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = own
`;

/** Makes `folder`, once it is on PYTHONPATH, capture the calls of `functions` in the tree at `root`. */
export async function prepareCapture(
  folder: string,
  settings: { origin: string; root: string; functions: [path: string, name: string][] },
): Promise<void> {
  await unpack("python", folder);
  Deno.writeTextFileSync(join(folder, "sitecustomize.py"), SITE);
  Deno.writeTextFileSync(join(folder, "settings.json"), JSON.stringify({ ...settings, folder }));
}

/** For each of `count` functions, its cases. A process that was killed may leave half a line. */
export function readCaptured(folder: string, count: number): Case[][] {
  const cases = Array.from({ length: count }, (): Case[] => []);
  const lines = [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith(".jsonl"))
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
