/** Users' text inside HTML or XML. */
import { visible } from "../core/text.ts";

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** `text` on one line, fit for an element or a quoted attribute. XML 1.0 allows all that is left. */
export function escaped(text: string): string {
  return visible(text).replace(/[&<>"']/g, (mark) => ENTITIES[mark]!);
}
