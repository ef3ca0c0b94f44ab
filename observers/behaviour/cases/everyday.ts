/** How the everyday objects of each language are made. */
import type { FunctionParameter, Shape, TypeDescription } from "../workers/mod.ts";

const STRING: Shape = { kind: "string" };
const FLOAT: Shape = { kind: "float" }, NUMBERS: Shape = { kind: "list", of: FLOAT };
const ADDRESS: Shape = {
  kind: "string",
  starts: ["http://localhost/", "https://example.com/a/b?q=", "http://localhost:8080/a#"],
};
const HEADERS: Shape = {
  kind: "dict",
  key: { kind: "string", without: "[^\\w-]" },
  value: { kind: "string", without: "[^ -~]" },
};

const choice = (...values: (string | number)[]): Shape => ({ kind: "literal", values });

function options(fields: Record<string, Shape>): Shape {
  const all = Object.entries(fields).map(([name, shape]) => ({ name, shape, optional: true }));
  return { kind: "record", fields: all };
}

const METHOD = choice("GET", "POST", "OPTIONS", "HEAD", "PUT", "DELETE", "PATCH");
const BODY: Shape = { kind: "union", of: [STRING, { kind: "none" }] };

/** For each maker, the ways to give its arguments. */
const MAKERS: Record<string, Shape[][]> = {
  "URL": [[ADDRESS]],
  "URLSearchParams": [[{ kind: "dict", key: STRING, value: STRING }]],
  "Headers": [[HEADERS]],
  "Request": [
    [ADDRESS, options({ method: METHOD, headers: HEADERS })],
    [ADDRESS, {
      kind: "record",
      fields: Object.entries({ method: choice("POST", "PUT"), headers: HEADERS, body: STRING })
        .map(([name, shape]) => ({ name, shape, optional: false })),
    }],
  ],
  "Response": [[BODY, options({ status: choice(200, 201, 302, 400, 404, 500), headers: HEADERS })]],
  "io.StringIO": [[STRING]],
  "io.BytesIO": [[{ kind: "bytes" }]],
  "numpy.array": [[NUMBERS], [{ kind: "list", of: { kind: "tuple", items: [FLOAT, FLOAT] } }]],
  "pandas.Series": [[NUMBERS]],
  "pandas.DataFrame": [[{ kind: "list", of: { kind: "dict", key: STRING, value: FLOAT } }]],
};

export function isEveryday(type: string): boolean {
  return Object.hasOwn(MAKERS, type);
}

/** They are compared whole, so their methods need no steps. */
export function everyday(call: string): TypeDescription {
  const parameter = (shape: Shape, at: number): FunctionParameter => (
    { name: `${at}`, kind: "positional", optional: false, shape }
  );
  const makers = MAKERS[call]!.map((shapes) => ({ call, parameters: shapes.map(parameter) }));
  return { makers, members: [] };
}
