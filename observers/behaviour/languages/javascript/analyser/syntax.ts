/** Small questions about the compiler's syntax trees, for all that read source. */
import ts from "typescript";

/** What holds no code that runs. */
const MODIFIERS = /^(Public|Private|Protected|Readonly|Override|Abstract|Export|Default)Keyword$/;
const TYPE_ONLY = new Set([
  ...Object.keys(ts.SyntaxKind).filter((name) => MODIFIERS.test(name))
    .map((name) => ts.SyntaxKind[name as keyof typeof ts.SyntaxKind]),
  ts.SyntaxKind.InterfaceDeclaration,
  ts.SyntaxKind.TypeAliasDeclaration,
  ts.SyntaxKind.TypeParameter,
  ts.SyntaxKind.IndexSignature,
  ts.SyntaxKind.EmptyStatement,
  ts.SyntaxKind.SemicolonClassElement,
  ts.SyntaxKind.QuestionToken,
  ts.SyntaxKind.ExclamationToken,
  ts.SyntaxKind.EndOfFileToken,
]);

export function parse(path: string, text: string): ts.SourceFile {
  const options = { languageVersion: ts.ScriptTarget.Latest };
  return ts.createSourceFile(path, text, options, true);
}

export function hasModifier(node: ts.Node, ...kinds: ts.SyntaxKind[]): boolean {
  const modifiers = ts.canHaveModifiers(node) ? ts.getModifiers(node) : undefined;
  return modifiers?.some(({ kind }) => kinds.includes(kind)) ?? false;
}

export function isHidden(node: ts.Node): boolean {
  if (node.parent && ts.isPropertyDeclaration(node.parent)) return isHidden(node.parent);
  return hasModifier(node, ts.SyntaxKind.PrivateKeyword, ts.SyntaxKind.ProtectedKeyword);
}

export function isType(node: ts.Node): boolean {
  if (ts.isExpressionWithTypeArguments(node) || ts.isExpression(node)) return false;
  if (ts.isHeritageClause(node)) return node.token === ts.SyntaxKind.ImplementsKeyword;
  if (ts.isImportDeclaration(node)) {
    return node.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword;
  }
  if (ts.isParameter(node)) return dotted(node.name) === "this";
  return TYPE_ONLY.has(node.kind) || ts.isTypeNode(node) ||
    ("isTypeOnly" in node && node.isTypeOnly === true) ||
    (ts.isFunctionLike(node) && !isFunction(node)) ||
    hasModifier(node, ts.SyntaxKind.DeclareKeyword) ||
    (ts.isPropertyDeclaration(node) && hasModifier(node, ts.SyntaxKind.AbstractKeyword));
}

/** An expression without its parentheses, casts and assertions. */
export function bare(node: ts.Node): ts.Node {
  const wraps = ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) ||
    ts.isNonNullExpression(node) || ts.isSatisfiesExpression(node) ||
    ts.isExpressionWithTypeArguments(node);
  return wraps ? bare(node.expression) : node;
}

/** The nodes directly inside `node` that run. */
export function childrenOf(node: ts.Node): ts.Node[] {
  const children: ts.Node[] = [];
  ts.forEachChild(node, (child) => void (isType(child) || children.push(child)));
  return children;
}

export function isFunction(node: ts.Node | undefined): node is ts.FunctionLikeDeclaration {
  return ts.isFunctionLike(node) && "body" in node && node.body !== undefined;
}

/** The name that a key or a property spells out. */
export function nameOf(node: ts.Node | undefined): string | undefined {
  if (node === undefined) return undefined;
  if (ts.isComputedPropertyName(node)) return literalName(node.expression);
  return ts.isMemberName(node) ? node.text : literalName(node);
}

function literalName(node: ts.Node): string | undefined {
  return ts.isStringLiteralLike(node) || ts.isNumericLiteral(node) ? node.text : undefined;
}

/** The owner and the name of `a.b` or `a["b"]`. */
export function accessOf(
  given: ts.Node | undefined,
): { owner: ts.Node; name?: string } | undefined {
  const node = given && bare(given);
  if (!node) return undefined;
  if (ts.isPropertyAccessExpression(node)) return { owner: node.expression, name: node.name.text };
  if (!ts.isElementAccessExpression(node)) return undefined;
  return { owner: node.expression, name: literalName(node.argumentExpression) };
}

export function dotted(given: ts.Node | undefined): string | undefined {
  const node = given && bare(given);
  if (!node) return undefined;
  if (ts.isIdentifier(node)) return node.text;
  if (node.kind === ts.SyntaxKind.ThisKeyword) return "this";
  if (node.kind === ts.SyntaxKind.SuperKeyword) return "super";
  const access = accessOf(node), owner = dotted(access?.owner);
  return owner && access!.name && `${owner}.${access!.name}`;
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

/** The names that a declaration or a pattern binds. */
export function boundBy(node: ts.Node): string[] {
  if (ts.isIdentifier(node)) return [node.text];
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(boundBy);
  if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node)) {
    return [...node.elements].flatMap(boundBy);
  }
  return "name" in node && node.name ? boundBy(node.name as ts.Node) : [];
}

export interface Imported {
  module: string;
  /** Dotted, and empty for the module itself. */
  name: string;
}

function within({ module, name }: Imported, member: string): Imported {
  return { module, name: name ? `${name}.${member}` : member };
}

/** What `require("m").a` or `await import("m")` stands for. */
export function required(given: ts.Node | undefined): Imported | undefined {
  const node = given && bare(given), access = accessOf(node);
  if (!node) return undefined;
  if (ts.isAwaitExpression(node)) return required(node.expression);
  if (access) {
    const owner = required(access.owner);
    return owner && access.name ? within(owner, access.name) : undefined;
  }
  const isImport = ts.isCallExpression(node) &&
    (dotted(node.expression) === "require" || node.expression.kind === ts.SyntaxKind.ImportKeyword);
  const asked = isImport
    ? node.arguments[0]
    : ts.isExternalModuleReference(node)
    ? node.expression
    : undefined;
  return asked && ts.isStringLiteralLike(asked) ? { module: asked.text, name: "" } : undefined;
}

/** The names that an import, or a declaration with `require`, binds. */
export function importsOf(node: ts.Node): [local: string, from: Imported][] {
  if (ts.isImportDeclaration(node)) {
    const module = nameOf(node.moduleSpecifier)!, { name, namedBindings } = node.importClause ?? {};
    const named = namedBindings && ts.isNamedImports(namedBindings) ? namedBindings.elements : [];
    const names = [
      ...name ? [[name.text, "default"]] : [],
      ...namedBindings && ts.isNamespaceImport(namedBindings)
        ? [[namedBindings.name.text, ""]]
        : [],
      ...named.filter((it) => !it.isTypeOnly)
        .map((it) => [it.name.text, (it.propertyName ?? it.name).text]),
    ];
    return names.map(([local, name]) => [local!, { module, name: name! }]);
  }
  const isDeclaration = ts.isVariableDeclaration(node);
  if (!isDeclaration && !ts.isImportEqualsDeclaration(node)) return [];
  const from = required(isDeclaration ? node.initializer : node.moduleReference);
  if (!from || ts.isArrayBindingPattern(node.name)) return [];
  if (ts.isIdentifier(node.name)) return [[node.name.text, from]];
  return node.name.elements.flatMap((each) =>
    boundBy(each).map((
      local,
    ): [string, Imported] => [local, within(from, nameOf(each.propertyName ?? each.name) ?? local)])
  );
}

/** Every module that a file names. */
export function modulesIn(node: ts.Node): string[] {
  const named = ts.isImportDeclaration(node) || ts.isExportDeclaration(node)
    ? nameOf(node.moduleSpecifier)
    : required(node)?.module;
  return named === undefined ? childrenOf(node).flatMap(modulesIn) : [named];
}
