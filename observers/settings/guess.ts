/** Guesses a project's settings from its files. It runs none of the project's code. */
import { existsSync } from "node:fs";
import { commitOf, git, orElse, type Repository } from "../../host/git.ts";
import { testCommandOf } from "../behaviour/tests/command.ts";
import type { ProjectSettings } from "./file.ts";

/** By a file that shows how the dependencies are installed. */
const INSTALLERS = {
  javascript: {
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install",
    "package-lock.json": "npm ci",
    "package.json": "npm install",
  },
  python: {
    "uv.lock": "uv sync",
    "poetry.lock": "poetry install",
    "requirements.txt": "pip install -r requirements.txt",
    "pyproject.toml": "pip install -e .",
  },
};

/** A sign in the source, the files that it would be in, and the benchmark that it suggests. */
const BENCHMARKS: [string, string, ProjectSettings["benchmark"]][] = [
  ["^func Benchmark", "*_test.go", {
    command: "go test -run=^$ -bench=. -benchtime=20ms ./...",
    read: "stdout",
  }],
  ["Deno\\.bench\\(", "*.[jt]s", { command: "deno bench --json", read: "stdout" }],
  ["^ *def test.*[(, ]benchmark[,):]", "*.py", {
    command:
      "python3 -m pytest --benchmark-only --benchmark-max-time=0.05 --benchmark-json=bench.json",
    read: "bench.json",
  }],
  ["import.*[{ ,]bench[ ,}].*vitest", "*.[jt]s", {
    command: "npx vitest bench --run --outputJson=bench.json",
    read: "bench.json",
  }],
];

/** The branch that changes are merged into: the remote's default one, or else a usual name, or else the only one. */
export async function guessBase(repository: Repository): Promise<string | undefined> {
  const remote = (await git(repository, ["symbolic-ref", "--short", "refs/remotes/origin/HEAD"])
    .catch(orElse(undefined)))?.replace(/^origin\//, "");
  const branches =
    (await git(repository, ["for-each-ref", "--format=%(refname:short)", "refs/heads"])).split("\n")
      .filter(Boolean);
  // A clone of one branch has only the change itself, and would be compared with that.
  const only = branches.length === 1 && !await git(repository, ["remote"]) ? branches : [];
  for (const name of [remote ?? [], "main", "master", "trunk", "develop", only].flat()) {
    if (await branchOrRemote(repository, name).then(Boolean, orElse(false))) return name;
  }
}

/** `name`, or its remote's copy where only that is there, as in CI. */
export async function branchOrRemote(repository: Repository, name: string): Promise<string> {
  const has = (revision: string): Promise<boolean> =>
    commitOf(repository, revision).then(Boolean, orElse(false));
  if (!await has(name) && await has(`origin/${name}`)) return `origin/${name}`;
  await commitOf(repository, name);
  return name;
}

async function benchmarkIn(repository: Repository): Promise<ProjectSettings["benchmark"]> {
  for (const [sign, files, benchmark] of BENCHMARKS) {
    if (
      await git({ ...repository, top: "." }, ["grep", "-lE", sign, "--", files], { accepts: 1 })
    ) return benchmark;
  }
}

/** The settings for the current folder, and a line on each, set or not. */
export async function guessSettings(
  repository: Repository,
): Promise<{ settings: ProjectSettings; said: string[] }> {
  const filesOf = async (pattern: string): Promise<number> =>
    (await git({ ...repository, top: "." }, ["ls-files", "--", pattern])).split("\n").length;
  const isPython = await filesOf("*.py") > await filesOf("*.[jt]s");
  const base = await guessBase(repository), tests = testCommandOf(".", isPython);
  const installer = Object.entries(INSTALLERS[isPython ? "python" : "javascript"]).find(([file]) =>
    existsSync(file)
  )?.[1];
  const benchmark = await benchmarkIn(repository);
  const said = [
    base
      ? `base: ${base}, a guess at the branch that changes are merged into.`
      : "base: not set, as no branch has a usual name. Set it to the one that changes are merged into.",
    tests
      ? `tests: ${tests}, a guess from the project's files.`
      : "tests: none found, so a changed line passes only if a replayed call runs it.",
    `setup: not set, so both sides use the packages that are installed here.${
      installer ? ` To check upgrades of those too, set it to ${JSON.stringify(installer)}.` : ""
    }`,
    // A suite that takes minutes would fail every check for want of rounds.
    `benchmark: not set, so speed is not checked.${
      benchmark
        ? ` If this takes a few seconds at most, set it to ${JSON.stringify(benchmark)}.`
        : ""
    }`,
    "reviewer: not set, so nothing is sent to a model.",
  ];
  return { settings: { base, tests }, said };
}
