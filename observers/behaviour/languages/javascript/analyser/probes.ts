/** Puts a call before each statement and each branch, so that running it shows that they ran. */
import ts from "typescript";
import { bare, childrenOf, isFunction } from "./syntax.ts";

const { AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken } = ts.SyntaxKind;
const SHORT_CIRCUITS = [AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken];

/** Whether an expression may not run although what holds it does. */
export function isBranch(node: ts.Node): boolean {
  const { parent } = node;
  if (!parent || !ts.isExpression(node)) return false;
  if (ts.isConditionalExpression(parent)) return node !== parent.condition;
  if (ts.isArrowFunction(parent)) return node === parent.body;
  if (ts.isPropertyDeclaration(parent)) {
    // A function or a class takes its name from the field, but not from inside parentheses.
    return node === parent.initializer && !isFunction(bare(node)) && !ts.isClassLike(bare(node));
  }
  return ts.isBinaryExpression(parent) && node === parent.right &&
    SHORT_CIRCUITS.includes(parent.operatorToken.kind);
}

export function isStatement(node: ts.Node): boolean {
  return ts.isCaseOrDefaultClause(node) ||
    (ts.isStatement(node) && !ts.isBlock(node) && !ts.isModuleBlock(node));
}

/** A label has to stand right before its loop, and a directive before all other code. */
export function takesProbe(node: ts.Node): boolean {
  if (!isStatement(node)) return isBranch(node);
  return !ts.isLabeledStatement(node.parent) &&
    !(ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression));
}

/** `line:column` of the probe that shows that `node` ran. */
export function probeOf(node: ts.Node): string {
  const holder = ts.findAncestor(node, (it) => ts.isSourceFile(it) || takesProbe(it))!;
  const { line, character } = node.getSourceFile().getLineAndCharacterOfPosition(holder.getStart());
  return `${line + 1}:${character}`;
}

/** Where a body starts, after its directives. */
function entryOf(body: ts.Block): number {
  return body.statements.find(takesProbe)?.pos ?? body.end - 1;
}

/**
 * The text of `file` with the call that `callOf` gives for each probe, if it gives one. No line
 * moves. `through` gives the start of a call that an expression's value is to pass through, and
 * `entries` are further calls, each at the start of its body or after its statement.
 */
export function withProbes(
  file: ts.SourceFile,
  callOf: (probe: string) => string | undefined,
  through: (node: ts.Node) => string | undefined,
  entries?: Map<ts.Node, string>,
): string {
  const parts: string[] = [];
  let done = 0;
  const insert = (at: number, text: string): void => {
    parts.push(file.text.slice(done, at), text);
    done = at;
  };
  const visit = (node: ts.Node): void => {
    const call = takesProbe(node) && callOf(probeOf(node)), closing: string[] = [];
    const wrap = (before: string, after: string): void => {
      insert(node.getStart(), before);
      closing.unshift(after);
    };
    const entry = entries?.get(node);
    if (entry && ts.isBlock(node)) insert(entryOf(node), `;${entry};`);
    else if (entry) ts.isStatement(node) ? wrap("", `;${entry};`) : wrap(`(${entry},`, ")");
    if (call && ts.isCaseOrDefaultClause(node)) {
      if (ts.isCaseClause(node)) visit(node.expression);
      insert(node.statements.pos, `${call};`);
      return childrenOf(node).filter(ts.isStatement).forEach(visit);
    }
    if (call && !isStatement(node)) wrap(`(${call},`, ")");
    else if (call && "statements" in node.parent) wrap(`${call};`, "");
    else if (call) wrap(`{${call};`, "}");
    const start = through(node);
    if (start) wrap(`${start}(`, "))");
    childrenOf(node).forEach(visit);
    if (closing.length > 0) insert(node.end, closing.join(""));
  };
  visit(file);
  return parts.join("") + file.text.slice(done);
}
