/** The changed lines of head, each with the probes that show it to have been executed. */
import { sha256 } from "../../../../core/sha256.ts";
import { MODULE_CODE, type Step } from "../../languages/outline.ts";
import { placeOf } from "./addresses.ts";
import type { Difference } from "./difference.ts";
import type { Spread } from "./spread.ts";
import type { Candidate } from "./targets.ts";
import type { Node } from "./tree.ts";
import type { WatchedLine } from "./types.ts";

const LONGEST_CODE = 80;

const keyOf = ({ path, definition }: Node): string => `${path}\0${definition.name}`;
const placeAt = ({ path }: Node, { probe }: Step): string => `${path}:${probe}`;

function lineAt(
  node: Node,
  { line }: Step,
  text: string[],
): Pick<WatchedLine, "path" | "line" | "in" | "code"> {
  const code = (text[line - 1] ?? "").trim().slice(0, LONGEST_CODE).toWellFormed();
  return { path: node.path, line, in: placeOf(node).name, code };
}

export class ChangedLines {
  readonly all: WatchedLine[] = [];
  readonly #difference: Difference;
  readonly #spread: Spread;
  readonly #users = new Map<Node, Node[]>();
  readonly #byNode = new Map<string, WatchedLine[]>();

  constructor(difference: Difference, spread: Spread, candidates: Candidate[]) {
    this.#difference = difference;
    this.#spread = spread;
    const { graph, affected } = spread, { base, head } = difference;
    for (const user of affected) {
      for (const used of graph.edges(user)) {
        if (affected.has(used)) this.#users.set(used, [...this.#users.get(used) ?? [], user]);
      }
    }
    const isOld = ({ path, definition: { name, kind } }: Node): boolean =>
      kind !== "alias" && base.outlines.has(difference.inBase(path))
        ? base.node(difference.inBase(path), name) !== undefined
        : kind !== "alias" && base.folder.hasFile(path);
    const old = new Set([
      ...[...affected].filter(isOld),
      ...candidates.flatMap((it) => it.shared ? it.node : []),
    ]);
    for (const node of old) {
      graph.edges(node).forEach((used) => affected.has(used) && old.add(used));
    }
    const known = new Set([...old].map(keyOf));
    for (const path of head.outlines.keys()) {
      const nodes = head.nodes(path).filter((node) => difference.editOf(node));
      const text = nodes.length > 0 ? head.folder.text(path)!.split("\n") : [];
      for (const node of nodes) {
        const runsAtOnce = node.definition.kind === "code" &&
          base.folder.hasFile(difference.inBase(path));
        const lines = [...this.#linesOf(node, text), ...this.#deletedFrom(node)].map((it) =>
          known.has(keyOf(node)) || runsAtOnce ? it : { ...it, new: true }
        );
        this.#byNode.set(keyOf(node), lines);
        this.all.push(...lines);
      }
    }
  }

  /** The lines of the changed definitions that a function reaches. */
  of({ changed }: Candidate): WatchedLine[] {
    return [
      ...new Set(changed.flatMap((node) => {
        const isNearby = this.#difference.editOf(node)?.nearby;
        return this.#byNode.get(isNearby ? `${node.path}\0${MODULE_CODE}` : keyOf(node)) ?? [];
      })),
    ];
  }

  /** The probes that run when a definition is put to use: its own, or those of what reads it. */
  #signsOfUse(node: Node, seen = new Set<Node>()): string[] {
    if (seen.has(node)) return [];
    seen.add(node);
    const { graph } = this.#spread, { kind, steps } = node.definition;
    const own = steps.filter(({ runs }) => runs).map((step) => placeAt(node, step));
    if (kind === "function" || kind === "method") return own.slice(0, 1);
    const members = kind === "class"
      ? graph.members(node).filter((it) => it.definition.kind !== "value")
      : [];
    const readers = (this.#users.get(node) ?? []).flatMap((user) => {
      const reading = user.definition.steps.filter(({ uses }) =>
        uses.some((use) => graph.used(user, use).includes(node))
      );
      const running = reading.filter(({ runs }) => runs).map((step) => placeAt(user, step));
      const passesOn = user.definition.to !== undefined || running.length < reading.length;
      return passesOn ? [...running, ...this.#signsOfUse(user, seen)] : running;
    });
    return [...own, ...members.flatMap((member) => this.#signsOfUse(member, seen)), ...readers];
  }

  /** What follows a deleted guard runs on every call, so the guard itself has to be seen to run at base. */
  #deletedFrom(node: Node): WatchedLine[] {
    const { base } = this.#difference, { steps, removed } = this.#difference.editOf(node)!;
    const old = base.nodes(this.#difference.inBase(node.path)).find((it) =>
      it.definition.name === node.definition.name
    );
    const before = old?.definition.steps ?? [], forms = new Set(before.map(({ form }) => form));
    if (!old || steps.some(({ form }) => !forms.has(form))) return [];
    const text = base.folder.text(old.path)!.split("\n");
    return removed.filter((step) => step.runs && !step.branch && before.includes(step)).map((
      step,
    ) => ({
      ...lineAt(old, step, text),
      key: sha256(`removed ${step.form}`).slice(0, 8),
      removed: true,
      probes: [placeAt(old, step)],
      onImport: false,
    }));
  }

  #linesOf(node: Node, text: string[]): WatchedLine[] {
    const { steps: changed, removed, nearby } = this.#difference.editOf(node)!;
    const { kind, name, steps } = node.definition;
    if (nearby) return [];
    const signs = kind === "code" ? [] : [...new Set(this.#signsOfUse(node))];
    // An import or a version that nothing reads is no behaviour. Loading the module checks it.
    if (
      signs.length === 0 &&
      (kind === "alias" || /^(__\w+__|(export )?(VERSION|version))$/.test(name))
    ) return [];
    // A branch on the line of a changed statement is executed when that line is.
    const shown = changed.filter((step, at) => !step.branch || changed[at - 1]?.line !== step.line);
    const before = new Set(
      this.#difference.base.nodes(this.#difference.inBase(node.path))
        .find((it) => it.definition.name === name)?.definition.steps.map(({ form }) => form),
    );
    return (shown.length > 0 ? shown : steps.slice(0, 1)).map((step) => {
      const onImport = !step.runs && (signs.length === 0 || kind === "made");
      return {
        ...lineAt(node, step, text),
        // What only follows a removed statement, or reads changed data, is known by that too.
        key: sha256(
          [step, ...before.has(step.form) || before.size === 0 ? removed : []].map(({ form }) =>
            form
          ).join(),
        ).slice(0, 8),
        probes: [...step.runs || onImport ? [placeAt(node, step)] : [], ...step.runs ? [] : signs],
        onImport,
      };
    });
  }
}
