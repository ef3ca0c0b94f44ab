import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { importProblems } from "../../.ci/imports.ts";
import { put, withTempDir } from "../support/mod.ts";

const SOUND = {
  "cli.ts": 'import "./cli/main.ts";',
  "mod.ts": 'export * from "./api/a.ts";',
  "cli/main.ts": 'import "../api/a.ts"; await import("../observers/a.ts");',
  "server/a.ts": 'import "hono"; import "../api/a.ts"; import "../host/files.ts";',
  "api/a.ts": 'import "../adapters/a.ts"; import "../report/a.ts"; export type A = 1;',
  "observers/a.ts": 'import "../host/run.ts";',
  "adapters/a.ts": 'import "../core/policy/a.ts";',
  "report/a.ts": "",
  "host/files.ts": "Deno.cwd();",
  "host/run.ts": 'new Deno.Command("true");',
  "core/dual/a.ts": 'import "../a.ts";',
  "core/policy/a.ts": 'import "../a.ts";',
  "core/a.ts": '/** Not Deno.env, nor Date.now(). */\nimport "node:crypto";\nnew Date(0);',
};

function problems(changes) {
  return withTempDir((dir) => {
    for (const [path, text] of Object.entries({ ...SOUND, ...changes })) {
      Deno.mkdirSync(dirname(join(dir, path)), { recursive: true });
      put(dir, path, text);
    }
    return importProblems(dir);
  });
}

const FAULTS = {
  "nothing in a sound tree": [{}],
  "an upward import, even of a type": [
    { "report/b.ts": 'import type { A } from "../api/a.ts";' },
    "report may not import api: report/b.ts → api/a.ts",
  ],
  "an import within a rank, even a dynamic one": [
    { "server/b.ts": 'await import("../cli/b.ts");', "cli/b.ts": "" },
    "server may not import cli: server/b.ts → cli/b.ts",
  ],
  "an import from outside the layers": [
    { "api/b.ts": 'import "../tests/a.ts";', "tests/a.ts": "" },
    "api may not import tests: api/b.ts → tests/a.ts",
  ],
  "the host in the library": [
    { "api/a.ts": 'import "../host/files.ts";' },
    "mod.ts may not reach host/: mod.ts → api/a.ts → host/files.ts",
    "api/ may not reach host/: api/a.ts → host/files.ts",
  ],
  "an observer in the server": [
    { "server/b.ts": 'import "../observers/b.ts";', "observers/b.ts": "" },
    "server/ may not reach observers/: server/b.ts → observers/b.ts",
  ],
  "a process within the server's reach": [
    { "host/files.ts": 'import "./run.ts";' },
    "server/ may not reach what starts a process: server/a.ts → host/files.ts → host/run.ts",
  ],
  "the frozen comparison under the general one": [
    { "core/policy/b.ts": 'import "../dual/a.ts";' },
    "core/policy/ may not reach core/dual/: core/policy/b.ts → core/dual/a.ts",
  ],
  "a cycle of a type and a dynamic import": [
    {
      "api/b.ts": 'import type { C } from "./c.ts";',
      "api/c.ts": 'export type C = 1; await import("./b.ts");',
    },
    "cycle: api/b.ts → api/c.ts → api/b.ts",
  ],
  ...Object.fromEntries([
    ...["node:fs", "npm:hono", "hono"].map((name) => [`${name} in the core`, [
      { "core/b.ts": `import "${name}";` },
      `core must be pure: core/b.ts imports ${name}`,
    ]]),
    ...["Deno.cwd();", "Date.now();", "new Date();", "process.env.HOME;", "performance.now();"]
      .map((code) => [`${code} in the core`, [
        { "core/b.ts": code },
        `core must be pure: core/b.ts has ${code}`,
      ]]),
  ]),
};

for (const [name, [changes, ...expected]] of Object.entries(FAULTS)) {
  Deno.test(`the import check finds ${name}`, async () => {
    assert.deepEqual(await problems(changes), expected);
  });
}
