/** A function's status, and a side, in words. */
import { LABELS } from "../measure/side.ts";
import { grouped } from "../name_map.ts";
import type { SideSummary } from "../verdict/explanation.ts";
import { count, listed } from "../wording.ts";
import { KINDS } from "./answers.ts";
import { NO_RULING } from "./case.ts";
import { clipped, labelOf, unstableSides } from "./explain_case.ts";
import { RUNGS } from "./model.ts";
import type { ReplayInput, ReplayReceipt } from "./receipt.ts";
import { type Counts, type JudgedFunction, STATUSES } from "./status.ts";

export const CLAIM =
  "Only the recorded cases were compared: agreement is not a proof, and sides that agree may all be wrong.";

/** The worst first, and among those that diverge, the most telling and the shortest witness. */
export function worstFirst(functions: JudgedFunction[]): JudgedFunction[] {
  const order = Object.keys(STATUSES);
  const rank = ({ witnesses: [first] }: JudgedFunction): number =>
    first ? KINDS.indexOf(first.kind) : 0;
  const size = ({ witnesses: [first] }: JudgedFunction): number => first?.input.length ?? 0;
  return functions.toSorted((a, b) =>
    order.indexOf(a.status) - order.indexOf(b.status) || rank(a) - rank(b) || size(a) - size(b)
  );
}

export function sum(functions: JudgedFunction[], ...keys: (keyof Counts)[]): number {
  return functions.reduce(
    (total, it) => keys.reduce((n, key) => n + (it.counts[key] ?? 0), total),
    0,
  );
}

export function agreeing(...functions: JudgedFunction[]): number {
  return sum(functions, ...RUNGS, "threw");
}

export function digits(amount: number): string {
  return count(amount, "", "").trim();
}

function labelsOf(receipt: ReplayReceipt, sides: number[]): string {
  return listed(sides.map((side) => labelOf(receipt, side)));
}

/** One reason, with the sides that it is given for. */
export function gapText(receipt: ReplayReceipt, ...gaps: JudgedFunction["gaps"]): string {
  const sides = gaps.flatMap(({ side }) => side ?? []);
  return `${labelsOf(receipt, sides)} ${gaps[0]!.reason}`.trimStart();
}

function absences(receipt: ReplayReceipt, { absent }: JudgedFunction): string {
  const missing = [...absent.keys()].filter((side) => absent[side]);
  return [...grouped(missing, (side) => absent[side]!.reason)].map(([reason, sides]) =>
    `${labelsOf(receipt, sides)}: ${clipped(reason, 600)}`
  ).join("; ").replace(/\.$/, "");
}

/** A function's status in words. */
export function why(receipt: ReplayReceipt, judged: JudgedFunction): string {
  const { counts, cases, answered } = judged;
  const commonest = (gaps: JudgedFunction["gaps"]): string => {
    const [gap] = gaps.toSorted((a, b) => b.cases - a.cases);
    return gap ? ` (${gapText(receipt, gap)})` : "";
  };
  const casesOf = (key: keyof Counts): string => count(counts[key] ?? 0, "case");
  switch (judged.status) {
    case "agreed":
      return `${count(agreeing(judged), "case agrees", "cases agree")}`;
    case "diverged":
      return `differs on ${digits(counts.diverged + counts.unconfirmed)} of ${
        count(cases, "case")
      }`;
    case "gone":
      return `base has it and head does not (${absences(receipt, judged)})`;
    case "no longer loads":
      return `it loaded at base and no longer does (${absences(receipt, judged)})`;
    case "accepted":
      return counts.accepted
        ? `differs in ${casesOf("accepted")}, as the change declares`
        : "is gone, as the change declares";
    case "new":
      return "it is new, so there is nothing to compare it with";
    case "absent":
    case "uncallable":
      return absences(receipt, judged) ||
        `a side became unavailable${
          commonest(judged.gaps.filter(({ reason }) => reason.startsWith("unavailable")))
        }`;
    case "unmatched":
      return judged.mismatch ??
        `the recordings are of different cases: ${digits(counts.unmatched)} not in all of them`;
    case "unstable": {
      const names = labelsOf(receipt, unstableSides(receipt, judged).map(([side]) => side));
      return `${names} gave different answers to one input, as with a clock, randomness or state kept between calls`;
    }
    case "intended":
      return "changed on purpose, with no invariant to judge the change";
    case "rejected":
      return `the invariant rejects an answer in ${
        casesOf("rejected")
      }, and no side has a better one`;
    case "unconfirmed":
      return `${casesOf("unconfirmed")} differed, but none was reproduced in fresh processes`;
    case "unreached":
      return "some changed line was reached by no case";
    case "unanswered": {
      if (cases === 0) return `no case was run${commonest(judged.gaps)}`;
      if (counts.threw === cases) return "every case threw on every side";
      if (counts.skipped === cases) return "every case is pinned to other versions";
      if (judged.gaps.some(({ reason }) => reason === NO_RULING)) {
        return "the sides answered, but the invariant could not judge their answers";
      }
      const silent = [...answered.keys()].filter((side) => answered[side] === 0);
      const enough = answered.length > 2 ? "two sides" : "both sides";
      const whom = silent.length < answered.length ? labelsOf(receipt, silent) : enough;
      return `no case got an answer from ${whom}${commonest(judged.gaps)}`;
    }
  }
}

export function summary(input: ReplayInput, side: number): SideSummary {
  const { name, role, runtime, commit, versions = {}, hash } = input;
  const facts = [
    name,
    role !== name && role && `as ${role}`,
    runtime ?? input.language,
    input.guard === "hooks" && "guarded by hooks alone",
    input.guard === "kernel" && "confined by the kernel",
    commit && `commit ${commit.slice(0, 12)}`,
    ...Object.entries(versions).filter(([, version]) => !runtime?.includes(version))
      .map((pair) => pair.join(" ")),
  ];
  return { label: LABELS[side]!, description: facts.filter(Boolean).join(", "), hash };
}
