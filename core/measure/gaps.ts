/** Warnings about the lanes, metrics and declarations that two sides do not share. */
import { NameMap } from "../name_map.ts";
import { clipped, few } from "../wording.ts";
import { type OneSided, subjectOf } from "./lanes.ts";
import { named } from "./names.ts";
import type { Remarks } from "./remarks.ts";
import { WHOLE_RUN } from "./run.ts";

/** What is left of a name without its case, its punctuation and its way of spelling a metric. */
function likeness({ lane, metric }: OneSided): string {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_.:/@-]+/g, "");
  return metric === undefined ? bare(lane) : `${lane}\n${bare(named(metric).name)}`;
}

function lookAlikes(first: OneSided[], second: OneSided[]): string[] {
  const others = new NameMap(second.map((entry) => [likeness(entry), entry]));
  const pairs = new Set(first.flatMap((entry) => {
    const twin = others.get(likeness(entry));
    return twin ? [`${entry.metric ?? entry.lane} against ${twin.metric ?? twin.lane}`] : [];
  }));
  if (pairs.size === 0) return [];
  const names = few([...pairs], 3);
  return [
    `These names look like one thing, but were not compared: ${names}. A policy's aliases can match them.`,
  ];
}

export function gapWarnings(
  oneSided: OneSided[],
  [a, b]: readonly string[],
  ofMany = false,
): string[] {
  const [first, second] = [a, b].map((label) => oneSided.filter(({ side }) => side === label));
  const missing = (entries: OneSided[], has?: string, lacks?: string): string[] =>
    entries.length === 0 ? [] : [
      `Missing from ${lacks}, ${ofMany ? "but" : "and only"} in ${has}: ${
        few(entries.map(subjectOf), 5)
      }.`,
    ];
  return [...lookAlikes(first!, second!), ...missing(first!, a, b), ...missing(second!, b, a)];
}

/** What the users of two sides declared differently, of the run or of a lane that both have. */
export function declaredWarnings(
  a: Remarks,
  b: Remarks,
  label: string,
  isShared: (lane: string) => boolean,
): string[] {
  const changes = new NameMap<string[]>(), shown = (value: string): string => clipped(value, 120);
  for (const lane of new NameMap([...a.declared, ...b.declared]).keys()) {
    if (lane !== WHOLE_RUN && !isShared(lane)) continue;
    const [left, right] = [a, b].map(({ declared }) => declared.get(lane) ?? new NameMap<string>());
    for (const name of new NameMap([...left!, ...right!]).keys()) {
      const x = left!.get(name), y = right!.get(name);
      if (x === y) continue;
      const change = x !== undefined && y !== undefined
        ? `${name} is ${shown(x)} against ${shown(y)}`
        : `${name} is ${shown(x ?? y!)} in ${x === undefined ? label : "A"} only`;
      (changes.get(change) ?? changes.set(change, []).get(change)!).push(lane);
    }
  }
  const said = [...changes].map(([change, lanes]) =>
    lanes.includes(WHOLE_RUN) ? change : `${change} (${few(lanes, 1)})`
  );
  if (said.length === 0) return [];
  return [`A and ${label} were declared differently: ${few(said, 8)}.`];
}
