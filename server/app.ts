/**
 * `server/` offers the operations of `api/` over HTTP, within limits of size, time and memory. It
 * stores nothing, and never reads a path, fetches a URL or runs code that a request names. These
 * are its routes.
 */
import { Hono, type MiddlewareHandler } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { Intake } from "./intake.ts";
import { POSTS } from "./job.ts";
import { OPENAPI } from "./openapi.ts";
import type { ServerLimits } from "./options.ts";
import { PAGE_CSP, pageFiles } from "./page/mod.ts";
import { Problem, respond } from "./problem.ts";
import * as SCHEMAS from "./schemas.ts";
import { readSettings } from "./settings.ts";
import { Workers } from "./workers.ts";

function requireToken(token: string): MiddlewareHandler {
  const check = bearerAuth({ token });
  return async (c, next) => {
    try {
      await check(c, next);
    } catch (error) {
      if (!(error instanceof HTTPException)) throw error;
      throw new Problem(401, "Send the server's token as Authorization: Bearer TOKEN.", {
        "www-authenticate": "Bearer",
      });
    }
  };
}

function addOperations(app: Hono, limits: ServerLimits): void {
  const intake = new Intake(limits), workers = new Workers();
  for (const [path, route] of Object.entries(POSTS)) {
    app.post(path, (c) => {
      const { format, gate, query } = readSettings(c, route),
        contentType = c.req.header("content-type") ?? "";
      return intake.admit(c.req.raw, async (chunks, size) => {
        const job = { path, format, gate, query, contentType, chunks, maxRows: limits.maxRows };
        return respond(await workers.run(job, size, 1000 * limits.deadlineSeconds));
      });
    });
  }
}

function addDocuments(app: Hono, limits: ServerLimits): void {
  app.get("/healthz", (c) => c.json({ status: "ok" }));
  app.get("/openapi.json", (c) => c.json(OPENAPI));
  for (const [name, schema] of Object.entries(SCHEMAS)) {
    const paths = [`/schemas/${name}`, `/schemas/${name}.json`], body = JSON.stringify(schema);
    app.on("GET", paths, (c) => c.body(body, 200, { "content-type": "application/schema+json" }));
  }
  const secure = secureHeaders({ strictTransportSecurity: false });
  for (const [path, { type, body }] of Object.entries(pageFiles(limits.maxBodyBytes))) {
    const headers = { "content-type": type, "content-security-policy": PAGE_CSP };
    app.get(path, secure, (c) => c.body(body, 200, headers));
  }
}

export function createApp(limits: ServerLimits, token: string | undefined): Hono {
  const app = new Hono();
  if (token !== undefined) app.use("/v1/*", requireToken(token));
  addOperations(app, limits);
  addDocuments(app, limits);
  app.notFound((c) => {
    const method = app.routes.find(({ path }) => path === c.req.path)?.method;
    const problem = method === undefined || method === "ALL"
      ? new Problem(404, "There is no such route. /openapi.json lists them.")
      : new Problem(405, `Use ${method}.`, { allow: method === "GET" ? "GET, HEAD" : method });
    return respond(problem.reply);
  });
  app.onError((error) => {
    if (error instanceof Problem) return respond(error.reply);
    console.error(error);
    return respond(
      new Problem(500, "The request was not evaluated. Please report this defect.").reply,
    );
  });
  return app;
}
