/** Synthetic histories. */
import { historyImport } from "../../mod.ts";
import { Random } from "../../observers/behaviour/cases/random.ts";
import { accepted } from "./chains.ts";

/** `length` values around `level(at)`, each off by up to `noise`, a share. */
export function noisy(length, level, noise = 0.02, seed = 1) {
  const random = new Random(seed, "history");
  return Array.from(
    { length },
    (_, at) => level(at) * (1 + noise * (random.share() - random.share())),
  );
}

/** One run as a file, from each lane's milliseconds. */
export function night(lanes) {
  return `name,time_ms\n${Object.entries(lanes).map(([lane, ms]) => `${lane},${ms}\n`).join("")}`;
}

/** A history from each lane's milliseconds. Run N is of the commit cN. */
export function historyOf(lanes) {
  const all = Object.entries(lanes);
  const rows = all[0][1].flatMap((_, at) =>
    all.flatMap(([lane, values]) => at in values ? `c${at},${lane},${values[at]}\n` : [])
  );
  return accepted(historyImport(`commit,name,time_ms\n${rows.join("")}`)).text;
}
