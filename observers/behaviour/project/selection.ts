/** The names by which the user picks functions and files of a change. */
import { existsSync } from "node:fs";
import { join, posix, relative, resolve, sep } from "node:path";
import { CannotRun } from "../../../host/exit.ts";
import { NO_PLAN, planFor } from "../plan.ts";
import { count, few } from "../../../core/wording.ts";
import type { Changes, Place, Replayable } from "./changes/mod.ts";
import { parseSide } from "../workers/mod.ts";
import type { Checkout, Request } from "../request.ts";

const NAMED = /^(.+\.(?:py|[cm]?[jt]s|[jt]sx)):([^:\s/\\]+)$/s;

export function nameOf({ path, name }: Place): string {
  return `${path}:${name}`;
}

/** All that the user may call a function. */
export function namesOf(
  { base, head, aliases }: Pick<Replayable, "base" | "head" | "aliases">,
): string[] {
  const own = [head.name, ...aliases];
  return [...own.map((name) => nameOf({ ...head, name })), nameOf(base), ...own];
}

/** Whether either tree has `path`. */
export function isIn({ trees }: Checkout, path: string): boolean {
  const isInside = path === "." || posix.join("/", path) === `/${path}`;
  return isInside && trees.some(({ root }) => existsSync(join(root, path)));
}

/** A path or `PATH:FUNCTION` as it is from the repository's top. */
export function fromTop(item: string, checkout: Checkout): string {
  const { top, prefix } = checkout.repository;
  const [, path = item, name] = NAMED.exec(item) ?? [];
  const places = [prefix, ""].map((folder) =>
    relative(top, resolve(top, folder, path)).replaceAll(sep, "/") || "."
  );
  const found = places.find((place) => isIn(checkout, place));
  return (found ?? places[0]!) + (name ? `:${name}` : "");
}

/** A function that is asked for though the change does not reach it, if either tree has its file. */
export function unaffected(item: string, checkout: Checkout): Replayable | undefined {
  const [, path, name] = NAMED.exec(item) ?? [];
  if (!path || !isIn(checkout, path)) return undefined;
  const place = { path, name: name! }, language = parseSide(item).spec.kind as "python";
  const nothing = {
    aliases: [],
    reaches: [],
    lines: [],
    examples: [],
    literals: [],
    patterns: [],
    mentions: [],
  };
  return { language, base: place, head: place, kind: "function", distance: Infinity, ...nothing };
}

/** The functions to replay, and those that only the corpus asks for. Refuses a name that picks nothing. */
export function chooseFunctions(
  changes: Changes,
  checkout: Checkout,
  { only = [], intended = [], corpus = [] }: Request,
): { functions: Replayable[]; held: Replayable[] } {
  const functions = [...changes.functions],
    gone = changes.gone.map((it) => ({ ...it, aliases: [] }));
  for (const item of changes.unmatched) {
    const named = unaffected(item, checkout);
    if (named) functions.push(named);
    else if (!isIn(checkout, item)) {
      throw new CannotRun(`${item} is no file or folder of base or head`);
    }
  }
  const known = new Set([...functions, ...gone].flatMap(namesOf));
  const others = [
    ...changes.added,
    ...changes.lines.map((line) => ({ path: line.path, name: line.in })),
  ];
  const stranger = intended.find((name) =>
    !known.has(name) && !others.some((place) => [place.name, nameOf(place)].includes(name))
  );
  if (stranger !== undefined) {
    const names = few([...functions, ...gone].map(({ head }) => head.name), 6) || "none";
    throw new CannotRun(
      `--intended ${stranger} is no function that the change affects: it affects ${names}`,
    );
  }
  const held = [...new Set(only.length > 0 ? [] : corpus.map((entry) => entry.function))]
    .flatMap((name) => known.has(name) ? [] : unaffected(name, checkout) ?? []);
  return { functions, held };
}

/** Notes on each line the nearest function that reaches it, and whether it is intended. */
export function markLines(
  { lines }: Changes,
  functions: Replayable[],
  { intended = [], plan }: Request,
): void {
  const isMeant = (names: string[]): boolean =>
    names.some((name) => intended.includes(name)) ||
    planFor(plan ?? NO_PLAN, names).intended === true;
  for (const each of functions) {
    for (const line of each.lines) {
      line.tried ??= nameOf(each.head);
      // A helper's change is its caller's, unless the helper is replayed itself.
      const isOwn = line.tried === nameOf(each.head) || namesOf(each).includes(line.in);
      if (isOwn && isMeant(namesOf(each))) line.intended = true;
    }
  }
  for (const line of lines) if (isMeant([line.in, `${line.path}:${line.in}`])) line.intended = true;
}

/** Why there is nothing to check, for a change that has no changed line. */
export function whyNothing({ files }: Changes): string {
  const sources = files.filter(({ role }) => role === "source");
  if (files.length === 0) return "No source changed, nor any other file.";
  if (sources.length === 0) return `No source changed, only ${count(files.length, "other file")}.`;
  return sources.every(({ cosmetic }) => cosmetic)
    ? "No source changed, but for comments, formatting or types."
    : "No function changed.";
}
