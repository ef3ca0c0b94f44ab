/** Loads the project's files as they were built. Node 20 runs this in a thread of its own. */
import { readFileSync } from "node:fs";
import type { LoadHookSync, ResolveHookSync } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type Built, builtAt } from "./built.ts";

/** What only a bundler can import. It stands for its own address, as it does there. */
const ASSET = /\.(s?css|sass|less|svg|png|jpe?g|gif|webp|avif|ico|woff2?)$/;

let folder = "";

export function initialize(built: string): void {
  folder = built;
}

const pathOf = (url = ""): string => url.startsWith("file:") ? fileURLToPath(url) : "";

const textAt = (path: string): string => readFileSync(path, "utf8").replace(/^\ufeff/, "");
const parsing = (path: string): string => `JSON.parse(${JSON.stringify(textAt(path))})`;

/** An ES module that offers `names` of the value of the expression `whole`. */
function offering(whole: string, names: string[], fallback = "all"): string {
  const each = [...new Set(names)].filter((name) => name !== "default")
    .map((name, at) =>
      `const _${at} = all[${JSON.stringify(name)}]; export { _${at} as ${JSON.stringify(name)} };`
    );
  return `const all = ${whole}; export default ${fallback}; ${each.join("")}`;
}

function sourceOf(path: string, asJson: boolean): string | undefined {
  const built = builtAt(folder, path), quoted = JSON.stringify(path);
  if (built?.format === "module") return built.code;
  if (built) {
    return offering(
      `crosscheck$.require(${quoted})`,
      built.names,
      "all?.__esModule ? all.default : all",
    );
  }
  if (ASSET.test(path)) return `export default ${quoted};`;
  if (!path.endsWith(".json") || asJson) return undefined;
  return offering(parsing(path), Object.keys(Object(JSON.parse(textAt(path)))));
}

export function forRequire(path: string): Pick<Built, "format" | "code"> | undefined {
  if (path.endsWith(".json")) {
    return { format: "commonjs", code: `module.exports = ${parsing(path)};` };
  }
  if (!ASSET.test(path)) return builtAt(folder, path);
  return { format: "commonjs", code: `module.exports = ${JSON.stringify(path)};` };
}

export const resolve: ResolveHookSync = (name, context, next) => {
  const own = builtAt(folder, pathOf(context.parentURL))?.imports[name];
  return typeof own === "string"
    ? { url: pathToFileURL(own).href, shortCircuit: true }
    : next(name, context);
};

export const load: LoadHookSync = (url, context, next) => {
  const path = pathOf(url);
  if (path === "") return next(url, context);
  if ([...context.conditions ?? []].includes("require")) {
    const { format, code } = forRequire(path) ?? {};
    return format ? { format, source: code, shortCircuit: true } : next(url, context);
  }
  const source = sourceOf(path, context.importAttributes?.type === "json");
  return source === undefined
    ? next(url, context)
    : { format: "module", source, shortCircuit: true };
};
