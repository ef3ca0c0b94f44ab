/** What `replay` is asked to do. */
import type { CorpusEntry } from "../../../core/replay/corpus.ts";
import type { Differs } from "../../../core/replay/case.ts";
import type { Implementation, Settings, Trial } from "../../../core/replay/model.ts";
import type { Arguments, Case } from "../../../core/replay/steps.ts";
import type { Value } from "../../../core/replay/value.ts";
import type { KnownSecret } from "../../../core/secrets/known.ts";
import type { Description, Driver, Target } from "../workers/mod.ts";

export interface RunningSide {
  driver: Driver;
  implementation: Implementation;
}

/** One of the user's functions, ready to be called. */
export interface Hook {
  /** As the plan spells it. */
  name: string;
  driver: Driver;
  target: Target;
  /** For one call. */
  timeoutMs: number;
}

export interface Hooks {
  valid?: Hook;
  generate?: Hook;
  invariant?: Hook;
}

/** What a change tells the search. The last side is head. */
export interface Aim {
  /** Those of the changed code and of all that the function reaches. */
  literals: Value[];
  patterns: string[];
  /** The members and names that the changed definitions use. */
  mentions: string[];
  /** The files of the function and of its changed lines. */
  files: string[];
  /** The calls to start from, in place of those in the descriptions. */
  examples(described: Description[]): Case[];
  /** Other ways to make a call that base accepts, and that head may not. */
  variants?(call: Arguments, described: Description[]): Arguments[];
  /** Is given the probes that ran while head's module was loaded. */
  loaded(probes: number[]): void;
  /** The changed lines of a case that ran these probes on each side. */
  linesOf(base: number[], head: number[]): number[];
  /** Notes changed lines that a case has checked. */
  check(lines: number[]): void;
  /** Whether every changed line that the function can reach has been checked. */
  isMet(): boolean;
  /** Whether the change has declared this difference. */
  excuses(judgement: Differs, head: Trial): boolean;
  /** Set for a function that did not change itself, and is not the nearest to what did. */
  isCaller: boolean;
}

/** One function to compare. */
export interface Job {
  name: string;
  /** For each side, the function and the words that name it on the command line. */
  targets: { target: Target; words: string[] }[];
  settings: Settings;
  examples: Case[];
  /** Those of `examples` that are all run, and run again if they differ. */
  required?: Case[];
  hooks: Hooks;
  aim?: Aim;
}

export interface Progress {
  /** The function's name. */
  name: string;
  cases: number;
  differences: number;
}

export interface ReplayOptions {
  seed: number;
  /** Exactly this many cases for each function. Without it, a search stops when it has enough. */
  sweep?: number;
  /** Without `sweep`: the most cases for one function, where there are too many for the usual number. */
  most?: number;
  /** Set to find and confirm every kind of difference, for `--accept`. */
  exhaustive?: boolean;
  /** For all the functions together. Confirming a witness may go beyond it. */
  budgetMs?: number;
  /** For one call. Without it, the limit follows the function's own speed. */
  timeoutMs?: number;
  corpus?: readonly CorpusEntry[];
  /** The options that rerunning one case needs. */
  flags?: string[];
  /** Is given the secrets that the code and its settings name, for whoever masks the recordings. */
  learn?(secrets: KnownSecret[]): void;
  signal?: AbortSignal;
  progress?(state: Progress): void;
}
