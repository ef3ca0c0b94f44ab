/** `replay_plain.ts FILE ENTRY INPUT` makes one call for bench/replay.ts, with none of the product's code. */
import { createRequire } from "node:module";
import { inspect } from "node:util";

const [path, entry, input] = Deno.args as [string, string, string];
const FLOATS: Record<string, number> = { "nan": NaN, "inf": Infinity, "-inf": -Infinity };
const args = JSON.parse(input, (_, node) => {
  if (node?.$ === "float") return FLOATS[node.v];
  return node?.$ === "undefined" ? undefined : node?.$ ? node.v : node;
});
const log = console.log, call = createRequire(import.meta.url)(path)[entry];
let printed = "";
console.log = (...words) => printed += `${words.join(" ")}\n`;
try {
  const plain = [call(...args), args, printed];
  const shown = inspect(plain, { depth: null, maxArrayLength: null, maxStringLength: null });
  const spelt = (_: string, value: unknown): unknown =>
    typeof value === "number" && !Number.isFinite(value) ? `${value}` : value;
  log(JSON.stringify({ shown, plain }, spelt));
} catch (error) {
  log(JSON.stringify({ shown: `threw ${(error as Error).name}`, threw: true }));
}
