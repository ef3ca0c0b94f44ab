/**
 * The parameters of an operation. Each is declared once, and its flag, its help, its field on the
 * server and the check of a library call follow from that.
 */
import { isInput } from "./json/encoding.ts";
import { isObject } from "./json/value.ts";
import { shellPath, shellWord } from "./shell.ts";

const isText = (value: unknown): boolean => typeof value === "string";

/** For each kind of parameter, what a library call must give. */
const KINDS = {
  switch: ["true or false", (value) => typeof value === "boolean"],
  text: ["a string", isText],
  /** A number whose spelling matters. */
  share: ["a number or a string", (value) => typeof value === "number" || isText(value)],
  count: ["a count", (value) => typeof value === "number" && value >= 0],
  list: ["an array of strings", (value) => Array.isArray(value) && value.every(isText)],
  /** On the command line, the path of a file that is read whole. */
  document: ["text or bytes", isInput],
  /** A document that may also be given as a plain object. */
  settings: ["text, bytes or an object", (value) => isInput(value) || isObject(value)],
} satisfies Record<string, [wanted: string, test: (value: unknown) => boolean]>;

export interface Parameter {
  kind: keyof typeof KINDS;
  /** A phrase that reads well after the flag and after the field. */
  help: string;
  /** What stands for its value in help. `FILE` by default. */
  value?: string;
  /** Its flag and its field, where they are not its name in kebab case and in snake case. */
  flag?: string;
  field?: string;
  required?: boolean;
  choices?: readonly string[];
  /** What its text must be, and the test of that. */
  accepts?: [wanted: string, test: Pick<RegExp, "test">];
  /** The parameter without which it cannot be given. */
  needs?: string;
  /** A parameter that will do in place of that one. */
  orElse?: string;
}

export type ParametersOf<Options> =
  & ParameterTable
  & { readonly [Name in keyof Options]-?: Parameter };

/** Any parameters, by name. */
export type ParameterTable = Readonly<Record<string, Parameter>>;

export const NOT_BLANK: Parameter["accepts"] = ["more than white space", /\S/];

/** A length of time. Timers cannot wait for much more than three weeks. */
export function seconds(help: string): Parameter {
  const test = (text: string): boolean => Number(text) >= 0.001 && Number(text) <= 7 * 86_400;
  const accepts: Parameter["accepts"] = ["from 0.001 seconds to a week", { test }];
  return { kind: "count", value: "SECONDS", accepts, help };
}

export function wholeNumber(least: number, most: number, help: string): Parameter {
  const test = (text: string): boolean => /^\d+$/.test(text) && +text >= least && +text <= most;
  const wanted = `a whole number from ${least} to ${most}`;
  return { kind: "count", value: "N", accepts: [wanted, { test }], help };
}

function spelled(name: string, joint: string): string {
  return name.replace(/[A-Z]/g, (capital) => joint + capital.toLowerCase());
}

export function flagOf(name: string, { flag }: Parameter): string {
  return `--${flag ?? spelled(name, "-")}`;
}

export function fieldOf(name: string, { field }: Parameter): string {
  return field ?? spelled(name, "_");
}

export function isDocument({ kind }: Parameter): boolean {
  return kind === "document" || kind === "settings";
}

const fileNames = new WeakMap<object, string>();

/** `document`, which {@link flagsFor} will call by the name of its file. */
export function fromFile(document: Uint8Array, name: string): Uint8Array {
  fileNames.set(document, name);
  return document;
}

/** The flags that give `options` on a command line. A document from no file gets a stand-in name. */
export function flagsFor(declared: ParameterTable, options: object): string {
  return Object.entries(declared).flatMap(([name, parameter]) => {
    const flag = flagOf(name, parameter), given = Reflect.get(options, name);
    if (given === undefined || given === false) return [];
    if (given === true) return ` ${flag}`;
    if (isDocument(parameter)) {
      return ` ${flag} ${shellPath(fileNames.get(given) ?? `${flag.slice(2)}.json`)}`;
    }
    return [given].flat().map((value) => ` ${flag} ${shellWord(`${value}`)}`);
  }).join("");
}

type Spelling = (name: string, parameter: Parameter) => string;

function unpaired(declared: ParameterTable, given: object, spell: Spelling): string | undefined {
  const has = (name: string): boolean => Reflect.get(given, name) !== undefined;
  for (const [name, parameter] of Object.entries(declared)) {
    const { needs, orElse = "", required } = parameter;
    if (required && !has(name)) return `${spell(name, parameter)} is required`;
    if (needs === undefined || !has(name) || has(needs) || has(orElse)) continue;
    const both = Object.entries(declared).filter(([other]) => other === name || other === needs);
    return declared[needs]!.needs === name
      ? `${both.map((entry) => spell(...entry)).join(" and ")} go together`
      : `${spell(name, parameter)} needs ${spell(needs, declared[needs]!)}`;
  }
}

/** What is wrong with the values that a command line or a request gave, if anything. */
export function faultIn(
  declared: ParameterTable,
  given: object,
  spell: Spelling,
): string | undefined {
  for (const [name, parameter] of Object.entries(declared)) {
    const value = Reflect.get(given, name), { choices, accepts } = parameter;
    if (value === undefined) continue;
    if (choices !== undefined && !choices.includes(value)) {
      const shown = value.slice(0, 80);
      return `${spell(name, parameter)} must be one of ${choices.join(", ")}, not ${shown}`;
    }
    if (accepts !== undefined && !accepts[1].test(`${value}`)) {
      return `${spell(name, parameter)} must be ${accepts[0]}`;
    }
  }
  return unpaired(declared, given, spell);
}

/** Throws a `TypeError` for an option that is misspelt, and so might switch a check off in silence. */
export function checkOptions<Options extends object>(
  caller: string,
  options: Options,
  declared: ParametersOf<Options>,
): void {
  const wrong = (why: string): TypeError =>
    new TypeError(
      `Cannot call ${caller}(): ${why}. Its options are ${Object.keys(declared).join(", ")}`,
    );
  if (!isObject(options)) throw wrong("options must be an object");
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(declared, name)) throw wrong(`unknown option ${name}`);
    const [wanted, test] = KINDS[declared[name as keyof Options].kind];
    if (value !== undefined && !test(value)) throw wrong(`${name} must be ${wanted}`);
  }
  const fault = unpaired(declared, options, (name) => name);
  if (fault !== undefined) throw wrong(fault);
}
