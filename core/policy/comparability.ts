/** Whether two sides ran under the same conditions, as far as each kind of metric depends on them. */
import { sortByCodePoint } from "../json/string.ts";
import { type Field, type Fields, type MetricKind, type Run, withinSlack } from "../measure/run.ts";
import { NameMap } from "../name_map.ts";
import { coversField, type PolicyRules } from "./rules.ts";

export type FieldDifference = {
  field: string;
  lane?: string;
  a: string;
  b: string;
  waived: boolean;
};

const NONE: Fields = new Map();

/**
 * The fields of an envelope and of a tool's file, under the envelope's rule: the file needs a context,
 * and an equal one. Those of a file's context are named `context.…`.
 */
function againstEnvelope(a: Fields, b: Fields, envelopeFirst: boolean): [Fields, Fields] {
  const field = (value: string): Field => ({ value, affects: "all" });
  const file = new Map(envelopeFirst ? b : a),
    declared = [...file.keys()].filter((name) => name.startsWith("context."));
  const envelope: Fields = new Map();
  if (declared.length === 0) {
    envelope.set("context", field("an envelope's"));
    file.set("context", field("none"));
  } else {
    for (const name of declared) envelope.set(name, field("absent"));
    for (const [name, own] of envelopeFirst ? a : b) envelope.set(`context.${name}`, own);
    for (const name of envelope.keys()) if (!file.has(name)) file.set(name, field("absent"));
  }
  return envelopeFirst ? [envelope, file] : [file, envelope];
}

/** Looks at each field when a metric first depends on it, and keeps what it finds. */
export class Comparability {
  /** One for each lane and field, in the order in which they were found. */
  readonly differences: Map<string, FieldDifference> = new NameMap();
  readonly unknown: Set<string> = new Set();
  readonly #a: Run;
  readonly #b: Run;
  readonly #rules: PolicyRules;
  /** The fields that some lane has for itself. They are compared lane by lane. */
  readonly #ofLanes = new Set<string>();
  readonly #shared = new Map<MetricKind, string | undefined>();

  constructor(a: Run, b: Run, rules: PolicyRules) {
    [this.#a, this.#b, this.#rules] = [a, b, rules];
    for (const fields of [...a.laneFields.values(), ...b.laneFields.values()]) {
      for (const name of fields.keys()) this.#ofLanes.add(name);
    }
  }

  /** Why metrics of `kind` in `lane` cannot be compared, if they cannot. */
  obstacle(lane: string, kind: MetricKind): string | undefined {
    const a = this.#a, b = this.#b;
    if (!this.#shared.has(kind)) this.#shared.set(kind, this.#sharedObstacle(kind));
    const left = this.#laneFields(a, lane), right = this.#laneFields(b, lane);
    const own = left.size + right.size === 0 ? undefined : this.#check(left, right, kind, lane);
    return this.#shared.get(kind) ?? own ??
      this.#undeclared(
        [a, b].filter(({ strict }) => !strict || a.strict === b.strict).map(({ fields }) => fields)
          .concat(left, right),
      );
  }

  /** Where a lane does not have such a field, the run's stands for it. */
  #laneFields(run: Run, lane: string): Fields {
    if (this.#ofLanes.size === 0) return NONE;
    const inherited = [...run.fields].filter(([name]) => this.#ofLanes.has(name));
    return new Map([...inherited, ...run.laneFields.get(lane) ?? NONE]);
  }

  #sharedObstacle(kind: MetricKind): string | undefined {
    const a = this.#a, b = this.#b;
    const whole = ({ fields }: Run): Fields =>
      new Map([...fields].filter(([name]) => !this.#ofLanes.has(name)));
    if (a.strict === b.strict) return this.#check(whole(a), whole(b), kind);
    return this.#check(...againstEnvelope(whole(a), whole(b), a.strict), kind);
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

  #check(left: Fields, right: Fields, kind: MetricKind, lane?: string): string | undefined {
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
      } else if (a !== b && !withinSlack(sides[0], sides[1])) {
        this.differences.set(JSON.stringify([lane, field]), { field, lane, a, b, waived });
        if (!waived) obstacle ??= `${field} differs`;
      }
    }
    return obstacle;
  }
}
