/** Users' text inside HTML or XML, and the markup that every HTML section shares. */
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

/** `html` under a heading, with `aside` beside the title. Nothing, if `html` is empty. */
export function section(title: string, html: string, aside = ""): string {
  const heading = `<h2>${escaped(title)}</h2>${aside && `<span>${aside}</span>`}`;
  return html && `<section><div class="heading">${heading}</div>${html}</section>`;
}
