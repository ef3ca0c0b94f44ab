/** Splits code into steps: statements, and the parts of an expression that may not run. */
import ts from "typescript";
import type { Step } from "../../outline.ts";
import { type Constants, literalOf, patternOf, tagged } from "./literals.ts";
import { isBranch, isStatement, probeOf } from "./probes.ts";
import { accessOf, bare, boundBy, childrenOf, dotted, isFunction, nameOf } from "./syntax.ts";

/** Starts the name of what a file exports. The host's outline.ts has the same. */
export const EXPORT = "export ";

/** A name as the outline has it: CommonJS's `exports.a` is the export `a`. */
export function outlineName(name: string): string {
  if (name === "module.exports") return `${EXPORT}default`;
  return name.replace(/^(module\.)?exports\./, EXPORT).replace(/^this\b(\.constructor\b)?/, "self")
    .replace(".prototype.", ".");
}

/** A step that holds nothing but `form`. */
export function bareStep(node: ts.Node, form: string): Step {
  const line = node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
  const nothing = { uses: [], literals: [], patterns: [] };
  return { line, probe: probeOf(node), form, runs: false, branch: false, ...nothing };
}

/** What a node holds besides its kind and its children. */
function detailOf(node: ts.Node): unknown {
  if (ts.isJsxText(node)) return node.text.replace(/\s*\n\s*/g, " ").trim();
  if (ts.isTaggedTemplateExpression(node)) return node.template.getText();
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return node.operator;
  if (ts.isVariableDeclarationList(node)) return node.flags & ts.NodeFlags.BlockScoped;
  if (ts.isForStatement(node)) return [!node.initializer, !node.condition];
  if (ts.isBindingElement(node)) return !node.propertyName;
  if (ts.isParameter(node)) return ts.isParameterPropertyDeclaration(node, node.parent);
  if (ts.isDecorator(node) && "type" in node.parent) {
    // A decorator may act on the type of what it marks.
    return (node.parent.type as ts.Node | undefined)?.getText();
  }
  return "text" in node ? node.text : undefined;
}

function isKey(node: ts.Node): boolean {
  const { name, propertyName } = node.parent as Partial<ts.BindingElement>;
  return (node === name || node === propertyName) && nameOf(node) !== undefined;
}

function note(node: ts.Node, step: Step, own: Set<string>, constants: Constants): void {
  const name = dotted(node), member = accessOf(node)?.name;
  if (name) {
    const [first, ...rest] = name.split(".");
    if (!own.has(first!)) step.uses.push(outlineName(name));
    step.uses.push(...rest.slice(first === "this" ? 1 : 0).map((part) => `.${part}`));
    // What is read of an argument is a key worth trying.
    if (own.has(first!)) step.literals.push(...rest.slice(0, 1).filter((key) => key !== "length"));
  } else if (member) step.uses.push(`.${member}`);
  const literal = literalOf(node, constants), pattern = patternOf(node, constants);
  if (literal !== undefined) step.literals.push(tagged(literal));
  if (pattern !== undefined) step.patterns.push(pattern);
}

function localsOf(node: ts.FunctionLikeDeclaration): string[] {
  const statements = ts.isBlock(node.body!) ? node.body.statements : [];
  return [...node.parameters, ...statements].flatMap(boundBy);
}

type Alternatives = Record<"elseStatement" | "whenFalse" | "finallyBlock", ts.Node>;

interface Context {
  /** Set inside a function. */
  runs: boolean;
  /** The way from the definition to the step, so that a step that moves is a change. */
  where: string;
  own: Set<string>;
}

/**
 * The step of `node`, and then those inside it. `constants` are the module's so far, by which
 * `7 * DAY` is a literal too. `skipped` are children that are definitions of their own.
 */
export function stepsOf(
  node: ts.Node,
  constants: Constants,
  skipped: readonly ts.Node[] = [],
  outer: Context = { runs: false, where: "", own: new Set() },
): Step[] {
  const step = { ...bareStep(node, ""), runs: outer.runs, branch: isBranch(node) };
  const inner: Step[] = [];
  let functions = 0;
  const formOf = (given: ts.Node, context: Context, inName = false): string => {
    const isField = ts.isPropertyDeclaration(given.parent), runs = context.runs || isField;
    if (given !== node && (ts.isBlock(given) || isStatement(given) || (runs && isBranch(given)))) {
      // Braces round a single statement are formatting.
      const { elseStatement, whenFalse, finallyBlock } = given.parent as Partial<Alternatives>;
      const isSecond = [elseStatement, whenFalse, finallyBlock].some((it) => it === given);
      const where = `${context.where}/${+isSecond}${+ts.isCatchClause(given.parent)}.${functions}`;
      for (const each of ts.isBlock(given) ? childrenOf(given) : [given]) {
        inner.push(...stepsOf(each, constants, [], { ...context, runs, where }));
      }
      return "";
    }
    const part = bare(given);
    if (ts.isShorthandPropertyAssignment(part)) {
      [part, part.name].forEach((each) => note(each, step, context.own, constants));
      return `(${ts.SyntaxKind.PropertyAssignment} ${part.name.text} ${
        formOf(part.name, context, true)
      })`;
    }
    if (given !== node && !inName && isKey(given)) return nameOf(given)!;
    if (!inName) note(part, step, context.own, constants);
    if (isFunction(part)) {
      context = { ...context, runs: true, own: new Set([...context.own, ...localsOf(part)]) };
      functions++;
    }
    const forms = childrenOf(part).filter((child) => !skipped.includes(child))
      .map((child) => formOf(child, context, inName || dotted(part) !== undefined));
    const kind = ts.isStringLiteralLike(part) ? ts.SyntaxKind.StringLiteral : part.kind;
    const detail = JSON.stringify(detailOf(part));
    if (ts.isJsxText(part) && detail === '""') return "";
    return `(${[kind, detail, ...forms].filter(Boolean).join(" ")})`;
  };
  step.form = outer.where + formOf(node, outer);
  step.uses = [...new Set(step.uses)];
  return [step, ...inner];
}
