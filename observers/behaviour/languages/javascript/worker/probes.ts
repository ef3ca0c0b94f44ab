/** The functions that the built code calls: at each step, at each `throw`, and at each file's end. */
import { createRequire } from "node:module";
import type { ClassFacts } from "./built.ts";
import { classes } from "./views.ts";

/** For each probe, the last turn in which it ran. */
let turns = new Uint32Array(1 << 16), turn = 1, places: string[] = [];

/** For each file, a way to look up what it does not export. */
export const scopes = new Map<string, (name: string) => unknown>();
/** What the project's own code last threw. */
export const thrown: { value?: unknown } = {};

function probe(id: number, place: string): void {
  if (turns[id] === turn) return;
  if (id >= turns.length) {
    const before = turns;
    (turns = new Uint32Array(2 * id)).set(before);
  }
  turns[id] = turn;
  places.push(place);
}

/** The places, as `path:line:column`, that have run since it was last called. */
export function takePlaces(): string[] {
  const taken = places;
  places = [];
  turn++;
  return taken;
}

Object.defineProperty(globalThis, "crosscheck$", {
  value: Object.assign(probe, {
    threw: (value: unknown): unknown => thrown.value = value,
    require: (path: string): unknown => createRequire(path)(path),
    scope(
      file: string,
      lookUp: (name: string) => unknown,
      facts: Record<string, ClassFacts>,
    ): void {
      scopes.set(file, lookUp);
      for (const [name, own] of Object.entries(facts)) classes.set(name, own);
    },
  }),
});
