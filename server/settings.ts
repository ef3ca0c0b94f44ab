/** What a request's query and `Accept` header ask for. */
import type { Context } from "hono";
import { accepts } from "hono/accepts";
import { type Gate, GATES } from "../core/verdict/gate.ts";
import { type Format, FORMATS } from "../report/formats.ts";
import { isOn } from "./fields.ts";
import type { RequestJob } from "./job.ts";
import { Problem } from "./problem.ts";
import type { Route } from "./routes.ts";

function negotiate(c: Context, formats: readonly Format[]): Format {
  const accept = c.req.header("accept");
  if (accept === undefined || accept === "*/*") return "json";
  if (accept === "text/xml" && formats.includes("junit")) return "junit";
  const supports = formats.map((format) => FORMATS[format].mediaType);
  const chosen = accepts(c, { header: "Accept", supports, default: FORMATS.json.mediaType });
  return formats[supports.indexOf(chosen)] ?? "json";
}

/** Reads the query strictly: a misspelt `gate` or `expect` must not pass for a check. */
export function readSettings(
  c: Context,
  { operation: { formats }, inQuery }: Route,
): Pick<RequestJob, "format" | "gate" | "query"> {
  const settings: Pick<RequestJob, "format" | "gate" | "query"> = {
    format: negotiate(c, formats),
    gate: false,
    query: [],
  };
  for (const [name, [value, again]] of Object.entries(c.req.queries())) {
    if (again !== undefined) throw new Problem(400, `The parameter ${name} is given twice.`);
    if (name === "format") {
      const format = formats.find((known) => known === value);
      if (format === undefined) {
        throw new Problem(400, `format must be one of ${formats.join(", ")}.`);
      }
      settings.format = format;
    } else if (name === "gate" && inQuery.includes(name) && GATES.includes(value as Gate)) {
      settings.gate = true;
      settings.query.push([name, value!]);
    } else if (name === "gate") settings.gate = isOn(name, value!);
    else if (inQuery.includes(name)) settings.query.push([name, value!]);
    else {
      const known = ["format", "gate", ...inQuery].join(", ");
      throw new Problem(400, `Unknown parameter ${JSON.stringify(name)}. Use: ${known}.`);
    }
  }
  return settings;
}
