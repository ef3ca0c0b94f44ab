/** Every command, by the job that it belongs to. */
import { CannotRun } from "../host/exit.ts";
import { mayRead } from "../host/permissions.ts";
import type { Command } from "./command.ts";
import type { OBSERVING } from "./observing.ts";

type Entry = [
  operands: string,
  summary: string,
  /** Each is loaded on demand, so that none pays for the others' code. */
  load: () => Promise<{ command: Command<object> }>,
  /** What Deno must be given, where `-R` is not enough. */
  permissions?: string,
];

/**
 * At every start Deno reads each file that an `import()` names outright, even one that never runs,
 * and a third of the source is behind `observing.ts`. It cannot follow a computed name. The extension
 * is this file's own, which in the npm package is `.js`.
 */
async function observing(name: keyof typeof OBSERVING): ReturnType<Entry[2]> {
  const url = new URL(import.meta.url.replace(/table(?=\.\w+$)/, "observing"));
  if (
    url.protocol === "file:" &&
    !mayRead(url)
  ) {
    throw new CannotRun("this command runs programs. Run Deno with -A");
  }
  const loaded: { OBSERVING: typeof OBSERVING } = await import(url.href);
  return await loaded.OBSERVING[name]();
}

export const JOBS: Record<string, Record<string, Entry>> = {
  "Compare results": {
    "compare": [
      "A B [C…]",
      "compare tools' result files, tables or chains",
      () => import("./commands/crosscheck.ts"),
    ],
    "crosscheck": [
      "A B [C…]",
      "the same; so is A B with no command",
      () => import("./commands/crosscheck.ts"),
    ],
  },
  "Compare speed and behaviour": {
    "run": [
      "A B | --base REV COMMAND",
      "compare the speed of two commands or revisions",
      () => observing("run"),
      "-A",
    ],
    "replay": [
      "A B | --base REV",
      "compare the answers of two functions or revisions",
      () => observing("replay"),
      "-A",
    ],
  },
  "Have a change reviewed": {
    "review": [
      "",
      "have a model review a change, and run its probes",
      () => observing("review"),
      "-A",
    ],
    "review pack": [
      "",
      "gather a change for a reviewer",
      () => observing("review_pack"),
      "-A",
    ],
    "review prompt": [
      "PACK",
      "print the reviewer's prompt",
      () => import("./commands/review_prompt.ts"),
    ],
    "review ingest": [
      "REPLY",
      "turn the reviewer's reply into a result",
      () => observing("review_ingest"),
    ],
  },
  "Keep and check evidence": {
    "verify": [
      "PATH…",
      "check that chains, bundles or receipts are intact",
      () => import("./commands/verify.ts"),
    ],
    "bundle": [
      "A B [C…]",
      "write the sides and their receipt as one file",
      () => import("./commands/bundle.ts"),
    ],
    "adapt": [
      "FILE",
      "turn a harness's native output into a chain",
      () => import("./commands/adapt.ts"),
    ],
    "seal": ["PAYLOAD", "start or extend a chain", () => import("./commands/seal.ts")],
    "context": [
      "",
      "describe this machine and the inputs",
      () => import("./commands/context.ts"),
      "-RS --allow-run",
    ],
    "keygen": ["NAME", "write an Ed25519 key pair", () => import("./commands/keygen.ts"), "-RW"],
    "sign": ["PATH", "sign a chain, a bundle or a receipt", () => import("./commands/sign.ts")],
  },
  "Compare Lean builds": {
    "lean target": [
      "PROJECT",
      "describe what a Lean build must show",
      () => observing("lean_target"),
      "-A",
    ],
    "lean observe": [
      "PROJECT",
      "build a Lean project and record what it shows",
      () => observing("lean_observe"),
      "-A",
    ],
    "lean compare": [
      "TARGET A B",
      "compare two records of a Lean build",
      () => import("./commands/lean_compare.ts"),
    ],
    "lean validate": [
      "RECEIPT",
      "check a Lean comparison receipt",
      () => import("./commands/lean_validate.ts"),
    ],
  },
};

export const COMMANDS: Record<string, Entry> = Object.assign({}, ...Object.values(JOBS));
