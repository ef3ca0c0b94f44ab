/** What a command is, and how its words become a call. */
import type { Operation } from "../api/operation.ts";
import { fromFile, isDocument, type ParametersOf } from "../core/parameters.ts";
import { count } from "../core/wording.ts";
import { optionsHelp, readArguments, type Values } from "../host/arguments.ts";
import { BadUsage } from "../host/exit.ts";
import { readDocument } from "./input.ts";
import { guardInputs } from "./output.ts";

/** The options of a command that writes its data to standard output, or to a file. */
export interface Out {
  out?: string;
}

export interface Command<Options> {
  /** What its help says before the options, and after them. */
  about: string;
  epilogue: string;
  /** The least and the most operands. */
  operands: [number, number];
  parameters: ParametersOf<Options>;
  /** The paths that it reads, besides its documents. Its operands by default. */
  reads?(operands: string[], options: Options): string[];
  run(operands: string[], options: Options): number | Promise<number>;
}

/** The help and the operands of the command for `operation`, which may add parameters. */
export function commandFor<Options>(
  { summary, required, operands }: Operation<Options, unknown>,
): Pick<Command<Options>, "about" | "operands"> {
  return { about: `${summary}.`, operands: [required, Object.keys(operands).length] };
}

export function helpOf(usage: string, { about, parameters, epilogue }: Command<object>): string {
  const options = optionsHelp(parameters);
  const parts = [about, `Usage: ${usage}${options && " [OPTION]…"}`, options, epilogue];
  return parts.filter(Boolean).join("\n\n") + "\n";
}

function parse(usage: string, command: Command<object>, words: string[]): [string[], Values] {
  const { operands, values } = readArguments(words, command.parameters);
  const [least, most] = command.operands, given = operands.length;
  if (given >= least && given <= most) return [operands, values];
  if (most === 0) throw new BadUsage(`${usage} takes only options, but got ${operands[0]}`);
  const bound = given < least ? least : most, side = given < least ? "at least " : "at most ";
  throw new BadUsage(
    `${usage} takes ${least === most ? "" : side}${count(bound, "argument")}, but got ${given}`,
  );
}

/** Runs `command`, once it is sure that it would write over none of its inputs. */
export async function runCommand(
  usage: string,
  command: Command<object>,
  words: string[],
): Promise<number> {
  const [operands, values] = parse(usage, command, words),
    options: Record<string, unknown> = values;
  const documents = Object.entries(command.parameters)
    .filter(([key, parameter]) => isDocument(parameter) && key in values)
    .map(([key]) => [key, `${values[key]}`] as const);
  const reads = command.reads ?? (() => operands), paths = documents.map(([, path]) => path);
  for (const flag of ["out", "bundle"]) {
    const written = values[flag];
    if (typeof written !== "string") continue;
    await guardInputs(written, [...reads(operands, values), ...paths], `--${flag}`);
  }
  for (const [key, path] of documents) {
    options[key] = path === "-" ? readDocument(path) : fromFile(readDocument(path), path);
  }
  return command.run(operands, options);
}
