/** What the server tells the page. Only the page reads it, so it may change in any release. */

/** One of the files that were given as sides. */
export interface Seen {
  /** What it is. */
  what?: string;
  /** What the report calls it, if not by its place. */
  label?: string;
  /** Why it cannot be used, and what to do. */
  problem?: string;
  /** The option that would mend that. */
  remedy?: "json" | "context";
  /** The field that it is for, if it is no side. */
  belongs?: "policy" | "context";
}

export interface PageAnswer {
  files: Seen[];
  /** What to do next. */
  next?: string;
  /** The fields that differ, and keep metrics from being compared. */
  waivable: string[];
  report?: { html: string; markdown: string; json: { name: "receipt" | "result"; text: string } };
}
