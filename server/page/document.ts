/** The page's markup. Each control's name is the name of its field in the request. */
import { ADAPTER_NAMES } from "../../adapters/table.ts";
import { LABELS } from "../../core/measure/side.ts";
import { REPORT_STYLE } from "../../report/html/style.ts";
import { EXAMPLE } from "./example.ts";

function slot(name: string, label: string, prompt: string, attributes = ""): string {
  return `<div class="slot">
  <label>
    <input type="file" name="${name}" data-label="${label}" aria-label="File ${label}"${attributes}>
    <b class="label">${label}</b>
    <span><span class="chosen"></span><span class="what"></span><span class="prompt">${prompt}</span></span>
  </label>
  <button type="button" class="remove" aria-label="Remove file ${label}" hidden>Remove</button>
</div>`;
}

function side(label: string, prompt: string): string {
  return slot(label.toLowerCase(), label, prompt, " multiple");
}

/** They are named apart from the files in `examples/`, which hold other numbers. */
const EXAMPLE_LINKS = Object.keys(EXAMPLE).map((side) =>
  `<a href="page/${side}.synthetic.json" download="demo-${side}.synthetic.json">${side.toUpperCase()}</a>`
).join(" and ");

const OPTIONS = `<details id="options">
  <summary>Options<span id="in-use"></span></summary>
  <div class="controls">
    <label>Gate <select name="gate" data-said="gate $">
      <option value="">as the policy says, or any</option>
      <option value="any">any: fail on any difference</option>
      <option value="worse">worse: fail if B may be worse</option>
      <option value="regression">regression: fail if B is shown worse</option>
    </select></label>
    <label>Read as <select name="as" data-said="read as $">
      <option value="">detected</option>
      ${ADAPTER_NAMES.toSorted().map((name) => `<option>${name}</option>`).join("")}
    </select></label>
    <label><input type="checkbox" name="require_all" data-said="every lane required"> Require every lane of A</label>
    <label class="wide">Waive <input name="waive" data-list data-said="waived $" placeholder="fields that may differ, such as cpu, runtime" autocapitalize="off" spellcheck="false"></label>
  </div>
  <div class="sides">
    ${slot("policy", "Policy", "Tolerances by lane, aliases, what to ignore")}
    ${slot("context", "Context", "For a harness’s output that has none")}
    ${slot("context_b", "Context of B", "If it is not the same")}
    ${slot("inputs", "Inputs", "Of an HTTP retrieval run")}
  </div>
</details>`;

const WELCOME = `<div id="welcome"><dl>
  <dt>Timings</dt><dd>hyperfine, pytest-benchmark, Google Benchmark, JMH, Go, Criterion, BenchmarkDotNet, deno bench, vitest, pyperf, asv, vLLM, llama-bench, Lighthouse, k6, JMeter, Locust</dd>
  <dt>Scores</dt><dd>lm-evaluation-harness, Inspect, promptfoo, MTEB, trec_eval, or any CSV or JSON of numbers</dd>
  <dt>Evidence</dt><dd>Receipt chains, recordings of <code>run</code> and <code>replay</code>, or two Lean records with their target</dd>
  <dt>One file</dt><dd>A receipt, a bundle or a review is verified, and shows its whole report. A history shows when each metric changed</dd>
</dl></div>`;

export function pageHtml(maxBodyBytes: number): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>crosscheck</title>
<link rel="icon" href="page/icon.svg">
<style>${REPORT_STYLE}</style>
<link rel="stylesheet" href="page/style.css">
<script type="module" src="page/script.js"></script>
</head>
<body>
<header class="masthead">
  <h1>crosscheck</h1>
  <p>Do two measurements agree? Get a verdict that anyone can recompute. This server keeps nothing.</p>
</header>
<main>
<noscript><p class="warning">This page needs JavaScript. The API does not: see <a href="openapi.json">openapi.json</a>.</p></noscript>
<form id="form" class="card" autocomplete="off" data-limit="${maxBodyBytes}">
<div id="sides" class="sides" aria-live="polite">
${side("A", "Drop or choose the first file: the baseline")}
${side("B", "Drop or choose the file to compare with it")}
${[...LABELS.slice(2)].map((label) => side(label, "Add another, if you have one")).join("\n")}
</div>
<div class="controls">
  <label>Tolerance <input id="tolerance" name="tolerance" placeholder="default" aria-describedby="reading"><span id="percent">%</span></label>
  <span id="reading" aria-live="polite"></span>
  <button type="button" id="back" hidden>Back to my files</button>
  <button type="button" id="clear" hidden>Clear</button>
  <button type="button" id="example">Try a synthetic example</button>
  <button id="run" class="primary">Compare</button>
</div>
${OPTIONS}
<div class="controls" id="credentials" hidden>
  <label>Bearer token <input id="token" type="password" autocomplete="off"></label>
</div>
</form>
<p id="problem" class="warning" role="alert" hidden></p>
<div class="outcome-bar">
  <p id="status" role="status" tabindex="-1"></p>
  <button id="cancel" hidden>Cancel</button>
  <div id="saving" hidden>
    <a id="save-html" class="button">Save HTML</a>
    <a id="save-markdown" class="button">Save Markdown</a>
    <a id="save-json" class="button"></a>
    <button id="print">Print</button>
  </div>
</div>
<p id="examples" hidden>To recompute it, download its files ${EXAMPLE_LINKS}.</p>
<div id="offers"></div>
<div id="result"></div>
${WELCOME}
</main>
</body>
</html>
`;
}
