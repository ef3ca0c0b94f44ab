/** lm-evaluation-harness's groups, which hold tasks and other groups. */
import type { Edition } from "../../../core/edition.ts";
import { sortByCodePoint } from "../../../core/json/string.ts";
import { isObject, type Json } from "../../../core/json/value.ts";
import { NameMap } from "../../../core/name_map.ts";
import { Refusal } from "../../../core/refusal.ts";
import { textOf } from "./shared.ts";

/** Nested groups that all have scores hold a quadratic number between them. */
const MAX_MEMBERSHIPS = 1_000_000;

/** Names are sorted and numbered once, so that following a group compares no text. */
export class Groups {
  readonly #names: string[];
  readonly #numbers: Map<string, number>;
  readonly #members: number[][];
  /** For each name, the last group whose search reached it. */
  readonly #reached: Int32Array;
  readonly #queue: Int32Array;
  #allowance: number;

  constructor(subtasks: Json | undefined, edition: Edition) {
    this.#allowance = edition >= 2 ? MAX_MEMBERSHIPS : Infinity;
    const lists = new NameMap<string[]>();
    for (const [group, members] of Object.entries(isObject(subtasks) ? subtasks : {})) {
      if (Array.isArray(members)) lists.set(group, members.map((member) => textOf(member) ?? ""));
    }
    for (const member of [...lists.values()].flat()) if (!lists.has(member)) lists.set(member, []);
    this.#names = sortByCodePoint([...lists.keys()]);
    this.#numbers = new NameMap(this.#names.map((name, number) => [name, number]));
    this.#members = this.#names.map((name) =>
      lists.get(name)!.map((one) => this.#numbers.get(one)!)
    );
    this.#reached = new Int32Array(lists.size).fill(-1);
    this.#queue = new Int32Array(lists.size);
  }

  hasSubtasks(group: string): boolean {
    const own = this.#numbers.get(group);
    return own !== undefined && this.#members[own]!.some((member) => member !== own);
  }

  /** What a group's scores are aggregated over, at any depth, in order. Ask once for each group. */
  subtasks(group: string): string[] {
    const own = this.#numbers.get(group), reached = this.#reached, queue = this.#queue;
    if (own === undefined) return [];
    let end = 1;
    queue[0] = reached[own] = own;
    for (let at = 0; at < end; at++) {
      for (const member of this.#members[queue[at]!]!) {
        if (reached[member] !== own) queue[end++] = member;
        reached[member] = own;
        // A long name costs as much to hash as several short ones.
        this.#allowance -= 1 + (this.#names[member]!.length >> 8);
      }
    }
    if (this.#allowance < 0) {
      throw new Refusal(
        "the groups have more than 1,000,000 members between them, counting every depth",
        "Evaluate fewer groups in one run.",
      );
    }
    return Array.from(queue.subarray(1, end).sort(), (number) => this.#names[number]!);
  }
}
