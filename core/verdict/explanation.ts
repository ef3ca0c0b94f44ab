/** A verdict explained for a reader. It is never hashed, and every report is made from it. */
import type { Adviser } from "../remedy.ts";
import type { Advisory, Verdict } from "./verdict.ts";

/** One of the inputs. */
export interface SideSummary {
  /** `A`, `B` and so on. */
  label: string;
  /** The file name, or whatever the caller named it. */
  name?: string;
  /** What it is, in a few words. */
  description: string;
  /** The hash that identifies it. */
  hash?: string;
}

/** One metric of one lane, on both sides. A missing number, as for a failed run, is NaN. */
export interface MetricRow {
  /** What was measured. */
  lane: string;
  /** The quantity. */
  metric: string;
  /** The verdict for this metric alone. */
  verdict: Verdict;
  /** The first side's value. */
  a: number;
  /** The second side's value. */
  b: number;
  /** `b - a` as a share of the larger of the two. */
  delta: number;
  /** The largest size of `delta` that counts as agreement. */
  tolerance: number;
  /** The confidence interval of `delta`, on the same scale. */
  interval?: [number, number];
  /** `b / a`, where `a` is above 0 and `b` is not below. */
  ratio?: number;
  /** The confidence interval of `ratio`. */
  ratioInterval?: [number, number];
  /** Which two sides these are, such as `A–C`, when there are three or more. */
  pair?: string;
  /** The unit of `a` and `b`, where the inputs have one. */
  unit?: string;
  /** How many samples each value is the mean of, where the inputs may have samples. */
  n?: [number, number];
  /** Each side's value in each round of `run`, in `unit`, where the recordings were seen. */
  rounds?: [number[], number[]];
  /** For a divergent metric with a known direction, what the second side is against the first. */
  change?: "better" | "worse";
  /** If it does not agree, and the gate is not `any`: whether the gate lets it through. */
  excused?: boolean;
  /** Anything else that a reader should know about this row. */
  note?: string;
}

/** A field on both sides, with its values as text. */
export interface FieldRow {
  /** The path or name of the field. */
  field: string;
  /** The first side's value. */
  a: string;
  /** The second side's value. */
  b: string;
}

/** One thing that both Lean harnesses looked at. */
export interface Observation extends FieldRow {
  /** What the target declares, where it declares anything. */
  target?: string;
  /** What this observation alone would give. */
  verdict: Verdict;
}

/** Something that took no part in the verdict. */
export interface Omission {
  /** The lane, or the lane and metric. */
  subject: string;
  /** Why it was left out. */
  reason: string;
}

/** A column of a {@linkcode Section}. */
export interface Column {
  /** Its heading. A column called `verdict` or `note` is laid out as one. */
  title: string;
  /** Whether it is aligned to the right. */
  numeric?: boolean;
  /** Whether it holds the values that a section with `code` sets side by side. */
  code?: boolean;
}

/** A row of a {@linkcode Section}. */
export interface TableRow {
  /** Plain text, one for each column. */
  cells: string[];
  /** Its own verdict, if it has one. */
  verdict?: Verdict;
  /** Set if that is not CONSISTENT, but the gate lets it through. */
  excused?: boolean;
  /** Where its cell of `code` first differs from the other rows', as an index into that text. */
  mark?: number;
}

/** A titled table of plain text, which every format lays out in its own way. */
export interface Section {
  /** Its heading. */
  title: string;
  /** Its columns. */
  columns: Column[];
  /** Its rows. */
  rows: TableRow[];
  /** A line to go under it. */
  footer?: string;
  /** A line of code, such as a call, of which the rows are the outcomes. */
  code?: string;
  /** The shell command that runs that code again. */
  command?: string;
}

/** Something to mend or to look at, with its place in the changed code if it has one. */
export interface Annotation {
  /** The file, from the repository's top. */
  path?: string;
  /** The line, as numbered after the change. */
  line?: number;
  /** Whether it fails the gate. */
  fails: boolean;
  /** What is wrong. */
  message: string;
  /** Code that shows it, and then what each side did, line by line. */
  witness?: string[];
}

/** A verdict with its cause, its evidence and its limits. Its wording may change in any release. */
export interface Explanation {
  /** The verdict. */
  verdict: Verdict;
  /** For a review, its conclusion. Its verdict is INCOMPARABLE unless a probe showed a difference. */
  advisory?: Advisory;
  /** Its heading, if that is not the verdict. */
  title?: string;
  /** For a stored document, what verifying it showed. */
  verified?: string;
  /** For a change, what to mend or to look at. */
  annotations?: Annotation[];
  /** Its cause, in one sentence. */
  cause: string;
  /** Set if the verdict is not CONSISTENT, but the policy's gate lets it through. */
  excused?: boolean;
  /** Set if the verdict is CONSISTENT, but a run failed or too little was compared to pass. */
  blocked?: boolean;
  /** The inputs. */
  sides: SideSummary[];
  /** The compared metrics, worst first. */
  rows: MetricRow[];
  /** How many agreeing metrics were left out of `rows` at the caller's request. */
  agreeingOmitted: number;
  /** A summary of all the rows, such as the geometric mean of the timings. */
  summary?: string;
  /** For Lean builds, what each harness saw. */
  observations: Observation[];
  /** Whatever else this kind of comparison has to show. */
  sections: Section[];
  /** The context fields that differ. */
  differences: FieldRow[];
  /** All that was not compared. */
  notCompared: Omission[];
  /** Reasons to distrust the verdict. */
  warnings: string[];
  /** Facts that help to read it. */
  notes: string[];
  /** The receipt's hash, unless the verdict is INVALID. */
  hash?: string;
  /** The shell command that recomputes it, unless the verdict is INVALID. */
  command?: string;
  /** What the verdict does not prove. */
  claim: string;
}

/** How many agreeing metrics a reader wants to see, and how to word a remedy for them. */
export type Audience = { maxAgreeing: number; advise: Adviser };

/** An explanation in which all that `parts` leaves out is empty. */
export function explanation(
  parts: Partial<Explanation> & Pick<Explanation, "verdict" | "cause" | "claim">,
): Explanation {
  return {
    sides: [],
    rows: [],
    agreeingOmitted: 0,
    observations: [],
    sections: [],
    differences: [],
    notCompared: [],
    warnings: [],
    notes: [],
    ...parts,
  };
}
