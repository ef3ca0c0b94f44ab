/** What a change is made of, as far as reading it can tell. Paths are from the trees' roots, with `/`. */
import type { Case, Value } from "../../../core/replay/value.ts";

export type SourceLanguage = "python" | "javascript";

/** An added file has no `base`, a deleted one no `head`, and a renamed one has two that differ. */
export interface ChangedPath {
  base?: string;
  head?: string;
}

export interface ChangeRequest {
  /** The two trees' folders. They need not be repositories. */
  base: string;
  head: string;
  paths: ChangedPath[];
  /** Each a file, a folder or `PATH:FUNCTION`. A function named so is replayed even if private. */
  only?: string[];
  python?: string;
  signal?: AbortSignal;
}

/** `foreign` is source in a language that cannot be run, and `data` is what source may read. */
export type Role = "source" | "foreign" | "test" | "data" | "other";

export interface ChangedFile extends ChangedPath {
  /** Its path in head, or else in base. */
  path: string;
  role: Role;
  /** Of source: `python`, `javascript`, or the name of a foreign language. */
  language?: string;
  /** Source in which only comments, formatting or types changed. */
  cosmetic?: boolean;
  /** Of data: the definitions that name it, and so count as changed. */
  namedBy?: Place[];
  /** Why source could not be read, in one line. Nothing else is then known of the file. */
  unreadable?: { side: "base" | "head"; reason: string };
}

/** A definition, or with a driver's name for it, a target. */
export interface Place {
  path: string;
  name: string;
}

/** A statement in head. It has run if any line from `line` to `last` has. */
export interface ChangedLine {
  path: string;
  line: number;
  last: number;
}

export interface Replayable {
  language: SourceLanguage;
  base: Place;
  head: Place;
  /** Other names for it, such as the declared name of a default export. */
  aliases: string[];
  /** A `method` takes its instance first. A `made` one, such as `f = wrap(g)`, may be no function. */
  kind: "function" | "method" | "class" | "made";
  /** 0 if it changed itself, 1 if it uses something that did, and so on. */
  distance: number;
  /** The changed definitions that it reaches, nearest first. */
  reaches: Place[];
  /** The changed statements that it can reach; for a changed constant, those that read it. */
  lines: ChangedLine[];
  /** How it no longer takes its old arguments, if so. */
  narrowed?: string;
  /** Literal calls in tests and docs, and the revision that has each. */
  examples: { case: Case; path: string; side: "base" | "head" | "both" }[];
  /** From all that it reaches in both revisions, changed statements first. */
  literals: Value[];
  patterns: string[];
}

export interface Changes {
  files: ChangedFile[];
  /** Nearest first. */
  functions: Replayable[];
  /** Public functions of base that head lacks. `head` is where each would be. */
  gone: { language: SourceLanguage; base: Place; head: Place }[];
  /** Public functions of head that base lacks. */
  added: Place[];
  /** Changed definitions that none of `functions` or `added` reaches. */
  unreached: (Place & { line: number })[];
  /** Changed module-level statements that belong to no definition. */
  loose: ChangedLine[];
  /** Source that both trees have, and whose import the change may have broken. */
  modules: { language: SourceLanguage; base: string; head: string }[];
  /** Items of `only` that select nothing. */
  unmatched: string[];
  /** One line for each limit that cut the analysis short. */
  limits: string[];
}
