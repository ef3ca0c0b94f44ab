/** Run by `deno test`, which alone lends out Deno's parser: writes each source's tree, without types. */
const WRAPPERS =
  /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|ChainExpression)$/;
const TYPES =
  /^(TS(Interface|TypeAlias)Declaration|TSDeclareFunction|TSAbstract|TSIndexSignature|EmptyStatement)/;
const IDLE = new Set(
  ("parent typeAnnotation typeArguments typeParameters returnType superTypeArguments implements " +
    "accessibility readonly override definite abstract declare shorthand raw comments sourceType " +
    "importKind exportKind attributes").split(" "),
);

function isType(node) {
  return TYPES.test(node.type) || node.declare || node.importKind === "type" ||
    node.exportKind === "type" || node.value?.type === "TSEmptyBodyFunctionExpression" ||
    (node.declaration && isType(node.declaration));
}

function plain(node) {
  if (Array.isArray(node)) return node.filter((each) => !each || !isType(each)).map(plain);
  if (typeof node?.type !== "string") return node;
  if (WRAPPERS.test(node.type)) return plain(node.expression);
  const { type, range } = node;
  if (type === "Literal") {
    if (node.regex) return { type, range, regex: node.regex };
    // JSON has no room for every number, and the parser misreads some.
    const digits = /^[\d.]/.test(node.raw) && node.raw.replaceAll("_", "");
    if (!digits) return { type, range, value: node.value };
    if (digits.endsWith("n")) return { type, range, bigint: `${BigInt(digits.slice(0, -1))}` };
    return { type, range, number: `${/^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : +digits}` };
  }
  const copy = { type, range };
  for (const key in node) {
    const hint = key === "optional" && !type.endsWith("Expression");
    const value = IDLE.has(key) || hint ? undefined : node[key];
    if (value) copy[key] = plain(value);
  }
  return copy;
}

function parse({ name, text }) {
  let tree;
  const create = () => ({ Program: (node) => void (tree = plain(node)) });
  try {
    Deno.lint.runPlugin({ name: "trees", rules: { read: { create } } }, name, text);
    return tree ?? { type: "Program", range: [0, 0], body: [] };
  } catch (error) {
    if (name.endsWith(".js")) return parse({ name: `${name}x`, text });
    const line = /:(\d+):\d+\s*$/.exec(error.message)?.[1];
    return { error: `${line ? `line ${line}: ` : ""}${error.message.split("\n")[0]}` };
  }
}

Deno.test("parse", () => {
  const sources = JSON.parse(Deno.readTextFileSync("request.json"));
  Deno.writeTextFileSync("answer.json", JSON.stringify(sources.map(parse)));
});
