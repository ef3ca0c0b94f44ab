/** lm-evaluation-harness's results: `acc` before 0.4, and `acc,FILTER` since. */
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { namedApart } from "../../../core/measure/names.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { asObject } from "../../../core/shape.ts";
import type { Tool } from "../tool.ts";
import { Groups } from "./lm_eval_groups.ts";
import { identifyRun, identifyTask, modelOf } from "./lm_eval_identity.ts";
import { digestOf, numberOf, scoreOf, setOfSorted, textOf } from "./shared.ts";

const NOT_A_SCORE = /^(\s*|alias|name|samples|sample_len|sample_count)$|_stderr$/;

function splitKey(key: string): [metric: string, filter: string] {
  const comma = key.indexOf(",");
  return comma < 0 ? [key, ""] : [key.slice(0, comma), key.slice(comma)];
}

function limitOf(file: JsonObject, task: string): string | undefined {
  const [all, used] = ["original", "effective"].map((key) =>
    numberOf(dig(file, "n-samples", task, key))
  ) as [number, number];
  if (used <= all) return used < all ? String(used) : "none";
  const limit = dig(file, "config", "limit");
  return limit === null ? "none" : textOf(limit);
}

function taskFields(file: JsonObject, task: string): Record<string, string | undefined> {
  const config = dig(file, "configs", task), version = textOf(dig(file, "versions", task));
  const setting = (key: string): string | undefined => textOf(dig(config, key));
  const path = setting("dataset_path");
  const split = setting("test_split") ?? setting("validation_split");
  return {
    dataset: path && [path, setting("dataset_name"), split].filter(Boolean).join(" "),
    task_version: version === "Yaml" ? undefined : version?.replace(/^(\d+)\.0$/, "$1"),
    few_shot: textOf(dig(file, "n-shot", task)) ?? setting("num_fewshot") ??
      textOf(dig(file, "config", "num_fewshot")),
    limit: limitOf(file, task),
  };
}

function addTask(file: JsonObject, task: string, groups: Groups, run: RunBuilder): void {
  const scores = dig(file, "results", task);
  if (!isObject(scores)) return run.fail(task, "it has no scores");
  const keys = Object.keys(scores).filter((key) => !NOT_A_SCORE.test(splitKey(key)[0]));
  const isGroup = groups.hasSubtasks(task);
  if (keys.length === 0) {
    // A group without an aggregate is only a heading.
    const isTask = dig(file, "configs", task) !== undefined || scores.alias === undefined;
    if (!isGroup && isTask) run.fail(task, "it has no scores");
    return;
  }
  const items = [
    dig(file, "n-samples", task, "effective"),
    scores.sample_len,
    scores.samples,
    isGroup ? undefined : dig(file, "config", "limit"),
  ].map(numberOf).find(Number.isInteger);
  if (items === 0) return run.fail(task, "no item was scored");
  const names = namedApart([...new Set(keys.map((key) => splitKey(key)[0]))]);
  for (const key of keys) {
    const [metric, filter] = splitKey(key), { name, better } = names.get(metric)!;
    if (metric === "bypass") return run.fail(task, "it was run with --predict_only");
    const higher = dig(file, "higher_is_better", task, metric);
    const direction = typeof higher === "boolean" ? (higher ? "higher" : "lower") : better;
    run.add(task, filter === ",none" ? name : name + filter, { kind: "score", better: direction }, {
      value: scoreOf(scores[key], run.edition),
      stderr: scoreOf(scores[`${metric}_stderr${filter}`], run.edition),
      items,
    });
  }
  for (const [name, value] of Object.entries(taskFields(file, task))) {
    run.field(name, value, "score", task);
  }
  if (run.edition >= 2) identifyTask(file, task, run);
  if (isGroup) run.field("subtasks", setOfSorted(groups.subtasks(task)), "score", task);
}

function isResults(file: Json | undefined): boolean {
  if (!isObject(file) || !isObject(file.results) || file.context !== undefined) return false;
  return isObject(file.versions) || dig(file, "config", "model_args") !== undefined ||
    Object.values(file.results).some((scores) =>
      isObject(scores) && Object.keys(scores).some((key) => /,none$|_stderr(,|$)/.test(key))
    );
}

export const lmEval: Tool = {
  name: "lm-eval",
  documentPerRun: true,
  detect: ({ values }) => values.length === 1 && isResults(values[0]),
  read({ values }, run) {
    const file = values[0] as JsonObject, groups = new Groups(file.group_subtasks, run.edition);
    run.field("model", modelOf(file.config), "score");
    for (const key of ["chat_template", "system_instruction"]) {
      const prompt = file[key], text = textOf(prompt);
      if (prompt === undefined) continue;
      run.field(key, text === undefined ? "none" : digestOf(text), "score");
    }
    if (run.edition >= 2) identifyRun(file, run);
    const results = asObject(file.results, "results");
    for (const task of Object.keys(results)) addTask(file, task, groups, run);
    for (const task of Object.keys(isObject(file.configs) ? file.configs : {})) {
      if (results[task] === undefined) {
        run.since(2)?.fail(task, "it is configured, but has no scores");
      }
    }
  },
};
