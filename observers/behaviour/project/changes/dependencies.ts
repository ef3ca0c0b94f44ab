/** Finds the dependencies whose version changed, and the source that imports them. */
import { posix } from "node:path";
import { ifPossible } from "../../../../host/if_possible.ts";
import type { Readers } from "../../languages/readers.ts";
import type { Difference } from "./difference.ts";
import { literally } from "./folder.ts";
import { EXTENSIONS, roleOf } from "./roles.ts";
import { type Node, ProjectFiles } from "./tree.ts";
import type { SourceLanguage } from "./types.ts";

type Pins = [name: string, version: string][];

export interface Upgrade {
  name: string;
  /** The manifest or lock file that says so, and the versions that it names now. */
  path: string;
  versions: string;
  /** The imports of it in head's source. */
  imports: Node[];
}

const matching = (pattern: RegExp) => (text: string): Pins =>
  [...text.matchAll(pattern)].map(([, name, version]) => [name!, version!.trim()]);

function inJson(text: string): Pins {
  const settings = ifPossible(() => Object(JSON.parse(text))) ?? {};
  const tables = Object.keys(settings).filter((key) =>
    /dependencies$|^(overrides|resolutions|packages|default)$/i.test(key)
  );
  return tables.flatMap((key) => Object.entries(Object(settings[key])))
    .map(([name, it]) => [name.replace(/^node_modules\//, ""), `${Object(it).version ?? it}`]);
}

const SPECIFIER = String.raw`([\w.-]+)(?:\[[^\]\n]*\])? *((?:[<>=!~]=?|@)[^"'#;\\\n]*)`;
const BARE_NAME = /(?:^|["'])([\w.-]+)()(?=["'\s[;]|$)/gm;

/** Each kind of manifest and lock file, and how to read the versions in it. */
const MANIFESTS: [RegExp, SourceLanguage, (text: string) => Pins][] = [
  [/^(package(-lock)?|npm-shrinkwrap)\.json$/, "javascript", inJson],
  [/^yarn\.lock$/, "javascript", matching(/^"?(@?[^@\s"]+)@.*\n +version:? (.*)/gm)],
  [
    /^(pnpm-lock\.yaml|bun\.lock|deno\.lock)$/,
    "javascript",
    matching(/[\s"'/](@[\w.-]+\/[\w.-]+|[\w.-]+)@(\d[\w.+-]*)/g),
  ],
  [/^deno\.jsonc?$/, "javascript", matching(/"([^"]+)": *"((?:npm|jsr|https?):[^"]*)"/g)],
  [/^(uv|poetry|pdm)\.lock$/, "python", matching(/^name = "(.*)"\nversion = (.*)/gm)],
  [/^Pipfile\.lock$/, "python", inJson],
  [
    /^(requirements|constraints).*\.(txt|in)$|^setup\.cfg$/,
    "python",
    matching(new RegExp(`^ *${SPECIFIER}`, "gm")),
  ],
  [/^(pyproject\.toml|setup\.py|Pipfile)$/, "python", (text) => [
    ...matching(new RegExp(`["']${SPECIFIER}`, "g"))(text),
    ...matching(/^([\w.-]+) = ("[\^~<>=\d].*|\{.*version.*)/gm)(text),
  ]],
];

function versionsOf(pins: Pins): Map<string, string> {
  return new Map([...Map.groupBy(pins, ([name]) => name)]
    .map((
      [name, all],
    ) => [name, [...new Set(all.map(([, version]) => version))].sort().join(", ")]));
}

async function importsOf(
  tree: ProjectFiles,
  language: SourceLanguage,
  modules: string[],
): Promise<Node[]> {
  const names = modules.map(literally).join("|");
  const pattern = language === "python"
    ? `(import|from) (.*[ ,])?(${names})([ .,\r]|$)`
    : `["'](${names})["'/]`;
  const paths = (await tree.folder.grep([pattern], EXTENSIONS[language])).filter((it) =>
    roleOf(it).role === "source"
  );
  await ProjectFiles.load([tree, paths]);
  const isNamed = new RegExp(`^(${names})($|${language === "python" ? "\\." : "/"})`);
  return paths.flatMap((path) => tree.nodes(path)).filter(({ path, definition: { to } }) =>
    to?.module !== undefined && isNamed.test(to.module) && !tree.modules.resolve(path, to.module)
  );
}

/** Only what both sides name counts, since a new dependency comes with the code that uses it. */
export async function upgradesOf(
  { files, base, head }: Difference,
  readers: Readers,
): Promise<Upgrade[]> {
  const found = new Map<string, Upgrade>();
  for (const file of files.filter((it) => it.base && it.head)) {
    const [, language, read] = MANIFESTS.find(([name]) => name.test(posix.basename(file.path))) ??
      [];
    if (!language) continue;
    const text = base.folder.text(file.base!) ?? "";
    // Python lets a dependency be named with no version, so its first pin is a change too.
    const unpinned = language === "python" ? matching(BARE_NAME)(text) : [];
    const before = new Map([...unpinned, ...versionsOf(read!(text))]);
    const changed = [...versionsOf(read!(head.folder.text(file.head!) ?? ""))]
      .filter(([name, versions]) =>
        name && (before.get(name) ?? versions) !== versions && !found.has(name)
      );
    const installed = language === "python"
      ? await readers.modulesOf(changed.map(([name]) => name))
      : [];
    const modules = changed.map(([name], at) =>
      language === "python" ? [name.toLowerCase().replace(/[-.]/g, "_"), ...installed[at]!] : [name]
    );
    const all = changed.length > 0 ? await importsOf(head, language, modules.flat()) : [];
    changed.forEach(([name, versions], at) => {
      const imports = all.filter(({ definition: { to } }) =>
        modules[at]!.some((module) =>
          [".", "/"].some((mark) => `${to!.module}${mark}`.startsWith(module + mark))
        )
      );
      if (imports.length > 0) found.set(name, { name, path: file.path, versions, imports });
    });
  }
  return [...found.values()];
}
