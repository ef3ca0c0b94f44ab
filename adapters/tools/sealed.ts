/**
 * The envelope of a tool's file. It holds the file's text and digest and no `results`: the numbers
 * are read from the text each time, so the two cannot disagree.
 */
import { toUtf8 } from "../../core/json/encoding.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import { checkContext } from "../../core/measure/context.ts";
import { Refusal } from "../../core/refusal.ts";
import { sha256 } from "../../core/sha256.ts";
import { asHex, asText, mustBe, mustEqual } from "../../core/shape.ts";
import { readToolName, type ToolName } from "./names.ts";
import { decodeText } from "./parse.ts";

export const TOOL_SCHEMA = "crosscheck.tool-file.v1";

/** What a sealed file's envelope holds. */
export interface SealedFile {
  tool: ToolName;
  text: string;
  /** The digest of the file's bytes as they were saved. */
  digest: string;
  context?: JsonObject;
}

export function toolPayload({ tool, text, digest, context }: SealedFile): JsonObject {
  return {
    harness: tool,
    context,
    native_schema: TOOL_SCHEMA,
    native_sha256: digest,
    native_text_sha256: sha256(text),
    native_text: text,
  };
}

export function optionalContext(context: Json | undefined): JsonObject | undefined {
  return context === undefined ? undefined : checkContext(context);
}

export function openEnvelope(envelope: JsonObject): SealedFile {
  const tool = readToolName(envelope.harness, "harness");
  if (envelope.results !== undefined) mustBe("absent", envelope.results, "results");
  const text = asText(envelope.native_text, "native_text");
  mustEqual(envelope.native_text_sha256, "native_text_sha256", sha256(text), "hashing native_text");
  return {
    tool,
    text,
    digest: asHex(envelope.native_sha256, "native_sha256"),
    context: optionalContext(envelope.context),
  };
}

/** Refuses unless `bytes` are the very file that was sealed, and says how they differ. */
export function checkSource(sealed: SealedFile | undefined, bytes: Uint8Array): void {
  if (sealed === undefined) {
    throw new Refusal("a source is given, but no tool's file is sealed here");
  }
  const { text, digest } = sealed;
  const found = sha256(bytes), now = decodeText(toUtf8(bytes));
  if (found === digest && now === text) return;
  const lines = (content: string): string => content.replace(/\r\n?/g, "\n");
  const how = now === text
    ? "only its encoding differs"
    : lines(now) === lines(text)
    ? "only its line ends differ"
    : "its content differs";
  throw new Refusal(
    `the source file is not the sealed one: ${how}`,
    `Its SHA-256 is ${found}; the sealed file's was ${digest}.`,
  );
}
