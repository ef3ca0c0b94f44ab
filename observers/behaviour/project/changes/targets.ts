/** Chooses the functions to replay, and says what each can show. */
import { valueText } from "../../../../core/replay/value.ts";
import { type Address, meaningAt, placeOf } from "./addresses.ts";
import type { Difference } from "./difference.ts";
import { narrowing } from "./edits.ts";
import { CONSTRUCTORS, Graph } from "./graph.ts";
import { type Formal, isCallable, type Step } from "../../languages/outline.ts";
import { languageOf } from "./roles.ts";
import type { Spread } from "./spread.ts";
import type { Node, ProjectFiles } from "./tree.ts";
import type { Replayable, WatchedLine } from "./types.ts";

export interface Candidate {
  node: Node;
  /** Its own file's first. */
  addresses: Address[];
  /** All that lies between it and a change, with the hops to each. */
  reach: Map<Node, number>;
  changed: Node[];
  /** The first of its addresses that base has too, and what it is there. */
  shared?: { address: Address; old: Node };
}

const MAX_LITERALS = 300, MAX_HOPS = 4, EDITED_WEIGHT = 4;

function namesIn(steps: Step[]): string[] {
  return [...new Set(steps.flatMap(({ uses }) => uses).flatMap((use) => use.split(/[.#]_*/)))];
}

/** Every function that can be called from outside and reaches a change. */
export async function candidatesOf(
  difference: Difference,
  { graph, affected }: Spread,
  addresses: Address[],
): Promise<Candidate[]> {
  const isEdited = (node: Node): boolean => difference.editOf(node) !== undefined;
  const found = [...Map.groupBy(addresses, ({ node }) => node)].map(([node, group]): Candidate => {
    const rank = ({ path, name }: Address): number =>
      (path !== (node.heir ?? node).path ? 2 : 0) + (name === placeOf(node).name ? 0 : 1);
    const reach = graph.reach(node, (next) => affected.has(next));
    const changed = [...reach.keys()].filter(isEdited);
    return { node, addresses: group.sort((a, b) => rank(a) - rank(b)), reach, changed };
  });
  const { base } = difference;
  await base.settled(() => {
    for (const candidate of found) {
      const pairs = candidate.addresses.flatMap((address) => {
        const path = difference.inBase(address.path);
        const old = meaningAt(base, { path, name: address.name }).node;
        return old && isCallable(old.definition) ? [{ address, old }] : [];
      });
      // A name that has been pointed at another function is the one that shows the change.
      const home = (node: Node): string => difference.inHead(node.path) + node.definition.name;
      const repointed = pairs.find(({ old }) => home(old) !== home(candidate.node));
      candidate.shared = candidate.changed.length > 0 ? pairs[0] : repointed ?? pairs[0];
      if (repointed && candidate.changed.length === 0) {
        candidate.changed = repointed.address.via.filter(isEdited).slice(0, 1);
      }
    }
  });
  return found;
}

export function distanceOf({ node, reach, changed }: Candidate): number {
  const hops = changed.map((each) => reach.get(each) ?? 0);
  return (hops.length > 0 ? Math.min(...hops) : 0) + (node.heir ? 1 : 0);
}

/** A class takes what its constructor does. */
function formalsOf(tree: ProjectFiles, node: Node): Formal[] | undefined {
  if (node.definition.kind !== "class") return node.definition.parameters;
  const made = CONSTRUCTORS.slice(0, 3).map((name) => tree.member(node, name)).find(Boolean);
  const fields = tree.lineage(node).reverse().flatMap((each) => each.definition.parameters ?? []);
  const last = [...new Map(fields.map((each) => [each.name, each])).values()];
  return made?.definition.parameters ?? (last.length > 0 ? last : undefined);
}

function narrowed({ base, head }: Difference, old: Node, node: Node): string | undefined {
  // JavaScript takes any arguments, and a decorator may take others than its function does.
  const plain = ({ definition }: Node): boolean =>
    (definition.decorators ?? []).every((name) =>
      /(^|\.)(staticmethod|classmethod|dataclass|(lru_)?cache)$/.test(name)
    );
  if (languageOf(node.path) !== "python" || !plain(old) || !plain(node)) return undefined;
  const before = formalsOf(base, old), after = formalsOf(head, node);
  // Operators pass their arguments by position.
  const placed = (formals: Formal[]): Formal[] =>
    node.definition.name.endsWith("__") && !node.definition.name.endsWith("__call__")
      ? formals.map((each) => each.kind === "either" ? { ...each, kind: "positional" } : each)
      : formals;
  return before && after && narrowing(placed(before), placed(after));
}

/** For candidates that both revisions have, each with its `lines`. Their examples are still to be found. */
export async function replayables(
  difference: Difference,
  lines: WatchedLine[][],
  candidates: Candidate[],
): Promise<Replayable[]> {
  const { head } = difference;
  // Helpers that did not change have literals too, in files that nothing has needed so far.
  const helpers = await head.settled(() => {
    const wider = new Graph(head);
    return candidates.map((
      { node },
    ) => [...wider.reach(node, (_, hops) => hops <= MAX_HOPS).keys()]);
  }, 1);
  return candidates.map((candidate, at) => {
    const { node, changed, addresses } = candidate, { address, old } = candidate.shared!;
    const edits = changed.map((each) => difference.editOf(each)!);
    const steps = [
      ...edits.flatMap(({ steps, removed }) => [...steps, ...removed]),
      ...[...changed, ...helpers[at]!].flatMap(({ definition }) => definition.steps),
    ];
    const literals = new Map(steps.flatMap((s) => s.literals).map((v) => [valueText(v), v]));
    const names = [placeOf(node).name, ...addresses.map(({ name }) => name)];
    return {
      language: languageOf(node.path)!,
      base: { path: difference.inBase(address.path), name: address.name },
      head: { path: address.path, name: address.name },
      aliases: [...new Set(node.heir ? names.slice(1) : names)].filter((n) => n !== address.name),
      kind: node.definition.kind as Replayable["kind"],
      distance: distanceOf(candidate),
      reaches: changed.map(placeOf),
      lines: lines[at]!,
      narrowed: narrowed(difference, old, node),
      examples: [],
      literals: [...literals.values()].slice(0, MAX_LITERALS),
      mentions: [
        ...namesIn(changed.flatMap(({ definition: it }) => it.kind === "class" ? [] : it.steps)),
        ...Array(EDITED_WEIGHT).fill(namesIn(edits.flatMap(({ steps }) => steps))).flat(),
      ],
      patterns: [...new Set(steps.flatMap(({ patterns }) => patterns))],
    };
  });
}
