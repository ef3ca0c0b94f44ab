/** Finds calls of the chosen functions in the tests and docs of both revisions. */
import { posix } from "node:path";
import { isObject } from "../../../../core/json/value.ts";
import { type Arguments, caseText } from "../../../../core/replay/steps.ts";
import { tagOf, type Value } from "../../../../core/replay/value.ts";
import { placeOf } from "./addresses.ts";
import type { Difference } from "./difference.ts";
import { literally } from "./folder.ts";
import { type Call, isCallable, type Snippets } from "../../languages/outline.ts";
import type { Readers } from "../../languages/readers.ts";
import { DOCUMENTS, extensionOf, EXTENSIONS, languageOf, roleOf } from "./roles.ts";
import type { Candidate } from "./targets.ts";
import type { Node, ProjectFiles } from "./tree.ts";
import type { Replayable, SourceLanguage } from "./types.ts";

export interface Wanted {
  candidate: Candidate;
  replayable: Replayable;
}

const MAX_FILES = 40, MAX_LENGTH = 500_000, MAX_EXAMPLES = 300;
const FENCES = { python: /^(py|python3?|pycon)?$/, javascript: /^([cm]?[jt]sx?|\w+script|node)?$/ };

/** The code in a document: prompts as in a doctest, fenced blocks, and reStructuredText's blocks. */
export function piecesOf(text: string, language: SourceLanguage): string[] {
  const fenced = text.matchAll(/^[ \t]*(```+|~~~+) *(\w*).*\n([^]*?)^[ \t]*\1/gm);
  const indented = text.matchAll(/::(?: *(\w*))\n\n((?:[ \t]+.*\n|\n)+)/g);
  const blocks = [...fenced, ...indented].filter((match) => FENCES[language].test(match.at(-2)!))
    .map((match) => ({ index: match.index, code: match.at(-1)! }))
    .filter(({ code }) => !code.includes(">>> "));
  const prompts = language === "python" ? [...text.matchAll(/>>> (.*(?:\n *\.\.\. .*)*)/g)] : [];
  const typed = prompts.map(({ index, 1: code }) => ({
    index,
    code: code!.replace(/\n *\.\.\. /g, "\n"),
  }));
  return [...blocks, ...typed].sort((a, b) => a.index - b.index).map(({ code }) => code);
}

/** The names that a call of it may end in. A default export goes by its file's or package's too. */
function namesOf(tree: ProjectFiles, wanted: Wanted): string[] {
  const { node, addresses } = wanted.candidate;
  const names = [placeOf(node), ...addresses].flatMap(({ path, name }) => {
    if (name !== "default") return [name.split(".").at(-1)!];
    const stems = [posix.parse(path).name, tree.modules.packageOf(path)?.name?.split("/").at(-1)];
    const camel = (stem = ""): string => stem.replace(/-(.)/g, (_, next) => next.toUpperCase());
    return [name, ...stems.map(camel).filter(Boolean)];
  });
  return [...new Set([...names, borrowedName(tree, wanted) ?? []].flat())];
}

async function snippetsOf(
  tree: ProjectFiles,
  language: SourceLanguage,
  wanted: Wanted[],
): Promise<Snippets[]> {
  const names = wanted.flatMap((each) => namesOf(tree, each));
  const files = wanted.flatMap(({ candidate }) => candidate.addresses);
  const patterns = [
    `(^|[^A-Za-z0-9_])(${
      names.filter((n) => n !== "default").map(literally).join("|")
    })([^A-Za-z0-9_]|$)`,
    ...files.filter(({ name }) => name === "default")
      .flatMap(({ path }) => tree.modules.importPatterns(path)),
  ];
  const found = await tree.folder.grep(patterns, [...EXTENSIONS[language], ...DOCUMENTS]);
  const stems = files.map(({ path }) => posix.parse(path).name);
  const remoteness = (path: string): number =>
    stems.some((stem) => posix.basename(path).includes(stem)) ? 0 : path.split("/").length;
  return found.filter((path) => !languageOf(path) || roleOf(path).role === "test")
    .sort((a, b) => remoteness(a) - remoteness(b)).slice(0, MAX_FILES).flatMap((path) => {
      const text = tree.folder.text(path) ?? "", prose = DOCUMENTS.includes(extensionOf(path));
      if (text.length > MAX_LENGTH) return [];
      return [{ path, pieces: prose ? piecesOf(text, language) : [text] }];
    });
}

/** A class by a name that a test gives it. */
function classNamed(tree: ProjectFiles, near: Node, name: string): Node | undefined {
  for (const path of [near.path, ...tree.outlines.keys()]) {
    const known = tree.node(path, name), node = known && tree.follow(known).node;
    if (node && isCallable(node.definition)) return node;
  }
}

/** `PATH:NAME`, by the name that its file exports it under. */
function calleeOf(tree: ProjectFiles, node: Node): string {
  const { path, name } = placeOf(node),
    isIt = (it: string): boolean => tree.offered(path, [it]).node === node;
  return `${path}:${[name, ...tree.offeredNames(path)].find(isIt) ?? name}`;
}

/** `value` with each call of a class as one that a step can make. */
function built(value: Value, tree: ProjectFiles, near: Node): Value | undefined {
  if (Array.isArray(value)) {
    const items = value.map((item) => built(item, tree, near));
    return items.includes(undefined) ? undefined : items as Value[];
  }
  if (!isObject(value)) return value;
  if (tagOf(value) === "new") {
    const { class: name, args, kwargs } = value as unknown as Call & { class: string };
    const node = classNamed(tree, near, name), given = built({ args, kwargs }, tree, near);
    return node && given && { $: "new", call: calleeOf(tree, node), ...given as Arguments };
  }
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const items = built(keys.map((key) => value[key]!), tree, near) as Value[] | undefined;
  return items && Object.fromEntries(keys.map((key, at) => [key, items[at]]));
}

/** Whether a method takes just another instance, as an operator does. */
function takesOther({ definition: { parameters } }: Node): boolean {
  return parameters?.length === 1 && parameters[0]!.name === "other";
}

/** A method that needs no other arguments can be tried on any instance that is built. */
function borrowedName(tree: ProjectFiles, { candidate: { node } }: Wanted): string | undefined {
  const { kind, parameters = [] } = node.definition, owner = kind === "method" && tree.owner(node);
  const optional = languageOf(node.path) === "python" && parameters.every((each) => each.optional);
  return owner && (optional || parameters.length === 0 || takesOther(node))
    ? placeOf(owner).name
    : undefined;
}

function argumentsOf(
  tree: ProjectFiles,
  path: string,
  call: Call,
  wanted: Wanted,
): Arguments | undefined {
  const { node, addresses } = wanted.candidate, { kind, language } = wanted.replayable;
  const { name, args: own, kwargs: named } = call, last = name.split(".").at(-1);
  if (call.on === undefined && last === borrowedName(tree, wanted)) {
    const instance = built({ $: "new", class: last, args: own, kwargs: named }, tree, node);
    return instance ? { args: takesOther(node) ? [instance, instance] : [instance] } : undefined;
  }
  if ((kind === "method") !== (call.on !== undefined)) return undefined;
  const module = call.file ?? (call.module && tree.modules.resolve(path, call.module, language));
  if (module && languageOf(module)) {
    const meant = tree.offered(module, call.name.split(".")).node;
    const leadsHere = addresses.some((address) => address.path === module);
    if (meant ? meant !== node : tree.folder.hasFile(module) && !leadsHere) return undefined;
  } else if (call.name === "default" && !call.module?.startsWith(".")) return undefined;
  const given = [...call.on === undefined ? [] : [call.on], ...call.args];
  const args = built(given, tree, node) as Value[] | undefined;
  const kwargs = built(call.kwargs ?? {}, tree, node) as Arguments["kwargs"];
  if (!args || !kwargs) return undefined;
  const on = call.on && classNamed(tree, node, (call.on as { class: string }).class);
  if (on && on !== tree.owner(node)) return undefined;
  return Object.keys(kwargs).length > 0 ? { args, kwargs } : { args };
}

/** Fills in the `examples` of each. */
export async function addExamples(
  difference: Difference,
  readers: Readers,
  all: Wanted[],
): Promise<void> {
  const { base, head } = difference;
  for (const [language, wanted] of Map.groupBy(all, ({ replayable }) => replayable.language)) {
    const [before, after] = await Promise.all(
      [base, head].map((tree) => snippetsOf(tree, language, wanted)),
    );
    const sides = [
      ...before!.map((each) => ({ ...each, side: "base" as const })),
      ...after!.map((each) => ({ ...each, side: "head" as const })),
    ];
    const groups = [...Map.groupBy(sides, ({ path, pieces }) => `${path}\0${pieces}`).values()];
    const names = wanted.map((each) => namesOf(head, each));
    const calls = await readers.calls(
      language,
      head.folder.root,
      groups.map(([first]) => first!),
      names.flat(),
    );
    wanted.forEach((each, which) => {
      const found = new Map<string, Replayable["examples"][number]>();
      groups.forEach((group, at) => {
        for (const call of calls[at]!) {
          if (found.size > MAX_EXAMPLES && group.length > 1) break;
          if (!names[which]!.includes(call.name.split(".").at(-1)!)) continue;
          const { path } = group[0]!, made = argumentsOf(head, path, call, each);
          for (const { side } of made ? group : []) {
            const key = caseText([made!]), known = found.get(key);
            if (!known) found.set(key, { case: [made!], path, side });
            else if (known.side !== side) known.side = "both";
          }
        }
      });
      // If there are too many, those that the change adds or drops say most about it.
      const shared = ({ side }: { side: string }): number => side === "both" ? 1 : 0;
      const kept = new Set(
        [...found.values()].sort((a, b) => shared(a) - shared(b)).slice(0, MAX_EXAMPLES),
      );
      each.replayable.examples = [...found.values()].filter((example) => kept.has(example));
    });
  }
}
