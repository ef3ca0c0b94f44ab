/** Turns a function's search towards its changed lines, and notes which lines head has run. */
import type { Reach } from "../../../core/replay/model.ts";
import type { Case } from "../../../core/replay/value.ts";
import type { ChangedLine, Replayable } from "../changes/mod.ts";
import type { Description, FunctionParameter } from "../drivers/mod.ts";
import type { Aim } from "../job.ts";
import { sharedCases } from "./captured.ts";

/** Whether a caller could have made this call. One that uses a new parameter had no old behaviour. */
function fits({ args, kwargs = {} }: Case, parameters?: FunctionParameter[]): boolean {
  if (parameters === undefined) return true;
  const of = (...kinds: FunctionParameter["kind"][]): FunctionParameter[] =>
    parameters.filter(({ kind }) => kinds.includes(kind));
  const placed = of("positional", "either"), named = of("either", "keyword");
  return (args.length <= placed.length || of("rest").length > 0) &&
    (of("keywords").length > 0 ||
      Object.keys(kwargs).every((key) => named.some(({ name }) => name === key)));
}

/** `call` with its arguments by name from the first that head no longer takes by that name. */
function byOldNames(call: Case, [base, head]: Description[]): Case[] {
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

function isAmong({ path, line, last }: ChangedLine, places: ReadonlySet<string>): boolean {
  for (let at = line; at <= last; at++) if (places.has(`${path}:${at}`)) return true;
  return false;
}

export class Coverage {
  /** Each `path:line` that any function's cases have run at head. */
  readonly #places = new Set<string>();

  /** `found` are the calls of the function in tests and docs. */
  aim({ lines, literals, patterns, narrowed }: Replayable, found: Case[]): Aim {
    return {
      literals,
      patterns,
      examples: (described) =>
        [...found, ...sharedCases([described[0]!.examples], [described[1]!.examples])[0]!]
          .filter((call) => fits(call, described[0]!.parameters)),
      variants: narrowed === undefined ? undefined : byOldNames,
      hits: (reached) => {
        const places = new Set(reached.map((place) => place.replace(/(:\d+):\d+$/, "$1")));
        for (const place of places) this.#places.add(place);
        return lines.some((line) => isAmong(line, places));
      },
      isMet: () => lines.every((line) => isAmong(line, this.#places)),
    };
  }

  reach({ lines, head }: Replayable): Reach | undefined {
    const unreached = lines.filter((line) => !isAmong(line, this.#places))
      .map(({ path, line }) => path === head.path ? line : `${path}:${line}`);
    return lines.length > 0 ? { changed: lines.length, unreached } : undefined;
  }
}
