/** Users' text inside GitHub's Markdown. */
import { visible } from "../core/text.ts";
import { count } from "../core/wording.ts";

/** The most characters that are shown of any one text. */
export const LONGEST = 600;

const PLAIN = /^["'(+-]*[\p{L}\p{N}]+(?:[-–_.,/'=+][\p{L}\p{N}]+)*["')%×.,;:?]*$/u;
/** Words without markup that GitHub still makes into links: sites, issues and commits. */
const LINKED = /www\.|gh-\d|\b(?=\d*[a-f])[\da-f]{7,}\b/i;

function cutWithNotice(text: string): string {
  if (text.length <= LONGEST) return text;
  const kept = text.slice(0, LONGEST).replace(/[\ud800-\udbff]$/, "");
  return `${kept} (${count([...text.slice(kept.length)].length, "more character")} cut)`;
}

/**
 * `text`, fit for a paragraph, a list item or a table cell.
 *
 * A backslash does not stop a mention, an issue link or an emoji, so any word that is not plain goes
 * in a code span. Pipes and backticks, which could end a cell or a span, stay outside as entities.
 */
export function inert(text: string): string {
  return cutWithNotice(visible(text)).trim()
    .replace(/[|`]|[^ |`]+/g, (word) => {
      if (word === "|" || word === "`") return `&#${word.charCodeAt(0)};`;
      if (PLAIN.test(word) && !LINKED.test(word)) return word;
      return /.[,.;]$/.test(word) ? `\`${word.slice(0, -1)}\`${word.at(-1)}` : `\`${word}\``;
    })
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** Lines in a fence that they cannot close. */
export function fenced(language: string, ...lines: string[]): string {
  const text = lines.map(visible).join("\n");
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
