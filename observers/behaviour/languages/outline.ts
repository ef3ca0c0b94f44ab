/** What reading a file gives, whatever its language. */
import type { Value } from "../../../core/replay/value.ts";

/** A simple statement, the header of a compound one, or a branch of an expression. */
export interface Step {
  line: number;
  /** Names the place in its file at which running it is noted. */
  probe: string;
  branch: boolean;
  /** Equal for steps that differ only in comments, formatting or types. */
  form: string;
  /** Whether it runs in a call, and not when its module is loaded. */
  runs: boolean;
  /** Dotted names from the module's scope, `self.x`, `super.x`, or `.x` of anything else. */
  uses: string[];
  literals: Value[];
  patterns: string[];
}

export interface Formal {
  name: string;
  kind: "positional" | "either" | "keyword" | "rest" | "keywords";
  optional: boolean;
}

export interface Definition {
  /** `Owner.member` for a member. What JavaScript exports starts with {@link EXPORT}. */
  name: string;
  /** A `method` needs an instance. `code` is the module's statements that define nothing. */
  kind: "function" | "method" | "class" | "made" | "value" | "alias" | "code";
  steps: Step[];
  /** Without the instance. */
  parameters?: Formal[];
  /** What an alias stands for: a dotted name here or in a module, or with no name, that module. */
  to?: { module?: string; name: string };
  bases?: string[];
  /** Its decorators, which may store it where others find it. */
  decorators?: string[];
}

export interface Outline {
  definitions: Definition[];
  /** The modules all of whose names it takes over. */
  stars: string[];
  /** Python's `__all__`. */
  all?: string[];
  /** Of JavaScript: the file of the tree that each import names, where there is one. */
  resolved?: Record<string, string>;
  /** Of JavaScript: the configured names that stand for just this file. */
  aliases?: string[];
  /** Of JavaScript. `entries` is empty if any file may be imported, or if none is known. */
  package?: { name?: string; entries: string[] };
  error?: string;
}

/** A call with literal arguments, among which `{"$": "new", …}` is a call of a class. */
export interface Call {
  /** Dotted, with an imported name as its module gives it. */
  name: string;
  module?: string;
  /** Of JavaScript: the file that `module` names. */
  file?: string;
  args: Value[];
  kwargs?: Record<string, Value>;
  /** The instance, if this is a call of its method. */
  on?: Value;
}

/** The pieces of code in one test or document, which share a scope. */
export interface Snippets {
  path: string;
  pieces: string[];
}

export const EXPORT = "export ";
/** The name of a module's own statements, and of those that run only when it is the program. */
export const MODULE_CODE = "(module)", MAIN_CODE = "(main)";

export function unreadable(error: string): Outline {
  return { definitions: [], stars: [], error };
}

export function isCallable({ kind }: Definition): boolean {
  return kind === "function" || kind === "method" || kind === "class" || kind === "made";
}
