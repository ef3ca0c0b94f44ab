/** The POST routes and their fields, derived from the operations. */
import "../api/preload.ts";
import { ADAPT } from "../api/adapt.ts";
import { VERIFY_FOLDER } from "../api/audit.ts";
import { BUNDLE } from "../api/bundle.ts";
import { CROSSCHECK } from "../api/crosscheck.ts";
import { HISTORY_CHANGES } from "../api/history/changes.ts";
import { LEAN_COMPARE, LEAN_VALIDATE } from "../api/lean.ts";
import type { Operation } from "../api/operation.ts";
import { REVIEW_INGEST, REVIEW_PROMPT } from "../api/review.ts";
import { VERIFY } from "../api/verify.ts";
import { fieldOf, isDocument, type Parameter, type ParameterTable } from "../core/parameters.ts";
import { type Format, FORMAT_NAMES } from "../report/formats.ts";
import {
  auditAnswer,
  changesAnswer,
  comparisonAnswer,
  madeAnswer,
  promptAnswer,
  type ServerAnswer,
  verifyAnswer,
} from "./answers.ts";
import type { FieldRules } from "./fields.ts";

/** An operation, with how the server answers it. */
interface Served extends Operation<object, unknown> {
  /** Whether a request's body may be its one operand, with nothing around it. */
  bare?: boolean;
  /** The formats of its answer, and the schemas of which the one in JSON follows one. */
  formats: readonly Format[];
  schemas: string[];
  answer(result: unknown, format: Format, names: string[]): ServerAnswer;
}

const REPORT = { formats: FORMAT_NAMES, answer: comparisonAnswer };
const DOCUMENT = { formats: ["json"] as const, answer: madeAnswer };

const SERVED: Served[] = [
  { ...VERIFY, ...REPORT, answer: verifyAnswer, bare: true, schemas: ["verification"] },
  {
    ...VERIFY_FOLDER,
    formats: ["json", "text"],
    answer: auditAnswer,
    bare: true,
    schemas: ["audit"],
  },
  {
    ...HISTORY_CHANGES,
    ...REPORT,
    answer: changesAnswer,
    bare: true,
    schemas: ["history-changes", "invalid"],
  },
  { ...CROSSCHECK, ...REPORT, schemas: ["dual-receipt", "report", "replay", "invalid"] },
  { ...BUNDLE, ...DOCUMENT, schemas: ["bundle", "invalid"] },
  { ...ADAPT, ...DOCUMENT, schemas: ["envelope-chain", "invalid"] },
  { ...LEAN_VALIDATE, ...REPORT, bare: true, schemas: ["lean-receipt", "invalid"] },
  { ...LEAN_COMPARE, ...REPORT, schemas: ["lean-receipt", "invalid"] },
  {
    ...REVIEW_PROMPT,
    formats: ["json", "text"],
    answer: promptAnswer,
    schemas: ["review-prompt", "invalid"],
  },
  { ...REVIEW_INGEST, ...REPORT, schemas: ["review", "invalid"] },
];

export interface Route extends FieldRules {
  operation: Served;
  /** The parameters, by field. */
  parameters: Map<string, [name: string, parameter: Parameter]>;
  /** The fields that may be given in the query instead: all that are not documents. */
  inQuery: string[];
}

function routeOf(operation: Served): Route {
  const operands = Object.keys(operation.operands), declared: ParameterTable = operation.parameters;
  const parameters = new Map(Object.entries(declared).map((entry) => [fieldOf(...entry), entry]));
  return {
    operation,
    parameters,
    required: operands.slice(0, operation.required),
    optional: [...operands.slice(operation.required), ...parameters.keys()],
    inQuery: [...parameters.keys()].filter((field) => !isDocument(parameters.get(field)![1])),
    bare: operation.bare,
  };
}

/** By path. */
export const ROUTES: Record<string, Route> = Object.fromEntries(
  SERVED.map((operation) => [`/v1/${operation.name.replaceAll(" ", "/")}`, routeOf(operation)]),
);
