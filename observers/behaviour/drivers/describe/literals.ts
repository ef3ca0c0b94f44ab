/** The numbers, strings, option keys and documented calls of a JavaScript file. */
import { type Case, type Value, valueText } from "../../../../core/replay/value.ts";
import {
  bracketed,
  codeOf,
  commaSeparated,
  dataOf,
  numberValue,
  type Token,
  unquoted,
} from "./tokens.ts";

const MAX_LITERALS = 500, MAX_LENGTH = 200;
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
};

/** Follows products of numbers and of names for them, such as `const week = day * 7`. */
function* products(tokens: Token[]): Generator<Value> {
  const known = new Map<string, number>();
  const number = (token?: Token): number | undefined =>
    token?.kind === "number"
      ? Number(token.text.replaceAll("_", ""))
      : known.get(token?.text ?? "");
  for (let at = 0; at < tokens.length; at++) {
    const name = tokens[at - 1]?.text === "=" ? tokens[at - 2]?.text : undefined;
    let value = number(tokens[at]);
    if (value === undefined) continue;
    for (let next; Object.hasOwn(ARITHMETIC, tokens[at + 1]?.text ?? ""); at += 2) {
      if ((next = number(tokens[at + 2])) === undefined) break;
      value = ARITHMETIC[tokens[at + 1]!.text]!(value, next);
    }
    if (name) known.set(name, value);
    if (Number.isFinite(value)) yield numberValue(value);
  }
}

function* spelled(tokens: Token[]): Generator<Value | undefined> {
  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1], { kind, text } = token;
    if (kind === "number") {
      yield dataOf([token]);
      if (before?.text === "-") yield dataOf([before, token]);
    } else if (kind === "string" && before?.text !== "from" && tokens[at - 2]?.text !== "require") {
      yield* unquoted(text).split(/\$\{[^}]*\}/).filter((part) => part.length <= MAX_LENGTH);
    } else if (kind === "word" && text !== "length" && text !== "exports") {
      // A property that is read, or the key of a table.
      const after = tokens[at + 1]?.text;
      if (
        before?.text === "." ? after !== "(" : after === ":" && /^[{,]$/.test(before?.text ?? "")
      ) {
        yield text;
      }
    }
  }
}

export function literalsOf(own: Token[], file: Token[]): Value[] {
  const all = [...spelled(own), ...products(file), ...spelled(file)].filter((v) => v !== undefined);
  return [...new Map(all.map((value) => [valueText(value), value])).values()].slice(
    0,
    MAX_LITERALS,
  );
}

export function patternsOf(tokens: Token[]): string[] {
  const found = tokens.flatMap(({ kind, text }, at) => {
    if (kind === "regex") return [text.slice(1, text.lastIndexOf("/"))];
    return kind === "string" && tokens[at - 2]?.text === "RegExp" ? [unquoted(text)] : [];
  });
  return [...new Set(found)];
}

/** The calls of `name`, with plain data, that the comments show. */
export function examplesOf(name: string, comments: Token[]): Case[] {
  return comments.flatMap(({ text }) => {
    const prose = text.replace(/^\s*\*/gm, ""), calls = prose.matchAll(/([\w$]+)\(/g);
    return [...calls].filter((call) => call[1] === name).flatMap(({ index }) => {
      const inside = bracketed(codeOf(prose.slice(index, index + 2000)), 1);
      const args = commaSeparated(inside).map(dataOf);
      return args.length === 0 || args.includes(undefined) ? [] : [{ args: args as Value[] }];
    });
  });
}
