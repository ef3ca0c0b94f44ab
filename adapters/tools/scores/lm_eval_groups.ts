/** lm-evaluation-harness's groups, which hold tasks and other groups. */
import { sortByCodePoint } from "../../../core/json/string.ts";
import { isObject, type Json } from "../../../core/json/value.ts";
import { NameMap } from "../../../core/name_map.ts";
import { textOf } from "./shared.ts";

/** Names are sorted and numbered once, so that following a group compares no text. */
export class Groups {
  readonly #names: string[];
  readonly #numbers: Map<string, number>;
  readonly #members: number[][];
  /** For each name, the last group whose search reached it. */
  readonly #reached: Int32Array;
  readonly #queue: Int32Array;

  constructor(subtasks: Json | undefined) {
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
      }
    }
    const names: string[] = [];
    for (const number of queue.subarray(1, end).sort()) names.push(this.#names[number]!);
    return names;
  }
}
