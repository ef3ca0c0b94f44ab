/**
 * What is signed: an in-toto Statement v1. Its one subject is the document's hash, and its
 * predicate is the document's kind and, for a chain, its length.
 */
import { toBytes } from "../json/encoding.ts";
import { readJson } from "../json/reader.ts";
import type { Json } from "../json/value.ts";
import { canonicalText } from "../json/writer.ts";
import { Refusal } from "../refusal.ts";
import { asArray, asHex, asObject, asText, mustBe, mustEqual } from "../shape.ts";
import type { Message } from "./dsse.ts";

const PAYLOAD_TYPE = "application/vnd.in-toto+json";
const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE = "urn:crosscheck:document:v1";

/** What a signature commits to. */
export interface SignedSubject {
  kind: string;
  hash: string;
  /** For a chain, how many receipts it has. */
  length?: number;
}

export function writeStatement({ kind, hash, length }: SignedSubject): Message {
  const statement = {
    _type: STATEMENT_TYPE,
    subject: [{ name: kind, digest: { sha256: hash } }],
    predicateType: PREDICATE_TYPE,
    predicate: length === undefined ? { kind } : { kind, length },
  };
  return { payloadType: PAYLOAD_TYPE, payload: toBytes(canonicalText(statement)) };
}

function asLength(value: Json, path: string): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value > 0) return value;
  return mustBe("a positive integer", value, path);
}

/** Unknown members are ignored, as in-toto demands. */
export function readStatement({ payloadType, payload }: Message): SignedSubject {
  mustEqual(payloadType, "payloadType", PAYLOAD_TYPE);
  const statement = asObject(readJson(payload), "the statement");
  mustEqual(statement._type, "_type", STATEMENT_TYPE);
  mustEqual(statement.predicateType, "predicateType", PREDICATE_TYPE);
  const subjects = asArray(statement.subject, "subject");
  if (subjects.length !== 1) throw new Refusal(`it must have 1 subject, not ${subjects.length}`);
  const digests = asObject(asObject(subjects[0], "subject[0]").digest, "subject[0].digest");
  const { kind, length } = asObject(statement.predicate, "predicate");
  return {
    kind: asText(kind, "predicate.kind"),
    hash: asHex(digests.sha256, "subject[0].digest.sha256"),
    length: length === undefined ? undefined : asLength(length, "predicate.length"),
  };
}
