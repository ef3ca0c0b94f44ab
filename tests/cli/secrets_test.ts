/** Plants made-up secrets wherever a command can meet one, and looks for them in all that it leaves. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { Random } from "../../observers/behaviour/cases/random.ts";
import { verify } from "../../mod.ts";
import { commit, write } from "../support/git.ts";
import { cli, testWithPython, withTempDir } from "../support/mod.ts";

const SEEDS = [1, 2];
const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/** One trial's secrets, a repository, and a way to run commands that collects what they leave. */
function trial(seed: number, dir: string) {
  const random = new Random(seed, "secrets");
  const planted = [];
  const secret = (length = random.pick([10, 14, 24, 40])) => {
    const letters = Array.from({ length }, () => random.pick([...ALPHABET]));
    planted.push(`${letters.join("")}${random.pick([..."0123456789"])}`);
    return planted.at(-1);
  };
  const shaped = () =>
    random.pick(["ghp_", "hf_", "npm_", "AIza", "sk-ant-", "glpat-"]) + secret(36);
  const name = () => random.pick(["MY_TOKEN", "DB_PASSWORD", "SERVICE_API_KEY", "CLIENT_SECRET"]);
  const variable = name();
  const env = { [variable]: secret() };
  const [repo, out] = ["repo", "out"].map((folder) => `${dir}/${folder}`);
  for (const folder of [repo, out]) Deno.mkdirSync(folder);
  const run = async (code, ...args) => {
    const ran = await cli(args, { allow: ["-A"], cwd: repo, env });
    assert.equal(ran.code, code, ran.stdout + ran.stderr);
    const left = [ran.stdout, ran.stderr, ...textsIn(out)].join("\n");
    for (const each of planted) {
      const at = left.indexOf(each.slice(0, 16));
      assert.equal(
        at,
        -1,
        `seed ${seed}, ${args[0]}: ${left.slice(Math.max(0, at - 80), at + 40)}`,
      );
    }
    return left;
  };
  const kept = ["--bundle", `${out}/bundle.json`, "--out", `${out}/report.md`];
  return { secret, shaped, name, variable, env, repo, out, run, kept };
}

function textsIn(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isFile }) =>
    isFile ? Deno.readTextFileSync(`${folder}/${name}`) : textsIn(`${folder}/${name}`)
  );
}

for (const seed of SEEDS) {
  Deno.test(`review leaves no secret, and shows the code around it (seed ${seed})`, () =>
    withTempDir(async (dir) => {
      const { secret, shaped, name, variable, env, repo, out, run, kept } = trial(seed, dir);
      const edge = (word) => `-----${word} ` + "PRIVATE KEY-----\n";
      const key = edge("BEGIN") + Array.from({ length: 40 }, () => `  ${secret(63)}\n`).join("") +
        edge("END");
      const [far, local, inline] = [secret(), secret(), secret()];
      const files = (n) => ({
        "values.yaml": `key: |\n${key}replicas: ${n}\n`,
        // git quotes the first line in the heading of the hunk.
        "far.py": `PASSWORD = "${far}"\n${"\n".repeat(40)}n = ${n}\n`,
        "a.py": `${name()} = "${secret()}"\nURL = "amqp://app:${secret()}@mq"\nf("${shaped()}")\n` +
          `g("${env[variable]}", "${local}", ${n})\n`,
        ".env": `${name()}=${local}\nOTHER=${secret()}\n`,
      });
      commit(repo, files(1));
      commit(repo, files(2));
      write(dir, { "task.md": `Use ${shaped()}.`, "notes.ini": `password = ${secret()}` });
      const change = [
        "--diff",
        "HEAD~1",
        "--task",
        `${dir}/task.md`,
        "--context",
        `${dir}/notes.ini`,
        "--intent",
        `Drop ${env[variable]}`,
      ];
      await run(0, "review", "pack", ...change, "--out", `${out}/pack.json`);
      const prompt = await run(0, "review", "prompt", `${out}/pack.json`);
      assert.match(prompt, /\n +44 \+replicas: 2\n/);
      assert.match(prompt, /\n +4 \+g\("\[masked:\d+\]", "\[masked:\d+\]", 2\)\n/);
      const said = `echo "$${variable} ${inline} ${shaped()}"`;
      const reviewer = `cat >${out}/sent; PASSWORD=${inline}; ${said}; ${said} >&2; exit 1`;
      await run(4, "review", ...change, "--reviewer", reviewer, ...kept);
      write(dir, { reply: `${env[variable]} ${shaped()}` });
      await run(4, "review", "ingest", `${dir}/reply`, "--pack", `${out}/pack.json`, ...kept);
    }));

  testWithPython(
    `replay leaves no secret, and still tells one from another (seed ${seed})`,
    () =>
      withTempDir(async (dir) => {
        const { secret, shaped, name, variable, env, repo, out, run, kept } = trial(seed, dir);
        const [first, second, local, inline, issued] = [
          secret(),
          secret(),
          secret(),
          secret(),
          shaped(),
        ];
        const code = (password, n) =>
          `PASSWORD = "${password}"\n` +
          `LOCAL = open("${repo}/.env").read().split("=")[1]\n` +
          `def f(n: int):\n    print(LOCAL)\n    return [PASSWORD, PASSWORD.encode(), ${n}]\n` +
          `def g(n: int):\n    return {"token": "${issued}", "n": ${n}}\n`;
        commit(repo, { "m.py": code(first, "n"), ".gitignore": ".env\n" });
        write(repo, { "m.py": code(first, "n + 0"), ".env": `${name()}=${local}` });
        const replay = [
          "replay",
          "--base",
          "HEAD",
          "--sweep",
          "5",
          "--record",
          `${out}/sides`,
          ...kept,
        ];
        const corpus = ["--corpus", `${out}/corpus.jsonl`];
        await run(0, ...replay, ...corpus);
        const left = await run(0, ...replay, ...corpus);
        assert.match(left, /"expected":\{"kind":"returned","value":\{"n":-?\d+,"token":"\[masked/);
        assert.ok(!left.includes(Buffer.from(first).toString("hex")));
        write(repo, { "m.py": code(second, "n") });
        const tests = `${name()}=${inline} sh -c 'echo ${inline} ${
          env[variable]
        } ${shaped()}; exit 1'`;
        await run(3, ...replay, ...corpus, "--tests", tests);
        assert.equal(verify(Deno.readTextFileSync(`${out}/bundle.json`)).valid, true);
        const side = (value) => `filter:API_KEY=${value} sh -c 'echo $API_KEY'`;
        await run(0, "replay", side(inline), `${side(inline)} `, "--sweep", "2", ...kept);
        await run(3, "replay", side(inline), side(second), "--sweep", "2", ...kept, ...corpus);
        write(repo, { "m.py": `raise ValueError("${issued} ${env[variable]}")\n` });
        await run(3, ...replay);
      }),
  );

  Deno.test(`run leaves no secret (seed ${seed})`, () =>
    withTempDir(async (dir) => {
      const { secret, shaped, name, variable, repo, out, run, kept } = trial(seed, dir);
      const inline = secret();
      write(repo, { "b.sh": `echo name,time_ms; echo x,1; echo "y,$${variable} $2 ${shaped()}"` });
      const command = `${name()}=${secret()} sh b.sh --token ${inline}`;
      const words = ["--rounds", "10", "--record", `${out}/sides`, ...kept];
      assert.match(
        await run(4, "run", command, command, "--read", "stdout", ...words),
        /\[masked:/,
      );
    }));
}
