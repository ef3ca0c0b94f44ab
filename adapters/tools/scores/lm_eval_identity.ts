/**
 * What identifies an lm-evaluation-harness experiment: weights, data and prompt. Each is a field
 * only where the file states it, since back ends and versions state different things.
 */
import { sortedKeys } from "../../../core/json/string.ts";
import { dig, isObject, type Json, type JsonObject } from "../../../core/json/value.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { digestOf, numberOf, textOf } from "./shared.ts";

type Field = Json | undefined;

/** The parts of a prompt, each with the value that it has if it is left out. */
const PROMPT: Record<string, Json> = {
  description: "",
  doc_to_text: null,
  doc_to_target: null,
  doc_to_choice: null,
  gen_prefix: null,
  target_delimiter: " ",
  fewshot_delimiter: "\n\n",
};
/** Arguments that say how to fetch the data, and not which data. */
const FETCHING = /^(trust_remote_code|token|use_auth_token|cache_dir|download_mode|num_proc)$/;
/** A warning goes to logs and pull requests, so what may hold a credential is never declared. */
const SECRET = /token$|key|secret|auth|password|header|url/i;
/** The arguments by which the back ends name their model. */
const MODEL_KEYS = ["pretrained", "model", "model_name", "engine", "model_path", "path"];
const VARIANT_KEYS = ["revision", "subfolder", "peft", "delta", "gguf_file", "lora_local_path"];
const SETTINGS = [
  "model",
  "model_dtype",
  "batch_size",
  "device",
  "random_seed",
  "numpy_seed",
  "torch_seed",
];
/** How answers are scored. The harness writes these out differently from version to version. */
const SCORING = ["process_docs", "process_results", "filter_list", "metric_list", "fewshot_config"];

/** `model_args`, which is an object or `a=1,b=2`. */
function argumentsOf(config: Field): Field {
  const given = dig(config, "model_args");
  return typeof given !== "string" ? given : Object.fromEntries(
    given.split(",").map((pair) => pair.split(/=(.*)/s, 2).map((part) => part.trim())),
  );
}

/** `config.model` is mostly the back end, and `model_name` may be random, so the arguments decide. */
export function modelOf(config: Field): string | undefined {
  const args = argumentsOf(config), backEnd = textOf(dig(config, "model"));
  const name = MODEL_KEYS.map((key) => textOf(dig(args, key))).find(Boolean) ??
    textOf(dig(config, "model_name")) ??
    (backEnd === "dummy" || backEnd?.includes("/") ? backEnd : undefined);
  const variants = VARIANT_KEYS.flatMap((key) => {
    const value = textOf(dig(args, key));
    return value === undefined || (key === "revision" && value === "main") ? [] : `${key}=${value}`;
  });
  return name && [name, ...variants].join(" ");
}

/** One spelling for equal values: members in order, `0.0` as `0`, and no function's address. */
function spelled(value: Field): string {
  if (Array.isArray(value)) return `[${value.map(spelled).join(", ")}]`;
  if (isObject(value)) {
    const stated = sortedKeys(value).filter((key) => value[key] !== null);
    return `{${stated.map((key) => `${key}: ${spelled(value[key])}`).join(", ")}}`;
  }
  if (typeof value !== "string") return textOf(value) ?? String(value ?? null);
  return JSON.stringify(value.replace(/ at 0x[0-9a-f]+>/gi, ">"));
}

function shortened(value: Field): string | undefined {
  if (value === undefined || value === null) return undefined;
  const text = spelled(value);
  return text.length <= 80 ? text : digestOf(text);
}

function state(run: RunBuilder, fields: Record<string, string | undefined>, task?: string): void {
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined) run.field(name, value, "score", task);
  }
}

export function identifyRun(file: JsonObject, run: RunBuilder): void {
  const setting = (key: string): string | undefined => textOf(dig(file, "config", key));
  const parameters = setting("model_num_parameters"), args = argumentsOf(file.config);
  state(run, {
    model_sha: setting("model_sha"),
    peft_sha: setting("peft_sha"),
    delta_sha: setting("delta_sha"),
    model_num_parameters: parameters === "-1" ? undefined : parameters,
  });
  for (const key of SETTINGS) run.declare(`config.${key}`, setting(key));
  for (const key of ["lm_eval_version", "transformers_version", "max_length"]) {
    run.declare(key, textOf(file[key]));
  }
  for (const [key, value] of Object.entries(isObject(args) ? args : {})) {
    if (SECRET.test(key) || MODEL_KEYS.includes(key) || VARIANT_KEYS.includes(key)) continue;
    // As a string the arguments say `True`, and as an object `true`.
    const text = typeof value === "boolean" ? (value ? "True" : "False") : textOf(value);
    run.declare(`model_args.${key}`, text);
  }
}

function datasetArguments(config: JsonObject): string | undefined {
  if (config.dataset_path === undefined) return undefined;
  const given = isObject(config.dataset_kwargs) ? Object.entries(config.dataset_kwargs) : [];
  const telling = given.filter(([key, value]) => value !== null && !FETCHING.test(key));
  if (telling.length === 0) return "none";
  const chosen = Object.fromEntries(telling), text = spelled(chosen);
  return /:\/\/|storage_options/.test(text) ? digestOf(text) : shortened(chosen);
}

export function identifyTask(file: JsonObject, task: string, run: RunBuilder): void {
  const found = dig(file, "configs", task), config = isObject(found) ? found : {};
  const prompt = Object.entries(PROMPT).map(([key, usual]) => config[key] ?? usual);
  const shots = numberOf(dig(file, "n-shot", task) ?? config.num_fewshot);
  state(run, {
    task_hash: textOf(dig(file, "task_hashes", task)),
    dataset_kwargs: datasetArguments(config),
    dataset_size: textOf(dig(file, "n-samples", task, "original")),
    prompt: config.doc_to_text === undefined ? undefined : shortened(prompt),
    output_type: textOf(config.output_type),
    generation_kwargs: shortened(config.generation_kwargs),
    repeats: textOf(config.repeats),
    ...shots > 0 && {
      fewshot_split: textOf(config.fewshot_split),
      fewshot_seed: textOf(dig(file, "config", "fewshot_seed")),
      fewshot_as_multiturn: textOf(file.chat_template) && shortened(file.fewshot_as_multiturn),
    },
  }, task);
  for (const key of SCORING) run.declare(key, shortened(config[key]), task);
  run.declare("sample_len", textOf(dig(file, "results", task, "sample_len")), task);
}
