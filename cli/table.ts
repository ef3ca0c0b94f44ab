/** Every command, by the job that it belongs to. */
import type { Command } from "./command.ts";

type Entry = [
  operands: string,
  summary: string,
  /** Each is loaded on demand, so that none pays for the others' code. */
  load: () => Promise<{ command: Command<object> }>,
  /** What Deno must be given, where `-R` is not enough. */
  permissions?: string,
];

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
      () => import("./commands/run.ts"),
      "-A",
    ],
    "replay": [
      "A B | --base REV",
      "compare the answers of two functions or revisions",
      () => import("./commands/replay.ts"),
      "-A",
    ],
  },
  "Have a change reviewed": {
    "review": [
      "",
      "have a model review a change, and run its probes",
      () => import("./commands/review.ts"),
      "-A",
    ],
    "review pack": [
      "",
      "gather a change for a reviewer",
      () => import("./commands/review_pack.ts"),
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
      () => import("./commands/review_ingest.ts"),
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
      () => import("./commands/lean_target.ts"),
      "-A",
    ],
    "lean observe": [
      "PROJECT",
      "build a Lean project and record what it shows",
      () => import("./commands/lean_observe.ts"),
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
