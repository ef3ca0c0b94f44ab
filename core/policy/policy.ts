/** The policy of a comparison, `crosscheck.policy.v1`. The effective one is itself a valid file. */
import { refuseNewer } from "../edition.ts";
import { sortByCodePoint } from "../json/string.ts";
import { float, type Json, type JsonNumber, type JsonObject, toDouble } from "../json/value.ts";
import type { Direction } from "../measure/run.ts";
import { LABELS } from "../measure/side.ts";
import { boolean, oneOf, optional } from "../members.ts";
import { Refusal, within } from "../refusal.ts";
import { asNumber, asObject, asText, mustEqual } from "../shape.ts";
import { type Gate, readGate } from "../verdict/gate.ts";
import { readTolerance } from "../verdict/tolerance.ts";
import { listOf, members, renames } from "./members.ts";
import { READING_MEMBERS, type ReadingPolicy, readReadingPolicy } from "./reading.ts";

export const POLICY_SCHEMA = "crosscheck.policy.v1";

/** Patterns in which `*` stands for any text. */
export type Selector = { lane: string; metric: string };

type ToleranceRule = Selector & { relative?: JsonNumber; absolute?: JsonNumber };

export type Policy = ReadingPolicy & {
  schema: string;
  defaults: { score: JsonNumber; timing: JsonNumber };
  tolerances: ToleranceRule[];
  include: Selector[];
  ignore: Selector[];
  require: Selector[];
  require_fields: string[];
  waive: string[];
  aliases: { lanes: Record<string, string>; metrics: Record<string, string> };
  gate: Gate;
  /** The loss that a noisy row must rule out to pass `regression`. Absent for the default. */
  noise_bound?: JsonNumber;
  /** Whether every lane of the first side must be on the others. Absent if not. */
  require_all?: true;
  /** Absent if there are none. */
  directions?: (Selector & { better: Direction })[];
};

/** Always a float, so that `0`, `0.0` and `"0%"` give one receipt. */
function share(value: Json | undefined, path: string): JsonNumber {
  return float(Math.abs(toDouble(within(path, () => readTolerance(value)))));
}

function patterns({ lane = "*", metric = "*" }: JsonObject, path: string): Selector {
  return { lane: asText(lane, `${path}.lane`), metric: asText(metric, `${path}.metric`) };
}

function selector(value: Json, path: string): Selector {
  return patterns(members(value, path, ["lane", "metric"]), path);
}

function toleranceRule(value: Json, path: string): ToleranceRule {
  const rule = members(value, path, ["lane", "metric", "relative", "absolute"]);
  const { relative, absolute } = rule;
  if (relative === undefined && absolute === undefined) {
    throw new Refusal(`${path} needs relative or absolute`);
  }
  return {
    ...patterns(rule, path),
    ...relative !== undefined && { relative: share(relative, `${path}.relative`) },
    ...absolute !== undefined &&
      { absolute: share(asNumber(absolute, `${path}.absolute`), `${path}.absolute`) },
  };
}

function direction(value: Json, path: string): Selector & { better: Direction } {
  const rule = members(value, path, ["lane", "metric", "better"]);
  const better = oneOf(["higher", "lower"])(rule.better, `${path}.better`);
  return { ...patterns(rule, path), better };
}

function distinct(names: string[]): string[] {
  return sortByCodePoint([...new Set(names)]);
}

/** What options add to a policy's file, or replace in it. `tolerance` is for both defaults. */
export interface Overrides {
  tolerance?: JsonNumber;
  waive?: readonly string[];
  gate?: Gate;
  requireAll?: boolean;
  /** For each side in turn, the one lane to take. */
  lanes?: readonly string[];
}

/** The effective policy: a file's, if any, with `overrides`. */
export function readPolicy(value: Json | undefined, overrides: Overrides = {}): Policy {
  const { tolerance, waive = [] } = overrides;
  const schema = optional(asObject)(value, "policy")?.schema;
  if (schema !== POLICY_SCHEMA) refuseNewer(schema, "policy.schema");
  const file = members(value, "policy", [
    "$schema",
    "schema",
    "defaults",
    "tolerances",
    "include",
    "ignore",
    "require",
    "require_fields",
    "waive",
    "aliases",
    "gate",
    "noise_bound",
    "directions",
    "require_all",
    ...READING_MEMBERS,
  ]);
  if (schema !== undefined) mustEqual(schema, "policy.schema", POLICY_SCHEMA);
  const { score = 0.01, timing = 0.05 } = members(file.defaults, "policy.defaults", [
    "score",
    "timing",
  ]);
  const aliases = members(file.aliases, "policy.aliases", ["lanes", "metrics"]);
  const gate = readGate(file.gate ?? "any", "policy.gate");
  const all = optional(boolean)(file.require_all, "policy.require_all");
  const defaults = {
    score: share(score, "policy.defaults.score"),
    timing: share(timing, "policy.defaults.timing"),
  };
  if (tolerance !== undefined) defaults.score = defaults.timing = share(tolerance, "tolerance");
  const reading = readReadingPolicy(file);
  overrides.lanes?.forEach((lane, index) => {
    const sides = reading.sides ??= {}, label = LABELS[index]!;
    sides[label] = { ...sides[label], lane: asText(lane, "a lane") };
  });
  const directions = listOf(file.directions, "policy.directions", direction);
  const waivers = [...listOf(file.waive, "policy.waive", asText), ...waive];
  return {
    schema: POLICY_SCHEMA,
    defaults,
    tolerances: listOf(file.tolerances, "policy.tolerances", toleranceRule),
    include: listOf(file.include, "policy.include", selector),
    ignore: listOf(file.ignore, "policy.ignore", selector),
    require: listOf(file.require, "policy.require", selector),
    require_fields: distinct(listOf(file.require_fields, "policy.require_fields", asText)),
    waive: distinct(listOf(waivers, "waive", asText)),
    aliases: {
      lanes: renames(aliases.lanes, "policy.aliases.lanes"),
      metrics: renames(aliases.metrics, "policy.aliases.metrics"),
    },
    gate: readGate(overrides.gate ?? gate, "gate"),
    ...file.noise_bound !== undefined &&
      { noise_bound: share(file.noise_bound, "policy.noise_bound") },
    ...(all || overrides.requireAll) && { require_all: true },
    ...reading,
    ...directions.length > 0 && { directions },
  };
}
