/** From two trees and the paths that differ, to the functions that can show what changed. */
import { withTemporaryFolder } from "../../../../host/temporary.ts";
import { type Address, meaningAt, placeOf } from "./addresses.ts";
import { upgradesOf } from "./dependencies.ts";
import { ChangedLines } from "./lines.ts";
import { untraced } from "./untraced.ts";
import { Compiler } from "../../languages/javascript/compiler.ts";
import { Difference } from "./difference.ts";
import { addExamples } from "./examples.ts";
import { isCallable, MODULE_CODE, type Step } from "../../languages/outline.ts";
import { Readers } from "../../languages/readers.ts";
import { removals } from "./removals.ts";
import { languageOf } from "./roles.ts";
import { Selection } from "./selection.ts";
import { spread } from "./spread.ts";
import { type Candidate, candidatesOf, distanceOf, replayables } from "./targets.ts";
import { type Node, ProjectFiles } from "./tree.ts";
import type { ChangeRequest, Changes, Place } from "./types.ts";

/** Of those that did not change themselves. */
const MAX_CALLERS = 30;

function isOpen({ addresses }: Candidate): boolean {
  return addresses.some(({ open }) => open);
}

/** Nearest first. An internal function stands in only where no public one reaches a change. */
function chosen(candidates: Candidate[], named: Node[]): Candidate[] {
  const special = ({ node }: Candidate): number => node.definition.name.endsWith("__") ? 1 : 0;
  const shared = candidates.filter((each) => each.shared)
    .sort((a, b) => distanceOf(a) - distanceOf(b) || special(a) - special(b));
  const covered = new Set(shared.filter(isOpen).flatMap(({ changed }) => changed));
  return shared.filter((each) =>
    named.includes(each.node) || each.changed.some((node) => isOpen(each) || !covered.has(node))
  );
}

/** The nearest, and any that is the first to reach some change. */
function fewer(candidates: Candidate[]): Candidate[] {
  const covered = new Set<Node>();
  let room = MAX_CALLERS;
  return candidates.filter((each) => {
    const before = covered.size;
    each.changed.forEach((node) => covered.add(node));
    return distanceOf(each) === 0 || room-- > 0 || covered.size > before;
  });
}

/** A statement of the module's that no function is seen to depend on may affect any of them. */
function touchNeighbours(difference: Difference): void {
  const { head } = difference;
  for (const path of head.outlines.keys()) {
    const code = head.node(path, MODULE_CODE);
    const { steps = [], removed = [] } = (code && difference.editOf(code)) ?? {};
    const fillsTable = ({ uses }: Step): boolean =>
      uses.some((use) => head.node(path, use.split(".")[0]!)?.definition.kind === "value");
    const isLost = !code &&
      difference.base.nodes(difference.inBase(path)).some((it) =>
        it.definition.name === MODULE_CODE
      );
    if (!isLost && [...steps, ...removed].every(fillsTable)) continue;
    for (const node of head.nodes(path).filter(({ definition }) => isCallable(definition))) {
      difference.touch(node, { steps: [], removed: [], nearby: true });
    }
  }
}

async function analyse(request: ChangeRequest, readers: Readers): Promise<Changes> {
  const base = new ProjectFiles(request.base, readers, request.signal);
  const head = new ProjectFiles(request.head, readers, request.signal);
  const difference = await Difference.of(base, head, request.paths), { files } = difference;
  const selection = new Selection(request.only), removed = await removals(difference);
  touchNeighbours(difference);
  const upgrades = await upgradesOf(difference, readers);
  for (const { imports, versions } of request.ownDependencies ? upgrades : []) {
    for (const node of imports) {
      const { steps } = node.definition;
      difference.touch(node, { steps, removed: [{ ...steps[0]!, form: versions }] });
    }
  }
  const named = await head.settled(() =>
    selection.places.flatMap((place): Address[] => {
      const { node, via } = meaningAt(head, place);
      return node && isCallable(node.definition) ? [{ ...place, node, via, open: false }] : [];
    })
  );
  const found = await spread(head, (node) => difference.editOf(node) !== undefined);
  const all = await candidatesOf(difference, found, [...named, ...found.addresses]);
  const has = ({ path, name }: Place): boolean => selection.has(path, name);
  const isSelected = ({ node, addresses, changed }: Candidate): boolean =>
    [placeOf(node), ...addresses].filter(has).length +
        changed.filter(({ path }) => selection.has(path)).length > 0;
  const wanted = chosen(all, named.map(({ node }) => node)).filter(isSelected),
    kept = fewer(wanted);
  const lines = new ChangedLines(difference, found, all);
  const functions = await replayables(difference, kept.map((each) => lines.of(each)), kept);
  const pairs = kept.map((candidate, at) => ({ candidate, replayable: functions[at]! }));
  await addExamples(difference, readers, pairs);

  const added = all.filter((each) => !each.shared && !each.node.heir && isSelected(each));
  const reached = new Set(functions.flatMap((each) => each.lines));
  // Python evaluates hints, so an edit of those alone can stop an import.
  const sources = files.filter(({ role, cosmetic, language }) =>
    role === "source" && (!cosmetic || language === "python")
  );
  const imported = [
    ...sources.flatMap((file) => file.head && file.base || []),
    ...removed.importers,
  ];
  const limits = new Set([...removed.limits, ...found.limits]), left = wanted.length - kept.length;
  for (const [path, { error }] of head.outlines) {
    if (error && !files.some((file) => file.head === path)) {
      limits.add(`${path} was not read: ${error}.`);
    }
  }
  if (left > 0) limits.add(`${left} more distant callers were left out.`);
  const selected = files.filter(({ path }) =>
    selection.touches(path) ||
    functions.some(({ reaches }) => reaches.some((it) => it.path === path))
  );
  const shared = request.ownDependencies
    ? []
    : upgrades.filter(({ imports }) => imports.some(({ path }) => selection.has(path)));
  return {
    files: selected,
    functions,
    gone: removed.gone.filter((each) => has(each.base)),
    added: added.filter(isOpen).filter(({ node }) => node.definition.kind !== "made")
      .map(({ addresses: [first] }) => ({ path: first!.path, name: first!.name })),
    lines: lines.all.filter((line) => reached.has(line) || selection.has(line.path, line.in)),
    tests: [
      ...new Set(
        files.flatMap((it) =>
          it.role === "test" && !it.namedBy ? [it.base ?? [], it.head ?? []].flat() : []
        ),
      ),
    ],
    untraced: untraced(difference, selected, shared),
    modules: [...new Set(imported)]
      .map((path) => ({ language: languageOf(path)!, base: path, head: difference.inHead(path) }))
      .filter((each) => head.folder.hasFile(each.head) && selection.touches(each.head)),
    unmatched: selection.unmatched,
    limits: [...limits],
  };
}

/** Starts a compiler of its own, unless it is given one. */
export function findChanges(request: ChangeRequest, shared?: Compiler): Promise<Changes> {
  const compiler = shared ?? new Compiler(request.signal);
  return withTemporaryFolder(
    "crosscheck-changes-",
    (scratch) =>
      analyse(request, new Readers(scratch, { ...request, compiler })).finally(() =>
        shared || compiler.close()
      ),
  );
}
