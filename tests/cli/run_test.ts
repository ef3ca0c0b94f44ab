import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { commit, snapshot, write } from "../support/git.ts";
import { cli, spawnCli, testNeeding, withTempDir } from "../support/mod.ts";

const run = (cwd, ...args) => cli(["run", ...args], { allow: ["-A"], cwd });

/** A command that reports Go benchmarks of these nanoseconds, so that no test rests on a clock. */
const reports = (times) =>
  `printf '${
    Object.entries(times).map(([name, ns]) => `Benchmark${name} 9 ${ns} ns/op\\n`).join("")
  }PASS\\n'`;

/** Runs `line` only in the side's process number `n`, the warm-up being the first. */
const atProcess = (n, line) => `echo >>count; if [ $(wc -l <count) = ${n} ]; then ${line}; fi`;

Deno.test("run stops once all is settled, and its chains and bundle give its receipt", () =>
  withTempDir(async (dir) => {
    const { code, stdout } = await run(
      dir,
      reports({ X: 100, Y: 100 }),
      reports({ X: 100, Y: 140 }),
      ...[
        "--read=stdout",
        "--gate=regression",
        "--record=saved",
        "--bundle=all.json",
        "--format=json",
      ],
    );
    const { hash, pairs: [{ rows }] } = JSON.parse(stdout);
    assert.equal(code, 3);
    assert.deepEqual(
      rows.map((row) => [row.verdict, row.paired.rounds]),
      [["CONSISTENT", 9], ["DIVERGENT", 9]],
    );
    const again = [
      "crosscheck",
      "saved/a.json",
      "saved/b.json",
      "--gate=regression",
      "--format=json",
    ];
    assert.equal((await cli(again, { cwd: dir })).stdout, stdout);
    assert.equal(JSON.parse(Deno.readTextFileSync(join(dir, "all.json"))).receipt.hash, hash);
    assert.equal((await cli(["verify", "all.json"], { cwd: dir })).code, 0);
  }));

Deno.test("the seed sets the order, which is recorded as it happened, after a warm-up", () =>
  withTempDir(async (dir) => {
    const orders = [];
    for (const [name, seed] of [["x", 7], ["y", 7], ["z", 8]]) {
      const flags = [`--seed=${seed}`, "--rounds=8", `--record=${name}`];
      await run(dir, `printf A >>${name}.log`, `printf B >>${name}.log`, ...flags);
      const rounds = JSON.parse(Deno.readTextFileSync(join(dir, name, "b.json"))).slice(1, -1);
      orders.push(rounds.map(({ order }) => order).join(""));
      assert.equal(Deno.readTextFileSync(join(dir, `${name}.log`)), `AB${orders.at(-1)}`);
    }
    assert.deepEqual([orders[0].length, orders[1]], [16, orders[0]]);
    assert.notEqual(orders[2], orders[0]);
  }));

Deno.test("--base builds each tree once, hides their paths, and leaves the checkout alone", () =>
  withTempDir(async (dir) => {
    const repo = join(dir, "repo"), script = (ns) => `echo "pkg: $PWD"; ${reports({ X: ns })}`;
    commit(repo, { "sub/source": script(100) });
    write(repo, { "sub/source": script(200) });
    const before = snapshot(repo), build = `--build=cp source built; pwd >>${dir}/builds`;
    const flags = ["--base=HEAD", build, "--read=stdout", "--gate=regression"];
    const slower = await run(join(repo, "sub"), ...flags, "sh built");
    assert.equal(slower.code, 3, slower.stderr);
    assert.match(slower.stdout, /2\.00× slower/);
    const trees = Deno.readTextFileSync(join(dir, "builds")).trim().split("\n");
    assert.deepEqual(trees.map((tree) => existsSync(tree)), [false, false]);
    assert.equal((await run(join(repo, "sub"), ...flags, "--head=main", "sh built")).code, 0);
    const broken = await run(repo, "--base=HEAD", "--build=echo no compiler; exit 9", "true");
    assert.equal(broken.code, 4);
    assert.match(broken.stdout + broken.stderr, /the build exited with code 9.*no compiler/s);
    assert.deepEqual(snapshot(repo), before);
  }));

const BOTH = reports({ X: 1, Y: 1 });
const FAULTS = {
  "fails at once": ["echo oops >&2; exit 7", /exited with code 7/, /oops/],
  "fails late": [`${atProcess(8, "echo oops; exit 7")}; ${BOTH}`, /exited with code 7/, /oops/],
  "is killed": ["echo oops; kill -9 $$", /ended by SIGKILL/, /oops/],
  "hangs": ["echo oops; sleep 60", /still running after 2 s/, /oops/],
  "prints no result": ["echo oops", /its output cannot be read/, /oops/],
  "lacks a benchmark": [reports({ X: 1 }), /BenchmarkY.*missing from the output/, /BenchmarkX/],
  "loses one once": [
    `${atProcess(4, `echo oops; ${reports({ X: 1 })}; exit`)}; ${BOTH}`,
    /BenchmarkY.*missing from 1 of 9 rounds/,
    /oops/,
  ],
};

for (const [fault, [command, cause, output]] of Object.entries(FAULTS)) {
  Deno.test(`a command that ${fault} never passes, and its output is shown`, () =>
    withTempDir(async (dir) => {
      const flags = ["--read=stdout", "--gate=regression", "--timeout=2", "--bundle=all.json"];
      const { code, stdout, stderr } = await run(dir, BOTH, command, ...flags);
      assert.equal(code, 4, stderr);
      assert.match(stdout.split("\n\n")[0].replaceAll(/\s+/g, " "), cause);
      assert.match(stderr.split("The last output of B:")[1], output);
      assert.equal((await cli(["verify", "all.json"], { cwd: dir })).code, 0);
    }));
}

Deno.test("a stale file is never read, and the user's own is put back", () =>
  withTempDir(async (dir) => {
    const stale = { "out.txt": "BenchmarkX 9 1 ns/op\nPASS\n" }, writes = `${BOTH} >>out.txt`;
    write(dir, stale);
    for (const commands of [["true", writes], [writes, "true"]]) {
      const { code, stdout } = await run(dir, ...commands, "--read=out.txt");
      assert.equal(code, 4);
      assert.match(stdout, /did not write out\.txt/);
    }
    assert.equal((await run(dir, writes, writes, "--read=out.txt")).code, 0);
    assert.deepEqual(snapshot(dir), stale);
  }));

Deno.test("a field that the output declares still applies", () =>
  withTempDir(async (dir) => {
    const commands = ["one", "two"].map((cpu) => `echo cpu: ${cpu}; ${BOTH}`);
    const { code, stdout } = await run(dir, ...commands, "--read=stdout");
    assert.equal(code, 4);
    assert.match(stdout, /cpu differs, one against two/);
    assert.equal((await run(dir, ...commands, "--read=stdout", "--waive=cpu")).code, 0);
  }));

Deno.test("Ctrl-C ends the children and removes the trees", () =>
  withTempDir(async (dir) => {
    const repo = join(dir, "repo"), mark = join(dir, "mark");
    commit(repo, { a: "1" });
    const command = `sleep 60 & echo "$! $PWD" >${mark}.new; mv ${mark}.new ${mark}; wait`;
    const child = spawnCli(["run", "--base=HEAD", command], { allow: ["-A"], cwd: repo });
    await child.stdin.close();
    let ended = false;
    const output = child.output().finally(() => ended = true);
    while (!ended && !existsSync(mark)) await new Promise((wake) => setTimeout(wake, 20));
    child.kill("SIGINT");
    const { code, stdout } = await output, [pid, tree] = Deno.readTextFileSync(mark).split(/\s/);
    assert.deepEqual([code, stdout.length, existsSync(tree)], [2, 0, false]);
    const stat = `/proc/${pid}/stat`;
    assert.ok(!existsSync(stat) || /\) Z /.test(Deno.readTextFileSync(stat)));
  }));

testNeeding(
  "taskset",
  existsSync("/usr/bin/taskset"),
  "--cpu runs both at once on one core",
  () =>
    withTempDir(async (dir) => {
      // Each waits for the other, so taking turns would hang.
      const meet = (own, other) =>
        `grep Cpus_allowed_list /proc/self/status >${own}; until [ -s ${other} ]; do sleep 0.01; done`;
      const flags = ["--cpu", "--rounds=1", "--timeout=20"];
      const { stdout } = await run(dir, meet("a", "b"), meet("b", "a"), ...flags);
      assert.match(stdout, /cpu_time.*cannot see sleeping/s);
      const { a, b } = snapshot(dir);
      assert.match(a, /:\s+\d+\n$/);
      assert.equal(a, b);
      const bare = await cli(["run", "--cpu", "true", "true"], {
        allow: ["-A"],
        env: { PATH: dir },
      });
      assert.match(bare.stderr, /--cpu cannot pin.*taskset/);
    }),
);

Deno.test("bad usage is refused before anything runs", () =>
  withTempDir(async (dir) => {
    const two = ["touch ran", "touch ran"];
    const cases = [
      [["touch ran"], /two commands, or --base or --bisect and one/],
      [["--base=HEAD", ...two], /two commands, or --base or --bisect and one/],
      [["--base=HEAD", "touch ran"], /needs a git checkout/],
      [["--build=make", ...two], /--build needs --base/],
      [["--cpu", "--read=stdout", ...two], /--cpu cannot go with --read/],
      [["--rounds=1.5", ...two], /--rounds must be a whole number/],
      [["--read=.", ...two], /not a plain file/],
      [["--bundle=none/b.json", ...two], /no such folder/],
    ];
    for (const [args, cause] of cases) {
      const { code, stderr } = await run(dir, ...args);
      assert.equal(code, 2);
      assert.match(stderr, cause);
    }
    assert.match((await cli(["run", ...two], { cwd: dir })).stderr, /Run Deno with -A/);
    assert.deepEqual(snapshot(dir), {});
  }));

/** Reports `steady`, and a benchmark N that takes each of `times` in turn. */
const cycling = (steady, times) =>
  `echo >>count; set -- ${times.join(" ")}; shift $(($(wc -l <count) % $#)); ` +
  `echo "BenchmarkN 9 $1 ns/op"; ${reports(steady)}`;

const STOPS = {
  "a slowdown is ruled out": ["regression", 100, [70, 100], 0, 9],
  "one is shown, and no other is likely": ["regression", 200, [70, 100, 130], 3, 9],
  "the rounds are spent, if another is likely": ["regression", 200, [100, 130, 130], 3, 12],
  "the rounds are spent, if one may hide": ["regression", 100, [70, 100, 120], 0, 12],
  "the rounds are spent, if a large one may hide": ["regression", 100, [70, 100, 130], 4, 12],
  "one is unlikely, and a large one is ruled out": ["regression", 100, [90, 100, 110], 0, 9],
  "the rounds are spent, if a gain may hide": ["any", 100, [70, 100], 4, 12],
};

for (const [when, [gate, X, times, exit, rounds]] of Object.entries(STOPS)) {
  Deno.test(`under --gate ${gate}, run stops once ${when}`, () =>
    withTempDir(async (dir) => {
      const flags = ["--read=stdout", `--gate=${gate}`, "--rounds=12", "--format=json"];
      const commands = [reports({ N: 100, X: 100 }), cycling({ X }, times)];
      const { code, stdout } = await run(dir, ...commands, ...flags);
      assert.deepEqual([code, JSON.parse(stdout).pairs[0].rows[0].paired.rounds], [exit, rounds]);
    }));
}
