/** The `review pack` command. */
import { explanationOf } from "../../api/comparison.ts";
import { documentKindOf } from "../../api/documents.ts";
import { textOf } from "../../api/review.ts";
import { openDocument } from "../../api/stored.ts";
import { parse } from "../../core/json/encoding.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { fileText } from "../../core/json/writer.ts";
import type { ParametersOf } from "../../core/parameters.ts";
import { Refusal, within } from "../../core/refusal.ts";
import { holdsSecret } from "../../core/review/files.ts";
import {
  DEFAULT_BUDGET,
  type Evidence,
  OMISSIONS,
  type Pack,
  packOf,
} from "../../core/review/pack.ts";
import { count, few } from "../../core/wording.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { requirePermissions } from "../../host/probe.ts";
import { inform } from "../../host/terminal.ts";
import { openRepository } from "../../host/trees.ts";
import { asUsage } from "../../observers/behaviour/usage.ts";
import { committedChange, uncommittedChange } from "../../observers/reviewers/change.ts";
import { PROVIDERS } from "../../observers/reviewers/providers.ts";
import { headline } from "../../report/text.ts";
import type { Command, Out } from "../command.ts";
import { readDocument } from "../input.ts";
import { emit, outTo, warn } from "../output.ts";

export interface PackOptions {
  diff?: string;
  staged?: boolean;
  unstaged?: boolean;
  intent?: string;
  task?: string;
  focus?: string[];
  context?: string[];
  evidence?: string[];
  maxChars?: number;
}

export const PACK: ParametersOf<PackOptions> = {
  diff: {
    kind: "text",
    value: "REV|A..B",
    help: "the commits since HEAD parted from REV, or A to B",
  },
  staged: { kind: "switch", help: "what is staged" },
  unstaged: { kind: "switch", help: "what is changed but not staged" },
  intent: { kind: "text", value: "TEXT", help: "what the change is meant to do" },
  task: { kind: "text", help: "the task that it was written for" },
  focus: { kind: "list", value: "TERM", help: "what to look hardest at, and to pack first" },
  context: { kind: "list", help: "a file that helps to read the change" },
  evidence: { kind: "list", help: "a receipt or a bundle, which is verified" },
  maxChars: {
    kind: "count",
    value: "N",
    accepts: ["a whole number", /^\d{1,15}$/],
    help: `the budget for diffs, context and task, ${DEFAULT_BUDGET} by default`,
  },
};

/** A shorter value is a stand-in for a local server, and may well occur in any text. */
const SHORTEST_KEY = 8;

/** The providers' keys that the environment holds. */
export function keysAtHand(keyEnv?: string): string[] {
  return [keyEnv ?? [], Object.values(PROVIDERS).map((it) => it.keyEnv)].flat()
    .map((name) => Deno.env.get(name)?.trim() ?? "").filter((key) => key.length >= SHORTEST_KEY);
}

export function packInputs({ task, context = [], evidence = [] }: PackOptions): string[] {
  return [task ?? [], context, evidence].flat();
}

function evidenceAt(path: string): Evidence {
  const bytes = readDocument(path);
  return within(path, () => {
    const document = parse(bytes), kind = documentKindOf(document);
    if (kind === undefined || ("name" in kind && kind.name === "review-pack")) {
      throw new Refusal("it is neither a receipt nor a bundle");
    }
    const { hash, result } = openDocument(kind, document as JsonObject);
    const summary = headline(explanationOf(result, { maxAgreeing: 0 }), false);
    return { path, hash, passed: result.passed, summary };
  });
}

export async function gather(options: PackOptions, keys: string[]): Promise<Pack> {
  const { diff, staged, unstaged, intent, focus = [], maxChars = DEFAULT_BUDGET } = options;
  if ([diff, staged, unstaged].filter(Boolean).length !== 1) {
    throw new CannotRun("name the change with one of --diff, --staged and --unstaged");
  }
  const read = (path: string): string => asUsage(path, () => textOf(readDocument(path)));
  const task = options.task && read(options.task),
    evidence = (options.evidence ?? []).map(evidenceAt);
  const context = (options.context ?? []).map((path) => ({ path, text: read(path) }));
  if (holdsSecret([intent, task, ...focus, ...evidence.map((it) => it.summary)].join("\n"), keys)) {
    throw new CannotRun(
      "the intent, task, focus or evidence holds what looks like a key. Remove it",
    );
  }
  const repository = await openRepository(".");
  const change = diff === undefined
    ? await uncommittedChange(repository, staged ? "staged" : "unstaged")
    : await committedChange(repository, diff);
  const pack = packOf(
    { ...change, intent, task, focus, budget: maxChars, context, evidence },
    keys,
  );
  const left = [...Map.groupBy(pack.omitted, ({ reason }) => reason)].map(([reason, files]) =>
    `${few(files.map(({ path }) => path), 5)} (${OMISSIONS[reason]})`
  );
  if (pack.files.length === 0) {
    throw new CannotRun(
      left.length === 0
        ? "the diff is empty, so there is nothing to review"
        : `there is nothing to review. Left out: ${left.join("; ")}`,
    );
  }
  warn(left.map((files) => `Left out: ${files}.`));
  return pack;
}

export const command: Command<PackOptions & Out> = {
  about: "Gather a change, and all else that its reviewer may see, as one hashed file.",
  operands: [0, 0],
  parameters: { ...PACK, out: outTo("the pack") },
  epilogue: `Example:
  deno run -A cli.ts review pack --diff main --intent "Faster, same results" --out pack.json

Files that look like secrets, and those past the budget, are left out and named. Nothing is sent.`,
  reads: (_, options) => packInputs(options),
  async run(_, options): Promise<number> {
    requirePermissions("review pack runs programs");
    const pack = await gather(options, keysAtHand());
    emit(fileText(pack), options.out);
    inform(`Packed ${count(pack.files.length, "file")}; hash ${pack.hash}`);
    return EXIT.done;
  },
};
