/** Judges one case from its trial on each side. Both the search and the verdict use this. */
import { type Edition, NEWEST } from "../edition.ts";
import { isNumber, isObject } from "../json/value.ts";
import {
  compareAnswers,
  compareRevisions,
  type DifferenceKind,
  KINDS,
  type Likeness,
  looser,
  type PairRules,
} from "./answers.ts";
import { coarsePair } from "./coarse.ts";
import type { Ladder } from "./ladder.ts";
import {
  type Implementation,
  PATIENCE,
  type Pin,
  type Rung,
  type Settings,
  type Trial,
} from "./model.ts";
import { type CallAnswer, isAnswer, type Outcome } from "./outcome.ts";
import { atParting } from "./parting.ts";
import { tagOf } from "./value.ts";
import { satisfies } from "./versions.ts";

export interface CaseRules {
  settings: Settings;
  sides: readonly Pick<Implementation, "language" | "role" | "versions">[];
  /** The newest by default. */
  edition?: Edition;
}

export interface Differs {
  status: "differs";
  kind: DifferenceKind;
  /** The place of `kind` in {@link KINDS}. */
  rank: number;
  /** The loosest way of comparing that was tried. */
  rung: Rung;
  /** Whether the sides that differ each did the same again in a fresh process. */
  confirmed: boolean;
  /** Witnesses with the same signature show the same sort of difference. */
  signature: string;
  /** The sides that the invariant or a majority supports. */
  supported: number[];
}

export type Judgement =
  /** `sides` are those that answered, and `threw` is set if they all did so by throwing. */
  | { status: "agreed"; rung: Rung; sides: number[]; threw: boolean }
  | Differs
  /** These sides disagree with themselves. */
  | { status: "unstable"; sides: number[] }
  /** The invariant rejects these sides' answers, and no side has another. */
  | { status: "rejected"; sides: number[] }
  /** The corpus holds it for other versions. */
  | { status: "skipped" }
  /** Without a `reason`, too few sides answered. */
  | { status: "undecided"; reason?: string };

const TOO_DEEP = "base ran out of stack on a generated input";
/** A worker says this of an argument whose class it lacks, or that takes other fields. */
const NOT_GIVEN = "the arguments cannot be given";
export const NO_RULING = "the invariant could not judge an answer";

function pairRules(
  { settings, edition = NEWEST }: CaseRules,
  languages: Ladder["languages"],
): PairRules {
  return { settings, languages, edition };
}

function runsOf({ outcome, reruns = [] }: Trial): Outcome[] {
  return [outcome, ...reruns];
}

/** What a side did. A call that ran out of time may answer when rerun, or show why it cannot. */
export function settled(trial: Trial): Outcome {
  if (trial.reruns === undefined) return trial.outcome;
  const runs = runsOf(trial);
  return runs.find(isAnswer) ?? runs.find(({ kind }) => kind !== "timed out") ?? trial.outcome;
}

/** Two answers that one side gave to one case, if they differ. */
export function conflictingAnswers(
  trial: Trial,
  side: number,
  rules: CaseRules,
): [CallAnswer, CallAnswer] | undefined {
  if (trial.reruns === undefined || trial.holds) return undefined;
  const [first, ...rest] = runsOf(trial).filter(isAnswer), { language } = rules.sides[side]!;
  const ladder = pairRules(rules, [language, language]);
  const other = rest.find((next) => "kind" in compareAnswers(first!, next, trial, ladder));
  return other && [first!, other];
}

function isReproduced(trial: Trial): boolean {
  const runs = runsOf(trial), outcome = settled(trial);
  if (isAnswer(outcome)) return runs.filter(isAnswer).length > 1;
  if (runs.length < 2) return false;
  if (trial.outcome.kind !== "timed out") return runs.every(({ kind }) => kind === outcome.kind);
  return (trial.patience ?? 1) >= PATIENCE &&
    runs.every(({ kind }) => kind === "timed out" || kind === "crashed");
}

function ranOutOfStack(outcome: Outcome): boolean {
  return outcome.kind === "threw" &&
    (outcome.error === "RecursionError" || outcome.message === "Maximum call stack size exceeded");
}

function ranOutOfRoom(outcome: Outcome): boolean {
  return ranOutOfStack(outcome) || outcome.kind === "threw" &&
      (outcome.error === "MemoryError" || /^Invalid (array|string) length$/.test(outcome.message));
}

function comparePair(trials: readonly Trial[], i: number, j: number, rules: CaseRules): Likeness {
  const { settings, sides } = rules, x = trials[i]!, y = trials[j]!;
  const a = settled(x), b = settled(y);
  if (!isAnswer(a) || !isAnswer(b)) {
    const [before, after] = sides[j]!.role === "base" ? [b, a] : [a, b];
    const isChange = sides.length === 2 && sides.every(({ role }) => role);
    const isRefusal = after.kind === "refused" && !after.reason.startsWith(NOT_GIVEN);
    if (
      (rules.edition ?? NEWEST) >= 3 && isChange && before.kind === "returned" && isRefusal
    ) {
      return { kind: "refuses" };
    }
    const [answer, { slow }, { kind }, { outcome }] = isAnswer(a) ? [a, x, b, y] : [b, y, a, x];
    if (!isAnswer(answer)) return {};
    // The input is too large for both, and one runtime merely says so sooner.
    if (x.origin === "generated" && ranOutOfRoom(answer)) return {};
    // It hangs whether or not, given longer, it also runs out of memory.
    if (outcome.kind === "timed out" && (kind === "timed out" || kind === "crashed")) {
      return slow ? {} : { kind: "hangs" };
    }
    // Rejecting an input in one way or another is like throwing different exceptions.
    if (kind === "crashed" && (answer.kind === "returned" || x.origin !== "generated")) {
      return { kind: "crashes" };
    }
    return {};
  }
  const languages = [sides[i]!.language, sides[j]!.language] as const;
  const base = sides[i]!.role === "base" ? x : sides[j]!.role === "base" ? y : undefined;
  const ladder = pairRules(rules, languages);
  const plain = !base
    ? compareAnswers(a, b, x, ladder)
    : base === x
    ? compareRevisions(a, b, x, ladder)
    : compareRevisions(b, a, x, ladder);
  if (settings.invariant === undefined || a.kind === "threw" || b.kind === "threw") {
    const accepts = "kind" in plain && plain.kind === "throws" && base &&
      atParting(a, b, ladder)[+(base === y)]!.kind === "threw";
    if (!accepts) return plain;
    // That is the runtime's limit, and nothing that base meant to reject.
    if (x.origin === "generated" && ranOutOfStack(settled(base))) return { reason: TOO_DEEP };
    return settings.intended && (x.holds || y.holds) ? { rung: "invariant" } : { kind: "accepts" };
  }
  if (x.holds && y.holds) return { rung: "invariant" };
  if (x.holds !== false && y.holds !== false) {
    return "rung" in plain ? plain : { reason: NO_RULING };
  }
  if (base?.holds === false) {
    if (!x.holds && !y.holds) return { reason: "the invariant rejects base's answer too" };
    if (settings.intended) return { rung: "invariant" };
  }
  // One answer cannot be both right and wrong, and two wrong ones that agree are no divergence.
  const opposed = x.holds !== undefined && y.holds !== undefined;
  const alike = "rung" in plain && (plain.rung === "exact" || x.holds === y.holds);
  return opposed && !alike ? { kind: "value" } : { reason: NO_RULING };
}

/** Whether the sides have the versions that a case of the corpus holds for. */
export function holdsFor({ versions = {} }: Pin, sides: CaseRules["sides"]): boolean {
  return Object.entries(versions).every(([name, version]) =>
    sides.some((side) => satisfies(side.versions?.[name], version))
  );
}

function shapeOf(outcome: Outcome): string {
  if (outcome.kind !== "returned") return outcome.kind === "threw" ? outcome.error : outcome.kind;
  const { value } = outcome;
  if (isObject(value)) return tagOf(value) ?? "object";
  return value === null ? "null" : isNumber(value) ? "number" : typeof value;
}

function supportedOf(trials: readonly Trial[], pairs: Likeness[][], rules: CaseRules): number[] {
  const all = [...trials.keys()];
  if (rules.settings.invariant !== undefined) return all.filter((side) => trials[side]!.holds);
  const agreeing = (i: number, j: number): boolean =>
    i === j || "rung" in pairs[Math.max(i, j)]![Math.min(i, j)]!;
  const voters = all.filter((i) => !["refused", "unavailable"].includes(settled(trials[i]!).kind));
  const most = all.filter((i) => 2 * all.filter((j) => agreeing(i, j)).length > voters.length);
  const united = most.every((i) => most.every((j) => agreeing(i, j)));
  return united && most.length < voters.length && 2 * most.length > voters.length ? most : [];
}

/** The sides that answered otherwise than the corpus expects. */
function unexpected(trials: readonly Trial[], rules: CaseRules): number[] {
  const { settings, sides } = rules;
  const { pin } = trials[0]!, expected = pin?.expected;
  if (!expected || !isAnswer(expected) || settings.invariant !== undefined) return [];
  if (!holdsFor(pin, sides)) return [];
  // The expectation may have come from any of the sides.
  const first = sides[0]!.language;
  const language = sides.every((side) => side.language === first) ? first : "other";
  const ladder = pairRules(rules, [language, language]);
  return [...trials.keys()].filter((side) => {
    const outcome = settled(trials[side]!);
    const compare = sides[side]!.role ? compareRevisions : compareAnswers;
    if (!isAnswer(outcome)) return false;
    const pairs = [[expected, outcome], ...pin.coarse ? [coarsePair(expected, outcome)] : []];
    return pairs.every(([old, now]) => "kind" in compare(old!, now!, trials[side]!, ladder));
  });
}

/** Whether head keeps changing an answer that base repeats. One change may be a clock's tick. */
function turnedUnsteady(trials: readonly Trial[], unstable: number[], rules: CaseRules): boolean {
  const [head = 0] = unstable, base = trials[1 - head];
  if (
    (rules.edition ?? NEWEST) < 3 || unstable.length > 1 || trials.length > 2 ||
    rules.sides[head]!.role !== "head"
  ) {
    return false;
  }
  // Base is steady then only because its random numbers are fixed.
  if (base && isAnswer(base.outcome) && base.outcome.drew !== undefined) return false;
  const runs = runsOf(trials[head]!);
  const changes = runs.slice(1).filter((next, at) =>
    conflictingAnswers({ ...trials[head]!, outcome: runs[at]!, reruns: [next] }, head, rules)
  );
  return changes.length > 1 && base !== undefined && runsOf(base).filter(isAnswer).length > 2;
}

/** `trials` has one for each side. */
export function judgeCase(trials: readonly Trial[], rules: CaseRules): Judgement {
  const all = [...trials.keys()], { settings } = rules;
  const unstable = all.filter((side) => conflictingAnswers(trials[side]!, side, rules));
  if (unstable.length > 0) {
    if (!turnedUnsteady(trials, unstable, rules)) return { status: "unstable", sides: unstable };
    const kind = "unsteady", rank = KINDS.indexOf(kind), rung = settings.compare ?? "tolerance";
    return { status: "differs", kind, rank, rung, confirmed: true, signature: kind, supported: [] };
  }

  const pairs = all.map((j) => all.slice(0, j).map((i) => comparePair(trials, i, j, rules)));
  const found: { kind: DifferenceKind; confirmed: boolean }[] = [], agreeing = new Set<number>();
  let rung: Rung = "exact", reason: string | undefined;
  for (const [j, row] of pairs.entries()) {
    for (const [i, pair] of row.entries()) {
      if ("kind" in pair) {
        found.push({ ...pair, confirmed: isReproduced(trials[i]!) && isReproduced(trials[j]!) });
      } else if ("rung" in pair) {
        rung = looser(rung, pair.rung);
        agreeing.add(i).add(j);
      } else if (pair.reason !== undefined && !(reason! < pair.reason)) reason = pair.reason;
    }
  }
  for (const side of found.length === 0 ? unexpected(trials, rules) : []) {
    found.push({ kind: "unexpected", confirmed: isReproduced(trials[side]!) });
  }
  if (found.length > 0) {
    const { kind, confirmed } = found.sort((a, b) =>
      +b.confirmed - +a.confirmed || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)
    )[0]!;
    return {
      status: "differs",
      kind,
      rank: KINDS.indexOf(kind),
      rung: settings.invariant === undefined ? settings.compare ?? "tolerance" : "invariant",
      confirmed,
      signature: kind === "effects" || kind === "state"
        ? kind
        : `${kind}: ${trials.map((trial) => shapeOf(settled(trial))).join(", ")}`,
      supported: kind === "unexpected" ? [] : supportedOf(trials, pairs, rules),
    };
  }
  const { pin } = trials[0]!;
  if (pin !== undefined && !holdsFor(pin, rules.sides)) return { status: "skipped" };
  const rejected = all.filter((side) => trials[side]!.holds === false);
  if (rejected.length > 0 && !rejected.some((side) => rules.sides[side]!.role === "base")) {
    return { status: "rejected", sides: rejected };
  }
  if (reason !== undefined || agreeing.size === 0) return { status: "undecided", reason };
  const sides = [...agreeing].sort();
  const threw = sides.every((side) => settled(trials[side]!).kind === "threw");
  return { status: "agreed", rung, sides, threw };
}
