import assert from "node:assert/strict";
import { join } from "node:path";
import { cli, example, examplePath, put, ROOT, testNeeding, withTempDir } from "../support/mod.ts";

const [A, B] = ["a", "b"].map(examplePath);

Deno.test("two paths are compared with no command, or with compare", () =>
  withTempDir(async (cwd) => {
    put(cwd, "before", example("a"));
    const { stdout } = await cli(["crosscheck", A, B, "--format", "json"]);
    for (const words of [[A, B], ["compare", A, B], ["before", B], ["--tol", "0.01", A, B]]) {
      assert.equal((await cli([...words, "--format", "json"], { cwd })).stdout, stdout);
    }
    const { code, stderr } = await cli(["verfy", A]);
    assert.deepEqual([code, /unknown command verfy/.test(stderr)], [2, true]);
  }));

Deno.test("a bad option value is named by its flag, and its exit code stays", async () => {
  for (
    const [flag, value] of [["--tol", "abc"], ["--policy", "LICENSE"], ["--context-b", "LICENSE"]]
  ) {
    const { code, stdout } = await cli([A, B, flag, value]);
    assert.deepEqual([code, stdout.split(": ")[1]], [5, flag]);
  }
});

Deno.test("outside the checkout, a command in a report gives the path to the entry point", () =>
  withTempDir(async (cwd) => {
    const { stdout } = await cli([A, B, "--format", "markdown"], { cwd });
    assert.ok(stdout.includes(`deno run -R ${join(ROOT, "cli.ts")} crosscheck `), stdout);
  }));

testNeeding(
  "sh",
  Deno.build.os === "linux",
  "installed, help and advice use the launcher's name",
  () =>
    withTempDir((root) => {
      const run = (program, ...args) => {
        const env = { PATH: `${join(Deno.execPath(), "..")}:${Deno.env.get("PATH")}` };
        const { stdout, stderr } = new Deno.Command(program, { args, env, cwd: root }).outputSync();
        return new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
      };
      run(
        Deno.execPath(),
        "install",
        "-g",
        "-A",
        "--root",
        root,
        "--name",
        "xc",
        join(ROOT, "cli.ts"),
      );
      const xc = (...args) => run(join(root, "bin", "xc"), ...args);
      for (
        const [words, expected] of [
          [["--help"], /Usage: xc COMMAND/],
          [["replay", "--help"], /^ +xc replay /m],
          [["lean", "target", "--help"], /^Usage: xc lean target PROJECT /m],
          [["verfy", A], /See: xc --help$/m],
          [[A], /See: xc compare --help$/m],
          [["crosscheck", A], /See: xc compare --help$/m],
          [["context", "--nope"], /See: xc context --help$/m],
          [["run", "true"], /See: xc run --help$/m],
          [["replay"], /See: xc replay --help$/m],
          [["review"], /See: xc review --help$/m],
          [[A, B, "--format", "markdown"], /^xc compare /m],
          [["adapt", examplePath("http-run")], /run: xc adapt /],
        ]
      ) {
        const printed = xc(...words);
        assert.match(printed, expected);
        assert.doesNotMatch(printed, /cli\.ts|needs -[AR]/);
      }
    }),
);

Deno.test("the command that recomputes names the policy's own file", async () => {
  const words = [A, B, "--policy", "examples/policy.json", "--format", "markdown"];
  assert.match((await cli(words)).stdout, / --policy examples\/policy\.json\n/);
});
