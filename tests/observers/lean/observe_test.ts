/** What can be tested of observing without Lean. The rest is in tests/observers/lean/. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { cli, example, examplePath, put, ROOT, withTempDir } from "../../support/mod.ts";

const CLEAN = join(ROOT, "tests/observers/lean/projects/clean");
const COMMANDS = {
  target: ["--module", "Demo", "--theorem", "Demo.main"],
  observe: ["--target", examplePath("lean-target"), "--observer", "olean", "--runner", "test"],
};

for (const [command, options] of Object.entries(COMMANDS)) {
  Deno.test(`lean ${command} says how to install a missing lake, and leaves nothing`, () =>
    withTempDir(async (dir) => {
      const { code, stderr } = await cli(
        ["lean", command, CLEAN, ...options, "--out", join(dir, "out.json")],
        { allow: ["-A"], env: { PATH: dir, TMPDIR: dir } },
      );
      assert.equal(code, 2, stderr);
      assert.match(stderr, /lake is not on the PATH.*elan.*conda-forge/s);
      assert.deepEqual(readdirSync(dir), []);
    }));

  Deno.test(`lean ${command} asks for the permissions that it lacks`, async () => {
    for (const allow of [["-R"], ["-RW", "--allow-run"]]) {
      const { code, stdout, stderr } = await cli(["lean", command, CLEAN, ...options], { allow });
      assert.deepEqual([code, stdout], [2, ""]);
      assert.match(stderr, /Run Deno with -A/);
    }
  });

  Deno.test(`lean ${command} refuses a folder that is not a Lake project`, () =>
    withTempDir(async (dir) => {
      const { code, stderr } = await cli(["lean", command, dir, ...options], { allow: ["-A"] });
      assert.equal(code, 2);
      assert.match(stderr, /is not a Lake project/);
    }));
}

/** As version 0.1.0 wrote them. The two digests were computed with CPython. */
const DETAILS = JSON.parse(
  Deno.readTextFileSync(join(ROOT, "tests/frozen/lean-details.synthetic.json")),
);
const STATEMENT = "9b7b5592b32590e1783d6e09165d5c4b051427609f5f57ab50a01e16e4676cc0";
const CONE = "452a1492fb1eda36bbd8f3e588b979fec9bbe8bfab37b8a8208d4ce6aa7247fd";

/** Compares records that the frozen details fit, with `details` beside the file `name`. */
function compareWith(name, details) {
  return withTempDir(async (dir) => {
    const { artifact_sha256 } = DETAILS;
    const seen = {
      artifact_sha256,
      observed_statement_sha256: STATEMENT,
      sorries_in_final_chain: 1,
      dependency_cone: { declared_theorems: 3, load_bearing_theorems: 2, sha256: CONE },
    };
    const paths = Object.entries({
      target: { reference_statement_sha256: STATEMENT, artifact_sha256, artifact_ref: "demo" },
      a: seen,
      b: seen,
    }).map(([part, fields]) =>
      put(
        dir,
        `${part}.json`,
        JSON.stringify({ ...JSON.parse(example(`lean-${part}`)), ...fields }),
      )
    );
    put(
      dir,
      `${name}.details.json`,
      typeof details === "string" ? details : JSON.stringify(details),
    );
    const { code, stdout, stderr } = await cli(["lean", "compare", ...paths]);
    assert.equal(code, 0, stdout + stderr);
    return stdout.replace(/\s+/g, " ");
  });
}

Deno.test("lean compare names a sorry from the frozen details", async () => {
  const text = await compareWith("a", DETAILS);
  assert.match(text, /sorry is in Demo\.helper/);
  assert.doesNotMatch(text, /do not fit/);
  assert.doesNotMatch(await compareWith("target", DETAILS), /do not fit/);
});

Deno.test("lean compare warns of details that do not fit, and does without them", async () => {
  const statement = { ...DETAILS.statement, Nat: CONE };
  const misfits = [
    { ...DETAILS, statement },
    { ...DETAILS, artifact_sha256: CONE },
    { ...DETAILS, sorries: ["Demo.helper", "Demo.main"] },
    { ...DETAILS, load_bearing_theorems: ["Demo.helper", "Demo.unused"] },
    { ...DETAILS, declared_theorems: [] },
    { ...DETAILS, schema: "crosscheck.lean-details.v2" },
    "{",
  ];
  for (const details of misfits) {
    const text = await compareWith("a", details);
    assert.match(text, /details beside harness_a do not fit it/);
    assert.doesNotMatch(text, /sorry is in/);
  }
  const text = await compareWith("target", { ...DETAILS, statement });
  assert.match(text, /details beside target_build do not fit it/);
});

async function importsObservers(entry) {
  const args = ["info", "--json", entry];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).output();
  assert.ok(success);
  const folder = new URL("../../../observers/", import.meta.url).href;
  return JSON.parse(new TextDecoder().decode(stdout)).modules
    .some(({ specifier }) => specifier.startsWith(folder));
}

Deno.test("neither mod.ts nor the server imports observers/", async () => {
  assert.equal(await importsObservers("cli/commands/lean_observe.ts"), true);
  for (const entry of ["mod.ts", "server/mod.ts", "server/main.ts"]) {
    assert.equal(await importsObservers(entry), false, entry);
  }
});
