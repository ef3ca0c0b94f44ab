import assert from "node:assert/strict";
import { join } from "node:path";
import { writeWhole } from "../../host/atomic.ts";
import { updateFile } from "../../host/locked_update.ts";
import { put, testNeeding, utf8, withTempDir } from "../support/mod.ts";

const ATOMIC = new URL("../../host/atomic.ts", import.meta.url).href;
const read = Deno.readTextFileSync;
const names = (dir) => [...Deno.readDirSync(dir)].map(({ name }) => name).sort();
const test = (name, body) =>
  testNeeding("a Unix", Deno.build.os !== "windows", name, () => withTempDir(body));

/** Runs a shell script in which `write` puts `size` bytes at `path`, and prints any error. */
function shell(dir, script, path, { size = 3, options = {}, allow = "-RW", first = "" } = {}) {
  const program = `import { writeWhole } from "${ATOMIC}"; ${first};
    try { writeWhole("${path}", new Uint8Array(${size}).fill(120), ${JSON.stringify(options)}) }
    catch (error) { console.log(error.message) }`;
  const write = `write() { echo "$PROGRAM" | "$DENO" run --no-prompt --no-config ${allow} -; }`;
  const { stdout, stderr } = new Deno.Command("sh", {
    args: ["-c", `${write}; ${script}`],
    cwd: dir,
    env: { PROGRAM: program, DENO: Deno.execPath() },
  }).outputSync();
  return new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
}

const UNPRIVILEGED = `if (process.getuid() === 0) process.seteuid(65534)`;

test("a file is replaced, and keeps its mode", (dir) => {
  const path = join(dir, "n".repeat(255));
  writeWhole(path, utf8("a long one"), { mode: 0o600 });
  assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
  Deno.chmodSync(path, 0o764);
  writeWhole(path, utf8("short"), { mode: 0o600 });
  assert.deepEqual([read(path), Deno.statSync(path).mode & 0o777], ["short", 0o764]);
  assert.equal(names(dir).length, 1);
  assert.throws(() => writeWhole(dir, utf8("x")), /it is a folder/);
  assert.throws(() => writeWhole(`${dir}/no/a`, utf8("x")), /no\/a: no such file or folder/);
});

test("a link stays and its target is written, unless the file must be new", async (dir) => {
  const append = (path, bytes) => updateFile(path, () => bytes);
  for (const [name, write] of Object.entries({ writeWhole, append })) {
    const link = join(dir, `${name}-link`);
    Deno.symlinkSync(name, link);
    assert.throws(() => writeWhole(link, utf8("x"), { createNew: true }), /already exists/);
    assert.ok(!names(dir).includes(name));
    for (const text of ["made", "replaced"]) {
      await write(link, utf8(text));
      assert.deepEqual([Deno.readLinkSync(link), read(join(dir, name))], [name, text]);
    }
  }
  Deno.symlinkSync("loop", join(dir, "loop"));
  assert.throws(() => writeWhole(join(dir, "loop"), utf8("x")), /symbolic links/);
  assert.equal(names(dir).length, 5);
});

test("a write that runs out of room leaves the earlier file, or none", (dir) => {
  const full = "trap '' XFSZ; ulimit -f 20000; write", size = 30e6;
  put(dir, "old", "earlier");
  for (const allow of ["-RW", "--allow-write=old,new"]) {
    for (const [path, options] of [["old", {}], ["new", {}], ["new", { createNew: true }]]) {
      assert.match(shell(dir, full, path, { size, options, allow }), /^cannot write .*too large/);
      assert.deepEqual([names(dir), read(join(dir, "old"))], [["old"], "earlier"]);
    }
  }
});

test("a writer that is killed halfway leaves the earlier file", (dir) => {
  put(dir, "old", "earlier");
  const first = `Deno.FsFile.prototype.syncSync = () => Deno.kill(Deno.pid, "SIGKILL")`;
  shell(dir, "write; true", "old", { first, allow: "-A" });
  assert.equal(read(join(dir, "old")), "earlier");
});

test("devices, pipes and standard output are written, not replaced", (dir) => {
  assert.equal(shell(dir, "write; test -c /dev/null || echo gone", "/dev/null"), "");
  assert.equal(shell(dir, "mkfifo p; cat p & write; wait; test -p p && echo", "p"), "xxx\n");
  const allow = "-A";
  assert.equal(shell(dir, "write | cat", "/dev/stdout", { allow }), "xxx");
  assert.equal(shell(dir, "{ write; echo y; } >> f; cat f", "/dev/stdout", { allow }), "xxxy\n");
});

test("a file is written in place where no draft can take its name", (dir) => {
  const path = put(dir, "a", "earlier");
  assert.equal(shell(dir, "write; cat a", "a", { allow: "-R --allow-write=a" }), "xxx");
  const first = `Deno.linkSync = () => { throw new Error("no hard links") }`;
  assert.equal(shell(dir, "write; cat b", "b", { first, options: { createNew: true } }), "xxx");
  Deno.chmodSync(path, 0o666);
  const closed = "chmod 555 .; write; chmod 700 .; cat a";
  assert.equal(shell(dir, closed, "a", { size: 5, first: UNPRIVILEGED, allow: "-A" }), "xxxxx");
  assert.deepEqual(names(dir), ["a", "b"]);
});

test("a read-only file is refused", (dir) => {
  put(dir, "a", "earlier");
  assert.equal(
    shell(dir, "chmod 777 .; chmod 444 a; write; cat a", "a", { first: UNPRIVILEGED, allow: "-A" }),
    "cannot write a: permission denied\nearlier",
  );
});
