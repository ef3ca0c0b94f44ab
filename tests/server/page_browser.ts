/** The page in Chromium, against a real server. Test discovery passes over this file: name it. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { context, edit, measured } from "../support/chains.ts";
import { cli, example, examplePath, ROOT } from "../support/mod.ts";
import { IMG, manyLanes } from "../support/reports.ts";
import { times } from "../support/tables.ts";

const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];

function launch() {
  const executablePath = Deno.env.get("PATH").split(delimiter)
    .flatMap((dir) => [join(dir, "chromium"), join(dir, "chromium-browser")]).find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH");
  return chromium.launch({ executablePath, args: QUIET });
}

async function withServer(env, work) {
  const allow = ["-N", "--allow-env=CROSSCHECK_TOKEN"];
  const args = ["run", "--no-prompt", ...allow, "server/main.ts", "--port", "0"];
  const options = { args, cwd: ROOT, env, stdout: "null", stderr: "piped" };
  const child = new Deno.Command(Deno.execPath(), options).spawn();
  const listening = Promise.withResolvers();
  const drained = (async () => {
    let log = "";
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      const found = /Listening on (http:\S+)\s/.exec(log += text);
      if (found) listening.resolve(found[1]);
    }
    listening.reject(new Error(`The server did not start: ${log}`));
  })();
  const origin = await listening.promise;
  try {
    await work(origin);
  } finally {
    child.kill();
    await Promise.all([child.status, drained]);
  }
}

/** Each step gets a fresh page, and fails on a dialog, an error, a CSP report or a foreign request. */
function testPage(name, env, steps) {
  Deno.test(name, (t) =>
    withServer(env, async (origin) => {
      await using browser = await launch();
      for (const [title, step] of Object.entries(steps)) {
        await t.step(title, async () => {
          await using page = await browser.newPage();
          const trouble = [];
          page.on("dialog", (dialog) => (trouble.push("a dialog"), dialog.dismiss()));
          page.on("pageerror", (error) => trouble.push(error.message));
          page.on("console", (line) =>
            /Security Policy/.test(line.text()) && trouble.push(line.text()));
          page.on("request", (sent) =>
            new URL(sent.url()).origin !== origin && trouble.push(sent.url()));
          const response = await page.goto(origin);
          assert.match(response.headers()["content-security-policy"], /default-src 'none'/);
          await step(page);
          assert.deepEqual(trouble, []);
        });
      }
    }));
}

function choose(page, side, text, name = `${side}.json`) {
  const file = { name, mimeType: "application/json", buffer: Buffer.from(text) };
  return page.getByLabel(`File ${side.toUpperCase()}`, { exact: true }).setInputFiles(file);
}

function verdict(page, name) {
  return page.getByRole("heading", { name, exact: true }).waitFor();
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
    await page.getByLabel("Tolerance").fill("0.05");
    assert.equal(await page.locator(".report").count(), 0);
    await page.getByRole("button", { name: "Compare" }).click();
    await verdict(page, "CONSISTENT");
    await page.getByLabel("Remove file A").click();
    await verdict(page, "VALID");
  },

  "downloads the receipt that the command prints, for two dropped files": async (page) => {
    const dataTransfer = await page.evaluateHandle((texts) => {
      const transfer = new DataTransfer();
      texts.forEach((text, n) => transfer.items.add(new File([text], `${n}.json`)));
      return transfer;
    }, [example("a"), example("b")]);
    await page.dispatchEvent("form", "drop", { dataTransfer });
    await verdict(page, "CONSISTENT");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Download receipt" }).click(),
    ]);
    const ran = await cli(["crosscheck", examplePath("a"), examplePath("b"), "--format", "json"]);
    assert.equal(Deno.readTextFileSync(await download.path()), ran.stdout);
  },

  "compares tools' files under a policy, and fits them on a phone": async (page) => {
    await page.setViewportSize({ width: 360, height: 740 });
    await choose(page, "a", example("before.csv"), "before.csv");
    await choose(page, "b", example("after.csv"), "after.csv");
    await page.getByText("too noisy to tell").waitFor();
    for (const column of ["n", "interval"]) {
      assert.equal(await page.locator(`td[data-label="${column}"]:visible`).count(), 4);
    }
    await page.getByText("Policy and waivers").click();
    const policy = join(ROOT, "examples/policy.json");
    await page.getByLabel("Waive").fill("cpu, os");
    await page.getByLabel("File Policy", { exact: true }).setInputFiles(policy);
    await page.getByText("the gate passes").waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.equal(await page.locator("#in-use").textContent(), ": policy.json; cpu, os");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Download receipt" }).click(),
    ]);
    const flags = ["--policy", policy, "--waive", "cpu", "--waive", "os", "--format", "json"];
    const ran = await cli([
      "crosscheck",
      examplePath("before.csv"),
      examplePath("after.csv"),
      ...flags,
    ]);
    assert.equal(Deno.readTextFileSync(await download.path()), ran.stdout);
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

  "shows a Lean receipt side by side": async (page) => {
    await choose(page, "a", example("lean-receipt"));
    await page.getByRole("cell", { name: "axioms", exact: true }).waitFor();
    assert.deepEqual(
      await page.locator("th").allTextContents(),
      ["field", "target", "A", "B", "verdict"],
    );
  },

  "offers an example, labelled synthetic, and explains a bad tolerance": async (page) => {
    await page.getByRole("button", { name: "example" }).click();
    await verdict(page, "DIVERGENT");
    assert.match(await page.getByRole("status").textContent(), /synthetic/);
    await page.getByLabel("Tolerance").fill("lots");
    await page.keyboard.press("Enter");
    await verdict(page, "INVALID");
    assert.match(await page.locator(".verdict p").textContent(), /tolerance .* "lots"/);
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

testPage("the page of a server with a token", { CROSSCHECK_TOKEN: "test-token" }, {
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
