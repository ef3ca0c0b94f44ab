/** Finds the command, runs it, and turns every failure into one line and an exit code. */
import { Refusal } from "../core/refusal.ts";
import { CannotRun, EXIT } from "../host/exit.ts";
import { inform, print } from "../host/terminal.ts";
import { Arguments, type Command } from "./command.ts";
import { command as crosscheck } from "./commands/crosscheck.ts";

const VERSION = "0.1.0";

/** All but the main job are loaded on demand, so that it does not pay for their code. */
const COMMANDS: Record<string, () => { command: Command } | Promise<{ command: Command }>> = {
  "crosscheck": () => ({ command: crosscheck }),
  "verify": () => import("./commands/verify.ts"),
  "adapt": () => import("./commands/adapt.ts"),
  "seal": () => import("./commands/seal.ts"),
  "context": () => import("./commands/context.ts"),
  "bundle": () => import("./commands/bundle.ts"),
  "keygen": () => import("./commands/keygen.ts"),
  "sign": () => import("./commands/sign.ts"),
  "lean validate": () => import("./commands/lean_validate.ts"),
  "lean compare": () => import("./commands/lean_compare.ts"),
  "lean target": () => import("./commands/lean_target.ts"),
  "lean observe": () => import("./commands/lean_observe.ts"),
};

const HELP = `crosscheck ${VERSION}: do two independent measurements agree?

Usage: deno run -R cli.ts COMMAND …      (-RW to write files; - is standard input)

Commands:
  crosscheck A B [C…]        compare chains, or benchmark tools' result files
  verify PATH…               check that chains, bundles or receipts are intact
  adapt FILE                 turn a harness's native output into a chain
  seal PAYLOAD               start or extend a chain
  context                    describe this machine, the inputs and the source commit
  bundle A B                 write both sides and their receipt as one file
  keygen NAME                write an Ed25519 key pair
  sign FILE                  sign a chain, a bundle or a receipt
  lean validate RECEIPT      check a Lean comparison receipt
  lean compare TARGET A B    compare two records of a Lean build
  lean target PROJECT        describe what a Lean build must show (needs -A)
  lean observe PROJECT       build a Lean project and write one such record (needs -A)

Examples:
  deno run -R cli.ts crosscheck examples/a.synthetic.json examples/b.synthetic.json
  deno run -R cli.ts verify examples/a.synthetic.json
  deno run -R cli.ts seal --help

Exit codes:
  0 CONSISTENT, or done   2 could not run   3 DIVERGENT   4 INCOMPARABLE   5 INVALID
`;

function wantsHelp(words: string[]): boolean {
  const end = words.indexOf("--");
  return words.slice(0, end < 0 ? undefined : end).some((word) =>
    word === "--help" || word === "-h"
  );
}

function parse(name: string, command: Command, words: string[]): Arguments {
  try {
    const args = new Arguments(words, command.options), [least, most] = command.operands;
    const given = args.operands.length;
    if (given >= least && given <= most) return args;
    throw new CannotRun(
      `${name} takes ${least === most ? "" : given < least ? "at least " : "at most "}${
        given < least ? least : most
      } path(s), but got ${given}`,
    );
  } catch (error) {
    if (error instanceof CannotRun) error.message += `. See: ${name} --help`;
    throw error;
  }
}

async function dispatch(words: string[]): Promise<number> {
  if (words[0] === "help") words = [...words.slice(1), "--help"];
  const name = words.slice(0, words[0] === "lean" ? 2 : 1).join(" ");
  if (Object.hasOwn(COMMANDS, name)) {
    const { command } = await COMMANDS[name]!(), rest = words.slice(name.split(" ").length);
    if (!wantsHelp(rest)) return await command.run(parse(name, command, rest));
    print(command.help);
  } else if (name === "--version") print(`crosscheck ${VERSION}\n`);
  else if (wantsHelp(words)) print(HELP);
  else {
    const problem = name === "" ? "no command is given" : `unknown command ${name}`;
    throw new CannotRun(
      `${problem}. Use one of: ${Object.keys(COMMANDS).join(", ")}; or see --help`,
    );
  }
  return EXIT.done;
}

export async function main(words: string[]): Promise<number> {
  try {
    return await dispatch(words);
  } catch (error) {
    if (error instanceof Refusal) {
      inform(`INVALID: ${error.message}.${error.hint ? ` ${error.hint}` : ""}`);
      return EXIT.INVALID;
    }
    inform(
      error instanceof CannotRun
        ? `error: ${error.message}`
        : `internal error, please report it: ${error}`,
    );
    return EXIT.cannotRun;
  }
}
