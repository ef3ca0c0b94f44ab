/**
 * `core/replay/` decides whether functions behave alike, from recordings of the same calls on each
 * side. It runs no code: `observers/behaviour/` makes the recordings. These types are what a
 * recording holds, which is facts and no verdict.
 */
import type { JsonNumber } from "../json/value.ts";
import type { RecordedChange } from "./change.ts";
import type { Outcome } from "./outcome.ts";
import type { Language } from "./value.ts";

/** The ways in which two answers can agree, from the strictest. */
export const RUNGS = ["exact", "tolerance", "unordered", "enclosure", "invariant"] as const;
export type Rung = typeof RUNGS[number];

/** How one function is judged. Every side records the same. */
export type Settings = {
  /** The loosest way to agree, `tolerance` by default. The two looser ones allow a tolerance too. */
  compare?: Exclude<Rung, "invariant">;
  /** Relative. Without it, floats may differ by rounding alone, and integers not at all. */
  tolerance?: JsonNumber;
  /** The name of the user's invariant. */
  invariant?: string;
  /** Set if it was changed on purpose. */
  intended?: boolean;
};

/** Versions by name, such as `{python: "3.11.2", sympy: "1.11.1"}`. */
export type Versions = Record<string, string>;

/** The code that one side ran. */
export type Implementation = {
  /** As the user named it, such as `a.py:f` or `main`. */
  name: string;
  language: Language;
  /** The runtime with its version, unless there is none. */
  runtime?: string;
  /** The SHA-256 of its source. */
  digest?: string;
  commit?: string;
  /** Set where two revisions are compared. A difference is then put down to head. */
  role?: "base" | "head";
  /** The versions of its packages, since a corpus entry may apply only to some. */
  versions?: Versions;
  /** What kept its calls from writing and from the network. */
  guard?: "kernel" | "hooks";
};

/** `given` is the user's own, or from a doctest or a test. A shrunk case is `generated`. */
export const ORIGINS = ["given", "corpus", "generated"] as const;

/** The outcome that the corpus expects of a case, and the versions for which it does. */
export type Pin = {
  expected?: Outcome;
  /** Each a version, or a range such as `>=1.12,<2`. */
  versions?: Versions;
  /** Set if it comes from a version 1 entry. */
  coarse?: boolean;
};

/** A time-out is confirmed by a rerun with this many times the usual time limit. */
export const PATIENCE = 5;

/** One case on one side. Every side has the same `input`, `origin` and `pin`, in the same order. */
export type Trial = {
  /** The case's text. */
  input: string;
  origin: typeof ORIGINS[number];
  pin?: Pin;
  outcome: Outcome;
  /** Its outcomes when it was run again, each in a fresh process. */
  reruns?: Outcome[];
  /** How many times the usual time limit the reruns had. */
  patience?: number;
  /** Set if it answered, but was not quick: another side's time-out then proves nothing. */
  slow?: boolean;
  /** Whether the invariant accepts what it returned. Absent if the invariant could not say. */
  holds?: boolean;
  /** At head: the changed lines that it executed, as places in the change's `lines`. */
  ran?: number[];
};

/** `unavailable` is a missing runtime; `uncallable`, a function that no case can be made for. */
export const ABSENCES = ["missing", "not loading", "unavailable", "uncallable"] as const;
export type Absence = { kind: typeof ABSENCES[number]; reason: string };

/** Something that was not compared, with how many cases it stands for. */
export type Gap = { reason: string; cases: number };

/** Only in stored recordings: of the `changed` lines that a function runs, those that no case reached. */
export type Reach = { changed: number; unreached: (number | string)[] };

/** One function on one side. Every side has the same names and settings, in the same order. */
export type RecordedFunction = {
  name: string;
  settings: Settings;
  /** Set if it is not the side's, as in a repository of several languages. */
  language?: Language;
  /** Its words on `replay`'s command line, such as `["a.py:f"]` or `["--base", "main"]`. */
  target: string[];
  /** Why this side could not run it. It then has no trials. */
  absent?: Absence;
  /** Cases that were not sent, because a side cannot receive them or they are not `valid`. */
  unsent?: Gap[];
  reach?: Reach;
  trials: Trial[];
};

/** Something that should have been checked and was not, such as a file that cannot be run. */
export type Unchecked = {
  subject: string;
  reason: string;
  /** A digest of what changed, if that can be accepted. */
  key?: string;
  /** Set if the project's tests can stand in, though they cannot show which of its lines ran. */
  testable?: boolean;
};

/** One run of the repository's tests. `problem` says how it failed, if it did, and `failed` names tests. */
export type SuiteRun = { problem?: string; failed: string[] };

export type Suite = { command: string; runs: SuiteRun[] };

export type Recording = {
  side: Implementation;
  seed?: number;
  /** The options that rerunning one case needs, such as `["--plan", "plan.json"]`. */
  flags?: string[];
  unchecked?: Unchecked[];
  /** Only stored recordings have these, in which each side ran its own tests. */
  tests?: Suite;
  /** Head's recording has it. */
  change?: RecordedChange;
  functions: RecordedFunction[];
};
