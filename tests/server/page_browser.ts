/** Choosing files and options on the page. Test discovery passes over this file: name it. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { bundle } from "../../mod.ts";
import { choose, click, drop, fits, saved, testPage, verdict } from "../support/browser.ts";
import { context, edit, measured } from "../support/chains.ts";
import { cli, example, examplePath, put, ROOT, withTempDir } from "../support/mod.ts";
import { IMG, manyLanes } from "../support/reports.ts";
import { times } from "../support/tables.ts";

function chosen(page) {
  return page.locator("#sides .chosen:visible").allTextContents();
}

function focused(page) {
  return page.evaluate(() => document.activeElement.id || document.activeElement.name);
}

testPage("the page", {}, {
  "compares two files, keeps their text as text, and takes a tolerance": async (page) => {
    await choose(page, "a", measured({ [IMG]: { score: 100 } }), `${IMG}.json`);
    await verdict(page, "VALID");
    await choose(page, "b", measured({ [IMG]: { score: 104 } }, context("b")));
    await verdict(page, "DIVERGENT");
    assert.equal(await page.locator("td").first().textContent(), IMG);
    assert.equal(await page.locator(".side h3").first().textContent(), `${IMG}.json`);
    assert.equal(await page.locator("img").count(), 0);
    await page.locator("#tolerance").fill("5");
    // While the user types, the result stays in its place, marked as out of date.
    assert.equal(await page.locator("#result[inert] .DIVERGENT.verdict").count(), 1);
    await verdict(page, "CONSISTENT");
    assert.deepEqual([await focused(page), await page.locator("[inert]").count()], [
      "tolerance",
      0,
    ]);
    await page.getByLabel("Remove file A").click();
    await verdict(page, "VALID");
  },

  "waives a field with a comma in its name, and keeps the focus after Waive and Clear": async (
    page,
  ) => {
    const on = (cores) =>
      measured({ x: { score: 1 } }, context("a", { parameters: { "cores, threads": cores } }));
    await drop(page, { "a.json": on(1), "b.json": on(2) });
    await click(page, "Waive parameters.cores, threads");
    await verdict(page, "CONSISTENT");
    assert.equal(await focused(page), "status");
    await click(page, "Clear");
    assert.equal(await focused(page), "a");
  },

  "shows the verdict on a phone without scrolling, and folds a long warning": async (page) => {
    const lanes = (names) => `name,time_ms\n${names.map((name) => `${name},1\n`).join("")}`;
    await page.setViewportSize({ width: 360, height: 560 });
    await drop(page, {
      "a.csv": lanes(["x", ...[..."abcde"].map((it) => it.repeat(90))]),
      "b.csv": lanes(["x"]),
    });
    await page.locator(".verdict h1").waitFor();
    const [heading, warning] = await Promise.all(
      [".verdict h1", "#result .warning"].map((it) => page.locator(it).first().boundingBox()),
    );
    assert.ok(heading.y >= 0 && heading.y + heading.height < 560, `the verdict is at ${heading.y}`);
    assert.ok(warning.height < 150, `the warning takes ${warning.height}`);
    await page.locator(".warning summary").click();
    assert.match(await page.locator("#result .warning").first().innerText(), /e{90}/);
    await fits(page, "phone");
  },

  "says what to do with two bundles": async (page) => {
    const { text } = bundle(example("a"), example("b"));
    await drop(page, { "one.json": text, "two.json": text });
    await page.locator(".what", { hasText: "Remove the other files to see its report" }).first()
      .waitFor();
  },

  "downloads the receipt that the command prints, for two dropped files": async (page) => {
    await drop(page, { "a.json": example("a"), "b.json": example("b") });
    await verdict(page, "CONSISTENT");
    const ran = await cli(["crosscheck", examplePath("a"), examplePath("b"), "--format", "json"]);
    assert.equal(await saved(page, "Download receipt"), ran.stdout);
  },

  "compares tools' files under a policy, and fits them on a phone": async (page) => {
    await page.setViewportSize({ width: 360, height: 740 });
    await choose(page, "a", example("before.csv"), "before.csv");
    await choose(page, "b", example("after.csv"), "after.csv");
    await page.getByText("too noisy to tell").waitFor();
    for (const column of ["n", "interval"]) {
      assert.equal(await page.locator(`td[data-label="${column}"]:visible`).count(), 4);
    }
    await page.locator("#options summary").click();
    const policy = join(ROOT, "examples/policy.json");
    await page.getByLabel("Waive").fill("cpu, os");
    await page.getByLabel("File Policy", { exact: true }).setInputFiles(policy);
    await page.getByText("the gate passes").waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.equal(await page.locator("#in-use").textContent(), ": policy.json; waived cpu, os");
    const flags = ["--policy", policy, "--waive", "cpu", "--waive", "os", "--format", "json"];
    const ran = await cli([
      "crosscheck",
      examplePath("before.csv"),
      examplePath("after.csv"),
      ...flags,
    ]);
    assert.equal(await saved(page, "Download receipt"), ran.stdout);
  },

  "offers one more side at a time, and letters the files as the report does": async (page) => {
    const slots = page.locator(".slot:visible");
    assert.equal(await slots.count(), 2);
    for (const [side, x] of [["a", 100], ["b", 101], ["c", 150]]) {
      await choose(page, side, times({ x }), `${x}.csv`);
    }
    await page.getByText("C is the odd one out").waitFor();
    assert.equal(await slots.count(), 4);
    await page.getByLabel("Remove file A").click();
    await verdict(page, "DIVERGENT");
    assert.deepEqual(await slots.locator(".chosen").allTextContents(), ["101.csv", "150.csv", ""]);
    assert.deepEqual(await page.locator(".side h3").allTextContents(), ["101.csv", "150.csv"]);
  },

  "shows an altered file as INVALID": async (page) => {
    await choose(page, "a", edit(example("a"), "0.8549", "0.9549"));
    await verdict(page, "INVALID");
  },

  "names the tools on its first screen, and a good file's format": async (page) => {
    await page.getByText("pytest-benchmark, Google Benchmark").waitFor();
    await page.getByText("1% for scores, 5% for timings").waitFor();
    await fits(page, "first");
    await choose(page, "a", example("before.csv"), "before.csv");
    await page.getByText("Add a second file to compare.").waitFor();
    await page.getByText("Read as csv").waitFor();
    assert.equal(await page.locator(".report").count(), 0);
    await page.locator("#options summary").click();
    await fits(page, "one");
  },

  "reads a changed file again when it is chosen again": (page) =>
    withTempDir(async (dir) => {
      const pick = async (side, x) => {
        const [picker] = await Promise.all([
          page.waitForEvent("filechooser"),
          page.locator("#sides label").nth(side).click(),
        ]);
        // Chromium tells of no change if the picker still holds the path.
        assert.equal(await picker.element().inputValue(), "");
        await picker.setFiles(put(dir, `${side}.csv`, times({ x })));
      };
      await pick(0, 100);
      await pick(1, 101);
      await verdict(page, "CONSISTENT");
      await pick(1, 150);
      await verdict(page, "DIVERGENT");
      assert.equal(JSON.parse(await saved(page, "Download receipt")).verdict, "DIVERGENT");
      await fits(page, "again");
      assert.ok(await page.locator("#problem").isHidden());
      Deno.utimeSync(put(dir, "1.csv", times({ x: 100 })), 0, new Date(Date.now() + 5000));
      await click(page, "Compare");
      assert.match(await page.getByRole("alert").textContent(), /Changed on disk.*: 1\.csv\./);
      await verdict(page, "DIVERGENT");
      await fits(page, "changed");
      await pick(1, 100);
      await verdict(page, "CONSISTENT");
      assert.ok(await page.locator("#problem").isHidden());
    }),

  "takes a bare tolerance as a percentage, and shows an error on the field": async (page) => {
    const field = page.locator("#tolerance");
    await drop(page, { "a.csv": times({ x: 100 }), "b.csv": times({ x: 102 }) });
    await verdict(page, "CONSISTENT");
    await field.fill("0.5");
    await field.press("Enter");
    await page.getByText("past the 0.5% tolerance").waitFor();
    await field.fill("abc");
    await field.press("Enter");
    await page.getByText("Give a percentage").waitFor();
    assert.equal(await field.getAttribute("aria-invalid"), "true");
    assert.equal(await page.locator(".report").count(), 0);
    await fits(page, "tolerance");
  },

  "shows the example with no option of the user's, and gives the files back": async (page) => {
    await page.locator("#tolerance").fill("60");
    await drop(page, { "a.csv": times({ x: 100 }), "b.csv": times({ x: 150 }) });
    await verdict(page, "CONSISTENT");
    await click(page, "Try a synthetic example");
    await verdict(page, "DIVERGENT");
    assert.match(await page.getByRole("status").textContent(), /synthetic/);
    await click(page, "Back to my files");
    await verdict(page, "CONSISTENT");
    assert.deepEqual(await chosen(page), ["a.csv", "b.csv"]);
    await click(page, "Clear");
    await click(page, "Try a synthetic example");
    await verdict(page, "DIVERGENT");
    await fits(page, "example");
    await choose(page, "a", times({ x: 1 }), "mine.csv");
    await page.getByText("Add a second file to compare.").waitFor();
    assert.deepEqual(await chosen(page), ["mine.csv"]);
  },

  "fills the slots from the one dropped on, and knows a policy": async (page) => {
    const x = times({ x: 1 });
    await drop(page, { "a.csv": x, "b.csv": x });
    await verdict(page, "CONSISTENT");
    await drop(page, { "c.csv": x, "d.csv": x }, ".slot:has([name=c])");
    await page.getByText("A, B, C and D repeat").waitFor();
    await drop(page, { "my rules.json": '{"gate":"worse"}' });
    await page.getByText("a.csv b.csv c.csv d.csv --policy 'my rules.json'").waitFor();
    assert.deepEqual(await chosen(page), ["a.csv", "b.csv", "c.csv", "d.csv"]);
  },

  "waives a field in one click, and takes a gate": async (page) => {
    const other = { ...context("b"), dataset_revision: "other" };
    await choose(page, "a", measured({ x: { accuracy: 0.5 } }));
    await choose(page, "b", measured({ x: { accuracy: 0.6 } }, other));
    await verdict(page, "INCOMPARABLE");
    await fits(page, "waive");
    await page.getByRole("button", { name: /^Waive .*dataset_revision/ }).click();
    await verdict(page, "DIVERGENT");
    await page.locator("#options summary").click();
    await page.locator("[name=gate]").selectOption("worse");
    await page.getByText("so the gate passes").waitFor();
  },

  "ends a request that hangs, by itself or when told to": async (page) => {
    await page.clock.install();
    await page.route("**/v1/**", () => {});
    await choose(page, "a", example("a"));
    await click(page, "Cancel");
    await page.getByText("Cancelled.").waitFor();
    await click(page, "Check");
    await page.getByText("Checking…").waitFor();
    await page.clock.fastForward(31_000);
    assert.match(await page.getByRole("alert").textContent(), /did not answer in 30 seconds/);
  },

  "shows a problem's detail as text, in place of the last result": async (page) => {
    await choose(page, "a", example("a"));
    await verdict(page, "VALID");
    await page.route("**/v1/**", (route) => route.fulfill({ status: 503, json: { detail: IMG } }));
    await choose(page, "b", example("b"));
    assert.equal(await page.getByRole("alert").textContent(), IMG);
    assert.equal(await page.locator(".report").count(), 0);
    assert.equal(await page.getByRole("link").count(), 0);
  },

  "fits a thousand lanes on a phone": async (page) => {
    await page.setViewportSize({ width: 360, height: 740 });
    const [a, b] = manyLanes(1000);
    await choose(page, "a", a);
    await choose(page, "b", b);
    await verdict(page, "DIVERGENT");
    assert.equal(await page.locator(".plot:visible").count(), 20);
    await page.getByText("980 more rows").click();
    assert.equal(await page.locator(".plot:visible").count(), 1000);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
});

testPage("the page of a server with a token", { env: { CROSSCHECK_TOKEN: "test-token" } }, {
  "asks for the token, and says when it is wrong": async (page) => {
    await choose(page, "a", example("a"));
    await page.getByText("needs a bearer token").waitFor();
    await page.getByLabel("Bearer token").fill("wrong");
    await page.keyboard.press("Enter");
    await page.getByText("refused that token").waitFor();
    await page.getByLabel("Bearer token").fill("test-token");
    await page.keyboard.press("Enter");
    await verdict(page, "VALID");
  },
});

testPage("the page of a server that takes 1 MiB", { flags: ["--max-body", "1"] }, {
  "names every bad file, with a next step": async (page) => {
    await choose(page, "a", "", "empty.json");
    await choose(page, "b", Deno.readFileSync(join(ROOT, "docs/screenshot.png")), "chart.png");
    await page.getByText("empty.json and chart.png cannot be used").waitFor();
    await fits(page, "bad");
    await choose(page, "c", "x".repeat(2 ** 21), "huge.csv");
    await page.getByText("replace huge.csv").waitFor();
    const [empty, picture, huge] = await page.locator(".unusable .what").allTextContents();
    assert.match(empty, /is empty\. Check that/);
    assert.match(picture, /a picture.* Give the file/);
    assert.match(huge, /2 MiB, and this server takes 1 MiB.*--max-body/);
    assert.equal(await page.locator(".report").count(), 0);
  },
});
