/** Gives each tree its dependencies: its own with `--setup`, or else those of the working tree. */
import { Buffer } from "node:buffer";
import { delimiter, dirname, join, sep } from "node:path";
import { MIB } from "../../../core/limits.ts";
import { CannotRun } from "../../../host/exit.ts";
import { git } from "../../../host/git.ts";
import { run, shell } from "../../../host/process.ts";
import { otherPaths } from "../../../host/trees.ts";
import { OwnCode } from "../../own_code/mod.ts";
import { type Checkout, type ProjectTree, ROLES } from "../request.ts";
import { pythonOf } from "../workers/launch.ts";
import { howItEnded, withLastOutput } from "../workers/limits.ts";
import { INTERPRETER, lend, pythonIn } from "./installed.ts";

/** Makes an empty virtual environment that also sees this interpreter's packages, and prints its own folder for them. */
const LAYER = `import os, site, sys, sysconfig, venv
folder = sys.argv[1]
venv.create(folder, symlinks=os.name != "nt")
own = sysconfig.get_path("purelib", "nt" if os.name == "nt" else "posix_prefix", {"base": folder})
seen = [path for path in sys.path if path.endswith("-packages")]
with open(os.path.join(own, "outer.pth"), "w") as file: file.write("\\n".join(seen))
for name in ("pip", "pip3") if os.name != "nt" else ():
    with open(os.open(os.path.join(folder, "bin", name), os.O_WRONLY | os.O_CREAT, 0o755), "w") as file:
        file.write('#!/bin/sh\\nexec "$(dirname "$0")/python" -m pip "$@"\\n')
print(own)`;

/** The environment in which a command of the user's runs in `tree`. `folder` is made for its files. */
export async function environmentOf(
  { repository, trees, python }: Checkout,
  tree: ProjectTree,
  folder: string,
): Promise<{ env: Record<string, string>; commandOf(line: string): string }> {
  const own = new OwnCode(repository.top, trees, tree), env = await own.environment(folder);
  const interpreter = pythonOf({ python: tree.python ?? python });
  const tools = [tree.cwd, tree.root].map((each) => join(each, "node_modules", ".bin"));
  env.PATH = [...tools, ...interpreter.includes(sep) ? [dirname(interpreter)] : [], env.PATH].join(
    delimiter,
  );
  if (tree.python) env.VIRTUAL_ENV = dirname(dirname(tree.python));
  // `uv run` would point a lent environment at this tree, which is about to be removed.
  else env.UV_NO_SYNC = "1";
  // A program such as pytest may belong to the outer environment, and has to see this side's packages.
  if (tree.packages) env.PYTHONPATH += delimiter + tree.packages;
  return { env, commandOf: (line) => own.command(line) };
}

/** `pip install` in a set-up must neither change the user's environment nor reach the other side. */
async function layerPython(checkout: Checkout, tree: ProjectTree): Promise<void> {
  if (
    await git(checkout.repository, [
      "ls-files",
      "--cached",
      "--others",
      "--exclude-standard",
      "*.py",
    ]) === ""
  ) return;
  const folder = `${tree.root}.venv`, { signal } = checkout.repository;
  const { ending, stdout, stderr } = await run([pythonOf(checkout), "-c", LAYER, folder], {
    cwd: dirname(folder),
    signal,
  });
  signal?.throwIfAborted();
  if (ending.kind === "not found") return;
  if (ending.kind !== "exited" || ending.code !== 0) {
    throw new CannotRun(
      withLastOutput("cannot make a virtual environment for --setup", `${Buffer.from(stderr)}`),
    );
  }
  Object.assign(tree, {
    python: join(folder, INTERPRETER),
    packages: `${Buffer.from(stdout)}`.trim(),
  });
}

/** It runs as it is, with no guard and with all of the user's environment, which may name a registry. */
async function setUp(checkout: Checkout, side: number, command: string): Promise<void> {
  const tree = checkout.trees[side]!, { signal, prefix } = checkout.repository;
  await layerPython(checkout, tree);
  const { env, commandOf } = await environmentOf(checkout, tree, `${tree.root}.setup`);
  const options = { cwd: tree.cwd, env, signal, tail: { stdout: MIB, stderr: MIB } };
  const { ending, stdout, stderr } = await run(shell(commandOf(command)), options);
  signal?.throwIfAborted();
  if (ending.kind !== "exited" || ending.code !== 0) {
    const output = `${Buffer.from(stdout)}\n${Buffer.from(stderr)}`;
    throw new CannotRun(
      withLastOutput(`--setup ${howItEnded(ending)} at ${ROLES[side]}`, output, command),
    );
  }
  const made = pythonIn(tree.root, prefix);
  if (made) Object.assign(tree, { python: made, packages: undefined });
}

export async function install(checkout: Checkout, setup: string | undefined): Promise<void> {
  const { repository, trees } = checkout, others = await otherPaths(repository);
  for (const [side, { root }] of trees.entries()) {
    if (setup === undefined) lend(repository.top, root, others);
    else await setUp(checkout, side, setup);
  }
}
