/** The small inputs in `tests/cases` and `tests/faults`, each with its right exit codes and words. */
import { testWithPython } from "../support/mod.ts";
import { join } from "node:path";
import { testCases } from "../support/cases.ts";
import { ROOT } from "../support/mod.ts";

const folder = (name) => join(ROOT, "tests", name);

Deno.test("every case gives its right result", (t) => testCases(t, folder("cases"), 49));

Deno.test("no result is misread", (t) => testCases(t, folder("faults/results"), 18));

Deno.test("no command passes what it did not check", (t) =>
  testCases(t, folder("faults/commands"), 3, ["-A"]));

testWithPython(
  "values that a caller can tell apart differ",
  (t) => testCases(t, folder("faults/projects"), 6, ["-A"]),
);
