/** MTEB's file for one task: `scores` by split and subset, or before 1.11 the splits themselves. */
import { isNumber, isObject, type JsonObject, without } from "../../../core/json/value.ts";
import { asArray, asObject, asText } from "../../../core/shape.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import type { Tool } from "../tool.ts";
import { namedApart } from "../../../core/measure/names.ts";
import { numberOf, textOf } from "./shared.ts";

type Scored = [split: string, subset: string, scores: JsonObject];

/** `main_score`, and what it stands for in the common task types, since older files lack it. */
const HEADLINE = /^(main_score|ndcg@10|acc|f1|v_measure|cosine_spearman|max_ap|map)$/;
/** Objects that group a subset's scores by similarity function. */
const GROUP = /^(cos_sim|cosine|euclidean|manhattan|dot|max|similarity)$/;
const NOT_A_SCORE = /^(evaluation_time|v_measures|hf_subset|languages|mteb_version)$|_std(err)?$/;

function* current(scores: JsonObject): Generator<Scored> {
  for (const [split, subsets] of Object.entries(scores)) {
    const entries = asArray(subsets, `scores.${split}`);
    if (entries.length === 0) yield [split, "default", {}];
    for (const [index, entry] of entries.entries()) {
      const subset = asObject(entry, `scores.${split}[${index}]`);
      yield [split, textOf(subset.hf_subset) ?? "default", subset];
    }
  }
}

function* historic(file: JsonObject): Generator<Scored> {
  for (const [split, scores] of Object.entries(file)) {
    if (!isObject(scores)) continue;
    const subsets = Object.keys(scores).filter((key) =>
      isObject(scores[key]) && !GROUP.test(key) && key !== "v_measures"
    );
    for (const subset of subsets) yield [split, subset, scores[subset] as JsonObject];
    const rest = without(scores);
    for (const subset of subsets) delete rest[subset];
    if (subsets.length === 0 || flatten(rest).size > 0) yield [split, "default", rest];
  }
}

/** The scores by name, with `cos_sim: {spearman}` as `cosine_spearman`. */
function flatten(scores: JsonObject, prefix = ""): Map<string, number> {
  const flat = new Map<string, number>();
  for (const [key, value] of Object.entries(scores)) {
    if (NOT_A_SCORE.test(key) && !key.startsWith("nauc_")) continue;
    const name = prefix + key.replace(/^cos_sim/, "cosine");
    if (isObject(value) && prefix === "" && GROUP.test(key)) {
      for (const entry of flatten(value, `${name}_`)) flat.set(...entry);
    } else if (isNumber(value) || value === null || typeof value === "string") {
      flat.set(name, numberOf(value));
    }
  }
  return flat;
}

function addScores(lane: string, scores: Map<string, number>, run: RunBuilder): void {
  if (scores.size === 0) return run.fail(lane, "it has no scores");
  const names = namedApart([...scores.keys()]);
  const anyMain = [...names.values()].some(({ name }) => HEADLINE.test(name));
  for (const [written, { name, better }] of names) {
    run.add(lane, name, {
      kind: "score",
      better: better ?? (name.endsWith("threshold") ? undefined : "higher"),
      headline: anyMain ? HEADLINE.test(name) : !name.startsWith("nauc_"),
    }, { value: scores.get(written)! });
  }
}

export const mteb: Tool = {
  name: "mteb",
  detect: ({ values }) =>
    values.length > 0 &&
    values.every((file) =>
      isObject(file) &&
      (file.mteb_dataset_name !== undefined ||
        (file.task_name !== undefined && isObject(file.scores)))
    ),
  read({ values }, run) {
    run.field("model", undefined, "score");
    for (const file of values as JsonObject[]) {
      const old = file.mteb_dataset_name !== undefined,
        key = old ? "mteb_dataset_name" : "task_name";
      const task = asText(file[key], key), revision = textOf(file.dataset_revision);
      const dataset = revision?.endsWith("not available") ? undefined : revision;
      const scored = old ? historic(file) : current(asObject(file.scores, "scores"));
      for (const [split, subset, scores] of scored) {
        const lane = `${task}/${split}${subset === "default" ? "" : `/${subset}`}`;
        addScores(lane, flatten(scores), run);
        run.field("dataset", dataset, "score", lane);
      }
    }
  },
};
