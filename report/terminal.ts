/** Colour and alignment for a terminal. */
import type { Verdict } from "../core/verdict/verdict.ts";

export type Tone = Verdict | "VALID" | "warning" | "strong" | "faint";
export type Paint = (tone: Tone, text: string) => string;

const CODES: Record<Tone, string> = {
  VALID: "1;32",
  CONSISTENT: "1;32",
  DIVERGENT: "1;31",
  INCOMPARABLE: "1;33",
  INVALID: "1;35",
  warning: "33",
  strong: "1",
  faint: "2",
};

export function painter(colour: boolean): Paint {
  return (tone, text) => colour ? `\x1b[${CODES[tone]}m${text}\x1b[0m` : text;
}

/** How many columns `text` takes: none for a combining mark, two for CJK and emoji. */
export function width(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  // Built here because compiling Unicode properties takes longer than a whole small report.
  const none = new RegExp("[\\p{Mn}\\p{Me}\\p{Cf}]", "gu");
  const wide = new RegExp(
    "[\\u1100-\\u115f\\u2e80-\\ua4cf\\uac00-\\ud7a3\\uf900-\\ufaff\\uff00-\\uff60\\u{20000}-\\u{3fffd}\\p{Emoji_Presentation}]",
    "gu",
  );
  return [...text.replace(none, "").replace(wide, "..")].length;
}
