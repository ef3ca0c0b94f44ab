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

/** Those of `paths` that source imports, directly or through one another. */
export async function importedBySource(tree: ProjectFiles, paths: string[]): Promise<string[]> {
  const found: string[] = [], importers = new Map<string, string[]>();
  for (const [language, group] of Map.groupBy(paths, (path) => languageOf(path)!)) {
    const patterns = group.flatMap((path) => tree.modules.importPatterns(path));
    const files = (await tree.folder.grep(patterns, EXTENSIONS[language]))
      .filter((path) => roleOf(path).role === "source" || paths.includes(path));
    for (const path of group) {
      // Source is in no folder of tests, so it has to name the folder to import from one.
      const folder = posix.dirname(path), isApart = roleOf(`${folder}/a.py`).role !== "source";
      const word = isApart ? posix.basename(folder) : posix.parse(path).name;
      const pattern = new RegExp(`(import|from|require).*\\b${RegExp.escape(word)}\\b`);
      importers.set(
        path,
        files.filter((it) => it !== path && pattern.test(tree.folder.text(it) ?? "")),
      );
    }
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
  return found;
}
