/** Finds the command, runs it, and turns every failure into one line and an exit code. */
import { Refusal } from "../core/refusal.ts";
import { helpLine, wantsHelp } from "../host/arguments.ts";
import { CannotRun, EXIT } from "../host/exit.ts";
import { inform, print } from "../host/terminal.ts";
import { type Command, helpOf, runCommand } from "./command.ts";

const VERSION = "0.1.0";

/** Each is loaded on demand, so that none pays for the others' code. */
type Entry = [operands: string, summary: string, load: () => Promise<{ command: Command<object> }>];

const COMMANDS: Record<string, Entry> = {
  "crosscheck": [
    "A B [C…]",
    "compare chains, or benchmark tools' result files",
    () => import("./commands/crosscheck.ts"),
  ],
  "run": [
    "COMMAND [COMMAND]",
    "compare the speed of two commands or revisions (needs -A)",
    () => import("./commands/run.ts"),
  ],
  "verify": [
    "PATH…",
    "check that chains, bundles or receipts are intact",
    () => import("./commands/verify.ts"),
  ],
  "adapt": [
    "FILE",
    "turn a harness's native output into a chain",
    () => import("./commands/adapt.ts"),
  ],
  "seal": ["PAYLOAD", "start or extend a chain", () => import("./commands/seal.ts")],
  "context": ["", "describe this machine and the inputs", () => import("./commands/context.ts")],
  "bundle": [
    "A B [C…]",
    "write the sides and their receipt as one file",
    () => import("./commands/bundle.ts"),
  ],
  "replay": [
    "A B [C…]",
    "compare the answers of two implementations (needs -A)",
    () => import("./commands/replay.ts"),
  ],
  "review": [
    "",
    "have a model review a change, and run its probes (needs -A)",
    () => import("./commands/review.ts"),
  ],
  "review pack": [
    "",
    "gather a change for a reviewer (needs -A)",
    () => import("./commands/review_pack.ts"),
  ],
  "review prompt": [
    "PACK",
    "print the reviewer's prompt",
    () => import("./commands/review_prompt.ts"),
  ],
  "review ingest": [
    "REPLY",
    "turn the reviewer's reply into a result",
    () => import("./commands/review_ingest.ts"),
  ],
  "keygen": ["NAME", "write an Ed25519 key pair", () => import("./commands/keygen.ts")],
  "sign": ["PATH", "sign a chain, a bundle or a receipt", () => import("./commands/sign.ts")],
  "lean validate": [
    "RECEIPT",
    "check a Lean comparison receipt",
    () => import("./commands/lean_validate.ts"),
  ],
  "lean compare": [
    "TARGET A B",
    "compare two records of a Lean build",
    () => import("./commands/lean_compare.ts"),
  ],
  "lean target": [
    "PROJECT",
    "describe what a Lean build must show (needs -A)",
    () => import("./commands/lean_target.ts"),
  ],
  "lean observe": [
    "PROJECT",
    "build a Lean project and write one such record (needs -A)",
    () => import("./commands/lean_observe.ts"),
  ],
};

function usageOf(name: string): string {
  return `${name} ${COMMANDS[name]![0]}`.trim();
}

function overview(): string {
  const lines = Object.entries(COMMANDS).map(([name, [, summary]]) =>
    helpLine(usageOf(name), summary, 29)
  );
  return `crosscheck ${VERSION}: do two independent measurements agree?

Usage: deno run -R cli.ts COMMAND …      (-RW to write files; - is standard input)

Commands:
${lines.join("\n")}

Examples:
  deno run -R cli.ts crosscheck examples/a.synthetic.json examples/b.synthetic.json
  deno run -R cli.ts verify examples/a.synthetic.json
  deno run -R cli.ts seal --help

Exit codes:
  0 CONSISTENT, or done   2 could not run   3 DIVERGENT   4 INCOMPARABLE   5 INVALID
`;
}

async function dispatch(words: string[]): Promise<number> {
  if (words[0] === "help") words = [...words.slice(1), "--help"];
  const twoWords = words[0] === "lean" || (words[0] === "review" && /^\w/.test(words[1] ?? ""));
  const name = words.slice(0, twoWords ? 2 : 1).join(" ");
  if (Object.hasOwn(COMMANDS, name)) {
    const { command } = await COMMANDS[name]![2](), rest = words.slice(name.split(" ").length);
    if (!wantsHelp(rest)) return await runCommand(name, command, rest);
    print(helpOf(usageOf(name), command));
  } else if (name === "--version") print(`crosscheck ${VERSION}\n`);
  else if (wantsHelp(words)) print(overview());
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
