/** The calls that the tests were seen to make, as cases. */
import { join, sep } from "node:path";
import { parse } from "../../../core/json/encoding.ts";
import { type Arguments, type Case, type CaseStep, readCase } from "../../../core/replay/steps.ts";
import { replaced, type Value } from "../../../core/replay/value.ts";
import { ifPossible } from "../../../host/if_possible.ts";
import { nameFor, resultOf, shortened, withMakers } from "../cases/menu.ts";
import { isMaking } from "../cases/objects.ts";
import { UNKNOWN } from "../search/examples.ts";

/** A recorder knows each object by a number, and gives the `type` of each that it names. */
type Logged = CaseStep & { type?: string };

/** `file` is that of the function. */
function named(logged: Logged[], file: string): Case {
  const steps: Case = [], names = new Map<unknown, string>();
  const renamed = (value: Value): Value =>
    replaced(value, (part) => {
      if (part.$ === "result") return resultOf(names.get(part.v) ?? UNKNOWN);
      if (!isMaking(part)) return undefined;
      const { call, args, kwargs } = part;
      return { $: "new", call: shortened(call, file), ...renamed({ args, kwargs }) as Arguments };
    });
  for (const { call, on, as, type, ...rest } of logged) {
    const step = renamed(rest) as CaseStep;
    steps.push(
      ...withMakers({ ...step, call: call && shortened(call, file), on: names.get(on) }, steps),
    );
    if (as !== undefined) names.set(as, steps.at(-1)!.as = nameFor(type ?? "Result", steps));
  }
  return steps;
}

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** For each function, given by its file, its cases. A process that was killed may leave half a line. */
export function readSeeds(folder: string, root: string, files: string[]): Case[][] {
  const cases = files.map((): Case[] => []);
  const lines = [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith(".calls"))
    .map(({ name }) => Deno.readTextFileSync(join(folder, name)))
    // A case runs at the root of either tree, and must not lead into the one that it came from.
    .flatMap((text) =>
      text.replaceAll(inJson(root + sep), "").replaceAll(inJson(root), ".").split("\n")
    );
  for (const line of lines.sort((a, b) => a.length - b.length || (a < b ? -1 : 1))) {
    ifPossible(() => {
      const [at, logged] = parse(line) as [number, Logged[]];
      const steps = [{ args: [], as: UNKNOWN }, ...named(logged, files[at]!)];
      cases[at]!.push(readCase({ steps }, "a test's call").slice(1));
    });
  }
  return cases;
}
