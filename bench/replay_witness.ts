/** Runs the code that a report prints for each witness, on both revisions, with none of the product's. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { witnessSection } from "../core/replay/explain_case.ts";
import type { ReplayReceipt } from "../core/replay/receipt.ts";
import { run, shell } from "../host/process.ts";
import { inFolder, ROOT } from "./measure.ts";

/** Shows the last expression, and then what else the code can have changed. */
function javascriptOf(code: string): string {
  const lines = code.split("\n"), imports = lines.filter((it) => it.startsWith("import "));
  const body = lines.slice(imports.length), last = body.pop()!.replace(/;$/, "");
  return `${imports.filter((it) => !it.includes("node:test")).join("\n")}
import { inspect } from "node:util";
const show = (it) => console.log(inspect(it, { depth: 6, getters: true, maxArrayLength: null }));
const mock = { fn: (work) => (...args) => (show(args), work()) };
try {
  ${body.join("\n")}
  const last = await (${last});
  show(last?.next ? [...last] : last instanceof Response ? [last, await last.text()] : last);
  if (last instanceof Object) show(\`\${last}\`);
} catch (error) {
  show([error.name, error.code, error.message]);
}`;
}

/** A single call is printed with no import. */
function withImport(name: string, code: string): string {
  const path = name.slice(0, name.lastIndexOf(":")),
    [first] = name.slice(path.length + 1).split(".");
  if (/^(import|from) /.test(code)) return code;
  const module = path.replace(/^src\/|(\/__init__)?\.py$/g, "").replaceAll("/", ".");
  const line = path.endsWith(".py")
    ? `from ${module} import ${first}`
    : `import * as all from "./${path}";\nconst ${first} = all.${first} ?? all.default.${first};`;
  return `${line}\n${code}`;
}

async function outputOf(tree: string, name: string, code: string, python: string): Promise<string> {
  const isPython = name.includes(".py:"),
    file = join(tree, isPython ? "witness.py" : "witness.mjs");
  Deno.writeTextFileSync(file, isPython ? code : javascriptOf(code));
  const flags = [
    "-qA",
    "--no-check",
    "--no-lock",
    "--unstable-sloppy-imports",
    "--unstable-detect-cjs",
  ];
  const { stdout, stderr } = await run(
    isPython
      ? [python, "-B", `${ROOT}/bench/replay_witness.py`, file]
      : [Deno.execPath(), "run", ...flags, file],
    {
      cwd: tree,
      timeoutMs: 20_000,
      env: { NO_COLOR: "1", PYTHONHASHSEED: "0", PYTHONPATH: ".:src" },
    },
  );
  return [stdout, stderr].map((it) => new TextDecoder().decode(it)).join("").replaceAll(tree, "");
}

/** How many witnesses give the two `revisions` of a clone different outputs, of how many. */
export function reproduced(
  clone: string,
  revisions: string[],
  receipt: ReplayReceipt,
  python = "python3",
): Promise<string> {
  const all = receipt.functions.flatMap((judged) =>
    judged.witnesses.map((it) => [judged.name, witnessSection(receipt, judged, it).code!] as const)
  );
  if (all.length === 0) return Promise.resolve("");
  return inFolder(async (parent) => {
    const trees = revisions.map((_, at) => join(parent, `${at}`)),
      packages = join(clone, "node_modules");
    for (const [at, tree] of trees.entries()) {
      await run(shell(`mkdir ${tree} && git archive ${revisions[at]} | tar -xC ${tree}`), {
        cwd: clone,
      });
      if (existsSync(packages)) Deno.symlinkSync(packages, join(tree, "node_modules"));
    }
    let real = 0;
    for (const [name, code] of all) {
      const [a, b] = await Promise.all(
        trees.map((it) => outputOf(it, name, withImport(name, code), python)),
      );
      if (a !== b) real++;
      else console.error(`${name} does not reproduce:\n${code}\n${a!.slice(0, 400)}`);
    }
    return `${real} of ${all.length}`;
  });
}
