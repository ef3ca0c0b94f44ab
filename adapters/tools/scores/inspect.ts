/** An eval log of Inspect, as JSON. A lane is a task and one of its scorers. */
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { namedApart } from "../../../core/measure/names.ts";
import { describe } from "../../../core/measure/quantity.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { asObject, asText } from "../../../core/shape.ts";
import { summarise } from "../../../core/stats/noise.ts";
import { append, numbering } from "../timings/lanes.ts";
import { isAbsent, objects, onlyDocument, scalar } from "../timings/values.ts";
import type { Tool } from "../tool.ts";
import { settingsOf } from "./settings.ts";
import { numberOf, textOf } from "./shared.ts";

/** These say how the items vary, and not how good they are. */
const SPREAD = /(^|_)(stderr|std|var)\d*$/;
/** Correct, partial, incorrect, no answer, and the other words that Inspect takes for a number. */
const GRADES = new Map(
  Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, no: 0, true: 1, false: 0 }),
);
/** The settings of generation that change what a model answers. */
const GENERATION = [
  "temperature",
  "top_p",
  "top_k",
  "max_tokens",
  "reasoning_effort",
  "reasoning_tokens",
  "system_message",
];

function samplesOf(log: JsonObject): JsonObject[] {
  return [...objects(log.samples ?? [], "samples")].map(([sample]) => sample);
}

/** Inspect calls a run a success that was allowed to lose samples, and scores only the rest. */
function failureOf(log: JsonObject): string | undefined {
  if (log.status !== "success") return `its status is ${textOf(log.status) ?? "missing"}`;
  if (log.invalidated === true) return "some of its samples were invalidated";
  const errors = samplesOf(log).filter(({ error }) => !isAbsent(error)).length;
  if (errors > 0) return `${errors} of its samples ended in an error`;
  const total = numberOf(dig(log, "results", "total_samples"));
  const completed = numberOf(dig(log, "results", "completed_samples"));
  if (completed === 0) return "no sample completed";
  return completed < total ? `only ${completed} of ${total} samples completed` : undefined;
}

/** Each sample's score, as the mean of its epochs. */
function itemsOf(log: JsonObject, score: JsonObject): Map<string, number> {
  const epochs = new NameMap<number[]>();
  const name = scalar(score.name) ?? "";
  for (const sample of samplesOf(log)) {
    const value = dig(sample, "scores", scalar(score.scorer) ?? name, "value");
    const text = scalar(isObject(value) ? value[name] : value)?.toLowerCase() ?? "NaN";
    append(epochs, scalar(sample.id) ?? "", GRADES.get(text) ?? Number(text));
  }
  return new NameMap([...epochs].map(([id, scores]) => [id, summarise(scores).mean]));
}

function addScore(run: RunBuilder, lane: string, log: JsonObject, score: JsonObject): void {
  const metrics = asObject(score.metrics ?? {}, `the metrics of ${lane}`);
  const keys = Object.keys(metrics).filter((key) => !SPREAD.test(key));
  const unscored = numberOf(score.unscored_samples);
  if (unscored > 0) return run.fail(lane, `${unscored} of its samples could not be scored`);
  if (keys.length === 0) return run.fail(lane, "it has no metrics");
  const byItem = itemsOf(log, score);
  const { mean } = summarise([...byItem.values()]);
  for (const [key, { name, better }] of namedApart(keys)) {
    const value = numberOf(dig(metrics, key, "value"));
    const isMean = key === "accuracy" || key === "mean";
    // A mean is of whatever its scorer measures, which may be harm.
    const direction = key === "mean" ? describe(scalar(score.name) ?? "", "").better : better;
    // Another reducer or scale of grades gives another mean. Inspect's own figure then stands.
    const observed = isMean && Math.abs(mean - value) < 1e-9 ? { byItem } : {
      value,
      stderr: isMean ? numberOf(dig(metrics, "stderr", "value")) : undefined,
    };
    run.add(lane, name, { kind: "score", better: direction }, observed);
  }
}

function fieldsOf(log: JsonObject, score: JsonObject): Record<string, string | undefined> {
  const spec = (...path: string[]): Json | undefined => dig(log, "eval", ...path);
  const ids = spec("dataset", "sample_ids");
  return {
    model: textOf(spec("model")),
    dataset: textOf(spec("dataset", "name")),
    dataset_size: textOf(spec("dataset", "samples")),
    samples: textOf(dig(log, "results", "total_samples")),
    sample_ids: Array.isArray(ids)
      ? settingsOf(ids.map((id) => scalar(id) ?? "").sort())
      : undefined,
    epochs: textOf(spec("config", "epochs")),
    task_version: textOf(spec("task_version")),
    task_args: settingsOf(spec("task_args")),
    scorer_args: settingsOf(score.params),
    ...Object.fromEntries(GENERATION.map((key) => [
      `generation.${key}`,
      settingsOf(dig(log, "plan", "config", key) ?? spec("model_generate_config", key) ?? null),
    ])),
  };
}

export const inspect: Tool = {
  name: "inspect",
  since: 3,
  documentPerRun: true,
  detect: ({ values: [first] }) =>
    dig(first, "eval", "task") !== undefined && dig(first, "eval", "model") !== undefined &&
    dig(first, "status") !== undefined,
  read(file, run) {
    const log = onlyDocument(file);
    const task = asText(dig(log, "eval", "task"), "eval.task");
    const scores = [...objects(dig(log, "results", "scores") ?? [], "results.scores")];
    const failure = failureOf(log);
    if (scores.length === 0) return run.fail(task, failure ?? "it has no scores");
    const numbered = numbering();
    for (const [score, at] of scores) {
      const reducer = textOf(score.reducer)?.replace(/^mean$/, "");
      const parts = [task, asText(score.name, `${at}.name`), reducer];
      const lane = numbered(parts.filter(Boolean).join("/"));
      if (failure === undefined) addScore(run, lane, log, score);
      else run.fail(lane, failure);
      for (const [name, value] of Object.entries(fieldsOf(log, score))) {
        run.field(name, value, "score", lane);
      }
      // The solver is most often the very thing under test.
      run.declare("solver", settingsOf(dig(log, "plan", "steps")), lane);
    }
  },
};
