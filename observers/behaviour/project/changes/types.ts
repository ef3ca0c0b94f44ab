/** What a change is made of, as far as reading it can tell. Paths are from the trees' roots, with `/`. */
import type { ChangedLine } from "../../../../core/replay/change.ts";
import type { Unchecked } from "../../../../core/replay/model.ts";
import type { Case } from "../../../../core/replay/steps.ts";
import type { Value } from "../../../../core/replay/value.ts";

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
  /** Set if each side will have dependencies of its own. */
  ownDependencies?: boolean;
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

export interface WatchedLine extends ChangedLine {
  /** It was executed if any of these ran, each `path:probe`. A constant's are those that read it. */
  probes: string[];
  /** Set if it runs when its module is loaded, and nothing is seen to read it later. */
  onImport: boolean;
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
  /** The changed lines that it can reach. */
  lines: WatchedLine[];
  /** How it no longer takes its old arguments, if so. */
  narrowed?: string;
  /** Literal calls in tests and docs, and the revision that has each. */
  examples: { case: Case; path: string; side: "base" | "head" | "both" }[];
  /** From all that it reaches in both revisions, changed statements first. */
  literals: Value[];
  patterns: string[];
  /** The members and names that the changed definitions use, such as `ttl` of `this.ttl`. Those of a changed statement are repeated. */
  mentions: string[];
}

export interface Changes {
  files: ChangedFile[];
  /** Nearest first. */
  functions: Replayable[];
  /** Public functions of base that head lacks. `head` is where each would be. */
  gone: { language: SourceLanguage; base: Place; head: Place }[];
  /** Public functions of head that base lacks. */
  added: Place[];
  lines: WatchedLine[];
  /** The changed tests and their fixtures, by their paths on either side, whatever is selected. */
  tests: string[];
  /** What changed, and has no line that a case or a test could be seen to execute. */
  untraced: Unchecked[];
  /** Source that both trees have, and whose import the change may have broken. */
  modules: { language: SourceLanguage; base: string; head: string }[];
  /** Items of `only` that select nothing. */
  unmatched: string[];
  /** One line for each limit that cut the analysis short. */
  limits: string[];
}
