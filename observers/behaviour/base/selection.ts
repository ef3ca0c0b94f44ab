/** Which functions a change's replay runs, and what it has to leave unchecked. */
import { existsSync } from "node:fs";
import { join, posix, relative, resolve, sep } from "node:path";
import type { Unchecked } from "../../../core/replay/model.ts";
import { count, few } from "../../../core/wording.ts";
import type { Changes, Place, Replayable } from "../changes/mod.ts";
import { parseSide } from "../drivers/mod.ts";
import type { Checkout } from "./request.ts";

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
  const nothing = { aliases: [], reaches: [], lines: [], examples: [], literals: [], patterns: [] };
  return { language, base: place, head: place, kind: "function", distance: Infinity, ...nothing };
}

/** What changed, and no function of `changes` stands for. */
export function uncheckedOf(changes: Changes, { trees }: Checkout): Unchecked[] {
  const { files, functions, gone, added, unreached, loose, limits } = changes;
  const byFile = Map.groupBy(loose, ({ path }) => path);
  const unchecked = [
    ...files.flatMap(({ path: subject, role, language, unreadable }) => {
      if (unreadable) {
        return { subject, reason: `cannot be read at ${unreadable.side}: ${unreadable.reason}` };
      }
      return role === "foreign"
        ? { subject, reason: `changed, and replay cannot run ${language}` }
        : [];
    }),
    ...unreached.map((place) => ({
      subject: nameOf(place),
      reason: "changed, and no public function that can be replayed reaches it",
    })),
    ...[...byFile].map(([subject, lines]) => ({
      subject,
      reason: `changed outside any function, at ${lines.length > 1 ? "lines" : "line"} ${
        few(lines.map(({ line }) => `${line}`))
      }`,
    })),
    ...files.filter(({ role }) => role === "data")
      .map(({ path, namedBy }) => ({
        subject: path,
        reason: namedBy
          ? `changed, and is read by ${
            few(namedBy.map(nameOf))
          }; replay cannot tell what else reads it`
          : "changed, and replay cannot tell what reads it",
      })),
    ...limits.map((reason) => ({ subject: "the change", reason })),
    ...trees[1]!.emptySubmodules.filter((path) => files.some((file) => file.path === path))
      .map((subject) => ({ subject, reason: "this submodule changed, and is not checked out" })),
  ];
  const affected = functions.filter(({ distance }) => distance < Infinity);
  if (unchecked.length + affected.length + gone.length + added.length > 0) return unchecked;
  const sources = files.filter(({ role }) => role === "source");
  const reason = files.length === 0
    ? "no source changed, nor any other file"
    : sources.length === 0
    ? `no source changed, only ${count(files.length, "other file")}`
    : sources.every(({ cosmetic }) => cosmetic)
    ? "no source changed, but for comments, formatting or types"
    : "no function changed";
  return [{ subject: "the change", reason }];
}
