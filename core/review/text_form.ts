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
/** Prose that reads as a finding: an item of a list with a file in it, or a file and a line. */
const LOOSE_FINDING = /^(\d+[.)]|[-+]) .*\w\.[a-z]{1,4}\b|\w\.[a-z]{1,4}`?(:|,? line )\d/;
export const GAVE_UP =
  /\b(I|we) (could ?n[o']t|can ?n?[o']t|(am|was|were) (unable|not able))\b|^error\b/i;
/** A longer Where is no place, and is slow to search. */
const LONGEST_PLACE = 1000;

export interface TextForm {
  findings: Proposed[];
  problem?: "cut_short" | "partly_read" | "unreadable";
  /** The text under the heading that is part of no finding. */
  prose: string;
}

function proposed(block: Block): Proposed {
  const { title, what, why, severity = "", category = "" } = block;
  const where = block.where?.slice(0, LONGEST_PLACE) ?? "";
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
export function readTextForm(text: string): TextForm | undefined {
  const blocks: Block[] = [], loose: string[] = [];
  let block: Block | undefined, field: keyof Block | undefined;
  let begun = false, inside = false, inCode = false, quoted = false;
  for (const raw of text.split("\n")) {
    const line = raw.trim().replace(/^\* /, "- ").replace(/\*\*(?! )|(?<! )\*\*/g, "");
    const id = ID.exec(line), bullet = BULLET.exec(line);
    if (field && line.startsWith("```")) inCode = !inCode;
    else if (HEADING.test(line)) {
      begun = inside = true;
      block = field = undefined;
    } else if (!begun && line.startsWith("```")) quoted = !quoted;
    else if (!(begun || id || block) || /^([-*_]{3,})?$/.test(line)) continue;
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
    } else if (block && field && field !== "category") block[field] += ` ${line}`;
    else if (inside && !line.startsWith("```")) loose.push(line);
  }
  if (!begun) return undefined;
  const findings = blocks.map(proposed), none = NOTHING.exec(loose[0] ?? "")?.[0];
  if (none !== undefined) loose[0] = loose[0]!.slice(none.length).trim();
  const read = { findings, prose: loose.filter(Boolean).join("\n") };
  if (block !== undefined && !(block.severity && block.category)) {
    return { ...read, problem: "cut_short" };
  }
  if (loose.some((line) => LOOSE_FINDING.test(line))) return { ...read, problem: "partly_read" };
  if (findings.length > 0) return read;
  // A heading in a code fence, after other words, may be a quotation from the change.
  const own = !quoted || text.trimStart().startsWith("```");
  const clean = none !== undefined && own && !loose.some((line) => GAVE_UP.test(line));
  return clean ? read : { ...read, problem: "unreadable" };
}
