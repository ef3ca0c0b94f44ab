/**
 * CrossReview's form of a reply: a findings heading, then for each finding an id such as `f-001`,
 * perhaps a title, and the bullets Where, What, Why, Severity estimate and Category.
 */
import type { Proposed } from "./findings.ts";

type Block = Partial<Record<"title" | "where" | "what" | "why" | "severity" | "category", string>>;

const HEADING = /^(#+ ?)?(section \d+\W{1,3}|\d\. )?findings( \(\d+\))?:?$/i;
const OTHER_HEADING = /^(#|section \d|o-\d|(observations|overall assessment):?$)/i;
const ID = /^(?:#+ ?|[-+] |\d+\. )?\[?f-\d+\b[\]\s:.)–—-]*(.*)/i;
const BULLET = /^(?:[-+] )?(where|what|why|severity|category)(?: estimate)? ?: ?(.*)/i;
const NOTHING = /^[_(]?(none|no (findings|issues)( were)?( found| identified)?)[_)]?([.!]|$)/i;

function proposed({ title, where = "", what, why, severity = "", category = "" }: Block): Proposed {
  const paths = [...where.matchAll(/`([^`(]+?)(?:(?::|#L)\d[^`]*)?`|([\w@./-]+)/g)]
    .map(([, quoted, bare]) => quoted ?? bare!.replace(/\.$/, ""));
  // A line "in the diff" is counted from somewhere else than the file's start.
  const line = /diff line|\d in (the )?diff/i.test(where)
    ? undefined
    : /(?:\w`?:|#L|\blines? ~?)(\d{1,9})/i.exec(where)?.[1];
  return {
    summary: title || what || why || where || "(no text)",
    detail: [title && what, (title || what) && why].filter(Boolean).join(" "),
    severity,
    category,
    confidence: "",
    file: paths.find((path) => /\/|\.\w+$/.test(path)) ?? paths[0],
    line: Number(line) || undefined,
    probes: [],
  };
}

/** `undefined` if `text` has no findings heading. */
export function readTextForm(text: string): { findings: Proposed[]; problem?: string } | undefined {
  const blocks: Block[] = [];
  let block: Block | undefined, field: keyof Block | undefined, opening: string | undefined;
  let begun = false, inside = false, inCode = false;
  for (const raw of text.split("\n")) {
    const line = raw.trim().replace(/^\* /, "- ").replace(/\*\*(?! )|(?<! )\*\*/g, "");
    const id = ID.exec(line), bullet = BULLET.exec(line);
    if (field && line.startsWith("```")) inCode = !inCode;
    else if (HEADING.test(line)) begun = inside = true;
    else if (!begun || /^([-*_]{3,})?$/.test(line)) continue;
    else if (id) {
      blocks.push(block = { title: id[1] });
      [field, inCode] = [undefined, false];
    } else if (!inCode && OTHER_HEADING.test(line)) {
      inside &&= line.startsWith("###") && !/o-\d|observations|assessment/i.test(line);
      block = field = undefined;
    } else if (bullet && (block || inside)) {
      field = bullet[1]!.toLowerCase() as keyof Block;
      // A finding that lacks its id is still one.
      if (block === undefined || block[field] !== undefined) blocks.push(block = {});
      block[field] = bullet[2]!;
    } else if (block && (field === "what" || field === "why")) block[field] += ` ${line}`;
    else if (inside) opening ??= line;
  }
  if (!begun) return undefined;
  const findings = blocks.map(proposed);
  if (block !== undefined && !(block.severity && block.category)) {
    return { findings, problem: "the reply is cut short in its last finding" };
  }
  if (findings.length > 0 || NOTHING.test(opening ?? "")) return { findings };
  return { findings, problem: "the reply neither lists findings nor says that there are none" };
}
