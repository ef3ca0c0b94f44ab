/** Reports for the tests of each format. */
import { explanation } from "../../core/verdict/explanation.ts";
import { crosscheck } from "../../mod.ts";
import { context, measured } from "./chains.ts";

export const IMG = "<img src=x onerror=alert(1)>";

/** Text that means something to some format, and how a reader should see it. */
export const AWKWARD = [
  ...[
    IMG,
    `"'></td></details><script>x</script>`,
    "]]> &amp; <!-- -->",
    "a|b\\|c\\",
    "`a` ``` b",
    "**a** _b_ ~~c~~ $d$ [e](f) ![g](h)",
    "@someone #12 GH-3 :smile: www.example.com https://example.com",
    "# heading",
    "1. item",
    "---",
    "検索 🔎",
  ].map((text) => [text, text]),
  ["a\nb\x00\x1b\u202e\uffff\ud800", "a\\u000ab\\u0000\\u001b\\u202e\\uffff\\ud800"],
];

export function row(changes = {}) {
  const numbers = { a: 1, b: 1, delta: 0, tolerance: 0.01 };
  return { lane: "lane", metric: "metric", verdict: "CONSISTENT", ...numbers, ...changes };
}

export function report(parts = {}) {
  return explanation({ verdict: "DIVERGENT", cause: "Cause.", claim: "Claim.", ...parts });
}

/** A report with `text` wherever a user's text can be. */
export function filledWith(text) {
  const field = { field: text, a: text, b: text };
  return report({
    cause: text,
    claim: text,
    command: text,
    sides: [{ label: "A", name: text, description: text, hash: "f".repeat(64) }],
    rows: [row({ lane: text, metric: text, note: text, pair: text, verdict: "DIVERGENT" })],
    observations: [{ ...field, target: text, verdict: "INCOMPARABLE" }],
    differences: [field],
    notCompared: [{ subject: text, reason: text }],
    warnings: [text],
    notes: [text],
  });
}

/** Two chains of `lanes` lanes. Every tenth diverges, and A has one lane more. */
export function manyLanes(lanes) {
  const side = (value) =>
    Object.fromEntries(Array.from({ length: lanes }, (_, n) => [`lane-${n}`, { score: value(n) }]));
  return [
    measured({ ...side(() => 1000), lonely: { score: 1 } }),
    measured(side((n) => n % 10 === 0 ? 1020 + n : 995 + n % 10), context("b")),
  ];
}

export function comparedLanes(lanes) {
  return crosscheck(...manyLanes(lanes));
}
