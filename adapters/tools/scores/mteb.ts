/** MTEB's file for one task: `scores` by split and subset, or before 1.11 the splits themselves. */
import type { Edition } from "../../../core/edition.ts";
import { isNumber, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import { namedApart } from "../../../core/measure/names.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { Refusal } from "../../../core/refusal.ts";
import { asObject, asText } from "../../../core/shape.ts";
import type { Tool } from "../tool.ts";
import { scoreOf, setOf, textOf } from "./shared.ts";

type Scored = [split: string, subset: string, scores: JsonObject];

/** `main_score`, and what it stands for in the common task types, since older files lack it. */
const HEADLINE = /^(main_score|ndcg@10|acc|f1|v_measure|cosine_spearman|max_ap|map)$/;
/** Objects that group a subset's scores by similarity function. */
const GROUP = /^(cos_sim|cosine|euclidean|manhattan|dot|max|similarity)$/;
const NOT_A_SCORE = /^(evaluation_time|v_measures|hf_subset|languages|mteb_version)$|_std(err)?$/;

function* current(scores: JsonObject): Generator<Scored> {
  for (const [split, subsets] of Object.entries(scores)) {
    const entries = Array.isArray(subsets) ? subsets : [];
    if (entries.length === 0) yield [split, "default", {}];
    for (const entry of entries) {
      const subset = isObject(entry) ? entry : {};
      yield [split, textOf(subset.hf_subset) ?? "default", subset];
    }
  }
}

function* historic(file: JsonObject, edition: Edition): Generator<Scored> {
  for (const [split, scores] of Object.entries(file)) {
    if (!isObject(scores)) continue;
    const subsets = Object.keys(scores).filter((key) =>
      isObject(scores[key]) && !GROUP.test(key) && key !== "v_measures"
    );
    for (const subset of subsets) yield [split, subset, scores[subset] as JsonObject];
    const rest = { ...scores };
    for (const subset of subsets) delete rest[subset];
    if (subsets.length === 0 || flatten(rest, edition).size > 0) yield [split, "default", rest];
  }
}

/** The scores by name, with `cos_sim: {spearman}` as `cosine_spearman`. */
function flatten(scores: JsonObject, edition: Edition, prefix = ""): Map<string, number> {
  const flat = new Map<string, number>();
  for (const [key, value] of Object.entries(scores)) {
    if (NOT_A_SCORE.test(key) && !key.startsWith("nauc_")) continue;
    const name = prefix + key.replace(/^cos_sim/, "cosine");
    if (isObject(value) && prefix === "" && GROUP.test(key)) {
      for (const entry of flatten(value, edition, `${name}_`)) flat.set(...entry);
    } else if (isNumber(value) || value === null || typeof value === "string") {
      flat.set(name, scoreOf(value, edition));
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

/** What is in a subset besides its scores. */
function remarkOn(lane: string, scores: JsonObject, run: RunBuilder): void {
  const { languages, scores_per_experiment: experiments } = scores;
  if (Array.isArray(languages)) {
    run.declare("languages", setOf(languages.map((one) => textOf(one) ?? "")), lane);
  }
  if (Array.isArray(experiments)) run.declare("experiments", `${experiments.length}`, lane);
  for (const [key, value] of Object.entries(scores)) {
    if (!isObject(value) || GROUP.test(key) || NOT_A_SCORE.test(key)) continue;
    run.remarks.notes.add(`The scores nested under ${key} are not read.`);
  }
}

function addTask(file: JsonObject, run: RunBuilder): void {
  const old = file.mteb_dataset_name !== undefined, key = old ? "mteb_dataset_name" : "task_name";
  const task = asText(file[key], key), revision = textOf(file.dataset_revision);
  const dataset = revision?.endsWith("not available") ? undefined : revision;
  const scored = [...old ? historic(file, run.edition) : current(asObject(file.scores, "scores"))];
  if (scored.length === 0) run.since(2)?.fail(task, "it has no scores");
  for (const [split, subset, scores] of scored) {
    const lane = `${task}/${split}${subset === "default" ? "" : `/${subset}`}`;
    addScores(lane, flatten(scores, run.edition), run);
    run.field("dataset", dataset, "score", lane);
    run.declare("mteb_version", textOf(scores.mteb_version ?? file.mteb_version), lane);
    remarkOn(lane, scores, run);
  }
}

function isTask(file: Json): file is JsonObject {
  return isObject(file) &&
    (file.mteb_dataset_name !== undefined ||
      (file.task_name !== undefined && isObject(file.scores)));
}

/** The `model_meta.json` that MTEB writes beside a model's tasks. */
function isModel(file: Json): file is JsonObject {
  return isObject(file) &&
    ["name", "revision", "release_date"].every((key) => file[key] !== undefined);
}

function modelOf(meta: JsonObject): string[] {
  const [name, revision] = [meta.name, meta.revision].map(textOf)
    .map((part) => /^no_\w+_available/.test(part ?? "") ? undefined : part);
  return name === undefined ? [] : [revision === undefined ? name : `${name} ${revision}`];
}

export const mteb: Tool = {
  name: "mteb",
  detect: ({ values }) =>
    values.length > 0 && values.every((file) => isTask(file) || isModel(file)),
  read({ values }, run) {
    const tasks = values.filter(isTask), models = new Set(values.filter(isModel).flatMap(modelOf));
    if (tasks.length === 0) {
      throw new Refusal(
        "it describes a model, and holds no scores",
        "Join it with the tasks' files, as in cat FOLDER/*.json, and give the result.",
      );
    }
    run.field("model", setOf([...models]), "score");
    for (const file of tasks) addTask(file, run);
  },
};
