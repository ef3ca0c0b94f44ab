/** Turns one function's counts into its status, its verdict, and whether a gate passes it. */
import type { Edition } from "../edition.ts";
import type { Gate } from "../verdict/gate.ts";
import type { IntactVerdict } from "../verdict/verdict.ts";
import type { CaseRules, DifferenceKind } from "./case.ts";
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
export type Counts = Record<Rung | typeof OTHER_COUNTS[number], number>;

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
  "unstable": ["INCOMPARABLE", "regression"],
  "uncallable": ["INCOMPARABLE", "regression"],
  "unanswered": ["INCOMPARABLE", "regression"],
  "unreached": ["INCOMPARABLE", "regression"],
  "intended": ["INCOMPARABLE", "worse", "regression"],
  "new": ["INCOMPARABLE", "worse", "regression"],
  "agreed": ["CONSISTENT", "any", "worse", "regression"],
} as const satisfies Record<string, readonly [IntactVerdict, ...Gate[]]>;
export type FunctionStatus = keyof typeof STATUSES;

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

function statusOfAbsent({ absent, settings }: Findings, sides: CaseRules["sides"]): FunctionStatus {
  const [base, head] = rolesOf(sides)?.map((side) => absent[side]?.kind ?? "there") ?? [];
  if (base === "there" || base === "uncallable") {
    if (head === "missing") return settings.intended ? "intended" : "gone";
    if (head === "not loading") return "no longer loads";
  }
  if (base === "missing" && (head === "there" || head === "uncallable")) return "new";
  return absent.every((it) => it === null || it.kind === "uncallable") ? "uncallable" : "absent";
}

export function statusOf(findings: Findings, sides: CaseRules["sides"]): FunctionStatus {
  const { counts, settings, reach } = findings;
  if (findings.mismatch !== undefined) return "unmatched";
  if (findings.absent.some(Boolean)) return statusOfAbsent(findings, sides);
  const intended = settings.intended && settings.invariant === undefined;
  if (counts.diverged > 0 && counts.unstable === 0 && !intended) return "diverged";
  if (counts.unmatched > 0) return "unmatched";
  if (counts.unavailable > 0) return "absent";
  if (counts.unstable > 0) return "unstable";
  if (intended) return "intended";
  if (counts.rejected > 0) return "rejected";
  if (counts.unconfirmed > 0) return "unconfirmed";
  if (findings.answered.includes(0)) return "unanswered";
  return reach?.changed && reach.unreached.length >= reach.changed ? "unreached" : "agreed";
}

export function conclude(
  findings: Findings,
  sides: CaseRules["sides"],
  gate: Gate,
): JudgedFunction {
  const status = statusOf(findings, sides), [verdict, ...gates] = STATUSES[status];
  const { name, ...rest } = findings;
  return { name, status, verdict, passed: (gates as Gate[]).includes(gate), ...rest };
}

export function trialsOf({ input, origin, pin, sides }: Exhibit): Trial[] {
  return sides.map((side) => ({ input, origin, pin, ...side }));
}
