/** `run` times the work that was asked for, on each side's own code, and loses no file. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { commit, git, snapshot, write } from "../support/git.ts";
import { cli, spawnCli, testWithPython, withTempDir } from "../support/mod.ts";

const run = (cwd, args, env?) => cli(["run", ...args], { allow: ["-A"], cwd, env });
const row = ({ stdout }) => JSON.parse(stdout).pairs[0].rows[0];

async function until(holds) {
  for (let turn = 0; turn < 1000 && !holds(); turn++) await new Promise((go) => setTimeout(go, 20));
  assert.ok(holds());
}

Deno.test("a stage that fails before a pipe fails the side, unless head cut it off", () =>
  withTempDir(async (dir) => {
    const reasonOf = async (line) =>
      row(await run(dir, ["true", line, "--rounds=1", "--format=json"])).reason;
    for (
      const line of [
        "false | cat",
        "cat absent | wc -l; true",
        "true && (exit 7) | cat | cat",
        "(false | cat)",
        "x=$(false | cat); true",
        "f() { false | cat; true; }; f",
      ]
    ) {
      assert.match(await reasonOf(line), /failed in B: the command exited with code [17]/, line);
    }
    for (
      const line of [
        "yes | head -1 && touch done",
        "false || true",
        "echo a | grep b || true",
        "{ false || true; } | cat",
        "test $(yes | head -1) = y",
      ]
    ) {
      assert.equal(await reasonOf(line), "too few rounds to tell", line);
    }
    assert.ok(existsSync(join(dir, "done")));
  }));

Deno.test("a time or a rate that never moves was not measured, but memory may repeat", () =>
  withTempDir(async (dir) => {
    const codes = [];
    for (const metric of ["time_ms", "ops_per_sec", "latency", "memory"]) {
      write(dir, { "c.csv": `lane,metric,value\nx,${metric},12345.678\n` });
      const ran = await run(dir, ["cat c.csv", "cat c.csv", "--read=stdout", "--rounds=15"]);
      codes.push([ran.code, /not measured afresh/.test(ran.stdout)]);
    }
    assert.deepEqual(codes, [[4, true], [4, true], [4, true], [0, false]]);
  }));

Deno.test("work in the background is timed, or else fails the side", () =>
  withTempDir(async (dir) => {
    const measure = async (line) =>
      row(await run(dir, ["true", line, "--rounds=1", "--format=json"]));
    for (const line of ["sleep 0.3 >/dev/null 2>&1 &", "timeout 9 sleep 0.3 &"]) {
      assert.ok((await measure(line)).b.value >= 0.3, line);
    }
    assert.match((await measure("sleep 60 &")).reason, /left work running in the background/);
  }));

/** Reports the number in the file that `path` names. Base has 100 there, and head 200. */
const reads = (path) => `echo "BenchmarkX 9 $(cat ${path}) ns/op"`;
const PROGRAM = (ns) => `#!/bin/sh\necho "BenchmarkX 9 ${ns} ns/op"\n`;

function withProject(work) {
  return withTempDir((temporary) => {
    const dir = Deno.realPathSync(temporary), repo = join(dir, "repo");
    const files = (ns) => ({
      "src/ns": `${ns}`,
      "src/pkg/__init__.py": `NS = ${ns}\n`,
      "scripts/bench": PROGRAM(ns),
    });
    write(repo, { ...files(100), ".gitignore": "data\nmade\n", "data/ns": "300" });
    Deno.chmodSync(join(repo, "scripts/bench"), 0o755);
    Deno.symlinkSync(join(repo, "src"), join(repo, "inner"));
    Deno.symlinkSync(repo, join(dir, "outer"));
    commit(repo, {});
    write(repo, files(200));
    const compare = (line, env?, ...more) =>
      run(
        repo,
        ["--base=main", "--read=stdout", "--rounds=1", "--format=json", line, ...more],
        env,
      );
    const values = async (...args) => {
      const ran = await compare(...args), { a, b } = row(ran);
      return [a, b].map((side) => Math.round(side?.value * 1e9) || ran.stderr);
    };
    return work({ dir, repo, compare, values });
  });
}

Deno.test("a path, a link or a variable that leads to the checkout leads to each side's tree", () =>
  withProject(async ({ dir, repo, values }) => {
    Deno.mkdirSync(join(dir, "bin"));
    Deno.symlinkSync(join(repo, "scripts/bench"), join(dir, "bin/linked"));
    const onPath = (folder) => ({ PATH: `${folder}:${Deno.env.get("PATH")}` });
    const ways = [
      [reads(`${repo}/src/ns`)],
      [`cd "${dir}/outer/src" && ${reads("ns")}`],
      [reads("inner/ns")],
      [reads("$ROOT/src/ns"), { ROOT: repo }],
      ["bench", onPath(join(repo, "scripts"))],
      ["linked", onPath(join(dir, "bin"))],
      [reads(`${repo}/made`), {}, `--build=cp src/ns ${repo}/made`],
    ];
    for (const way of ways) assert.deepEqual(await values(...way), [100, 200], way[0]);
    assert.deepEqual(await values(reads(`${repo}/data/ns`)), [300, 300]);
    assert.deepEqual(await values(reads("$DATA_PATH/ns"), { DATA_PATH: `${repo}/data` }), [
      300,
      300,
    ]);
  }));

Deno.test("a script that names the checkout is refused, and a program that git ignores is not run", () =>
  withProject(async ({ dir, repo, compare }) => {
    write(repo, { "bench.sh": reads(`${repo}/src/ns`), "made": PROGRAM(1) });
    write(repo, { Makefile: "all:\n\tsh bench.sh\n", "a.js": `require("${repo}/src");` });
    write(dir, { "bin/wrapper": `#!/bin/sh\nexec ${repo}/scripts/bench\n` });
    Deno.chmodSync(join(dir, "bin/wrapper"), 0o755);
    for (const line of ["make -s", "node a.js", "wrapper"]) {
      const { stderr } = await compare(line, { PATH: `${dir}/bin:${Deno.env.get("PATH")}` });
      assert.match(stderr, /(bench.sh|a.js|wrapper) names .*, so both sides would run/, line);
    }
    Deno.chmodSync(join(repo, "made"), 0o755);
    const refused = await compare("sh bench.sh");
    assert.equal(refused.code, 2);
    assert.match(refused.stderr, /bench.sh names .*src.ns, so both sides would run/);
    assert.match(row(await compare(`${repo}/made`)).reason, /exited with code 127/);
  }));

testWithPython(
  "Python imports each side's own package, however the checkout is installed",
  () =>
    withProject(async ({ dir, repo, compare, values }) => {
      new Deno.Command("python3", { args: ["-m", "venv", "--without-pip", "venv"], cwd: dir })
        .outputSync();
      const [{ name: version }] = Deno.readDirSync(join(dir, "venv/lib"));
      const site = join(dir, "venv/lib", version, "site-packages");
      const line =
        `${dir}/venv/bin/python -B -c 'import pkg; print("BenchmarkX 9", pkg.NS, "ns/op")'`;
      assert.deepEqual(await values(line, { PYTHONPATH: join(repo, "src") }), [100, 200]);
      write(site, { "a.pth": `${repo}/src\n` });
      assert.deepEqual(await values(line), [100, 200]);
      write(site, {
        "a.pth": "import finder\n",
        "finder.py": `import importlib.util, sys
class Finder:
    def find_spec(name, *_):
        if name == "pkg":
            return importlib.util.spec_from_file_location(name, "${repo}/src/pkg/__init__.py")
sys.meta_path.insert(0, Finder)\n`,
      });
      assert.deepEqual(await values(line), [100, 200]);
      write(site, {
        "a.pth": "",
        "pkg/__init__.py": "NS = 200\n",
        "pkg-1.dist-info/RECORD": "pkg/__init__.py,,\n",
        "pkg-1.dist-info/direct_url.json": `{"url": "file://${repo}", "dir_info": {}}`,
      });
      const copied = await compare(line);
      assert.equal(copied.code, 4);
      assert.match(copied.stderr, /pkg was installed from .*both sides would run that one copy/);
    }),
);

Deno.test("--base is the merge base, unless there is a --head", () =>
  withProject(async ({ repo, values }) => {
    git(repo, "checkout", "-qb", "work");
    commit(repo, {});
    git(repo, "checkout", "-q", "main");
    commit(repo, { "src/ns": "50" });
    git(repo, "checkout", "-q", "work");
    assert.deepEqual(await values(reads("src/ns")), [100, 200]);
    assert.deepEqual(await values(reads("src/ns"), {}, "--head=work"), [50, 200]);
  }));

Deno.test("the user's own file outlasts a command that cleans its folder", () =>
  withTempDir(async (dir) => {
    write(dir, { "target/out.txt": "mine" });
    const line = "rm -r target; mkdir target; echo 'BenchmarkX 9 1 ns/op' >target/out.txt";
    assert.equal((await run(dir, [line, line, "--read=target/out.txt"])).code, 0);
    assert.deepEqual(snapshot(dir), { "target/out.txt": "mine" });
  }));

Deno.test("a second run is kept from the file, which is put back even after SIGKILL", () =>
  withTempDir(async (dir) => {
    const work = join(dir, "it's here"), mark = join(dir, "pid");
    write(work, { "out.txt": "mine" });
    const line =
      `echo theirs >out.txt; echo $$ >${mark}.new; mv ${mark}.new ${mark}; exec sleep 60`;
    const first = spawnCli(["run", line, line, "--read=out.txt"], { allow: ["-A"], cwd: work });
    await until(() => existsSync(mark));
    const second = await run(work, ["true", "true", "--read=./out.txt"]);
    first.kill("SIGKILL");
    await Promise.all([first.stdin.close(), first.output()]);
    assert.equal(second.code, 2);
    assert.match(second.stderr, /another run is reading its results/);
    await until(() => [...Deno.readDirSync(work)].length === 1);
    assert.deepEqual(snapshot(work), { "out.txt": "mine" });
  }));
