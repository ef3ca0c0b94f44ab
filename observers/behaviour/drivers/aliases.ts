/** The `paths` of a tsconfig.json, as an import map. */
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ifPossible } from "../../../host/if_possible.ts";

const STRING = /("(?:[^"\\]|\\.)*")/.source;
const COMMENTS = new RegExp(`${STRING}|//.*|/\\*[^]*?\\*/`, "g");
const LAST_COMMAS = new RegExp(`${STRING}|,(?=\\s*[\\]}])`, "g");

function importsOf(path: string): [string, string][] {
  const text = Deno.readTextFileSync(path).replace(COMMENTS, "$1").replace(LAST_COMMAS, "$1");
  const { baseUrl = ".", paths = {} } = JSON.parse(text.trim()).compilerOptions ?? {};
  return Object.entries<string[]>(paths).flatMap(([alias, [target = "*"]]) => {
    const isFolder = alias.endsWith("/*") && /(^|\/)\*$/.test(target);
    if (!isFolder && `${alias}${target}`.includes("*")) return [];
    const { href } = pathToFileURL(resolve(dirname(path), baseUrl, target.replace("*", "")));
    return [isFolder ? [alias.slice(0, -1), `${href}/`] : [alias, href]];
  });
}

/** Deno's flags for the aliases in the file at `path`. One that cannot be read has none. */
export function aliasFlags(path: string): string[] {
  const imports = ifPossible(() => importsOf(path)) ?? [];
  const map = encodeURIComponent(JSON.stringify({ imports: Object.fromEntries(imports) }));
  return imports.length > 0 ? [`--import-map=data:application/json,${map}`] : [];
}
