/** Loads an ES module, a CommonJS one or a plain script, and finds a function, exported or not. */
import { createRequire, isBuiltin, registerHooks } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import vm from "node:vm";
import { runningText } from "./inspector.mjs";
import { Unrepresentable } from "./values.mjs";

const LOOK_UP = "(crosscheck$name) => eval(crosscheck$name)";
/** On the source's first line, so that line numbers hold. */
const OPENING = "(function (exports, require, module, __filename, __dirname) {";
/** Ends the name of a module's second instance, which is no file. */
export const OPENED = ".crosscheck-opened.mjs";
const modules = new Map();
/** The text that ran for each script, by its URL. */
export const scripts = new Map();

function asScript(path, source) {
  if (/\.(mjs|[cm]?ts|[jt]sx)$/.test(path)) return undefined;
  // The inner function lets a script declare its own `module` or `require`.
  const body = `${OPENING}return (() => {${source.replace(/^#!/, "//")}\n;return ${LOOK_UP}})()})`;
  const filename = pathToFileURL(path).href;
  let wrapper;
  try {
    const importModuleDynamically = vm.constants?.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    wrapper = new vm.Script(body, { filename, importModuleDynamically }).runInThisContext();
  } catch {
    return undefined;
  }
  scripts.set(filename, body);
  const module = { exports: {} }, { exports } = module, require = createRequire(path);
  // Loaded during a call, one of these could outlast its time limit and be left half made.
  for (const [, name] of source.matchAll(/\brequire\(["']([\w:/]+)["']\)/g)) {
    if (isBuiltin(name)) require(name);
  }
  const lookUp = wrapper.call(exports, exports, require, module, path, dirname(path));
  return { exports: module.exports, lookUp };
}

/** A second instance of a module, with a way in to what it does not export. */
async function opened(path) {
  const original = pathToFileURL(path).href, url = original + OPENED;
  const source = `${await runningText(original)}\n;export const lookUp$ = ${LOOK_UP};`;
  const hooks = registerHooks({
    resolve: (asked, how, next) => asked === url ? { url, shortCircuit: true } : next(asked, how),
    load: (asked, how, next) =>
      asked === url ? { format: "module", shortCircuit: true, source } : next(asked, how),
  });
  try {
    const exports = await import(url);
    return { exports, lookUp: exports.lookUp$ };
  } finally {
    hooks.deregister();
  }
}

function named({ exports, lookUp }, name) {
  if (name === "default") return exports?.default ?? exports;
  for (const holder of [exports, exports?.default]) {
    if (holder != null && Object.hasOwn(holder, name)) return holder[name];
  }
  try {
    const found = /^[\p{ID_Continue}$]+$/u.test(name) ? lookUp?.(name) : undefined;
    const builtIn = /\[native code\]/.test(found) && found === globalThis[name];
    return builtIn ? undefined : found;
  } catch {
    return undefined;
  }
}

function member(owner, name) {
  if (owner == null) return undefined;
  if (typeof owner[name] === "function") {
    return { own: owner[name], call: (...args) => owner[name](...args) };
  }
  const { value, get } = Object.getOwnPropertyDescriptor(owner.prototype ?? {}, name) ?? {};
  const own = get ?? value ?? owner.prototype?.[name];
  return { own, call: (self, ...args) => own.apply(self, args), owner };
}

/** The function that `name` stands for in a file, or `undefined`. */
export async function findFunction(path, name) {
  const source = Deno.readTextFileSync(path).replace(/^\ufeff/, "");
  const [first, ...rest] = name.split(".");
  let module = modules.get(path) ?? asScript(path, source) ??
    { exports: await import(pathToFileURL(path).href) };
  if (named(module, first) === undefined && !module.lookUp && source.includes(first)) {
    module = await opened(path);
  }
  modules.set(path, module);
  const top = named(module, first), last = rest.pop();
  const isClass = typeof top === "function" && /^class\b/.test(top);
  const found = last === undefined
    ? { own: top, call: isClass ? (...args) => new top(...args) : top }
    : member(rest.reduce((owner, key) => owner?.[key], top), last);
  if (typeof found?.own !== "function") return undefined;
  const findClass = (wanted) => {
    const kind = top?.name === wanted ? top : named(module, wanted);
    if (typeof kind !== "function") throw new Unrepresentable(`there is no class ${wanted}`);
    return kind;
  };
  return { ...found, findClass };
}
