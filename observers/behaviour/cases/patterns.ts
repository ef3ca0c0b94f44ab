/** Strings that a regular expression is likely to match. A miss costs one case, so it reads leniently. */
import type { Random } from "./random.ts";

type Sampler = (random: Random) => string;

const DIGITS = "0123456789", ANY_CHARACTER = "abzAZ019 _-.,";
const ESCAPES: Record<string, string> = {
  d: DIGITS,
  D: "aZ -.",
  w: "abzAZ019_",
  W: " -.,!",
  s: "   \t\n",
  S: "azA1-.",
  n: "\n",
  r: "\r",
  t: "\t",
  f: "\f",
  v: "\v",
};
const TOKEN =
  /\\(?:[pP]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|0[0-7]{0,2}|[^])|\[\^?(?:\\[^]|[^\]\\])*\]|\(\?[a-zA-Z]+\)|\((?:\?(?:P?<\w+>|<?[=!]|[a-z-]*:))?|(?:[*+?]|\{\d*,?\d*\})\??|[^]/gu;
const LONGEST = 500;

function escaped(token: string): string {
  const name = token.slice(1);
  if (/^[ux]./.test(name)) return String.fromCharCode(parseInt(name.slice(1), 16));
  if (name[0] === "0") return String.fromCharCode(parseInt(name, 8));
  return /^[pP]./.test(name) ? "aZé" : ESCAPES[name] ?? name;
}

/** The characters of a class such as `[^a-f\d]`. */
function members(token: string): string[] {
  const negated = token[1] === "^", found: string[] = [];
  const body = token.slice(negated ? 2 : 1, -1);
  const part = /([^\\])-([^\\])|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|0[0-7]{0,2}|[^])|[^]/gu;
  for (const [text, from, to] of body.matchAll(part)) {
    if (from === undefined) found.push(...text[0] === "\\" ? escaped(text) : text);
    else {
      const first = from.codePointAt(0)!, last = Math.min(to!.codePointAt(0)!, first + 99);
      for (let code = first; code <= last; code++) found.push(String.fromCodePoint(code));
    }
  }
  return negated ? [...ANY_CHARACTER].filter((other) => !found.includes(other)) : found;
}

function atom(token: string): Sampler {
  if (/^(\^|\$|\\[bBAZz1-9]|\(\?[a-zA-Z]+\))$/.test(token)) return () => "";
  const choices = token[0] === "[" && token.length > 1
    ? members(token)
    : [...token === "." ? ANY_CHARACTER : token[0] === "\\" ? escaped(token) : token];
  return (random) => random.pick(choices) ?? "";
}

function repeated(sample: Sampler, quantifier: string): Sampler {
  const [, from = "", comma, to] = /^\{(\d*)(,?)(\d*)/.exec(quantifier) ?? [];
  const least = quantifier[0] === "+" ? 1 : Math.min(Number(from), LONGEST);
  const most = quantifier[0] === "?" ? 1 : comma === "" ? least : Number(to || least + 3);
  return (random) => {
    let text = "", times = random.between(least, Math.min(most, LONGEST));
    while (times-- > 0 && text.length < LONGEST) text += sample(random);
    return text;
  };
}

/** Takes tokens up to the end of the group that has just opened. */
function alternatives(tokens: string[]): Sampler {
  const branches: Sampler[][] = [[]];
  for (let token; (token = tokens.pop()) !== undefined && token !== ")";) {
    const branch = branches.at(-1)!;
    if (token === "|") branches.push([]);
    else if (/^([*+?]|\{.)/.test(token) && branch.length > 0) {
      branch.push(repeated(branch.pop()!, token));
    } else if (token[0] !== "(" || token.endsWith(")")) branch.push(atom(token));
    else {
      const group = alternatives(tokens);
      if (!/[=!]$/.test(token)) branch.push(group);
    }
  }
  return (random) => random.pick(branches).map((sample) => sample(random)).join("");
}

export function samplerOf(pattern: string): Sampler {
  return alternatives((pattern.slice(0, 5000).match(TOKEN) ?? []).reverse());
}
