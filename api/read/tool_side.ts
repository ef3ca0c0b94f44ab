/** What a side needs if it is not a plain envelope chain: telling what it is, and the tools' readers. */
import { readRun, toolFile } from "../../adapters/tools/file.ts";
import { optionalContext, type SealedFile, toolPayload } from "../../adapters/tools/sealed.ts";
import { toolNamed } from "../../adapters/tools/table.ts";
import { sealPayloads } from "../../core/chain/seal.ts";
import type { Edition } from "../../core/edition.ts";
import type { Json } from "../../core/json/value.ts";
import { canonicalText } from "../../core/json/writer.ts";
import type { Remarks } from "../../core/measure/remarks.ts";
import type { ReadingHints } from "../../core/measure/run_builder.ts";
import type { RunContent, Side } from "../../core/measure/side.ts";
import { sha256 } from "../../core/sha256.ts";
import type { Classified } from "./classify.ts";

export { classify, measured } from "./classify.ts";

export function readSealedFile(
  { tool: name, text, context }: SealedFile,
  remarks: Remarks,
  { edition, asked }: { edition: Edition; asked?: ReadingHints },
): RunContent {
  const tool = toolNamed(name);
  const run = readRun(tool, toolFile(text, edition, tool), remarks, context, asked);
  return { kind: "run", producer: name, run };
}

/** A file that is given a context is sealed with it, so that the side's hash covers both. */
export function toolSide(
  { tool, file, evidence: { bytes, remarks } }: Classified & { is: "tool" },
  given: Json | undefined,
  { asked, keep }: { asked?: ReadingHints; keep?: boolean },
): Side {
  const { text } = file, context = optionalContext(given);
  const run = readRun(tool, file, remarks, context, asked);
  const side = { kind: "run" as const, producer: tool.name, run, remarks };
  if (context === undefined) {
    const bundled = keep ? canonicalText(text) : undefined;
    return { ...side, sealed: false, hash: sha256(text), text, bundled };
  }
  const payload = toolPayload({ tool: tool.name, text, digest: sha256(bytes), context });
  const { receipts, terminal: hash } = sealPayloads([payload]);
  const bundled = keep ? [canonicalText(receipts[0])] : undefined;
  remarks.warnings.add("It was sealed only now, so nothing protected it from edits before.");
  return { ...side, sealed: true, hash, bundled, tookContext: true };
}
