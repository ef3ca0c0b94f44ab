import assert from "node:assert/strict";
import { doctor, doctorText, parseSide } from "../../../../observers/behaviour/workers/mod.ts";
import { ROOT, testWithPython } from "../../../support/mod.ts";
import { plain, refused, returned, withSide } from "./support.ts";

Deno.test("a filter's output and exit code are its outcome", async () => {
  const cases = [
    ["tr a-z A-Z; exit 2", returned({ output: "É AB", exit: 2 })],
    ["printf '\\377'", returned({ output: { $: "bytes", v: "ff" }, exit: 0 })],
    ["yes", refused("its output passed the limit of 1 MiB")],
    ["kill -9 $$", { kind: "crashed", reason: "its process was killed by SIGKILL" }],
    ["sleep 60", { kind: "timed out" }],
  ];
  for (const [command, outcome] of cases) {
    await withSide({}, `filter:${command}`, async ({ call }) => {
      assert.deepEqual(await call("", ["É ab"], { timeoutMs: 1500 }), outcome);
    });
  }
  await withSide({}, "filter:no-such-filter", async ({ load }) => {
    assert.match(
      (await load()).reason,
      /^cannot run no-such-filter; its last output: .*not found$/,
    );
  });
});

testWithPython("the worker in the docs answers, and is started again after a crash", () => {
  const source = /```python\n(.*?)```/s.exec(
    Deno.readTextFileSync(`${ROOT}/docs/reference/replay-drivers.md`),
  )[1];
  return withSide({ "w.py": source }, "worker:python3 w.py", async ({ answers, load, driver }) => {
    assert.equal((await load()).ok, true);
    assert.deepEqual([driver.identity.runtime, driver.identity.version], ["adder", "1.0"]);
    assert.deepEqual(plain(await answers("", [[1, 2], [1, "x"], [3]])).map((a) => a.outcome), [
      returned(3),
      { kind: "crashed", reason: "its process exited with code 1" },
      returned(3),
    ]);
  });
});

Deno.test("a worker that breaks the protocol gets one line, with its last output", async () => {
  const loads = `echo '{"protocol":1}'; read a; echo '{"description":{}}'; read a;`;
  const cases = [
    ["echo hello; read a", /broke the protocol: .*; its last output: hello$/],
    [`echo '{"protocol":2}'; read a`, /broke the protocol: protocol must be 1/],
    ["echo why >&2; exit 5", /did not start: it exited with code 5; its last output: why$/],
    [`${loads} echo '{"outcome":{"kind":"won"}}'; read a`, /outcome.kind must be .*"won"}}$/],
    [`${loads} echo '{"done":true}'; read a`, /broke the protocol: outcome/],
    [`${loads} echo '{"outcome":{"kind":"returned","value":1}}'`, /broke the protocol: .*done/],
  ];
  for (const [script, reason] of cases) {
    await withSide({ "w.sh": script }, "worker:sh w.sh", async ({ call }) => {
      const outcome = await call("", []);
      assert.equal(outcome.kind, "unavailable");
      assert.match(outcome.reason, reason);
    });
  }
});

Deno.test("the doctor lists an absent runtime too", async () => {
  const text = doctorText(await doctor({ python: "no-such-python" }));
  assert.match(text, /^Python +absent {2}no-such-python is not installed$/m);
  assert.ok(text.includes(`ready   Deno ${Deno.version.deno}`));
});

Deno.test("a side is a file and a function, or a command", () => {
  assert.deepEqual(parseSide("C:\\a b.py:K.f"), {
    spec: { kind: "python", path: "C:\\a b.py" },
    target: { name: "K.f" },
  });
  assert.deepEqual(parseSide("filter:cat a.py:f").spec, { kind: "filter", command: "cat a.py:f" });
  for (const text of ["a.py", "a.rb:f", "worker: "]) {
    assert.throws(() => parseSide(text), /not a side/);
  }
});
