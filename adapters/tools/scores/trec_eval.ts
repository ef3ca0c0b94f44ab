/** trec_eval's text: a measure, a query or `all`, and a value on each line. */
import { namedApart } from "../../../core/measure/names.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { count } from "../../../core/wording.ts";
import type { Tool } from "../tool.ts";
import { setOf } from "./shared.ts";

type Measures = Map<string, string>;

const SUMMARY = "all";
/** trec_eval's own spellings, with the `Z` that `-Z` puts before them. */
const MEASURE = new RegExp(
  "^Z?(runid|relstring|(?:num|set|gm|prefs|map|ndcg|Rprec|rbp|unj|11pt|utility|iprec)_\\S+|map|ndcg" +
    "|Rprec|bpref|recip_rank|R-prec|ircl_prn\\S+|(?:P_?|recall_|success_|relative_P_)\\d+|infAP" +
    "|utility|binG|G|Rndcg|rbp|yaap)$",
);
const NOT_A_SCORE = /^Z?(runid$|relstring|num_)/;
const NUMBER = /^[-+]?(\d+(?:[.,]\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^[-+]?(nan(\(\w*\))?|inf(inity)?|1\.#[a-z]+\d*)$/i;
/** These describe the judgements rather than the run. */
const UNDIRECTED = /^Z?(unj|rbp_resid|prefs_num)/;
const OWN_GAINS = /^ndcg_-?\d+=/;
const INTERPOLATED = /^Z?(iprec_at_recall|11pt_avg)/;

function wordsOf(line: string): string[] {
  return line.trim().split(/\s+/);
}

function isResult(line: string): boolean {
  const [measure = "", query = "", value = "", ...more] = wordsOf(line);
  return MEASURE.test(measure) && !/[,;|]$/.test(query) && more.length === 0 &&
    (NUMBER.test(value) || NOT_FINITE.test(value) || measure === "runid");
}

/** A table's lane may be named like a measure, but is neither padded nor followed by `all`. */
function isTrecEval(text: string): boolean {
  const head = text.slice(0, 1 << 16), results = head.split(/[\r\n]+/, 30).filter(isResult);
  if (results.length === 0 || /^(lane|metric|measure)\t/im.test(head)) return false;
  return results.some((line) => /\S /.test(line)) || text.includes("\tall\t");
}

/** Version 8 and earlier spell some measures differently. */
function modern(measure: string): string {
  return measure.replace(/^P(?=\d)/, "P_").replace(/^gm_ap$/, "gm_map")
    .replace(/^ircl_prn\./, "iprec_at_recall_");
}

/** Whether a line that is no result of a known measure was printed by something else. */
function isLog(line: string, words: string[], tabbed: boolean): boolean {
  if (MEASURE.test(words[0]!)) return false;
  return !isTriple(words) || (tabbed && !line.includes("\t"));
}

function isTriple([, , value = "", ...more]: string[]): boolean {
  return more.length === 0 && (NUMBER.test(value) || NOT_FINITE.test(value));
}

function readQueries(text: string, run: RunBuilder): Map<string, Measures> {
  const queries = new NameMap<Measures>(), logs: string[] = [];
  const tabbed = run.edition >= 2 && text.includes("\t");
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const words = wordsOf(line), [written = "", query = "", value = ""] = words;
    if (written === "" || /^(#|```)/.test(written)) continue;
    const measure = modern(written), shown = JSON.stringify(words.join(" ").slice(0, 60));
    if (measure === "runid") run.declare("runid", value);
    if (/^(runid$|relstring)/.test(measure)) continue;
    if (/^trec_eval[.:]/.test(measure)) run.fail(SUMMARY, `trec_eval reported ${shown}`);
    else if (isLog(line, words, tabbed)) logs.push(shown);
    else if (!isTriple(words)) {
      run.failRun(`line ${index + 1}: ${shown} is not a measure, a query and a number`);
    } else {
      const measures = queries.get(query) ?? queries.set(query, new NameMap()).get(query)!;
      if (measures.has(measure)) {
        throw new Refusal(
          `line ${index + 1}: ${written} of ${query} is given twice`,
          "Keep one run in a file.",
        );
      }
      measures.set(measure, value);
    }
  }
  if (logs.length > 0) {
    run.remarks.warnings.add(
      `Skipped ${count(logs.length, "line")} around the results, such as: ${logs[0]}`,
    );
  }
  return queries;
}

/** trec_eval ends with `all`, gives it each measure of the queries, and prints four decimals. */
function checkComplete(text: string, queries: Map<string, Measures>, run: RunBuilder): void {
  const [first] = queries.values(), summary = queries.get(SUMMARY);
  if (summary === undefined) {
    return run.fail(SUMMARY, "it is missing, so the output was cut short or made with -n");
  }
  const lost = [...first!.keys()].find((name) => !summary.has(name) && !NOT_A_SCORE.test(name));
  if (lost !== undefined) return run.fail(SUMMARY, `it has no ${lost}, so it was cut short`);
  const unended = wordsOf(text.slice(Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1));
  const [measure = "", , value = ""] = unended;
  const exact = (score: string): boolean => /[.,]\d{4}$/.test(score);
  const others = [...summary].filter(([name]) =>
    !NOT_A_SCORE.test(name) && name !== modern(measure)
  );
  const shortened = /^-?\d+([.,]\d{0,3})?$/.test(value) && !NOT_A_SCORE.test(measure) &&
    others.length > 0 && others.every(([, score]) => exact(score));
  if (shortened && summary.has(modern(measure))) {
    run.fail(SUMMARY, `the output is cut short in ${measure}`);
  } else if (/^runid\s/m.test(text) && summary.has("num_rel_ret") && !summary.has("P_1000")) {
    run.remarks.warnings.add(
      "It opens as trec_eval's default output does, but lacks P_1000, so it may be cut short.",
    );
  }
}

function addScores(lane: string, measures: Measures, run: RunBuilder): void {
  const names = namedApart([...measures.keys()].filter((measure) => !NOT_A_SCORE.test(measure)));
  const anyCommon = [...names.values()].some(({ kind }) => kind !== undefined);
  for (const [measure, { name, kind }] of names) {
    run.add(lane, name, {
      kind: "score",
      better: UNDIRECTED.test(measure) ? undefined : "higher",
      headline: kind !== undefined || !anyCommon || (run.edition >= 2 && OWN_GAINS.test(measure)),
    }, { value: Number(measures.get(measure)!.replace(",", ".")) });
    if (!INTERPOLATED.test(measure)) continue;
    run.remarks.notes.add(
      "trec_eval 10 rounds the cut-offs of iprec_at_recall and 11pt_avg differently from version 9, so these can differ on one run. The output does not name its version.",
    );
  }
  // The count of relevant documents depends on the judgements and on -l, and not on the run.
  const relevant = measures.get("num_rel");
  if (relevant !== undefined) run.since(2)?.field("num_rel", `${Number(relevant)}`, "score", lane);
}

export const trecEval: Tool = {
  name: "trec_eval",
  detect: ({ text, values }) => values.length === 0 && isTrecEval(text),
  read({ text }, run) {
    const queries = readQueries(text, run);
    for (const [lane, measures] of queries) addScores(lane, measures, run);
    if (run.edition >= 2) checkComplete(text, queries, run);
    run.declare("num_ret", queries.get(SUMMARY)?.get("num_ret"));
    run.field("model", undefined, "score");
    run.field("dataset", undefined, "score");
    // With -c, the mean may cover more queries than are listed.
    const listed = [...queries.keys()].filter((query) => query !== SUMMARY);
    const total = Number(queries.get(SUMMARY)?.get("num_q") ?? listed.length);
    const complete = total > 0 && total === listed.length;
    run.field("query_count", total > 0 ? String(total) : undefined, "score", SUMMARY);
    run.field("queries", complete ? setOf(listed) : undefined, "score", SUMMARY);
  },
};
