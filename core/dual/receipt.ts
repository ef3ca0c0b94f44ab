/**
 * The dual receipt, `szl.crosscheck.v2`: the comparison of two chains that the Python package
 * szl-crosscheck makes. It must match that package hash for hash, so no rule or quoted string here
 * may change. Statistics and policies are in `core/policy/`.
 */
import { sortByCodePoint, sortedKeys } from "../json/string.ts";
import {
  emptyObject,
  float,
  type Json,
  type JsonNumber,
  type JsonObject,
  toDouble,
  without,
} from "../json/value.ts";
import { digest } from "../json/writer.ts";
import { pairLanes } from "../measure/lanes.ts";
import type { ChainSide } from "../measure/side.ts";
import { NameMap } from "../name_map.ts";
import { asArray, asHex, asNumber, asObject, checkOwnHash, mustBe, mustEqual } from "../shape.ts";
import { relativeDelta } from "../verdict/delta.ts";
import { readTolerance } from "../verdict/tolerance.ts";
import { HONESTY, type IntactVerdict, overall } from "../verdict/verdict.ts";

export const DUAL_SCHEMA = "szl.crosscheck.v2";
const CONTEXTS_DIFFER = "machine, inputs, model, or parameters differ";
const NO_SHARED_LANES = "no shared MEASURED lanes";

export type LaneRow = {
  lane: string;
  verdict: IntactVerdict;
  reason?: string;
  max_rel_delta?: JsonNumber;
  worst_metric?: string;
  metrics_compared?: number;
  deltas?: Record<string, JsonNumber>;
};

type Subject = {
  tolerance: JsonNumber;
  a_terminal: string;
  b_terminal: string;
  sources: { a: Json[]; b: Json[] };
};

export type DualReceipt = Subject & {
  schema: string;
  verdict: IntactVerdict;
  reason?: string;
  lanes: LaneRow[];
  honesty: string;
  dual_receipt: string;
};

function laneRow(
  lane: string,
  metrics: string[],
  deltaOf: (metric: string) => number,
  tolerance: number,
): LaneRow {
  if (metrics.length === 0) {
    return { lane, verdict: "INCOMPARABLE", reason: "no shared metric keys" };
  }
  const deltas = emptyObject<JsonNumber>();
  let worst = "", most = -1;
  for (const metric of metrics) {
    const delta = deltaOf(metric);
    deltas[metric] = float(delta);
    if (delta > most) {
      most = delta;
      worst = metric;
    }
  }
  return {
    lane,
    verdict: most <= tolerance ? "CONSISTENT" : "DIVERGENT",
    max_rel_delta: float(most),
    worst_metric: worst,
    metrics_compared: metrics.length,
    deltas,
  };
}

function assemble(subject: Subject, lanes: LaneRow[], sameContext: boolean): DualReceipt {
  const body = {
    schema: DUAL_SCHEMA,
    verdict: overall(lanes),
    ...lanes.length === 0 && { reason: sameContext ? NO_SHARED_LANES : CONTEXTS_DIFFER },
    ...subject,
    lanes,
    honesty: HONESTY,
  };
  return { ...body, dual_receipt: digest(body) };
}

/** Compares two verified chains. */
export function dualReceipt(a: ChainSide, b: ChainSide, tolerance: JsonNumber): DualReceipt {
  const left = a.measurements, right = b.measurements;
  const sameContext = left.identity === right.identity, limit = toDouble(tolerance);
  const lanes = !sameContext ? [] : pairLanes(
    left.lanes,
    right.lanes,
    (lane, metrics, x, y) =>
      laneRow(lane, metrics, (name) => relativeDelta(x[name]!, y[name]!), limit),
  );
  const sources = { a: left.sources, b: right.sources };
  const terminals = { a_terminal: a.hash, b_terminal: b.hash };
  return assemble({ tolerance, ...terminals, sources }, lanes, sameContext);
}

function rebuildLanes(stated: Json[], tolerance: number): LaneRow[] {
  const rows = new NameMap(stated.map((item, index) => {
    const path = `lanes[${index}]`, { lane, deltas: given } = asObject(item, path);
    if (typeof lane !== "string" || lane === "") mustBe("a non-empty string", lane, `${path}.lane`);
    const deltas = asObject(given ?? {}, `${path}.deltas`);
    const deltaOf = (name: string): number =>
      Math.abs(toDouble(asNumber(deltas[name], `${path}.deltas.${name}`)));
    return [lane, laneRow(lane, sortedKeys(deltas), deltaOf, tolerance)];
  }));
  return sortByCodePoint([...rows.keys()]).map((lane) => rows.get(lane)!);
}

/** Checks all that a dual receipt shows without its chains: its hash, and what its deltas imply. */
export function checkDualReceipt(stated: JsonObject): DualReceipt {
  checkOwnHash(stated, "dual_receipt");
  const tolerance = readTolerance(asNumber(stated.tolerance, "tolerance"));
  const sources = asObject(stated.sources, "sources");
  const subject = {
    tolerance,
    a_terminal: asHex(stated.a_terminal, "a_terminal"),
    b_terminal: asHex(stated.b_terminal, "b_terminal"),
    sources: { a: asArray(sources.a, "sources.a"), b: asArray(sources.b, "sources.b") },
  };
  const lanes = rebuildLanes(asArray(stated.lanes, "lanes"), toDouble(tolerance));
  const rebuilt = assemble(subject, lanes, stated.reason !== CONTEXTS_DIFFER);
  if (rebuilt.dual_receipt !== stated.dual_receipt) {
    const expected = without(rebuilt, "dual_receipt");
    mustEqual(without(stated, "dual_receipt"), "", expected, "recomputing it");
  }
  return rebuilt;
}
