/** The definitions of an ES module, a CommonJS one or a plain script. */
import {
  type Definition,
  EXPORT,
  type Formal,
  MAIN_CODE,
  MODULE_CODE,
  type Outline,
} from "../outline.ts";
import { evaluate } from "./literals.ts";
import { outlineName, Steps } from "./steps.ts";
import {
  bodyOf,
  boundBy,
  childrenOf,
  dotted,
  importsOf,
  isFunction,
  nameOf,
  required,
  type Syntax,
} from "./syntax.ts";

const DEFAULT = `${EXPORT}default`;
const MAKES_DATA = /^(map|flatMap|filter|reduce|sort|from|replace|find|then)$/;

function formalsOf({ params = [] }: Syntax): Formal[] {
  return params.filter(({ name }) => name !== "this").map((each) => ({
    name: each.type.startsWith("Object") ? "" : boundBy(each)[0] ?? "",
    kind: each.type === "RestElement" ? "rest" : "positional",
    optional: true,
  }));
}

/** A member's value, marked if it is a getter's or a setter's. */
function valueOf({ value, kind }: Syntax): Syntax {
  return kind === "get" || kind === "set" ? { ...value as Syntax, kind } : value as Syntax;
}

class Module {
  readonly definitions = new Map<string, Definition>();
  readonly stars: string[] = [];
  readonly #steps: Steps;

  constructor(text: string) {
    this.#steps = new Steps(text);
  }

  /** A name that is bound twice keeps the statements of both, and stays a function. */
  #define(made: Definition): void {
    const known = this.definitions.get(made.name);
    const steps = [...known?.steps ?? [], ...made.steps];
    const kept = known && known.kind !== "value" && known.kind !== "alias" ? known : made;
    this.definitions.set(made.name, { ...kept, steps });
  }

  #alias(name: string, node: Syntax, to: NonNullable<Definition["to"]>): void {
    const steps = [this.#steps.bare(node, `${to.module}:${to.name}`)];
    if (to.module !== undefined || to.name !== name) {
      this.#define({ name, kind: "alias", steps, to });
    }
  }

  #class(name: string, node: Syntax): void {
    const members = bodyOf(node), bases = [dotted(node.superClass) ?? []].flat();
    const isMember = (each: Syntax): boolean =>
      each.type === "MethodDefinition" || Boolean(each.static && each.key);
    const steps = [{ ...node, body: [] }, ...members.filter((each) => !isMember(each))]
      .flatMap((each) => this.#steps.of(each));
    this.#define({ name, kind: "class", steps, bases });
    for (const each of members.filter(isMember)) {
      const key = nameOf(each.key, each.computed) ?? `[${dotted(each.key)?.replaceAll(".", " ")}]`;
      const kind = each.static ? "function" : "method", member = `${name}.${key}`;
      if (each.value) this.#bind(member, valueOf(each), kind);
      for (const mark of each.decorators ?? []) this.#bind(member, mark);
    }
  }

  /** An object that holds functions is a namespace of them. */
  #object(name: string, node: Syntax): boolean {
    const { properties = [] } = node, whole = name === DEFAULT;
    const holdsCode = properties.some(({ value }) =>
      isFunction(value as Syntax) || dotted(value as Syntax)
    );
    if (!whole && !holdsCode) return false;
    const own = this.#steps.bare(node, "{}"), steps = [own];
    for (const each of properties) {
      const key = nameOf(each.key, each.computed), from = required(each.argument);
      if (from && whole) this.stars.push(from.module);
      else if (key === undefined || key.includes(".")) steps.push(...this.#steps.of(each));
      else {
        const member = whole ? EXPORT + key : `${name}.${key}`;
        this.#bind(member, valueOf(each));
        own.form += `${key},`;
        own.uses.push(member);
        own.literals.push(key);
      }
    }
    if (!whole || steps.length > 1) this.#define({ name, kind: "value", steps });
    return true;
  }

  #makesFunction(name: string, { type, callee, arguments: args = [] }: Syntax): boolean {
    const isKnown = (node?: Syntax): boolean =>
      isFunction(node) || this.definitions.get(dotted(node) ?? "")?.kind === "function";
    return type === "CallExpression" && !/^[A-Z_\d]+$/.test(name) &&
      !MAKES_DATA.test(nameOf(callee!.property) ?? "") &&
      (name.startsWith(EXPORT) || [callee, callee!.object, ...args].some(isKnown) ||
        this.definitions.get(dotted(callee) ?? "")?.kind === "alias");
  }

  #bind(name: string, value: Syntax, kind: "function" | "method" = "function"): void {
    const from = required(value), other = dotted(value);
    const constant = evaluate(value, this.#steps.constants);
    if (constant !== undefined) this.#steps.constants.set(name, constant);
    if (value.type === "AssignmentExpression" && dotted(value.left)) {
      this.#assignment(value);
      this.#alias(name, value, { name: outlineName(dotted(value.left)!) });
    } else if (isFunction(value)) {
      const steps = this.#steps.of({ ...value, id: undefined });
      this.#define({ name, kind, steps, parameters: formalsOf(value) });
    } else if (value.type.startsWith("Class")) this.#class(name, value);
    else if (from && name === DEFAULT && !from.name) {
      this.stars.push(from.module);
      this.#alias(name, value, { ...from, name: "default" });
    } else if (from) this.#alias(name, value, from);
    else if (other && constant === undefined) {
      this.#alias(name, value, { name: outlineName(other) });
    } else if (value.type !== "ObjectExpression" || !this.#object(name, value)) {
      const made = this.#makesFunction(name, value);
      this.#define({ name, kind: made ? "made" : "value", steps: this.#steps.of(value) });
    }
  }

  #assignment({ left, right }: Syntax): void {
    const target = dotted(left)!;
    if (target === "exports") return this.#bind(DEFAULT, right!);
    if (!target.endsWith(".prototype") || !right!.properties) {
      const kind = target.includes(".prototype.") ? "method" : "function";
      return this.#bind(outlineName(target), right!, kind);
    }
    for (const { key, value } of right!.properties.filter(({ key }) => key)) {
      this.#bind(outlineName(`${target}.${nameOf(key)}`), value as Syntax, "method");
    }
  }

  /** Whether an assignment makes a definition, and does not just alter a table. */
  #defines({ type, operator, left, right }: Syntax): boolean {
    const target = type === "AssignmentExpression" && operator === "=" && dotted(left);
    return Boolean(target) &&
      (/^(module\.)?exports\b|^[^.]+$|\.prototype$/.test(target as string) || isFunction(right) ||
        /^(function|class)$/.test(this.definitions.get(`${target}`.split(".")[0]!)?.kind ?? ""));
  }

  #export(node: Syntax): void {
    const { type, declaration, exported, specifiers = [] } = node;
    const module = node.source?.value as string | undefined;
    if (type === "ExportAllDeclaration") {
      if (exported) this.#alias(EXPORT + nameOf(exported), node, { module, name: "" });
      else this.stars.push(module!);
    } else if (type === "ExportDefaultDeclaration" && !declaration!.id) {
      this.#bind(DEFAULT, declaration!);
    } else if (declaration) {
      this.statement(declaration);
      for (const name of boundBy(declaration)) {
        this.#alias(type === "ExportDefaultDeclaration" ? DEFAULT : EXPORT + name, node, { name });
      }
    }
    for (const each of specifiers) {
      const name = nameOf(each.local) ?? "";
      this.#alias(EXPORT + nameOf(each.exported), each, { module, name });
    }
  }

  /** Takes in the imports at any depth, for want of a finer scope. */
  imports(node: Syntax): void {
    for (const [local, from] of importsOf(node)) {
      if (!this.definitions.has(local)) this.#alias(local, node, from);
    }
    for (const child of childrenOf(node)) this.imports(child);
  }

  statement(node: Syntax): void {
    const { type, expression, id, init } = node;
    if (type.startsWith("Export")) this.#export(node);
    else if (type === "TSExportAssignment") this.#bind(DEFAULT, expression!);
    else if (importsOf(node).length > 0) this.imports(node);
    else if (node.declarations) node.declarations.forEach((each) => this.statement(each));
    else if (type === "VariableDeclarator" && id!.name && init) this.#bind(id!.name, init);
    else if (/^(Function|Class)Declaration$/.test(type)) this.#bind(id!.name!, node);
    else if (id) {
      for (const name of boundBy(id)) {
        this.#define({ name, kind: "value", steps: this.#steps.of(node) });
      }
    } else if (expression && this.#defines(expression)) this.#assignment(expression);
    else if (isFunction(expression?.callee) && !expression!.arguments?.length) {
      bodyOf(expression!.callee!).forEach((each) => this.statement(each));
    } else if (type !== "ImportDeclaration" || !node.specifiers?.length) {
      const steps = this.#steps.of(node), isIf = type === "IfStatement";
      const main = isIf &&
        (steps[0]!.uses.includes("require.main") || /MetaProperty.* main/.test(steps[0]!.form));
      // As in `if (typeof module !== "undefined") module.exports = …`.
      if (isIf && !main && steps[0]!.uses.some((use) => /^(module|exports)$/.test(use))) {
        childrenOf(node).slice(1).flatMap((each) => Array.isArray(each.body) ? each.body : [each])
          .forEach((each) => this.statement(each));
      } else this.#define({ name: main ? MAIN_CODE : MODULE_CODE, kind: "code", steps });
    }
  }
}

export function outlineOf(program: Syntax, text: string): Outline {
  const module = new Module(text), body = bodyOf(program);
  body.forEach((node) => module.statement(node));
  module.imports(program);
  const definitions = [...module.definitions.values()], { stars } = module;
  const isProgram = text.startsWith("#!") && module.definitions.has(MODULE_CODE);
  const isScript = !isProgram && !body.some(({ type }) => /^(Import|Export)/.test(type)) &&
    !definitions.some(({ name }) => name.startsWith(EXPORT));
  // All that a plain script declares is there for others to use.
  const declared = definitions.filter(({ name, kind }) =>
    isScript && /^(function|class)$/.test(kind) && !name.includes(".")
  );
  const exports = declared.map(({ name, steps }): Definition => ({
    name: EXPORT + name,
    kind: "alias",
    steps: [{ ...steps[0]!, form: `undefined:${name}`, uses: [], runs: false }],
    to: { name },
  }));
  return { definitions: [...definitions, ...exports], stars };
}
