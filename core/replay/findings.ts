/** Judges every case of one function, and keeps the counts and a few distinct witnesses. */
import type { Edition } from "../edition.ts";
import type { JsonNumber } from "../json/value.ts";
import { canonicalText, same } from "../json/writer.ts";
import { LABELS } from "../measure/side.ts";
import { grouped } from "../name_map.ts";
import { OTHER_DRAWS } from "./answers.ts";
import { type CaseRules, type Differs, judgeCase, type Judgement, settled } from "./case.ts";
import type { Excuses } from "./excuses.ts";
import { type RecordedFunction, RUNGS, type Trial } from "./model.ts";
import { isAnswer, type Outcome } from "./outcome.ts";
import {
  type Counts,
  type Exhibit,
  type Findings,
  OTHER_COUNTS,
  rolesOf,
  rulesOf,
  statusOf,
} from "./status.ts";

export const MAX_WITNESSES = 3;

/** Beyond this many reasons for a function, the rest are counted together. */
const MAX_GAPS = 20, LONGEST_REASON = 300;

/** The count that a case goes under. */
export function countOf(judgement: Judgement): Exclude<keyof Counts, "accepted"> {
  if (judgement.status === "agreed") return judgement.threw ? "threw" : judgement.rung;
  if (judgement.status === "differs") return judgement.confirmed ? "diverged" : "unconfirmed";
  return judgement.status;
}

/** Whether a case checks the lines that it executed. An error that the runtime raised checks none. */
export function checksItsLines(judgement: Judgement, head: Trial): boolean {
  if (judgement.status !== "agreed") return judgement.status === "differs";
  const outcome = settled(head);
  return outcome.kind !== "threw" || outcome.own === true;
}

/** Calls `visit` with each case that all sides have, and gives how many some side lacks. */
function eachShared(lists: Trial[][], visit: (trials: Trial[]) => void): number {
  const [first, ...others] = lists as [Trial[], ...Trial[][]];
  const alike = (a: Trial, b: Trial): boolean =>
    a.input === b.input && a.origin === b.origin && same(a.pin ?? null, b.pin ?? null);
  const inStep = others.every((list) =>
    list.length === first.length && list.every((trial, at) => alike(trial, first[at]!))
  );
  if (inStep) {
    first.forEach((_, at) => visit(lists.map((list) => list[at]!)));
    return 0;
  }
  const keyOf = ({ input, origin, pin }: Trial): string => canonicalText([input, origin, { pin }]);
  const byKey = lists.map((list) => grouped(list, keyOf));
  let lacking = 0;
  for (const key of new Set(byKey.flatMap((groups) => [...groups.keys()]))) {
    const groups = byKey.map((each) => each.get(key) ?? []);
    const sizes = groups.map(({ length }) => length), least = Math.min(...sizes);
    for (let at = 0; at < least; at++) visit(groups.map((group) => group[at]!));
    lacking += Math.max(...sizes) - least;
  }
  return lacking;
}

function exhibitOf(trials: Trial[]): Exhibit {
  const { input, origin, pin } = trials[0]!;
  const sides = trials.map(({ input: _input, origin: _origin, pin: _pin, ...side }) => side);
  return { input, origin, pin, sides };
}

function bySize([first]: Trial[], [second]: Trial[]): number {
  const a = first!.input, b = second!.input;
  return a.length - b.length || (a < b ? -1 : +(a > b));
}

function whyNoAnswer(outcome: Outcome): string {
  if (!("reason" in outcome)) return "timed out";
  return `${outcome.kind}: ${outcome.reason.slice(0, LONGEST_REASON)}`;
}

function mismatchOf(subjects: (RecordedFunction | undefined)[]): string | undefined {
  const lacking = subjects.indexOf(undefined);
  if (lacking >= 0) return `${LABELS[lacking]} did not record it`;
  const other = subjects.findIndex((subject) => !same(subject!.settings, subjects[0]!.settings));
  return other < 0 ? undefined : `A and ${LABELS[other]} recorded it under different settings`;
}

/** `subjects` is the function as each side recorded it. `tolerance` replaces its own. A change has `excuses`. */
export function findingsOf(
  subjects: (RecordedFunction | undefined)[],
  sides: CaseRules["sides"],
  edition: Edition,
  tolerance?: JsonNumber,
  excuses?: Excuses,
): Findings {
  const first = subjects.find(Boolean)!, head = rolesOf(sides)?.[1];
  const settings = { ...first.settings, tolerance: tolerance ?? first.settings.tolerance };
  const counts = Object.fromEntries([...RUNGS, ...OTHER_COUNTS].map((key) => [key, 0])) as Counts;
  const findings: Findings = {
    name: first.name,
    settings,
    language: first.language,
    targets: subjects.map((subject) => subject?.target ?? []),
    mismatch: mismatchOf(subjects),
    absent: subjects.map((subject) => subject?.absent ?? null),
    reach: (head === undefined ? subjects.findLast((it) => it?.reach) : subjects[head])?.reach,
    dropped: excuses?.has("difference", first.name, "gone") || undefined,
    cases: 0,
    counts,
    answered: subjects.map(() => 0),
    gaps: [],
    witnesses: [],
  };
  if (findings.mismatch !== undefined || findings.absent.some(Boolean)) return findings;

  const gaps = new Map<string, Findings["gaps"][number]>();
  const gap = (reason: string, side?: number): void => {
    if (gaps.size >= MAX_GAPS && !gaps.has(`${side} ${reason}`)) reason = "other reasons";
    const key = `${side} ${reason}`;
    (gaps.get(key) ?? gaps.set(key, { reason, side, cases: 0 }).get(key)!).cases++;
  };
  const rules = rulesOf(findings, sides, edition);
  const smallest = new Map<string, [Trial[], Judgement]>();
  /** For each class of exception, the first message, which stands for the rest. */
  const messages = new Map<string, string>();
  const agreeing = new Set<number>(), differingLines = new Set<number>();
  /** Lines on which the sides differed in a way that may be chance. Other cases do not clear them. */
  const inDoubt = new Set<number>();
  counts.unmatched = eachShared(subjects.map((subject) => subject!.trials), (trials) => {
    const judgement = judgeCase(trials, rules), outcomes = trials.map(settled);
    let under = countOf(judgement);
    const own = trials[head ?? 0]!, [outcome] = outcomes;
    for (const line of checksItsLines(judgement, own) ? own.ran ?? [] : []) {
      (under === "unconfirmed" ? differingLines : agreeing).add(line);
    }
    if (
      judgement.status === "differs" && !settings.intended &&
      excuses?.excuses(first.name, judgement, own)
    ) {
      counts.accepted = (counts.accepted ?? 0) + 1;
      return own.ran?.forEach((line) => agreeing.add(line));
    }
    if (judgement.status === "agreed") {
      if (excuses && outcome!.kind === "threw" && !checksItsLines(judgement, own)) {
        const { error, message } = outcome!, known = messages.get(error) ?? message;
        messages.set(error, known);
        gap(`both sides threw ${error}: ${known}`.slice(0, LONGEST_REASON));
      }
      for (const side of judgement.sides) findings.answered[side]! += +!judgement.threw;
    } else if (judgement.status === "undecided") {
      if (judgement.reason !== undefined) gap(judgement.reason);
      if (judgement.reason === OTHER_DRAWS) own.ran?.forEach((line) => inDoubt.add(line));
    } else if (under === "unconfirmed" && (judgement as Differs).kind === "hangs") {
      // A busy machine is enough to explain it.
      under = "undecided";
    } else {
      const key = under === "diverged" ? (judgement as Differs).signature : under;
      const held = smallest.get(key);
      if (!held || bySize(trials, held[0]) < 0) {
        smallest.set(key, [trials, judgement]);
      }
    }
    if (under === "undecided" && outcomes.some(({ kind }) => kind === "unavailable")) {
      under = "unavailable";
    }
    counts[under]++;
    outcomes.forEach((outcome, side) => {
      const shown = under === "diverged" && ["timed out", "crashed"].includes(outcome.kind);
      if (!isAnswer(outcome) && !shown) gap(whyNoAnswer(outcome), side);
    });
  });
  findings.cases = Object.values(counts).reduce((sum, amount) => sum + amount);
  const unsent = subjects.flatMap((subject) => subject!.unsent ?? []).filter(({ cases }) => cases);
  findings.gaps = [
    ...gaps.values(),
    ...[...grouped(unsent, ({ reason }) => reason)].map(([reason, all]) => ({
      reason: `not sent: ${reason}`,
      cases: all.reduce((most, { cases }) => Math.max(most, cases), 0),
    })),
  ];

  const status = statusOf(findings, rules), doubt = smallest.get(status);
  // Cases that differed and were not rerun count once one like them has been reproduced.
  const ran = [
    ...counts.diverged > 0
      ? new Set([...agreeing, ...differingLines])
      : agreeing.difference(inDoubt),
  ];
  findings.ran = ran.length > 0 ? ran.sort((a, b) => a - b) : undefined;
  findings.doubt = doubt && exhibitOf(doubt[0]);
  if (status !== "diverged" && status !== "intended") return findings;
  const differing = [...smallest.values()].filter(([, it]) => countOf(it) === "diverged")
    .map(([trials, judgement]) => ({ trials, ...judgement as Differs }))
    .sort((a, b) => a.rank - b.rank || bySize(a.trials, b.trials));
  // One of each kind comes before a second of any.
  const kinds = [...grouped(differing, ({ kind }) => kind).values()].map(([best]) => best!);
  const picked = new Set([...new Set([...kinds, ...differing])].slice(0, MAX_WITNESSES));
  findings.witnesses = differing.filter((it) => picked.has(it))
    .map(({ trials, kind, rung, supported }) => ({ kind, rung, supported, ...exhibitOf(trials) }));
  return findings;
}
