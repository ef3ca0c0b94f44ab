/** Loads the project's files as they were built, and finds a function, exported or not. */
import Module, { createRequire } from "node:module";
import { relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { builtAt } from "./built.ts";
import * as hooks from "./hooks.ts";
import { scopes } from "./probes.ts";
import type { Class } from "./arguments.ts";
import { Unrepresentable } from "./values.ts";
import { lineageOf } from "./views.ts";

type Callable = ((...args: unknown[]) => unknown) & { constructs?: boolean };

export interface Callee {
  call: Callable;
  findClass(name: string): Class;
}

type Loading = { exports: unknown; _compile(code: string, path: string, format?: string): void };

/** The parts of CommonJS's loader that every tool which compiles on the fly replaces. */
interface Loader {
  _extensions: Record<string, (module: Loading, path: string) => void>;
  _resolveFilename(name: string, parent?: { filename?: string }, ...rest: unknown[]): string;
}

/** Before Node 22.15, hooks serve only `import`. */
function hookRequire(folder: string): void {
  const loader = Module as unknown as Loader, { _resolveFilename: resolve } = loader;
  loader._resolveFilename = (name, parent, ...rest) => {
    const own = parent?.filename && builtAt(folder, parent.filename)?.imports[name];
    return typeof own === "string" ? own : resolve.call(loader, name, parent, ...rest);
  };
  const script = loader._extensions[".js"]!;
  for (const extension of [".js", ".cjs", ".ts", ".cts", ".tsx", ".jsx"]) {
    const usual = loader._extensions[extension] ?? script;
    loader._extensions[extension] = (module, path) => {
      const built = hooks.forRequire(path);
      if (built) module._compile(built.code, path, built.format);
      else usual(module, path);
    };
  }
}

export function loadFrom(folder: string): void {
  hooks.initialize(folder);
  if (Module.registerHooks) {
    return void Module.registerHooks({ resolve: hooks.resolve, load: hooks.load });
  }
  Module.register("./hooks.mjs", { parentURL: import.meta.url, data: folder });
  hookRequire(folder);
}

function declared(lookUp: ((name: string) => unknown) | undefined, name: string): unknown {
  try {
    const found = /^[\p{ID_Continue}$]+$/u.test(name) ? lookUp?.(name) : undefined;
    return found === Reflect.get(globalThis, name) ? undefined : found;
  } catch {
    return undefined;
  }
}

function memberOf(owner: unknown, name: string): Callable | undefined {
  const { [name]: own, prototype } = Object(owner);
  if (typeof own === "function") return callable(own, owner);
  for (let holder = prototype; holder; holder = Object.getPrototypeOf(holder)) {
    const { value, get } = Object.getOwnPropertyDescriptor(holder, name) ?? {},
      method = get ?? value;
    if (typeof method === "function") return (self, ...args) => method.apply(self, args);
  }
  if (lineageOf(owner).some(({ ownMethods }) => ownMethods.includes(name))) {
    return (self, ...args) => Object(self)[name](...args);
  }
}

export function callable(value: unknown, self?: unknown): Callable | undefined {
  if (typeof value !== "function") return undefined;
  // A class has a `prototype` that cannot be replaced or, in older code, one with methods.
  const isClass = Object.getOwnPropertyDescriptor(value, "prototype")?.writable === false ||
    (/^[A-Z]/.test(value.name) && Object.getOwnPropertyNames(value.prototype ?? {}).length > 1);
  if (!isClass) return (...args) => value.apply(self, args);
  return Object.assign((...args: unknown[]) => Reflect.construct(value, args), {
    constructs: true,
  });
}

/** The function that `name` stands for in a file, or `undefined`. */
export async function findFunction(
  { root, built }: { root: string; built: string },
  path: string,
  name: string,
): Promise<Callee | undefined> {
  const exports = builtAt(built, path)?.format === "commonjs"
    ? createRequire(path)(path)
    : await import(pathToFileURL(path).href);
  const lookUp = scopes.get(relative(root, path).replaceAll(sep, "/"));
  const named = (wanted: string): unknown => {
    if (wanted === "default") return exports?.default ?? exports;
    const holder = [exports, exports?.default].find((it) => Object.hasOwn(Object(it), wanted));
    return holder ? holder[wanted] : declared(lookUp, wanted);
  };
  const [first, ...rest] = name.split("."), last = rest.pop(), top = named(first!);
  const owner = rest.reduce((it, key) => Object(it)[key], top);
  const call = last === undefined ? callable(top) : memberOf(owner, last);
  const findClass = (wanted: string): Class => {
    const elsewhere = [...scopes.values()].map((scope) => declared(scope, wanted));
    const kind = [Object(owner).name === wanted && owner, named(wanted), ...elsewhere]
      .find((it) => typeof it === "function");
    if (!kind) throw new Unrepresentable(`there is no class ${wanted}`);
    return kind as Class;
  };
  return call && { call, findClass };
}
