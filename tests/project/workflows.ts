/**
 * Runs the steps of the action and of the example workflows as a runner would. It needs npm and
 * actionlint, so it is a step of `.ci/run` and not among the README's tests.
 */
import assert from "node:assert/strict";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { keygen, verify } from "../../mod.ts";
import { accepted } from "../support/chains.ts";
import { commit, git, write } from "../support/git.ts";
import { read } from "../support/manual.ts";
import { ROOT, withTempDir } from "../support/mod.ts";

const ACTION = parse(read("action.yml")), OURS = "OWNER/crosscheck@main";
const workflow = (name) => read(`examples/workflows/${name}.yml`);
const text = (bytes) => new TextDecoder().decode(bytes);

/** A job on a new shallow clone of `branch`. `given` has the values of expressions and variables. */
function runJob(origin, branch, { steps }, given) {
  return withTempDir(async (temp) => {
    const cwd = join(temp, "work"), file = (name) => Deno.readTextFileSync(join(temp, name));
    git(temp, "clone", "-q", "--depth=1", `--branch=${branch}`, `file://${origin}`, cwd);
    write(temp, { path: "", summary: "" });
    let log = "";
    const runSteps = async (all, values) => {
      const filled = (value) =>
        `${value}`.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => values[name] ?? "");
      for (const step of all) {
        const [, name, wanted] = /^(\S+) == '(.*)'$/.exec(step.if) ?? [];
        if (name && values[name] !== wanted) continue;
        const inputs = Object.entries(ACTION.inputs).map((
          [key, it],
        ) => [`inputs.${key}`, filled(step.with?.[key] ?? it.default)]);
        const code = step.uses === OURS
          ? await runSteps(ACTION.runs.steps, Object.fromEntries(inputs))
          : step.run
          ? await shell(step, filled)
          : 0;
        if (code !== 0) return code;
      }
      return 0;
    };
    const shell = async ({ run, env = {} }, filled) => {
      const variables = {
        ...{
          RUNNER_TEMP: temp,
          GITHUB_ACTION_PATH: ROOT,
          GITHUB_PATH: join(temp, "path"),
          GITHUB_STEP_SUMMARY: join(temp, "summary"),
        },
        ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, filled(value)])),
        ...{
          PATH: file("path").replaceAll("\n", ":") + Deno.env.get("PATH"),
          BENCH: given.BENCH ?? "",
        },
      };
      const ran = await new Deno.Command("bash", {
        args: ["-eo", "pipefail", "-c", run],
        cwd,
        env: variables,
      }).output();
      log += text(ran.stdout) + text(ran.stderr);
      return ran.code;
    };
    return { code: await runSteps(steps, given), log, summary: file("summary") };
  });
}

Deno.test("the action and the workflows pass actionlint", () =>
  withTempDir(async (cwd) => {
    const names = ["pull-request", "history"];
    // actionlint reads an action's steps only as those of a workflow.
    const inputs = Object.fromEntries(
      Object.keys(ACTION.inputs).map((name) => [name, { type: "string" }]),
    );
    const asWorkflow = {
      on: { workflow_call: { inputs } },
      jobs: { own: { "runs-on": "ubuntu-latest", steps: ACTION.runs.steps } },
    };
    commit(cwd, {
      "action.yml": read("action.yml"),
      ".github/workflows/own.yml": stringify(asWorkflow),
      ...Object.fromEntries(
        names.map((
          name,
        ) => [`.github/workflows/${name}.yml`, workflow(name).replaceAll(OURS, "./")]),
      ),
    });
    const { code, stdout, stderr } = await new Deno.Command("actionlint", { cwd }).output();
    assert.equal(code, 0, text(stdout) + text(stderr));
  }));

Deno.test("the action passes a refactoring, and fails a fault with a summary and an annotation", () =>
  withTempDir(async (origin) => {
    const double = (body) => ({ "sums.py": `def double(n: int) -> int:\n    return ${body}\n` });
    const job = () =>
      runJob(origin, "change", parse(workflow("pull-request")).jobs.check, {
        "github.base_ref": "main",
      });
    commit(origin, double("n + n"));
    git(origin, "checkout", "-qb", "change");
    commit(origin, double("2 * n"));
    const tidy = await job();
    assert.deepEqual(
      [tidy.code, tidy.summary.split("\n")[0]],
      [0, "## crosscheck: PASSED"],
      tidy.log,
    );
    commit(origin, double("n * n"));
    const { code, log, summary } = await job();
    assert.deepEqual([code, /DIVERGENT[^]*double\(1\)/.test(summary)], [3, true], log + summary);
    assert.match(log, /^::error title=crosscheck,file=sums.py,line=2::/m);
  }));

Deno.test("nightly jobs, two of them at once, keep one signed history, which gates a pull request", () =>
  withTempDir(async (origin) => {
    const { nightly, gate } = parse(workflow("history")).jobs,
      { privateKey, publicKey: key } = keygen();
    const job = (steps, ns) =>
      runJob(origin, "main", steps, {
        "secrets.HISTORY_KEY": privateKey,
        "vars.HISTORY_PUBLIC_KEY": key,
        BENCH: `echo BenchmarkX 9 ${ns} ns/op`,
      });
    commit(origin, { "README.md": "" });
    for (
      const { code, log } of [
        await job(nightly, 100),
        ...await Promise.all([job(nightly, 101), job(nightly, 100.5)]),
      ]
    ) assert.equal(code, 0, log);
    const [history, signature, page] = ["history.jsonl", "history.sig.json", "index.html"].map((
      name,
    ) => git(origin, "show", `history:${name}`));
    assert.deepEqual([
      accepted(verify(history, { signature, key })).length,
      page.includes("time in BenchmarkX"),
    ], [3, true]);
    const [same, slower] = await Promise.all([job(gate, 100), job(gate, 150)]);
    assert.deepEqual(
      [same.code, slower.code, /DIVERGENT/.test(slower.summary)],
      [0, 3, true],
      same.log + slower.log,
    );
    git(origin, "checkout", "-q", "history");
    commit(origin, { "history.jsonl": history.replace(/\n.*\n?$/, "\n") });
    git(origin, "checkout", "-q", "main");
    assert.equal((await job(nightly, 100)).code, 5, "a history that was cut is not signed again");
  }));
