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

const ARRAYS = ["ArrayExpression", "ArrayPattern"];
const BLOCKS = ["Program", "BlockStatement", "TSModuleBlock", "SwitchCase"];
const HOLE = "crosscheck$hole";

function isType(node) {
  if (node.declaration) return isType(node.declaration);
  return TYPES.test(node.type) || node.declare || node.importKind === "type" ||
    node.exportKind === "type" || node.value?.type === "TSEmptyBodyFunctionExpression";
}

function plain(node, text) {
  if (Array.isArray(node)) {
    return node.filter((each) => !each || !isType(each)).map((each) => plain(each, text));
  }
  if (typeof node?.type !== "string") return node;
  if (node.name === HOLE) return null;
  if (WRAPPERS.test(node.type)) return plain(node.expression, text);
  const { type, range } = node;
  if (type === "Literal") {
    if (node.regex) return { type, range, regex: node.regex };
    // JSON has no room for every number, and the parser misreads some.
    const digits = /^[\d.]/.test(node.raw) && node.raw.replaceAll("_", "");
    // The parser turns half a surrogate pair into U+FFFD.
    if (/\ufffd/.test(node.value)) return { type, range, value: node.value, raw: node.raw };
    if (!digits) return { type, range, value: node.value };
    if (digits.endsWith("n")) return { type, range, bigint: `${BigInt(digits.slice(0, -1))}` };
    return { type, range, number: `${/^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : +digits}` };
  }
  const copy = { type, range };
  for (const key in node) {
    const hint = key === "optional" && !type.endsWith("Expression");
    const value = IDLE.has(key) || hint ? undefined : node[key];
    if (value) copy[key] = plain(value, text);
  }
  // The parser's tree leaves these out.
  if (type === "MemberExpression") {
    if (text.slice(node.object.range[1], node.property.range[0]).includes("?.")) {
      copy.optional = true;
    } else delete copy.optional;
  }
  if (type === "TemplateElement") copy.raw = node.raw;
  return copy;
}

/** The offset in `text` past the comments, spaces and `signs` that follow `from`. */
function skip(text, from, signs = "") {
  const idle = new RegExp(String.raw`(?:\s|//.*|^#!.*|/\*[^]*?\*/${signs})*`, "y");
  idle.lastIndex = from;
  return from + idle.exec(text)[0].length;
}

/** The parser ends an array at its first hole. */
function holeIn({ elements, range }, text) {
  const last = elements.findLast(Boolean),
    after = last ? skip(text, last.range[1], "|\\)") : range[0];
  const at = skip(text, after + 1);
  return text[after] !== "]" && text[at] === "," ? [{ at, put: `${HOLE},` }] : [];
}

/** It ends a list of statements at the first empty one. */
function emptyIn({ type, body, consequent, test, range }, text) {
  const last = [body ?? consequent].flat().at(-1), start = type === "Program" ? 0 : range[0];
  const at = last
    ? skip(text, last.range[1])
    : skip(text, test?.range[1] ?? start, "|[{:)]|default");
  if (text[at] === ";") return [{ at, put: " " }];
  if (type === "Program" && at < text.length) throw new Error("the parser left some of it out");
  return [];
}

/** The tree, and the text that its ranges refer to, in which what the parser trips on is mended. */
function parse({ name, text }) {
  try {
    for (;;) {
      let tree;
      const mends = [], using = (find) => (node) => void mends.push(...find(node, text));
      const create = () => ({
        "Program:exit": (node) => void (tree = mends.length === 0 && plain(node, text)),
        ...Object.fromEntries(ARRAYS.map((type) => [type, using(holeIn)])),
        ...Object.fromEntries(BLOCKS.map((type) => [type, using(emptyIn)])),
      });
      Deno.lint.runPlugin({ name: "trees", rules: { read: { create } } }, name, text);
      if (mends.length === 0) return { tree, text };
      for (const { at, put } of mends.sort((a, b) => b.at - a.at)) {
        text = text.slice(0, at) + put + text.slice(at + 1);
      }
    }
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
