/** A command line, read by its declared parameters, and the help that lists them. */
import { parseArgs } from "node:util";
import { faultIn, flagOf, type Parameter, type ParameterTable } from "../core/parameters.ts";
import { BadUsage } from "./exit.ts";
import { meant } from "./spelling.ts";

/** Each option by its parameter's name. A document is still its path. */
export type Values = Record<string, boolean | number | string | string[]>;

const HELP_COLUMN = 22, HELP_WIDTH = 100;

function take(
  values: Values,
  name: string,
  { kind, value, accepts }: Parameter,
  flag: string,
  text?: string,
): void {
  if (kind === "switch") {
    if (text !== undefined) throw new BadUsage(`${flag} takes no value`);
    values[name] = true;
  } else if (text === undefined) throw new BadUsage(`${flag} needs a value`);
  else if (kind === "list") values[name] = [...values[name] as string[] ?? [], text];
  else if (name in values) throw new BadUsage(`${flag} is given twice`);
  else if (kind !== "count") values[name] = text;
  else if (text.trim() !== "" && Number(text) >= 0) values[name] = Number(text);
  else {
    const wanted = value === "SECONDS" ? "a number above 0" : accepts?.[0] ?? "a number";
    throw new BadUsage(`${flag} must be ${wanted}, not ${text}`);
  }
}

export function readArguments(
  args: string[],
  declared: ParameterTable,
): { operands: string[]; values: Values } {
  if (args.some((word) => /^(--[^=]+=)?$/.test(word))) {
    throw new BadUsage("an argument is empty, perhaps from an unset variable");
  }
  const names = new Map(Object.entries(declared).map((entry) => [flagOf(...entry), entry[0]]));
  const options = Object.fromEntries([...names].map(([flag, name]) => [
    flag.slice(2),
    { type: declared[name]!.kind === "switch" ? "boolean" : "string" } as const,
  ]));
  const operands: string[] = [], values: Values = {};
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === "positional") operands.push(token.value);
    if (token.kind !== "option") continue;
    const { rawName: flag, value, inlineValue, index } = token, name = names.get(flag);
    if (name === undefined) {
      const near = meant(flag, [...names.keys()]);
      throw new BadUsage(`unknown option ${args[index]}${near ? ` (did you mean ${near}?)` : ""}`);
    }
    const forgotten = !inlineValue && value?.startsWith("--");
    take(values, name, declared[name]!, flag, forgotten ? undefined : value);
  }
  const fault = faultIn(declared, values, flagOf);
  if (fault !== undefined) throw new BadUsage(fault);
  return { operands, values };
}

export function wantsHelp(words: string[]): boolean {
  const end = words.indexOf("--");
  return words.slice(0, end < 0 ? undefined : end).some((word) => /^(--help|-h)$/.test(word));
}

/** `term`, with `text` beside it in a column. */
export function helpLine(term: string, text: string, column = HELP_COLUMN): string {
  const lines = text.match(new RegExp(`\\S.{0,${HELP_WIDTH - column - 1}}(?= |$)`, "g"))!;
  const indent = `\n${" ".repeat(column)}`, opening = `  ${term}`;
  return (opening.length + 2 > column ? opening + indent : opening.padEnd(column)) +
    lines.join(indent);
}

export function optionsHelp(declared: ParameterTable): string {
  return Object.entries(declared).map(([name, parameter]) => {
    const { kind, value = "FILE", help, choices } = parameter;
    return helpLine(
      flagOf(name, parameter) + (kind === "switch" ? "" : ` ${value}`),
      help + (choices ? ` (${choices.join(", ")})` : "") +
        (kind === "list" ? "; may be repeated" : ""),
    );
  }).join("\n");
}
