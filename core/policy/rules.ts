/** Matches a policy's patterns against names, and tracks which of them never matched. */
import type { Edition } from "../edition.ts";
import { toDouble } from "../json/value.ts";
import { type Direction, type MetricKind, WHOLE_RUN } from "../measure/run.ts";
import type { ReadingHints } from "../measure/run_builder.ts";
import type { Policy, Selector } from "./policy.ts";

/** Whether `text` fits `pattern`, in which `*` stands for any text. It never backtracks. */
export function fits(pattern: string, text: string): boolean {
  if (pattern === "*") return true;
  if (!pattern.includes("*")) return pattern === text;
  const [first, ...middle] = pattern.split("*"), last = middle.pop()!;
  if (!text.startsWith(first!)) return false;
  let at = first!.length;
  for (const part of middle) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** A field's pattern also covers the fields under it: `machine` covers `machine.cpu`. */
export function coversField(pattern: string, field: string): boolean {
  return fits(pattern, field) || fits(`${pattern}.*`, field);
}

export function selects({ lane, metric }: Selector, laneName: string, metricName: string): boolean {
  return fits(metric, metricName) && fits(lane, laneName);
}

/** A rule as a reader would look for it in the file. */
function spelled(list: string, { lane, metric }: Selector): string {
  return `${list} ${JSON.stringify({ lane, metric })}`;
}

export class PolicyRules {
  readonly policy: Policy;
  /** The edition of the rules to judge by. */
  readonly edition: Edition;
  readonly #used = new Set<Selector | string>();

  constructor(policy: Policy, edition: Edition) {
    [this.policy, this.edition] = [policy, edition];
  }

  has(list: "include" | "ignore" | "require", lane: string, metric: string): boolean {
    // No pattern may sweep away the failure of a whole run by chance.
    const byName = lane === WHOLE_RUN && this.edition >= 2, all = this.policy[list];
    const rules = byName ? all.filter((rule) => rule.lane === lane) : all;
    return this.#matching(rules, lane, metric).length > 0;
  }

  /** The tolerance as a share of `scale`: the larger of the relative and the absolute one. */
  tolerance(lane: string, metric: string, kind: MetricKind, scale: number): number {
    let relative = this.policy.defaults[kind], absolute = 0;
    // Later rules override earlier ones, member by member.
    for (const rule of this.#matching(this.policy.tolerances, lane, metric)) {
      relative = rule.relative ?? relative;
      if (rule.absolute !== undefined) absolute = toDouble(rule.absolute);
    }
    // The cap keeps an absolute tolerance around zero finite.
    return Math.max(toDouble(relative), Math.min(absolute / scale, 1e90));
  }

  /** The direction that the policy states, if it does. The last rule that matches wins. */
  better(lane: string, metric: string): Direction | undefined {
    return this.#matching(this.policy.directions ?? [], lane, metric).at(-1)?.better;
  }

  waives(field: string): boolean {
    const patterns = this.policy.waive.filter((pattern) => coversField(pattern, field));
    for (const pattern of patterns) this.#used.add(`waive ${pattern}`);
    return patterns.length > 0;
  }

  renamed(list: "lanes" | "metrics", name: string): string {
    const alias = this.policy.aliases[list][name];
    if (alias !== undefined) this.#used.add(`aliases.${list} ${name}`);
    return alias ?? name;
  }

  /** The entries that have matched nothing so far. What is required but absent is a row instead. */
  unmatched(): string[] {
    const { policy } = this;
    const selectors = (["tolerances", "include", "ignore", "directions"] as const)
      .flatMap((list) =>
        (policy[list] ?? [] as Selector[]).filter((rule) => !this.#used.has(rule)).map((rule) =>
          spelled(list, rule)
        )
      );
    const names = [
      ...policy.waive.map((pattern) => `waive ${pattern}`),
      ...(["lanes", "metrics"] as const).flatMap((list) =>
        Object.keys(policy.aliases[list]).sort().map((name) => `aliases.${list} ${name}`)
      ),
    ];
    return [...selectors, ...names.filter((name) => !this.#used.has(name))];
  }

  #matching<Rule extends Selector>(rules: Rule[], lane: string, metric: string): Rule[] {
    if (rules.length === 0) return rules;
    const found = rules.filter((rule) => selects(rule, lane, metric));
    for (const rule of found) this.#used.add(rule);
    return found;
  }
}

/** What `policy` asks of the reading of the side called `label`. */
export function askedOf({ columns, sides, exit_codes = [] }: Policy, label: string): ReadingHints {
  return {
    columns,
    root: sides?.[label]?.root,
    accepts: (lane, code) =>
      exit_codes.some((rule) => rule.accept.includes(code) && fits(rule.lane, lane)),
  };
}
