import assert from "node:assert/strict";
import { adapt, bundle, crosscheck, explain, seal, verify } from "../../../mod.ts";
import {
  accepted,
  context,
  edit,
  ENCODINGS,
  measured,
  PYTHON,
  refused,
  sha,
} from "../../support/chains.ts";
import { form, withServer } from "../../support/listening.ts";
import { cli, put, python, testWithPython, withTempDir } from "../../support/mod.ts";
import { around, receiptOf, times } from "../../support/tables.ts";

const FILE = times({ café: around(100, 1, 4) }), CRLF = FILE.replaceAll("\n", "\r\n");
const sealed = (file = FILE) => accepted(adapt(file)).text;

Deno.test("adapt() binds the bytes and the text of a tool's file, in any encoding", () => {
  const latin = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
  for (const [name, encode] of Object.entries({ ...ENCODINGS, "Windows-1252": latin })) {
    const source = encode(FILE), text = sealed(source), [envelope] = JSON.parse(text);
    assert.deepEqual([envelope.native_sha256, envelope.native_text, envelope.native_text_sha256], [
      sha(source),
      FILE,
      sha(FILE),
    ], name);
    accepted(verify(text, { source }));
    accepted(verify(accepted(bundle(source, text)).text));
  }
});

Deno.test("sealed files give the rows of the unsealed ones, without the warning", () => {
  const files = [FILE, times({ café: around(120, 1) })], chains = files.map((file) => sealed(file));
  assert.deepEqual(receiptOf(chains).pairs, receiptOf(files).pairs);
  assert.deepEqual(explain(crosscheck(chains)).warnings, []);
});

Deno.test("a checkout with other line ends keeps the chain, and the source says what differs", () => {
  const text = sealed();
  assert.equal(
    accepted(verify(text.replaceAll("\n", "\r\n"))).terminal,
    JSON.parse(text)[0].chain_hash,
  );
  refused(verify(text, { source: CRLF }), "only its line ends differ");
  refused(verify(sealed(CRLF), { source: FILE }), "only its line ends differ");
  refused(
    verify(text, { source: ENCODINGS["UTF-16LE with BOM"](FILE) }),
    "only its encoding differs",
  );
  refused(verify(text, { source: edit(CRLF, "101", "102") }), "its content differs");
});

Deno.test("verify() refuses an unsealed file, and a source for a document that seals none", () => {
  refused(verify(FILE), "no hash to verify");
  for (const document of [measured({ x: { y: 1 } }), crosscheck(FILE, FILE).text]) {
    refused(verify(document, { source: FILE }), "no tool's file is sealed");
  }
});

testWithPython("an edited file is refused, even in a resealed envelope", async () => {
  refused(crosscheck(FILE, edit(sealed(), ",101,", ",102,")), "tampered");
  const edits = {
    'e["native_text"] = e["native_text"].replace("101", "102")': "native_text_sha256",
    'e["results"] = []': "results",
    'e["harness"] = "other"': "harness",
  };
  for (const [statement, reason] of Object.entries(edits)) {
    const forged = await python(
      `${PYTHON}e, = json.load(sys.stdin)\n${statement}\nprint(A(reseal([e])))`,
      sealed(),
    );
    refused(verify(forged), reason);
    refused(crosscheck(FILE, forged), reason);
  }
});

Deno.test("a sealed file's chain may gain notes, but no other results", () => {
  const extended = (payload) => accepted(seal(payload, { append: sealed() })).text;
  assert.equal(crosscheck(FILE, extended({ note: "x" })).verdict, "CONSISTENT");
  const results = [{ state: "MEASURED", lane: "x", metrics: { y: 1 } }];
  refused(crosscheck(FILE, extended({ context: context(), results })), "other results too");
});

Deno.test("the command and the server hold a source against a sealed file", () =>
  withTempDir((dir) =>
    withServer({}, async (server) => {
      const { stdout: document } = await cli(["adapt", put(dir, "run.csv", FILE)]);
      for (
        const [source, code, status, said] of [[FILE, 0, 200, /byte for byte/], [
          CRLF,
          5,
          422,
          /only its line ends differ/,
        ]]
      ) {
        const ran = await cli(["verify", "-", "--source", put(dir, "now.csv", source)], {
          stdin: document,
        });
        const got = await server.post("/v1/verify?gate=1", form({ document, source }));
        assert.deepEqual([ran.code, got.status], [code, status]);
        for (const text of [ran.stdout, got.text]) assert.match(text, said);
      }
    })
  ));
