/** The definitions of an ES module, a CommonJS one or a plain script. */
import ts from "typescript";
import type { Definition, Formal, Outline, Step } from "../../outline.ts";
import { type Constants, evaluate, UNKNOWN } from "./literals.ts";
import { bareStep, EXPORT, outlineName, stepsOf } from "./steps.ts";
import {
  accessOf,
  bare,
  boundBy,
  childrenOf,
  dotted,
  hasModifier,
  importsOf,
  isAssignment,
  isFunction,
  nameOf,
  required,
} from "./syntax.ts";

const DEFAULT = `${EXPORT}default`;
const MAKES_DATA = /^(map|flatMap|filter|reduce|sort|from|replace|find|then)$/;

/** A parameter that is taken apart has no name of its own. */
export function parameterName({ name }: ts.ParameterDeclaration, at: number): string {
  return ts.isIdentifier(name) ? name.text : `argument${at + 1}`;
}

export function parametersOf(node: ts.SignatureDeclaration): ts.ParameterDeclaration[] {
  return node.parameters.filter(({ name }) => dotted(name) !== "this");
}

function formalsOf(node: ts.SignatureDeclaration): Formal[] {
  return parametersOf(node).map((each, at) => ({
    name: parameterName(each, at),
    kind: each.dotDotDotToken ? "rest" : "positional",
    optional: true,
  }));
}

function valueOf(member: ts.ObjectLiteralElementLike): ts.Node {
  if (ts.isShorthandPropertyAssignment(member)) return member.name;
  return ts.isPropertyAssignment(member) ? member.initializer : member;
}

export class Outliner {
  readonly definitions = new Map<string, Definition>();
  /** The syntax of each function and class. */
  readonly nodes = new Map<string, ts.Node>();
  readonly stars: string[] = [];
  readonly constants: Constants = new Map();
  readonly #file: ts.SourceFile;

  constructor(file: ts.SourceFile) {
    this.#file = file;
    childrenOf(file).forEach((node) => this.#statement(node));
    this.#imports(file);
  }

  /** A definition's own name is no part of its form, so that it may be moved or exported anew. */
  #steps(node: ts.Node, ...skipped: ts.Node[]): Step[] {
    const name = isFunction(node) || ts.isClassLike(node) ? node.name : undefined;
    return stepsOf(node, this.constants, [...skipped, ...name ? [name] : []]);
  }

  /** A name that is bound twice keeps the statements of both, and stays a function. */
  #define(made: Definition): void {
    const known = this.definitions.get(made.name);
    const steps = [...known?.steps ?? [], ...made.steps];
    const kept = known && known.kind !== "value" && known.kind !== "alias" ? known : made;
    this.definitions.set(made.name, { ...kept, steps });
  }

  #alias(name: string, node: ts.Node, to: NonNullable<Definition["to"]>): void {
    if (to.module === undefined && to.name === name) return;
    this.#define({ name, kind: "alias", steps: [bareStep(node, `${to.module}:${to.name}`)], to });
  }

  #class(name: string, node: ts.ClassLikeDeclaration): void {
    const isStatic = (each: ts.Node): boolean => hasModifier(each, ts.SyntaxKind.StaticKeyword);
    const valueIn = (each: ts.ClassElement): ts.Node | undefined => {
      if (!ts.isPropertyDeclaration(each)) return isFunction(each) ? each : undefined;
      const { initializer } = each;
      return isStatic(each) || isFunction(initializer && bare(initializer))
        ? initializer
        : undefined;
    };
    const members = childrenOf(node).filter(ts.isClassElement);
    const base = childrenOf(node).find(ts.isHeritageClause)?.types[0];
    const steps = [
      ...this.#steps(node, ...members),
      ...members.filter((each) => !valueIn(each)).flatMap((each) => this.#steps(each)),
    ];
    this.#define({ name, kind: "class", steps, bases: [dotted(base) ?? []].flat() });
    for (const each of members.filter(valueIn)) {
      const computed = each.name && ts.isComputedPropertyName(each.name) && each.name.expression;
      const key = nameOf(each.name) ??
        (computed ? `[${dotted(computed)?.replaceAll(".", " ")}]` : "constructor");
      this.#bind(`${name}.${key}`, valueIn(each)!, isStatic(each) ? "function" : "method");
    }
  }

  /** An object that holds functions is a namespace of them. */
  #object(name: string, node: ts.ObjectLiteralExpression): boolean {
    const whole = name === DEFAULT, values = node.properties.map(valueOf);
    if (!whole && !values.some((value) => isFunction(bare(value)) || dotted(value))) return false;
    const own = bareStep(node, "{}"), steps = [own];
    for (const each of node.properties) {
      const key = nameOf(each.name);
      const from = ts.isSpreadAssignment(each) && required(each.expression);
      if (from && whole) this.stars.push(from.module);
      else if (key === undefined || key.includes(".")) steps.push(...this.#steps(each));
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

  #makesFunction(name: string, node: ts.Node): boolean {
    if (!ts.isCallExpression(node) || /^[A-Z_\d]+$/.test(name)) return false;
    const kindOf = (it?: ts.Node): string | undefined =>
      this.definitions.get(dotted(it) ?? "")?.kind;
    const isKnown = (it?: ts.Node): boolean =>
      isFunction(it && bare(it)) || kindOf(it) === "function";
    const callee = node.expression, access = accessOf(callee);
    return !MAKES_DATA.test(access?.name ?? "") &&
      (name.startsWith(EXPORT) || [callee, access?.owner, ...node.arguments].some(isKnown) ||
        kindOf(callee) === "alias");
  }

  #bind(name: string, given: ts.Node, kind: "function" | "method" = "function"): void {
    const value = bare(given), from = required(value), other = dotted(value);
    const constant = evaluate(value, this.constants);
    if (constant !== UNKNOWN) this.constants.set(name, constant);
    if (isFunction(value) || ts.isClassLike(value)) this.nodes.set(name, value);
    if (isAssignment(value) && dotted(value.left)) {
      this.#assignment(value);
      this.#alias(name, value, { name: outlineName(dotted(value.left)!) });
    } else if (isFunction(value)) {
      this.#define({ name, kind, steps: this.#steps(value), parameters: formalsOf(value) });
    } else if (ts.isClassLike(value)) this.#class(name, value);
    else if (from && name === DEFAULT && !from.name) {
      this.stars.push(from.module);
      this.#alias(name, value, { ...from, name: "default" });
    } else if (from) this.#alias(name, value, from);
    else if (other && constant === UNKNOWN) this.#alias(name, value, { name: outlineName(other) });
    else if (!ts.isObjectLiteralExpression(value) || !this.#object(name, value)) {
      const made = this.#makesFunction(name, value);
      this.#define({ name, kind: made ? "made" : "value", steps: this.#steps(value) });
    }
  }

  #assignment({ left, right }: ts.BinaryExpression): void {
    const target = dotted(left)!;
    if (target === "exports") return this.#bind(DEFAULT, right);
    if (!target.endsWith(".prototype") || !ts.isObjectLiteralExpression(right)) {
      const kind = target.includes(".prototype.") ? "method" : "function";
      return this.#bind(outlineName(target), right, kind);
    }
    for (const each of right.properties.filter(({ name }) => name)) {
      this.#bind(outlineName(`${target}.${nameOf(each.name)}`), valueOf(each), "method");
    }
  }

  /** Whether an assignment makes a definition, and does not just alter a table. */
  #defines({ left, right }: ts.BinaryExpression): boolean {
    const target = dotted(left);
    return target !== undefined &&
      (/^(module\.)?exports\b|^[^.]+$|\.prototype$/.test(target) || isFunction(bare(right)) ||
        /^(function|class)$/.test(this.definitions.get(target.split(".")[0]!)?.kind ?? ""));
  }

  #exports(node: ts.ExportDeclaration): void {
    const { exportClause: clause } = node, module = nameOf(node.moduleSpecifier);
    if (!clause) this.stars.push(module!);
    else if (ts.isNamespaceExport(clause)) {
      this.#alias(EXPORT + clause.name.text, node, { module, name: "" });
    } else {
      for (const each of clause.elements.filter(({ isTypeOnly }) => !isTypeOnly)) {
        const { text: name } = each.propertyName ?? each.name;
        this.#alias(EXPORT + each.name.text, each, { module, name });
      }
    }
  }

  /** Takes in the imports at any depth, for want of a finer scope. */
  #imports(node: ts.Node): void {
    for (const [local, from] of importsOf(node)) {
      if (!this.definitions.has(local)) this.#alias(local, node, from);
    }
    for (const child of childrenOf(node)) this.#imports(child);
  }

  #declaration(node: ts.Node): void {
    if (importsOf(node).length > 0) this.#imports(node);
    else if (isFunction(node) || ts.isClassLike(node)) {
      this.#bind(boundBy(node)[0] ?? DEFAULT, node);
    } else if (ts.isVariableDeclaration(node) && ts.isIdentifier(node.name) && node.initializer) {
      this.#bind(node.name.text, node.initializer);
    } else {
      for (const name of boundBy(node)) {
        this.#define({ name, kind: "value", steps: this.#steps(node) });
      }
    }
  }

  #code(node: ts.Node): void {
    const steps = this.#steps(node), test = ts.isIfStatement(node) ? node.expression.getText() : "";
    if (/\b(require|import\.meta)\.main\b/.test(test)) {
      this.#define({ name: "(main)", kind: "code", steps });
    } else if (test && steps[0]!.uses.some((use) => /^(module|exports)$/.test(use))) {
      // As in `if (typeof module !== "undefined") module.exports = …`.
      childrenOf(node).slice(1).flatMap((each) => ts.isBlock(each) ? childrenOf(each) : [each])
        .forEach((each) => this.#statement(each));
    } else this.#define({ name: "(module)", kind: "code", steps });
  }

  #statement(node: ts.Node): void {
    const expression = ts.isExpressionStatement(node) ? bare(node.expression) : node;
    const wrapper = ts.isCallExpression(expression) && expression.arguments.length === 0
      ? bare(expression.expression)
      : undefined;
    if (ts.isExportDeclaration(node)) this.#exports(node);
    else if (ts.isExportAssignment(node)) this.#bind(DEFAULT, node.expression);
    else if (ts.isImportDeclaration(node) && node.importClause) this.#imports(node);
    else if (ts.isVariableStatement(node)) {
      node.declarationList.declarations.forEach((each) => this.#declaration(each));
    } else if (isFunction(node) || ts.isClassLike(node) || boundBy(node).length > 0) {
      this.#declaration(node);
    } else if (isAssignment(expression) && this.#defines(expression)) this.#assignment(expression);
    else if (isFunction(wrapper) && ts.isBlock(wrapper.body!)) {
      childrenOf(wrapper.body).forEach((each) => this.#statement(each));
    } else this.#code(node);
    for (const name of hasModifier(node, ts.SyntaxKind.ExportKeyword) ? boundBy(node) : []) {
      const isDefault = hasModifier(node, ts.SyntaxKind.DefaultKeyword);
      this.#alias(isDefault ? DEFAULT : EXPORT + name, node, { name });
    }
  }

  /** The name under which a definition is exported, or else its own. */
  exportOf(name: string): string {
    const aliases = [...this.definitions.values()].filter((it) =>
      it.name.startsWith(EXPORT) && it.to?.name === name && it.to.module === undefined
    );
    const best = aliases.find((it) => it.name === EXPORT + name) ?? aliases[0];
    return (best?.name ?? name).replace(EXPORT, "");
  }

  /** {@link exportOf} a class of this file, or of another parse of it. */
  exportOfClass(node: ts.Node): string | undefined {
    const found = [...this.nodes].find(([, it]) => it.pos === node.pos && it.kind === node.kind);
    return found && this.exportOf(found[0]);
  }

  get outline(): Outline {
    const definitions = [...this.definitions.values()], { stars } = this;
    const isProgram = this.#file.text.startsWith("#!") && this.definitions.has("(module)");
    const isScript = !isProgram && !ts.isExternalModule(this.#file) &&
      !definitions.some(({ name }) => name.startsWith(EXPORT));
    // All that a plain script declares is there for others to use.
    const exports = definitions.filter(({ name, kind }) =>
      isScript && /^(function|class)$/.test(kind) && !name.includes(".")
    ).map(({ name }): Definition => ({
      name: EXPORT + name,
      kind: "alias",
      steps: [bareStep(this.nodes.get(name)!, `undefined:${name}`)],
      to: { name },
    }));
    return { definitions: [...definitions, ...exports], stars };
  }
}
