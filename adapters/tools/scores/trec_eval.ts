/** trec_eval's text: a measure, a query or `all`, and a value on each line. */
import { NameMap } from "../../../core/name_map.ts";
import { Refusal, within } from "../../../core/refusal.ts";
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import type { Tool } from "../tool.ts";
import { namedApart } from "../../../core/measure/names.ts";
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

function readQueries(text: string, run: RunBuilder): Map<string, Measures> {
  const queries = new NameMap<Measures>();
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const words = wordsOf(line), [written = "", query = "", value = ""] = words;
    if (written === "" || /^(#|```)/.test(written)) continue;
    within(`line ${index + 1}`, () => {
      const measure = modern(written), shown = JSON.stringify(words.join(" ").slice(0, 60));
      if (/^(runid$|relstring)/.test(measure)) return;
      if (/^trec_eval[.:]/.test(measure)) return run.fail(SUMMARY, `trec_eval reported ${shown}`);
      if (words.length !== 3 || !(NUMBER.test(value) || NOT_FINITE.test(value))) {
        // Wrappers such as Pyserini's print their own lines first.
        if (queries.size === 0 && !MEASURE.test(written)) return;
        throw new Refusal(
          `${shown} is not a measure, a query and a number`,
          "Save trec_eval's standard output as it is.",
        );
      }
      const measures = queries.get(query) ?? queries.set(query, new NameMap()).get(query)!;
      if (measures.has(measure)) {
        throw new Refusal(`${written} of ${query} is given twice`, "Keep one run in a file.");
      }
      measures.set(measure, value);
    });
  }
  return queries;
}

function addScores(lane: string, measures: Measures, run: RunBuilder): void {
  const names = namedApart([...measures.keys()].filter((measure) => !NOT_A_SCORE.test(measure)));
  const anyCommon = [...names.values()].some(({ kind }) => kind !== undefined);
  for (const [measure, { name, kind }] of names) {
    run.add(lane, name, {
      kind: "score",
      better: UNDIRECTED.test(measure) ? undefined : "higher",
      headline: kind !== undefined || !anyCommon,
    }, { value: Number(measures.get(measure)!.replace(",", ".")) });
  }
}

export const trecEval: Tool = {
  name: "trec_eval",
  detect: ({ text, values }) => values.length === 0 && isTrecEval(text),
  read({ text }, run) {
    const queries = readQueries(text, run);
    for (const [lane, measures] of queries) addScores(lane, measures, run);
    run.field("model", undefined, "score");
    run.field("dataset", undefined, "score");
    // With -c, the mean may cover more queries than are listed.
    const listed = [...queries.keys()].filter((query) => query !== SUMMARY);
    const count = Number(queries.get(SUMMARY)?.get("num_q") ?? listed.length);
    const complete = count > 0 && count === listed.length;
    run.field("query_count", count > 0 ? String(count) : undefined, "score", SUMMARY);
    run.field("queries", complete ? setOf(listed) : undefined, "score", SUMMARY);
  },
};
