/** The main job: two or more sides in, one verdict out. */
import { BadToolFile } from "../adapters/tools/tool.ts";
import { type Edition, NEWEST } from "../core/edition.ts";
import { type Input, isInput, parse } from "../core/json/encoding.ts";
import type { Json } from "../core/json/value.ts";
import { canonicalText } from "../core/json/writer.ts";
import { type AnySide, LABELS, type Window } from "../core/measure/side.ts";
import { checkOptions, flagOf, flagsFor, type ParametersOf } from "../core/parameters.ts";
import { readPolicy } from "../core/policy/policy.ts";
import { askedOf } from "../core/policy/rules.ts";
import { placed, Refusal, within } from "../core/refusal.ts";
import { checkSession, roundsIn } from "../core/speed/side.ts";
import { type Gate, GATES } from "../core/verdict/gate.ts";
import { readTolerance } from "../core/verdict/tolerance.ts";
import { type Comparison, refused } from "./comparison.ts";
import { judge, loadOf, type Terms } from "./judge.ts";
import { type Admit, type Operation, withinLimit } from "./operation.ts";
import { AS, INPUTS, parseOptional } from "./read/given.ts";
import { readSide } from "./read/side.ts";
import { type Source, sourceOf } from "./read/source.ts";
import { finish, OnDemand, type Work } from "./work.ts";

/** Options for {@linkcode crosscheck}. */
export interface CrosscheckOptions {
  /**
   * The largest relative difference that counts as agreement: 0.01 by default, 0.05 for the
   * timings of a tool or of `run`, and rounding alone for recordings of `replay`. As text, `"0.0"`
   * stays a float in a dual receipt, `"1%"` is 0.01, and `"1.2x"` allows that ratio either way.
   */
  tolerance?: number | string;
  /** A policy, as JSON or as a plain object. */
  policy?: Input | object;
  /** Fields that may differ without making metrics INCOMPARABLE. */
  waive?: readonly string[];
  /** What fails the comparison: `any` difference by default. It replaces the policy's. */
  gate?: Gate;
  /** Whether every lane of the first side must be on the others. */
  requireAll?: boolean;
  /** One lane of each side, in order, to compare with one another whatever their names. */
  lanes?: readonly string[];
  /** The producer or tool of each side that is not a chain, if it should not be detected. */
  as?: string;
  /** The context, as JSON, for each side that is a harness's native output and has none. */
  context?: Input;
  /** The context for the first side alone. */
  contextA?: Input;
  /** The context for the second side alone. */
  contextB?: Input;
  /** The captured inputs, as JSON, for a producer that only hashes them. */
  inputs?: Input;
}

/** The arguments of a function that takes two sides, or an array of them, and then options. */
export type SideArguments = [a: Input, b: Input, options?: CrosscheckOptions] | [
  sides: readonly Input[],
  options?: CrosscheckOptions,
];

const PARAMETERS: ParametersOf<CrosscheckOptions> = {
  tolerance: {
    kind: "share",
    flag: "tol",
    value: "X",
    help:
      "the largest relative difference that agrees, as 0.01, 1% or 1.2x; by default 1%, 5% for the timings of a tool or of run, and rounding alone for replay",
  },
  policy: {
    kind: "settings",
    help: "tolerances by lane and metric, what to ignore or require, aliases, the gate",
  },
  waive: {
    kind: "list",
    value: "FIELD",
    help: "compare although this field differs, and record that",
  },
  gate: {
    kind: "text",
    value: "GATE",
    choices: GATES,
    help:
      "what fails: any difference (the default), whatever may be worse, or only a demonstrated regression",
  },
  requireAll: { kind: "switch", help: "fail unless every lane of A is on the other sides too" },
  lanes: {
    kind: "list",
    flag: "lane",
    value: "NAME",
    help: "take only this lane of the next side, to compare lanes of different names",
  },
  as: { ...AS, help: "read each file as this, such as json for any JSON of numbers" },
  context: {
    kind: "document",
    help: "the context for each side that is a harness's native output",
  },
  contextA: { kind: "document", help: "the context for the first side alone" },
  contextB: { kind: "document", help: "the context for the second side alone" },
  inputs: INPUTS,
};

export function sidesAndOptions(
  caller: string,
  args: SideArguments,
): [Source[], CrosscheckOptions] {
  const many = Array.isArray(args[0]), options = (args[many ? 1 : 2] ?? {}) as CrosscheckOptions;
  checkOptions(caller, options, PARAMETERS);
  return [((many ? args[0] : args.slice(0, 2)) as Input[]).map(sourceOf), options];
}

export function termsOf(options: CrosscheckOptions, edition: Edition): Terms {
  const { policy, waive, gate, requireAll, lanes, tolerance: given } = options;
  const file = policy === undefined
    ? undefined
    : within("policy", () => parse(isInput(policy) ? policy : canonicalText(policy)));
  const tolerance = given === undefined ? undefined : readTolerance(given);
  const beyondGate = policy !== undefined || Boolean(waive?.length || requireAll || lanes?.length);
  return {
    policy: readPolicy(file, { tolerance, waive, gate, requireAll, lanes }),
    tolerance,
    underPolicy: beyondGate || (gate ?? "any") !== "any",
    beyondGate,
    edition,
    flags: flagsFor(PARAMETERS, { ...options, tolerance: undefined }),
  };
}

function warnOfUnusedContexts(sides: AnySide[], own: (Json | undefined)[], shared?: Json): void {
  const sharedUnused = shared !== undefined && !sides.some((side) => side.tookContext);
  for (const [index, side] of sides.entries()) {
    if (side.tookContext || (own[index] === undefined && !sharedUnused)) continue;
    side.remarks.warnings.add(
      "It is already sealed or carries its own context, so the one given was not used.",
    );
  }
}

/** The flag of the option that a refusal opens with, if it does. */
function flagBehind(error: unknown, options: CrosscheckOptions): string | undefined {
  const name = /^\w+( [AB]\b)?/.exec((error as Error).message)?.[0].replace(" ", "") ?? "";
  return Object.hasOwn(options, name) ? flagOf(name, PARAMETERS[name]!) : undefined;
}

export const BASELINES = new OnDemand(() => import("../core/history/baseline.ts"));

/** `sides`, with a history replaced by its present level. */
function* withoutHistory(sides: AnySide[], terms: Terms, stated?: Window[]): Work<AnySide[]> {
  if (!sides.some(({ kind }) => kind === "history")) return sides;
  const [history, fresh] = sides, { policy: { waive }, edition } = terms;
  if (
    sides.length > 2 || history!.kind !== "history" || fresh!.kind === "history" ||
    fresh!.kind === "replay"
  ) {
    throw new Refusal(
      "a history is compared with one new run, and comes before it",
      "To see the steps within it, run history changes.",
    );
  }
  return (yield* BASELINES.load()).againstHistory(history!, fresh!, { waive, edition, stated });
}

/** Reads each side once all before it have passed, and judges them. */
export function* compareSources(
  sources: Source[],
  options: CrosscheckOptions,
  { edition = NEWEST, admit = withinLimit, keep }: {
    edition?: Edition;
    admit?: Admit;
    keep?: boolean;
  },
): Work<{ result: Comparison; sides: AnySide[] }> {
  const sides: AnySide[] = [], total = sources.length;
  // A refusal opens with `chain A`, as the Python package's do, unless the side is no chain.
  const blame = (index: number, error: unknown): { result: Comparison; sides: AnySide[] } => {
    const { name, stored } = sources[index]!,
      what = error instanceof BadToolFile ? "side" : "chain";
    const place = stored?.member ?? `${what} ${LABELS[index]}`;
    return { result: refused(placed(place, error), name), sides };
  };
  try {
    if (total < 2 || total > LABELS.length) {
      throw new Refusal(`a comparison takes from two to ${LABELS.length} sides, not ${total}`);
    }
    if (options.lanes?.length && options.lanes.length !== total) {
      throw new Refusal(
        `lanes must be one for each of the ${total} sides, not ${options.lanes.length}`,
      );
    }
    const terms = termsOf(options, edition), inputs = parseOptional("inputs", options.inputs);
    const sharedContext = parseOptional("context", options.context);
    const contexts = [options.contextA, options.contextB].map((context, index) =>
      parseOptional(`context ${LABELS[index]}`, context)
    );
    for (const [index, source] of sources.entries()) {
      try {
        const given = { context: contexts[index], sharedContext, inputs, as: options.as };
        const asked = askedOf(terms.policy, LABELS[index]!);
        const side = yield* readSide(source, { ...given, asked, edition, keep });
        checkSession(side, sides);
        sides.push(side);
      } catch (error) {
        return blame(index, error);
      }
      admit({ ...loadOf(sides, terms, total), rounds: roundsIn(sides) * (total - 1) / 2 });
    }
    for (const [index, side] of sides.entries()) {
      const breach = side.kind === "chain" && side.measurements.breach;
      if (breach) return blame(index, breach);
    }
    warnOfUnusedContexts(sides, contexts, sharedContext);
    const levelled = yield* withoutHistory(sides, terms, sources[0]!.stored?.windows);
    return { result: judge(levelled, terms), sides };
  } catch (error) {
    return { result: refused(error, flagBehind(error, options)), sides };
  }
}

export const CROSSCHECK: Operation<CrosscheckOptions, Comparison> = {
  name: "crosscheck",
  summary: "Verify two or more sides and compare what they measured",
  operands: Object.fromEntries([...LABELS].map((label) => [
    label.toLowerCase(),
    `side ${label}: a chain, a harness's native output, a tool's file or, as A, a history`,
  ])),
  required: 2,
  parameters: PARAMETERS,
  *run(sources, options, admit): Work<Comparison> {
    return (yield* compareSources(sources, options, { admit })).result;
  },
};

/**
 * Compares what two sides measured. Each is a chain, which is verified first, a harness's native
 * output, or a benchmark tool's own file.
 *
 * @example
 * ```ts
 * import { crosscheck } from "@receipts/crosscheck";
 *
 * const a = await Deno.readFile("examples/a.synthetic.json");
 * const b = await Deno.readFile("examples/b.synthetic.json");
 * const result = crosscheck(a, b, { tolerance: 0.01 });
 * if (result.verdict !== "CONSISTENT") throw new Error(result.text);
 * console.log(result.hash);
 * ```
 */
export function crosscheck(a: Input, b: Input, options?: CrosscheckOptions): Comparison;
/** Compares every pair of up to eight sides, and names the odd one out if the rest agree. */
export function crosscheck(sides: readonly Input[], options?: CrosscheckOptions): Comparison;
export function crosscheck(...args: SideArguments): Comparison {
  return finish(CROSSCHECK.run(...sidesAndOptions("crosscheck", args)));
}
