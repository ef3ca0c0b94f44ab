/** The page's markup. Each control's name is the name of its field in the request. */
import { REPORT_STYLE } from "../../report/html/style.ts";

function slot(name: string, prompt: string): string {
  const label = name.toUpperCase();
  return `<div class="slot">
  <label>
    <input type="file" name="${name}" aria-label="File ${label}" data-side data-example="page/${name}.synthetic.json">
    <b class="label">${label}</b>
    <span><span class="chosen"></span><span class="prompt">${prompt}</span></span>
  </label>
  <button type="button" class="remove" aria-label="Remove file ${label}" hidden>Remove</button>
</div>`;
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
${slot("a", "Drop or choose a chain, bundle or receipt")}
${slot("b", "Add a second chain to compare")}
</div>
<div class="controls">
  <label>Tolerance <input name="tolerance" inputmode="decimal" placeholder="0.01" size="7" aria-describedby="share"></label>
  <span id="share">0.01 or 1%</span>
  <button type="button" id="example">Try a synthetic example</button>
  <button id="run" class="primary">Verify</button>
</div>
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
