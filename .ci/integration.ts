/** Installs examples/integration outside the checkout, runs its sweep, and checks what it finds. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const EXAMPLE = join(ROOT, "examples/integration");
const WITNESS = '["cos(3*x)*cos(2*x)"]';

const readme = Deno.readTextFileSync(join(EXAMPLE, "README.md"));
const work = Deno.makeTempDirSync({ prefix: "crosscheck-integration-" });

function run(command: string, args: string[], code: number): { stdout: string; stderr: string } {
  const ran = new Deno.Command(command, { args, cwd: work, env: { NO_COLOR: "1" } }).outputSync();
  const text = new TextDecoder(), stdout = text.decode(ran.stdout);
  const stderr = text.decode(ran.stderr);
  assert.equal(ran.code, code, `${command} exited ${ran.code}, not ${code}\n${stdout}${stderr}`);
  return { stdout, stderr };
}

/** Runs the README's command with `corpus`, which must then have gained `added` entries. */
function sweep(corpus: string, origin: string, added: number): void {
  const words = /^deno run -A \S+ (replay .+)$/m.exec(readme.replaceAll("\\\n", ""))![1]!
    .split(/ +/).map((word) => word === "corpus.jsonl" ? corpus : word);
  const args = ["run", "-A", join(ROOT, "cli.ts"), ...words, "--format", "json"];
  const { stdout, stderr } = run(Deno.execPath(), args, 3);
  console.log(stderr.trim());
  assert.ok(stderr.includes(`+${added} this run, 1 in all`), stderr);
  const [headline] = /^DIVERGENT: .+$/m.exec(stderr)!;
  assert.ok(readme.includes(`\n${headline}\n`), `the README does not show: ${headline}`);

  const [{ cases, counts, gaps, witnesses: [witness] }] = JSON.parse(stdout).functions;
  assert.deepEqual([witness.input, witness.origin, witness.rung], [WITNESS, origin, "invariant"]);
  const [nerdamer, algebrite, sympy] = witness.sides;
  assert.deepEqual(witness.supported, [2], "SymPy alone is supported");
  assert.deepEqual([nerdamer.holds, algebrite.outcome.kind, sympy.holds], [false, "refused", true]);
  assert.ok(readme.includes(nerdamer.outcome.value), "the README shows nerdamer's answer");

  // The other cases raise no alarm, and Algebrite's answers to most of them were judged too.
  assert.deepEqual([counts.diverged, counts.invariant], [1, cases - 1]);
  assert.deepEqual(gaps.map(({ side }: { side?: number }) => side), [1], JSON.stringify(gaps));
  assert.ok(gaps[0].cases < cases / 2, JSON.stringify(gaps));
}

try {
  cpSync(EXAMPLE, work, { recursive: true, filter: (path) => basename(path) !== "node_modules" });
  run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], 0);
  sweep("empty.jsonl", "generated", 1);
  sweep("corpus.jsonl", "corpus", 0);
  assert.equal(
    Deno.readTextFileSync(join(work, "corpus.jsonl")),
    Deno.readTextFileSync(join(EXAMPLE, "corpus.jsonl")),
  );
} finally {
  Deno.removeSync(work, { recursive: true });
}
