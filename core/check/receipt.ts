/**
 * `core/check/` joins the checks of one change, its behaviour, its speed and its review, in one verdict.
 * Its receipt, `crosscheck.check.v1`, names theirs by hash, and a bundle holds each of their bundles.
 */
import type { JsonObject } from "../json/value.ts";
import { digest } from "../json/writer.ts";
import { boolean, listOf, objectOf, oneOf, optional, string } from "../members.ts";
import { asHex, asText, checkOwnHash, mustEqual } from "../shape.ts";
import { HONESTY, type IntactVerdict, overall } from "../verdict/verdict.ts";

export const CHECK_SCHEMA = "crosscheck.check.v1";

export const PARTS = ["behaviour", "speed", "review"] as const;

export type PartName = typeof PARTS[number];

const readPart = objectOf({
  name: oneOf(PARTS),
  verdict: oneOf(["CONSISTENT", "DIVERGENT", "INCOMPARABLE"]),
  passed: boolean,
  /** That of its receipt. Absent if it could not run. */
  hash: optional(asHex),
  /** Why it could not run. */
  reason: optional(asText),
});

export type CheckPart = ReturnType<typeof readPart>;

export type CheckReceipt = {
  schema: string;
  verdict: IntactVerdict;
  passed: boolean;
  parts: CheckPart[];
  /** How the change alters the settings that it is checked by. */
  settings_changed: string[];
  honesty: string;
  hash: string;
};

/** The parts that fail decide the verdict. If none does, a review has no say, since it is an opinion. */
export function checkReceiptOf(parts: CheckPart[], settingsChanged: string[]): CheckReceipt {
  const failing = parts.filter(({ passed, hash }) => !passed || hash === undefined);
  const body = {
    schema: CHECK_SCHEMA,
    verdict: overall(failing.length > 0 ? failing : parts.filter(({ name }) => name !== "review")),
    passed: parts.length > 0 && failing.length === 0,
    parts,
    settings_changed: settingsChanged,
    honesty: HONESTY,
  };
  return { ...body, hash: digest(body) };
}

export function readCheckReceipt(stated: JsonObject): CheckReceipt {
  checkOwnHash(stated, "hash");
  const parts = listOf(readPart)(stated.parts, "parts");
  const receipt = checkReceiptOf(
    parts,
    listOf(string)(stated.settings_changed, "settings_changed"),
  );
  mustEqual({ ...stated, hash: "" }, "receipt", { ...receipt, hash: "" }, "joining its parts");
  return receipt;
}
