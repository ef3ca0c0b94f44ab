/** Chains: against CPython, at ten times the size, and at the smallest size. */
import {
  cli,
  heading,
  type Measure,
  python,
  race,
  ratio,
  ROOT,
  row,
  run,
  shown,
} from "./measure.ts";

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
    const [[a], [b]] = await Promise.all([
      generate(folder, "chain", 100_000, order, "a"),
      generate(folder, "chain", 100_000, order, "b"),
    ]);
    for (const args of [["verify", a], ["crosscheck", a, b]]) {
      const [theirs, ours] = await race(3, python("baseline.py", ...args), cli(...args));
      if (!ours!.output.includes(theirs!.output)) throw new Error(`${args[0]}: the hashes differ`);
      row(`\`${args[0]}\`, ${order} keys`, shown(theirs!), shown(ours!), ratio(theirs!, ours!));
    }
  }
}

export async function scaling(folder: string): Promise<void> {
  heading("`verify`", "100,000", "1,000,000", "Time grows by");
  for (
    const [title, shape, ...rest] of [["receipts", "chain", "unsorted", "a"], [
      "unsorted keys in one object",
      "wide",
    ]]
  ) {
    const files = await Promise.all(
      [1e5, 1e6].map((size) => generate(folder, shape!, size, ...rest)),
    );
    const [small, large] = await race(
      3,
      ...files.map(([path, terminal]) => cli("verify", path, "--expect", terminal)),
    );
    row(title!, shown(small!), shown(large!), ratio(large!, small!));
  }
}

export async function startUp(folder: string): Promise<void> {
  const [[a], [b]] = [
    await generate(folder, "chain", 1, "sorted", "a"),
    await generate(folder, "chain", 1, "sorted", "b"),
  ];
  // With the project's configuration, as the command line has.
  await Deno.writeTextFile(`${folder}/empty.ts`, "");
  const [empty, ...pairs]: Measure[] = await race(
    41,
    [Deno.execPath(), "run", "--config", `${ROOT}/deno.json`, `${folder}/empty.ts`],
    cli("crosscheck", a, b),
    cli("crosscheck", `${ROOT}/examples/a.synthetic.json`, `${ROOT}/examples/b.synthetic.json`),
  );
  const [plain, examples] = pairs as [Measure, Measure];
  heading("Small comparison", "Empty `deno run`", "crosscheck", "Ratio");
  const report = (title: string, ours: Measure): void =>
    row(title, shown(empty!), shown(ours), ratio(ours, empty!));
  report("one receipt a side", plain);
  report("the examples, with native records to re-check", examples);
}
