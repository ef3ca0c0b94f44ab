/** The OpenAPI 3.1 document, derived from the table of operations. */
import type { Parameter } from "../core/parameters.ts";
import { GATES } from "../core/verdict/gate.ts";
import { type Format, FORMATS } from "../report/formats.ts";
import { type Route, ROUTES } from "./routes.ts";
import * as SCHEMAS from "./schemas.ts";

const TEXT = { type: "string" };

/** A malformed document is evaluated, as INVALID, so its shape is no part of a request's. */
const DOCUMENT = { type: ["object", "array", "string"] };
const FILE = { type: "string", format: "binary" };

const PROBLEMS = {
  400: "A field or parameter is missing, unknown or malformed, or the body was cut short.",
  401: "The server has a token, and the request does not bear it.",
  408: "The upload stalled or took too long.",
  413: "The body, the comparison's rows or the memory that it needs is past the server's limit.",
  500: "A defect of the server. Nothing was evaluated.",
  503: "The server is at its limit of work in flight, or the request passed its deadline.",
};

const PROBLEM_HEADERS: Record<string, object> = {
  401: { "WWW-Authenticate": { required: true, schema: TEXT } },
  503: { "Retry-After": { description: "Seconds, if it may help.", schema: { type: "integer" } } },
};

function mapped<T>(keys: string[], value: (key: string) => T): Record<string, T> {
  return Object.fromEntries(keys.map((key) => [key, value(key)]));
}

/** Relative to the document, so that it holds under any prefix. */
function reference(name: string): object {
  return { $ref: `schemas/${name}.json` };
}

function answer(description: string, mediaType: string, schema: object): object {
  return { description, content: { [mediaType]: { schema } } };
}

function problem(description: string): object {
  return answer(description, "application/problem+json", reference("problem"));
}

/** The schema of a short value, by its kind. */
const VALUES: Partial<Record<Parameter["kind"], object>> = {
  switch: { type: ["boolean", "string"] },
  text: TEXT,
  count: { type: ["number", "string"] },
  share: { type: ["number", "string"] },
  list: { type: ["string", "array"], items: TEXT },
};

/** What a field is for and, unless it is a document, its schema. */
function described(route: Route, field: string): { description: string; schema?: object } {
  const parameter = route.parameters.get(field)?.[1];
  const text = parameter?.help ?? route.operation.operands[field]!;
  const { kind = "document", choices, accepts } = parameter ?? {}, test = accepts?.[1];
  const more = kind === "list" ? ": one name, or one JSON array of names" : "";
  return {
    description: `${text[0]!.toUpperCase()}${text.slice(1)}${more}.`,
    schema: VALUES[kind] &&
      { ...VALUES[kind], enum: choices, pattern: test instanceof RegExp ? test.source : undefined },
  };
}

function parameters(route: Route): object[] {
  return [
    {
      name: "format",
      description: "The format of the answer. It overrides Accept.",
      schema: { type: "string", enum: route.operation.formats, default: "json" },
    },
    {
      name: "gate",
      description:
        "With 1 or true, whatever does not pass is 422. A gate's name also sets that gate.",
      schema: {
        type: "string",
        enum: ["1", "0", "true", "false", ...route.parameters.has("gate") ? GATES : []],
        default: "0",
      },
    },
    ...route.inQuery.filter((name) => name !== "gate").map((name) => ({
      name,
      ...described(route, name),
    })),
  ].map((parameter) => ({ ...parameter, in: "query" }));
}

function requestBody(route: Route): object {
  const { required, optional, bare } = route;
  const field = (name: string, document: object): object => {
    const { description, schema } = described(route, name);
    return { description, ...schema ?? document };
  };
  const fields = (document: object): object => ({
    type: "object",
    required,
    properties: mapped([...required, ...optional], (name) => field(name, document)),
    additionalProperties: false,
  });
  return {
    required: true,
    description: bare
      ? `Unless it is multipart, the body is the ${required[0]} itself, whatever its content type.`
      : "Unless it is multipart, the body is read as JSON, whatever its content type. A document " +
        "is given in place, or as a string that holds its text.",
    content: {
      "application/json": {
        schema: bare ? field(required[0]!, { type: ["object", "array"] }) : fields(DOCUMENT),
      },
      ...bare && { "application/octet-stream": { schema: field(required[0]!, FILE) } },
      "multipart/form-data": { schema: fields(FILE) },
    },
  };
}

function reports(formats: readonly Format[], answers: string[]): object {
  return Object.fromEntries(formats.map((format) => [
    FORMATS[format].mediaType,
    { schema: format === "json" ? { oneOf: answers.map(reference) } : TEXT },
  ]));
}

function post(path: string): object {
  const route = ROUTES[path]!, { formats, schemas, summary } = route.operation;
  const content = reports(formats, schemas);
  return {
    post: {
      operationId: path.replace(/^\/v1\//, "").replaceAll("/", "_"),
      summary,
      security: [{}, { token: [] }],
      parameters: parameters(route),
      requestBody: requestBody(route),
      responses: {
        200: { description: "Evaluated. Without gate, this includes INVALID.", content },
        422: { description: "With gate: evaluated, but not CONSISTENT or valid.", content },
        ...mapped(
          Object.keys(PROBLEMS),
          (status) => ({ $ref: `#/components/responses/${status}` }),
        ),
      },
    },
  };
}

function get(operationId: string, summary: string, responses: object, more = {}): object {
  return { get: { operationId, summary, ...more, responses } };
}

const DOCUMENTS = {
  "/": get("page", "The page for checking files by hand", {
    200: answer("The page.", "text/html", TEXT),
  }),
  "/healthz": get("health", "Ask whether the server answers", {
    200: answer("It does.", "application/json", {
      type: "object",
      required: ["status"],
      properties: { status: { const: "ok" } },
    }),
  }),
  "/openapi.json": get("openapi", "This document", {
    200: answer("OpenAPI 3.1.", "application/json", { type: "object" }),
  }),
  "/schemas/{name}": get("schema", "A JSON Schema of a document", {
    200: answer("JSON Schema 2020-12.", "application/schema+json", { type: "object" }),
    404: problem("There is no such schema."),
  }, {
    parameters: [{
      name: "name",
      in: "path",
      required: true,
      description: "The ending .json may be left off.",
      schema: { type: "string", enum: Object.keys(SCHEMAS).map((name) => `${name}.json`) },
    }],
  }),
};

export const OPENAPI: object = {
  openapi: "3.1.0",
  info: {
    title: "crosscheck",
    version: "1",
    description: "Verifies and compares hash-chained receipts. Send documents as their original " +
      "bytes: 1.0 and 1 hash differently. Integrity does not prove accuracy or identity.",
    license: { name: "Apache-2.0", identifier: "Apache-2.0" },
  },
  servers: [{ url: "." }],
  paths: { ...mapped(Object.keys(ROUTES), post), ...DOCUMENTS },
  components: {
    securitySchemes: {
      token: { type: "http", scheme: "bearer", description: "Only if the server was given one." },
    },
    responses: Object.fromEntries(
      Object.entries(PROBLEMS).map((
        [status, description],
      ) => [status, { ...problem(description), headers: PROBLEM_HEADERS[status] }]),
    ),
  },
};
