/** What the source of a JavaScript or TypeScript function says about its inputs. */
import { join } from "node:path";
import type { JsonObject } from "../../../../core/json/value.ts";
import { ifPossible } from "../../../../host/if_possible.ts";
import { withTemporaryFolder } from "../../../../host/temporary.ts";
import type { Description, FunctionParameter, Shape, Target } from "../types.ts";
import { ANY, Declared, type Hint } from "./declared.ts";
import { examplesOf, literalsOf, patternsOf } from "./literals.ts";
import { bracketed, codeOf, commaSeparated, dataOf, type Token, tokensOf } from "./tokens.ts";

/** The keys of a destructured object. */
function destructured(inside: Token[]): Shape {
  const named = commaSeparated(inside).filter(([key]) => key!.kind === "word");
  const fields = named.map(([key]) => ({ name: key!.text, shape: ANY, optional: true }));
  return { kind: "record", fields };
}

function parameter(tokens: Token[], at: number): FunctionParameter {
  const rest = tokens[0]!.text === "...", [first] = tokens.slice(rest ? 1 : 0);
  const inside = first!.kind === "sign" ? bracketed(tokens, 0) : undefined;
  const [sign, ...fallback] = tokens.slice(inside ? inside.length + 2 : 1);
  const given = sign?.text === "=" ? dataOf(fallback) : undefined;
  return {
    name: inside ? `argument${at + 1}` : first!.text,
    kind: rest ? "rest" : "positional",
    optional: rest || sign?.text === "=",
    shape: !inside ? ANY : first!.text === "{" ? destructured(inside) : { kind: "list", of: ANY },
    ...given !== undefined && { default: given },
  };
}

/** `tokens` are those of the function as it runs, without its types. */
function parametersOf(tokens: Token[]): FunctionParameter[] {
  const index = (text: string): number => tokens.findIndex((token) => token.text === text);
  const arrow = index("=>"), from = tokens[0]?.text === "class" ? index("constructor") : 0;
  const open = from < 0 ? -1 : tokens.findIndex(({ text }, at) => at >= from && text === "(");
  if (arrow > 0 && arrow < 3 && (open < 0 || open > arrow)) {
    return [parameter([tokens[arrow - 1]!], 0)];
  }
  return open < 0 ? [] : commaSeparated(bracketed(tokens, open)).map(parameter);
}

/** JSDoc's types. `deno doc` passes over `module.exports = …`, so it is shown a stand-in. */
async function documented(
  text: string,
  source: string,
  parameters: FunctionParameter[],
  signal?: AbortSignal,
): Promise<Hint[]> {
  const before = text.slice(0, Math.max(0, text.indexOf(source)));
  const comment = /^\/\*\*[^]*?\*\/(?=[\s\w$.=:]*$)/.exec(before.slice(before.lastIndexOf("/**")));
  if (!comment || !/@param\s*\{/.test(comment[0])) return [];
  const names = parameters.map(({ name, kind }) => kind === "rest" ? `...${name}` : name);
  return await withTemporaryFolder("crosscheck-jsdoc-", async (folder) => {
    const path = join(folder, "documented.mjs");
    Deno.writeTextFileSync(path, `${comment[0]}\nexport function f(${names.join()}) {}`);
    const declared = await Declared.read(path, signal);
    return ifPossible(() => declared.parameters("f")) ?? [];
  });
}

/** `reply` is the worker's, and holds the function's source. */
export async function describeJavaScript(
  { path, name }: Target,
  reply: JsonObject,
  signal?: AbortSignal,
): Promise<Description> {
  const { source, receiver } = reply as { source: string; receiver?: string };
  const text = Deno.readTextFileSync(path!), all = tokensOf(text), own = codeOf(source);
  const code = all.filter(({ kind }) => kind !== "comment");
  const declared = /\.[cm]?tsx?$/.test(path!)
    ? await Declared.read(path!, signal)
    : new Declared([]);
  const bare = parametersOf(own);
  // A default export may be declared under a name of its own.
  const ownName = /^(?:async\s+)?function\W+([\w$]+)\s*\(/.exec(source)?.[1] ?? name;
  const hints = [name, ownName].map((each) => ifPossible(() => declared.parameters(each)) ?? [])
    .find(({ length }) => length > 0) ?? await documented(text, source, bare, signal);
  const parameters = bare.map((given, at): FunctionParameter => {
    const { shape = ANY, optional = false } = hints[at] ?? {};
    return { ...given, optional: given.optional || optional, ...shape.kind !== "any" && { shape } };
  });
  if (receiver !== undefined) {
    const hinted = ifPossible(() => declared.named(receiver));
    const fields = parametersOf(codeOf(String(reply.receiverSource)));
    const shape: Shape = hinted?.kind === "record"
      ? hinted
      : { kind: "record", class: receiver, fields };
    parameters.unshift({ name: "this", kind: "positional", optional: false, shape });
  }
  const comments = receiver === undefined ? all.filter(({ kind }) => kind === "comment") : [];
  const unknown = /\[native code\]/.test(source) ||
    (parameters.length === 0 && own.some(({ text }) => text === "arguments"));
  return {
    ...!unknown && { parameters },
    examples: examplesOf(name === "default" ? ownName : name.split(".").at(-1)!, comments),
    literals: literalsOf(own, code),
    patterns: patternsOf([...own, ...code]),
  };
}
