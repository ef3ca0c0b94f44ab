/** The changes in a history, in the shape that every format takes. */
import { explainChanges, isShort, plotsOf, type SearchedHistory } from "../core/history/explain.ts";
import { CLI, shellPath } from "../core/shell.ts";
import { compact, type Report } from "./sections.ts";

/** It is no verdict, so it passes whatever it finds. Only its colour says whether something got worse. */
export function historyReport(
  history: SearchedHistory,
  terminal: string,
  name: string,
  flags: string,
): Report {
  const explained = explainChanges(history, terminal),
    all = [...history.changes, ...history.drifts];
  const isTooShort = history.searched.every(isShort);
  const mayBeWorse = all.some(({ worse }) => worse !== false);
  return {
    ...explained,
    verdict: mayBeWorse ? "DIVERGENT" : isTooShort ? "INCOMPARABLE" : "CONSISTENT",
    excused: true,
    subject: "history",
    title: all.length > 0 ? "CHANGED" : isTooShort ? "TOO FEW RUNS" : "STEADY",
    sections: explained.sections.filter(({ rows }) => rows.length > 0).map(compact),
    plots: plotsOf(history),
    files: [name],
    command: `${CLI} history changes ${shellPath(name)}${flags}`,
  };
}
