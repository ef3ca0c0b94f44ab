/**
 * Checks which folder may import which, that no files form a cycle, that the core is pure, and that
 * no two exported types share a name.
 */
import { join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** A layer imports only itself and those of a lower rank. */
const RANKS: Record<string, number> = {
  "cli.ts": 4,
  "cli": 3,
  "server": 3,
  "mod.ts": 3,
  "api": 2,
  "observers": 2,
  "adapters": 1,
  "report": 1,
  "host": 1,
  "core": 0,
};

/** What a part may not reach, even through other files. */
const OUT_OF_REACH: [from: string, to: string][] = [
  ["mod.ts", "host/"],
  ["mod.ts", "observers/"],
  ["api/", "host/"],
  ["api/", "observers/"],
  ["cli.ts", "server/"],
  ["server/", "observers/"],
  ["core/policy/", "core/dual/"],
];

const STARTS_PROCESS = /\bDeno\s*\.\s*(Command|run|spawn\w*)\b/;
const IMPURE = new RegExp(
  [
    /\b(Deno|globalThis|process|performance|navigator|console|localStorage)\s*(\??\.\s*\w|\[)/,
    /\btypeof (Deno|process)\b|= (Deno|process|globalThis)\b|\bimport\.meta\b/,
    /\bDate\.now\b|\bnew Date\b(?!"|\([^)])|\bDate\(\)|\bTemporal\.Now\b|\bMath\.random\b/,
    /(?<![.\w])(setTimeout|setInterval|fetch)\(/,
  ].map(({ source }) => source).join("|"),
);

interface Dependency {
  specifier: string;
  code?: { specifier?: string };
  type?: { specifier?: string };
}

interface Source {
  /** The project's own files by their path, and all else by its specifier. */
  imports: string[];
  /** The text without its whole-line comments. */
  code: string;
}

type Graph = Map<string, Source>;

function* sourceFiles(root: string, path: string): Generator<string> {
  if (path.endsWith(".ts") && !path.endsWith(".d.ts")) yield path;
  else if (Deno.statSync(join(root, path)).isDirectory) {
    for (const { name } of Deno.readDirSync(join(root, path))) {
      yield* sourceFiles(root, `${path}/${name}`);
    }
  }
}

/** Every source file, whether or not an entry point reaches it. */
async function readGraph(root: string): Promise<Graph> {
  const files = [...Deno.readDirSync(root)].filter(({ name }) => Object.hasOwn(RANKS, name))
    .flatMap(({ name }) => [...sourceFiles(root, name)]).sort();
  const entry = await Deno.makeTempFile({ suffix: ".ts" });
  const lines = files.map((file) => `import ${JSON.stringify(pathToFileURL(join(root, file)))};`);
  await Deno.writeTextFile(entry, lines.join("\n"));
  const args = ["info", "--json", "--no-config", "--no-npm", "--no-remote", entry];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" })
    .output().finally(() => Deno.remove(entry));
  if (!success) throw new Error("deno info failed");
  const { modules }: {
    modules: { specifier: string; error?: string; dependencies?: Dependency[] }[];
  } = JSON.parse(new TextDecoder().decode(stdout));
  const named = (url: string): string =>
    url.startsWith("file:") ? relative(root, fileURLToPath(url)) : url;
  const graph: Graph = new Map();
  for (const { specifier, error, dependencies = [] } of modules) {
    const file = named(specifier);
    if (!files.includes(file)) continue;
    if (error !== undefined) throw new Error(`Cannot read ${file}: ${error}`);
    graph.set(file, {
      imports: dependencies.map(({ specifier, code, type }) =>
        named(code?.specifier ?? type?.specifier ?? specifier)
      ),
      code: Deno.readTextFileSync(join(root, file)).replace(/^\s*(\/\/|\/\*|\*[ /\n]).*$/gm, ""),
    });
  }
  if (graph.size === 0 || graph.size < files.length) throw new Error("The graph is incomplete");
  return graph;
}

/** The shortest chain of imports from `start` to a file that `wanted` accepts. */
function route(graph: Graph, start: string, wanted: (file: string) => boolean): string[] {
  const routes = new Map([[start, [start]]]);
  for (const [file, sofar] of routes) {
    for (const next of graph.get(file)?.imports ?? []) {
      if (wanted(next)) return [...sofar, next];
      if (!routes.has(next)) routes.set(next, [...sofar, next]);
    }
  }
  return [];
}

function* directions(graph: Graph): Generator<string> {
  const layer = (file: string): string => file.split("/")[0]!;
  for (const [file, { imports }] of graph) {
    for (const target of imports) {
      const isOurs = graph.has(target) || /^[^:]*\.[jt]s$/.test(target);
      if (!isOurs || layer(target) === layer(file)) continue;
      if (!(RANKS[layer(target)]! < RANKS[layer(file)]!)) {
        yield `${layer(file)} may not import ${layer(target)}: ${file} → ${target}`;
      }
    }
  }
}

function* reach(graph: Graph): Generator<string> {
  const startsProcess = (file: string): boolean =>
    file === "node:child_process" || STARTS_PROCESS.test(graph.get(file)?.code ?? "");
  const rules: [string, string, (file: string) => boolean][] = OUT_OF_REACH
    .map(([from, to]) => [from, to, (file) => file.startsWith(to)]);
  rules.push(["server/", "what starts a process", startsProcess]);
  for (const [from, what, forbidden] of rules) {
    for (const file of graph.keys()) {
      const found = file.startsWith(from) ? route(graph, file, forbidden) : [];
      // Only the last file of the part is at fault, and not all that import it.
      if (found.length > 0 && !found.slice(1, -1).some((step) => step.startsWith(from))) {
        yield `${from} may not reach ${what}: ${found.join(" → ")}`;
      }
    }
  }
}

function* cycles(graph: Graph): Generator<string> {
  const named = new Set<string>();
  for (const file of [...graph.keys()].sort()) {
    const cycle = named.has(file) ? [] : route(graph, file, (next) => next === file);
    for (const member of cycle) named.add(member);
    if (cycle.length > 0) yield `cycle: ${cycle.join(" → ")}`;
  }
}

function* impurities(graph: Graph): Generator<string> {
  for (const [file, { imports, code }] of graph) {
    if (!file.startsWith("core/")) continue;
    for (const target of imports) {
      if (!graph.has(target) && target !== "node:crypto") {
        yield `core must be pure: ${file} imports ${target}`;
      }
    }
    const line = code.split("\n").find((line) => IMPURE.test(line));
    if (line !== undefined) yield `core must be pure: ${file} has ${line.trim()}`;
  }
}

function* homonyms(graph: Graph): Generator<string> {
  const homes = new Map<string, string>();
  for (const [file, { code }] of graph) {
    for (const [, name] of code.matchAll(/^export (?:type|interface|class) (\w+)/gm)) {
      if (homes.has(name!)) yield `two types are named ${name}: in ${homes.get(name!)} and ${file}`;
      homes.set(name!, file);
    }
  }
}

/** Every broken rule in the tree at `root`. */
export async function importProblems(root: string): Promise<string[]> {
  const graph = await readGraph(Deno.realPathSync(root));
  return [directions, reach, cycles, impurities, homonyms].flatMap((rule) => [...rule(graph)]);
}

if (import.meta.main) {
  const problems = await importProblems(resolve(import.meta.dirname!, ".."));
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) Deno.exitCode = 1;
  else console.log("Imports run downwards, with no cycle, and the core is pure.");
}
