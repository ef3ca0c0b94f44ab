/** Each kind of document on the page, saved and printed. Test discovery passes over this file. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { bundle, crosscheck } from "../../mod.ts";
import { choose, click, cutOff, drop, fits, saved, testPage, verdict } from "../support/browser.ts";
import { example, ROOT } from "../support/mod.ts";
import { portAndOriginal } from "../support/replay.ts";
import { recording } from "../support/speed.ts";
import { times } from "../support/tables.ts";

const read = (path) => Deno.readTextFileSync(join(ROOT, path));
const wobble = (around) => Array.from({ length: 24 }, (_, at) => around * (1 + at * 7 % 11 / 150));
const RUN = [["A", 0.04], ["B", 0.052]].map(([side, parse]) =>
  recording(side, { parse: wobble(parse), print: wobble(0.01) })
);
const SUITE = "tests/benchmarks/test_serialization.py::TestLargeDocuments::";
const LONG = [100, 150].map((time) =>
  "name,time_ms\n" + ["encode[1000]", "encode[100000]", "decode_with_schema_validation[1000]"]
    .flatMap((name, at) => wobble(at ? time : 90).map((ms) => `${SUITE}test_${name},${ms}\n`)).join(
      "",
    )
);

testPage("documents on the page", {}, {
  "plots a history with its steps, and compares a new run with its level": async (page) => {
    await drop(page, { "history.jsonl": example("history.jsonl") });
    await verdict(page, "CHANGED");
    assert.deepEqual([await page.locator(".series").count(), await page.locator(".step").count()], [
      2,
      1,
    ]);
    assert.match(
      await page.locator(".series").first().innerText(),
      /render[^]*1\.19× slower in d435a6c\.\.4d134bc/,
    );
    await fits(page, "history");
    await drop(page, { "new.csv": example("new.csv") });
    await verdict(page, "DIVERGENT");
  },
  "saves the report as standalone HTML and as Markdown": async (page) => {
    await drop(page, { "old.csv": LONG[0], "new.csv": LONG[1] });
    await verdict(page, "DIVERGENT");
    await fits(page, "long");
    assert.equal(
      await page.locator(".name").first().textContent(),
      `test_decode_with_schema_validation[1000] in ${SUITE}`,
    );
    assert.match(await saved(page, "Save Markdown"), /DIVERGENT[^]*old\.csv new\.csv/);
    const html = await saved(page, "Save HTML");
    await page.goto("about:blank");
    await page.setContent(html);
    assert.match(
      await page.locator("body").innerText(),
      /^crosscheck old\.csv, new\.csv\s+DIVERGENT/,
    );
    await fits(page, "standalone");
  },

  "prints the widest table whole, without the form": async (page) => {
    await page.locator("#options summary").click();
    await page.locator("[name=gate]").selectOption("worse");
    await drop(page, { "a.csv": LONG[0], "b.csv": LONG[1], "c.csv": `${LONG[0]}\n` });
    await verdict(page, "DIVERGENT");
    await fits(page, "three");
    await page.emulateMedia({ media: "print" });
    // A4 inside margins of 20 mm.
    await page.setViewportSize({ width: 642, height: 970 });
    assert.equal(await page.locator(".outcome .badge:visible").count(), 9);
    assert.deepEqual(await cutOff(page), []);
    assert.ok(await page.locator("form").isHidden());
    assert.equal(await page.locator(".byline").innerText(), "crosscheck a.csv, b.csv, c.csv");
    const folder = Deno.env.get("SCREENSHOTS"),
      margin = { left: "20mm", right: "20mm", top: "15mm" };
    const pdf = await page.pdf({
      format: "A4",
      margin,
      path: folder && join(folder, "report.pdf"),
    });
    assert.ok(pdf.toString("latin1").match(/\/Type \/Page\b/g).length <= 2);
  },

  "keeps A beside B, and a plot beside its verdict, on a phone": async (page) => {
    await drop(page, { "a.csv": times({ x: 100 }), "b.csv": times({ x: 150 }) });
    await verdict(page, "DIVERGENT");
    for (const width of [360, 390]) {
      await page.setViewportSize({ width, height: 740 });
      const [a, b, plot, badge] = await Promise.all(
        ["[data-label=A]", "[data-label=B]", ".plot", ".badge"]
          .map((part) => page.locator(`.metrics ${part}`).boundingBox()),
      );
      assert.equal(a.y, b.y);
      assert.ok(Math.abs(plot.y - badge.y) < plot.height && plot.x + plot.width <= badge.x);
    }
  },

  "compares two Lean records with their target, in any order": async (page) => {
    const files = (...names) =>
      Object.fromEntries(names.map((name) => [`${name}.json`, read(`evidence/lean/${name}.json`)]));
    await drop(page, files("olean", "replay"));
    await page.getByText("Add the target to compare").waitFor();
    await drop(page, files("target", "target.details"));
    await page.getByText("lean compare target.json olean.json replay.json").waitFor();
    assert.deepEqual(
      await page.locator("#sides .filled .label").allTextContents(),
      ["A", "B", "Target", "+"],
    );
    assert.equal(await page.locator("#sides .slot:not(.filled) .label:visible").innerText(), "+");
    assert.deepEqual(
      JSON.parse(await saved(page, "Download receipt")).comparison,
      JSON.parse(read("evidence/lean/receipt.json")).comparison,
    );
    await fits(page, "lean");
  },

  "shows a Lean receipt side by side, with its warning": async (page) => {
    await choose(page, "a", example("lean-receipt"));
    await page.getByRole("cell", { name: "runner (must differ)" }).waitFor();
    await page.getByText("A stored Lean receipt", { exact: true }).waitFor();
    assert.deepEqual(
      await page.locator("th").allTextContents(),
      ["field", "target", "A", "B", "verdict"],
    );
    assert.match(
      await page.locator(".report .warning").first().textContent(),
      /no hash that protects/,
    );
  },

  "shows each witness of a replay with both outcomes": async (page) => {
    const [a, b] = portAndOriginal();
    await drop(page, { "python.json": a, "port.json": b });
    await verdict(page, "DIVERGENT");
    const panels = await page.locator(".exhibit", { hasText: "ValueError" }).locator(
      ".panels > div",
    )
      .allTextContents();
    assert.match(panels.join("|"), /^A .*ValueError.*\|B .*undefined/);
    await fits(page, "replay");
  },

  "plots the rounds of a run, from its recordings or its bundle": async (page) => {
    await drop(page, { "a.json": RUN[0], "b.json": RUN[1] });
    await verdict(page, "DIVERGENT");
    assert.equal(await page.locator(".rounds polyline").count(), 4);
    await fits(page, "run");
    await click(page, "Clear");
    await choose(page, "a", bundle(...RUN).text);
    await page.getByText("A stored bundle").waitFor();
    assert.equal(await page.locator(".rounds polyline").count(), 4);
  },

  "shows the whole report of a receipt or a review, under its own verdict": async (page) => {
    await choose(page, "a", crosscheck(times({ x: 100 }), times({ x: 150 })).text);
    await verdict(page, "DIVERGENT");
    await page.getByRole("cell", { name: "+50%" }).waitFor();
    assert.equal(await page.locator(".verdict.VALID").count(), 0);
    assert.match(await page.locator(".verified").innerText(), /is intact/);
    await choose(page, "a", read("tests/frozen/review-bundle.synthetic.json"), "review.json");
    await page.getByText("A review is an opinion").waitFor();
    await fits(page, "review");
  },

  "compares the numbers of any JSON in one click": async (page) => {
    await drop(page, { "a.json": '{"run":{"score":1}}', "b.json": '{"run":{"score":2}}' });
    await page.getByText("choose “Compare its numbers”").first().waitFor();
    await fits(page, "json");
    await click(page, "Compare its numbers");
    await verdict(page, "DIVERGENT");
  },

  "asks for the context and the inputs of a harness's output": async (page) => {
    await drop(page, { "a.json": example("native-chain"), "b.json": example("http-run") });
    await page.getByText("Choose what it needs under Options").first().waitFor();
    await fits(page, "context");
    await drop(page, { "c.json": example("http-context") }, ".slot:has([name=context_b])");
    await drop(page, { "i.json": example("http-inputs") }, ".slot:has([name=inputs])");
    await page.getByText("--context-b c.json --inputs i.json").waitFor();
  },
});
