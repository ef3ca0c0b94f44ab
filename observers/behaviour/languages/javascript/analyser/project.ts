/** One tree's settings, and the file that each import in it names. */
import { existsSync, globSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import ts from "typescript";

export const SOURCE = /\.([cm]?[jt]s|[jt]sx)$/;
const DECLARATIONS = /\.d\.[cm]?ts$/;
const EXTENSIONS = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];
const BUILT = /^((dist|lib|build|out|esm?|cjs|commonjs|umd|types|distribution)\/)+/;

export interface PackageSettings {
  folder: string;
  name?: string;
  type?: string;
  exports?: unknown;
  main?: unknown;
  module?: unknown;
  source?: unknown;
  imports?: unknown;
  compilerOptions?: unknown;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}

function remembered<T>(work: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => (known.has(key) ? known : known.set(key, work(key))).get(key)!;
}

function nearest(folder: string, ...names: string[]): string | undefined {
  const found = names.map((name) => join(folder, name)).find((path) => existsSync(path));
  return found ?? (dirname(folder) === folder ? undefined : nearest(dirname(folder), ...names));
}

function readSettings(path: string): PackageSettings {
  const { config } = ts.parseConfigFileTextToJson(path, readFileSync(path, "utf8"));
  return { ...config, folder: dirname(path) };
}

function readConfig(path: string): ts.ParsedCommandLine | undefined {
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  return ts.getParsedCommandLineOfConfigFile(path, undefined, host);
}

/** The file at `path`, which may lack its extension, have that of its output, or be a folder. */
function fileAt(path: string): string | undefined {
  const stems = [path.replace(/(\.min|\.d)?\.[cm]?[jt]sx?$/, ""), join(path, "index")];
  const guesses = stems.flatMap((stem) => EXTENSIONS.map((each) => `${stem}.${each}`));
  return [path, ...guesses, `${path}.json`].find((it) =>
    !DECLARATIONS.test(it) && ts.sys.fileExists(it)
  );
}

/** A built file stands for the source of the same name. */
function sourceOf(folder: string, target: string): string | undefined {
  const path = join(target).replaceAll(sep, "/"), rest = path.replace(BUILT, "");
  const sources = rest === path ? [] : [join("src", rest), join("source", rest)];
  return [...sources, path, join("src", rest), rest].map((guess) => fileAt(join(folder, guess)))
    .find(Boolean);
}

/** What a table of `exports` or `imports` gives for `name`. */
function targetsOf(table: unknown, name: string): string[] {
  return Object.entries(Object(table)).flatMap(([key, to]) => {
    const [before, after] = key.replace(/\/$/, "/*").split("*") as [string, string?];
    if (after === undefined) return key === name ? stringsIn(to) : [];
    if (!name.startsWith(before) || !name.endsWith(after)) return [];
    const middle = name.slice(before.length, name.length - after.length);
    return stringsIn(to).map((each) => each.replace(/\/$/, "/*").replace("*", () => middle));
  });
}

export class Project {
  readonly root: string;
  #members: PackageSettings[] | undefined;

  constructor(root: string) {
    this.root = root;
  }

  /** The nearest package.json or deno.json of a folder. */
  readonly packageOf = remembered((folder): PackageSettings | undefined => {
    const path = nearest(folder, "deno.json", "deno.jsonc", "package.json");
    const beside = path && join(dirname(path), "package.json");
    return path
      ? { ...existsSync(beside!) && readSettings(beside!), ...readSettings(path) }
      : undefined;
  });

  /** The compiler's options for a folder. A config that only refers to others takes theirs. */
  readonly optionsOf = remembered((folder): ts.CompilerOptions => {
    const path = nearest(folder, "tsconfig.json", "jsconfig.json", "deno.json", "deno.jsonc");
    if (path === undefined) return {};
    if (dirname(path) !== folder) return this.optionsOf(dirname(path));
    if (basename(path).startsWith("deno.")) {
      return ts.convertCompilerOptionsFromJson(readSettings(path).compilerOptions, folder).options;
    }
    const { options = {}, projectReferences = [], raw } = readConfig(path) ?? {};
    const referred = projectReferences.map((it) => ts.resolveProjectReferencePath(it))
      .filter((it) => dirname(it) === folder && raw.files?.length === 0)
      .map((it) => readConfig(it)?.options);
    return Object.assign({}, options, ...referred.reverse());
  });

  /** A file's path from the root. */
  inTree(path: string): string {
    return relative(this.root, path).replaceAll(sep, "/");
  }

  isOwn(path: string): boolean {
    return !path.split(sep).includes("node_modules");
  }

  /** The files that a package offers to others. Empty if any file may be imported, or none is known. */
  entriesOf({ folder, exports, main, module, source }: PackageSettings): string[] {
    const named = stringsIn([exports, main, module, source]).filter((it) => !it.endsWith(".json"));
    if (named.some((each) => each.includes("*"))) return [];
    return [...new Set(named.flatMap((each) => sourceOf(folder, each) ?? []))];
  }

  /** The aliases that stand for just the file at `path`. */
  aliasesOf(path: string): string[] {
    const folder = dirname(path);
    const keys = Object.keys({
      ...Object(this.packageOf(folder)?.imports),
      ...this.optionsOf(folder).paths,
    });
    return keys.filter((key) => !key.includes("*") && this.resolve(path, key) === path);
  }

  #inPackage(settings: PackageSettings, subpath: string): string | undefined {
    const { folder, exports, main, module, source } = settings;
    const isTable = Object.keys(Object(exports)).some((key) => key.startsWith("."));
    const targets = [
      ...targetsOf(isTable ? exports : { ".": exports }, subpath),
      ...subpath === "." ? [...stringsIn([source, main, module]), "index"] : [subpath],
    ];
    return targets.map((target) => sourceOf(folder, target)).find(Boolean);
  }

  /** The package of the workspace that has this name, whether or not it has been installed. */
  #member(name: string): PackageSettings | undefined {
    const at = (file: string): string => join(this.root, file);
    if (this.#members === undefined) {
      const listed = ["package.json", "deno.json"].map(at).filter(existsSync).map(readSettings)
        .flatMap((it) => stringsIn([Object(it).workspaces, Object(it).workspace]));
      const pnpm = ts.sys.readFile(at("pnpm-workspace.yaml"))?.match(
        /(?<=^\s*- +["']?)[\w.][^"'\s]*/gm,
      );
      const exclude = (path: string): boolean => basename(path) === "node_modules";
      this.#members = [...listed, ...pnpm ?? []].flatMap((pattern) =>
        globSync(`${pattern}/{package,deno}.json`, { cwd: this.root, exclude })
      ).map((path) => this.packageOf(dirname(resolve(this.root, path)))!);
    }
    return this.#members.find((member) => member.name === name);
  }

  #find(from: string, name: string): string | undefined {
    const folder = dirname(from), own = this.packageOf(folder);
    if (/^\.\.?(\/|$)/.test(name)) {
      const path = resolve(folder, name),
        inner = ts.sys.directoryExists(path) && this.packageOf(path);
      const isPackage = inner && inner.folder === path && !fileAt(`${path}.js`);
      return (isPackage ? this.#inPackage(inner, ".") : undefined) ?? fileAt(path) ??
        (own && path.startsWith(own.folder)
          ? sourceOf(own.folder, `.${path.slice(own.folder.length)}`)
          : undefined);
    }
    const { paths, baseUrl, pathsBasePath } = this.optionsOf(folder);
    const [, member, subpath = ""] = /^((?:@[^/]+\/)?[^/]*)(.*)$/s.exec(name)!;
    const aliased = [
      ...targetsOf(paths, name).map((to) => fileAt(resolve(baseUrl ?? `${pathsBasePath}`, to))),
      ...targetsOf(own?.imports, name).filter((to) => to.startsWith("."))
        .map((to) => sourceOf(own!.folder, to)),
      baseUrl && fileAt(join(baseUrl, name)),
    ].find(Boolean);
    const home = aliased ? undefined : own?.name === member ? own : this.#member(member!);
    return aliased || (home && this.#inPackage(home, `.${subpath}`));
  }

  readonly #resolve = remembered((key) => {
    const [folder, name] = key.split("\0"), found = this.#find(join(folder!, "file"), name!);
    return found && this.isOwn(realpathSync(found)) ? realpathSync(found) : undefined;
  });

  /** The project's own file that an import names. What is installed is left to the runtime. */
  resolve(from: string, name: string): string | undefined {
    return this.#resolve(`${dirname(from)}\0${name}`);
  }
}
