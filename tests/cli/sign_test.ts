import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { keygen, sign } from "../../mod.ts";
import { cli, put, ROOT, testNeeding, withTempDir } from "../support/mod.ts";
import { CHAIN, frozen, frozenPath, IN_TOTO, statement } from "../support/signature.ts";

const run = (cwd, args, stdin = "") => cli(args, { cwd, allow: ["-RW"], stdin });
const names = (dir) => [...Deno.readDirSync(dir)].map(({ name }) => name).sort();
const read = (dir, name) => Deno.readTextFileSync(join(dir, name));

async function exits(code, pattern, running) {
  const ran = await running;
  assert.equal(ran.code, code, ran.stdout + ran.stderr);
  assert.match(ran.stdout + ran.stderr, pattern);
  return ran;
}

function shell(cwd, script) {
  const env = { DENO: Deno.execPath(), CLI: join(ROOT, "cli.ts") };
  const ran = new Deno.Command("sh", { args: ["-ec", script], cwd, env }).outputSync();
  assert.equal(ran.code, 0, new TextDecoder().decode(ran.stderr));
  return new TextDecoder().decode(ran.stdout);
}

function hasOpenssl3() {
  try {
    return /^OpenSSL [3-9]/.test(shell(ROOT, "openssl version"));
  } catch {
    return false;
  }
}

const OPENSSL = hasOpenssl3();
const testWithOpenssl = (name, body) =>
  testNeeding("OpenSSL 3", OPENSSL, name, () => withTempDir(body));

Deno.test("keygen writes a private key of mode 0600, and overwrites nothing", () =>
  withTempDir(async (dir) => {
    const { stdout, stderr } = await exits(
      0,
      /Fingerprint [0-9a-f]{64}/,
      run(dir, ["keygen", "a"]),
    );
    const secret = read(dir, "a.pem");
    assert.ok(!(stdout + stderr).includes(secret.split("\n")[1]));
    assert.equal(Deno.statSync(join(dir, "a.pem")).mode & 0o777, 0o600);
    put(dir, "b.pub.pem", "kept");
    Deno.symlinkSync("elsewhere", join(dir, "c.pem"));
    for (const name of ["a", "b", "c"]) {
      await exits(2, /already exists/, run(dir, ["keygen", name]));
    }
    for (const name of ["-", "./", "d.pub", "absent/e"]) {
      await exits(2, /^error: /, run(dir, ["keygen", name]));
    }
    await exits(2, /-RW/, cli(["keygen", "f"], { cwd: dir }));
    assert.deepEqual(names(dir), ["a.pem", "a.pub.pem", "b.pub.pem", "c.pem"]);
    assert.deepEqual([read(dir, "a.pem"), read(dir, "b.pub.pem")], [secret, "kept"]);
  }));

Deno.test("sign gives one signature for a file, a stream and a folder, and spares keys", () =>
  withTempDir(async (dir) => {
    const { privateKey } = keygen(), chain = frozen(CHAIN), { text } = sign(chain, privateKey);
    put(dir, "k.pem", privateKey);
    Deno.mkdirSync(join(dir, "folder"));
    put(dir, "folder/0.json", chain);
    for (
      const [path, key, stdin] of [["-", "k.pem", chain], ["folder", "k.pem"], [
        frozenPath(CHAIN),
        "-",
        privateKey,
      ]]
    ) {
      const ran = await exits(0, /2 receipts/, run(dir, ["sign", path, "--key", key], stdin));
      assert.equal(ran.stdout, text);
    }
    const to = (out) => run(dir, ["sign", "folder", "--key", "-", "--out", out], privateKey);
    await exits(2, /overwrite a private key/, to("k.pem"));
    await exits(2, /inside the folder/, to("folder/sig.json"));
    await exits(2, /needs --key/, run(dir, ["sign", "folder"]));
    await exits(5, /cannot sign/, run(dir, ["sign", "-", "--key", "k.pem", "--out", "s"], "{}"));
    assert.deepEqual([names(dir), read(dir, "k.pem")], [["folder", "k.pem"], privateKey]);
  }));

Deno.test("verify passes a signed chain that is re-indented, but not one cut short", async () => {
  const args = [
    "verify",
    "-",
    "--signature",
    "signature.synthetic.json",
    "--key",
    "signature.synthetic.pub.pem",
  ];
  const verify = (text) => run(frozenPath(""), args, text), chain = frozen(CHAIN);
  const flat = chain.replace(/\n */g, "");
  assert.notEqual(flat, chain);
  await exits(0, /dcc84cf6ed110acce35ff0ca23fd70e3af38122680fa02770977122add0929cd/, verify(flat));
  await exits(
    5,
    /cut short.*for 2 receipts/,
    verify(chain.slice(0, chain.indexOf("\n  },")) + "}]"),
  );
});

testWithOpenssl(
  "the commands in docs/reference/trust.md run, and OpenSSL verifies our signature",
  (dir) => {
    cpSync(join(ROOT, "examples"), join(dir, "examples"), { recursive: true });
    const script = [...read(ROOT, "docs/reference/trust.md").matchAll(/^```sh\n(.*?)^```$/gms)]
      .map(([, block]) => block).join("").replace(
        /deno run (-\w+) cli\.ts/g,
        '"$DENO" run $1 "$CLI"',
      );
    const printed = shell(dir, script),
      { fingerprint } = JSON.parse(read(dir, "a.sig.json")).signatures[0];
    assert.match(printed, /Signature Verified Successfully/);
    assert.ok(printed.includes(`(stdin)= ${fingerprint}`), printed);
    assert.equal(shell(dir, "openssl pkey -in lab.pem -pubout"), read(dir, "lab.pub.pem"));
  },
);

testWithOpenssl("we sign and verify with OpenSSL's key, and verify its signature", async (dir) => {
  const body = JSON.stringify(statement(), null, 1), chain = frozenPath(CHAIN);
  put(dir, "signed.bin", `DSSEv1 28 ${IN_TOTO} ${body.length} ${body}`);
  const sig = shell(
    dir,
    `openssl genpkey -algorithm ed25519 -out k.pem
     openssl pkey -in k.pem -pubout -out k.pub.pem
     openssl pkey -in k.pem -aes256 -passout pass:test -out locked.pem
     openssl genpkey -algorithm rsa -pkeyopt rsa_keygen_bits:1024 -out rsa.pem
     openssl pkeyutl -sign -inkey k.pem -rawin -in signed.bin | openssl base64 -A`,
  ).trim();
  put(
    dir,
    "theirs",
    JSON.stringify({ payload: btoa(body), payloadType: IN_TOTO, signatures: [{ sig }] }),
  );
  const [fingerprint] = /[0-9a-f]{64}/
    .exec(shell(dir, "openssl pkey -in k.pem -pubout -outform DER | openssl dgst -sha256"));
  const named = new RegExp(fingerprint);
  await exits(0, named, run(dir, ["sign", chain, "--key", "k.pem", "--out", "ours"]));
  for (const file of ["ours", "theirs"]) {
    await exits(0, named, run(dir, ["verify", chain, "--signature", file, "--key", "k.pub.pem"]));
  }
  assert.match(sign(frozen(CHAIN), read(dir, "locked.pem")).reason, /is encrypted/);
  assert.match(sign(frozen(CHAIN), read(dir, "rsa.pem")).reason, /type rsa, not Ed25519/);
});
