/** Turns one function's counts into its status, its verdict, and whether a gate passes it. */
import { type Edition, NEWEST } from "../edition.ts";
import type { Gate } from "../verdict/gate.ts";
import type { IntactVerdict } from "../verdict/verdict.ts";
import type { DifferenceKind } from "./answers.ts";
import type { CaseRules } from "./case.ts";
import type { Absence, Gap, Implementation, Reach, Rung, Settings, Trial } from "./model.ts";
import type { Language } from "./value.ts";

/** Every case is counted under one of these, or under the rung at which its answers agree. */
export const OTHER_COUNTS = [
  "threw",
  "diverged",
  "unconfirmed",
  "unstable",
  "rejected",
  "skipped",
  "undecided",
  "unavailable",
  "unmatched",
] as const;
/** `accepted` are those that differ as the change declares. It is absent if there are none. */
export type Counts = Record<Rung | typeof OTHER_COUNTS[number], number> & { accepted?: number };

/** One case, with what each side did. */
export type Exhibit = Pick<Trial, "input" | "origin" | "pin"> & {
  sides: Omit<Trial, "input" | "origin" | "pin">[];
};

/** A case on which the sides differ, and did so again in fresh processes. */
export type Witness = Exhibit & { kind: DifferenceKind; rung: Rung; supported: number[] };

/** What the recordings show of one function. Lists by side are in the order of the inputs. */
export type Findings = {
  name: string;
  settings: Settings;
  language?: Language;
  targets: string[][];
  /** How the recordings of it fail to match, if they do. */
  mismatch?: string;
  absent: (Absence | null)[];
  /** Head's, or else the last side's that has one. */
  reach?: Reach;
  /** The changed lines that its compared cases executed. */
  ran?: number[];
  /** Set if it is gone, and the change has accepted that. */
  dropped?: boolean;
  cases: number;
  counts: Counts;
  /** For each side, in how many cases what it returned agreed with another's. */
  answered: number[];
  /** Why cases, or one side's part in them, were not compared. */
  gaps: (Gap & { side?: number })[];
  witnesses: Witness[];
  /** The smallest case that is unstable, rejected or unconfirmed, if that is the status. */
  doubt?: Exhibit;
};

/** Each status, with its verdict and the gates that let it through. */
export const STATUSES = {
  "diverged": ["DIVERGENT"],
  "gone": ["DIVERGENT"],
  "no longer loads": ["DIVERGENT"],
  "absent": ["INCOMPARABLE"],
  "unmatched": ["INCOMPARABLE"],
  "rejected": ["INCOMPARABLE"],
  "unconfirmed": ["INCOMPARABLE"],
  "unstable": ["INCOMPARABLE"],
  "uncallable": ["INCOMPARABLE"],
  "unanswered": ["INCOMPARABLE"],
  "unreached": ["INCOMPARABLE"],
  "accepted": ["DIVERGENT", "worse", "regression"],
  "intended": ["INCOMPARABLE", "worse", "regression"],
  "new": ["INCOMPARABLE", "worse", "regression"],
  "agreed": ["CONSISTENT", "any", "worse", "regression"],
} as const satisfies Record<string, readonly [IntactVerdict, ...Gate[]]>;
export type FunctionStatus = keyof typeof STATUSES;

/** Nothing was learned from a function with one of these. Before edition 3, `regression` let it pass. */
const UNTRIED: FunctionStatus[] = ["unstable", "uncallable", "unanswered", "unreached"];

/** In a change, the lines decide. So a function that showed nothing is no more than a footnote. */
export function isFootnote({ status, absent }: Pick<JudgedFunction, "status" | "absent">): boolean {
  const isLost = absent[0] === null && absent[1] !== null;
  return UNTRIED.includes(status) || status === "new" || (status === "absent" && !isLost);
}

export type JudgedFunction = Findings & {
  status: FunctionStatus;
  verdict: IntactVerdict;
  passed: boolean;
};

/** The places of base and head, if that is what the sides are. */
export function rolesOf(
  sides: readonly Pick<Implementation, "role">[],
): [base: number, head: number] | undefined {
  const [base, head] = ["base", "head"].map((role) => sides.findIndex((it) => it.role === role));
  return sides.length === 2 && base! >= 0 && head! >= 0 ? [base!, head!] : undefined;
}

/** How the cases of one function are judged. */
export function rulesOf(
  { settings, language }: Pick<Findings, "settings" | "language">,
  sides: CaseRules["sides"],
  edition?: Edition,
): CaseRules {
  if (language) sides = sides.map((side) => ({ ...side, language }));
  return { settings, sides, edition };
}

function statusOfAbsent(
  { absent, settings, dropped }: Findings,
  sides: CaseRules["sides"],
): FunctionStatus {
  const [base, head] = rolesOf(sides)?.map((side) => absent[side]?.kind ?? "there") ?? [];
  if (base === "there" || base === "uncallable") {
    if (head === "missing") return settings.intended ? "intended" : dropped ? "accepted" : "gone";
    if (head === "not loading") return "no longer loads";
  }
  if (base === "missing" && (head === "there" || head === "uncallable")) return "new";
  return absent.every((it) => it === null || it.kind === "uncallable") ? "uncallable" : "absent";
}

export function statusOf(
  findings: Findings,
  { sides, edition = NEWEST }: Omit<CaseRules, "settings">,
): FunctionStatus {
  const { counts, settings, reach } = findings;
  if (findings.mismatch !== undefined) return "unmatched";
  if (findings.absent.some(Boolean)) return statusOfAbsent(findings, sides);
  const intended = settings.intended && settings.invariant === undefined;
  if (counts.diverged > 0 && (edition >= 3 || counts.unstable === 0) && !intended) {
    return "diverged";
  }
  if (counts.unmatched > 0) return "unmatched";
  if (counts.unavailable > 0) return "absent";
  if (counts.unstable > 0) return "unstable";
  if (intended) return "intended";
  if (counts.rejected > 0) return "rejected";
  if (counts.unconfirmed > 0) return "unconfirmed";
  if (counts.accepted) return "accepted";
  if (findings.answered.includes(0)) return "unanswered";
  const enough = edition >= 3 ? 1 : reach?.changed;
  return reach?.changed && reach.unreached.length >= enough! ? "unreached" : "agreed";
}

/** With `inChange`, the changed lines decide whether enough was checked. */
export function conclude(
  findings: Findings,
  sides: CaseRules["sides"],
  { gate, edition, inChange }: { gate: Gate; edition: Edition; inChange: boolean },
): JudgedFunction {
  const status = statusOf(findings, { sides, edition }), [verdict, ...gates] = STATUSES[status];
  const { name, ...rest } = findings;
  const passed = (gates as Gate[]).includes(gate) ||
    (inChange && isFootnote({ ...findings, status })) ||
    (edition < 3 && gate === "regression" && UNTRIED.includes(status));
  return { name, status, verdict, passed, ...rest };
}

export function trialsOf({ input, origin, pin, sides }: Exhibit): Trial[] {
  return sides.map((side) => ({ input, origin, pin, ...side }));
}
