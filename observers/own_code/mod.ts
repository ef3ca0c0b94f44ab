/**
 * Keeps each side of `run --base` and `replay --base` on the code of its own tree. A variable, a link, an absolute path
 * or an editable install can lead to the checkout, and both sides would then run the same code.
 */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { MIB } from "../../core/limits.ts";
import { CannotRun } from "../../host/exit.ts";
import { ifPossible } from "../../host/if_possible.ts";
import { wayFrom } from "../../host/real_path.ts";
import type { Tree } from "../../host/trees.ts";
import { isInstalled } from "../behaviour/project/installed.ts";

/** Variables that say where to find code. Such a folder may appear only with the build. */
const SEARCH_PATH =
  /^(|PYTHON|CLASS|C|(NODE|LEAN|GEM|PKG_CONFIG|\w*(LIBRARY|INCLUDE|LOAD|PREFIX))_|LUA_C?)PATH$|LIB$/;

/** Folders that git ignores: those of a toolchain kept in the checkout, and those of a build. */
const TOOLS = /^(\.(?!build\b)|[^/]*(conda|env)[^/]*\/)/;
const BUILT = /(^|\/)(\.?_?build|cmake-build-\w+|dist|out|target|bin|lib)(\/|$)/;

const DATA = /\.(txt|[ct]sv|jsonl?|log|dat|parquet|np[yz])$/;
const CODE = /\.(py|rb|pl|php|lua|[cm]?[jt]s|jar|class|so|dylib|dll|exe|wasm|sh|mk)$/;

/** The files from which these tools take their commands. */
const TASK_FILES: [tool: RegExp, files: string[]][] = [
  [/^g?make$/, ["GNUmakefile", "Makefile", "makefile"]],
  [/^(p?npm|yarn|bun|deno)$/, ["package.json", "deno.json", "deno.jsonc"]],
  [/^just$/, ["justfile", "Justfile"]],
];

const wordsOf = (text: string): string[] => [...new Set(text.split(/[\s;|&<>()'"=,]+/))];
const pathFolders = (): string[] => Deno.env.get("PATH")?.split(delimiter).filter(isAbsolute) ?? [];

/** Empty for a large or a binary file. */
function scriptText(path: string): string {
  const text = ifPossible(() => Deno.statSync(path).size < MIB && Deno.readTextFileSync(path));
  return text && !text.includes("\0") ? text : "";
}

function isProgram(path: string): boolean {
  const info = ifPossible(() => Deno.statSync(path));
  return info?.isFile === true && (CODE.test(path) || ((info.mode ?? 0) & 0o111) !== 0);
}

/**
 * The variables that make Python import from the tree at `root` whatever it would from the `foreign`
 * folders, once the new `folder` is first on PYTHONPATH.
 */
export async function redirectPython(
  folder: string,
  root: string,
  foreign: string[],
): Promise<Record<string, string>> {
  const source = await fetch(new URL("sitecustomize.py", import.meta.url));
  Deno.mkdirSync(folder);
  Deno.writeFileSync(join(folder, "sitecustomize.py"), await source.bytes());
  return { CROSSCHECK_TREE: root, CROSSCHECK_FOREIGN: foreign.join(delimiter) };
}

export class OwnCode {
  readonly #top: string;
  readonly #trees: Tree[];
  readonly #tree: Tree;

  /** `top` is the checkout, and `tree` is this side's among the `trees`. */
  constructor(top: string, trees: Tree[], tree: Tree) {
    [this.#top, this.#trees, this.#tree] = [top, trees, tree];
  }

  /**
   * `path` in this side's tree, if it leads to the project's own code. What git ignores is in no
   * tree: data and tools stay where they are, and a program has to be made by the build. With
   * `always`, it is taken for code even if it does not look like it.
   */
  path(path: string, always = false): string {
    const way = isAbsolute(path) ? wayFrom(this.#top, path) : undefined;
    if (way === undefined || isInstalled(this.#top, join(way, "x"))) return path;
    const isCode = this.#trees.some(({ root }) => existsSync(join(root, way))) ||
      (!TOOLS.test(way) && (always || (BUILT.test(way) && !DATA.test(way)) || isProgram(path)));
    return isCode ? join(this.#tree.root, way) + (way && path.endsWith("/") ? "/" : "") : path;
  }

  /** The scripts that `line` names, itself or through a tool, wherever they are kept. */
  #scriptsOf(line: string): string[] {
    const { cwd } = this.#tree;
    return wordsOf(line).flatMap((word) => {
      const places = [resolve(cwd, word), ...pathFolders().map((folder) => join(folder, word))];
      const tasks = TASK_FILES.find(([tool]) => tool.test(word))?.[1] ?? [];
      const program = places.find(isProgram);
      return [...tasks.map((name) => join(cwd, name)), ...program ? [this.path(program)] : []];
    });
  }

  /** Refuses a script that names the checkout, since its text is not ours to change. */
  #checkScripts(line: string): void {
    const { root, cwd } = this.#tree, scripts = new Set(this.#scriptsOf(line));
    for (const script of scripts) {
      const text = scriptText(script), way = wayFrom(root, script);
      const named = text.match(this.#pathPattern)?.find((it) =>
        existsSync(it) && this.path(it) !== it
      );
      if (named !== undefined) {
        throw new CannotRun(
          `${way ?? script} names ${named}, so both sides would run the checkout's code. ` +
            "Give it a relative path",
        );
      }
      // The project's own scripts are followed to those that they name in turn.
      for (const word of way === undefined ? [] : wordsOf(text)) {
        if (isAbsolute(word) || !(CODE.test(word) || word.includes("/"))) continue;
        const next = [resolve(dirname(script), word), resolve(cwd, word)].find(isProgram);
        if (next !== undefined) scripts.add(next);
      }
    }
  }

  /** Absolute paths as a command spells them. The checkout's own may hold a space. */
  get #pathPattern(): RegExp {
    const start = `${RegExp.escape(this.#top)}|~(?=/)|\\$HOME(?=/)|/`;
    return new RegExp(`(?<=^|[\\s'"=:;|&<>(]|\\s-\\w)(${start})[^\\s'":;|&<>()$]*`, "g");
  }

  /** `line`, with each path into the checkout moved into this side's tree. */
  command(line: string, always = false): string {
    this.#checkScripts(line);
    return line.replace(this.#pathPattern, (spelled) => {
      const path = spelled.replace(/^(~|\$HOME)/, homedir()), moved = this.path(path, always);
      return moved === path ? spelled : moved;
    });
  }

  /** Links in `folder` the programs on the PATH that are links into the checkout, as of `npm link`. */
  #linkPrograms(folder: string): void {
    for (const place of pathFolders()) {
      for (const { name, isSymlink } of ifPossible(() => [...Deno.readDirSync(place)]) ?? []) {
        const path = join(place, name), moved = isSymlink ? this.path(path) : path;
        if (moved !== path) ifPossible(() => Deno.symlinkSync(moved, join(folder, name)));
      }
    }
  }

  /** The variables that differ for this side. `folder` is its own, for the files that they name. */
  async environment(folder: string): Promise<Record<string, string>> {
    const { root, cwd } = this.#tree, env: Record<string, string> = {};
    for (const [name, value] of Object.entries(Deno.env.toObject())) {
      const always = SEARCH_PATH.test(name);
      env[name] = value.split(delimiter).map((path) => this.path(path, always)).join(delimiter);
    }
    const others = this.#trees.map((tree) => tree.root).filter((other) => other !== root);
    const redirected = await redirectPython(folder, root, [this.#top, ...others]);
    this.#linkPrograms(folder);
    const first = (name: string): string => [folder, env[name] || []].flat().join(delimiter);
    return {
      ...env,
      // In a folder that both trees share, the second build would replace the first.
      ...env.CARGO_TARGET_DIR && { CARGO_TARGET_DIR: join(root, "target") },
      PWD: cwd,
      PATH: first("PATH"),
      PYTHONPATH: first("PYTHONPATH"),
      ...redirected,
    };
  }
}
