/** One request as plain data, and its evaluation on whichever thread has it. */
import { type Format, FORMATS } from "../report/formats.ts";
import { readFields } from "./fields.ts";
import { OPERATIONS } from "./operations.ts";
import { type Answer, Problem } from "./problem.ts";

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

export async function evaluate(
  { path, format, gate, query, contentType, chunks }: Job,
): Promise<Answer> {
  try {
    const operation = OPERATIONS[path]!, fields = await readFields(chunks, contentType, operation);
    for (const [name, value] of query) {
      fields.add(name, { chunks: [new TextEncoder().encode(value)] });
    }
    const { passed, body, warnings } = await operation.run(fields, format);
    const headers = headersFor(format);
    if (warnings !== undefined) headers["crosscheck-warnings"] = `${warnings}`;
    return { status: gate && !passed ? 422 : 200, headers, body };
  } catch (error) {
    if (error instanceof Problem) return error.answer;
    throw error;
  }
}
