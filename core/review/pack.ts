/**
 * A pack, `crosscheck.review-pack.v1`: all that a reviewer is shown of a change. `hash` is the digest
 * of all the other members.
 */
import type { JsonObject } from "../json/value.ts";
import { digest } from "../json/writer.ts";
import { boolean, listOf, natural, objectOf, oneOf, optional, string } from "../members.ts";
import { isForSecrets } from "../secrets/files.ts";
import { asHex, asText, checkOwnHash, mustBe } from "../shape.ts";
import { isGenerated } from "./files.ts";

export const PACK_SCHEMA = "crosscheck.review-pack.v1";
export const DEFAULT_BUDGET = 200_000;

export const OMISSIONS = {
  budget: "it does not fit the budget",
  secret: "it is a file for secrets",
  binary: "it is binary",
  untracked: "git does not track it; `git add -N` includes it",
} as const;

const readFile = objectOf({
  path: string,
  status: oneOf(["added", "modified", "deleted", "renamed"]),
  /** The path before a rename. */
  from: optional(string),
  /** Its hunks, as `git diff` prints them. */
  diff: string,
});

const readOmitted = objectOf({
  path: string,
  reason: oneOf(Object.keys(OMISSIONS) as (keyof typeof OMISSIONS)[]),
});

/** A receipt, as it was found when it was verified. */
const readEvidence = objectOf({ path: string, hash: asHex, passed: boolean, summary: string });

const readPack = objectOf({
  schema: oneOf<string>([PACK_SCHEMA]),
  /** The commit before the change. */
  base: asText,
  /** The commit after it, or `staged`, `unstaged` or `working tree`. */
  head: asText,
  intent: optional(string),
  task: optional(string),
  focus: listOf(string),
  /** The most characters of diffs, context and task. */
  budget: natural,
  files: listOf(readFile),
  context: listOf(objectOf({ path: string, text: string })),
  omitted: listOf(readOmitted),
  evidence: listOf(readEvidence),
  hash: asHex,
});

/** All that the rules need of the pack, so that a result can be recomputed without it. */
export const readCoverage = objectOf({
  base: asText,
  head: asText,
  /** Each packed file, with the first and last line of each hunk, as numbered after the change. */
  files: listOf(objectOf({ path: string, lines: listOf(listOf(natural)) })),
  omitted: listOf(readOmitted),
  evidence: listOf(readEvidence),
});

export type PackedFile = ReturnType<typeof readFile>;
export type AttachedReceipt = ReturnType<typeof readEvidence>;
export type Pack = ReturnType<typeof readPack>;
export type PackSummary = ReturnType<typeof readCoverage>;
export type ShownLines = PackSummary["files"][number];

export function checkPack(stated: JsonObject): Pack {
  if (stated.schema !== PACK_SCHEMA) mustBe(`"${PACK_SCHEMA}"`, stated.schema, "schema");
  checkOwnHash(stated, "hash");
  const pack = readPack(stated, "");
  return pack.files.length > 0 ? pack : mustBe("at least one changed file", [], "files");
}

export function isCommitted({ head }: Pick<Pack, "head">): boolean {
  return !["staged", "unstaged", "working tree"].includes(head);
}

/** Takes whole files while they fit. Their secrets must be masked already. */
export function packOf(all: Omit<Pack, "schema" | "hash">): Pack {
  const omitted = [...all.omitted], taken = new Set<object>();
  const terms = all.focus.map((term) => term.toLowerCase());
  const rank = (path: string, text: string, usual: number): number => {
    if (isGenerated(path, text)) return 3;
    const searched = `${path}\n${text}`.toLowerCase();
    return terms.some((term) => searched.includes(term)) ? 0 : usual;
  };
  const queue = [
    ...all.files.map((file) => ({ file, text: file.diff, rank: rank(file.path, file.diff, 1) })),
    ...all.context.map((file) => ({ file, text: file.text, rank: 2 })),
  ].sort((a, b) => a.rank - b.rank);
  let room = all.budget - (all.task?.length ?? 0);
  for (const { file, text } of queue) {
    const { path, from = path } = file as PackedFile;
    if ([path, from].some(isForSecrets)) omitted.push({ path, reason: "secret" });
    else if (text.length > room) omitted.push({ path, reason: "budget" });
    else {
      room -= text.length;
      taken.add(file);
    }
  }
  const files = all.files.filter((file) => taken.has(file));
  const context = all.context.filter((file) => taken.has(file));
  const body = { schema: PACK_SCHEMA, ...all, files, context, omitted };
  return { ...body, hash: digest(body) };
}

/** Each line of a diff, with its number in the file after the change if it is there. */
export function numbered(diff: string): [line: number | undefined, text: string][] {
  let next: number | undefined;
  return diff.replace(/\n$/, "").split("\n").map((text) => {
    const start = /^@@ -\S+ \+(\d+)/.exec(text)?.[1];
    if (start !== undefined) next = Number(start);
    return [next !== undefined && /^[ +]/.test(text) ? next++ : undefined, text];
  });
}

export function coverageOf({ base, head, files, omitted, evidence }: Pack): PackSummary {
  const shown = files.map(({ path, diff }) => ({ path, lines: lineRanges(diff) }));
  return { base, head, files: shown, omitted, evidence };
}

function lineRanges(diff: string): number[][] {
  const ranges: number[][] = [];
  for (const [line] of numbered(diff)) {
    if (line === undefined) continue;
    if (ranges.at(-1)?.[1] === line - 1) ranges.at(-1)![1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}
