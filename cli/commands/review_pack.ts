/** The `review pack` command. */
import { explanationOf } from "../../api/comparison.ts";
import { documentKindOf } from "../../api/documents.ts";
import { openDocument } from "../../api/stored.ts";
import { parse, textOf } from "../../core/json/encoding.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { fileText } from "../../core/json/writer.ts";
import { type ParametersOf, wholeNumber } from "../../core/parameters.ts";
import { Refusal, within } from "../../core/refusal.ts";
import { type AttachedReceipt, DEFAULT_BUDGET, type Pack } from "../../core/review/pack.ts";
import type { KnownSecret } from "../../core/secrets/known.ts";
import { MASK } from "../../core/secrets/scrub.ts";
import { count, few } from "../../core/wording.ts";
import { CannotRun, EXIT } from "../../host/exit.ts";
import { requirePermissions } from "../../host/probe.ts";
import { secretsAtHand } from "../../host/secrets.ts";
import { inform } from "../../host/terminal.ts";
import { asUsage } from "../../observers/behaviour/usage.ts";

import { omissionsOf, packChange } from "../../observers/reviewers/pack.ts";
import { headline } from "../../report/text.ts";
import type { Command, Out } from "../command.ts";
import { readDocument } from "../../host/input.ts";
import { emit, outTo, warn } from "../output.ts";

export interface PackOptions {
  diff?: string;
  base?: string;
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
  base: { kind: "text", value: "REV", help: "the same, with all that is not committed yet" },
  staged: { kind: "switch", help: "what is staged" },
  unstaged: { kind: "switch", help: "what is changed but not staged" },
  intent: { kind: "text", value: "TEXT", help: "what the change is meant to do" },
  task: { kind: "text", help: "the task that it was written for" },
  focus: { kind: "list", value: "TERM", help: "what to look hardest at, and to pack first" },
  context: { kind: "list", help: "a file that helps to read the change" },
  evidence: { kind: "list", help: "a receipt or a bundle, which is verified" },
  maxChars: wholeNumber(
    0,
    1e15,
    `the budget for diffs, context and task, ${DEFAULT_BUDGET} by default`,
  ),
};

export function packInputs({ task, context = [], evidence = [] }: PackOptions): string[] {
  return [task ?? [], context, evidence].flat();
}

function evidenceAt(path: string): AttachedReceipt {
  const bytes = readDocument(path);
  return within(path, () => {
    const document = parse(bytes), kind = documentKindOf(document);
    if (kind === undefined || (kind.is === "receipt" && kind.name === "review-pack")) {
      throw new Refusal("it is neither a receipt nor a bundle");
    }
    const { hash, result } = openDocument(kind, document as JsonObject);
    const summary = headline(explanationOf(result, { maxAgreeing: 0 }), false);
    return { path, hash, passed: result.passed, summary };
  });
}

export async function gather(options: PackOptions, known: KnownSecret[]): Promise<Pack> {
  const { diff, base, staged, unstaged, intent, focus = [], maxChars: budget = DEFAULT_BUDGET } =
    options;
  if ([diff, base, staged, unstaged].filter(Boolean).length !== 1) {
    throw new CannotRun("name the change with one of --diff, --base, --staged and --unstaged");
  }
  const read = (path: string): string => asUsage(path, () => textOf(readDocument(path)));
  const task = options.task && read(options.task);
  const evidence = (options.evidence ?? []).map(evidenceAt);
  const context = (options.context ?? []).map((path) => ({ path, text: read(path) }));
  const which = diff ? { range: diff } : base ? { since: base } : staged ? "staged" : "unstaged";
  const pack = await packChange(which, { intent, task, focus, budget, context, evidence }, known);
  warn(omissionsOf(pack).map((files) => `Left out: ${files}.`));
  const masked = [...pack.files, ...pack.context].filter((file) => MASK.test(JSON.stringify(file)));
  if (masked.length > 0) inform(`Masked secrets in ${few(masked.map(({ path }) => path), 5)}`);
  return pack;
}

export const command: Command<PackOptions & Out> = {
  about: "Gather a change, and all else that its reviewer may see, as one hashed file.",
  operands: [0, 0],
  parameters: { ...PACK, out: outTo("the pack") },
  epilogue: `Example:
  deno run -A cli.ts review pack --diff main --intent "Faster, same results" --out pack.json

Secrets are masked. Files such as .env, and those past the budget, are left out and named.
Nothing is sent.`,
  reads: (_, options) => packInputs(options),
  async run(_, options): Promise<number> {
    requirePermissions("review pack runs programs");
    const pack = await gather(options, secretsAtHand());
    emit(fileText(pack), options.out);
    inform(`Packed ${count(pack.files.length, "file")}; hash ${pack.hash}`);
    return EXIT.done;
  },
};
