/** What each POST route takes and does. The work itself is the command line's. */
import { ADAPTER_NAMES } from "../adapters/table.ts";
import { adapt } from "../api/adapt.ts";
import { bundleSides } from "../api/bundle.ts";
import { EXPECTED_HASH } from "../api/check.ts";
import { type Comparison, explain } from "../api/comparison.ts";
import { compareSides, type CrosscheckOptions } from "../api/crosscheck.ts";
import { compareNamed, validateNamed } from "../api/lean.ts";
import { type PendingSide, SideReader } from "../api/read/side.ts";
import { verify } from "../api/verify.ts";
import { fileText } from "../core/json/writer.ts";
import { isTime } from "../core/lean/time.ts";
import { LABELS } from "../core/policy/receipt.ts";
import type { Invalid } from "../core/refusal.ts";
import { type Format, FORMAT_NAMES, FORMATS } from "../report/formats.ts";
import { verificationJson, verificationReport, verificationText } from "../report/intact.ts";
import { renderReport } from "../report/render.ts";
import type { FieldRules, Fields } from "./fields.ts";
import { Problem } from "./problem.ts";
import { isBrief, slices } from "./slices.ts";

const SIDES = [...LABELS.toLowerCase()];

/** An evaluated request. */
export interface Outcome {
  /** Whether it is CONSISTENT or valid, which is what `gate` asks. */
  passed: boolean;
  body: string;
  /** How many warnings a report of it has. A receipt alone does not show them. */
  warnings?: number;
}

export interface Operation extends FieldRules {
  /** The optional fields that may be given in the query instead. */
  inQuery: string[];
  formats: Format[];
  run(fields: Fields, format: Format): Outcome | Promise<Outcome>;
}

function reported(result: Comparison, format: Format, names: string[]): Outcome {
  const report = explain(result, { names, maxAgreeing: FORMATS[format].agreeing });
  const body = format === "json" ? result.text : renderReport(report, format);
  return { passed: result.passed, body, warnings: report.warnings.length };
}

async function runVerify(fields: Fields, format: Format): Promise<Outcome> {
  const expect = fields.text("expect"), { chunks } = fields.get("document");
  if (expect !== undefined && !EXPECTED_HASH.test(expect)) {
    throw new Problem(400, "expect must be a whole hash of 64 hex digits.");
  }
  if (fields.has("signature") !== fields.has("key")) {
    throw new Problem(400, "signature and key go together.");
  }
  const options = {
    expect,
    signature: fields.optionalBytes("signature"),
    key: fields.optionalBytes("key"),
    source: fields.optionalBytes("source"),
    macKey: fields.optionalBytes("mac_key"),
  };
  const result = isBrief(chunks)
    ? verify(chunks[0]!, options)
    : await verify(slices(chunks), options);
  const passed = result.valid, name = fields.label("document");
  if (format === "json") return { passed, body: verificationJson(result) };
  if (format === "text") return { passed, body: verificationText(result, name, false) };
  return { passed, body: renderReport(verificationReport(result, name), format) };
}

/** Reads a side in slices. A refusal is kept until the comparison reaches that side. */
async function readAhead(fields: Fields, field: string, keep: boolean): Promise<PendingSide> {
  const reader = new SideReader(keep), name = fields.label(field);
  try {
    for await (const slice of slices(fields.get(field).chunks)) reader.sink.push(slice, true);
    return { name, read: (given) => reader.end(given, name) };
  } catch (error) {
    return {
      name,
      read(): never {
        throw error;
      },
    };
  }
}

async function readSides(fields: Fields, keep: boolean): Promise<PendingSide[]> {
  const sides: PendingSide[] = [];
  for (const field of SIDES.filter((side) => fields.has(side))) {
    sides.push(await readAhead(fields, field, keep));
  }
  return sides;
}

function compareOptions(fields: Fields): CrosscheckOptions {
  return {
    tolerance: fields.text("tolerance"),
    policy: fields.optionalBytes("policy"),
    waive: fields.list("waive"),
    context: fields.optionalBytes("context"),
    contextA: fields.optionalBytes("context_a"),
    contextB: fields.optionalBytes("context_b"),
    inputs: fields.optionalBytes("inputs"),
  };
}

async function runCrosscheck(fields: Fields, format: Format): Promise<Outcome> {
  const sides = await readSides(fields, false);
  return reported(
    compareSides(sides, compareOptions(fields)).result,
    format,
    sides.map(({ name }) => name!),
  );
}

/** A document that was made, or why it was not. */
function made(result: { valid: true; text: string } | Invalid): Outcome {
  return {
    passed: result.valid,
    body: result.valid ? result.text : fileText({ verdict: "INVALID", reason: result.reason }),
  };
}

async function runBundle(fields: Fields): Promise<Outcome> {
  const result = bundleSides(await readSides(fields, true), compareOptions(fields));
  return { ...made(result), passed: result.valid && result.passed };
}

function runAdapt(fields: Fields): Outcome {
  const as = fields.text("as");
  if (as !== undefined && !ADAPTER_NAMES.includes(as)) {
    throw new Problem(400, `as must be one of ${ADAPTER_NAMES.join(", ")}.`);
  }
  return made(adapt(fields.bytes("record"), {
    as,
    context: fields.optionalBytes("context"),
    inputs: fields.optionalBytes("inputs"),
    metrics: fields.list("metrics"),
    macKey: fields.optionalBytes("mac_key"),
  }));
}

function runLeanValidate(fields: Fields, format: Format): Outcome {
  const name = fields.label("receipt");
  return reported(validateNamed(fields.bytes("receipt"), name), format, [name]);
}

function runLeanCompare(fields: Fields, format: Format): Outcome {
  const generatedAt = fields.text("at"),
    parts = ["target", "a", "b"],
    names = parts.map((part) => fields.label(part));
  if (generatedAt !== undefined && !isTime(generatedAt)) {
    throw new Problem(400, "at must be a date and time with a zone.");
  }
  return reported(
    compareNamed(parts.map((part) => fields.bytes(part)), { generatedAt }, names),
    format,
    names,
  );
}

const REPORTS = { formats: FORMAT_NAMES, optional: [], inQuery: [] };

const COMPARISON = {
  required: ["a", "b"],
  optional: [
    ...SIDES.slice(2),
    "tolerance",
    "policy",
    "waive",
    "context",
    "context_a",
    "context_b",
    "inputs",
  ],
  inQuery: ["tolerance", "waive"],
};

/** By path. */
export const OPERATIONS: Record<string, Operation> = {
  "/v1/verify": {
    ...REPORTS,
    required: ["document"],
    bare: true,
    optional: ["expect", "signature", "key", "mac_key", "source"],
    inQuery: ["expect"],
    run: runVerify,
  },
  "/v1/crosscheck": { ...REPORTS, ...COMPARISON, run: runCrosscheck },
  "/v1/bundle": { formats: ["json"], ...COMPARISON, run: runBundle },
  "/v1/adapt": {
    formats: ["json"],
    required: ["record"],
    optional: ["context", "inputs", "as", "metrics", "mac_key"],
    inQuery: ["as"],
    run: runAdapt,
  },
  "/v1/lean/validate": { ...REPORTS, required: ["receipt"], bare: true, run: runLeanValidate },
  "/v1/lean/compare": {
    ...REPORTS,
    required: ["target", "a", "b"],
    optional: ["at"],
    inQuery: ["at"],
    run: runLeanCompare,
  },
};
