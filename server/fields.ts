/** The named parts of a request, whether it came as JSON, as multipart or as one bare document. */
import { concat, parse } from "../core/json/encoding.ts";
import { attempt } from "../core/refusal.ts";
import { jsonFields } from "./json_fields.ts";
import { multipartParts } from "./multipart.ts";
import { Problem } from "./problem.ts";
import { joined } from "./slices.ts";

export interface RequestField {
  chunks: Uint8Array[];
  /** The name of an uploaded file. It is only ever shown. */
  fileName?: string;
}

/** The fields that an operation takes. */
export interface FieldRules {
  required: string[];
  optional: string[];
  /** Whether a body that is not multipart is itself the first required field. */
  bare?: boolean;
}

export class RequestFields {
  readonly #fields = new Map<string, RequestField>();
  readonly #rules: FieldRules;

  constructor(rules: FieldRules) {
    this.#rules = rules;
  }

  add(name: string, field: RequestField): void {
    const known = [...this.#rules.required, ...this.#rules.optional];
    if (!known.includes(name)) {
      const quoted = JSON.stringify(name.slice(0, 80));
      throw new Problem(400, `Unknown field ${quoted}. Use: ${known.join(", ")}.`);
    }
    if (this.#fields.has(name)) throw new Problem(400, `The field ${name} is given twice.`);
    this.#fields.set(name, field);
  }

  has(name: string): boolean {
    return this.#fields.has(name);
  }

  get(name: string): RequestField {
    const field = this.#fields.get(name);
    if (field === undefined) throw new Problem(400, `The field ${name} is missing.`);
    return field;
  }

  bytes(name: string): Uint8Array {
    const { chunks } = this.get(name);
    return chunks.length === 1 ? chunks[0]! : concat(chunks);
  }

  /** A short field, such as a number or a name. */
  text(name: string): string {
    const bytes = this.bytes(name);
    if (bytes.length > 8192) throw new Problem(400, `The field ${name} is too long.`);
    return new TextDecoder().decode(bytes).trim();
  }

  /** Names, given as a JSON array of strings or as one bare name. */
  list(name: string): string[] {
    const text = this.text(name);
    if (!text.startsWith("[")) return [text];
    const items = attempt(() => parse(text));
    if (Array.isArray(items) && items.every((item) => typeof item === "string")) return items;
    throw new Problem(400, `The field ${name} must be a name, or a JSON array of names.`);
  }

  /** What to call a field's document. Two uploads of one name are told apart by their fields. */
  label(name: string): string {
    const { fileName } = this.get(name);
    if (!fileName) return `${name}.json`;
    const twins = [...this.#fields.values()].filter((field) => field.fileName === fileName);
    return (twins.length > 1 ? `${name}/` : "") + fileName.slice(0, 255);
  }
}

/** The value of a switch. */
export function isOn(name: string, text: string): boolean {
  if (/^(1|0|true|false)$/.test(text)) return text === "1" || text === "true";
  throw new Problem(400, `${name} must be 1 or 0.`);
}

function looksLikePath(bytes: Uint8Array): boolean {
  return bytes.length < 256 && /^[\w./-]+\.\w+$/.test(new TextDecoder().decode(bytes));
}

export async function readFields(
  chunks: Uint8Array[],
  contentType: string,
  rules: FieldRules,
): Promise<RequestFields> {
  const fields = new RequestFields(rules);
  if (/^multipart\/form-data/i.test(contentType)) {
    for (const { name, fileName, bytes } of multipartParts(await joined(chunks), contentType)) {
      if (fileName === undefined && rules.required.includes(name) && looksLikePath(bytes)) {
        throw new Problem(
          400,
          `The field ${name} holds a file's name, not its content. With curl, write ${name}=@FILE.`,
        );
      }
      fields.add(name, { chunks: [bytes], fileName });
    }
  } else if (rules.bare) fields.add(rules.required[0]!, { chunks });
  else {
    for await (const [name, bytes] of jsonFields(await joined(chunks))) {
      fields.add(name, { chunks: [bytes] });
    }
  }
  for (const name of rules.required) fields.get(name);
  return fields;
}
