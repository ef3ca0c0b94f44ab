import { createHash } from "node:crypto";
import { parse } from "../../core/json/encoding.ts";
import { emptyObject, type Json, type JsonObject, without } from "../../core/json/value.ts";
import { digest, fileText } from "../../core/json/writer.ts";
import { checkContext, CONTEXT_SCHEMA } from "../../core/measure/context.ts";
import { Refusal, within } from "../../core/refusal.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { access } from "../../host/files.ts";
import { describeCheckout } from "../../host/git.ts";
import { describeMachine, runtimeVersion } from "../../host/machine.ts";
import { inform } from "../../host/terminal.ts";
import { Arguments, type Command } from "../command.ts";
import { openSource, readWhole } from "../input.ts";
import { emit, outPath } from "../output.ts";

/** The values of a repeated `--option NAME=VALUE`, by name. `bare` fills in for a name alone. */
function named(
  args: Arguments,
  option: string,
  what: string,
  bare?: (name: string) => string,
): Record<string, string> {
  const values = emptyObject<string>();
  for (const word of args.list(option)) {
    const [, name = "", given] = /^([^=]*)(?:=(.*))?$/s.exec(word)!;
    const value = name.trim() && (given ?? bare?.(name));
    if (!value) throw new CannotRun(`--${option} takes NAME=${what}, not ${word}`);
    if (name in values) throw new CannotRun(`--${option} ${name} is given twice`);
    values[name] = value;
  }
  return values;
}

/** JSON where the text is JSON, and otherwise the text, unless it was plainly meant as JSON. */
function parameter(name: string, text: string): Json {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!/^\s*[[{"]/.test(text)) return text;
    throw new CannotRun(`--param ${name} starts like JSON, but: ${error.message}`);
  }
}

async function inputDigest(path: string): Promise<string> {
  if (/\.json$/i.test(path)) {
    const bytes = await readWhole(path);
    return within(path, () => digest(parse(bytes)));
  }
  const source = await openSource(path), hash = createHash("sha256");
  if (source.isFolder) throw new CannotRun(`cannot read ${path}: it is a folder. Name its files`);
  source.feed({ push: (chunk: Uint8Array): void => void hash.update(chunk) });
  return hash.digest("hex");
}

function checkRetrievalOptions(args: Arguments, inputs: Record<string, string>): void {
  const missing = [
    ...["corpus", "queries", "qrels"].filter((name) => !(name in inputs))
      .map((name) => `--input ${name}=FILE`),
    ...["dataset", "model", "param"].filter((name) => !args.has(name)).map((name) => `--${name}`),
  ];
  if (missing.length > 0) throw new CannotRun(`--retrieval also needs ${missing.join(", ")}`);
}

/** The unmarked kind, which keeps Python's version with the machine and must have a source. */
function unmarked(context: JsonObject, runtimes: Record<string, string>): JsonObject {
  if (context.source === undefined) {
    throw new CannotRun("--retrieval needs a commit. Name the harness's checkout with --source");
  }
  const python = runtimes.python ?? runtimeVersion("python"), others = without(runtimes, "python");
  return {
    ...without(context, "schema"),
    machine: { ...context.machine as JsonObject, python },
    runtimes: Object.keys(others).length > 0 ? others : undefined,
  };
}

function sourceOf(folder: string): JsonObject | undefined {
  if (!access("read", folder, () => Deno.statSync(folder)).isDirectory) {
    throw new CannotRun(`--source ${folder} is not a folder`);
  }
  const { source, warning } = describeCheckout(folder);
  if (warning !== undefined) inform(`Warning: ${warning}`);
  return source;
}

export const command: Command = {
  help: `Describe this machine, the inputs and the source commit, as the context of a run.

Usage: context [--input NAME=FILE]… [--param NAME=VALUE]… [--runtime NAME[=VERSION]]…
               [--dataset REVISION] [--model REVISION] [--source DIR] [--retrieval] [--out FILE]

It needs Deno's flags -RS --allow-run, and -W for --out.

  --input NAME=FILE         record a digest: of the canonical form for .json, else of the bytes
  --param NAME=VALUE        a JSON value where it is one (2 and 2.0 differ), otherwise text
  --runtime NAME[=VERSION]  python, node and deno need no VERSION
  --dataset REVISION        the name and version of the data
  --model REVISION          the name and version of what is measured
  --source DIR              the harness's git checkout; the current folder by default
  --retrieval               write the unmarked kind, which the Python package also reads
  --out FILE                write the context to FILE

Examples:
  deno run -RS --allow-run cli.ts context --runtime deno --param top_k=10
  deno run -RWS --allow-run cli.ts context --input prompts=prompts.txt --out context.json
`,
  operands: [0, 0],
  options: {
    input: "list",
    param: "list",
    runtime: "list",
    dataset: "value",
    model: "value",
    source: "value",
    retrieval: "switch",
    out: "value",
  },
  async run(args: Arguments): Promise<number> {
    const inputs = named(args, "input", "FILE");
    // As operands, the inputs are kept from being overwritten like those of any other command.
    const out = outPath(
      new Arguments([`--out=${args.value("out") ?? "-"}`, "--", ...Object.values(inputs)], {
        out: "value",
      }),
    );
    if (args.has("retrieval")) checkRetrievalOptions(args, inputs);
    const parameters = emptyObject(), hashes = emptyObject();
    for (const [name, text] of Object.entries(named(args, "param", "VALUE"))) {
      parameters[name] = parameter(name, text);
    }
    const runtimes = named(args, "runtime", "VERSION", runtimeVersion);
    const marked: JsonObject = {
      schema: CONTEXT_SCHEMA,
      machine: describeMachine(),
      runtimes,
      input_hashes: hashes,
      parameters,
      dataset_revision: args.value("dataset"),
      model_revision: args.value("model"),
      source: sourceOf(args.value("source") ?? "."),
    };
    const context = args.has("retrieval") ? unmarked(marked, runtimes) : marked;
    for (const [name, path] of Object.entries(inputs)) hashes[name] = await inputDigest(path);
    try {
      checkContext(context);
    } catch (error) {
      throw error instanceof Refusal ? new CannotRun(error.message) : error;
    }
    emit(fileText(context), out);
    return EXIT.done;
  },
};
