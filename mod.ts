/**
 * Verifies the hash-chained receipts of independent harnesses, and gives one verdict that anyone can
 * recompute: CONSISTENT, DIVERGENT, INCOMPARABLE or INVALID.
 *
 * Functions take documents as text or bytes, and give them back as text, because `JSON.parse` turns
 * `1.0` into `1` and so changes hashes. Bad evidence is a result, never an exception.
 *
 * @example
 * ```ts
 * import { crosscheck, explain } from "@receipts/crosscheck";
 *
 * const result = crosscheck(
 *   await Deno.readFile("examples/a.synthetic.json"),
 *   await Deno.readFile("examples/b.synthetic.json"),
 * );
 * console.log(result.verdict, explain(result).cause);
 * ```
 *
 * @module
 */
import "./api/preload.ts";

export { adapt, type AdaptOptions, fastapiRetrieval, stdlibRetrieval } from "./api/adapt.ts";
export { type Bundle, bundle } from "./api/bundle.ts";
export { type Canonical, canonical } from "./api/canonical.ts";
export type { Compared, Comparison, ExplainOptions, Refused } from "./api/comparison.ts";
export { crosscheck, type CrosscheckOptions } from "./api/crosscheck.ts";
export {
  compareLeanBuilds,
  type LeanCompareOptions,
  validateLeanBuildReceipt,
} from "./api/lean.ts";
export { explain, render } from "./api/explain.ts";
export { type AddOptions, historyAdd } from "./api/history/add.ts";
export { type ChangesOptions, type HistoryChanges, historyChanges } from "./api/history/changes.ts";
export type { Extended, ExtendOptions } from "./api/history/extend.ts";
export { historyImport, type ImportOptions } from "./api/history/import.ts";
export type { LevelChange } from "./core/history/changes.ts";
export type { ByteStream } from "./api/read/source.ts";
export { type IngestOptions, ingestReview, type Reviewed, reviewPrompt } from "./api/review.ts";
export { seal, type Sealed, type SealedChain, type SealOptions } from "./api/seal.ts";
export { keygen, type KeyPair, sign, type Signed } from "./api/sign.ts";
export { verifyFolder } from "./api/audit.ts";
export type {
  Audited,
  Broken,
  Intact,
  IntactBase,
  IntactChain,
  IntactNative,
  IntactReceipt,
} from "./core/verdict/intact.ts";
export { verify, verifyChain, type VerifyOptions } from "./api/verify.ts";
export type {
  Annotation,
  Column,
  Explanation,
  FieldRow,
  MetricRow,
  Observation,
  Omission,
  Section,
  SideSummary,
  TableRow,
} from "./core/verdict/explanation.ts";
export type { Input } from "./core/json/encoding.ts";
export type { CanonicalForm } from "./core/json/writer.ts";
export type { Invalid } from "./core/refusal.ts";
export type { Format } from "./report/formats.ts";
export type { Gate } from "./core/verdict/gate.ts";
export type { Advisory, Verdict } from "./core/verdict/verdict.ts";
