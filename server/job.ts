/** One request as plain data, and its evaluation on whichever thread has it. */
import { finishAsync } from "../api/work.ts";
import { faultIn, fieldOf, fromFile, isDocument, type Parameter } from "../core/parameters.ts";
import { type Format, FORMATS } from "../report/formats.ts";
import { admitting, Costly, LARGE_DOCUMENT, valueCounter } from "./cost.ts";
import { isOn, readFields, type RequestFields } from "./fields.ts";
import { pageAnswer } from "./page/check.ts";
import { Problem, type Reply } from "./problem.ts";
import { type Route, ROUTES } from "./routes.ts";
import { type Inspect, slicedSource, Turn } from "./slices.ts";

export interface RequestJob {
  path: string;
  format: Format;
  gate: boolean;
  /** The fields that were given in the query. */
  query: [name: string, value: string][];
  contentType: string;
  chunks: Uint8Array[];
  maxRows: number;
}

/** The page's own route, which is no part of the API. It is under /v1/ to be guarded as that is. */
const PAGE_PATH = "/v1/page";

function pageRoute(comparing: Route): Route {
  const [first, ...others] = [...comparing.required, ...comparing.optional];
  return { ...comparing, required: [first!], optional: others };
}

export const POSTS: Record<string, Route> = {
  ...ROUTES,
  [PAGE_PATH]: pageRoute(ROUTES["/v1/crosscheck"]!),
};

/** An answer this long is sent as bytes, which are outside the heap and have a known length. */
const LONG_ANSWER = 64 * 1024;

function headersFor(format: Format): Record<string, string> {
  if (format === "json") return { "content-type": FORMATS.json.mediaType };
  return {
    "content-type": `${FORMATS[format].mediaType}; charset=utf-8`,
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    "x-content-type-options": "nosniff",
  };
}

function valueOf(fields: RequestFields, field: string, parameter: Parameter): unknown {
  if (isDocument(parameter)) {
    return fields.get(field).fileName
      ? fromFile(fields.bytes(field), fields.label(field))
      : fields.bytes(field);
  }
  if (parameter.kind === "count") return Number(fields.text(field) || NaN);
  if (parameter.kind === "list") return fields.list(field);
  return parameter.kind === "switch" ? isOn(field, fields.text(field)) : fields.text(field);
}

function optionsOf(fields: RequestFields, { parameters, operation }: Route): object {
  const options = Object.fromEntries(
    [...parameters].filter(([field]) => fields.has(field))
      .map(([field, [name, parameter]]) => [name, valueOf(fields, field, parameter)]),
  );
  const fault = faultIn(operation.parameters, options, fieldOf);
  if (fault !== undefined) throw new Problem(400, `${fault}.`);
  return options;
}

function replyOf(status: number, headers: Record<string, string>, body: string): Reply {
  const sent = body.length < LONG_ANSWER ? body : new TextEncoder().encode(body);
  if (sent !== body) headers["content-length"] = `${sent.length}`;
  return { status, headers, body: sent };
}

/** With `cheapOnly`, throws {@link Costly} before any costly step. */
export async function evaluate(
  { path, format, gate, query, contentType, chunks, maxRows }: RequestJob,
  deadline?: number,
  cheapOnly = false,
): Promise<Reply> {
  const costly = (): void => {
    if (cheapOnly) throw new Costly();
  };
  const inspect = (field: string): Inspect => (size, streams) => {
    // A chain that is only verified is not kept.
    if (size < LARGE_DOCUMENT || (streams && path === "/v1/verify")) return undefined;
    costly();
    return valueCounter(`the field ${field}`, streams);
  };
  try {
    const route = POSTS[path]!, { operation } = route;
    const fields = await readFields(chunks, contentType, route), turn = new Turn(deadline);
    for (const [name, value] of query) {
      fields.add(name, { chunks: [new TextEncoder().encode(value)] });
    }
    const sources = Object.keys(operation.operands).filter((field) => fields.has(field))
      .map((field) =>
        slicedSource(fields.label(field), fields.get(field).chunks, turn, inspect(field))
      );
    const admit = admitting(maxRows, costly), options = optionsOf(fields, route);
    if (path === PAGE_PATH) {
      const asked = { sources, options, admit };
      return replyOf(200, headersFor("json"), await finishAsync(pageAnswer(asked)));
    }
    const result = await finishAsync(operation.run(sources, options, admit));
    const names = sources.map(({ name }) => name!);
    const { passed, body, warnings } = operation.answer(result, format, names);
    const headers = headersFor(format);
    if (warnings !== undefined) headers["crosscheck-warnings"] = `${warnings}`;
    return replyOf(gate && !passed ? 422 : 200, headers, body);
  } catch (error) {
    if (error instanceof Problem) return error.reply;
    throw error;
  }
}
