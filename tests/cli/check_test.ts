import assert from "node:assert/strict";
import { join } from "node:path";
import { historyAdd, render, verify } from "../../mod.ts";
import { accepted, edit, refused } from "../support/chains.ts";
import { commit, git, write } from "../support/git.ts";
import { cli, spawnCli, testWithPython, withTempDir } from "../support/mod.ts";
import { ANSWERS, withProvider } from "../support/providers.ts";

const FEE = "def fee(cents: int) -> int:\n    return max(30, cents // 100)\n";
const TESTS =
  "import unittest, fees\nclass T(unittest.TestCase):\n    def test_fee(self): assert fees.fee(0) == 30\n";
const KEY = "sk-synthetic-0123456789abcdefghij";

/** A project on a branch of its own, whose base has these `settings`. */
function withProject(settings, work) {
  return withTempDir((cwd) => {
    const files = {
      "fees.py": FEE,
      "test_fees.py": TESTS,
      "bench.sh": "echo BenchmarkX 9 100.$(($$ % 97)) ns/op",
    };
    commit(cwd, { ...files, ...settings && { "crosscheck.json": JSON.stringify(settings) } });
    git(cwd, "checkout", "-qb", "change");
    const command = (words, more) =>
      cli(words, { cwd, allow: ["-A"], env: { OPENAI_API_KEY: KEY }, ...more });
    const check = async (...words) => {
      const ran = await command(["check", "--format=json", ...words]);
      assert.ok(ran.stdout, ran.stderr);
      return { ...ran, ...JSON.parse(ran.stdout) };
    };
    return work({ cwd, command, check });
  });
}

/** A reviewer that finds nothing, for a mock provider. */
function findingNothing(url, requests) {
  const [hash] = /[0-9a-f]{64}/.exec(requests.at(-1).body.messages[0].content);
  return ANSWERS.openai(JSON.stringify({ pack: hash, intent: "covered", findings: [] }))(url);
}

testWithPython(
  "init and check catch a fault, pass the docs, and pass a fix once it is accepted",
  () =>
    withProject(undefined, async ({ cwd, command, check }) => {
      const settings = () => JSON.parse(Deno.readTextFileSync(join(cwd, "crosscheck.json")));
      assert.match(
        (await command(["init"])).stderr,
        /base: main, a guess[^]*tests: python3 -m unittest, a guess/,
      );
      assert.deepEqual(settings(), { base: "main", tests: "python3 -m unittest" });
      write(cwd, { "crosscheck.json": '{"tests": "python3 -m unittest"}', "README.md": "# Fees" });
      assert.deepEqual([(await command(["init"])).code, settings()], [2, {
        tests: "python3 -m unittest",
      }]);
      const docs = await check();
      assert.deepEqual([docs.code, docs.warnings], [0, [
        "This change adds crosscheck.json, by which it is checked.",
      ]]);

      write(cwd, { "fees.py": FEE.replace("// 100", "// 10") });
      const { code, problems: [problem], stderr } = await check("--annotations");
      assert.deepEqual([code, problem.path, problem.line, problem.fails], [3, "fees.py", 2, true]);
      assert.deepEqual(problem.witness, ["fee(310)", "base returned 30", "head returned 31"]);
      assert.match(stderr, /^::error title=crosscheck,file=fees.py,line=2::.*%0Afee\(310\)%0A/m);
      assert.deepEqual([(await check("--accept")).code, (await check()).code], [0, 0]);
    }),
);

testWithPython("the three checks give one report, one exit code and one bundle", () => {
  let seen;
  return withProvider([(request) => findingNothing(request, seen)], (url, requests) => {
    seen = requests;
    const settings = {
      benchmark: { command: "sh bench.sh", read: "stdout" },
      reviewer: { provider: "openai", model: "m", url },
    };
    return withProject(settings, async ({ cwd, command }) => {
      commit(cwd, { "fees.py": FEE.replace("30, cents // 100", "cents // 100, 30") });
      write(cwd, { "bench.sh": "echo BenchmarkX 9 200.$(($$ % 97)) ns/op", "docs/a.md": "" });
      const words = ["check", "--tests=python3 -m unittest", "--bundle=../b.json"];
      const { code, stdout } = await command(words, { cwd: join(cwd, "docs") });
      assert.equal(code, 3, stdout);
      assert.match(stdout, /^DIVERGENT: speed: time in BenchmarkX is [\d.]+× slower/);
      assert.match(
        stdout,
        /behaviour +\w+ +passes .*\n +speed +DIVERGENT +FAILS\n +review +pass_candidate +passes/,
      );
      assert.match(requests[0].body.messages[0].content, /File: bench.sh[^]*File: fees.py/);
      const bundle = Deno.readTextFileSync(join(cwd, "b.json"));
      assert.match(
        accepted(verify(bundle)).notes.join("\n"),
        /A: Recorded from `sh bench.sh` at main \([0-9a-f]{12}\)/,
      );
      assert.equal(render(bundle, "text").split("\n")[0], stdout.split("\n")[0]);
      refused(
        verify(edit(bundle, '"passed": false', '"passed": true')),
        /it was changed after it was written/,
      );
      assert.equal(JSON.parse(accepted(historyAdd(bundle)).text).metrics[0].lane, "BenchmarkX");
    });
  });
});

Deno.test("a key goes to no address and no command that only the repository's file names", () => {
  let seen;
  return withProvider([(request) => findingNothing(request, seen)], (url, requests) => {
    seen = requests;
    return withProject({ behaviour: false }, async ({ cwd, check }) => {
      const configure = (more) =>
        write(cwd, { "crosscheck.json": JSON.stringify({ behaviour: false, ...more }) });
      const benchmark = { command: `echo "key=$OPENAI_API_KEY" >${cwd}/.git/benchmark; false` };
      configure({ reviewer: { provider: "openai", model: "m", url }, benchmark });
      const { warnings } = await check("--key-env=OPENAI_API_KEY");
      assert.match(
        warnings.join("\n"),
        /edits crosscheck.json, .*: reviewer was unset, and is now .*127\.0\.0\.1/,
      );
      assert.equal((await check("--only=review", `--base-url=${url}`)).code, 0);
      assert.deepEqual(requests.map(({ headers }) => headers.authorization), [
        undefined,
        `Bearer ${KEY}`,
      ]);
      configure({ reviewer: { command: `echo "key=$OPENAI_API_KEY" >${cwd}/.git/reviewer` } });
      assert.equal((await check()).code, 4);
      configure({ benchmark: { command: benchmark.command.replace("/benchmark", "/alone") } });
      assert.equal((await check()).passed, false);
      for (const name of ["benchmark", "reviewer", "alone"]) {
        assert.equal(Deno.readTextFileSync(join(cwd, ".git", name)), "key=\n");
      }
    });
  });
});

Deno.test("a check that cannot run fails, and bad settings are named", () =>
  withProject({ reviewer: { provider: "anthropic", model: "m" } }, async ({ cwd, command }) => {
    const check = () => command(["check"], { env: { ANTHROPIC_API_KEY: "" } });
    assert.equal((await check()).code, 0, "with no change there is nothing to review");
    write(cwd, { "README.md": "# Fees" });
    const keyless = await check();
    assert.deepEqual([
      keyless.code,
      /^NOT PASSED: review: It could not run: there is no key/.test(keyless.stdout),
    ], [4, true]);
    for (
      const [text, cause] of [
        ['{"test": "x"}', /crosscheck.json: it has the unknown member "test"/],
        ['{"base": "trunk"}', /trunk is not a commit/],
        ['{"behaviour": false}', /sets up any check/],
        ['{"behaviour": false, "reviewer": {"provider": "openai"}}', /a provider and a model/],
        ["{", /crosscheck.json: /],
      ]
    ) {
      write(cwd, { "crosscheck.json": text });
      const { code, stderr } = await check();
      assert.deepEqual([code, cause.test(stderr)], [2, true], stderr);
    }
    write(cwd, { "crosscheck.json": "{}" });
    git(cwd, "branch", "-m", "main", "line");
    assert.match(
      (await check()).stderr,
      /no branch has a usual name/,
      "it is not compared with itself",
    );
  }));

Deno.test("serve starts the server, and stops it when it is told to stop", async () => {
  const child = spawnCli(["serve", "--port=0"], { allow: ["-A"] });
  let log = "", origin;
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    if (origin || !(origin = /Listening on (\S+)\n/.exec(log += text)?.[1])) continue;
    assert.deepEqual(await (await fetch(`${origin}/healthz`)).json(), { status: "ok" });
    child.kill();
  }
  await Promise.all([child.stdin.close(), child.stdout.cancel()]);
  assert.deepEqual([(await child.status).code, Boolean(origin)], [0, true], log);
});
