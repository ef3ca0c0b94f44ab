/** Turns a function's search towards its changed lines. */
import type { Acceptance } from "../../../core/replay/change.ts";
import { Excuses } from "../../../core/replay/excuses.ts";
import { nameOf, namesOf } from "../project/selection.ts";
import type { Watch } from "../project/watch.ts";
import { type Arguments, callsTarget, type Case } from "../../../core/replay/steps.ts";
import type { Replayable, WatchedLine } from "../project/changes/mod.ts";
import type { Description, FunctionParameter } from "../workers/mod.ts";
import type { Aim } from "./job.ts";

/** Whether a caller could have made this call. One that uses a new parameter had no old behaviour. */
function fits({ args, kwargs = {} }: Arguments, parameters?: FunctionParameter[]): boolean {
  if (parameters === undefined) return true;
  const of = (...kinds: FunctionParameter["kind"][]): FunctionParameter[] =>
    parameters.filter(({ kind }) => kinds.includes(kind));
  const placed = of("positional", "either"), named = of("either", "keyword");
  return (args.length <= placed.length || of("rest").length > 0) &&
    (of("keywords").length > 0 ||
      Object.keys(kwargs).every((key) => named.some(({ name }) => name === key)));
}

/** `call` with its arguments by name from the first that head no longer takes by that name. */
function byOldNames(call: Arguments, [base, head]: Description[]): Arguments[] {
  const old = base!.parameters?.filter(({ kind }) => ["positional", "either"].includes(kind)) ?? [];
  const from = old.findIndex(({ kind, name }) =>
    kind === "either" && !name.startsWith("_") &&
    !fits({ args: [], kwargs: { [name]: null } }, head!.parameters)
  );
  if (from < 0 || from >= call.args.length || call.args.length > old.length) return [];
  const named = call.args.slice(from).map((value, at) => [old[from + at]!.name, value]);
  return [{
    args: call.args.slice(0, from),
    kwargs: { ...Object.fromEntries(named), ...call.kwargs },
  }];
}

/** Whether a function changed itself, or is the nearest to a line that did. */
export function isNearest({ distance, lines, head }: Replayable): boolean {
  return distance === 0 || lines.some(({ tried }) => tried === nameOf(head));
}

const ENOUGH_WITNESSES = 3;

/** What all the searches of one change share. */
export class Aims {
  readonly #watch: Watch;
  readonly #excuses: Excuses;
  readonly #places: Map<WatchedLine, number>;
  /** The definitions that are replayed themselves. */
  readonly #replayed: Set<string>;
  /** The changed lines that a compared case has executed. */
  readonly #checked = new Set<number>();
  readonly #witnessed = new Map<WatchedLine, number>();

  constructor(watch: Watch, accepted: Acceptance[], functions: Replayable[]) {
    this.#watch = watch;
    this.#excuses = new Excuses({ lines: watch.lines, accepted });
    this.#places = new Map(watch.lines.map((line, at) => [line, at]));
    this.#replayed = new Set(functions.flatMap(namesOf));
  }

  /** Notes a function that has a witness. */
  diverged({ lines }: Replayable): void {
    for (const line of lines) this.#witnessed.set(line, (this.#witnessed.get(line) ?? 0) + 1);
  }

  /** Whether a function only calls changed code that several others have shown to differ. */
  isRedundant({ lines, distance }: Replayable): boolean {
    return distance > 0 && lines.length > 0 &&
      lines.every((line) => this.#witnessed.get(line)! >= ENOUGH_WITNESSES);
  }

  /** `found` are the calls of the function in tests and docs. */
  at(replayable: Replayable, found: Case[]): Aim {
    const { lines, literals, patterns, mentions, narrowed, head } = replayable;
    const own = lines.map((line) => this.#places.get(line)!), watch = this.#watch;
    let atImport: number[] = [];
    return {
      literals,
      patterns,
      mentions,
      isCaller: lines.length > 0 && !isNearest(replayable),
      files: [head.path, ...lines.map(({ path }) => path)],
      examples: (described) =>
        [...found, ...described.flatMap(({ examples }) => examples)].filter((steps) =>
          steps.every((step) => !callsTarget(step) || fits(step, described[0]!.parameters))
        ),
      variants: narrowed === undefined ? undefined : byOldNames,
      // What ran on import, such as a decorator, has shaped each case of a function that reaches it.
      loaded: (probes) => {
        atImport = watch.linesOf([], probes).filter((at) => {
          const line = watch.lines[at]!;
          return own.includes(at) &&
            (line.onImport || !this.#replayed.has(`${line.path}:${line.in}`));
        });
      },
      linesOf: (base, head) => [...new Set([...atImport, ...watch.linesOf(base, head)])],
      check: (ran) => ran.forEach((at) => this.#checked.add(at)),
      isMet: () => own.every((at) => this.#checked.has(at)),
      excuses: (judgement, trial) => this.#excuses.excuses(nameOf(head), judgement, trial),
    };
  }
}
