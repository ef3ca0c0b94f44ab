/** `replay_base_plain.ts FILE FUNCTION INPUT` makes one call in a checkout, with none of the product's code. */
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";

const [path, name, input] = Deno.args as [string, string, string];
const FLOATS: Record<string, number> = { "nan": NaN, "inf": Infinity, "-inf": -Infinity };
const module = await import(pathToFileURL(path).href), [first, method] = name.split(".");
const args = JSON.parse(input, (_, node) => {
  if (node?.$ === "float") return FLOATS[node.v];
  if (node?.$ === "object") return new module[node.class](...Object.values(node.v));
  return node?.$ === "undefined" ? undefined : node;
});

function call(): unknown {
  const own = module[first!];
  if (method === undefined) return /^class\b/.test(own) ? new own(...args) : own(...args);
  if (method in own) return own[method](...args);
  const member = args[0][method];
  return typeof member === "function" ? member.apply(args[0], args.slice(1)) : member;
}

try {
  console.log(inspect([await call(), args], { depth: null, breakLength: Infinity }));
} catch (error) {
  console.log(`threw ${(error as Error).name}`);
}
