/** Chains: against CPython, at ten times the size, and at the smallest size. */
import { cli, compared, heading, python, race, ROOT, run } from "./measure.ts";

/** Generates a file, and gives its path and the terminal that Python computed. */
export async function generate(
  folder: string,
  shape: string,
  ...args: (string | number)[]
): Promise<[string, string]> {
  const path = `${folder}/${shape}-${args.join("-")}.json`;
  return [path, (await run(python("generate.py", shape, path, ...args))).output];
}

export async function againstPython(folder: string): Promise<void> {
  heading("100,000 receipts", "CPython", "crosscheck", "Faster by");
  for (const order of ["sorted", "unsorted"]) {
    const [a] = await generate(folder, "chain", 100_000, order, "a");
    const [b] = await generate(folder, "chain", 100_000, order, "b");
    for (const args of [["verify", a], ["crosscheck", a, b]]) {
      const [theirs, ours] = await race(3, python("baseline.py", ...args), cli(...args));
      if (!ours!.output.includes(theirs!.output)) throw new Error(`${args[0]}: the hashes differ`);
      compared(`\`${args[0]}\`, ${order} keys`, theirs!, ours!, theirs);
    }
  }
}

export async function scaling(folder: string): Promise<void> {
  heading("`verify`", "100,000", "1,000,000", "Time grows by");
  const shapes: Record<string, [shape: string, ...rest: string[]]> = {
    "receipts": ["chain", "unsorted", "a"],
    "unsorted keys in one object": ["wide"],
  };
  for (const [title, [shape, ...rest]] of Object.entries(shapes)) {
    const files = await Promise.all(
      [1e5, 1e6].map((size) => generate(folder, shape, size, ...rest)),
    );
    const commands = files.map(([path, terminal]) => cli("verify", path, "--expect", terminal));
    const [small, large] = await race(3, ...commands);
    compared(title, small!, large!);
  }
}

export async function startUp(folder: string): Promise<void> {
  const [a] = await generate(folder, "chain", 1, "sorted", "a");
  const [b] = await generate(folder, "chain", 1, "sorted", "b");
  // With the project's configuration, as the command line has.
  await Deno.writeTextFile(`${folder}/empty.ts`, "");
  const [empty, plain, examples] = await race(
    41,
    [Deno.execPath(), "run", "--config", `${ROOT}/deno.json`, `${folder}/empty.ts`],
    cli("crosscheck", a, b),
    cli("crosscheck", `${ROOT}/examples/a.synthetic.json`, `${ROOT}/examples/b.synthetic.json`),
  );
  heading("Small comparison", "Empty `deno run`", "crosscheck", "Ratio");
  compared("one receipt a side", empty!, plain!);
  compared("the examples, with native records to re-check", empty!, examples!);
}
