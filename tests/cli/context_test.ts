import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { publicAddress } from "../../host/checkout.ts";
import { idInFiles, idInListing } from "../../host/machine.ts";
import { crosscheck, seal } from "../../mod.ts";
import { cli, example, put, python, ROOT, testWithPython, withTempDir } from "../support/mod.ts";

const ALLOW = ["-RWS", "--allow-run"];
const load = (name) => JSON.parse(Deno.readTextFileSync(join(ROOT, "schemas", `${name}.json`)));
const ajv = new Ajv2020({ strict: true, schemas: ["common", "context", "dual-receipt"].map(load) });

function context(cwd, words = "", allow = ALLOW) {
  return cli(["context", ...words.split(" ").filter(Boolean)], { cwd, allow });
}

async function written(cwd, words = "") {
  const ran = await context(cwd, words);
  assert.equal(ran.code, 0, ran.stderr);
  const value = JSON.parse(ran.stdout);
  assert.ok(ajv.validate("context.json", value), ajv.errorsText());
  return { ...ran, value };
}

function git(cwd, words) {
  const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];
  const args = [...settings.flatMap((setting) => ["-c", setting]), ...words.split(" ")];
  const { success, stdout, stderr } = new Deno.Command("git", { args, cwd }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout).trim();
}

function checkout(dir) {
  git(dir, "init -q harness");
  const repository = join(dir, "harness");
  put(repository, "run.py", "");
  git(repository, "add run.py");
  git(repository, "commit -qm start");
  return repository;
}

testWithPython(
  "context hashes .json in canonical form and other files as bytes",
  () =>
    withTempDir(async (dir) => {
      const json = '{ "é": 1.0,\n "a": [2] }';
      put(dir, "a.json", json), put(dir, "b.txt", json.repeat(20_000)), put(dir, "c", "");
      const { value } = await written(dir, "--input a=a.json --input b=b.txt --input __proto__=c");
      const expected = await python(
        `import hashlib, json, sys
text = sys.stdin.read()
for data in json.dumps(json.loads(text), sort_keys=True, separators=(",", ":")), text * 20000, "":
    print(hashlib.sha256(data.encode()).hexdigest())`,
        json,
      );
      assert.deepEqual(Object.values(value.input_hashes), expected.trim().split("\n"));
    }),
);

testWithPython(
  "context keeps the types of parameters and finds runtimes",
  () =>
    withTempDir(async (dir) => {
      const { value, stdout } = await written(
        dir,
        '--param f=2.0 --param i=2 --param s=a=b --param q="2" --param l=[true] ' +
          "--runtime python --runtime deno --runtime cuda=12.4",
      );
      assert.match(stdout, /"f": 2\.0,\s+"i": 2,/);
      assert.deepEqual(value.parameters, { f: 2, i: 2, s: "a=b", q: "2", l: [true] });
      assert.deepEqual(value.runtimes, {
        python: (await python("import platform; print(platform.python_version())")).trim(),
        deno: Deno.version.deno,
        cuda: "12.4",
      });
    }),
);

testWithPython("the identity is stable, and an HMAC of the system's id", async () => {
  const first = await written(ROOT), { identity } = first.value.machine;
  assert.deepEqual((await written(ROOT)).value.machine, first.value.machine);
  assert.match(identity, /^[0-9a-f]{64}$/);
  if (Deno.build.os !== "linux") return;
  const expected = await python(`import hmac, os, socket
paths = filter(os.path.exists, ["/etc/machine-id", "/var/lib/dbus/machine-id"])
ids = [id for id in (open(path).read().strip() for path in paths) if id not in ("", "uninitialized")]
key = (ids or ["hostname:" + socket.gethostname()])[0]
print(hmac.new(key.encode(), b"crosscheck.machine-identity.v1", "sha256").hexdigest())`);
  assert.equal(identity, expected.trim());
});

Deno.test("the system's id is found in files and in synthetic listings", () =>
  withTempDir((dir) => {
    const id = "01234567-89AB-CDEF-0123-456789ABCDEF";
    assert.equal(idInListing(`  "IOPlatformSerialNumber" = "X"\n  "IOPlatformUUID" = "${id}"`), id);
    assert.equal(
      idInListing(`\r\nHKEY_LOCAL_MACHINE\r\n    MachineGuid    REG_SZ    ${id}\r\n`),
      id,
    );
    assert.equal(idInListing("ERROR: Access is denied."), undefined);
    const none = [join(dir, "absent"), put(dir, "a", "\n"), put(dir, "b", "uninitialized\n")];
    assert.equal(idInFiles(none), undefined);
    assert.equal(idInFiles([...none, put(dir, "c", "abc\n")]), "abc");
  }));

Deno.test("context records the commit, and warns of a dirty tree", () =>
  withTempDir(async (dir) => {
    const repository = checkout(dir), commit = git(repository, "rev-parse HEAD");
    git(repository, `remote add origin ${dir}`);
    const clean = await written(dir, "--source harness");
    assert.deepEqual(clean.value.source, { repository: "harness", commit, dirty: false });
    assert.doesNotMatch(clean.stderr, /dirty/);

    git(repository, "remote set-url origin https://me:secret@example.invalid/a/b.git");
    put(repository, "run.py", "changed");
    const dirty = await written(repository), address = "https://example.invalid/a/b.git";
    assert.deepEqual(dirty.value.source, { repository: address, commit, dirty: true });
    assert.match(dirty.stderr, /Warning: the tree is dirty \(run\.py\)/);
  }));

Deno.test("publicAddress() drops credentials and refuses local paths", () => {
  for (
    const [remote, expected] of [
      ["https://token@h.invalid/a.git", "https://h.invalid/a.git"],
      ["https://me:p@s/s@h.invalid/a", "https://h.invalid/a"],
      ["https://h.invalid/a?token=x@y#z", "https://h.invalid/a"],
      ["ssh://git@h.invalid:22/a", "ssh://h.invalid:22/a"],
      ["git@h.invalid:a/b.git", "h.invalid:a/b.git"],
      ...["/srv/a", "../a", "~/a", "./a:b", "file:///a", "C:\\a", "C:/a", "ext::run secret", ""]
        .map((path) => [path, undefined]),
    ]
  ) assert.equal(publicAddress(remote), expected, remote);
});

Deno.test("without a commit, context warns and omits source, and the result compares", () =>
  withTempDir(async (dir) => {
    const { value, stderr } = await written(dir);
    assert.ok(!("source" in value));
    assert.match(stderr, /Warning: the context has no source/);
    const results = [{ state: "MEASURED", lane: "x", metrics: { m: 1 } }];
    const [a, b] = ["a", "b"].map((harness) => seal({ harness, context: value, results }).text);
    const receipt = JSON.parse(crosscheck(a, b).text);
    assert.deepEqual([receipt.verdict, receipt.sources.a], ["CONSISTENT", [null]]);
    assert.ok(ajv.validate("dual-receipt.json", receipt), ajv.errorsText());

    git(dir, "init -q");
    assert.match((await written(dir)).stderr, /no commit yet/);
  }));

testWithPython(
  "--retrieval writes a context that the HTTP adapter takes",
  () =>
    withTempDir(async (dir) => {
      const inputs = JSON.parse(example("http-inputs"));
      const flags = Object.keys(inputs).map((name) => {
        put(dir, `${name}.json`, JSON.stringify(inputs[name]));
        return `--input ${name}=${name}.json`;
      }).join(" ") + " --retrieval --dataset synthetic --model bm25-k1=1.5-b=0.75" +
        " --param k1=1.5 --param b=0.75 --param top_k=10";
      assert.match((await context(dir, flags)).stderr, /error: --retrieval needs a commit/);
      checkout(dir);
      assert.equal((await context(dir, `${flags} --source harness --out c.json`)).code, 0);
      const value = JSON.parse(Deno.readTextFileSync(join(dir, "c.json")));
      assert.ok(!("schema" in value) && ajv.validate("context.json", value), ajv.errorsText());
      put(dir, "run.json", example("http-run")), put(dir, "in.json", example("http-inputs"));
      const ran = await cli("adapt run.json --context c.json --inputs in.json".split(" "), {
        cwd: dir,
      });
      assert.equal(ran.code, 0, ran.stderr);
    }),
);

Deno.test("the schema holds a marked context to its own rules", async () => {
  const { value } = await written(ROOT);
  for (
    const edit of [
      { runtimes: undefined },
      { runtimes: { a: " " } },
      { input_hashes: { a: "ab" } },
      { schema: "other" },
    ]
  ) assert.ok(!ajv.validate("context.json", { ...value, ...edit }), JSON.stringify(edit));
});

Deno.test("context names the cause of each refusal, and writes nothing", () =>
  withTempDir(async (dir) => {
    put(dir, "bad.json", "{"), put(dir, "data", "kept");
    const cases = [
      ["--input a", 2, /--input takes NAME=FILE/],
      ["--input a=absent --out c.json", 2, /absent: no such file/],
      ["--input a=.", 2, /is a folder/],
      ["--input a=bad.json", 5, /INVALID: bad\.json/],
      ["--input a=data --out ./data", 2, /would overwrite an input/],
      ["--param a=1 --param a=2", 2, /--param a is given twice/],
      ["--param a=[1,", 2, /starts like JSON/],
      ["--runtime cuda", 2, /--runtime cuda=VERSION/],
      ["--source absent", 2, /absent: no such file/],
      ["--retrieval --dataset d", 2, /needs --input corpus=FILE.*--model, --param/],
      ["", 2, /Add -S/, ["-R", "--allow-run"]],
      ["", 2, /Add --allow-run/, ["-RS"]],
      ["", 2, /with -R/, ["--allow-read=.", "-S", "--allow-run"]],
    ].slice(0, Deno.build.os === "linux" ? undefined : -1);
    await Promise.all(cases.map(async ([words, code, message, allow]) => {
      const ran = await context(dir, words, allow);
      assert.match(ran.stderr, message);
      assert.deepEqual([ran.code, ran.stdout], [code, ""], words);
    }));
    assert.equal(Deno.readTextFileSync(join(dir, "data")), "kept");
    assert.ok(!existsSync(join(dir, "c.json")));
  }));
