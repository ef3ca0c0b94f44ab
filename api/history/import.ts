/** The runs that another tool has kept, as entries of a history. */
import { runOfAsvFile } from "../../adapters/history/asv_results.ts";
import { runsOfTable } from "../../adapters/history/commit_table.ts";
import { runsOfDataJs } from "../../adapters/history/data_js.ts";
import type { PastRun } from "../../adapters/history/past_run.ts";
import { decodeText } from "../../adapters/tools/parse.ts";
import { NEWEST } from "../../core/edition.ts";
import { type HistoryEntry, readingsOf } from "../../core/history/entry.ts";
import { inOrder } from "../../core/history/series.ts";
import { isoTime } from "../../core/history/time.ts";
import { type Input, toUtf8 } from "../../core/json/encoding.ts";
import { sortByCodePoint } from "../../core/json/string.ts";
import { checkOptions, type ParametersOf } from "../../core/parameters.ts";
import { askedOf } from "../../core/policy/rules.ts";
import { attempt, type Invalid, Refusal, within } from "../../core/refusal.ts";
import { type CrosscheckOptions, termsOf } from "../crosscheck.ts";
import { readWhole, type Source, sourceOf } from "../read/source.ts";
import { finish } from "../work.ts";
import { ADD_PARAMETERS } from "./add.ts";
import { type Extended, extendHistory, type ExtendOptions } from "./extend.ts";

/** Options for {@linkcode historyImport}. */
export interface ImportOptions extends ExtendOptions, Pick<CrosscheckOptions, "policy"> {}

const { history, newMetrics, policy } = ADD_PARAMETERS;

export const IMPORT_PARAMETERS: ParametersOf<ImportOptions> = { history, newMetrics, policy };

function entryOfPast({ run, time, ...rest }: PastRun): HistoryEntry {
  return { ...rest, time: time === undefined ? undefined : isoTime(time), ...readingsOf(run) };
}

function entriesIn(source: Source, options: ImportOptions): HistoryEntry[] {
  const { folder } = source, textOf = (bytes: Uint8Array): string => decodeText(toUtf8(bytes));
  if (folder !== undefined) {
    return sortByCodePoint(folder.paths()).filter((path) => path.endsWith(".json")).flatMap((
      path,
    ) =>
      within(path, () => [runOfAsvFile(textOf(folder.read(path))) ?? []].flat().map(entryOfPast))
    );
  }
  const text = textOf(finish(readWhole(source)));
  const asked = askedOf(termsOf({ policy: options.policy }, NEWEST).policy, "B");
  return (runsOfDataJs(text) ?? runsOfTable(text, asked) ?? []).map(entryOfPast);
}

/** Oldest first. */
export function importedEntries(source: Source, options: ImportOptions): HistoryEntry[] {
  const entries = entriesIn(source, options);
  if (entries.length > 0) return inOrder(entries).map((run) => entries[run]!);
  throw new Refusal(
    "it holds no past runs",
    "Give github-action-benchmark's data.js, asv's results folder, or a table with a commit column. For one run, use history add.",
  );
}

/**
 * Adds the runs in github-action-benchmark's `data.js`, or in a table with a commit column, to a
 * history. Those that it already has are left out.
 *
 * @example
 * ```ts
 * import { historyImport } from "@receipts/crosscheck";
 *
 * const history = historyImport(await Deno.readFile("examples/nights.synthetic.csv"));
 * console.log(history.valid ? history.runs : history.reason);
 * ```
 */
export function historyImport(source: Input, options: ImportOptions = {}): Extended | Invalid {
  checkOptions("historyImport", options, IMPORT_PARAMETERS);
  return attempt(() => extendHistory(importedEntries(sourceOf(source), options), options));
}
