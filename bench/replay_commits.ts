/**
 * Replays public commits with known answers, with their tests, under `--gate regression`.
 *
 *     deno run -A bench/replay_commits.ts LIST FOLDER [PATTERN] [--withheld] [--itself]
 *
 * LIST is JSON Lines of `repo`, `commit` and whether behaviour `differs`. FOLDER holds a clone of each
 * repository under its own name, with its dependencies installed, and `commands.json`, which gives
 * for each name the arguments to add. In those, `{tests}` stands for the row's `tests`, or else the
 * folders that the commit changes. PATTERN picks rows by `name commit`. With `--withheld`, head is the
 * parent with only the commit's source, and none of its tests or docs. With `--itself`, the nearest
 * functions are then replayed with the parent on both sides.
 */
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { parse } from "../core/json/encoding.ts";
import type { ReplayReceipt } from "../core/replay/receipt.ts";
import { shellWord } from "../core/shell.ts";
import { git } from "../host/git.ts";
import { run, shell } from "../host/process.ts";
import { roleOf } from "../observers/behaviour/project/changes/roles.ts";
import { CLI, figure, heading, inFolder, row } from "./measure.ts";
import { reproduced } from "./replay_witness.ts";

interface Commit {
  repo: string;
  commit: string;
  differs: boolean;
  tests?: string;
}

const NEAREST = 2;
const { values: { withheld, itself }, positionals } = parseArgs({
  allowPositionals: true,
  options: { withheld: { type: "boolean" }, itself: { type: "boolean" } },
});
const [list, folder, pattern = ""] = positionals as [string, string, string?];
const commands: Record<string, string[]> = JSON.parse(
  Deno.readTextFileSync(join(folder, "commands.json")),
);
const commits: Commit[] = Deno.readTextFileSync(list).trim().split("\n").map((line) =>
  JSON.parse(line)
);

/** What the verdict rests on: the functions that diverged, and the tests and lines that are not in order. */
function grounds({ functions, change, unchecked }: ReplayReceipt): string {
  const statuses = [
    ...functions.filter(({ passed }) => !passed).map(({ status }) => `function ${status}`),
    ...(change!.tests?.tests ?? []).filter(({ status }) => status !== "passes").map(({ status }) =>
      `test ${status}`
    ),
    ...change!.lines.filter(({ status }) => status !== "checked").map(({ status }) =>
      `line ${status}`
    ),
    ...unchecked.map(({ subject }) => `${subject} unchecked`),
  ];
  return [...Map.groupBy(statuses, (status) => status)].map(([status, all]) =>
    `${all.length} ${status}`
  ).join(", ");
}

/** A file's folder, or where that is the whole source, the start of its name. */
function nearOf(path: string): string {
  return dirname(path).includes("/") ? `${dirname(path)}/` : path.replace(/\..*/, ".");
}

/** A new commit that has only the source of `commit`, on top of its parent. */
function sourceOf(top: string, commit: string, changed: string[]): Promise<string> {
  return inFolder(async (scratch) => {
    const paths = changed.filter((path) => roleOf(path).role === "source").map(shellWord).join(" ");
    const script =
      `git read-tree ${commit}^ && git diff ${commit}^ ${commit} -- ${paths} | git apply --cached &&
      git -c user.name=a -c user.email=a commit-tree $(git write-tree) -p ${commit}^ -m a`;
    const { stdout } = await run(shell(script), {
      cwd: top,
      env: { GIT_INDEX_FILE: join(scratch, "index") },
    });
    return new TextDecoder().decode(stdout).trim();
  });
}

heading(
  "Commit",
  "Differs",
  "Verdict",
  "Exit",
  "Time",
  "Witnesses that reproduce",
  "Itself",
  "Grounds",
);
for (const { repo, commit, differs, tests } of commits) {
  const name = repo.split("/")[1]!,
    top = join(folder, name),
    label = `${name} ${commit.slice(0, 7)}`;
  if (!new RegExp(pattern).test(label)) continue;
  const changed = (await git({ top }, ["diff", "--name-only", `${commit}^`, commit])).split("\n");
  const near = tests ?? [...new Set(changed.map(nearOf))].join(" ");
  const head = withheld ? await sourceOf(top, commit, changed) : commit;
  const replay = async (other: string, ...names: string[]) => {
    const ended = await run([
      ...[
        Deno.execPath(),
        "run",
        "-A",
        CLI,
        "replay",
        "--gate=regression",
        "--format=json",
      ] as const,
      ...[`--base=${commit}^`, `--head=${other}`, ...names],
      ...commands[name]!.map((word) => word.replace("{tests}", near)),
    ], { cwd: top });
    if (ended.stdout.length > 0) return { ...ended, receipt: parse(ended.stdout) as ReplayReceipt };
    throw new Error(`${label}: ${new TextDecoder().decode(ended.stderr)}`);
  };
  const { ending, stdout, elapsedMs, receipt } = await replay(head);
  Deno.writeFileSync(join(folder, `${label.replace(" ", "-")}.json`), stdout);
  const nearest = receipt.functions.filter(({ cases }) => cases > 0).slice(0, NEAREST);
  const own = itself && nearest.length > 0 &&
    await replay(`${commit}^`, ...nearest.map((it) => it.name));
  const python = commands[name]!.find((it) => it.startsWith("--python="))?.split("=")[1];
  const real = await reproduced(top, [`${commit}^`, head], receipt, python);
  const code = "code" in ending ? ending.code : ending.kind;
  row(
    label,
    `${differs}`,
    receipt.verdict,
    code,
    figure(elapsedMs / 1000, "s"),
    real,
    own ? own.receipt.verdict : "",
    grounds(receipt),
  );
}
