/** How a definition differs between the revisions. */
import type { Value } from "../../../../core/replay/value.ts";
import { ifPossible } from "../../../../host/if_possible.ts";
import type { Definition, Formal, Step } from "../../languages/outline.ts";

export interface Edit {
  /** Head's statements that are new, moved, or follow one that was removed. */
  steps: Step[];
  /** Base's statements that head lacks. */
  removed: Step[];
  /** Set if it only stands beside a statement of its module that changed. */
  nearby?: boolean;
}

const MAX_CELLS = 4_000_000, MAX_TEXT = 10_000, MAX_WORDS = 100;

/** For each of `after`, its place in a longest common subsequence with `before`, if it has one. */
function matches(before: string[], after: string[]): (number | undefined)[] {
  const width = after.length + 1;
  if (before.length * width > MAX_CELLS) {
    const places = new Map(before.map((form, at) => [form, at]));
    return after.map((form) => places.get(form));
  }
  const lengths = new Uint32Array((before.length + 1) * width);
  const at = (b: number, a: number): number => lengths[b * width + a]!;
  for (let b = before.length; b--;) {
    for (let a = after.length; a--;) {
      lengths[b * width + a] = before[b] === after[a]
        ? at(b + 1, a + 1) + 1
        : Math.max(at(b + 1, a), at(b, a + 1));
    }
  }
  const found = new Array<number | undefined>(after.length).fill(undefined);
  for (let b = 0, a = 0; b < before.length && a < after.length;) {
    if (before[b] === after[a]) found[a++] = b++;
    else if (at(b + 1, a) >= at(b, a + 1)) b++;
    else a++;
  }
  return found;
}

/** `undefined` if nothing that runs has changed. */
export function editOf(base: Definition | undefined, head: Definition): Edit | undefined {
  const before = base?.steps ?? [], forms = (steps: Step[]): string[] => steps.map((s) => s.form);
  if (base?.kind === head.kind && forms(before).join("\n") === forms(head.steps).join("\n")) return;
  const places = matches(forms(before), forms(head.steps)), kept = new Set(places);
  const steps = head.steps.filter((_, at) => {
    const place = places[at], previous = at === 0 ? -1 : places[at - 1];
    if (place === undefined) return true;
    const endsSooner = at === places.length - 1 && place < before.length - 1;
    return endsSooner || (previous !== undefined && place > previous + 1);
  });
  return { steps, removed: before.filter((_, at) => !kept.has(at)) };
}

/** An object with no more members than this may be a row, which another member picks out. */
const ROW = 8;

function isNested(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** The keys that lead to each entry in which two JSON values differ, that entry, and the rest of its row. */
function editedEntries(before: unknown, after: unknown): unknown[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  if (!isNested(before) && !isNested(after)) return [after, before];
  const [old = {}, now = {}] = [before, after].map((each) => isNested(each) ? each : undefined);
  const keys = [...new Set([...Object.keys(now), ...Object.keys(old)])];
  const edited = keys.flatMap((key) => {
    const inner = editedEntries(old[key], now[key]);
    return inner.length > 0 ? [Array.isArray(now) ? Number(key) : key, ...inner] : [];
  });
  return keys.length > ROW ? edited : [...edited, ...Object.values(now)];
}

/** The words and numbers of the entries, or else the lines, that only one of two texts has. */
export function editedWords([before = "", after = ""]: (string | undefined)[]): Value[] {
  const entries = ifPossible(() => editedEntries(JSON.parse(before), JSON.parse(after)));
  if (entries) {
    const words = entries.filter((each) => typeof each === "string" || Number.isSafeInteger(each));
    return [...new Set(words)].slice(0, MAX_WORDS) as Value[];
  }
  const lines = (text: string): Set<string> => new Set(text.split("\n"));
  const edited = [...lines(after).symmetricDifference(lines(before))].join("\n");
  const words = edited.slice(0, MAX_TEXT).matchAll(/"([^"\n]*)"|[\p{L}\d_.-]+/gu);
  return [...words].slice(0, MAX_WORDS)
    .map(([word, quoted]) =>
      quoted ?? (/^-?\d{1,15}(\.\d+)?$/.test(word) ? Number(word) + 0 : word)
    );
}

/** Why some call that fitted `before` does not fit `after`, by Python's rules. */
export function narrowing(before: Formal[], after: Formal[]): string | undefined {
  const byPlace = ({ kind }: Formal): boolean => kind === "positional" || kind === "either";
  const byName = ({ kind }: Formal): boolean => kind === "keyword" || kind === "either";
  const has = (formals: Formal[], kind: string): boolean => formals.some((f) => f.kind === kind);
  const placed = after.filter(byPlace), oldPlaced = before.filter(byPlace);
  for (const old of before) {
    if (old.kind === "rest" && !has(after, "rest")) return `it no longer takes *${old.name}`;
    if (old.kind === "keywords" && !has(after, "keywords")) {
      return `it no longer takes **${old.name}`;
    }
    const named = after.some((each) => byName(each) && each.name === old.name);
    const fits = placed.length > oldPlaced.indexOf(old) || has(after, "rest");
    if (byPlace(old) && !fits) {
      return `it no longer takes ${old.name}${named ? " by position" : ""}`;
    }
    if (byName(old) && !named && !has(after, "keywords") && !old.name.startsWith("_")) {
      return `it no longer takes ${old.name}${byPlace(old) ? " by name" : ""}`;
    }
  }
  const needed = after.find((each) => {
    const old = before.find(({ name }) => name === each.name) ?? oldPlaced[placed.indexOf(each)];
    return !each.optional && (old?.optional ?? true);
  });
  return needed && `it now needs ${needed.name}`;
}
