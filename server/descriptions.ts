/** What the OpenAPI document says of each route and field. A new one is one more row. */
import { ADAPTER_NAMES } from "../adapters/table.ts";

export interface RouteDescription {
  summary: string;
  /** The schemas of which its JSON answer follows one. */
  answers: string[];
}

export interface FieldDescription {
  description: string;
  /** The schema of a short value. A field without one is a document. */
  schema?: object;
}

/** By path. */
export const ROUTES: Record<string, RouteDescription> = {
  "/v1/verify": { summary: "Check that a document is intact", answers: ["verification"] },
  "/v1/crosscheck": {
    summary: "Verify two chains and compare their measurements",
    answers: ["dual-receipt", "report", "invalid"],
  },
  "/v1/bundle": {
    summary: "Compare, and give the sides and their receipt as one document",
    answers: ["bundle", "invalid"],
  },
  "/v1/adapt": {
    summary: "Check a harness's native record and seal it in an envelope chain",
    answers: ["envelope-chain", "invalid"],
  },
  "/v1/lean/validate": {
    summary: "Recompute a Lean comparison receipt",
    answers: ["lean-receipt", "invalid"],
  },
  "/v1/lean/compare": {
    summary: "Compare two harnesses' records of a Lean build",
    answers: ["lean-receipt", "invalid"],
  },
};

/** By name. */
export const FIELDS: Record<string, FieldDescription> = {
  document: { description: "A chain, a receipt, a bundle or a harness's own output." },
  expect: {
    description: "The terminal that the chain must have, or the hash of any other document.",
    schema: { type: "string", pattern: "^[0-9a-fA-F]{64}$" },
  },
  a: {
    description:
      "The first harness's evidence: a chain, a tool's file, or its record of a Lean build.",
  },
  b: { description: "The second harness's evidence, of the same sort as a." },
  tolerance: {
    description: "The largest relative delta that agrees, 0.01 by default. 0 and 0.0 hash " +
      "differently, and a string keeps the spelling.",
    schema: { type: ["number", "string"] },
  },
  ...Object.fromEntries([..."cdefgh"].map((side) => [side, { description: "A further side." }])),
  policy: { description: "The policy of the comparison (schemas/policy.json)." },
  waive: {
    description: "The fields that may differ: one name, or one JSON array of names.",
    schema: { type: ["string", "array"], items: { type: "string" } },
  },
  source: { description: "A tool's file that must be the one that the chain seals." },
  record: { description: "A harness's native output." },
  context: { description: "The run's context, where the record has none (schemas/context.json)." },
  context_a: { description: "The context for side a alone." },
  context_b: { description: "The context for side b alone." },
  signature: { description: "A signature that the document must match (schemas/signature.json)." },
  key: { description: "The public key, as PEM, that must have made the signature." },
  mac_key: { description: "The key of plane receipts' MACs, as 64 hex digits." },
  inputs: { description: "The run's corpus, queries and judgements (schemas/http-inputs.json)." },
  as: {
    description: "The producer of the record. It is detected by default.",
    schema: { type: "string", enum: ADAPTER_NAMES },
  },
  metrics: {
    description: "The metrics to keep: one name, or one JSON array of names.",
    schema: { type: ["string", "array"], items: { type: "string" } },
  },
  receipt: { description: "A Lean comparison receipt (schemas/lean-receipt.json)." },
  target: { description: "The Lean build that both observed (schemas/lean-target.json)." },
  at: {
    description: "The receipt's generated_at: a date and time with a zone.",
    schema: { type: "string" },
  },
};
