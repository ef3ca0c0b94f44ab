/** When each metric of a history changed. */
import { NEWEST } from "../../core/edition.ts";
import { badness, type LevelChange, searchHistory } from "../../core/history/changes.ts";
import type { Input } from "../../core/json/encoding.ts";
import { fileText } from "../../core/json/writer.ts";
import { checkOptions, flagsFor } from "../../core/parameters.ts";
import { PolicyRules } from "../../core/policy/rules.ts";
import { type Invalid, invalid } from "../../core/refusal.ts";
import type { Format } from "../../report/formats.ts";
import { historyReport } from "../../report/history.ts";
import { renderReport } from "../../report/render.ts";
import type { Report } from "../../report/sections.ts";
import { CROSSCHECK, termsOf } from "../crosscheck.ts";
import type { Operation } from "../operation.ts";
import { sourceOf } from "../read/source.ts";
import { finish, type Work } from "../work.ts";
import { openHistory } from "./open.ts";

/** Options for {@linkcode historyChanges}. */
export interface ChangesOptions {
  /** A policy, of which `include`, `ignore`, `directions` and `waive` count. */
  policy?: Input | object;
  /** Conditions that may differ within one series. */
  waive?: readonly string[];
}

/** What changed in a history that is intact. */
export interface HistoryChanges {
  /** Always true. */
  valid: true;
  /** The hash of the history's last receipt. */
  terminal: string;
  /** How many runs it has. */
  runs: number;
  /** The steps, worst first. */
  changes: LevelChange[];
  /** The slow changes that no single step shows, worst first. */
  drifts: LevelChange[];
  /** All that as a report. The HTML has a plot for each metric. */
  render(format: Format): string;
}

export type FoundChanges = HistoryChanges & { report(): Report };

export const HISTORY_CHANGES: Operation<ChangesOptions, FoundChanges | Invalid> = {
  name: "history changes",
  summary: "Find the steps in each metric of a history, worst first",
  operands: { history: "a history" },
  required: 1,
  parameters: {
    policy: {
      ...CROSSCHECK.parameters.policy,
      help: "what to include or ignore, and which way is better",
    },
    waive: {
      ...CROSSCHECK.parameters.waive,
      help: "keep runs in one series although this field differs",
    },
  },
  *run([source], options, admit): Work<FoundChanges | Invalid> {
    try {
      const rules = new PolicyRules(termsOf(options, NEWEST).policy, NEWEST);
      const { entries, terminal } = yield* openHistory(source!);
      const rounds = entries.reduce((sum, { values }) => sum + values.length, 0);
      admit?.({ rows: 0, patterns: 0, rounds, dual: false });
      const { searched, others } = searchHistory(entries, rules);
      const [changes = [], drifts = []] = (["steps", "drifts"] as const).map((list) =>
        searched.flatMap((series) => series[list]).sort((a, b) => badness(b) - badness(a))
      );
      const data = { terminal, runs: entries.length, changes, drifts };
      const flags = flagsFor(HISTORY_CHANGES.parameters, options),
        name = source!.name ?? "history.jsonl";
      const report = (): Report =>
        historyReport({ entries, searched, others, changes, drifts }, terminal, name, flags);
      const render = (format: Format): string =>
        format === "json" ? fileText(data) : renderReport(report(), format);
      return { valid: true, ...data, render, report };
    } catch (error) {
      return invalid(error);
    }
  },
};

/**
 * Verifies a history, and finds when each of its metrics changed.
 *
 * @example
 * ```ts
 * import { historyChanges, historyImport } from "@receipts/crosscheck";
 *
 * const history = historyImport(await Deno.readFile("examples/nights.synthetic.csv"));
 * const found = history.valid ? historyChanges(history.text) : history;
 * if (!found.valid) throw new Error(found.reason);
 * console.log(found.changes[0]?.range, found.render("markdown"));
 * ```
 */
export function historyChanges(
  history: Input,
  options: ChangesOptions = {},
): HistoryChanges | Invalid {
  checkOptions("historyChanges", options, HISTORY_CHANGES.parameters);
  return finish(HISTORY_CHANGES.run([sourceOf(history)], options));
}
