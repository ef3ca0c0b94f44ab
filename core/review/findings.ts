/** Checks the reviewer's findings against the diff: their places, their severity, and repeats. */
import { grouped } from "../name_map.ts";
import type { ShownLines } from "./pack.ts";

/** One call: `PATH:FUNCTION`, and the text of its case. */
export type ProposedCall = { function: string; input: string };

/** A finding in the reviewer's own words. */
export type Proposed = {
  summary: string;
  detail: string;
  severity: string;
  category: string;
  confidence: string;
  file?: string;
  line?: number;
  probes: ProposedCall[];
};

/** Most severe first. */
const SEVERITIES = ["high", "medium", "low", "note"] as const;
type Severity = typeof SEVERITIES[number];

export type Finding = Omit<Proposed, "severity" | "confidence"> & {
  severity: Severity;
  /** The reviewer's severity, where it was capped. */
  stated?: Severity;
  confidence: "plausible" | "speculative";
  location: "exact" | "file" | "none";
  /** How many times the reply made it. */
  times: number;
};

const HEDGE = /\b(might|perhaps|possibly|potentially|presumably|unclear|not sure|speculative)\b/i;
const SEVERITY_WORDS = [
  /\b(high|critical|blocker)/i,
  /\bmedium/i,
  /\b(low|minor)/i,
  /\b(note|info|nit)/i,
];

/** The packed file that `name` means: itself, with git's prefix, or the one path that ends in it. */
function fileNamed(name: string, shown: ShownLines[]): ShownLines | undefined {
  const path = name.replaceAll("\\", "/"), bare = path.replace(/^(\.|a|b)\//, "");
  const ending = shown.filter((file) => file.path.endsWith(`/${bare}`));
  return shown.find((file) => file.path === name) ?? shown.find((file) => file.path === bare) ??
    (ending.length === 1 ? ending[0] : undefined);
}

function checked(proposed: Proposed, shown: ShownLines[]): Finding {
  const { summary, detail, probes } = proposed;
  const [, name = proposed.file, suffix] = /^(.+?):(\d{1,9})$/.exec(proposed.file ?? "") ?? [];
  const line = proposed.line ?? (Number(suffix) || undefined);
  const file = name === undefined ? undefined : fileNamed(name, shown);
  const exact = file?.lines.some(([first, last]) => first! <= line! && line! <= last!);
  const location = exact ? "exact" : file ? "file" : "none";
  const doubted = proposed.confidence
    ? !/^plausible/i.test(proposed.confidence)
    : HEDGE.test(summary);
  const word = /[a-z]+/i.exec(proposed.severity)?.[0] ?? "";
  const found = SEVERITY_WORDS.findIndex((pattern) => pattern.test(word));
  const stated = found < 0 ? 1 : found, cap = !file ? 2 : exact && !doubted ? 0 : 1;
  return {
    summary,
    detail,
    severity: SEVERITIES[Math.max(stated, cap)]!,
    stated: cap > stated ? SEVERITIES[stated] : undefined,
    category: proposed.category.replaceAll("`", "").toLowerCase() || "other",
    confidence: doubted ? "speculative" : "plausible",
    file: file?.path ?? name,
    line,
    location,
    times: 1,
    probes,
  };
}

export function distinct(probes: ProposedCall[]): ProposedCall[] {
  return [...new Map(probes.map((it) => [`${it.function}\n${it.input}`, it])).values()];
}

/** Most severe first. Findings with one place and one summary become one, which loses no text. */
export function findingsOf(proposed: Proposed[], shown: ShownLines[]): Finding[] {
  const all = proposed.map((it) => checked(it, shown))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const groups = grouped(
    all,
    ({ file, line, summary }) =>
      `${file}\n${line}\n${summary.toLowerCase().split(/\s+/).join(" ").replace(/\.$/, "")}`,
  );
  return [...groups.values()].map((same) => ({
    ...same[0]!,
    detail: [...new Set(same.map(({ detail }) => detail))].join(" ").trim(),
    times: same.length,
    probes: distinct(same.flatMap(({ probes }) => probes)),
  }));
}
