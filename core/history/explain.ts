/** The changes in a history, for a reader. */
import { grouped } from "../name_map.ts";
import { handyMultiple } from "../policy/explain_row.ts";
import { median } from "../stats/ranks.ts";
import { changeOf, ratioOf } from "../verdict/change.ts";
import { type Explanation, explanation, type Section } from "../verdict/explanation.ts";
import { applicable, clipped, count, few } from "../wording.ts";
import { badness, type LevelChange, type SearchedSeries } from "./changes.ts";
import type { HistoryEntry } from "./entry.ts";
import { LEAST_RUNS } from "./steps.ts";

/** One series as it is drawn. */
export interface Plot {
  title: string;
  /** The conditions that tell it from the metric's other series. */
  conditions: string;
  unit: string;
  values: number[];
  /** What its first and last runs are called. */
  ends: [string, string];
  /** Each stretch between steps, by the indexes of its first and last values. */
  levels: { first: number; last: number; level: number }[];
  /** A drift has no `at`. */
  marks: { at?: number; worse: boolean | null; text: string }[];
}

export interface SearchedHistory {
  entries: HistoryEntry[];
  searched: SearchedSeries[];
  /** The metrics that were not searched. */
  others: string[];
  /** Worst first. */
  changes: LevelChange[];
  drifts: LevelChange[];
}

const MAX_LISTED_BUNDLES = 100;

function shortCommit(commit: string | undefined, run: number): string {
  return commit?.replace(/^([0-9a-f]{10})[0-9a-f]{30,54}$/, "$1") ?? `run ${run}`;
}

function rangeOf({ range: { from, to, good, bad } }: LevelChange): string {
  if (good === undefined || bad === undefined) return `runs ${from} to ${to}`;
  return good === bad
    ? `${shortCommit(bad, to)}, which did not change`
    : `${shortCommit(good, from)}..${shortCommit(bad, to)}`;
}

function sizeOf({ metric, unit, before, after }: LevelChange): string {
  return changeOf({ metric, unit, a: before, b: after, delta: 0, ...ratioOf(before, after) });
}

function conditionsOf({ conditions }: Pick<LevelChange, "conditions">): string {
  return Object.entries(conditions).map(([field, value]) =>
    `${field} ${clipped(value, /^[0-9a-f]{32,}$/.test(value) ? 8 : 60)}`
  ).join(", ");
}

function changeTable(title: string, changes: LevelChange[], entries: HistoryEntry[]): Section {
  const numeric = ["before", "after", "change", "run"];
  const titles = [
    "lane",
    "metric",
    "before",
    "after",
    "unit",
    "change",
    "for the",
    "run",
    "date",
    "commits",
    "note",
  ];
  return {
    title,
    columns: titles.map((name) => ({ title: name, numeric: numeric.includes(name) })),
    rows: changes.map((change) => {
      const { lane, metric, before, after, worse, run } = change;
      const [unit, perBase] = handyMultiple(
        change.unit,
        Math.max(Math.abs(before), Math.abs(after)),
      );
      const levels = [before, after].map((level) => `${Number((level * perBase).toPrecision(4))}`);
      const direction = worse === null ? "" : worse ? "worse" : "better";
      const when = [`${run}`, entries[run]!.time?.slice(0, 10) ?? "", rangeOf(change)];
      return {
        cells: [
          lane,
          metric,
          ...levels,
          unit,
          sizeOf(change),
          direction,
          ...when,
          conditionsOf(change),
        ],
      };
    }),
  };
}

function bundleTable(entries: HistoryEntry[]): Section {
  const rows = entries.flatMap(({ bundle, commit, time = "" }, run) =>
    bundle === undefined ? [] : {
      verdict: bundle.verdict,
      excused: true,
      cells: [
        shortCommit(commit, run),
        time.slice(0, 10),
        bundle.hash,
        bundle.passed ? "passed" : "failed",
        bundle.verdict,
      ],
    }
  ).reverse();
  const more = rows.length - MAX_LISTED_BUNDLES;
  return {
    title: "Bundles, latest first",
    columns: ["commit", "date", "hash", "gate", "verdict"].map((title) => ({ title })),
    rows: rows.filter(({ verdict }, at) => at < MAX_LISTED_BUNDLES || verdict !== "CONSISTENT"),
    footer: more > 0
      ? `Before the latest ${MAX_LISTED_BUNDLES}, those that are CONSISTENT are not listed.`
      : undefined,
  };
}

function failureTable(entries: HistoryEntry[]): Section {
  const failures = entries.flatMap(({ failures }, run) => failures.map((it) => ({ ...it, run })));
  return {
    title: "Failed runs",
    columns: [{ title: "lane" }, { title: "times", numeric: true }, { title: "last in" }, {
      title: "why",
    }],
    rows: [...grouped(failures, ({ lane }) => lane)].map(([lane, all]) => {
      const { run, reason } = all.at(-1)!, times = new Set(all.map((it) => it.run)).size;
      return { cells: [lane, `${times}`, shortCommit(entries[run]!.commit, run), reason] };
    }),
  };
}

/** Whether a series has too few runs for two levels. */
export function isShort({ values }: SearchedSeries): boolean {
  return values.length < 2 * LEAST_RUNS;
}

function causeOf({ entries, searched, changes, drifts }: SearchedHistory): string {
  const long = searched.filter((series) => !isShort(series)), [worst = drifts[0]] = changes;
  const scope = `${count(long.length, "series", "series")} over ${count(entries.length, "run")}`;
  if (long.length === 0) {
    return `No metric has the ${
      2 * LEAST_RUNS
    } runs under one set of conditions that it takes to show a step.`;
  }
  if (worst === undefined) return `No step and no drift in ${scope}.`;
  const losses = changes.filter(({ worse }) => worse).length;
  const found = count(changes.length, "step") + (losses > 0 ? `, ${losses} for the worse,` : "") +
    (drifts.length > 0 ? ` and ${count(drifts.length, "drift")}` : "");
  const lead = worst.worse ? "The worst" : "The largest";
  return `${found} in ${scope}. ${lead}: ${worst.metric} in ${worst.lane}, ${sizeOf(worst)} in ${
    rangeOf(worst)
  }.`;
}

function shortWarning(searched: SearchedSeries[]): string | false {
  const short = searched.filter(isShort);
  const fields = [...new Set(short.flatMap(({ conditions }) => Object.keys(conditions)))];
  const names = [...new Set(short.map(({ lane }) => lane))];
  return short.length > 0 &&
    `Too few runs to show a step: ${count(short.length, "series", "series")}, of ${
        few(names, 3)
      }.` +
      (fields.length > 0
        ? ` Runs are kept apart by ${few(fields, 5)}, unless that is waived.`
        : "");
}

export function explainChanges(history: SearchedHistory, terminal: string): Explanation {
  const { entries, searched, others, changes, drifts } = history;
  const unknown = [
    ...new Set([...changes, ...drifts].flatMap((it) => it.worse === null ? it.metric : [])),
  ];
  return explanation({
    verdict: "CONSISTENT",
    cause: causeOf(history),
    sections: [
      changeTable("Steps, worst first", changes, entries),
      changeTable("Drift, which no single step shows", drifts, entries),
      bundleTable(entries),
      failureTable(entries),
    ],
    warnings: applicable([shortWarning(searched)]),
    notes: applicable([
      changes.length > 0 &&
      "A step most likely lies in its range of commits, which run --bisect narrows.",
      unknown.length > 0 &&
      `Which way is better is unknown for ${few(unknown)}. A policy's directions can say.`,
      others.length > 0 && `Not searched, by default or by the policy: ${few(others)}.`,
    ]),
    hash: terminal,
    claim:
      `A step shows only after ${LEAST_RUNS} runs, and may be the machine's doing and not the code's.`,
  });
}

function plotOf(series: SearchedSeries, entries: HistoryEntry[]): Plot {
  const { lane, metric, runs, edges, steps, drifts } = series;
  const [unit, perBase] = handyMultiple(series.unit, median(series.values.map(Math.abs)));
  const values = series.values.map((value) => value * perBase);
  const nameOf = (run: number): string =>
    entries[run]!.time?.slice(0, 10) ?? shortCommit(entries[run]!.commit, run);
  const said = (change: LevelChange, how: string): Plot["marks"][number] => (
    { worse: change.worse, text: `${sizeOf(change)} ${how} ${rangeOf(change)}` }
  );
  return {
    ...{ title: `${metric} in ${lane}`, conditions: conditionsOf(series), unit, values },
    ends: [nameOf(runs[0]!), nameOf(runs.at(-1)!)],
    levels: edges.slice(1).map((end, at) => (
      { first: edges[at]!, last: end - 1, level: median(values.slice(edges[at], end)) }
    )),
    marks: [
      ...steps.map((step, at) => ({ ...said(step, "in"), at: edges[at + 1] })),
      ...drifts.map((drift) => said(drift, "by drift over")),
    ],
  };
}

/** Worst first. A series too short to search is drawn only if it is its metric's longest. */
export function plotsOf({ searched, entries }: SearchedHistory): Plot[] {
  const worst = ({ steps, drifts }: SearchedSeries): number =>
    Math.max(-1, ...[...steps, ...drifts].map(badness));
  return [...grouped(searched, ({ lane, metric }) => `${lane}\n${metric}`).values()]
    .flatMap((family) =>
      family.toSorted((a, b) => b.runs.length - a.runs.length).filter((it, at) =>
        at === 0 || !isShort(it)
      )
    )
    .sort((a, b) => worst(b) - worst(a))
    .map((series) => plotOf(series, entries));
}
