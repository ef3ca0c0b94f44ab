import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { put, withTempDir } from "../../support/mod.ts";
import { lean, project } from "./support.ts";

const THEOREM = ["--module", "Demo", "--theorem", "Demo.main", "--observer", "olean"];

Deno.test("a path dependency outside the project is refused before anything is built in it", () =>
  withTempDir(async (dir) => {
    const copy = join(dir, "clean"), dependency = join(dir, "dep");
    cpSync(project("clean"), copy, { recursive: true });
    Deno.mkdirSync(dependency);
    put(dependency, "lakefile.toml", 'name = "dep"\n');
    const requirement = `\n[[require]]\nname = "dep"\npath = "${dependency}"\n`;
    Deno.writeTextFileSync(join(copy, "lakefile.toml"), requirement, { append: true });
    const { code, stderr } = await lean(["target", copy, ...THEOREM]);
    assert.equal(code, 2);
    assert.match(stderr, /path dependency lies outside/);
    assert.equal(existsSync(join(dependency, ".lake")), false);
  }));

Deno.test("--out inside the project replaces an earlier record, and nothing else", () =>
  withTempDir(async (dir) => {
    cpSync(project("clean"), dir, { recursive: true });
    const write = (name) => lean(["target", dir, ...THEOREM, "--out", join(dir, name)]);
    put(dir, "data.json", "[1]");
    for (const name of ["Demo.lean", "data.json"]) assert.equal((await write(name)).code, 2);
    assert.equal(Deno.readTextFileSync(join(dir, "data.json")), "[1]");
    const texts = [];
    for (let round = 0; round < 2; round++) {
      assert.equal((await write("target.json")).code, 0);
      texts.push(Deno.readTextFileSync(join(dir, "target.json")));
    }
    assert.equal(texts[0], texts[1]);
  }));
