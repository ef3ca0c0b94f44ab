/** One run as an entry of a history: any file that can be compared, or a bundle. */
import { NEWEST } from "../../core/edition.ts";
import { runOfSide } from "../../core/history/baseline.ts";
import { type HistoryEntry, readingsOf } from "../../core/history/entry.ts";
import { isoTime } from "../../core/history/time.ts";
import type { Input } from "../../core/json/encoding.ts";
import { emptyRun } from "../../core/measure/run.ts";
import type { AnySide } from "../../core/measure/side.ts";
import { checkOptions, NOT_BLANK, type ParametersOf } from "../../core/parameters.ts";
import { askedOf } from "../../core/policy/rules.ts";
import { attempt, type Invalid, Refusal } from "../../core/refusal.ts";
import { CROSSCHECK, type CrosscheckOptions, termsOf } from "../crosscheck.ts";
import { classify } from "../read/classify.ts";
import { EvidenceReader } from "../read/evidence.ts";
import { parseOptional } from "../read/given.ts";
import { readSide } from "../read/side.ts";
import { type Source, sourceOf } from "../read/source.ts";
import { openDocument } from "../stored.ts";
import { finish } from "../work.ts";
import { type Extended, extendHistory, type ExtendOptions } from "./extend.ts";

/** Options for {@linkcode historyAdd}. */
export interface AddOptions
  extends ExtendOptions, Pick<CrosscheckOptions, "as" | "context" | "inputs" | "policy"> {
  /** The commit that was measured. By default, the one that the file names, if any. */
  commit?: string;
  /** When, as in `2026-01-31T23:59Z`. A run without a time comes after the one before it. */
  time?: string;
}

const { as, context, inputs, policy } = CROSSCHECK.parameters;

export const ADD_PARAMETERS: ParametersOf<AddOptions> = {
  history: { kind: "document", help: "the history to extend" },
  commit: {
    kind: "text",
    value: "REV",
    accepts: NOT_BLANK,
    help: "the commit that was measured; by default the file's own, or else HEAD",
  },
  time: { kind: "text", value: "TIME", help: "when, as in 2026-01-31T23:59Z; now by default" },
  newMetrics: { kind: "switch", help: "take it although the history has none of its metrics" },
  ...{ as, context, inputs },
  policy: {
    ...policy,
    help: "how to read it: a table's columns, and exit codes that are intended",
  },
};

/** The side's numbers, and the commit that it names. A recording of `replay` has neither. */
function entryOfSide(side: AnySide | undefined): Omit<HistoryEntry, "source"> {
  if (side === undefined || side.kind === "replay") {
    return { producer: side?.producer ?? "review", ...readingsOf(emptyRun()) };
  }
  if (side.kind === "history") {
    throw new Refusal(
      "it is a history, and not one run",
      "The history comes first, and then the file.",
    );
  }
  if (side.kind === "chain" && side.measurements.breach) throw side.measurements.breach;
  const run = runOfSide(side, NEWEST);
  return { producer: side.producer, commit: run.commit, ...readingsOf(run) };
}

/** A bundle gives its verdict, and the numbers of its last side. */
function entryOfBundle(source: Source): HistoryEntry | undefined {
  const found = attempt(() => classify(finish(new EvidenceReader().read(source))));
  if (!("is" in found) || found.is !== "document" || found.kind.is !== "bundle") return undefined;
  const { hash, result: { verdict, passed }, sides } = openDocument(found.kind, found.document);
  return { ...entryOfSide(sides?.at(-1)), source: hash, bundle: { verdict, passed, hash } };
}

/** The entry for `source`, which is read more than once, and what a reader should know of it. */
export function entryOf(
  source: Source,
  options: AddOptions,
): { entry: HistoryEntry; warnings: string[] } {
  let entry = entryOfBundle(source), warnings: string[] = [];
  if (entry === undefined) {
    const side = finish(readSide(source, {
      edition: NEWEST,
      as: options.as,
      asked: askedOf(termsOf({ policy: options.policy }, NEWEST).policy, "B"),
      context: parseOptional("context", options.context),
      inputs: parseOptional("inputs", options.inputs),
    }));
    [entry, warnings] = [{ ...entryOfSide(side), source: side.hash }, [...side.remarks.warnings]];
    if (entry.metrics.length + entry.failures.length === 0) {
      throw new Refusal("it holds no measurements");
    }
  }
  const time = options.time === undefined ? undefined : isoTime(options.time);
  return { entry: { ...entry, commit: options.commit?.trim() || entry.commit, time }, warnings };
}

/**
 * Adds one run to a history, or starts one. The run is any file that can be compared, or a bundle.
 *
 * @example
 * ```ts
 * import { historyAdd } from "@receipts/crosscheck";
 *
 * const first = historyAdd(await Deno.readFile("examples/old.synthetic.csv"), { commit: "v1" });
 * if (!first.valid) throw new Error(first.reason);
 * const run = await Deno.readFile("examples/new.synthetic.csv");
 * console.log(historyAdd(run, { history: first.text, commit: "v2" }));
 * ```
 */
export function historyAdd(run: Input, options: AddOptions = {}): Extended | Invalid {
  checkOptions("historyAdd", options, ADD_PARAMETERS);
  return attempt(() => extendHistory([entryOf(sourceOf(run), options).entry], options));
}
