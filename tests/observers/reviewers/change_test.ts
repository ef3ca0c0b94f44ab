import assert from "node:assert/strict";
import { openRepository } from "../../../host/git.ts";
import { committedChange, uncommittedChange } from "../../../observers/reviewers/change.ts";
import { commit, git, write } from "../../support/git.ts";
import { withTempDir } from "../../support/mod.ts";

Deno.test("every kind of change is read, from any folder and whatever git is set to", () =>
  withTempDir(async (dir) => {
    const base = commit(dir, {
      "gone": "x\n",
      "link": "y\n",
      "old": "same\n",
      "run": "z\n",
      "sub/é b": "1\n\n",
    });
    for (const name of ["gone", "link"]) Deno.removeSync(`${dir}/${name}`);
    Deno.symlinkSync("run", `${dir}/link`);
    Deno.renameSync(`${dir}/old`, `${dir}/new`);
    Deno.chmodSync(`${dir}/run`, 0o755);
    const head = commit(dir, {
      "image": "\0\0",
      "patch": "diff --git a b\nBinary\n",
      "sub/é b": "2\n\n",
    });
    const settings = {
      "color.ui": "always",
      "diff.external": "false",
      "diff.relative": "true",
      "diff.suppressBlankEmpty": "true",
    };
    for (const setting of Object.entries(settings)) git(dir, "config", ...setting);
    const change = await committedChange(await openRepository(`${dir}/sub`), "HEAD~1");
    assert.deepEqual([change.base, change.head], [base, head]);
    assert.deepEqual(change.omitted, [{ path: "image", reason: "binary" }]);
    assert.deepEqual(change.files.map(({ path, status, from }) => [path, status, from]), [
      ["gone", "deleted", undefined],
      ["link", "modified", undefined],
      ["new", "renamed", "old"],
      ["patch", "added", undefined],
      ["run", "modified", undefined],
      ["sub/é b", "modified", undefined],
    ]);
    assert.deepEqual(change.files.slice(3).map(({ diff }) => diff), [
      "@@ -0,0 +1,2 @@\n+diff --git a b\n+Binary\n",
      "old mode 100644\nnew mode 100755\n",
      "@@ -1,2 +1,2 @@\n-1\n+2\n \n",
    ]);
  }));

Deno.test("REV starts where the branches parted, A..B at A, and the index is told from the tree", () =>
  withTempDir(async (dir) => {
    const parted = commit(dir, { a: "1\n", b: "1\n" }), main = commit(dir, { a: "2\n" });
    git(dir, "checkout", "-qb", "work", parted);
    commit(dir, { b: "2\n" });
    const repository = await openRepository(dir);
    const seen = ({ base, files }) => [base, files.map(({ path }) => path)];
    assert.deepEqual(seen(await committedChange(repository, "main")), [parted, ["b"]]);
    assert.deepEqual(seen(await committedChange(repository, "main..work")), [main, ["a", "b"]]);
    write(dir, { a: "3\n", b: "3\n", c: "#!/bin/sh\n", "c.json": "3\n", "c.log": "3\n" });
    git(dir, "add", "a");
    assert.deepEqual(seen(await uncommittedChange(repository, "staged"))[1], ["a"]);
    const unstaged = await uncommittedChange(repository, "unstaged");
    assert.deepEqual([seen(unstaged)[1], unstaged.omitted], [
      ["b", "c"],
      ["c.json", "c.log"].map((path) => ({ path, reason: "untracked" })),
    ]);
    git(dir, "commit", "-qam", "more");
    assert.throws(() => git(dir, "merge", "main"));
    for (const head of ["staged", "unstaged"]) {
      await assert.rejects(uncommittedChange(repository, head), /a has a merge conflict/);
    }
  }));

Deno.test("an attribute cannot hide a text file from the reviewer", () =>
  withTempDir(async (dir) => {
    commit(dir, { "[a].py": "1\r\n", "a.py": "1\n" });
    commit(dir, { ".gitattributes": "* binary\n", "[a].py": "2\r\n", "a.py": "3\n", image: "\0" });
    const { files, omitted } = await committedChange(await openRepository(dir), "HEAD~1");
    assert.deepEqual(omitted, [{ path: "image", reason: "binary" }]);
    assert.equal(files.find(({ path }) => path === "[a].py").diff, "@@ -1 +1 @@\n-1\r\n+2\r\n");
  }));

Deno.test("a NUL does not hide a program, and neither an untracked link nor an earlier pack is read", () =>
  withTempDir(async (dir) => {
    commit(dir, { "a.js": "1\n", "b.js": "1\n" });
    write(dir, {
      "a.js": "'\0'\n",
      "b.js": [..."wide\n"].join("\0"),
      "pack.json": '{"schema": "crosscheck.review-pack.v1"}',
      "node_modules/x/a.js": "1\n",
    });
    Deno.symlinkSync("a.js", `${dir}/link`);
    const { files, omitted } = await uncommittedChange(await openRepository(dir), "unstaged");
    assert.deepEqual(files.map(({ path, diff }) => [path, diff]), [
      ["a.js", "@@ -1 +1 @@\n-1\n+'\0'\n"],
      ["link", "@@ -0,0 +1,1 @@\n+a.js\n"],
    ]);
    assert.deepEqual(omitted.map(({ path }) => path), ["b.js", "node_modules/"]);
  }));
