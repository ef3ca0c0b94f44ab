/** The yardstick for the server: a Hono route that reads the body and does nothing with it. */
import { Hono } from "hono";

const app = new Hono();
app.post("/v1/verify", async (c) => c.json({ size: (await c.req.arrayBuffer()).byteLength }));

Deno.serve({ hostname: "127.0.0.1", port: 0 }, app.fetch);
