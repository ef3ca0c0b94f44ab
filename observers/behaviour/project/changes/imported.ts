/** Finds the changed files that are source although their names say test or tooling. */
import { posix } from "node:path";
import { EXTENSIONS, languageOf, roleOf } from "./roles.ts";
import { ProjectFiles } from "./tree.ts";

function importsOf(tree: ProjectFiles, path: string): (string | undefined)[] {
  const { resolved = {}, definitions, stars } = tree.outlines.get(path)!;
  // Python's `from a import b` may name a module.
  const named = definitions.flatMap(({ to }) =>
    to?.module ? [to.module, `${to.module.replace(/[^.]$/, "$&.")}${to.name}`] : []
  );
  return [
    ...Object.values(resolved),
    ...[...named, ...stars].map((name) => tree.modules.resolve(path, name)),
  ];
}

/** For each of `paths`, the files that seem to import it. */
async function importersOf(tree: ProjectFiles, paths: string[]): Promise<[string, string[]][]> {
  const found: [string, string[]][] = [];
  for (const [language, group] of Map.groupBy(paths, (path) => languageOf(path)!)) {
    const patterns = group.flatMap((path) => tree.modules.importPatterns(path));
    const files = await tree.folder.grep(patterns, EXTENSIONS[language]);
    for (const path of group) {
      // A file outside a folder of tests or docs has to name that folder to import from it.
      const { dir, name } = posix.parse(path), isApart = roleOf(`${dir}/a.py`).role !== "source";
      const names = (word: string, file: string): boolean =>
        new RegExp(`(import|from|require).*\\b${RegExp.escape(word)}\\b`).test(
          tree.folder.text(file) ?? "",
        );
      const isImporter = (file: string): boolean =>
        names(isApart && !file.startsWith(`${dir}/`) ? posix.basename(dir) : name, file);
      found.push([path, files.filter((file) => file !== path && isImporter(file))]);
    }
  }
  return found;
}

/** Those of `paths` that source imports, directly or through other such files. */
export async function importedBySource(tree: ProjectFiles, paths: string[]): Promise<string[]> {
  const found: string[] = [], importers = new Map<string, string[]>();
  for (let next = paths; next.length > 0;) {
    for (const [path, all] of await importersOf(tree, next)) importers.set(path, all);
    // Tests import one another at length, and none of that is source.
    next = [...new Set([...importers.values()].flat())]
      .filter((path) => !importers.has(path) && roleOf(path).role === "other");
  }
  for (let before = -1; found.length > before;) {
    before = found.length;
    for (const [path, all] of importers) {
      const sources = all.filter((it) => roleOf(it).role === "source" || found.includes(it));
      if (found.includes(path) || sources.length === 0) continue;
      await ProjectFiles.load([tree, sources]);
      if (sources.some((it) => importsOf(tree, it).includes(path))) found.push(path);
    }
  }
  return found.filter((path) => paths.includes(path));
}
