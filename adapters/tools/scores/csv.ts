/** A table of lane, metric, value and optional unit, as a spreadsheet saves it. */
import type { Field } from "../../../core/assess/run.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Quantity, RunBuilder } from "../run_builder.ts";
import type { Tool, ToolFile } from "../tool.ts";
import { ANNOTATION, findLayout, type Layout } from "./csv_layout.ts";
import { gather, type Series } from "./csv_series.ts";
import { type Named, named } from "./names.ts";
import { SCORE_FIELDS } from "./shared.ts";

const AFFECTS = new Map<string, Field["affects"]>([
  ...SCORE_FIELDS.map((name) => [name, "score"] as const),
  ...["cpu", "gpu", "runtime", "os", "host", "machine"].map((name) => [name, "timing"] as const),
]);
/** Columns that are expected to differ between the sides, and so are no fields. */
const LABEL = /^(commit|sha|revision|branch|version|description|count)$/;
const DECLARED = ["model", "dataset", "cpu", "runtime"];
const COST = /(^|[\W_])(time|latency|duration|elapsed|memory|ns|us|ms|seconds)($|[\W_])/i;
const RATE = /(^|[\W_])(throughput|qps|rps|per.s(ec|econd)?)($|[\W_])|\/s(ec)?$/i;

/** The unit decides, and without a telling one the name does. */
function quantityOf({ name, kind, better }: Named, unit: string): Quantity {
  if (unit.endsWith("/s")) return { unit, kind: "timing", better: "higher" };
  if (/^[sB](\/|$)/.test(unit)) return { unit, kind: "timing", better: "lower" };
  if (kind !== undefined) return { unit, kind, better };
  if (RATE.test(name)) return { unit, kind: "timing", better: "higher" };
  return COST.test(name) ? { unit, kind: "timing", better: "lower" } : { unit, kind: "score" };
}

/** The indexes of the conditions that differ between rows of one lane and metric. */
function tellingConditions(all: Series[], { conditions }: Layout): number[] {
  if (conditions.length === 0) return [];
  const firsts = new Map<string, Series>(), telling = new Set<number>();
  for (const series of all) {
    const key = JSON.stringify([series.lane, series.metric]);
    const first = firsts.get(key) ?? firsts.set(key, series).get(key)!;
    for (const [index, cell] of series.conditions.entries()) {
      if (cell !== first.conditions[index]) telling.add(index);
    }
  }
  return [...telling].sort((a, b) => conditions[a]![0] < conditions[b]![0] ? -1 : 1);
}

/** A condition joins the lane's name if it tells rows apart, and is a field of the lane anyway. */
function applyConditions(all: Series[], layout: Layout, run: RunBuilder): void {
  const names = layout.conditions.map(([name]) => name), telling = tellingConditions(all, layout);
  for (const name of DECLARED) {
    if (!names.includes(name)) run.field(name, undefined, AFFECTS.get(name)!);
  }
  if (names.length === 0) return;
  for (const index of telling) {
    run.remarks.notes.add(
      `The column ${names[index]} tells rows apart, so it is part of each lane's name. ` +
        "If it only numbers repetitions, name it run.",
    );
  }
  const lanes = new Map<string, Series[]>();
  for (const series of all) {
    for (const index of telling) series.lane += `/${names[index]}=${series.conditions[index]}`;
    (lanes.get(series.lane) ?? lanes.set(series.lane, []).get(series.lane)!).push(series);
  }
  for (const [lane, members] of lanes) {
    for (const [index, name] of names.entries()) {
      if (LABEL.test(name)) continue;
      const cells = new Set(members.map(({ conditions }) => conditions[index]!).filter(Boolean));
      run.field(name, [...cells].sort().join(", "), AFFECTS.get(name) ?? "all", lane);
    }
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
    const all = gather(file.text, layout, run), names = new Map<string, Named>();
    applyConditions(all, layout, run);
    const ignored = layout.header.filter((name) => name !== "" && ANNOTATION.test(name));
    if (ignored.length > 0 && all.some(({ samples }) => samples.length > 1)) {
      run.remarks.notes.add(`Rows that differ only in ${ignored.join(", ")} were read as samples.`);
    }
    for (const { lane, metric, unit, samples, failure } of all) {
      const common = names.get(metric) ?? names.set(metric, named(metric)).get(metric)!;
      const quantity = quantityOf(common, unit?.[0] ?? "");
      run.add(lane, common.name, quantity, failure === undefined ? { samples } : { failure });
    }
  },
};
