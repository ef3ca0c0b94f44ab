/** Values as a side's own language would spell them, for reports. */
import { spellNumber } from "../json/number.ts";
import { isNumber, isObject, type JsonObject, toDouble } from "../json/value.ts";
import { type Ladder, rungOf } from "./ladder.ts";
import { type Language, type Path, tagOf, type Value } from "./value.ts";

/** Stands in a spelling where a path leads. No spelling has one otherwise. */
export const MARK = "\0";

const PYTHON_WORDS: Record<string, string> = { null: "None", true: "True", false: "False" };
const FLOATS: Record<string, string> = { "nan": "NaN", "inf": "Infinity", "-inf": "-Infinity" };
const PYTHON_CLASSES: Record<string, string> = { decimal: "Decimal", fraction: "Fraction" };

function quoted(text: string, language: Language): string {
  const json = JSON.stringify(text);
  if (language !== "python" || text.includes("'")) return json;
  return `'${json.slice(1, -1).replace(/\\(.)/g, (all, next) => next === '"' ? next : all)}'`;
}

function bare(name: unknown): string {
  return JSON.stringify(`${name}`).slice(1, -1);
}

function bytes(hex: string, kind: Value | undefined, language: Language): string {
  const codes = hex.match(/../g) ?? [];
  if (language !== "python") {
    return `${bare(kind ?? "Uint8Array")} [${codes.map((it) => parseInt(it, 16)).join(", ")}]`;
  }
  const text = codes.map((code) => {
    const letter = String.fromCharCode(parseInt(code, 16));
    return /[ -&(-[\]-~]/.test(letter) ? letter : `\\x${code}`;
  }).join("");
  return kind === undefined || kind === "bytes" ? `b'${text}'` : `${bare(kind)}(b'${text}')`;
}

/** `value`, with a {@link MARK} where `path` leads or, if that is not there, where it would be. */
export function spell(value: Value, language: Language, path?: Path): string {
  if (path?.length === 0) return MARK + spell(value, language);
  const python = language === "python";
  if (typeof value === "string") return quoted(value, language);
  if (isNumber(value)) {
    if (language !== "javascript" || typeof value === "bigint") return spellNumber(value);
    return Object.is(toDouble(value), -0) ? "-0" : `${toDouble(value)}`;
  }
  if (value === null || typeof value === "boolean") {
    return python ? PYTHON_WORDS[`${value}`]! : `${value}`;
  }
  const inner = (parts: object, before = (_key: string): string => ""): string => {
    const step = path && `${path[0]}`;
    return Object.entries(parts).map(([key, part]) =>
      before(key) + spell(part, language, key === step ? path!.slice(1) : undefined)
    ).join(", ") + (step !== undefined && !Object.hasOwn(parts, step) ? MARK : "");
  };
  const named = (key: string): string =>
    `${language === "javascript" && /^[a-z_$][\w$]*$/i.test(key) ? key : quoted(key, language)}: `;
  if (Array.isArray(value)) return `[${inner(value)}]`;
  if (value.$ === undefined) return `{${inner(value, named)}}`;
  const tag = value.$ as string, v = value.v!, items = v as Value[];
  switch (tag) {
    case "undefined":
      return python ? "None" : tag;
    case "float":
      return python ? `float('${v}')` : FLOATS[v as string]!;
    case "bigint":
      return python ? `${v}` : `${v}n`;
    case "bytes":
      return bytes(v as string, value.class, language);
    case "tuple":
      if (Array.isArray(value.fields)) {
        return `${bare(value.class)}(${
          inner(items, (at) => `${bare((value.fields as Value[])[+at])}=`)
        })`;
      }
      return python ? `(${inner(items)}${items.length === 1 ? "," : ""})` : `[${inner(items)}]`;
    case "set":
    case "frozenset":
      if (!python) return `new Set([${inner(items)}])`;
      if (items.length === 0) return `${tag}()`;
      return tag === "set" ? `{${inner(items)}}` : `${tag}({${inner(items)}})`;
    case "map":
      if (!python) return `new Map([${inner(items)}])`;
      if (value.class) return `${bare(value.class)}(${spell({ $: tag, v }, language, path && [])})`;
      return `{${
        (v as Value[][]).map((pair) => pair.map((it) => spell(it, language)).join(": ")).join(", ")
      }}`;
    case "unread":
      return "…";
    case "result":
    case "code":
      return `${v}`;
    case "object":
      if (value.enum) return `${bare(value.class)}.${bare((v as JsonObject).name)}`;
      if (value.more && Object.keys(v as JsonObject).length === 0) return `<${bare(value.class)}>`;
      return python
        ? `${bare(value.class)}(${inner(v as JsonObject, (key) => `${bare(key)}=`)})`
        : `${bare(value.class)} {${inner(v as JsonObject, named)}}`;
    case "generator":
      return `generator [${inner(items)}${value.more ? ", …" : ""}]`;
    case "cycle":
      return `<cycle, ${v} up>`;
  }
  const maker = python ? PYTHON_CLASSES[tag] : tag.startsWith("date") ? "new Date" : undefined;
  return `${maker ?? tag}(${Array.isArray(v) ? inner(v) : spell(v, language)})`;
}

/** The parts of `value` that have a place, by index or by name. */
function placed(value: Value): object | undefined {
  const tag = tagOf(value);
  if (tag === undefined) return Array.isArray(value) || isObject(value) ? value : undefined;
  return ["tuple", "generator", "object"].includes(tag)
    ? (value as JsonObject).v as object
    : undefined;
}

/** The way to the first place at which two values differ by more than the ladder allows. */
export function firstDifference(a: Value, b: Value, ladder: Ladder): Path {
  const x = placed(a) as JsonObject | undefined, y = placed(b) as JsonObject | undefined;
  if (!x || !y || Array.isArray(x) !== Array.isArray(y)) return [];
  if (Array.isArray(x) && ladder.settings.compare === "unordered") return [];
  for (const key of new Set([...Object.keys(x), ...Object.keys(y)])) {
    if (!Object.hasOwn(x, key) || !Object.hasOwn(y, key)) return [key];
    if (rungOf(x[key]!, y[key]!, ladder) !== undefined) continue;
    return [key, ...firstDifference(x[key]!, y[key]!, ladder)];
  }
  return [];
}
