/** The page's markup. Each control's name is the name of its field in the request. */
import { LABELS } from "../../core/measure/side.ts";
import { REPORT_STYLE } from "../../report/html/style.ts";
import { EXAMPLE } from "./example.ts";

function slot(name: string, label: string, prompt: string, attributes = ""): string {
  return `<div class="slot">
  <label>
    <input type="file" name="${name}" aria-label="File ${label}"${attributes}>
    <b class="label">${label}</b>
    <span><span class="chosen"></span><span class="prompt">${prompt}</span></span>
  </label>
  <button type="button" class="remove" aria-label="Remove file ${label}" hidden>Remove</button>
</div>`;
}

function side(label: string, prompt: string): string {
  const name = label.toLowerCase();
  const example = name in EXAMPLE ? ` data-example="page/${name}.synthetic.json"` : "";
  return slot(name, label, prompt, ` data-side${example}`);
}

export const PAGE_HTML: string = `<!doctype html>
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
  <p>Verify one file, or see whether two independent measurements agree. This server keeps nothing.</p>
</header>
<main>
<noscript><p class="warning">This page needs JavaScript. The API does not: see <a href="openapi.json">openapi.json</a>.</p></noscript>
<form id="form" class="card" autocomplete="off">
<div class="sides">
${side("A", "Drop or choose a benchmark’s results, a chain, a bundle or a receipt")}
${side("B", "Add a second file to compare")}
${[...LABELS.slice(2)].map((label) => side(label, "Add another, if you have one")).join("\n")}
</div>
<div class="controls">
  <label>Tolerance <input name="tolerance" inputmode="decimal" placeholder="default" size="7" aria-describedby="share"></label>
  <span id="share">1% by default, 5% for timings</span>
  <button type="button" id="example">Try a synthetic example</button>
  <button id="run" class="primary">Verify</button>
</div>
<details id="options">
  <summary>Policy and waivers<span id="in-use"></span></summary>
  <div class="sides">
    ${slot("policy", "Policy", "Drop or choose a policy file")}
    <div class="controls">
      <label>Waive <input name="waive" data-list placeholder="fields, such as cpu, runtime" autocapitalize="off" spellcheck="false"></label>
    </div>
  </div>
</details>
<div class="controls" id="credentials" hidden>
  <label>Bearer token <input id="token" type="password" autocomplete="off"></label>
</div>
</form>
<p id="problem" class="warning" role="alert" hidden></p>
<div class="outcome-bar">
  <p id="status" role="status"></p>
  <a id="download" class="button" hidden></a>
</div>
<div id="result"></div>
</main>
</body>
</html>
`;
