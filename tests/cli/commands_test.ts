import assert from "node:assert/strict";
import { join } from "node:path";
import { adapt, bundle, crosscheck } from "../../mod.ts";
import { chain, context, edit, measured, ZEROS } from "../support/chains.ts";
import { cli, example, examplePath, freshCli, put, vectors, withTempDir } from "../support/mod.ts";

const A = examplePath("a"), B = examplePath("b");

/** Asserts the exit code, and one line on standard error that matches `pattern`. */
function failed({ code, stdout, stderr }, expected, pattern) {
  assert.deepEqual([code, stdout], [expected, ""], stderr);
  assert.match(stderr, /^.+\n$/);
  assert.match(stderr, pattern);
}

Deno.test("crosscheck exits by verdict, and with --format json prints only the receipt", () =>
  withTempDir(async (dir) => {
    const a = measured({ x: { m: 100 } }), path = put(dir, "a.json", a);
    const side = (lanes) => measured(lanes, context("b"));
    await Promise.all([
      ["CONSISTENT", 0, side({ x: { m: 101 } })],
      ["DIVERGENT", 3, side({ x: { m: 102 } })],
      ["INCOMPARABLE", 4, side({ y: { m: 100 } })],
      ["INVALID", 5, edit(a, '"m": 100', '"m": 101')],
    ].map(async ([verdict, code, stdin]) => {
      const json = await cli(["crosscheck", path, "-", "--format", "json"], { stdin });
      assert.deepEqual([json.code, JSON.parse(json.stdout).verdict], [code, verdict]);
      assert.equal(json.stdout, crosscheck(a, stdin).text);
      const text = await cli(["crosscheck", path, "-"], { stdin });
      assert.deepEqual([text.code, text.stdout.includes(verdict)], [code, true]);
    }));
  }));

Deno.test("crosscheck shows both values, and obeys --tol", async () => {
  const strict = await cli(["crosscheck", A, B, "--tol", "0"]);
  assert.equal(strict.code, 3);
  assert.match(strict.stdout, /ndcg@10 +0\.8549 +0\.85493/);
  const negative = await cli(["crosscheck", A, B, "--tol", "-1"]);
  assert.equal(negative.code, 5);
  assert.match(negative.stdout, /tolerance/);
});

Deno.test("--out writes the receipt, but never over an input", () =>
  withTempDir(async (dir) => {
    const allow = ["-RW"], out = join(dir, "out.json"), a = put(dir, "a.json", example("a"));
    const ran = await cli(["crosscheck", a, B, "--out", out], { allow });
    assert.deepEqual([ran.code, ran.stdout], [0, ""]);
    assert.equal(Deno.readTextFileSync(out), crosscheck(example("a"), example("b")).text);
    const over = await cli(["crosscheck", a, B, "--out", "./a.json"], { allow, cwd: dir });
    failed(over, 2, /overwrite an input/);
    assert.equal(Deno.readTextFileSync(a), example("a"));
  }));

Deno.test("bad usage and missing files exit 2 with one line", async () => {
  await Promise.all([
    [[], /no command/],
    [["constructor"], /unknown command constructor/],
    [["crosscheck", A], /crosscheck --help/],
    [["crosscheck", A, B, "--tolerance", "1"], /unknown option --tolerance/],
    [["crosscheck", A, B, "--tol"], /--tol needs a value/],
    [["crosscheck", A, B, "--format", "yaml"], /--format must be one of/],
    [["crosscheck", A, "absent.json"], /absent\.json: no such file/],
    [["crosscheck", "-", "-"], /only once/],
    [["lean", "validate", "examples"], /examples: it is a folder/],
  ].map(async ([args, pattern]) => failed(await cli(args), 2, pattern)));
});

Deno.test("a missing permission exits 2 and names the flag", () =>
  withTempDir(async (dir) => {
    const out = join(dir, "out.json");
    failed(await cli(["verify", A], { allow: [] }), 2, /with -R$/m);
    failed(await cli(["crosscheck", A, B, "--out", out]), 2, /with -RW$/m);
    failed(await cli(["seal", examplePath("payload"), "--append", out]), 2, /with -RW$/m);
    assert.deepEqual([...Deno.readDirSync(dir)], []);
  }));

Deno.test("each command has --help with an example", async () => {
  const names = ["crosscheck", "verify", "adapt", "seal", "lean validate", "lean compare"];
  const overview = await cli(["--help"], { allow: [] });
  assert.equal(overview.code, 0);
  await Promise.all(names.map(async (name) => {
    const { code, stdout } = await cli([...name.split(" "), "--help"], { allow: [] });
    assert.equal(code, 0);
    assert.ok(stdout.includes(`cli.ts ${name} `) && overview.stdout.includes(`  ${name} `), name);
  }));
});

Deno.test("verify reads standard input with no permission, and obeys --expect", async () => {
  const { text: stdin, terminal } = chain(["1.0"]);
  const [loose, pinned, wrong] = await Promise.all(
    [[], ["--expect", terminal], ["--expect", ZEROS]]
      .map((more) => cli(["verify", "-", ...more], { allow: [], stdin })),
  );
  assert.deepEqual([loose.code, pinned.code, wrong.code], [0, 0, 5]);
  assert.match(loose.stdout, /unpinned/);
  assert.ok(pinned.stdout.includes(terminal) && !pinned.stdout.includes("unpinned"));
});

Deno.test("verify gives a line for each path, and exits 0 whatever verdict is held", () =>
  withTempDir(async (dir) => {
    const { report } = vectors("crosscheck").find(({ verdict }) => verdict === "DIVERGENT");
    const dual = put(dir, "dual.json", report), bad = put(dir, "bad.json", "[\n {]");
    assert.equal((await cli(["verify", dual])).code, 0);
    const ran = await cli(["verify", bad, "absent.json", dual, A, "--format", "json"]);
    const lines = ran.stdout.trimEnd().split("\n").map((line) => JSON.parse(line));
    assert.deepEqual([ran.code, ...lines.map(({ valid, kind }) => [valid, kind])], [
      5,
      [false, "unknown"],
      [false, "unknown"],
      [true, "dual-receipt"],
      [true, "envelope"],
    ]);
    assert.match(lines[0].reason, /line 2, column 3/);
  }));

Deno.test("verify chains a folder's files in name order, and names the one that breaks", () =>
  withTempDir(async (dir) => {
    assert.equal((await cli(["verify", dir])).code, 5);
    const { lines, terminal } = chain(["0", "1", "2"], "plane");
    for (const index of [2, 0, 1]) put(dir, `00${index}.json`, lines[index]);
    put(dir, "README.md", "notes");
    const whole = await cli(["verify", dir, "--expect", terminal]);
    assert.equal(whole.code, 0);
    assert.match(whole.stdout, /not read: README\.md/);
    put(dir, "001.json", "");
    assert.match((await cli(["verify", dir])).stdout, /^INVALID.*001\.json/);
    Deno.removeSync(join(dir, "001.json"));
    const gap = await cli(["verify", dir]);
    assert.equal(gap.code, 5);
    assert.match(gap.stdout, /002\.json: link broken at receipt 1/);
  }));

Deno.test("verify reads a file of several megabytes, and finds an edit near its end", () =>
  withTempDir(async (dir) => {
    const values = Array.from({ length: 8000 }, (_, index) => `[${index},"${"x".repeat(900)}"]`);
    const { text, terminal } = chain(values);
    const paths = [text, edit(text, "[7990,", "[0,")].map((it, at) => put(dir, `${at}.json`, it));
    const { code, stdout } = await cli(["verify", ...paths, "--format", "json"]);
    const [good, bad] = stdout.trimEnd().split("\n").map((line) => JSON.parse(line));
    assert.deepEqual(
      [code, good.terminal, good.length, bad.reason],
      [5, terminal, 8000, "payload tampered at receipt 7990"],
    );
  }));

Deno.test("adapt prints the envelope, and exits 5 naming the file that it refuses", async () => {
  const [run, context, inputs] = ["http-run", "http-context", "http-inputs"].map(examplePath);
  const { code, stdout } = await cli(["adapt", run, "--context", context, "--inputs", inputs]);
  const given = { context: example("http-context"), inputs: example("http-inputs") };
  assert.deepEqual([code, stdout], [0, adapt(example("http-run"), given).text]);
  failed(await cli(["adapt", run, "--context", context]), 5, /http-run.*inputs/);
});

Deno.test("the lean commands exit by verdict", async () => {
  const codes = { CONSISTENT: 0, DIVERGENT: 3, INCOMPARABLE: 4, INVALID: 5 };
  await Promise.all(
    Object.entries(codes).map(async ([verdict, code]) => {
      const stdin = vectors("lean").find((line) => line.verdict === verdict).receipt;
      const ran = await cli(["lean", "validate", "-", "--format", "json"], { stdin });
      assert.deepEqual([ran.code, JSON.parse(ran.stdout).verdict], [code, verdict]);
    }),
  );
  const [target, a, b] = ["lean-target", "lean-a", "lean-b"].map(examplePath);
  assert.equal((await cli(["lean", "compare", target, a, b])).code, 0);
  assert.equal((await cli(["lean", "compare", target, a, a])).code, 4);
});

Deno.test("a new process loads, with no permission, the code that its input calls for", async () => {
  const sealed = adapt(example("old.csv")).text, stored = bundle(sealed, example("new.csv")).text;
  const said = async (args, stdin, allow = []) => (await freshCli(args, { stdin, allow })).stdout;
  assert.match(await said(["verify", "-"], stored), /^VALID: .*bundle/);
  assert.match(await said(["verify", "-"], sealed), /^VALID: .*chain/);
  const compare = ["compare", "-", examplePath("new.csv"), "--format", "markdown"];
  assert.match(await said(compare, sealed, ["--allow-read=examples"]), /DIVERGENT/);
});
