/** The page's files, held as text because the server may not read any. */
import { createHash } from "node:crypto";
import { REPORT_STYLE } from "../../report/html/style.ts";
import { pageHtml } from "./document.ts";
import { EXAMPLE } from "./example.ts";
import { PAGE_SCRIPT } from "./script.ts";
import { PAGE_ICON, PAGE_STYLE } from "./style.ts";

/** By URL path. They name each other by relative URLs, so they work under any prefix. */
export function pageFiles(maxBodyBytes: number): Record<string, { type: string; body: string }> {
  return {
    "/": { type: "text/html; charset=utf-8", body: pageHtml(maxBodyBytes) },
    "/page/script.js": { type: "text/javascript; charset=utf-8", body: PAGE_SCRIPT },
    "/page/style.css": { type: "text/css; charset=utf-8", body: PAGE_STYLE },
    "/page/icon.svg": { type: "image/svg+xml", body: PAGE_ICON },
    "/page/a.synthetic.json": { type: "application/json", body: EXAMPLE.a },
    "/page/b.synthetic.json": { type: "application/json", body: EXAMPLE.b },
  };
}

/** The content security policy of the page. It also fits any HTML report. */
export const PAGE_CSP: string = [
  "default-src 'none'",
  "script-src 'self'",
  `style-src 'self' 'sha256-${createHash("sha256").update(REPORT_STYLE).digest("base64")}'`,
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");
