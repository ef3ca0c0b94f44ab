import assert from "node:assert/strict";
import { fileText } from "../../../core/json/writer.ts";
import { ingestReview, reviewPrompt, verify } from "../../../mod.ts";
import { changed, DIFF, PACK, pack, reply } from "../../support/review.ts";

const paths = (files) => files.map(({ path }) => path);

Deno.test("the budget takes whole files: focus first, then changes, context and generated files", () => {
  const files = [
    changed("yarn.lock"),
    changed("big.py", DIFF.repeat(9)),
    changed("a.py"),
    changed("Auth.py"),
  ];
  const context = [{ path: "notes.md", text: DIFF }];
  const packed = (room) => {
    const made = pack({ files, context, focus: ["auth"], budget: room * DIFF.length });
    assert.equal(made.files.length + made.context.length + made.omitted.length, 5);
    return paths([...made.files, ...made.context]);
  };
  assert.deepEqual(packed(1), ["Auth.py"]);
  assert.deepEqual(packed(2), ["a.py", "Auth.py"]);
  assert.deepEqual(packed(3), ["a.py", "Auth.py", "notes.md"]);
  assert.deepEqual(packed(4), ["yarn.lock", "a.py", "Auth.py", "notes.md"]);
});

Deno.test("a file for secrets is left out and named", () => {
  const ordinary = [
    ".env.example",
    "src/secrets.py",
    "key.ts",
    "docs/environment.md",
    ".github/workflows/secrets.yml",
  ].map((it) => changed(it));
  ordinary.push(changed("style.css", "+.task-list-item-checkbox-with-a-long-name {}\n"));
  const secret = [
    ...[".env", "app/.env.local", "tls/server.pem", "id_ed25519", "secrets.yaml"].map((it) =>
      changed(it)
    ),
    { ...changed("settings"), status: "renamed", from: ".env" },
  ];
  const made = pack({ files: [...ordinary, ...secret] });
  assert.deepEqual(made.files, ordinary);
  assert.deepEqual(made.omitted, secret.map(({ path }) => ({ path, reason: "secret" })));
});

Deno.test("the prompt numbers the lines, and fences every part of the pack as data", () => {
  const made = pack({ intent: "Use {diff} and $& as they are" }), fence = made.hash.slice(0, 24);
  const { text } = reviewPrompt(fileText(made));
  assert.ok(text.includes("\n      -    return n // 2\n    9 +    return n / 2\n"));
  assert.ok(text.includes(`\nBEGIN DATA ${fence}\n${made.intent}\nEND DATA ${fence}\n`));
  const own = reviewPrompt(fileText(made), { template: "{pack_hash} {other} {focus} {diff}" }).text;
  assert.ok(own.startsWith(`${made.hash} {other} None. BEGIN DATA ${fence}\nFile: src/a.py`));
  assert.match(reviewPrompt(fileText(made), { template: "Review it." }).reason, /no \{diff\}/);
});

Deno.test("a pack that was edited is refused at every step", () => {
  const edited = fileText(PACK).replace("n / 2", "n // 2");
  assert.equal(verify(fileText(PACK)).kind, "review-pack");
  for (const { reason } of [verify(edited), reviewPrompt(edited), ingestReview(reply(), edited)]) {
    assert.match(reason, /hashing the rest/);
  }
});

Deno.test("the pack's hash stands only before the change, so a prompt that lost its start has none", () => {
  const { text } = reviewPrompt(fileText(PACK));
  assert.ok(text.lastIndexOf(PACK.hash) > 0);
  assert.ok(text.lastIndexOf(PACK.hash) < text.indexOf("BEGIN DATA"));
});

Deno.test("a review passes without a picture or a .env, but not without what may be source", () => {
  for (
    const [reason, passing, failing] of [
      ["secret", [".env", "tls/a.pem"], ["auth.py", ".envrc"]],
      ["binary", ["logo.PNG", "a.woff2", "a.p12"], ["a.cs", "run", "lib.so", "a.jar", "notes.txt"]],
      ["untracked", ["notes.txt", "a.png", "node_modules/"], ["n.py", "requirements.txt", "sub/"]],
    ]
  ) {
    for (const path of [...passing, ...failing]) {
      const made = pack({ omitted: [{ path, reason }] });
      const { advisory, passed } = ingestReview(reply([], made), fileText(made));
      const expected = passing.includes(path) ? ["pass_candidate", true] : ["inconclusive", false];
      assert.deepEqual([advisory, passed], expected, path);
    }
  }
});
