/** Splits JavaScript or TypeScript into tokens, well enough to find its literals and parameters. */
import { float } from "../../../../core/json/value.ts";
import type { Value } from "../../../../core/replay/value.ts";

export interface Token {
  kind: "comment" | "string" | "regex" | "number" | "word" | "sign";
  text: string;
}

const PATTERNS: [Token["kind"], RegExp][] = [
  ["comment", /\/\/.*|\/\*[^]*?\*\//y],
  ["string", /"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'|`(?:[^`\\]|\\[^])*`/y],
  ["regex", /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/[a-z]*/y],
  ["number", /0[xob][\da-f_]+n?|(?:\d[\d_]*\.?[\d_]*|\.\d+)(?:e[+-]?\d+)?n?/iy],
  ["word", /[\w$\u0080-\uffff]+/y],
  ["sign", /\.\.\.|=>|\*\*|\S/y],
];
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", f: "\f", v: "\v", 0: "\0" };

function divides(last: Token | undefined): boolean {
  if (last?.kind === "word") return !/^(return|typeof|case|of|in|yield|await)$/.test(last.text);
  return last !== undefined && (last.kind !== "sign" || /[)\]<]/.test(last.text));
}

export function tokensOf(source: string): Token[] {
  const tokens: Token[] = [], space = /\s*/y;
  for (let at = 0, last: Token | undefined;;) {
    space.lastIndex = at;
    at += space.exec(source)![0].length;
    if (at >= source.length) return tokens;
    for (const [kind, pattern] of PATTERNS) {
      pattern.lastIndex = at;
      const text = kind === "regex" && divides(last) ? undefined : pattern.exec(source)?.[0];
      if (text === undefined) continue;
      tokens.push({ kind, text });
      if (kind !== "comment") last = tokens.at(-1);
      at += text.length;
      break;
    }
  }
}

export function codeOf(source: string): Token[] {
  return tokensOf(source).filter(({ kind }) => kind !== "comment");
}

export function unquoted(text: string): string {
  const escape = /\\(?:x([\da-f]{2})|u([\da-f]{4})|u\{(10[\da-f]{4}|[\da-f]{1,5})\}|([^]))/gi;
  return text.slice(1, -1).replace(
    escape,
    (_, byte, unit, point, other) =>
      other ? ESCAPES[other] ?? other : String.fromCodePoint(parseInt(byte ?? unit ?? point, 16)),
  );
}

export function numberValue(number: number): Value {
  if (Object.is(number, -0)) return float(number);
  if (Number.isFinite(number)) return number;
  return { $: "float", v: Number.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf" };
}

/** The parts of `tokens` between the commas that are in no bracket. */
export function commaSeparated(tokens: Token[]): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += nesting(token);
    if (depth === 0 && token.text === ",") parts.push([]);
    else parts.at(-1)!.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

function nesting({ kind, text }: Token): number {
  return kind !== "sign" ? 0 : "([{".includes(text) ? 1 : ")]}".includes(text) ? -1 : 0;
}

/** What the bracket at `start` holds. */
export function bracketed(tokens: Token[], start: number): Token[] {
  let end = start;
  for (let depth = 0; end < tokens.length && (depth += nesting(tokens[end]!)) > 0;) end++;
  return tokens.slice(start + 1, end);
}

const WORDS = new Map<string, Value>([
  ["true", true],
  ["false", false],
  ["null", null],
  ["undefined", { $: "undefined" }],
  ["NaN", numberValue(NaN)],
  ["Infinity", numberValue(Infinity)],
]);

function scalar({ kind, text }: Token, sign: string): Value | undefined {
  if (kind === "string") return /^`.*\$\{/s.test(text) ? undefined : unquoted(text);
  if (kind !== "number") {
    return sign && text === "Infinity" ? numberValue(-Infinity) : WORDS.get(text);
  }
  const digits = text.replaceAll("_", "");
  if (/^\d+n$/.test(digits)) return { $: "bigint", v: `${BigInt(sign + digits.slice(0, -1))}` };
  return numberValue(sign ? -Number(digits) : Number(digits));
}

/** The value that `tokens` spell out, if they are plain data. */
export function dataOf(tokens: Token[]): Value | undefined {
  const [first, second] = tokens;
  if (tokens.length === 1) return scalar(first!, "");
  if (tokens.length === 2 && first!.text === "-") return scalar(second!, "-");
  if (first?.text !== "[" && first?.text !== "{") return undefined;
  const inside = bracketed(tokens, 0), parts = commaSeparated(inside), isList = first.text === "[";
  const values = parts.map((part) => dataOf(isList ? part : part.slice(2)));
  if (inside.length + 2 !== tokens.length || values.includes(undefined)) return undefined;
  if (isList) return values as Value[];
  const keys = parts.map(([key]) => key!.kind === "string" ? unquoted(key!.text) : key!.text);
  return keys.includes("$") ? undefined : Object.fromEntries(keys.map((k, at) => [k, values[at]]));
}
