/** The one table of metric names: which are the same quantity, and which way each is better. */
import { NameMap } from "../name_map.ts";
import type { Direction, MetricKind } from "./run.ts";

export interface Named {
  name: string;
  /** Absent for a name that is not in the table. */
  kind?: MetricKind;
  better?: Direction;
}

type Row = [kind: MetricKind, better: Direction, entries: string];

/** Each entry is a name, then after `=` its other spellings in lower case. */
const PLAIN: Row[] = [
  ["score", "higher", "map ndcg mrr=recip_rank Rprec=r-prec=r_precision=r-precision bpref gm_map"],
  ["score", "higher", "acc=accuracy acc_norm exact_match=em f1=f1_score precision recall mcc auc"],
  ["score", "higher", "bleu chrf rouge1 rouge2 rougeL main_score v_measure ap max_ap"],
  ["score", "higher", "cosine_spearman=cos_sim_spearman cosine_pearson=cos_sim_pearson"],
  ["score", "lower", "perplexity=ppl word_perplexity byte_perplexity bits_per_byte brier_score"],
  ["score", "lower", "loss error_rate ter wer cer mae mse rmse"],
  ["timing", "lower", "time cpu_time latency duration memory"],
  ["timing", "higher", "throughput"],
];

/** Scores with a cut-off, which is written `_10`, `_at_10`, `_cut_10` or `@10`. */
const AT_CUTOFF = "ndcg map mrr=recip_rank=rr recall=r precision=p success=hit_rate pass";

function* spellings(entries: string): Generator<[spelling: string, name: string]> {
  for (const entry of entries.split(" ")) {
    const all = entry.split("=");
    for (const spelling of all) yield [spelling.toLowerCase(), all[0]!];
  }
}

const NAMES = new Map<string, Named>(
  PLAIN.flatMap(([kind, better, entries]) =>
    [...spellings(entries)].map(([spelling, name]) => [spelling, { name, kind, better }] as const)
  ),
);
const FAMILIES = new Map<string, string>(spellings(AT_CUTOFF));

/** The common name of a metric. One that is not in the table keeps its own. */
export function named(written: string): Named {
  const lower = written.toLowerCase().replaceAll(" ", "_"), plain = NAMES.get(lower);
  if (plain !== undefined) return plain;
  const [, stem = "", joint, cutoff] = /^([a-z_]+?)(@|_at_|_cut_|_)(\d+)$/.exec(lower) ?? [];
  // A bare `_50` is a cut-off only where trec_eval writes it so: `map_50` is object detection's.
  const family = joint !== "_" || /^(P|recall|success)_/.test(written)
    ? FAMILIES.get(stem)
    : undefined;
  if (family !== undefined) return { name: `${family}@${cutoff}`, kind: "score", better: "higher" };
  if (/^iprec_at_recall_[\d.]+$/.test(lower)) {
    return { name: lower, kind: "score", better: "higher" };
  }
  return { name: written };
}

/** Names the metrics of one lane. Two with the same common name each keep their own name. */
export function namedApart(written: readonly string[]): Map<string, Named> {
  const all = new NameMap(written.map((name) => [name, named(name)])), uses = new NameMap<number>();
  for (const { name } of all.values()) uses.set(name, (uses.get(name) ?? 0) + 1);
  for (const [own, common] of all) {
    if (uses.get(common.name)! > 1) all.set(own, { ...common, name: own });
  }
  return all;
}
