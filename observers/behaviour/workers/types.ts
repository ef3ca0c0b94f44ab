/** What a driver offers to the search, whatever the language of its side. */
import type { Outcome } from "../../../core/replay/outcome.ts";
import type { Case, CaseStep } from "../../../core/replay/steps.ts";
import type { Path, Value } from "../../../core/replay/value.ts";

/** Where a side's code is. One driver may call functions of other files in the same tree. */
export type SideSpec =
  | { kind: "python" | "javascript"; path: string }
  | { kind: "filter" | "worker"; command: string };

export interface Target {
  /** The side's own file by default. */
  path?: string;
  /** `function`, `Class.method`, or `default`. Empty for a command that serves one function. */
  name: string;
  /** Set if it has entries of a version 1 corpus, which may give an object by its fields. */
  stored?: boolean;
}

export interface DriverOptions {
  /** `python3` by default. */
  python?: string;
  /** The tree whose lines count as coverage: by default the file's package, or else its folder. */
  root?: string;
  /** The working tree that `root` is a copy of. Nothing is imported from it, but what is installed. */
  origin?: string;
  /** Steps whose running is to be reported, each as `path:probe` from the root. */
  probes?: string[];
  /** JavaScript files to compile although no import is seen to reach them, from the root. */
  alsoBuild?: string[];
  /** The longest wait for a start or an import. */
  loadTimeoutMs?: number;
  memoryBytes?: number;
  signal?: AbortSignal;
}

export interface Identity {
  language: "python" | "javascript" | "other";
  runtime: string;
  /** Absent if the runtime is missing, or a command does not say. */
  version?: string;
  /** The SHA-256 of the side's file, or of its command. Absent if the file cannot be read. */
  digest?: string;
  guard?: "kernel" | "hooks";
}

/** A hinted type. `float` also stands for JavaScript's `number`, and `none` for `null`. */
export type Shape =
  | { kind: "any" | "none" | "undefined" | "bool" | "int" | "float" | "bigint" }
  /** Where any other would be refused: how it has to start, and a pattern for what it cannot hold. */
  | { kind: "string"; starts?: string[]; without?: string }
  | { kind: "bytes" | "decimal" | "fraction" | "complex" }
  | { kind: "date" | "datetime" | "time" | "timedelta" | "regex" }
  | { kind: "list" | "set" | "frozenset"; of: Shape }
  /** `rest` is the type of any further items. One that TypeScript has `hinted` is written as an array. */
  | { kind: "tuple"; items: Shape[]; rest?: Shape; hinted?: true }
  /** A dict or a plain object, and a JavaScript `Map`. */
  | { kind: "dict" | "map"; key: Shape; value: Shape }
  /** Known keys. With a `class`, it is sent as an object of that class. */
  | { kind: "record"; fields: ShapeField[]; class?: string }
  | { kind: "literal"; values: Value[] }
  | { kind: "union"; of: Shape[] }
  /** A stand-in. `names` are its parameters, and `throws` the errors that its callers handle. */
  | {
    kind: "function";
    returns: Shape;
    async?: boolean;
    names?: string[];
    throws?: string[];
    quiet?: boolean;
  }
  /** A file in the scratch folder. With the class `str`, Python gets its path as a string. */
  | { kind: "path"; class?: "str" }
  /** An object of a class, whose makers are still to be asked for. */
  | { kind: "instance"; type: string; otherwise?: Shape }
  /** What a constructor or a factory gives for its required arguments. */
  | { kind: "made"; call: string; args: Shape[]; kwargs: ShapeField[] }
  /** What cannot be made. */
  | { kind: "opaque"; name: string };

export interface ShapeField {
  name: string;
  shape: Shape;
  optional: boolean;
}

export interface FunctionParameter extends ShapeField {
  /** `either` may be passed by place or by name. `rest` and `keywords` are `*args` and `**kwargs`. */
  kind: "positional" | "either" | "keyword" | "rest" | "keywords";
  /** Absent if there is none, or if it is not data. */
  default?: Value;
}

export interface Description {
  /** Absent if unknown. An instance's method takes the instance first. */
  parameters?: FunctionParameter[];
  /** Of an instance's method or getter: how a step names it. */
  member?: Pick<CaseStep, "method" | "get">;
  /** Its file, from the root. */
  file?: string;
  /** The calls in its documentation. */
  examples: Case[];
  /** The numbers and strings in its file, its own first. */
  literals: Value[];
  /** The regular expressions in its file. */
  patterns: string[];
}

/** One way to make or to use a value. With no name, the value itself is called. */
export type Usage = Pick<CaseStep, "call" | "method" | "get"> & {
  parameters?: FunctionParameter[];
};

export interface TypeDescription {
  /** Its constructor, its factories and those of its subclasses. */
  makers: Usage[];
  members: Usage[];
}

/** An object or a function that a step gave, which a later step could use. */
export interface Handle {
  step: number;
  at: Path;
  /** `PATH:CLASS`, or `PATH:LINE:COLUMN` of a function. */
  type: string;
}

export type LoadProblem = "no runtime" | "no file" | "no function" | "does not load" | "protocol";

/** `reason` is one line, which ends with the child's last output if there was any. */
export type Loaded =
  /** `ran` are the probes that ran while modules were loaded. */
  | { ok: true; description: Description; ran: number[] }
  | { ok: false; problem: LoadProblem; reason: string };

export interface CallOptions {
  /** For each case. */
  timeoutMs: number;
  coverage?: boolean;
  /** Gives up after this many cases have timed out or crashed, so that fewer answers come back. */
  maxStalls?: number;
  /** Starts no case after this long, so that fewer answers come back. The first always runs. */
  budgetMs?: number;
}

export interface Answer {
  /** Of a call that timed out: what it was still using more of. */
  growing?: "memory" | "output";
  outcome: Outcome;
  /**
   * With `coverage`: the lines that no earlier case reached, if any, as `path:line` from the root.
   * In JavaScript they are steps, as `path:line:column`.
   */
  reached?: string[];
  /** The probes that it ran, as places in the driver's `probes`. */
  ran?: number[];
  /** With `coverage`: what its steps gave that can be used further, and whether it read the clock. */
  handles?: Handle[];
  timed?: boolean;
  /** How long the call took. */
  ms: number;
}

export interface Driver {
  readonly identity: Identity;
  load(target: Target): Promise<Loaded>;
  /** What a type that `target`'s description or handles name offers, if that can be told. */
  describeType(target: Target, type: string): Promise<TypeDescription | undefined>;
  /** Answers in the order of `cases`. A crash or a hang costs one case. Calls take turns. */
  call(target: Target, cases: readonly Case[], options: CallOptions): Promise<Answer[]>;
  /** Makes the next call run in a new process. */
  fresh(): Promise<void>;
  /** Ends the process and removes its files. */
  close(): Promise<void>;
}
