/** `deno task bench [PART…]` prints the tables of docs/reference/performance.md. It needs python3, wrk and curl. */
import { againstPython, scaling, startUp } from "./chains.ts";
import { manyLanes } from "./lanes.ts";
import { readers } from "./readers.ts";
import { health, requestRate } from "./server.ts";
import { errorRates } from "./simulation.ts";

const PARTS: Record<string, (folder: string) => void | Promise<void>> = {
  python: againstPython,
  scaling,
  start: startUp,
  server: requestRate,
  health,
  lanes: manyLanes,
  readers,
  noise: errorRates,
};

for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (part === undefined) {
    throw new Error(`No part is named ${name}. Use: ${Object.keys(PARTS).join(", ")}`);
  }
  const folder = await Deno.makeTempDir({ prefix: "crosscheck-bench-" });
  try {
    await part(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
