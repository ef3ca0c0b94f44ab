/** Every command, by the job that it belongs to, and how each is loaded when it is called. */
import { CannotRun } from "../host/exit.ts";
import { mayRead } from "../host/permissions.ts";
import type { Command, Forwarding } from "./command.ts";
import type { OBSERVING } from "./observing.ts";

/** `permissions` are Deno's flags, where `-R` is not enough. */
type Entry = [operands: string, summary: string, permissions?: string];

type Loaders = Record<string, () => Promise<{ command: Command<object> | Forwarding }>>;

export const JOBS: Record<string, Record<string, Entry>> = {
  "Check a change": {
    "init": ["", "write crosscheck.json from what the project has", "-A"],
    "check": ["", "check behaviour, speed and a review against the base branch", "-A"],
  },
  "Compare results": {
    "compare": ["A B [C…]", "compare tools' result files, tables or chains"],
    "crosscheck": ["A B [C…]", "the same; so is A B with no command"],
  },
  "Compare speed and behaviour": {
    "run": ["A B | --base REV COMMAND", "compare the speed of two commands or revisions", "-A"],
    "replay": ["A B | --base REV", "compare the answers of two functions or revisions", "-A"],
  },
  "Keep a history": {
    "history add": ["HISTORY FILE", "add one run, or a bundle", "-A"],
    "history import": [
      "HISTORY SOURCE",
      "add the runs in a data.js, asv's results or a table",
      "-RW",
    ],
    "history changes": ["HISTORY", "find when each metric changed"],
  },
  "Have a change reviewed": {
    "review": ["", "have a model review a change, and run its probes", "-A"],
    "review pack": ["", "gather a change for a reviewer", "-A"],
    "review prompt": ["PACK", "print the reviewer's prompt"],
    "review ingest": ["REPLY", "turn the reviewer's reply into a result"],
  },
  "Keep and check evidence": {
    "verify": ["PATH…", "check that chains, bundles or receipts are intact"],
    "bundle": ["A B [C…]", "write the sides and their receipt as one file"],
    "adapt": ["FILE", "turn a harness's native output into a chain"],
    "seal": ["PAYLOAD", "start or extend a chain"],
    "context": ["", "describe this machine and the inputs", "-RS --allow-run"],
    "keygen": ["NAME", "write an Ed25519 key pair", "-RW"],
    "sign": ["PATH", "sign a chain, a bundle or a receipt"],
    "serve": ["", "verify and compare over HTTP, and on a page", "-A"],
  },
  "Compare Lean builds": {
    "lean target": ["PROJECT", "describe what a Lean build must show", "-A"],
    "lean observe": ["PROJECT", "build a Lean project and record what it shows", "-A"],
    "lean compare": ["TARGET A B", "compare two records of a Lean build"],
    "lean validate": ["RECEIPT", "check a Lean comparison receipt"],
  },
};

export const COMMANDS: Record<string, Entry> = Object.assign({}, ...Object.values(JOBS));

/** The commands that do not need `observers/`. */
const LOADERS: Loaders = {
  "compare": () => import("./commands/crosscheck.ts"),
  "crosscheck": () => import("./commands/crosscheck.ts"),
  "review prompt": () => import("./commands/review_prompt.ts"),
  "verify": () => import("./commands/verify.ts"),
  "history changes": () => import("./commands/history_changes.ts"),
  "bundle": () => import("./commands/bundle.ts"),
  "adapt": () => import("./commands/adapt.ts"),
  "seal": () => import("./commands/seal.ts"),
  "context": () => import("./commands/context.ts"),
  "keygen": () => import("./commands/keygen.ts"),
  "sign": () => import("./commands/sign.ts"),
  "lean compare": () => import("./commands/lean_compare.ts"),
  "lean validate": () => import("./commands/lean_validate.ts"),
};

/**
 * At every start Deno reads each file that an `import()` names outright, even one that never runs,
 * and a third of the source is behind `observing.ts`. It cannot follow a computed name. The extension
 * is this file's own, which in the npm package is `.js`.
 */
async function observing(): Promise<typeof OBSERVING> {
  const url = new URL(import.meta.url.replace(/table(?=\.\w+$)/, "observing"));
  if (url.protocol !== "file:" || mayRead(url)) return (await import(url.href)).OBSERVING;
  throw new CannotRun("this command runs programs. Run Deno with -A");
}

export async function loadCommand(name: string): Promise<Command<object> | Forwarding> {
  const loaders: Loaders = name in LOADERS ? LOADERS : await observing();
  return (await loaders[name]!()).command;
}
