/**
 * Tells a condition from an outcome. A table's column joins the names of its lanes if it varies
 * among their rows. If rows then move from one of its values to another between the sides, as they
 * do between grades, it was not set but observed, and the lanes do not hold the same rows.
 */
import { sortByCodePoint } from "../json/string.ts";
import { NameMap } from "../name_map.ts";
import type { Run, Tally } from "./run.ts";

/** The mean tallies of several runs. */
export function mergeTallies(runs: Run[]): Map<string, Tally> {
  const merged = new NameMap<Tally>();
  const uses = new NameMap<number>();
  const all = runs.flatMap(({ tallies }) => [...tallies ?? []]);
  for (const [key] of all) uses.set(key, (uses.get(key) ?? 0) + 1);
  for (const [key, tally] of all) {
    if (!merged.has(key)) merged.set(key, { ...tally, rows: new NameMap() });
    const { rows } = merged.get(key)!;
    for (const [cell, n] of tally.rows) rows.set(cell, (rows.get(cell) ?? 0) + n / uses.get(key)!);
  }
  return merged;
}

function total(rows: Tally["rows"]): number {
  return [...rows.values()].reduce((sum, n) => sum + n, 0);
}

function rowsMoved({ lane, rows: a }: Tally, { rows: b }: Tally): boolean {
  const areAsMany = Math.abs(total(a) - total(b)) < 1e-9;
  // Lanes come and go, so a column that names them is doubted only if a shared one changes in size.
  if (lane === undefined) {
    return areAsMany && [...a].some(([cell, n]) => Math.abs((b.get(cell) ?? n) - n) > 1e-9);
  }
  const gains = (from: Tally["rows"], to: Tally["rows"]): boolean =>
    [...to].some(([cell, n]) => n > (from.get(cell) ?? 0) + 1e-9);
  // Two sweeps may differ in both their values and their count of repetitions.
  const areSweeps = !areAsMany && [a, b].every((rows) => new Set(rows.values()).size === 1);
  return gains(a, b) && gains(b, a) && !areSweeps;
}

/** Each run, with a field that differs for each column between whose values rows have moved. */
export function withMovedRows(runs: Run[]): Run[] {
  const moved = new NameMap<string>();
  for (const key of sortByCodePoint([...runs[0]!.tallies?.keys() ?? []])) {
    const [first, ...others] = runs.flatMap(({ tallies }) => tallies?.get(key) ?? []);
    if (moved.has(first!.column)) continue;
    if (others.some((other) => rowsMoved(first!, other))) moved.set(first!.column, key);
  }
  if (moved.size === 0) return runs;
  return runs.map((run) => {
    const fields = new NameMap(run.fields);
    for (const [column, key] of moved) {
      const { lane, rows } = run.tallies?.get(key) ?? {};
      if (rows === undefined) continue;
      const cells = sortByCodePoint([...rows.keys()]);
      const counts = cells.map((cell) => `${Number(rows.get(cell)!.toFixed(3))} × ${cell}`);
      const value = counts.join(", ") + (lane === undefined ? "" : ` in ${lane}`);
      fields.set(`rows.${column}`, { value, affects: "all" });
    }
    return { ...run, fields };
  });
}
