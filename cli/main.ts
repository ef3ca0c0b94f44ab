/** Finds the command, runs it, and turns every failure into one line and an exit code. */
import { Refusal } from "../core/refusal.ts";
import { helpLine, wantsHelp } from "../host/arguments.ts";
import { CannotRun, EXIT } from "../host/exit.ts";
import { ifPossible } from "../host/if_possible.ts";
import { asStarted } from "../host/started.ts";
import { inform, print } from "../host/terminal.ts";
import { helpOf, runCommand } from "./command.ts";
import { COMMANDS, JOBS } from "./table.ts";

const VERSION = "0.1.0";

function usageOf(name: string): string {
  return `${name} ${COMMANDS[name]![0]}`.trim();
}

function overview(): string {
  const jobs = Object.entries(JOBS).map(([job, commands]) =>
    [
      `${job}:`,
      ...Object.entries(commands).map(([name, [, summary]]) =>
        helpLine(usageOf(name), summary, 32)
      ),
    ].join("\n")
  );
  return `crosscheck ${VERSION}: do two measurements, or two programs, agree?

Usage: deno run -R cli.ts COMMAND …      (- is standard input; writing files needs -RW)

${jobs.join("\n\n")}

Examples:
  deno run -R cli.ts crosscheck old.txt new.txt --gate regression
  deno run -A cli.ts replay --base main
  deno run -R cli.ts verify --help

Exit codes:
  0 passed, or done   2 could not run   3 DIVERGENT   4 INCOMPARABLE, or too little checked   5 INVALID
`;
}

/** The command's name, and the words after it. Paths with no command before them are compared. */
function split(words: string[]): [name: string, rest: string[]] {
  const [first = "", second = ""] = words;
  const length = first === "lean" || (first === "review" && /^\w/.test(second)) ? 2 : 1;
  const name = words.slice(0, length).join(" ");
  const isOwn = Object.hasOwn(COMMANDS, name) || /^(lean|review|--version|--help|-h|)$/.test(first);
  const isPath = (): boolean =>
    /^-|[./\\]/.test(first) || ifPossible(() => Deno.statSync(first)) !== undefined;
  return !isOwn && isPath() ? ["compare", words] : [name, words.slice(length)];
}

async function dispatch(words: string[]): Promise<number> {
  if (words[0] === "help") words = [...words.slice(1), "--help"];
  const [name, rest] = split(words);
  if (Object.hasOwn(COMMANDS, name)) {
    const { command } = await COMMANDS[name]![2]();
    if (!wantsHelp(rest)) return await runCommand(name, command, rest);
    print(asStarted(helpOf(usageOf(name), command)));
  } else if (name === "--version") print(`crosscheck ${VERSION}\n`);
  else if (wantsHelp(words)) print(asStarted(overview()));
  else {
    const problem = name === ""
      ? "no command is given"
      : `unknown command ${name}, and no such file`;
    const names = Object.keys(COMMANDS).join(", ");
    throw new CannotRun(
      `${problem}. Give two files to compare, or one of: ${names}; or see --help`,
    );
  }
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
    inform(
      error instanceof CannotRun
        ? `error: ${asStarted(error.message)}`
        : `internal error, please report it: ${error}`,
    );
    return EXIT.cannotRun;
  }
}
