/** What a table's other columns do: they tell lanes apart, and must match between the sides. */
import type { RunBuilder } from "../../../core/measure/run_builder.ts";
import { NameMap } from "../../../core/name_map.ts";
import { append, splittingKeys } from "../timings/lanes.ts";
import { heading, type Layout } from "./csv_layout.ts";
import type { Series } from "./csv_series.ts";
import { EFFORT, keyOf, NAMES, PARAMETER } from "./headings.ts";

/** The columns that a score does not depend on. */
const MACHINE = /^(cpu|gpu|runtime|os|host|machine)$/;
/** Columns that are expected to differ between the sides, and so are not fields. */
const LABEL = /^(commit|sha|revision|branch|version|description|count)$/;
/** What is listed as unknown without a column, and for which kind of metric. */
const DECLARED = { model: "score", dataset: "score", cpu: "timing", runtime: "timing" } as const;

/** The indexes of the conditions that differ between rows of one lane and metric. */
function tellingConditions(all: Series[], { conditions }: Layout): number[] {
  if (conditions.length === 0) return [];
  const firsts = new NameMap<Series>(), telling = new Set<number>();
  for (const series of all) {
    const key = JSON.stringify([series.lane, series.metric]);
    const first = firsts.get(key) ?? firsts.set(key, series).get(key)!;
    for (const [index, cell] of series.conditions.entries()) {
      if (cell !== first.conditions[index]) telling.add(index);
    }
  }
  return [...telling].sort((a, b) => conditions[a]![0] < conditions[b]![0] ? -1 : 1);
}

/** Of the `telling` conditions, those that tell more rows apart than the columns before them. */
function neededConditions(all: Series[], telling: number[]): number[] {
  const LANE = -1;
  const cell = (row: Series, index: number) => index === LANE ? row.lane : row.conditions[index];
  const needed = new Set(splittingKeys(all, [LANE, ...telling.toSorted((a, b) => a - b)], cell));
  return telling.filter((index) => needed.has(index));
}

/** Counts the rows under each value of a column that nothing shows to be a setting. */
function tallyRows(all: Series[], column: string, index: number, run: RunBuilder): void {
  const key = keyOf(column);
  const isSetting = NAMES.includes(key) ||
    (PARAMETER.test(key) && !LABEL.test(key)) || MACHINE.test(key) ||
    run.asked.columns?.conditions?.some((asked) => heading(asked) === column);
  if (isSetting) return;
  for (const { lane, metric, conditions, samples } of all) {
    run.tally(lane, metric.toLowerCase(), column, conditions[index]!, samples.length);
  }
}

/**
 * A condition joins the lane's name if it tells rows apart, and is a field of the lane anyway.
 * The series in `unsure` are of no known kind, so their lanes depend on every condition.
 */
export function applyConditions(
  all: Series[],
  unsure: Set<Series>,
  layout: Layout,
  run: RunBuilder,
): void {
  const names = layout.conditions.map(([name]) => name), telling = tellingConditions(all, layout);
  for (const [name, kind] of Object.entries(DECLARED)) {
    if (!names.includes(name)) run.field(name, undefined, unsure.size > 0 ? "all" : kind);
  }
  if (names.length === 0) return;
  for (const index of telling) {
    if (run.edition >= 3) tallyRows(all, names[index]!, index, run);
    run.remarks.notes.add(
      `The column ${names[index]} tells rows apart, so it is part of each lane's name. ` +
        "If it only numbers repetitions, name it run. A policy's columns can state its role.",
    );
  }
  const lanes = new NameMap<Series[]>();
  // A column such as a learning rate may vary on one side only, and so rename all its lanes.
  const needed = telling.length > 1 ? neededConditions(all, telling) : telling;
  for (const series of all) {
    const [full, plain] = [telling, needed].map((indexes) =>
      series.lane + indexes.map((index) => `/${names[index]}=${series.conditions[index]}`).join("")
    );
    series.lane = full!;
    if (plain !== full) run.since(2)?.plainName(full!, plain!);
    append(lanes, series.lane, series);
  }
  for (const [lane, members] of lanes) {
    const sure = !members.some((series) => unsure.has(series));
    for (const [index, name] of names.entries()) {
      if (LABEL.test(name) || (layout.melted && EFFORT.test(name))) continue;
      const cells = new Set(members.map(({ conditions }) => conditions[index]!).filter(Boolean));
      const affects = sure && MACHINE.test(name) ? "timing" : "all";
      run.field(name, [...cells].sort().join(", "), affects, lane);
    }
  }
}
