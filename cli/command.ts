/** What a command is, and how its words become a call. */
import type { Operation } from "../api/operation.ts";
import { fromFile, isDocument, type ParametersOf } from "../core/parameters.ts";
import { count } from "../core/wording.ts";
import { optionsHelp, readArguments, type Values } from "../host/arguments.ts";
import { BadUsage, CannotRun } from "../host/exit.ts";
import { readDocument } from "../host/input.ts";
import type { Output } from "../host/outputs.ts";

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
  /** The files that it writes, besides those of `--out` and `--bundle`. */
  writes?(operands: string[], options: Options): Output[];
  run(operands: string[], options: Options): number | Promise<number>;
}

/** A command that hands its words to another program, whose help and checks apply. */
export type Forwarding = (words: string[]) => Promise<number>;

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

/** Runs `command`, once it is sure that it would write over none of its inputs or outputs. */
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
  const inputs = [
    ...command.reads?.(operands, values) ?? operands,
    ...documents.map(([, it]) => it),
  ];
  if (inputs.filter((path) => path === "-").length > 1) {
    throw new CannotRun("standard input (-) can be read only once");
  }
  const { out = "-", bundle } = options as { out?: string; bundle?: string };
  if (bundle === "-" && out === "-") {
    throw new CannotRun("--bundle and the report need a place each");
  }
  const outputs = [
    { flag: "--out", path: out },
    ...bundle === undefined ? [] : [{ flag: "--bundle", path: bundle }],
    ...command.writes?.(operands, values) ?? [],
  ];
  if (outputs.some(({ path }) => path !== "-")) {
    await (await import("../host/outputs.ts")).checkOutputs(outputs, inputs);
  }
  for (const [key, path] of documents) {
    options[key] = path === "-" ? readDocument(path) : fromFile(readDocument(path), path);
  }
  return command.run(operands, options);
}
