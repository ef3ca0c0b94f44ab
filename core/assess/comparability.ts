/** Whether two sides ran under the same conditions, as far as each kind of metric depends on them. */
import { sortByCodePoint } from "../json/string.ts";
import { coversField, type Rules } from "./rules.ts";
import type { Fields, Kind, Run } from "./run.ts";

export type FieldDifference = {
  field: string;
  lane?: string;
  a: string;
  b: string;
  waived: boolean;
};

const NONE: Fields = new Map();

/** Looks at each field when a metric first depends on it, and keeps what it finds. */
export class Comparability {
  readonly differences: FieldDifference[] = [];
  readonly unknown: Set<string> = new Set();
  readonly #a: Run;
  readonly #b: Run;
  readonly #rules: Rules;
  readonly #reported = new Set<string>();
  readonly #shared = new Map<Kind, string | undefined>();

  constructor(a: Run, b: Run, rules: Rules) {
    [this.#a, this.#b, this.#rules] = [a, b, rules];
  }

  /** Why metrics of `kind` in `lane` cannot be compared, if they cannot. */
  obstacle(lane: string, kind: Kind): string | undefined {
    const a = this.#a, b = this.#b;
    if (!this.#shared.has(kind)) this.#shared.set(kind, this.#sharedObstacle(kind));
    const left = a.laneFields.get(lane) ?? NONE, right = b.laneFields.get(lane) ?? NONE;
    const own = left.size + right.size === 0 ? undefined : this.#check(left, right, kind, lane);
    return this.#shared.get(kind) ?? own ?? this.#undeclared([a.fields, b.fields, left, right]);
  }

  #sharedObstacle(kind: Kind): string | undefined {
    const a = this.#a, b = this.#b;
    if (a.strict === b.strict) return this.#check(a.fields, b.fields, kind);
    // An envelope is comparable only under an equal context, and a tool's file has none.
    const context = ({ strict }: Run): Fields =>
      new Map([["context", { value: strict ? "an envelope's" : "none", affects: "all" }]]);
    return this.#check(context(a), context(b), kind);
  }

  /** A required field that neither side's format has at all. */
  #undeclared(all: Fields[]): string | undefined {
    const missing = this.#rules.policy.require_fields
      .find((pattern) =>
        !all.some((fields) => [...fields.keys()].some((field) => coversField(pattern, field)))
      );
    if (missing === undefined) return undefined;
    this.unknown.add(missing);
    return `${missing} is required, but unknown`;
  }

  #check(left: Fields, right: Fields, kind: Kind, lane?: string): string | undefined {
    const absent = this.#a.strict && this.#b.strict ? "absent" : undefined;
    let obstacle: string | undefined;
    for (const field of sortByCodePoint([...new Set([...left.keys(), ...right.keys()])])) {
      const sides = [left.get(field), right.get(field)], waived = this.#rules.waives(field);
      if (!sides.some((side) => side?.affects === kind || side?.affects === "all")) continue;
      const [a, b] = sides.map((side) => side?.value ?? absent);
      if (a === undefined || b === undefined) {
        this.unknown.add(field);
        const required = this.#rules.policy.require_fields.some((pattern) =>
          coversField(pattern, field)
        );
        if (required) obstacle ??= `${field} is required, but unknown`;
      } else if (a !== b) {
        this.#report({ field, lane, a, b, waived });
        if (!waived) obstacle ??= `${field} differs`;
      }
    }
    return obstacle;
  }

  #report(difference: FieldDifference): void {
    const key = JSON.stringify([difference.lane, difference.field]);
    if (!this.#reported.has(key)) this.differences.push(difference);
    this.#reported.add(key);
  }
}
