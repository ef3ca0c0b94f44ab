/** The POST routes and their fields, derived from the operations. */
import type { Operation } from "../api/operation.ts";
import { OPERATIONS } from "../api/operations.ts";
import { type Declared, fieldOf, isDocument, type Parameter } from "../core/parameters.ts";
import type { FieldRules } from "./fields.ts";

export interface Route extends FieldRules {
  operation: Operation<object, unknown>;
  /** The parameters, by field. */
  parameters: Map<string, [name: string, parameter: Parameter]>;
  /** The fields that may be given in the query instead: all that are not documents. */
  inQuery: string[];
}

function routeOf(operation: Operation<object, unknown>): Route {
  const operands = Object.keys(operation.operands), declared: Declared = operation.parameters;
  const parameters = new Map(Object.entries(declared).map((entry) => [fieldOf(...entry), entry]));
  return {
    operation,
    parameters,
    required: operands.slice(0, operation.required),
    optional: [...operands.slice(operation.required), ...parameters.keys()],
    inQuery: [...parameters].filter(([, [, parameter]]) => !isDocument(parameter)).map(([field]) =>
      field
    ),
    bare: operation.bare,
  };
}

/** By path. */
export const ROUTES: Record<string, Route> = Object.fromEntries(
  OPERATIONS.map((operation) => [`/v1/${operation.name.replaceAll(" ", "/")}`, routeOf(operation)]),
);
