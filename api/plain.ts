/**
 * The comparison of two envelope chains, with no more code than that takes. The command line tries
 * this first on small files, where loading every adapter would take longer than comparing.
 */
import { fastapiRetrieval } from "../adapters/harnesses/fastapi_retrieval.ts";
import { stdlibRetrieval } from "../adapters/harnesses/stdlib_retrieval.ts";
import { explainDual } from "../core/dual/explain.ts";
import { dualReceipt, type Side } from "../core/dual/receipt.ts";
import { spellNumber } from "../core/json/number.ts";
import type { JsonNumber } from "../core/json/value.ts";
import { Measurements } from "../core/measure/measurements.ts";
import { Refusal } from "../core/refusal.ts";
import { CLI } from "../core/text.ts";
import { readTolerance } from "../core/verdict/tolerance.ts";
import { type Compared, compared } from "./comparison.ts";
import { readEvidence } from "./read/evidence.ts";
import type { Source } from "./read/source.ts";

/** The result for two sides. `flags` are any others that the command to recompute it needs. */
export function dualComparison(a: Side, b: Side, tolerance: JsonNumber, flags = ""): Compared {
  const receipt = dualReceipt(a, b, tolerance);
  return compared(receipt, receipt.dual_receipt, (limit, paths) => ({
    ...explainDual(receipt, a, b, limit),
    command: `${CLI} crosscheck ${paths("a.json", "b.json")} --tol ${
      spellNumber(tolerance)
    }${flags}`,
  }));
}

function plainSide(source: Source): Side | undefined {
  const measurements = new Measurements();
  const evidence = readEvidence(source, [stdlibRetrieval, fastapiRetrieval], {
    visit: (receipt, index, kind) => kind === "envelope" && measurements.add(receipt, index),
  });
  if (!("chain" in evidence) || evidence.chain.kind !== "envelope") return undefined;
  // An envelope from any other adapter leaves a warning that it was not re-checked.
  const { chain, remarks } = evidence;
  return remarks.warnings.size === 0 ? { chain, measurements, remarks } : undefined;
}

/** What the full comparison would give, or `undefined` if only that one can tell. */
export function comparePlain(
  first: Source,
  second: Source,
  tolerance?: string,
): Compared | undefined {
  try {
    const a = plainSide(first), b = a && plainSide(second);
    return a && b && dualComparison(a, b, readTolerance(tolerance));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
