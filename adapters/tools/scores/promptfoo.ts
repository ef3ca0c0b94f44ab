/** `promptfoo eval -o FILE`, as JSON or JSON Lines. A lane is a provider and a prompt. */
import { sortByCodePoint } from "../../../core/json/string.ts";
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { mustBe } from "../../../core/shape.ts";
import { append, numbering } from "../timings/lanes.ts";
import { isAbsent, objects, onlyDocument, scalar } from "../timings/values.ts";
import { cost } from "../timings/vocabulary.ts";
import type { Tool } from "../tool.ts";
import { settingsOf } from "./settings.ts";
import { numberOf, textOf } from "./shared.ts";

/** The `failureReason` of a call that gave no answer, as opposed to a wrong one. */
const ERROR = 2;

function isResult(row: Json | undefined): boolean {
  return typeof dig(row, "success") === "boolean" && isObject(dig(row, "provider")) &&
    (dig(row, "promptIdx") ?? dig(row, "prompt")) !== undefined;
}

/** The output file wraps the summary that the library returns. */
function summaryIn(file: Json | undefined): Json | undefined {
  const inner = dig(file, "results");
  return isObject(inner) ? inner : file;
}

function listIn(value: Json | undefined, ...path: string[]): Json[] {
  const list = dig(value, ...path);
  return Array.isArray(list) ? list : [];
}

/** A wrong answer has an `error` too: the reason that its assertion gave. */
function isError(row: JsonObject): boolean {
  const { failureReason, error, gradingResult } = row;
  const grades = [gradingResult, ...listIn(gradingResult, "componentResults")];
  if (grades.some((grade) => dig(grade, "metadata", "graderError") === true)) return true;
  if (!isAbsent(failureReason)) return numberOf(failureReason) === ERROR;
  return !isAbsent(error) && isAbsent(gradingResult);
}

/** What a test asks and expects, without the variables that promptfoo adds as it runs. */
function testOf(row: JsonObject): string | undefined {
  const vars = dig(row, "testCase", "vars") ?? row.vars;
  if (!isObject(vars)) return undefined;
  return settingsOf([
    Object.fromEntries(Object.entries(vars).filter(([name]) => !/^(_|sessionId$)/.test(name))),
    listIn(row, "testCase", "assert")
      .map((assertion) => ["type", "value", "threshold"].map((key) => dig(assertion, key) ?? null)),
  ]);
}

function addLane(run: RunBuilder, lane: string, rows: JsonObject[]): void {
  const errors = rows.filter(isError).length;
  if (errors > 0) return run.fail(lane, `${errors} of ${rows.length} tests ended in an error`);
  const numbered = numbering();
  const passes = new NameMap<number>();
  const scores = new NameMap<number>();
  const named = new NameMap<number[]>();
  for (const [index, row] of rows.entries()) {
    const id = numbered(`test ${scalar(row.testIdx) ?? index}`);
    passes.set(id, Number(row.success));
    scores.set(id, numberOf(row.score));
    for (const [name, score] of Object.entries(isObject(row.namedScores) ? row.namedScores : {})) {
      append(named, name, numberOf(score));
    }
  }
  run.add(lane, "pass_rate", { kind: "score", better: "higher" }, { byItem: passes });
  run.add(lane, "score", { kind: "score", better: "higher" }, { byItem: scores });
  for (const [name, all] of named) {
    const value = all.reduce((sum, score) => sum + score) / all.length;
    const quantity = { kind: "score", better: "higher", headline: false } as const;
    run.add(lane, `score.${name}`, quantity, { value, items: all.length });
  }
  const latencies = rows.map(({ latencyMs }) => numberOf(latencyMs));
  if (latencies.every(Number.isFinite) && !rows.some((row) => dig(row, "response", "cached"))) {
    run.add(lane, "time", cost("ms"), { samples: latencies });
  }
  const tests = rows.flatMap((row) => testOf(row) ?? []);
  run.field(
    "dataset",
    tests.length > 0 ? settingsOf(sortByCodePoint(tests)) : undefined,
    "all",
    lane,
  );
  run.field("model", textOf(dig(rows[0], "provider", "id")), "all", lane);
}

function addResults(run: RunBuilder, results: Json[], prompts: Json[]): void {
  const columns = new NameMap<JsonObject[]>();
  for (const [row, at] of objects(results, "results")) {
    if (typeof row.success !== "boolean") mustBe("true or false", row.success, `${at}.success`);
    const key = [dig(row, "provider", "id"), row.promptIdx ?? dig(row, "prompt", "label")];
    append(columns, key.map(scalar).join("\n"), row);
  }
  const indexOf = ([row]: JsonObject[]): number => numberOf(row!.promptIdx);
  const positions = new NameMap<number>();
  const numbered = numbering();
  // Results are listed as they finish, so their order is not that of the prompts.
  for (const rows of [...columns.values()].sort((a, b) => indexOf(a) - indexOf(b) || 0)) {
    const [provider = "provider"] = ["label", "id"]
      .flatMap((key) => textOf(dig(rows[0], "provider", key)) ?? []);
    const position = (positions.get(provider) ?? 0) + 1;
    positions.set(provider, position);
    const label = textOf(dig(prompts[indexOf(rows)], "label"));
    const template = textOf(dig(prompts[indexOf(rows)], "raw"));
    // By default a label holds the prompt's text, and an edited prompt must still meet the old one.
    const isOwnLabel = label && template && !label.includes(template.trim().slice(0, 40));
    const lane = numbered(`${provider} / ${isOwnLabel ? label : `prompt ${position}`}`);
    addLane(run, lane, rows);
    run.declare("prompt", template && settingsOf(template), lane);
  }
}

export const promptfoo: Tool = {
  name: "promptfoo",
  since: 3,
  documentPerRun: true,
  detect: ({ values: [first] }) =>
    isResult(listIn(summaryIn(first), "results")[0]) ||
    (dig(first, "evalId") !== undefined && dig(first, "results", "stats") !== undefined),
  read(file, run) {
    const summary = summaryIn(onlyDocument(file));
    const results = listIn(summary, "results");
    const stated = (key: string): number => numberOf(dig(summary, "stats", key)) || 0;
    const total = stated("successes") + stated("failures") + stated("errors");
    addResults(run, results, listIn(summary, "prompts"));
    if (total > results.length) run.failRun(`it lists only ${results.length} of ${total} results`);
    else if (stated("errors") > 0 && !(results as JsonObject[]).some(isError)) {
      run.failRun(`${stated("errors")} of ${total} tests ended in an error`);
    }
  },
};

export const promptfooLines: Tool = {
  name: "promptfoo-jsonl",
  since: 3,
  detect: ({ values: [first] }) => isResult(first),
  read: ({ values }, run) => addResults(run, values, []),
};
