import assert from "node:assert/strict";
import { CannotObserve } from "../../../observers/lean/observer.ts";
import { outcomeOf } from "../../../observers/lean/olean/kernel.ts";
import { olean } from "../../../observers/lean/olean/mod.ts";
import { LakeRunner } from "../../../observers/lean/runner.ts";

const BASE = 0x10000, ARRAY = 96, ROOT = 120;

/** A synthetic module with no imports and no constants, after `change` was made to its bytes. */
function file(change = () => {}) {
  const bytes = new Uint8Array(ROOT + 56), view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode("olean\x02\x014.33.0"));
  view.setUint32(80, BASE, true);
  view.setUint32(88, BASE + ROOT, true);
  bytes.set([1, 0, 0, 246], ARRAY + 4);
  bytes.set([49, 0, 5, 0], ROOT + 4);
  for (let field = 1; field <= 5; field++) view.setUint32(ROOT + 8 * field, BASE + ARRAY, true);
  change(bytes, view);
  return bytes;
}

const saying = (message) => (error) => {
  assert.ok(error instanceof CannotObserve, error);
  assert.match(error.message, message);
  return true;
};

async function refuses(bytes, message) {
  const folder = await Deno.makeTempDir();
  try {
    await Deno.writeFile(`${folder}/M.olean`, bytes);
    const runner = new LakeRunner(folder, new AbortController().signal, () => {});
    const build = { module: "M", theorem: "t", searchPath: [folder], projectLibrary: folder };
    await assert.rejects(olean.observe({ ...build, runner }, false), saying(message));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

Deno.test("olean reads an empty module, and finds no theorem in it", () =>
  refuses(file(), /^there is no theorem t in M$/));

for (
  const [what, change, message] of [
    ["a wrong magic", (bytes) => bytes[0] = 0x7f, /M\.olean is not an \.olean file: its magic/],
    ["an unknown header version", (bytes) => bytes[5] = 3, /M\.olean has header version 3,/],
    ["unknown header flags", (bytes) => bytes[6] = 0, /has header flags 0,/],
    ["an unknown Lean version", (bytes) => bytes[10] = 0x34, /is from Lean "4\.34\.0"/],
    ["a wrong tag", (bytes) => bytes[ROOT + 7] = 1, /expected a module, found tag 1 with 5/],
    ["a wrong count of fields", (bytes) => bytes[ROOT + 6] = 4, /found tag 0 with 4 fields/],
    ["a cycle", (_, view) => view.setUint32(ROOT + 8, BASE + ROOT, true), /an earlier object/],
    ["a stray pointer", (_, view) => view.setUint32(ROOT + 8, 8, true), /an earlier object/],
    ["a module without its parts", (bytes) => bytes[ROOT + 48] = 1, /olean\.server is missing/],
  ]
) Deno.test(`olean refuses ${what}`, () => refuses(file(change), message));

Deno.test("olean refuses a truncated file", async () => {
  for (const length of [0, 3, 6, 95, 96, ROOT + 7, ROOT + 8, ROOT + 48]) {
    await refuses(file().subarray(0, length), /M\.olean is truncated/);
  }
});

Deno.test("olean lists every file of its folder as a source", () => {
  const files = [...Deno.readDirSync(new URL("../../../observers/lean/olean", import.meta.url))];
  assert.deepEqual(olean.sources.toSorted(), files.map(({ name }) => `olean/${name}`).sort());
});

Deno.test("outcomeOf() passes only if every module was replayed", () => {
  const ran = { code: 0, stdout: "replaying A.«b c»\nreplaying A\n", stderr: "" };
  assert.deepEqual(outcomeOf(ran, ["A", "A.b c"]), { passed: true });
  assert.throws(() => outcomeOf(ran, ["A", "B"]), saying(/did not check B/));
});

Deno.test("outcomeOf() takes a crash for neither a rejection nor a pass", () => {
  const problem = "leanchecker found a problem in A\nuncaught exception: ";
  const kernel = `${problem}while replaying declaration 't':\n(kernel) `;
  const outcome = (code, stderr) => outcomeOf({ code, stdout: "replaying A\n", stderr }, ["A"]);
  assert.equal(outcome(1, `${kernel}declaration type mismatch`).passed, false);
  for (
    const [code, stderr] of [
      [137, ""],
      [0, "PANIC at Lean.Environment.replay"],
      [1, `${problem}failed to read module data`],
      [1, `${kernel}deep recursion detected`],
    ]
  ) assert.throws(() => outcome(code, stderr), saying(/gave no answer/));
});
