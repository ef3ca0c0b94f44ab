/**
 * A pack, `crosscheck.review-pack.v1`: all that a reviewer is shown of a change. `hash` is the digest
 * of all the other members.
 */
import type { JsonObject } from "../json/value.ts";
import { digest } from "../json/writer.ts";
import { boolean, listOf, natural, objectOf, oneOf, optional, string } from "../members.ts";
import { asHex, asText, checkOwnHash, mustBe } from "../shape.ts";
import { isGenerated, looksSecret } from "./files.ts";

export const PACK_SCHEMA = "crosscheck.review-pack.v1";
export const DEFAULT_BUDGET = 200_000;

export const OMISSIONS = {
  budget: "it does not fit the budget",
  secret: "it looks like a secret",
  binary: "it is binary",
  untracked: "git does not track it",
} as const;

export type PackedFile = {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** The path before a rename. */
  from?: string;
  /** Its hunks, as `git diff` prints them. */
  diff: string;
};
export type Omitted = { path: string; reason: keyof typeof OMISSIONS };
export type Attached = { path: string; text: string };
/** A receipt, as it was found when it was verified. */
export type AttachedReceipt = { path: string; hash: string; passed: boolean; summary: string };

export type Pack = {
  schema: string;
  /** The commit before the change. */
  base: string;
  /** The commit after it, or `staged` or `unstaged`. */
  head: string;
  intent?: string;
  task?: string;
  focus: string[];
  /** The most characters of diffs, context and task. */
  budget: number;
  files: PackedFile[];
  context: Attached[];
  omitted: Omitted[];
  evidence: AttachedReceipt[];
  hash: string;
};

export const readOmitted = objectOf<Omitted>({
  path: string,
  reason: oneOf(Object.keys(OMISSIONS) as Omitted["reason"][]),
});
export const readEvidence = objectOf<AttachedReceipt>({
  path: string,
  hash: asHex,
  passed: boolean,
  summary: string,
});

const readPack = objectOf<Pack>({
  schema: oneOf([PACK_SCHEMA]),
  base: asText,
  head: asText,
  intent: optional(string),
  task: optional(string),
  focus: listOf(string),
  budget: natural,
  files: listOf(objectOf<PackedFile>({
    path: string,
    status: oneOf(["added", "modified", "deleted", "renamed"]),
    from: optional(string),
    diff: string,
  })),
  context: listOf(objectOf<Attached>({ path: string, text: string })),
  omitted: listOf(readOmitted),
  evidence: listOf(readEvidence),
  hash: asHex,
});

export function checkPack(stated: JsonObject): Pack {
  if (stated.schema !== PACK_SCHEMA) mustBe(`"${PACK_SCHEMA}"`, stated.schema, "schema");
  checkOwnHash(stated, "hash");
  const pack = readPack(stated, "");
  return pack.files.length > 0 ? pack : mustBe("at least one changed file", [], "files");
}

export function isCommitted({ head }: Pick<Pack, "head">): boolean {
  return head !== "staged" && head !== "unstaged";
}

/** Takes whole files while they fit. `keys` are texts that must not be packed. */
export function packOf(all: Omit<Pack, "schema" | "hash">, keys: string[] = []): Pack {
  const omitted = [...all.omitted], taken = new Set<PackedFile | Attached>();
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
    if ([path, from].some((name) => looksSecret(name, text, keys))) {
      omitted.push({ path, reason: "secret" });
    } else if (text.length > room) omitted.push({ path, reason: "budget" });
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
