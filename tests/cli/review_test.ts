import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { fileText } from "../../core/json/writer.ts";
import { crosscheck, render, verify } from "../../mod.ts";
import { commit, git, write } from "../support/git.ts";
import { cli, example, put, ROOT, testWithPython, withTempDir } from "../support/mod.ts";
import { ANSWERS, failing, withProvider } from "../support/providers.ts";
import { finding, PACK, pack, reply } from "../support/review.ts";

const KEY = "synthetic-key", NO_KEYS = { ANTHROPIC_API_KEY: "", OPENAI_API_KEY: "" };
const review = (cwd, args, more = {}) =>
  cli(["review", ...args], { allow: ["-A"], cwd, env: NO_KEYS, ...more });

Deno.test("the example runs offline, end to end, and prints what docs/reference/review.md shows", () =>
  withTempDir(async (dir) => {
    const page = Deno.readTextFileSync(`${ROOT}/docs/reference/review.md`);
    const [, script, shown] = /## Example.*?```sh\n(.*?)```.*?```text\n(.*?)```/s.exec(page)!;
    const env = {
      PATH: `${Deno.execPath().replace(/[^/]*$/, "")}:${Deno.env.get("PATH")}`,
      TMPDIR: dir,
    };
    const ran = await new Deno.Command("sh", { args: ["-ec", script], cwd: ROOT, env }).output();
    const [stdout, stderr] = [ran.stdout, ran.stderr].map((it) => new TextDecoder().decode(it));
    assert.equal(ran.code, 3, stderr);
    for (const part of shown.split(/ ?…\s*/)) {
      assert.ok(stdout.includes(part), `${part}\n${stdout}`);
    }
    assert.ok(
      stderr.includes(JSON.parse(Deno.readTextFileSync(`${ROOT}/examples/review/pack.json`)).hash),
    );
  }));

Deno.test("ingest needs only leave to read, and exits 4 for what is no review", () =>
  withTempDir(async (dir) => {
    put(dir, "pack.json", fileText(PACK));
    await Promise.all([
      ["Error: rate limited", 4, "inconclusive"],
      ["", 4, "inconclusive"],
      [reply([finding()]).slice(0, 200), 4, "inconclusive"],
      [reply([], pack({ intent: "another" })), 4, "inconclusive"],
      [reply([finding()]), 0, "concerns"],
      [reply([finding()]), 4, "concerns", "--gate", "findings"],
      [reply(), 0, "pass_candidate"],
    ].map(async ([stdin, code, advisory, ...flags]) => {
      const ran = await review(dir, ["ingest", "-", "--pack", "pack.json", ...flags], {
        stdin,
        allow: ["-R"],
      });
      assert.deepEqual([ran.code, ran.stdout.split(":")[0]], [code, advisory], ran.stderr);
    }));
  }));

Deno.test("each mistake gets one line, and loses no file", () =>
  withTempDir(async (dir) => {
    commit(dir, { "a.py": "1\n" });
    commit(dir, { "a.py": "2\n" });
    const receipt = crosscheck(example("a"), example("b")).text;
    write(dir, {
      "pack.json": fileText(PACK),
      "keyed.json": fileText(pack({ intent: KEY })),
      "bad.json": receipt.replace("CONSISTENT", "DIVERGENT"),
    });
    put(dir, "edited.json", fileText(PACK).replace("n / 2", "n"));
    const local = "--provider openai --model m --base-url http://127.0.0.1:1";
    for (
      const [words, code, why] of [
        ["pack --staged", 2, /the diff is empty/],
        ["pack --diff HEAD~1 --max-chars 3", 2, /Left out: a.py \(it does not fit/],
        ["pack --diff HEAD~1 --evidence bad.json", 5, /bad.json: /],
        ["prompt edited.json", 5, /edited.json: it was changed after it was written: hash is/],
        [
          "ingest a.py --pack edited.json",
          5,
          /edited.json: it was changed after it was written: hash is/,
        ],
        [
          "ingest a.py --pack pack.json --bundle pack.json",
          2,
          /--bundle pack.json would overwrite/,
        ],
        ["ingest a.py --pack pack.json --probe", 2, /is not a commit/],
        [`--pack keyed.json ${local} --key-env OWN_KEY`, 2, /the pack holds a secret/],
        ["--diff HEAD~1", 2, /name the reviewer/],
        [`--pack pack.json ${local} --key-env OPENAI_API_KEY`, 2, /no key: set OPENAI_API_KEY/],
        ["--pack pack.json --intent x --reviewer true", 2, /--intent cannot change/],
      ]
    ) {
      const ran = await review(dir, words.split(" "), { env: { ...NO_KEYS, OWN_KEY: KEY } });
      assert.deepEqual([ran.code, ran.stdout, ran.stderr.split("\n").length], [code, "", 2], words);
      assert.match(ran.stderr, why);
    }
  }));

Deno.test("a provider is sent the prompt alone, and its key reaches no pack, result or log", () =>
  withTempDir(async (dir) => {
    commit(dir, { "a.py": "1\n" });
    commit(dir, { "a.py": "2\n", "b.py": `KEY = "${KEY}"\n` });
    put(dir, "good.json", crosscheck(example("a"), example("b")).text);
    const env = { ...NO_KEYS, OWN_KEY: KEY },
      paths = { anthropic: "/v1/messages", openai: "/chat/completions" };
    const ask = async (provider, url) => {
      const words =
        `--diff HEAD~1 --evidence good.json --provider ${provider} --model m --base-url ${url}/ --key-env OWN_KEY`;
      const ran = await review(dir, [...words.split(" "), "--bundle", "bundle.json"], { env });
      const stored = Deno.readTextFileSync(`${dir}/bundle.json`);
      assert.ok(!(ran.stdout + ran.stderr + stored).includes(KEY));
      assert.equal(verify(stored).valid, true);
      return { ...ran, ...JSON.parse(stored) };
    };
    let closed;
    for (const [provider, answer] of Object.entries(ANSWERS)) {
      let hash;
      await withProvider(
        [failing(401), (request) => answer(reply([], { hash }))(request)],
        async (url, requests) => {
          const refused = await ask(provider, closed = url);
          assert.equal(refused.code, 4);
          assert.match(
            refused.stdout,
            /^inconclusive: .* answered 401: Not for Bearer \[masked:\w+\]/,
          );
          hash = refused.receipt.pack;
          const { code, receipt: { advisory, isolated, reviewer } } = await ask(provider, url);
          assert.deepEqual([code, advisory, isolated, reviewer.model], [
            0,
            "pass_candidate",
            true,
            "m-1",
          ]);
          assert.equal(requests[1].path, paths[provider]);
          assert.match(requests[1].body.messages[0].content, /good.json passed/);
          assert.ok(!JSON.stringify(requests[1].body).includes(KEY));
        },
      );
    }
    const { code, stdout } = await ask("openai", closed);
    assert.equal(code, 4);
    assert.match(stdout, /^inconclusive: .*cannot reach 127.0.0.1:\d+: Connection refused\.\n/);
  }));

const source = (dir, half, save) =>
  `import os\n\ndef half(n: int):\n    return ${half}\n\ndef double(n: int):\n    return 2 * n\n\n` +
  `def save(n: int):\n    open("${dir}/written", "w").write("x")\n    return ${save}\n\n` +
  `def key():\n    return os.environ.get("OPENAI_API_KEY")\n`;

/** Has a command reply with one finding for each of `probes`, and gives the result. */
async function probed(dir, change, probes, ...flags) {
  const findings = probes.map(([name, ...args], line) =>
    finding({ line, probe: { function: name, ...args[0]?.steps ? args[0] : { args } } })
  );
  put(dir, ".git/reply", reply(findings, { hash: "HASH" }));
  const reviewer = `sed "s/HASH/$(grep -oE '[0-9a-f]{64}')/" ${dir}/.git/reply`;
  const args = [...change, "--reviewer", reviewer, "--probe", "--format", "json", ...flags];
  const { code, stdout, stderr } = await review(dir, args, { env: { OPENAI_API_KEY: KEY } });
  assert.equal(verify(stdout).valid, true, stderr);
  assert.ok(!stdout.includes(KEY));
  const result = JSON.parse(stdout);
  return { code, statuses: result.findings.map(({ status }) => status), ...result };
}

testWithPython(
  "a probe that does not reproduce, writes a file or names no function of both sides is no exit 3",
  () =>
    withTempDir(async (dir) => {
      const old = "def _old(n):\n    return n\n",
        bound = "from fractions import Fraction\nrun = eval\n";
      commit(dir, { "a.py": source(dir, "n // 2", 1) + old + bound });
      commit(dir, { "a.py": source(dir, "n >> 1", 2) + bound });
      const probes = [
        ["a.py:half", 3],
        ["a.py:key"],
        ["a.py:save", 1],
        ["a.py:absent"],
        ["a.py:_old", 1],
        ["a.py:os.getpid"],
        [
          "os:getcwd",
        ],
        ["../a.py:half", 1],
        ["a.py:run", "6 * 7"],
        ["a.py:double", { $: "object", class: "Fraction", v: { numerator: 1 } }],
      ];
      const { code, advisory, statuses, runs } = await probed(dir, ["--diff", "HEAD~1"], probes);
      assert.deepEqual([code, advisory], [4, "concerns"]);
      assert.deepEqual(statuses, [
        "not reproduced",
        "not reproduced",
        ...Array(8).fill("not checked"),
      ]);
      assert.match(runs.at(-1).problem, /does not define an argument's class/);
      assert.ok(!existsSync(`${dir}/written`));
    }),
);

testWithPython(
  "a probe that reproduces is exit 3, unless the user intends it",
  () =>
    withTempDir(async (dir) => {
      commit(dir, { "a.py": source(dir, "n // 2", 1) });
      write(dir, { "a.py": source(dir, "n // 2 + (n * n == 12345 ** 2)", 1) });
      const probes = [["a.py:half", 12345]];
      const found = await probed(dir, ["--unstaged"], probes);
      assert.deepEqual([found.code, found.statuses], [3, ["reproduced"]]);
      assert.deepEqual(found.runs[0].sides.map(({ outcome }) => outcome.value), [6172, 6173]);
      git(dir, "add", "a.py");
      const meant = await probed(
        dir,
        ["--staged"],
        probes,
        "--intended",
        "half",
        "--intended",
        "double",
      );
      assert.deepEqual([meant.code, meant.statuses], [0, ["reproduced"]]);
      write(dir, { "a.py": source(dir, "0", 1) });
      const mixed = await review(dir, ["--unstaged", "--reviewer", "true", "--probe"]);
      assert.equal(mixed.code, 2);
      assert.match(mixed.stderr, /by other than the packed change/);
    }),
);

testWithPython(
  "a method can be probed, and a module that no longer loads is exit 3",
  () =>
    withTempDir(async (dir) => {
      const method = (value) =>
        `class A:\n    @staticmethod\n    def f(n):\n        return ${value}\n`;
      commit(dir, { "a.py": method("n"), "b.py": "def g():\n    return 1\n" });
      commit(dir, { "a.py": method("-n"), "b.py": "import absent\ndef g():\n    return 1\n" });
      for (
        const [probe, status] of [[["a.py:A.f", 1], "reproduced"], [["b.py:g"], "not checked"]]
      ) {
        const { code, statuses } = await probed(dir, ["--diff", "HEAD~1"], [probe]);
        assert.deepEqual([code, statuses], [3, [status]]);
      }
    }),
);

testWithPython(
  "the plan's valid rules out probes and swept inputs, and a bad plan is refused before the reviewer runs",
  () =>
    withTempDir(async (dir) => {
      commit(dir, { "a.py": source(dir, "n // 2", 1) });
      commit(dir, { "a.py": source(dir, "max(n, 0) // 2", 1) });
      const plan = (valid) => JSON.stringify({ functions: { half: { valid } } });
      write(dir, {
        "checks/own.py": "def natural(n):\n    return n >= 0\n",
        "checks/plan.json": plan("own.py:natural"),
        "checks/bad.json": plan("own.py:absent"),
      });
      const change = ["--diff", "HEAD~1"], probes = [["a.py:half", -3], ["a.py:half", 3]];
      const found = await probed(dir, change, probes, "--plan", "checks/plan.json");
      assert.deepEqual([found.code, found.statuses], [0, ["not checked", "not reproduced"]]);
      const { code: _code, statuses: _statuses, ...result } = found;
      assert.match(
        render(JSON.stringify(result), "text"),
        /none reproduced. 1 could not be checked/,
      );
      assert.equal(found.runs[0].problem, "own.py:natural says that it is not valid");
      const flags = ["--reviewer", `touch ${dir}/asked`, "--probe", "--plan", "checks/bad.json"];
      const bad = await review(dir, [...change, ...flags]);
      assert.deepEqual([bad.code, existsSync(`${dir}/asked`)], [2, false]);
      assert.match(bad.stderr, /cannot load the plan's own.py:absent/);
    }),
);

testWithPython(
  "a key that a probe reads from a file reaches no result",
  () =>
    withTempDir(async (dir) => {
      const reads = `def load():\n    return open("${dir}/.git/key").read()\n`;
      commit(dir, { "a.py": reads });
      commit(dir, { "a.py": `${reads}# A comment.\n` });
      put(dir, ".git/key", KEY);
      const packed = JSON.parse((await review(dir, ["pack", "--diff", "HEAD~1"])).stdout);
      put(dir, "pack.json", fileText(packed));
      const stdin = reply([finding({ probe: { function: "a.py:load", args: [] } })], packed);
      const words = "ingest - --pack pack.json --probe --format json".split(" ");
      const ran = await review(dir, words, { stdin, env: { OPENAI_API_KEY: KEY } });
      assert.deepEqual([ran.code, ran.stdout.includes(KEY), verify(ran.stdout).valid], [
        0,
        false,
        true,
      ]);
      assert.match(JSON.parse(ran.stdout).runs[0].sides[0].outcome.value, /^\[masked:\w+\]$/);
    }),
);

testWithPython(
  "--probe does not pass if it ran nothing, if head refused, or if a module does not load",
  () =>
    withTempDir(async (dir) => {
      const code = (body) =>
        `def f(n: int):\n    ${body}\n    return n\n\ndef g(n: int):\n    return n\n`;
      const lacking = "import absent\ndef h(n):\n    return n\n";
      commit(dir, { "a.py": code("pass"), "b.py": lacking });
      commit(dir, {
        "a.py": code(`n == 7 and open("${dir}/x", "w")`),
        "b.py": `${lacking}# More.\n`,
      });
      const sound = ["a.py:g", 1];
      for (
        const [probes, rule] of [
          [[], "unprobed"],
          [[["a.py:absent"]], "unprobed"],
          [[sound, ["a.py:f", 7]], "reproduced"],
          [[sound, ["a.py:f", 1]], "reproduced"],
          [[sound, ["b.py:h", 1]], "unprobed"],
          [[sound, ["a.py:absent"]], "findings"],
        ]
      ) {
        const result = await probed(dir, ["--diff", "HEAD~1"], probes);
        assert.deepEqual(
          [result.code, result.rule],
          [{ findings: 0, reproduced: 3, unprobed: 4 }[rule], rule],
          `${probes}`,
        );
      }
    }),
);

testWithPython(
  "a probe can hold steps, which name only what the function's file defines",
  () =>
    withTempDir(async (dir) => {
      const code = (step) =>
        `import os\nclass C:\n    n = 0\n    def add(self):\n        self.n += ${step}\n    def read(self):\n        return self.n\n`;
      commit(dir, { "a.py": code(1) });
      commit(dir, { "a.py": code(2) });
      const { code: exit, statuses } = await probed(dir, ["--diff", "HEAD~1"], [
        ["a.py:C.add", {
          steps: [{ call: "C", as: "c" }, { on: "c", method: "add" }, { on: "c", method: "read" }],
        }],
        ["a.py:C.add", { steps: [{ call: "os.getcwd" }] }],
      ]);
      assert.deepEqual([exit, statuses], [3, ["reproduced", "not checked"]]);
    }),
);

testWithPython(
  "a masked pack with an untracked module is probed, with the arguments that the reviewer wrote",
  () =>
    withTempDir(async (dir) => {
      const secret = "Zq7" + "!made-up";
      const code = (body) => `PASSWORD = "${secret}"\n\ndef f(form):\n    ${body}\n`;
      commit(dir, { "a.py": code("return False") });
      write(dir, {
        "a.py": code("import new; return new.is_weak(form)"),
        "new.py": 'def is_weak(form):\n    return form == {"password": "qwerty" + str(99 * 99)}\n',
      });
      const found = await probed(dir, ["--unstaged"], [["a.py:f", { password: "qwerty9801" }]]);
      assert.deepEqual([found.code, found.statuses], [3, ["reproduced"]]);
      assert.deepEqual(found.coverage.files.map(({ path }) => path), ["a.py", "new.py"]);
      assert.ok(!JSON.stringify(found).includes(secret));
    }),
);

Deno.test("a count of tokens that is too low for the prompt does not pass, unless a cache held the rest", () =>
  withTempDir(async (dir) => {
    commit(dir, { "a.py": "1\n" });
    commit(dir, { "a.py": "def f(x): return x + 1\n".repeat(1000) });
    const packed = JSON.parse((await review(dir, ["pack", "--diff", "HEAD~1"])).stdout);
    for (
      const [provider, usage, findings, expected] of [
        ["openai", { prompt_tokens: 4096, completion_tokens: 9 }, [], [4, "inconclusive"]],
        ["openai", { prompt_tokens: 4096, completion_tokens: 9 }, [finding()], [4, "concerns"]],
        ["openai", { prompt_tokens: 9000, completion_tokens: 9 }, [], [0, "pass_candidate"]],
        ["openai", { prompt_tokens: 0, completion_tokens: 0 }, [], [0, "pass_candidate"]],
        ["anthropic", { input_tokens: 2050, output_tokens: 9 }, [], [4, "inconclusive"]],
        ["anthropic", { input_tokens: 5, cache_read_input_tokens: 9000, output_tokens: 9 }, [], [
          0,
          "pass_candidate",
        ]],
      ]
    ) {
      const answer = async () =>
        Response.json({ ...await ANSWERS[provider](reply(findings, packed))().json(), usage });
      await withProvider([answer], async (url, requests) => {
        const words =
          `--diff HEAD~1 --provider ${provider} --model m --base-url ${url} --max-tokens 50000`;
        const { code, stdout } = await review(dir, [...words.split(" "), "--format", "json"]);
        assert.deepEqual([code, JSON.parse(stdout).advisory], expected);
        assert.equal(render(stdout, "text").includes("The server cut the prompt"), code === 4);
        assert.equal(requests[0].body.max_tokens, 50000);
      });
    }
  }));
