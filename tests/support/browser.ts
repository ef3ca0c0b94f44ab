/** The page in Chromium, against a real server. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { ROOT } from "./mod.ts";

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

async function withServer({ env, flags = [] }, work) {
  const allow = ["-N", "--allow-env=CROSSCHECK_TOKEN"];
  const args = ["run", "--no-prompt", ...allow, "server/main.ts", "--port", "0", ...flags];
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
export function testPage(name, server, steps) {
  Deno.test(name, (t) =>
    withServer(server, async (origin) => {
      await using browser = await launch();
      for (const [title, step] of Object.entries(steps)) {
        await t.step(title, async () => {
          await using page = await browser.newPage();
          page.setDefaultTimeout(15_000);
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

export function choose(page, side, text, name = `${side}.json`) {
  const file = { name, mimeType: "application/json", buffer: Buffer.from(text) };
  return page.getByLabel(`File ${side.toUpperCase()}`, { exact: true }).setInputFiles(file);
}

export function verdict(page, name) {
  return page.getByRole("heading", { name, exact: true }).waitFor();
}

/** Drops `files`, which are texts by name. */
export async function drop(page, files, selector = "form") {
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, text] of entries) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(files));
  await page.dispatchEvent(selector, "drop", { dataTransfer });
}

export function click(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** The text that the link called `name` saves. */
export async function saved(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name }).click(),
  ]);
  return Deno.readTextFileSync(await download.path());
}

/** Fails if the page overflows a desktop or a phone. With SCREENSHOTS set, it saves both there. */
export async function fits(page, name) {
  const folder = Deno.env.get("SCREENSHOTS");
  for (const width of [360, 1200]) {
    await page.setViewportSize({ width, height: 700 });
    if (folder) {
      await page.screenshot({ path: join(folder, `${name}-${width}.png`), fullPage: true });
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert.deepEqual(await cutOff(page), []);
  }
}

/** The verdicts that lie beyond their card's right edge. */
export function cutOff(page) {
  return page.locator(".badge:visible").evaluateAll((badges) =>
    badges.filter((badge) =>
      badge.getBoundingClientRect().right > badge.closest(".card").getBoundingClientRect().right
    ).map((badge) => badge.textContent)
  );
}
