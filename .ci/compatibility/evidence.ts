/** Everything that a library will store for the files of some folders. */
import { basename, join } from "node:path";
import type * as library from "../../mod.ts";

export type Library = typeof library;

export type Kind =
  | "bundle"
  | "bundle of sealed sides"
  | "report"
  | "dual receipt"
  | "Lean receipt"
  | "sealed file"
  | "sealed file with a context"
  | "signature"
  | "run"
  | "replay"
  | "replay --base"
  | "review"
  | "corpus";

/** A document, and what its maker's `verify` said of it under `options`. */
export interface Stored {
  kind: Kind;
  from: string;
  text: string;
  options: library.VerifyOptions;
  then: library.Intact;
}

type Made = Omit<Stored, "options" | "then">;

interface File {
  name: string;
  bytes: library.Input;
}

/** A file that can be a side, with what it needs beside it. */
interface Side extends File {
  context?: library.Input;
  inputs?: library.Input;
}

/** A release that does not know an option refuses it, and so makes nothing under that setting. */
const SETTINGS: library.CrosscheckOptions[] = [
  { tolerance: "0.0" },
  { tolerance: "25%", waive: ["context", "machine", "cpu", "model"] },
  { policy: { include: [{}], gate: "worse" } },
  { policy: { require: [{}], require_fields: ["cpu"] } },
  {
    policy: {
      defaults: { timing: "3%", score: 0.001 },
      tolerances: [{ metric: "*time*", absolute: 0.01, relative: 0 }],
      ignore: [{ lane: "*s" }],
      aliases: { metrics: { time: "duration" } },
      directions: [{ better: "higher" }],
      gate: "worse",
    },
  },
  { policy: { gate: "regression" } },
];

const CONTEXTS = [{}, { top_k: 10, k1: 1.5, b: 0.75 }].map((parameters) =>
  JSON.stringify({
    schema: "crosscheck.context.v1",
    machine: { identity: "synthetic", cpu: "synthetic", os: "synthetic" },
    runtimes: {},
    input_hashes: {},
    parameters,
  })
);

/** The files of `folder`, then those of each folder under it. */
function* groups(folder: string): Generator<File[]> {
  const entries = [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
  yield entries.filter(({ isDirectory }) => !isDirectory).map(({ name }) => ({
    name: `${basename(folder)}/${name}`,
    bytes: Deno.readFileSync(join(folder, name)),
  }));
  for (const { name, isDirectory } of entries) if (isDirectory) yield* groups(join(folder, name));
}

/** Each way in which a file might be given: alone, or with a context and inputs from `files`. */
function* candidates(file: File, files: File[]): Generator<Side> {
  const named = (pattern: RegExp): library.Input[] =>
    files.filter(({ name }) => pattern.test(name)).map(({ bytes }) => bytes);
  for (const context of [undefined, ...named(/context[^/]*$/), ...CONTEXTS]) {
    for (const inputs of [undefined, ...named(/(inputs?|manifest|workload|replay)\b[^/]*$/)]) {
      yield { ...file, context, inputs };
    }
  }
}

function* comparisons(
  maker: Library,
  kind: Kind,
  sides: Side[],
  settings: library.CrosscheckOptions[],
): Generator<Made> {
  const [a, b] = sides, documents = sides.map(({ bytes }) => bytes);
  const beside = sides.length === 2 ? { contextA: a!.context, contextB: b!.context } : {
    context: a!.context,
  };
  for (const setting of settings) {
    const options = { ...setting, ...beside, inputs: a!.inputs ?? b!.inputs };
    const from = `${sides.map(({ name }) => name).join(", ")} under ${JSON.stringify(setting)}`;
    const bundle = maker.bundle(documents, options);
    if (!bundle.valid) continue;
    yield { kind, from, text: bundle.text };
    const { text } = maker.crosscheck(documents, options);
    yield { kind: "dual_receipt" in JSON.parse(text) ? "dual receipt" : "report", from, text };
  }
}

/** Every ordered pair plainly and under one setting in turn; each with the next under all of them. */
function* allComparisons(maker: Library, kind: Kind, sides: Side[]): Generator<Made> {
  for (const [i, a] of sides.entries()) {
    const after = (step: number): Side => sides[(i + step) % sides.length]!;
    for (const [j, b] of sides.entries()) {
      const some = b === after(1) ? SETTINGS : [SETTINGS[(i + j) % SETTINGS.length]!];
      yield* comparisons(maker, kind, [a, b], [{}, ...some]);
    }
    yield* comparisons(maker, kind, [a, after(1), after(2)], [{}, SETTINGS[i % SETTINGS.length]!]);
  }
}

function* fromGroup(maker: Library, files: File[]): Generator<Made> {
  const bare: Side[] = [], placed: Side[] = [], sealed: Side[] = [];
  for (const file of files) {
    const accepted: Side[] = [];
    let last: string | undefined;
    for (const side of candidates(file, files)) {
      const { name, bytes, context, inputs } = side;
      const adapted = maker.adapt(bytes, { context, inputs });
      if (!adapted.valid) continue;
      accepted.push(side);
      const kind = context === undefined ? "sealed file" : "sealed file with a context";
      yield { kind, from: name, text: last = adapted.text };
    }
    if (maker.crosscheck(file.bytes, file.bytes).verdict !== "INVALID") bare.push(file);
    const withContext = accepted.find(({ context }) => context !== undefined);
    if (withContext !== undefined) placed.push(withContext);
    if (last !== undefined) sealed.push({ name: `sealed ${file.name}`, bytes: last });
  }
  // A file that needs a context meets all the others; one that merely takes it meets itself.
  const needy = placed.filter((side) => !bare.some(({ name }) => name === side.name));
  yield* allComparisons(maker, "bundle", [...bare, ...needy]);
  for (const side of placed) yield* comparisons(maker, "bundle", [side, side], [{}]);
  for (const [index, side] of sealed.entries()) {
    const next = sealed[(index + 1) % sealed.length]!;
    yield* comparisons(maker, "bundle of sealed sides", [side, next], [{}, SETTINGS[2]!]);
  }
  const [target, a, b] = ["target", "a", "b"].map((part) =>
    files.find(({ name }) => name.includes(`/lean-${part}.`))
  );
  if (target && a && b) {
    const { text } = maker.compareLeanBuilds(target.bytes, a.bytes, b.bytes);
    yield { kind: "Lean receipt", from: target.name, text };
  }
}

/** What `maker` makes of the files under `folders`, each document once, and its signatures. */
export function* storedEvidence(maker: Library, folders: string[]): Generator<Stored> {
  const { privateKey, publicKey } = maker.keygen(), seen = new Set<string>();
  const signedAlready = new Set<string>();
  function* signature(from: string, text: string): Generator<Stored> {
    const signed = maker.sign(text, privateKey);
    if (!signed.valid) return;
    const options = { signature: signed.text, key: publicKey, expect: signed.hash };
    const then = maker.verify(text, options);
    if (!then.valid) throw new Error(`The signature of ${from} never verified: ${then.reason}`);
    yield { kind: "signature", from, text, options, then };
  }
  for (const files of folders.flatMap((folder) => [...groups(folder)])) {
    for (const { name, bytes } of files) {
      // These are forgeries, which a release may accept and today's code must not.
      if (name.startsWith("report/")) continue;
      yield* signature(name, new TextDecoder().decode(bytes as Uint8Array));
    }
    for (const made of fromGroup(maker, files)) {
      const { kind, from, text } = made, then = maker.verify(text);
      if (!then.valid) throw new Error(`The ${kind} of ${from} never verified: ${then.reason}`);
      if (seen.has(then.hash)) continue;
      seen.add(then.hash);
      yield { ...made, options: {}, then };
      // A signature covers only a kind and a hash, so one for each kind and first input is enough.
      const subject = `${kind} of ${from.split(/,| under /)[0]}`;
      if (!signedAlready.has(subject)) yield* signature(`the ${kind} of ${from}`, text);
      signedAlready.add(subject);
    }
  }
}
