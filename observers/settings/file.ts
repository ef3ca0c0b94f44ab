/**
 * `observers/settings/` reads `crosscheck.json`, which says how a project's changes are checked, and
 * guesses one for a project that has none. A pull request can edit that file, so it is not trusted with keys.
 */
import { join, posix } from "node:path";
import { SETTINGS_FILE } from "../../core/check/explain.ts";
import { parse } from "../../core/json/encoding.ts";
import { isNumber, isObject, type Json, toDouble } from "../../core/json/value.ts";
import { canonicalText } from "../../core/json/writer.ts";
import {
  boolean,
  objectOf,
  oneOf,
  optional,
  type Read,
  satisfying,
  string,
} from "../../core/members.ts";
import { attempt } from "../../core/refusal.ts";
import { asText, differences, mustBe } from "../../core/shape.ts";
import { clipped } from "../../core/wording.ts";
import { statIfPresent } from "../../host/files.ts";
import { git, orElse, type Repository } from "../../host/git.ts";
import { readDocument } from "../../host/input.ts";
import { scrubber } from "../../host/secrets.ts";
import { asUsage } from "../behaviour/usage.ts";

const text = optional(asText);

const seconds: Read<number> = (value, path) =>
  isNumber(value) && toDouble(value) > 0 && toDouble(value) <= 7 * 86_400
    ? toDouble(value)
    : mustBe("seconds, above 0 and at most a week", value, path);

const readSettings = objectOf({
  $schema: optional(string),
  base: text,
  setup: text,
  tests: text,
  python: text,
  behaviour: optional(boolean),
  benchmark: optional(
    objectOf({ command: asText, build: text, read: text, budget: optional(seconds) }),
  ),
  policy: optional(
    satisfying<string | object>(
      "a file's path, or a policy",
      (it) => typeof it === "string" || isObject(it),
    ),
  ),
  reviewer: optional(objectOf({
    command: text,
    provider: optional(oneOf(["anthropic", "openai"])),
    model: text,
    url: text,
    probe: optional(boolean),
  })),
});

export type ProjectSettings = ReturnType<typeof readSettings>;

/** The nearest folder that has the file, as a way from the top. Without one, the folder that we are in. */
export function settingsFolder({ top, prefix }: Repository): string {
  const steps = prefix.split("/");
  const folders = steps.map((_, up) => steps.slice(0, -1 - up).join("/"));
  return folders.find((folder) => statIfPresent(join(top, folder, SETTINGS_FILE))) ?? prefix;
}

/** Those of the current folder. */
export function settingsHere(): ProjectSettings {
  if (statIfPresent(SETTINGS_FILE) === undefined) return {};
  return asUsage(SETTINGS_FILE, () => readSettings(parse(readDocument(SETTINGS_FILE)), ""));
}

async function changesOf(repository: Repository, base: string, path: string): Promise<string[]> {
  const object = `${base}:${posix.join(repository.prefix, path)}`;
  const old = await git(repository, ["cat-file", "blob", object], { content: true }).catch(
    orElse(undefined),
  );
  const now = statIfPresent(path) && readDocument(path), scrub = scrubber();
  if (old === undefined || now === undefined) {
    return old === now
      ? []
      : [`This change ${now ? "adds" : "deletes"} ${path}, by which it is checked.`];
  }
  const [before, after] = [old, now].map((input) => attempt(() => ({ value: parse(input) }))).map((
    it,
  ) => "value" in it ? it.value : null);
  const shown = (value?: Json): string =>
    value === undefined ? "unset" : clipped(scrub(canonicalText(value)), 120);
  return [...differences(before, after)].map(({ field, a, b }) =>
    `This change edits ${path}, by which it is checked: ${field || "it"} was ${
      shown(a)
    }, and is now ${shown(b)}.`
  );
}

/** How the settings, and the file of their policy, differ from those of the commit `base`. */
export async function settingsChanged(
  repository: Repository,
  base: string,
  { policy }: ProjectSettings,
): Promise<string[]> {
  const ofPolicy = typeof policy === "string" ? await changesOf(repository, base, policy) : [];
  return [...await changesOf(repository, base, SETTINGS_FILE), ...ofPolicy];
}
