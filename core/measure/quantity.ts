/** What a table's metric is. A unit can tell its kind, but only a known name tells a direction. */
import { type Edition, NEWEST } from "../edition.ts";
import type { Direction } from "./run.ts";
import { type Named, named } from "./names.ts";

const COST = "time|latency|duration|elapsed|runtime|walltime|ttft|tpot|cycles|memory|rss";
const SPEED = "throughput|bandwidth|qps|rps|tps|fps|iops";
const PER_SECOND = "(per_s(ec|econd)?|s|sec)";
const PERCENTILE = "p\\d\\d+";
/** Words that leave the direction of a name as it is, which `idle`, `free` or `saved` would not. */
const NEUTRAL = `${PERCENTILE}|mean|median|avg|average|min|max|peak|total|wall|clock|real|cpu|gpu` +
  "|user|sys|system|elapsed|run|execution|response|request|build|compile|load|startup|inference" +
  "|read|write|usage|ns|us|ms|s|sec|seconds|bytes|kb|mb|gb";

const IS_NEUTRAL = new RegExp(`^(${NEUTRAL})$`);

/** Tests for `head` among neutral words. One pattern would backtrack where a word can be either. */
function phrase(head: string): (name: string) => boolean {
  const isHead = new RegExp(`^(${head})$`),
    telling = (word: string): boolean => !IS_NEUTRAL.test(word);
  return (name) => {
    const words = name.split("_"), first = words.findIndex(telling);
    if (first < 0) return words.some((word) => isHead.test(word));
    // A head may end in a neutral word, as `ops_per_s` does.
    const last = words.findLastIndex(telling);
    return [1, 2].some((more) => isHead.test(words.slice(first, last + more).join("_")));
  };
}

const isCost = phrase(COST);
const isSpeed = phrase(`${SPEED}|(ops|req|requests|queries|tok|tokens|frames)_${PER_SECOND}`);
const isTail = phrase(PERCENTILE);
const TIMING = new RegExp(`(^|_)(${COST}|${SPEED}|ns|us|ms|seconds|per_s(ec|econd)?)($|_)`);

function directionOf(words: string, unit: string): Direction | undefined {
  if (isCost(words) || (unit === "s" && isTail(words))) return "lower";
  const workRate = words === "rate" && /^(ops|requests|tokens)\/s$/.test(unit);
  return workRate || isSpeed(words) ? "higher" : undefined;
}

function describeWhole(metric: string, unit: string): Named {
  const common = named(metric), { name } = common;
  if (common.kind === "score" && !/^[sB](\/|$)|\/s$/.test(unit)) return common;
  const words = name.replace(/([a-z])([A-Z][a-z])/g, "$1_$2").toLowerCase().replace(
    /[\s./-]+/g,
    "_",
  );
  const better = common.better ?? directionOf(words, unit);
  const ofUnit = unit.endsWith("/s") ? "higher" : /^[sB](\/|$)/.test(unit) ? "lower" : undefined;
  const timing = better !== undefined || ofUnit !== undefined || /\/s(ec)?$/i.test(name) ||
    TIMING.test(words.replace(/\W/g, "_"));
  // A throughput in seconds, or a time in operations a second, is not what its name says.
  const agreed = better === (ofUnit ?? better) ? better : undefined;
  return timing ? { name, kind: "timing", better: agreed } : { name };
}

/** Words that say on which split, or by which average, a metric was taken. */
const QUALIFIER = "eval|test|val|valid|validation|dev|train|predict|mean|avg|average|median" +
  "|macro|micro|weighted|best|final|overall";
const QUALIFIERS = new RegExp(`^((${QUALIFIER})[_ ./-]){1,3}|([_ ./-](${QUALIFIER})){1,3}$`, "gi");
const SUCCESS =
  /^(is_)?(correct|pass(ed)?|success|solved|resolved|(pass|success)_rate|f1_score|auc_roc|roc_auc|auroc|top_?\d_acc(uracy)?)$/;
const WORK_RATE = /^(samples|steps|items|images|rows|records|bytes)_per_s(ec|econd)?$/;
const STATISTIC =
  /^(mean|median|avg|average|min|max|total|wall|real|user|sys|system)(_(ns|us|ms|s|sec|seconds))?$/;

/** `unit` is a base unit. The kind is absent where neither it nor the name tells. */
export function describe(metric: string, unit: string, edition: Edition = NEWEST): Named {
  const whole = describeWhole(metric, unit), { name } = whole;
  if (edition < 2 || whole.better !== undefined) return whole;
  const stem = metric.replace(QUALIFIERS, ""), words = stem.toLowerCase().replace(/[ -]/g, "_");
  if (unit === "" && SUCCESS.test(words)) return { name, kind: "score", better: "higher" };
  if (unit === "s" && STATISTIC.test(metric.toLowerCase())) return { ...whole, better: "lower" };
  const inner = describeWhole(WORK_RATE.test(words) ? "throughput" : stem, unit);
  return inner.better === undefined ? whole : { ...inner, name };
}
