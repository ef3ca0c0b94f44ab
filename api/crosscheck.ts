/** The main job: two chains in, one verdict out. */
import { BadToolFile } from "../adapters/tools/file.ts";
import { type Input, isInput, parse } from "../core/json/encoding.ts";
import { spellNumber } from "../core/json/number.ts";
import type { Json, JsonObject } from "../core/json/value.ts";
import { canonicalText } from "../core/json/writer.ts";
import { runOfChain } from "../core/measure/from_chain.ts";
import { checkOptions } from "../core/parameters.ts";
import { explainPolicyReceipt } from "../core/policy/explain.ts";
import { type Policy, readPolicy } from "../core/policy/policy.ts";
import { assess, LABELS, type Participant, POLICY_RECEIPT_SCHEMA } from "../core/policy/receipt.ts";
import { placed, Refusal, within } from "../core/refusal.ts";
import { asNumber, asObject, mustEqual } from "../core/shape.ts";
import { CLI, shellWord } from "../core/text.ts";
import { readTolerance } from "../core/verdict/tolerance.ts";
import { type Compared, compared, type Comparison, refused } from "./comparison.ts";
import { dualComparison } from "./plain.ts";
import { parseOptional } from "./read/given.ts";
import { pending, type PendingSide, type ReadSide, type SideGiven } from "./read/side.ts";
import { sourceOf } from "./read/source.ts";

/** Options for {@linkcode crosscheck}. */
export interface CrosscheckOptions {
  /**
   * The largest relative difference that counts as agreement: 0.01 by default, and 0.05 for the
   * timings in a tool's file. As text, `"0.0"` stays a float in a dual receipt, and `"1%"` is 0.01.
   */
  tolerance?: number | string;
  /** A policy, as JSON or as a plain object. */
  policy?: Input | object;
  /** Fields that may differ without making metrics INCOMPARABLE. */
  waive?: readonly string[];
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

export function readArguments(
  caller: string,
  args: SideArguments,
  keep: boolean,
): [PendingSide[], CrosscheckOptions] {
  const many = Array.isArray(args[0]), text = "text or bytes";
  const inputs = (many ? args[0] : args.slice(0, 2)) as Input[],
    options = (args[many ? 1 : 2] ?? {}) as CrosscheckOptions;
  checkOptions(caller, options, {
    tolerance: "a number or a string",
    policy: "text, bytes or an object",
    waive: "an array of strings",
    context: text,
    contextA: text,
    contextB: text,
    inputs: text,
  });
  return [inputs.map((input) => pending(sourceOf(input), keep)), options];
}

/** The flags for `options`, in the command that recomputes. A document gets a stand-in name. */
function flagsFor(
  { policy, waive = [], context, contextA, contextB, inputs }: CrosscheckOptions,
): string {
  const documents = Object.entries({
    policy,
    context,
    "context-a": contextA,
    "context-b": contextB,
    inputs,
  });
  return documents.map(([flag, given]) => given === undefined ? "" : ` --${flag} ${flag}.json`)
    .join("") +
    waive.map((field) => ` --waive ${shellWord(field)}`).join("");
}

function participant(side: ReadSide, index: number): Participant {
  if ("run" in side) return side;
  const { chain, measurements, remarks } = side, { breach } = measurements;
  if (breach) throw placed(`chain ${LABELS[index]}`, breach);
  return {
    identity: { producer: "envelope", sealed: true, hash: chain.terminal },
    run: runOfChain(measurements),
    remarks,
  };
}

function reportComparison(read: ReadSide[], policy: Policy, flags: string): Compared {
  const participants = read.map(participant), assessment = assess(participants, policy);
  const standIns = read.map((_, index) => `${LABELS[index]!.toLowerCase()}.json`);
  return compared(assessment.receipt, assessment.receipt.hash, (limit, paths) => ({
    ...explainPolicyReceipt(assessment, participants, limit),
    command: `${CLI} crosscheck ${paths(...standIns)}${flags}`,
  }));
}

/** Two chains with nothing but a tolerance get the Python package's receipt; all else a report. */
function judge(read: ReadSide[], options: CrosscheckOptions, policy: Policy): Compared {
  const [a, b, third] = read as [ReadSide, ReadSide, ReadSide?],
    tolerance = readTolerance(options.tolerance);
  if (
    "chain" in a && "chain" in b && !third && options.policy === undefined && !options.waive?.length
  ) {
    return dualComparison(a, b, tolerance, flagsFor(options));
  }
  return reportComparison(
    read,
    policy,
    (options.tolerance === undefined ? "" : ` --tol ${spellNumber(tolerance)}`) + flagsFor(options),
  );
}

function effectivePolicy({ policy, tolerance, waive }: CrosscheckOptions): Policy {
  const file: Json | undefined = policy === undefined
    ? undefined
    : within("policy", () => parse(isInput(policy) ? policy : canonicalText(policy)));
  return readPolicy(file, tolerance === undefined ? undefined : readTolerance(tolerance), waive);
}

/** A refusal opens with `chain A`, as the Python package's do, unless the side is no chain. */
function readLabelled(side: PendingSide, label: string, given: SideGiven): ReadSide {
  try {
    return side.read(given);
  } catch (error) {
    throw placed(
      side.member ?? `${error instanceof BadToolFile ? "side" : "chain"} ${label}`,
      error,
    );
  }
}

/** The result, and the sides that were read on the way to it. */
export function compareSides(
  sides: PendingSide[],
  options: CrosscheckOptions,
): { result: Comparison; read: ReadSide[] } {
  const read: ReadSide[] = [];
  let culprit: PendingSide | undefined;
  try {
    if (sides.length < 2 || sides.length > LABELS.length) {
      throw new Refusal(
        `a comparison takes from two to ${LABELS.length} sides, not ${sides.length}`,
      );
    }
    const policy = effectivePolicy(options);
    const sharedContext = parseOptional("context", options.context),
      inputs = parseOptional("inputs", options.inputs);
    const contexts = [
      parseOptional("context A", options.contextA),
      parseOptional("context B", options.contextB),
    ];
    for (const [index, side] of sides.entries()) {
      const given = { context: contexts[index], sharedContext, inputs };
      culprit = side;
      read.push(readLabelled(side, LABELS[index]!, given));
    }
    const sharedUnused = sharedContext !== undefined && !read.some((side) => side.tookContext);
    for (const [index, side] of read.entries()) {
      if (side.tookContext || (contexts[index] === undefined && !sharedUnused)) continue;
      side.remarks.warnings.add(
        "It is already sealed or carries its own context, so the one given was not used.",
      );
    }
    culprit = sides[read.findIndex((side) => "chain" in side && side.measurements.breach)];
    return { result: judge(read, options, policy), read };
  } catch (error) {
    return { result: refused(error, culprit?.name), read };
  }
}

/** Compares `sides` as the receipt `stated` says they were, and refuses unless that gives it. */
export function recompute(
  sides: PendingSide[],
  stated: JsonObject,
  path: string,
): { result: Compared; read: ReadSide[] } {
  const { result, read } = compareSides(
    sides,
    stated.schema === POLICY_RECEIPT_SCHEMA
      ? { policy: asObject(stated.policy, `${path}.policy`) }
      : { tolerance: spellNumber(asNumber(stated.tolerance, `${path}.tolerance`)) },
  );
  if (result.verdict === "INVALID") throw new Refusal(result.reason, result.hint);
  mustEqual(stated, path, parse(result.text), "comparing the sides");
  return { result, read };
}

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
  return compareSides(...readArguments("crosscheck", args, false)).result;
}
