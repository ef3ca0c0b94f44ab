/** What a heading, or a key of JSON, says by itself. Both sides must be read alike, whatever they hold. */
import { describe } from "../../../core/measure/quantity.ts";
import { isUnit, readUnit } from "../../../core/measure/units.ts";
import { splitUnit, SYNONYMS } from "./csv_layout.ts";

function anyOf(words: string): RegExp {
  return new RegExp(`^(${words.replaceAll(" ", "|")})$`);
}

function hasWord(words: string): RegExp {
  return new RegExp(`(^|_)(${words.replaceAll(" ", "|")})(_|$)`);
}

/** What a row may be named by, in order of preference. */
export const NAMES: string[] = `${SYNONYMS.lane} workload operation function algorithm method model`
  .split(" ");
/** What a set of items may be named by. */
export const GROUPS: RegExp = anyOf("lane benchmark task task_name dataset suite");
export const ID: RegExp = anyOf(
  "id idx qid uid uuid (doc|example|item|question|query|sample|task|instance|problem|case|test" +
    "|prompt|image)_?(id|idx|index)",
);
export const REPETITION: RegExp = anyOf(
  "(run|sample|iteration|iter|rep|repeat|repetition|replicate|trial|round|attempt|fold)" +
    "(_?(id|no|num|number|index|idx))? seed random_seed",
);
/** What tells which thread, process or request a row came from. It is read off, and never set. */
export const SOURCE: RegExp = anyOf(
  "(thread|worker|process|vu|session|request|req|trace|span|connection)_?(id|no|index|idx) " +
    "(thread|worker)_?name pid tid vu",
);
/** What an answer or a run was judged to be. */
export const GRADE: RegExp = anyOf(
  "(\\w+_)?(grade|verdict|judge?ment|rating|score|correct|correctness|result|outcome) score_\\w+",
);
/** A heading such as `99.9%` or `p99`, as it is written. */
export const PERCENTILE = /^(\d{1,3}([.,]\d+)? ?%(ile)?|p\d\d+(\.\d+)?)$/i;
export const WHEN: RegExp = anyOf(
  "(\\w+_)?(date|time_?stamp) time_?stamp_\\w+ date_?time \\w+_at (start|end)_time",
);
export const COUNTS: string[] = `${SYNONYMS.count} iterations iters`.split(" ");
/** Counts that a harness may choose anew in each run. */
export const EFFORT: RegExp = anyOf(
  "(n_|num_)?(runs|iterations|iters|rounds|reps|repeats|repetitions|trials)",
);
/** What was predicted or expected. A class may be a number, but its mean says nothing. */
export const PREDICTED: RegExp = anyOf(
  "y_?pred y_hat pred prediction (pred|predicted)_(label|class|answer) predicted",
);
export const EXPECTED: RegExp = anyOf(
  "y_?true label target gold truth ground_truth (true|gold|correct)_(label|class|answer)",
);
export const LABEL: RegExp = hasWord(
  "pred preds prediction predicted label labels target gold truth answer output response expected " +
    "actual class category choice y id idx index",
);
const PARAMETER_NAME = anyOf(
  "n k m p dim depth width height length level scale samples rows cols nodes edges temperature alpha beta gamma lr",
);
const PARAMETER_WORD = hasWord(
  "size threads? workers? procs processes cores gpus concurrency clients connections batch " +
    "epochs? step params? parameters? timeout limit budget threshold learning_rate top_k seq_len version " +
    "(few_?)?shots? top_p max_(new_)?tokens beams? layers heads bits",
);
export const PARAMETER = new RegExp(`${PARAMETER_NAME.source}|${PARAMETER_WORD.source}|^(n|num)_`);
export const DEVIATION: RegExp = hasWord("std_dev standard_deviation stddev stdev std sd");
/** Measures of uncertainty other than a standard deviation. */
export const MARGIN: RegExp = hasWord(
  "stderr std_err std_error score_error sem ci\\d* moe cv mad iqr",
);
export const CENTRE: RegExp = hasWord("mean avg average median");
export const EXTREME: RegExp = hasWord("min max");
const MEASURED = hasWord(
  "value score mean avg average median p\\d\\d+ speedup accuracy acc f1 auc loss recall precision " +
    "correct reward rating rmse mae mse r2 bleu rouge\\w* ndcg mrr",
);
const SUFFIX =
  /_(ns|us|µs|μs|ms|s|secs?|seconds|(?:nano|micro|milli)seconds|minutes|hours|bytes|[kmg]i?b|pct|percent)$/;

/** `PeakRSS (MB)` as `peak_rss`. */
export function keyOf(written: string): string {
  return splitUnit(written)[0].replace(/([a-z])([A-Z])(?!$)/g, "$1_$2").toLowerCase()
    .split(/[^\p{L}\p{N}@]+/u).filter(Boolean).join("_");
}

/** The unit in `Time (ms)` or `time_ms`. In `time_min` and `ops_per_s` there is none. */
export function unitOf(written: string): string {
  const [name, stated] = splitUnit(written), key = keyOf(written);
  if (stated !== "") return stated;
  const suffix = SUFFIX.exec(key.replace(/_(mean|avg|median|std|stddev|min|max|p\d\d+)$/, ""))?.[1];
  if (suffix === undefined || /(^|_)per_|\//.test(`${key} ${name}`)) return "";
  if (/(^|_)(tok|tokens|ops|req|requests|samples|items|bytes|[kmg]i?b)_s(ec)?$/.test(key)) {
    return "";
  }
  return isUnit(suffix) ? suffix : suffix.toUpperCase().replace("I", "i");
}

/** What is left of a key without its statistic and its unit, by which a spread finds its mean. */
export function stemOf(key: string): string {
  return [DEVIATION, CENTRE, EXTREME].reduce((rest, word) => rest.replace(word, "_"), `_${key}`)
    .replace(/_$/, "").replace(SUFFIX, "").replace(/^_+(\d(_|$))?/, "");
}

/** Whether the heading names something measured. `batch_size` does not, though `batch_time` does. */
export function isMeasured(written: string): boolean {
  const key = keyOf(written), { base } = readUnit(unitOf(written));
  const { kind, better } = describe(splitUnit(written)[0], base);
  if (better !== undefined) return true;
  if (/(^|_)(timeout|limit|budget|threshold)(_|$)/.test(key)) return false;
  if (PARAMETER.test(key) && base === "B") return false;
  return kind !== undefined || MEASURED.test(key) || unitOf(written) !== "";
}
