import assert from "node:assert/strict";
import { bundle, keygen, sign, verify, verifyFolder } from "../../mod.ts";
import { accepted, chain, edit, KINDS, refused } from "../support/chains.ts";
import { example } from "../support/mod.ts";

const linesOf = (values, kind) => chain(values.map(String), kind).lines;
const textOf = (values, kind) => linesOf(values, kind).join("\n");

for (const kind of KINDS) {
  Deno.test(`an extended ${kind} chain is told from one that was rewritten or cut`, () => {
    const { terminal } = verify(textOf([1, 2], kind)),
      check = (values) => verify(textOf(values, kind), { extends: terminal });
    const grown = accepted(check([1, 2, 3, 4, 5]));
    assert.deepEqual([grown.extends, grown.pinned], [{ terminal, length: 2, added: 3 }, false]);
    assert.equal(accepted(check([1, 2])).pinned, true);
    for (const values of [[1], [0, 2, 3]]) refused(check(values), /does not extend/);
    refused(verify(textOf([1, 2, 3], kind), { expect: terminal }), /not the expected/);
  });
}

Deno.test("an older signature vouches for the chain's start, and for no more", () => {
  const { privateKey, publicKey: key, fingerprint } = keygen(),
    old = sign(textOf([1, 2]), privateKey);
  for (
    const options of [{ extends: old.text, key }, { extends: old.hash, signature: old.text, key }]
  ) {
    const grown = accepted(verify(textOf([1, 2, 3]), options));
    assert.deepEqual([grown.extends.signedBy, grown.signedBy, grown.pinned], [
      fingerprint,
      undefined,
      false,
    ]);
    assert.match(verify(textOf([1]), options).hint, /cut short from 2/);
    refused(verify(textOf([1, 2, 3]), { ...options, key: keygen().publicKey }), /another key/);
  }
  refused(verify(textOf([1, 2]), { extends: old.text }), /with its key/);
  refused(verify(bundle(example("a"), example("b")).text, { extends: old.hash }), /not a chain/);
});

Deno.test("a folder's documents are verified one by one, and a chain in several files as one", () => {
  const [first, second, third] = linesOf([1, 2, 3]);
  const files = {
    "a.json": example("a"),
    "b.json": example("b"),
    "deep/er/bundle.json": bundle(example("a"), example("b")).text,
    "split/9.json": first,
    "split/10.json": second,
    "split/11.json": third,
    "split/package.json": '{"name": "x"}',
    "policy.json": '{"schema": "crosscheck.policy.v1"}',
    "notes.txt": "",
  };
  const { valid, documents, passedOver } = verifyFolder(files);
  assert.deepEqual(
    [valid, documents.map(({ path }) => path), passedOver],
    [true, ["a.json", "b.json", "deep/er/bundle.json", "split/"], [
      "notes.txt",
      "policy.json",
      "split/package.json",
    ]],
  );
  for (
    const [path, text, blamed = path] of [
      ["b.json", edit(example("b"), "0.", "1.")],
      ["b.json", ""],
      ["split/11.json", third.slice(0, 9)],
      ["split/10.json", "{}", "split/"],
      ["new.json", '{"schema": "crosscheck.bundle.v9"}'],
    ]
  ) {
    const audit = verifyFolder({ ...files, [path]: text });
    assert.deepEqual(
      [audit.valid, audit.documents.filter((it) => !it.valid).map((it) => it.path)],
      [false, [blamed]],
    );
  }
  assert.equal(verifyFolder({ "notes.txt": "" }).valid, false);
});
