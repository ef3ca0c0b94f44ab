import assert from "node:assert/strict";
import { join } from "node:path";
import { verify } from "../../mod.ts";
import { accepted } from "../support/chains.ts";
import { commit, write } from "../support/git.ts";
import { historyOf, night, noisy } from "../support/history.ts";
import { cli, example, freshCli, put, spawnCli, withTempDir } from "../support/mod.ts";

const entriesAt = (cwd) =>
  Deno.readTextFileSync(join(cwd, "h.jsonl")).trim().split("\n").map((line) => JSON.parse(line));

Deno.test("twelve writers at once, and writers that are killed, lose no run", () =>
  withTempDir(async (cwd) => {
    const path = put(cwd, "h.jsonl", historyOf({ x: noisy(300, () => 1) }));
    const add = (start, name) =>
      start(["history", "add", "h.jsonl", "-", `--commit=${name}`], {
        cwd,
        allow: ["-RW"],
        stdin: night({ x: 1 }),
      });
    // One is killed once it holds the lock, and one once it has begun to write.
    for (const sign of ["lock", "new"]) {
      const watcher = Deno.watchFs(cwd), child = add(spawnCli, `killed at ${sign}`);
      await new Blob([night({ x: 1 })]).stream().pipeTo(child.stdin);
      for await (const { paths } of watcher) {
        if (paths.some((it) => it.endsWith(`crosscheck-${sign}`))) break;
      }
      child.kill("SIGKILL");
      await child.output();
      assert.ok(accepted(verify(Deno.readFileSync(path))).length >= 300);
    }
    const names = Array.from({ length: 12 }, (_, at) => `writer ${at}`);
    for (const { code, stderr } of await Promise.all(names.map((name) => add(freshCli, name)))) {
      assert.equal(code, 0, stderr);
    }
    accepted(verify(Deno.readFileSync(path)));
    assert.deepEqual(entriesAt(cwd).slice(-12).map((it) => it.commit).sort(), names.sort());
  }));

Deno.test("a run gets the checkout's commit, and a refusal is one line that leaves the file as it was", () =>
  withTempDir(async (cwd) => {
    const history = (...words) => cli(["history", ...words], { cwd, allow: ["-A"] });
    const first = commit(cwd, { "run.csv": night({ x: 1 }) }),
      second = commit(cwd, { "other.csv": night({ y: 1 }) });
    for (const more of [["--commit", "HEAD^"], [], [], ["--commit", "v2 nightly"]]) {
      await history("add", "h.jsonl", "run.csv", ...more);
    }
    assert.deepEqual(entriesAt(cwd).map((it) => it.commit), [first, second, "v2 nightly"]);
    for (
      const [words, cause] of [
        ["add h.jsonl other.csv", "no metric in common"],
        ["add run.csv other.csv", "run.csv: it is not a history"],
        ["changes run.csv", "run.csv: it is not a history"],
      ]
    ) {
      const { code, stderr } = await history(...words.split(" "));
      assert.deepEqual(
        [code, stderr.split("\n").length, stderr.includes(cause)],
        [5, 2, true],
        stderr,
      );
    }
    assert.deepEqual([entriesAt(cwd).length, Deno.readTextFileSync(join(cwd, "run.csv"))], [
      3,
      night({ x: 1 }),
    ]);
  }));

Deno.test("asv's results are imported by date, with a series for each environment", () =>
  withTempDir(async (cwd) => {
    for (let at = 0; at < 12; at++) {
      for (const env of ["numpy1", "numpy2"]) {
        const results = { "suite.time_x": [[env === "numpy2" && at >= 6 ? 2 : 1], []] };
        const about = {
          commit_hash: `c${at}`,
          env_name: env,
          date: 1.7e12 + at,
          params: { machine: "m" },
        };
        write(cwd, {
          [`results/m/${99 - at}-${env}.json`]: JSON.stringify({
            ...about,
            result_columns: ["result", "params"],
            results,
          }),
        });
      }
    }
    write(cwd, { "results/benchmarks.json": "{}", "results/m/machine.json": '{"machine": "m"}' });
    await cli(["history", "import", "h.jsonl", "results"], { cwd, allow: ["-RW"] });
    const { stdout } = await cli(["history", "changes", "h.jsonl", "--format=json"], { cwd });
    const { runs, changes } = JSON.parse(stdout);
    assert.deepEqual([runs, changes.map((it) => [it.commit, it.conditions])], [24, [["c6", {
      environment: "numpy2",
    }]]]);
  }));

Deno.test("verify audits a folder of chains, with a line for each and a count", () =>
  withTempDir(async (cwd) => {
    write(cwd, { "all/a.json": example("a"), "all/may/b.json": example("b"), "all/README.md": "" });
    const { code, stdout } = await cli(["verify", "all"], { cwd });
    assert.equal(code, 0);
    assert.match(
      stdout,
      /^VALID: all\/a.json: .*\nVALID: all\/may\/b.json: .*\npassed over: all\/README.md\nVALID: Of 2 documents, all are intact; 1 other/,
    );
    write(cwd, { "all/may/tsconfig.json": '{\n  // Loose.\n  "files": [],\n}' });
    assert.equal((await cli(["verify", "all"], { cwd })).code, 0);
    const { terminal } = JSON.parse(
      (await cli(["verify", "all/may/b.json", "--format=json"], { cwd })).stdout,
    );
    const pinned = async (path) =>
      (await cli(["verify", path, "--extends", terminal], { cwd })).code;
    assert.deepEqual([await pinned("all/may"), await pinned("all")], [0, 2]);
    write(cwd, { "all/may/b.json": example("b").replace("0.", "1.") });
    const broken = await cli(["verify", "all", "--format=json"], { cwd });
    assert.deepEqual([
      broken.code,
      broken.stdout.trim().split("\n").map((line) => JSON.parse(line).valid),
    ], [5, [true, false]]);
  }));

/** Each commit's script prints the time that `timeAt` gives, or fails if that is none. */
function bisected(timeAt) {
  return withTempDir(async (cwd) => {
    const commits = Array.from(
      { length: 9 },
      (_, at) =>
        commit(cwd, {
          "bench.sh": `# ${at}\n${
            timeAt(at) ? `echo BenchmarkX 9 ${timeAt(at)}.$(($$ % 97)) ns/op` : "exit 1"
          }`,
        }),
    );
    const words = [
      "run",
      "--bisect",
      "HEAD~8..HEAD",
      "--read=stdout",
      "--format=json",
      "--bundle=b.json",
      "sh bench.sh",
    ];
    const { code, stdout } = await cli(words, { cwd, allow: ["-A"] }), found = JSON.parse(stdout);
    accepted(verify(Deno.readFileSync(join(cwd, "b.json"))));
    return [
      code,
      found.obstacle,
      ...[found.commit, found.good, found.bad].map((it) => commits.indexOf(it)),
    ];
  });
}

for (
  const [what, timeAt, expected] of [
    ["names the commit that is slower", (at) => at < 3 ? 100 : 120, [3, undefined, 3, 2, 3]],
    ["names one that is faster, past a broken one", (at) => at === 4 ? 0 : at < 7 ? 150 : 100, [
      3,
      undefined,
      7,
      6,
      7,
    ]],
    ["names none if the one before is broken", (at) => at === 4 ? 0 : at < 5 ? 100 : 120, [
      4,
      "broken",
      -1,
      3,
      5,
    ]],
    ["names none if each adds a little", (at) => 100 + 3 * at, [4, "not confirmed", -1, 0, 8]],
    ["has nothing to narrow if the ends agree", () => 100, [0, undefined, -1, 0, 8]],
  ]
) Deno.test(`run --bisect ${what}`, async () => assert.deepEqual(await bisected(timeAt), expected));
