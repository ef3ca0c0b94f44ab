import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { commitOf, mergeBase, openRepository } from "../../host/git.ts";
import { withTrees, WORKING_TREE } from "../../host/trees.ts";
import { commit, git, snapshot, write } from "../support/git.ts";
import { withTempDir } from "../support/mod.ts";

const copies = async (dir, commits) =>
  withTrees(
    await openRepository(dir),
    commits,
    (trees) => Promise.resolve(trees.map((tree) => ({ ...tree, files: snapshot(tree.root) }))),
  );

Deno.test("trees hold a commit and the files as they are, and the checkout stays as it was", () =>
  withTempDir(async (dir) => {
    const kept = { ".gitignore": "built\n", ".gitattributes": "sub/é* export-ignore\n" };
    const old = { ...kept, "a": "1", "gone": "1", "sub/é\n x": "1" }, first = commit(dir, old);
    git(dir, "config", "core.splitIndex", "true");
    write(dir, { a: "staged" });
    git(dir, "add", "a");
    write(dir, { "a": "2", "sub/new": "2", "built": "ignored" });
    Deno.chmodSync(join(dir, "a"), 0o755);
    Deno.removeSync(join(dir, "gone"));
    Deno.symlinkSync("a", join(dir, "link"));
    const before = snapshot(dir);
    const [base, head] = await copies(join(dir, "sub"), [first, WORKING_TREE]);
    assert.deepEqual(base.files, old);
    assert.deepEqual(head.files, {
      ...kept,
      "a": "2",
      "sub/é\n x": "1",
      "sub/new": "2",
      "link": "-> a",
    });
    assert.equal(head.cwd, join(head.root, "sub"));
    assert.equal(base.root.length, head.root.length);
    assert.ok(!existsSync(base.root) && !existsSync(head.root));
    assert.deepEqual(snapshot(dir), before);
  }));

Deno.test("nothing is written through a link that has replaced a tracked folder", () =>
  withTempDir(async (dir) => {
    commit(dir, { "lib/a": "1", "other/a": "2" });
    Deno.removeSync(join(dir, "lib"), { recursive: true });
    Deno.symlinkSync(join(dir, "other"), join(dir, "lib"));
    const [{ files, root }] = await copies(dir, [WORKING_TREE]);
    assert.deepEqual(files, { "lib": `-> ${join(root, "other")}`, "other/a": "2" });
    assert.equal(Deno.readTextFileSync(join(dir, "other/a")), "2");
  }));

Deno.test("a sparse checkout and a linked worktree give whole commits", () =>
  withTempDir(async (dir) => {
    const files = { "x/a": "1", "y/b": "2" }, main = join(dir, "main"), id = commit(main, files);
    git(main, "worktree", "add", "-q", "../linked");
    git(main, "sparse-checkout", "set", "x");
    for (const name of ["main", "linked"]) {
      assert.deepEqual((await copies(join(dir, name), [id]))[0].files, files);
    }
  }));

Deno.test("a submodule comes at the commit that is pinned, or is named as empty", () =>
  withTempDir(async (dir) => {
    const app = join(dir, "app");
    commit(join(dir, "lib"), { v: "1" });
    commit(app, { a: "1" });
    git(app, "submodule", "add", "-q", "../lib", "lib");
    const pinned = commit(app, {});
    commit(join(app, "lib"), { v: "2" });
    const before = snapshot(app), [base, head] = await copies(app, [pinned, WORKING_TREE]);
    assert.deepEqual([base.files["lib/v"], head.files["lib/v"]], ["1", "2"]);
    assert.deepEqual(snapshot(app), before);
    git(dir, "clone", "-q", "app", "bare");
    const bare = await copies(join(dir, "bare"), [pinned, WORKING_TREE]);
    assert.deepEqual(bare.map((tree) => tree.emptySubmodules), [["lib"], ["lib"]]);
  }));

Deno.test("revisions are resolved, and what is wrong with one is named", () =>
  withTempDir(async (dir) => {
    await assert.rejects(openRepository(dir), /needs a git checkout.*not a git repository/);
    const full = join(dir, "full"), first = commit(full, { a: "1" });
    const second = commit(full, { a: "2" });
    git(full, "tag", "-am", "tag", "v2");
    git(full, "checkout", "-qb", "topic", first);
    commit(full, { b: "1" });
    const repository = await openRepository(full);
    assert.equal(await commitOf(repository, "v2"), second);
    assert.equal(await mergeBase(repository, "main", "HEAD"), first);
    for (const name of ["nope", "--all", "HEAD:a", "main..topic", "^main"]) {
      await assert.rejects(commitOf(repository, name), /is not a commit of the repository at \S+$/);
    }
    git(dir, "clone", "-q", "--depth=1", "--no-single-branch", `file://${full}`, "shallow");
    const shallow = await openRepository(join(dir, "shallow"));
    await assert.rejects(commitOf(repository, "master"), /, but main is$/);
    for (const name of ["main", "master", "origin/master"]) {
      await assert.rejects(commitOf(shallow, name), /, but origin\/main is\. /);
    }
    await assert.rejects(commitOf(shallow, "HEAD~1"), /shallow: run git fetch --unshallow/);
    await assert.rejects(mergeBase(shallow, "origin/main", "HEAD"), /in common.*shallow/);
  }));
