/** Turns the probes that ran into the changed lines that they stand for. */
import type { WatchedLine } from "./changes/mod.ts";

export class Watch {
  readonly lines: WatchedLine[];
  /** For base and head, each `path:probe`. Workers and recorders report them by their place here. */
  readonly probes: string[][];
  readonly #lines: number[][][];

  constructor(lines: WatchedLine[]) {
    const pairs = lines.flatMap(({ probes, removed }, line) =>
      probes.map((probe) => ({ probe, line, side: removed ? 0 : 1 }))
    );
    const sides = [0, 1].map((side) =>
      Map.groupBy(pairs.filter((it) => it.side === side), ({ probe }) => probe)
    );
    this.lines = lines;
    this.probes = sides.map((byProbe) => [...byProbe.keys()]);
    this.#lines = sides.map((byProbe) =>
      [...byProbe.values()].map((all) => all.map(({ line }) => line))
    );
  }

  /** Places in `lines`, in order, for the probes that ran at base and at head. */
  linesOf(...ran: [base: number[], head: number[]]): number[] {
    const lines = ran.flatMap((probes, side) =>
      probes.flatMap((at) => this.#lines[side]![at] ?? [])
    );
    return [...new Set(lines)].sort((a, b) => a - b);
  }
}
