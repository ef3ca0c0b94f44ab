/** `deno task bench [PART…]` prints the tables of docs/reference/performance.md. It needs python3, wrk and curl. */
import { againstPython, scaling, startUp } from "./chains.ts";
import { chosenParts, inFolder } from "./measure.ts";
import { manyLanes, readers } from "./readers.ts";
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

for (const part of chosenParts(PARTS, Deno.args)) await inFolder(part);
