/** Turns the probes that ran into the changed lines that they stand for. */
import type { WatchedLine } from "./changes/mod.ts";

export class Watch {
  readonly lines: WatchedLine[];
  /** Each `path:probe`. Workers and recorders report them by their place here. */
  readonly probes: string[];
  readonly #lines: number[][];

  constructor(lines: WatchedLine[]) {
    const pairs = lines.flatMap(({ probes }, line) => probes.map((probe) => ({ probe, line })));
    const byProbe = Map.groupBy(pairs, ({ probe }) => probe);
    this.lines = lines;
    this.probes = [...byProbe.keys()];
    this.#lines = [...byProbe.values()].map((all) => all.map(({ line }) => line));
  }

  /** Places in `lines`, in order. */
  linesOf(probes: Iterable<number>): number[] {
    return [...new Set([...probes].flatMap((at) => this.#lines[at] ?? []))].sort((a, b) => a - b);
  }
}
