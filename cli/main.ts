/**
 * `cli/` parses the command line and prints results. The work is done in `api/` and `observers/`.
 * This file finds the command, runs it, and turns every failure into one line and an exit code.
 */
import { Refusal } from "../core/refusal.ts";
import { CLI } from "../core/shell.ts";
import { helpLine, wantsHelp } from "../host/arguments.ts";
import { BadUsage, CannotRun, EXIT } from "../host/exit.ts";
import { systemFailure } from "../host/files.ts";
import { ifPossible } from "../host/if_possible.ts";
import { meant } from "../host/spelling.ts";
import { asStarted, launcher } from "../host/started.ts";
import { inform, print } from "../host/terminal.ts";
import { helpOf, runCommand } from "./command.ts";
import { COMMANDS, JOBS, loadCommand } from "./table.ts";

const VERSION = "0.1.0";

function usageOf(name: string): string {
  return `${name} ${COMMANDS[name]![0]}`.trim();
}

/** `words`, as the source spells the start of the command `name` with them. */
function started(name: string, words: string): string {
  return `deno run ${COMMANDS[name]![2] ?? "-R"} cli.ts ${words}`;
}

function overview(): string {
  // A launcher has its permissions already, and takes no others.
  const aside = (text: string): string => launcher() === undefined ? text : "";
  const jobs = Object.entries(JOBS).map(([job, commands]) =>
    [
      `${job}:`,
      ...Object.entries(commands).map(([name, [, summary, needs]]) =>
        helpLine(usageOf(name), summary + (needs ? aside(` (needs ${needs})`) : ""), 32)
      ),
    ].join("\n")
  );
  return `crosscheck ${VERSION}: do two measurements, or two programs, agree?

Usage: deno run -R cli.ts COMMAND …      (- is standard input${aside("; writing files needs -RW")})

${jobs.join("\n\n")}

Examples:
  deno run -A cli.ts check
  deno run -R cli.ts crosscheck old.txt new.txt --gate regression
  deno run -A cli.ts replay --base main
  deno run -R cli.ts verify --help

Exit codes:
  0 passed, or done   2 could not run   3 DIVERGENT   4 INCOMPARABLE, or too little checked   5 INVALID
`;
}

function exists(path: string): boolean {
  return ifPossible(() => Deno.statSync(path)) !== undefined;
}

/** The command's name, and the words after it. Paths with no command before them are compared. */
function split(words: string[]): [name: string, rest: string[]] {
  const [first = "", second = ""] = words;
  const length = /^(lean|history)$/.test(first) || (first === "review" && /^\w/.test(second))
    ? 2
    : 1;
  const name = words.slice(0, length).join(" ");
  const isOwn = Object.hasOwn(COMMANDS, name) ||
    /^(lean|history|review|--version|--help|-h|)$/.test(first);
  const isPath = (): boolean => /^-|[./\\]/.test(first) || exists(first);
  return !isOwn && isPath() ? ["compare", words] : [name, words.slice(length)];
}

/** Why `name` is no command, and what to type instead. */
function unknown(name: string): CannotRun {
  const names = Object.keys(COMMANDS), [first = ""] = name.split(" ");
  const family = names.filter((other) => other.startsWith(`${first} `));
  const problem = name === ""
    ? "no command is given"
    : family.length === 0
    ? `unknown command ${name}, and no such file`
    : name === first
    ? `${name} needs a second word`
    : `unknown command ${name}`;
  const near = meant(name, family.length > 0 ? family : names);
  const advice = near
    ? `Did you mean ${near}?`
    : family.length > 0
    ? `Give one of: ${family.join(", ")}.`
    : "Give two files to compare, or a command.";
  return new CannotRun(`${problem}. ${advice} See: ${CLI} --help`);
}

/** Runs the command `name`, or prints its help, to which any mistake in `words` points. */
async function perform(name: string, words: string[]): Promise<number> {
  const command = await loadCommand(name);
  if (typeof command === "function") return await command(words);
  if (wantsHelp(words)) {
    print(asStarted(helpOf(started(name, usageOf(name)), command)));
    return EXIT.done;
  }
  try {
    return await runCommand(usageOf(name), command, words);
  } catch (error) {
    if (error instanceof BadUsage) error.message += `. See: ${started(name, `${name} --help`)}`;
    throw error;
  }
}

async function dispatch(words: string[]): Promise<number> {
  if (words[0] === "help") words = [...words.slice(1), "--help"];
  const [name, rest] = split(words);
  if (Object.hasOwn(COMMANDS, name)) return await perform(name, rest);
  if (name === "--version") print(`crosscheck ${VERSION}\n`);
  else if (wantsHelp(words)) print(asStarted(overview()));
  else throw unknown(name);
  return EXIT.done;
}

export async function main(words: string[]): Promise<number> {
  try {
    return await dispatch(words);
  } catch (error) {
    if (error instanceof Refusal) {
      inform(`INVALID: ${error.message}.${error.hint ? ` ${asStarted(error.hint)}` : ""}`);
      return EXIT.INVALID;
    }
    const cause = error instanceof CannotRun ? asStarted(error.message) : systemFailure(error);
    inform(cause ? `error: ${cause}` : `internal error, please report it: ${error}`);
    return EXIT.cannotRun;
  }
}
