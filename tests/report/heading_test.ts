import assert from "node:assert/strict";
import { renderReport } from "../../report/render.ts";
import { report } from "../support/reports.ts";

Deno.test("a CONSISTENT verdict that fails the gate opens with NOT PASSED in Markdown and HTML", () => {
  const blocked = report({ verdict: "CONSISTENT", blocked: true });
  assert.match(renderReport(blocked, "markdown"), /^## crosscheck: NOT PASSED\n/);
  assert.match(
    renderReport(blocked, "html"),
    /<title>NOT PASSED.*<header class="verdict INCOMPARABLE">.*<h1>NOT PASSED<\/h1>/s,
  );
});
