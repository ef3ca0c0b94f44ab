/** A case as code in a side's own language, which can be pasted into a test. */
import { isObject, type JsonObject } from "../json/value.ts";
import { visible } from "../text.ts";
import type { CallAnswer } from "./outcome.ts";
import { spell } from "./spell.ts";
import {
  type Arguments,
  callsTarget,
  type Case,
  type CaseStep,
  isLeftOut,
  namesUsedBy,
  WEB_CLASSES,
} from "./steps.ts";
import {
  type Language,
  partsOf,
  type Path,
  replaced,
  taggedIn,
  tagOf,
  type Value,
} from "./value.ts";

export interface Showing extends Pick<CallAnswer, "awaited" | "constructed" | "drew" | "dated"> {
  /** The steps that gave a generator. */
  drained?: number[];
  /** Set if the calls that stand-ins get are the point, so that they have to be mocks. */
  mocks?: boolean;
  /** An expression to end with: a named result, and the way into it. */
  last?: Path;
  /** The named results that a side returned again. */
  returned?: string[];
  /** The arguments of the last step, by place or by name, that a side changed in place. */
  changed?: (number | string)[];
}

/** The modules that Python's everyday values come from. */
const MODULES: Record<string, string> = {
  Decimal: "decimal",
  Fraction: "fractions",
  SimpleNamespace: "types",
  Mock: "unittest.mock",
  AsyncMock: "unittest.mock",
  Path: "pathlib",
  cycle: "itertools",
  mkdtemp: "tempfile",
  ...Object.fromEntries(["date", "datetime", "time", "timedelta"].map((it) => [it, "datetime"])),
  ...Object.fromEntries(
    ["OrderedDict", "defaultdict", "Counter", "deque"].map((it) => [it, "collections"]),
  ),
};
const LIBRARIES = /^(io|numpy|pandas|asyncio|random|re|time)\./;
const OPERATORS: Record<string, (self: string, args: string[]) => string> = {
  __getitem__: (self, [key]) => `${self}[${key}]`,
  __setitem__: (self, [key, value]) => `${self}[${key}] = ${value}`,
  __delitem__: (self, [key]) => `del ${self}[${key}]`,
  __contains__: (self, [item]) => `${item} in ${self}`,
  __call__: (self, args) => `${self}(${args.join(", ")})`,
  __len__: (self) => `len(${self})`,
  __str__: (self) => `str(${self})`,
  __repr__: (self) => `repr(${self})`,
};

const RESERVED = new Set(
  `as case class const def default enum for from function global if import in interface is lambda let
  new package pass return switch try var with folder fs given io len mock os random range re set sleep spy str callback
  time`.split(/\s+/),
);

/** Whether a variable cannot have this name, or would hide something that printed code uses. */
export function isReserved(name: string): boolean {
  return RESERVED.has(name);
}

const code = (text: string): Value => ({ $: "code", v: text });
const isName = (key: number | string): boolean => /^[a-z_$][\w$]*$/i.test(`${key}`);

/** The stand-ins that the effects call `callback`, `callback2` and so on. Others go by their key. */
function callbacksIn(value: Value = null): Value[] {
  if (isObject(value) && !value.$) return callbacksIn(value.callback);
  return tagOf(value) === "function" ? [value] : partsOf(value).flatMap((it) => callbacksIn(it));
}

class Program {
  readonly #imports = new Set<string>();
  readonly #from = new Map<string, Set<string>>();
  readonly #variables = new Map<string, string>();
  /** What has to be there before the first step, such as files. */
  readonly #setUp = new Set<string>();
  readonly #language: Language;
  readonly #python: boolean;
  readonly #file: string | undefined;
  readonly #name: string;
  readonly #showing: Showing;
  #callbacks: Value[] = [];
  #spies = 0;

  constructor(target: string, language: Language, showing: Showing) {
    const colon = target.lastIndexOf(":");
    this.#file = colon < 0 ? undefined : target.slice(0, colon);
    this.#name = target.slice(colon + 1);
    this.#language = language;
    this.#python = language === "python";
    this.#showing = showing;
  }

  lines(steps: Case): string[] {
    const { last, drew, dated, awaited = [], returned = [] } = this.#showing;
    const used = new Set([...steps.flatMap(namesUsedBy), ...last?.slice(0, 1) ?? [], ...returned]);
    for (const { as } of steps) if (used.has(as!)) this.#rename(as!, steps);
    this.#callbacks = callbacksIn(steps.map(({ args, kwargs = {} }) => [args, kwargs]));
    const [lastStep, given] = this.#withNamedArguments(steps.at(-1)!);
    let body = steps.with(-1, lastStep).map((step, at) => {
      const text = this.#awaited(this.#expression(step, at, steps.length > 1), at);
      if (!used.has(step.as!)) return text;
      return `${this.#python ? "" : "const "}${this.#variables.get(step.as!)} = ${text}`;
    });
    if (given.length > 0) body.push(given.length > 1 ? `[${given.join(", ")}]` : given[0]!);
    if (last) body.push([this.#variables.get(`${last[0]}`), ...last.slice(1)].join("."));
    if (drew !== undefined && this.#python) this.#setUp.add(`${this.#named("random.seed")}(0)`);
    if (this.#python && awaited.some((at) => at < steps.length)) body = this.#inCoroutine(body);
    if (dated && !steps.some(({ wait }) => wait)) {
      this.#setUp.add(`${this.#python ? "#" : "//"} With the clock at 2023-11-14 22:13:20 UTC.`);
    }
    const isAlone = body.length === 1 && this.#imports.size + this.#from.size === 0;
    if (!isAlone && steps.some(callsTarget)) this.#named(this.#name, true);
    const from = [...this.#from].map(([module, names]) =>
      this.#python
        ? `from ${module} import ${[...names].sort().join(", ")}`
        : `import { ${[...names].sort().join(", ")} } from ${module};`
    );
    const ending = this.#python || isAlone ? "" : ";";
    return [
      ...[...this.#imports, ...from].sort(),
      ...this.#setUp,
      ...body.map((it) => it + ending),
    ];
  }

  /** An argument that is changed in place gets a name, so that it can be looked at afterwards. */
  #withNamedArguments(step: CaseStep): [CaseStep, names: string[]] {
    const names: string[] = [];
    const named = (value: Value, key: number | string): Value => {
      if (
        !this.#showing.changed?.includes(key) || taggedIn(value, "result", "default").length > 0
      ) {
        return value;
      }
      const name = `given${names.length > 0 ? names.length + 1 : ""}`;
      this.#setUp.add(
        this.#python ? `${name} = ${this.#value(value)}` : `const ${name} = ${this.#value(value)};`,
      );
      names.push(name);
      return code(name);
    };
    const args = step.args.map(named),
      kwargs = Object.entries(step.kwargs ?? {}).map(([key, it]) => [key, named(it, key)]);
    return [{ ...step, args, kwargs: Object.fromEntries(kwargs) }, names];
  }

  /** The search numbers its names, and most of the others have gone since. */
  #rename(name: string, steps: Case): void {
    const spelt = (text: string): string =>
      this.#python ? text.replace(/(?<=[a-z])[A-Z]+/g, (it) => `_${it.toLowerCase()}`) : text;
    const stem = spelt(name.replace(/(?<=\D)\d+$/, ""));
    const isFree = (text: string): boolean =>
      !isReserved(text) && ![...this.#variables.values()].includes(text) &&
      [this.#name, ...steps.flatMap(({ call, as }) => [call, as === name ? "" : as])]
        .every((it) => it?.split(":").at(-1) !== text);
    this.#variables.set(name, [stem, spelt(name)].find(isFree) ?? name);
  }

  #import(module: string, name: string): void {
    this.#from.set(module, (this.#from.get(module) ?? new Set()).add(name));
  }

  /** How the code refers to `NAME` or `PATH:NAME`, which it then imports. The project's `own` may be called as a standard one is. */
  #named(callee: string, own = false): string {
    const colon = callee.lastIndexOf(":"), name = callee.slice(colon + 1);
    const [first = "", ...rest] = name.split(".");
    const file = colon < 0 ? this.#file : callee.slice(0, colon);
    if (this.#python ? callee === "range" : WEB_CLASSES.includes(callee)) return name;
    if (this.#python && colon < 0 && LIBRARIES.test(name)) this.#imports.add(`import ${first}`);
    else if (this.#python) {
      const module = colon < 0 && !own && Object.hasOwn(MODULES, name)
        ? MODULES[name]
        : file?.replace(/^(.*\/)?src\/|(\/__init__)?\.py$/g, "").replaceAll("/", ".");
      if (module) this.#import(module, first);
    } else if (file !== undefined) {
      const stem = file.replace(/^.*\/|\..*/g, "").replace(/\W|^(?=\d)/g, "_");
      const local = first === "default" ? stem.charAt(0).toUpperCase() + stem.slice(1) : first;
      const from = JSON.stringify(`./${file}`);
      if (first === "default") this.#imports.add(`import ${local} from ${from};`);
      else this.#import(from, local);
      return [local, ...rest].join(".");
    }
    return name;
  }

  #timer(): string {
    this.#imports.add('import { setTimeout as sleep } from "node:timers/promises";');
    return "sleep";
  }

  #awaited(text: string, step: number): string {
    const { awaited, drained } = this.#showing, isLater = awaited?.includes(step);
    if (!drained?.includes(step)) return isLater ? `await ${text}` : text;
    if (this.#python) return isLater ? `[item async for item in ${text}]` : `list(${text})`;
    return isLater ? `await Array.fromAsync(${text})` : `[...${text}]`;
  }

  /** Python can await only inside a coroutine. */
  #inCoroutine(body: string[]): string[] {
    const last = body.pop()!, isValue = !/^(del |\w+\[.*\] = )/.test(last);
    const lines = [...body, isValue ? `return ${last}` : last].map((line) => `    ${line}`);
    return ["async def main():", ...lines, `${this.#named("asyncio.run")}(main())`];
  }

  #expression(step: CaseStep, place: number, imported: boolean): string {
    const { call, on, at = [], method, get, wait } = step, args = this.#arguments(step);
    if (wait !== undefined) {
      return this.#python
        ? `${this.#named("time.sleep")}(${wait / 1000})`
        : `await ${this.#timer()}(${wait})`;
    }
    if (on === undefined) {
      const needsImport = call !== undefined || imported || this.#name === "default";
      const name = needsImport ? this.#named(call ?? this.#name, true) : this.#name;
      return `${this.#showing.constructed?.includes(place) ? "new " : ""}${name}(${
        args.join(", ")
      })`;
    }
    // Python's steps spell an attribute with its dot, to tell it from a key.
    const self = this.#variables.get(on) +
      at.map((key) =>
        this.#python && /^\.\w+$/.test(`${key}`)
          ? key
          : !this.#python && isName(key)
          ? `.${key}`
          : `[${spell(key, this.#language)}]`
      ).join("");
    if (get !== undefined) return `${self}.${get}`;
    if (method === undefined) return `${self}(${args.join(", ")})`;
    const isOperator = this.#python && Object.hasOwn(OPERATORS, method) && !step.as;
    return isOperator ? OPERATORS[method]!(self, args) : `${self}.${method}(${args.join(", ")})`;
  }

  #arguments({ args, kwargs = {} }: Arguments): string[] {
    const gap = this.#python ? args.findIndex(isLeftOut) : -1;
    if (gap >= 0) {
      const { names } = args[gap] as { names: string[] };
      const later = args.slice(gap + 1).map((value, at) => [names[at], value] as const)
        .filter(([, value]) => !isLeftOut(value));
      kwargs = { ...Object.fromEntries(later), ...kwargs };
      args = args.slice(0, gap);
    }
    return [
      ...args.map((value) => this.#value(value)),
      ...Object.entries(kwargs).map(([key, value]) => `${key}=${this.#value(value)}`),
    ];
  }

  #value(value: Value): string {
    return spell(replaced(value, (part) => this.#madeBy(part)), this.#language);
  }

  /** The code for a value that has no literal. */
  #madeBy(part: JsonObject): Value | undefined {
    const { $: tag, v } = part, python = this.#python, text = () => this.#value(v!);
    const fields = v as Record<string, Value>, kind = part.class as string;
    switch (tag) {
      case "result":
        return code(this.#variables.get(v as string)!);
      case "function":
        return code(this.#kept(python ? this.#pythonStandIn(part) : this.#standIn(part), part));
      case "default":
        return { $: "undefined" };
      case "error":
        return code(`${python ? "" : "new "}${v}()`);
      case "path":
        return code(this.#path(v as string, part.text, kind));
      case "generator":
        return code(python ? `iter(${text()})` : `${text()}.values()`);
      case "object": {
        if (kind === "Object") return code(this.#value(v!));
        const name = this.#named(kind);
        if (part.enum) return undefined;
        const args = python && kind !== "range"
          ? this.#arguments({ args: [], kwargs: fields })
          : this.#arguments({ args: Object.values(fields) });
        return code(`${python ? "" : "new "}${name}(${args.join(", ")})`);
      }
      case "regex": {
        const [source, flags] = v as [string, string];
        return code(
          python
            ? `${this.#named("re.compile")}(${this.#value((flags && `(?${flags})`) + source)})`
            : `new RegExp(${this.#value(source)}, ${this.#value(flags)})`,
        );
      }
      case "bytes": {
        const bytes = spell({ $: tag, v }, "javascript").replace("Uint8Array ", "");
        return python
          ? undefined
          : code(`${kind === "Buffer" ? kind : "Uint8Array"}.from(${bytes})`);
      }
      case "date":
      case "datetime":
      case "time":
        return python ? code(`${this.#named(tag)}.fromisoformat(${text()})`) : undefined;
    }
    const maker = { decimal: "Decimal", fraction: "Fraction", timedelta: tag, map: kind }[`${tag}`];
    if (python && typeof maker === "string") this.#named(maker);
    return undefined;
  }

  /** A mock gets a name, so that its calls can be looked at. */
  #kept(text: string, standIn: JsonObject): string {
    if (!this.#showing.mocks || taggedIn(standIn.v!, "result").length > 0) return text;
    const turn = this.#name === "callback" ? 0 : this.#callbacks.indexOf(standIn) + 1;
    const number = turn || ++this.#spies;
    const name = `${turn ? "callback" : "spy"}${number > 1 ? number : ""}`;
    this.#setUp.add(this.#python ? `${name} = ${text}` : `const ${name} = ${text};`);
    return name;
  }

  #pythonStandIn({ v, async }: JsonObject): string {
    const answers = v as Value[], [first = null] = answers;
    const isConstant = answers.length <= 1 && tagOf(first) !== "error";
    if (isConstant && !async && !this.#showing.mocks) {
      return `lambda *a, **k: ${this.#value(first)}`;
    }
    const mock = this.#named(async ? "AsyncMock" : "Mock");
    return isConstant
      ? `${mock}(return_value=${this.#value(first)})`
      : `${mock}(side_effect=${this.#named("cycle")}(${this.#value(answers)}))`;
  }

  #standIn({ v, async }: JsonObject): string {
    const start = async ? "async () =>" : "() =>";
    const [only = `${start} {}`, ...more] = (v as Value[]).map((answer) => {
      const text = this.#value(answer);
      if (tagOf(answer) === "error") return `${start} { throw ${text}; }`;
      return `${start} ${text.startsWith("{") ? `(${text})` : text}`;
    });
    const all = `[${[only, ...more].join(", ")}]`;
    const text = more.length > 0 ? `((n) => () => ${all}[n++ % ${more.length + 1}]())(0)` : only;
    if (!this.#showing.mocks) return text;
    this.#imports.add('import { mock } from "node:test";');
    return `mock.fn(${text})`;
  }

  #path(name: string, text: Value | undefined, kind?: string): string {
    const path = this.#python ? `folder / '${name}'` : `\`\${folder}/${name}\``;
    if (this.#python) {
      this.#setUp.add(`folder = ${this.#named("Path")}(${this.#named("mkdtemp")}())`);
      if (text !== undefined) this.#setUp.add(`(${path}).write_text(${this.#value(text)})`);
      return kind === "str" ? `str(${path})` : path;
    }
    this.#imports.add('import fs from "node:fs";').add('import os from "node:os";');
    this.#setUp.add("const folder = fs.mkdtempSync(`${os.tmpdir()}/case-`);");
    if (text !== undefined) this.#setUp.add(`fs.writeFileSync(${path}, ${this.#value(text)});`);
    return path;
  }
}

/** The lines of code for a case of the function `target`, which is `NAME` or `PATH:NAME`. */
export function programOf(
  target: string,
  steps: Case,
  language: Language,
  showing: Showing = {},
): string[] {
  return new Program(target, language, showing).lines(steps).map(visible);
}
