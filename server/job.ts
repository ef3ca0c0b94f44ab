/** One request as plain data, and its evaluation on whichever thread has it. */
import { finishAsync } from "../api/work.ts";
import { faultIn, fieldOf, isDocument, type Parameter } from "../core/parameters.ts";
import { type Format, FORMATS } from "../report/formats.ts";
import { type Fields, isOn, readFields } from "./fields.ts";
import { Problem, type Reply } from "./problem.ts";
import { type Route, ROUTES } from "./routes.ts";
import { slicedSource, Turn } from "./slices.ts";

export interface Job {
  path: string;
  format: Format;
  gate: boolean;
  /** The fields that were given in the query. */
  query: [name: string, value: string][];
  contentType: string;
  chunks: Uint8Array[];
}

function headersFor(format: Format): Record<string, string> {
  if (format === "json") return { "content-type": FORMATS.json.mediaType };
  return {
    "content-type": `${FORMATS[format].mediaType}; charset=utf-8`,
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    "x-content-type-options": "nosniff",
  };
}

function valueOf(fields: Fields, field: string, parameter: Parameter): unknown {
  if (isDocument(parameter)) return fields.bytes(field);
  if (parameter.kind === "list") return fields.list(field);
  return parameter.kind === "switch" ? isOn(field, fields.text(field)) : fields.text(field);
}

function optionsOf(fields: Fields, { parameters, operation }: Route): object {
  const options = Object.fromEntries(
    [...parameters].filter(([field]) => fields.has(field))
      .map(([field, [name, parameter]]) => [name, valueOf(fields, field, parameter)]),
  );
  const fault = faultIn(operation.parameters, options, fieldOf);
  if (fault !== undefined) throw new Problem(400, `${fault}.`);
  return options;
}

export async function evaluate(
  { path, format, gate, query, contentType, chunks }: Job,
): Promise<Reply> {
  try {
    const route = ROUTES[path]!, { operation } = route;
    const fields = await readFields(chunks, contentType, route), turn = new Turn();
    for (const [name, value] of query) {
      fields.add(name, { chunks: [new TextEncoder().encode(value)] });
    }
    const sources = Object.keys(operation.operands).filter((field) => fields.has(field))
      .map((field) => slicedSource(fields.label(field), fields.get(field).chunks, turn));
    const result = await finishAsync(operation.run(sources, optionsOf(fields, route)));
    const { passed, body, warnings } = operation.answer(
      result,
      format,
      sources.map(({ name }) => name!),
    );
    const headers = headersFor(format);
    if (warnings !== undefined) headers["crosscheck-warnings"] = `${warnings}`;
    return { status: gate && !passed ? 422 : 200, headers, body };
  } catch (error) {
    if (error instanceof Problem) return error.reply;
    throw error;
  }
}
