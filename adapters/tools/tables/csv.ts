/** A table of lane, metric, value and optional unit, as a spreadsheet saves it. */
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Observed, RunBuilder } from "../../../core/measure/run_builder.ts";
import type { Tool, ToolFile } from "../tool.ts";
import { ANNOTATION, findLayout, type Layout, STDDEV } from "./csv_layout.ts";
import { describe } from "../../../core/measure/quantity.ts";
import { gather, type Series } from "./csv_series.ts";
import type { Named } from "../../../core/measure/names.ts";

/** The columns that a score does not depend on. */
const MACHINE = /^(cpu|gpu|runtime|os|host|machine)$/;
/** Columns that are expected to differ between the sides, and so are no fields. */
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

/**
 * A condition joins the lane's name if it tells rows apart, and is a field of the lane anyway.
 * The series in `unsure` are of no known kind, so their lanes depend on every condition.
 */
function applyConditions(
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
    run.remarks.notes.add(
      `The column ${names[index]} tells rows apart, so it is part of each lane's name. ` +
        "If it only numbers repetitions, name it run.",
    );
  }
  const lanes = new NameMap<Series[]>();
  for (const series of all) {
    for (const index of telling) series.lane += `/${names[index]}=${series.conditions[index]}`;
    (lanes.get(series.lane) ?? lanes.set(series.lane, []).get(series.lane)!).push(series);
  }
  for (const [lane, members] of lanes) {
    const sure = !members.some((series) => unsure.has(series));
    for (const [index, name] of names.entries()) {
      if (LABEL.test(name)) continue;
      const cells = new Set(members.map(({ conditions }) => conditions[index]!).filter(Boolean));
      run.field(
        name,
        [...cells].sort().join(", "),
        sure && MACHINE.test(name) ? "timing" : "all",
        lane,
      );
    }
  }
}

function observed({ samples, failure, stddev, count }: Series): Observed {
  if (failure !== undefined) return { failure };
  return samples.length === 1 ? { value: samples[0]!, stddev, n: count } : { samples };
}

function noteSpread({ header, stddev, count }: Layout, run: RunBuilder): void {
  const alone = header.find((name) => STDDEV.includes(name));
  if (count >= 0) {
    run.remarks.notes.add(
      `The column ${header[count]} was read as the count of repetitions behind ${header[stddev]}.`,
    );
  } else if (alone !== undefined) {
    run.remarks.notes.add(`The column ${alone} was not used: it needs a count, in a column n.`);
  }
}

function layoutOf({ text, values }: ToolFile): ReturnType<typeof findLayout> {
  return values.length === 0 ? findLayout(text) : undefined;
}

export const csv: Tool = {
  name: "csv",
  detect: (file) => layoutOf(file) !== undefined,
  read(file, run) {
    const layout = layoutOf(file)!;
    if (layout instanceof Refusal) throw layout;
    if (layout.header.length === 0) {
      run.remarks.notes.add("It has no header, and was read as lane, metric, value and unit.");
    }
    const all = gather(file.text, layout, run), names = new NameMap<Named>();
    const about = ({ metric, unit: [base] = ["", 0] }: Series): Named => {
      // Without a metric column, a value in a unit of time is a time.
      if (layout.metric < 0 && base === "s") return { ...describe("time", base), name: metric };
      const key = `${base}\n${metric}`;
      return names.get(key) ?? names.set(key, describe(metric, base)).get(key)!;
    };
    const unsure = all.filter((series) => series.unit && about(series).kind === undefined);
    applyConditions(all, new Set(unsure), layout, run);
    noteSpread(layout, run);
    const ignored = layout.header.filter((name) => name !== "" && ANNOTATION.test(name));
    if (ignored.length > 0 && all.some(({ samples }) => samples.length > 1)) {
      run.remarks.notes.add(`Rows that differ only in ${ignored.join(", ")} were read as samples.`);
    }
    for (const series of all) {
      const { name, kind = "score", better } = about(series);
      run.add(series.lane, name, { unit: series.unit?.[0], kind, better }, observed(series));
    }
  },
};
