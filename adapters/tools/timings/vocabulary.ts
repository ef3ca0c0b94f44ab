/** The quantities and conditions that timing tools share, so that their files can be compared. */
import { sortByCodePoint } from "../../../core/json/string.ts";
import type { Quantity, RunBuilder } from "../../../core/measure/run_builder.ts";
import { readUnit } from "../../../core/measure/units.ts";

/** Something of which less is better. */
export function cost(unit: string, headline = false): Quantity {
  return { unit, kind: "timing", better: "lower", headline };
}

/** Something of which more is better. */
export function rate(unit: string, headline = false): Quantity {
  return { unit, kind: "timing", better: "higher", headline };
}

/** A benchmark's own metric, whose direction is not known. */
export function counter(unit = "", headline = false): Quantity {
  return { unit, kind: "timing", headline };
}

/** A time is a cost and operations per time a rate. Any other unit gives no direction. */
export function quantityOf(unit: string, headline = false): Quantity {
  const { base } = readUnit(unit);
  return (base === "s" ? cost : base === "ops/s" ? rate : counter)(unit, headline);
}

const SHARED = /^(time|cpu_time|throughput|bytes_allocated|allocations|peak_memory)$/;

/** Keeps a benchmark's own metric from passing for a shared one. */
export function counterName(name: string): string {
  return SHARED.test(name) ? `counter.${name}` : name;
}

export type Conditions = Record<string, string | undefined>;

const SPELLINGS = new Map([
  ["amd64", "x86_64"],
  ["arm64", "aarch64"],
  ["darwin", "macos"],
]);

function spelled(field: string, value: string | undefined): string | undefined {
  const text = value?.trim().replace(/\s+/g, " ") || undefined;
  if (text === undefined || (field !== "os" && field !== "arch")) return text;
  return SPELLINGS.get(text.toLowerCase()) ?? text.toLowerCase();
}

/** Declares the machine and the runtime. The four that every timing depends on are always listed. */
export function declareMachine(run: RunBuilder, conditions: Conditions): void {
  for (const field of new Set(["cpu", "arch", "os", "runtime", ...Object.keys(conditions)])) {
    run.field(field, spelled(field, conditions[field]), "timing");
  }
}

/** The same, for a tool that says it of each lane. If the lanes disagree, the run has every value. */
export function declareMachines(run: RunBuilder, lanes: Map<string, Conditions>): void {
  const all = [...new Set(lanes.values())], whole: Conditions = {};
  for (const field of new Set(all.flatMap(Object.keys))) {
    const values = new Set(all.map((conditions) => spelled(field, conditions[field])));
    whole[field] = values.size === 1
      ? [...values][0]
      : sortByCodePoint([...values].map((value) => value ?? "unknown")).join(" and ");
    if (values.size === 1) continue;
    for (const [lane, own] of lanes) run.field(field, spelled(field, own[field]), "timing", lane);
  }
  declareMachine(run, whole);
}
