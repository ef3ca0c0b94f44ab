/** The text of an HTML report's one style element. A content security policy can allow it by hash. */
export const REPORT_STYLE: string = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1a2029; --soft: #586272; --rule: #dfe3e9; --band: #e3e9f2;
  --good: #11713f; --bad: #bb2430; --unsure: #875800; --broken: #7a35b8; --second: #1c62c9;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --card: #181e27; --ink: #e6eaf0; --soft: #9ba6b6; --rule: #2b3441;
    --band: #2a3547; --good: #5bd08f; --bad: #ff8a8f; --unsure: #ecbb54; --broken: #cda2ff;
    --second: #7db1ff;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 72rem; margin: 0 auto; padding: 2rem 1.5rem 3rem; background: var(--page);
  color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
}
h1, h2, h3, p, dl, dd, ul { margin: 0; }
code { font: .8125rem/1.6 var(--mono); white-space: pre-wrap; }
.CONSISTENT, .VALID { --tone: var(--good); }
.DIVERGENT { --tone: var(--bad); }
.INCOMPARABLE, .warning { --tone: var(--unsure); }
.INVALID { --tone: var(--broken); }
.card { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
.icon { fill: var(--tone); flex: none; }
.sign { fill: none; stroke: var(--card); stroke-width: 2.4; stroke-linecap: round; stroke-linejoin: round; }

.byline { margin-bottom: .8rem; color: var(--soft); }
.byline b { margin-right: .6rem; color: var(--ink); font-size: 1.15rem; letter-spacing: -.02em; }
.verdict, .warning {
  border: 1px solid color-mix(in srgb, var(--tone) 40%, var(--card)); border-radius: 10px;
  background: color-mix(in srgb, var(--tone) 7%, var(--card));
}
.verdict { display: grid; grid-template-columns: auto 1fr; gap: .25rem 1.1rem; padding: 1.4rem 1.5rem; }
.verdict .icon { width: 2.75rem; height: 2.75rem; grid-row: span 2; margin-top: .2rem; }
.verdict h1 { color: var(--tone); font-size: 1.7rem; line-height: 1.2; letter-spacing: .03em; }
.verdict p { font-size: 1.05rem; }
.warning { margin-top: .6rem; padding: .6rem 1rem; }
.warning b { color: var(--tone); margin-right: .4rem; }
.warning ul { padding-left: 1.1rem; }
.verified { display: flex; gap: .5rem; margin: .6rem 1rem 0; font-size: .875rem; }
.verified .icon { width: 1.1rem; height: 1.1rem; margin-top: .1rem; }

section { margin-top: 1.9rem; }
.heading { display: flex; flex-wrap: wrap; gap: 0 .8rem; align-items: baseline; margin-bottom: .55rem; }
.heading h2 { font-size: 1.05rem; }
.heading span, .key, .footer { color: var(--soft); font-size: .8125rem; }
.key { margin-top: .5rem; }
.footer, summary { padding: .65rem 1rem; }
details, .card > * + .footer { border-top: 1px solid var(--rule); }
summary { cursor: pointer; font-weight: 600; font-size: .875rem; }
details.warning { border-top-color: color-mix(in srgb, var(--tone) 40%, var(--card)); }
.warning summary { padding: 0; font: inherit; }
.warning[open] summary span { display: none; }

.scroll { overflow-x: auto; border-radius: 10px; }
table { width: 100%; border-collapse: collapse; font-size: .875rem; }
th, td { padding: .45rem .55rem; text-align: left; }
th:first-child, td:first-child { padding-left: 1rem; }
th:last-child, td:last-child { padding-right: 1rem; }
th { color: var(--soft); font-size: .78rem; font-weight: 600; white-space: nowrap; }
td { border-top: 1px solid var(--rule); }
td:first-child { font-weight: 600; }
td.text { max-width: 20rem; overflow-wrap: break-word; unicode-bidi: isolate; }
.fields td.text { min-width: 8rem; overflow-wrap: anywhere; }
.note td:first-child { padding-top: 0; border: 0; color: var(--soft); font-size: .8125rem; font-weight: 400; }
.number[data-label="interval"] { min-width: 5.8rem; font-size: .78rem; white-space: normal; overflow-wrap: normal; }
.metrics td.text:is([data-label="lane"], [data-label="metric"]) { overflow-wrap: break-word; }
.name td { padding-bottom: 0; }
.name + tr td { padding-top: .2rem; border: 0; font-weight: 400; }
.name small { display: inline-block; color: var(--soft); font-size: .75rem; font-weight: 400; }
td[data-label="pair"] { white-space: nowrap; }
.fields td.text + .text:not([data-label="why"]) { font-family: var(--mono); font-size: .8125rem; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.outcome { width: 1%; }
tr.DIVERGENT, tr.INCOMPARABLE { background: color-mix(in srgb, var(--tone) 5%, var(--card)); }
.badge {
  display: flex; gap: .4rem; align-items: center; color: var(--tone); white-space: nowrap;
  font-size: .72rem; font-weight: 700; letter-spacing: .03em;
}
.badge .icon { width: 1rem; height: 1rem; }

.figure { width: 24%; min-width: 10rem; text-align: center; }
.metrics:has([data-label="interval"]) .figure { width: 11.5rem; min-width: 7.5rem; white-space: normal; }
.plot { display: block; width: 100%; }
.plot rect { fill: var(--band); stroke: var(--soft); stroke-opacity: .35; }
.axis { stroke: var(--rule); }
.zero { stroke: var(--soft); }
.whisker { stroke: var(--tone); stroke-width: 1.5; }
.mark { overflow: visible; fill: var(--tone); }
.hollow { fill: var(--card); stroke: var(--tone); stroke-width: 2; }

.rounds { display: grid; grid-template-columns: auto 1fr; gap: .3rem .6rem; margin: 0; padding: .8rem 1rem; }
.rounds figcaption { grid-column: span 2; display: flex; gap: 1rem; justify-content: space-between; margin-bottom: .4rem; font-size: .875rem; font-weight: 600; }
.rounds > svg { width: 100%; height: 8rem; overflow: visible; border: solid var(--rule); border-width: 0 0 1px 1px; }
.rounds g * { fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
.rounds g path { stroke-width: 5; stroke-linecap: round; }
.ticks, .rounds p { display: flex; justify-content: space-between; color: var(--soft); font-size: .75rem; white-space: nowrap; }
.ticks { flex-direction: column; margin: -.55em 0; text-align: right; }
.rounds p { grid-column: 2; }
.rounds b::before { content: ""; display: inline-block; width: 1.4rem; margin: 0 .3rem .2rem .7rem; border-top: 2px solid; }
.second { color: var(--second); }
.first { color: var(--soft); }
.first polyline { stroke-dasharray: 4 3; }
.rounds b.first::before { border-top-style: dashed; }
.series { align-content: start; content-visibility: auto; contain-intrinsic-size: auto 14rem; }
.series small { display: block; color: var(--soft); font-size: .75rem; font-weight: 400; }
.series .runs * { stroke: var(--soft); stroke-width: 1; }
.series .runs path { stroke-width: 4; }
.level, .step { fill: none; stroke: var(--second); stroke-width: 2; vector-effect: non-scaling-stroke; }
.step { stroke: var(--tone); stroke-dasharray: 4 3; }
.series p span { overflow: hidden; text-overflow: ellipsis; }
.series ul { grid-column: span 2; padding: 0; list-style: none; font-size: .8125rem; }
.series li { color: var(--tone, var(--soft)); }

.call { padding: .8rem 1rem; }
.call code { font-size: 1rem; font-weight: 600; }
.panels { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr)); }
.panels > div { padding: .7rem 1rem; border-top: 1px solid var(--rule); }
.panels p { color: var(--soft); font-size: .8125rem; }
.panels b { color: var(--ink); margin-right: .3rem; }
.panels code { font-size: .9375rem; unicode-bidi: isolate; }
mark {
  background: color-mix(in srgb, var(--bad) 18%, var(--card)); color: inherit;
  border-bottom: 2px solid var(--bad);
}
.exhibit dl { border-top: 1px solid var(--rule); padding: .65rem 1rem; }

.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(21rem, 100%), 1fr)); gap: .75rem; }
.side { display: flex; gap: .8rem; padding: .9rem 1rem; }
.side h3 { font-size: .95rem; }
.side p { font-size: .875rem; }
.side code { display: block; color: var(--soft); font-size: .6875rem; }
.label {
  flex: none; min-width: 1.8rem; height: 1.8rem; border-radius: 6px; background: var(--band);
  padding: 0 .5rem; line-height: 1.8rem; text-align: center; white-space: nowrap;
}
dl { display: grid; grid-template-columns: max-content 1fr; gap: .4rem 1.2rem; padding: .9rem 1rem; }
dt { color: var(--soft); font-size: .875rem; }
dd code, .side code { user-select: all; }
.notes { margin-top: .4rem; padding-left: 1.1rem; color: var(--soft); font-size: .875rem; }

@media screen and (max-width: 54rem) {
  body { padding: 1rem .75rem 2rem; }
  .verdict { padding: 1rem; gap: .5rem .7rem; align-items: center; }
  .verdict .icon { width: 1.9rem; height: 1.9rem; grid-row: auto; margin: 0; }
  .verdict h1 { font-size: 1.4rem; }
  .verdict p { grid-column: span 2; font-size: 1rem; }
  dl { grid-template-columns: 1fr; gap: .1rem; }
}
@media screen and (max-width: 66rem) {
  table, tbody { display: block; }
  thead { display: none; }
  tr { display: flex; flex-wrap: wrap; gap: .3rem 1rem; padding: .7rem .9rem; }
  tr + tr, details tr { border-top: 1px solid var(--rule); }
  tr td, tr td:is(:first-child, :last-child) { padding: 0; border: 0; text-align: left; }
  tr.note { padding-top: 0; border: 0; }
  td:empty { display: none !important; }
  td.text { flex: 1 1 40%; min-width: 0; max-width: none; }
  td.number, td.text:is([data-label="unit"], [data-label="pair"], [data-label="gate"]) { flex: 1 1 auto; text-align: left; }
  td.number[data-label="interval"] { font-size: inherit; }
  td.text::before, td.number::before {
    content: attr(data-label); display: block; color: var(--soft); font: 400 .72rem/1.4 system-ui, sans-serif;
  }
  .metrics td.figure { flex: 1 1 0; min-width: 0; }
  td.outcome { flex: 0 0 8.2rem; align-self: center; }
  .metrics td:is([data-label="lane"], [data-label="metric"]) { order: -2; }
  .metrics tr:has(.figure)::before { content: ""; flex-basis: 100%; order: -1; margin-top: -.3rem; }
  .metrics tr:has(.figure)::after { content: ""; flex-basis: 100%; order: 1; }
  .metrics td:is(.figure, .outcome) { order: 2; }
  tr.name { padding-bottom: 0; }
  tr.name + tr { padding-top: .3rem; border: 0; }
  .fields td:first-child { flex: 1 1 50%; order: -2; }
  .fields td:first-child::before { display: none; }
  .fields td.outcome { order: -1; }
  .fields td.text + .text { flex-basis: 100%; display: grid; grid-template-columns: minmax(3rem, max-content) 1fr; column-gap: .4rem; align-items: baseline; }
}
@media (forced-colors: active) {
  .report * { --tone: CanvasText; --card: Canvas; --band: Canvas; --soft: CanvasText; }
}
@media print {
  :root { font-size: 12px; print-color-adjust: exact; }
  body { max-width: none; background: none; padding: 0 1px; font-size: .95rem; }
  .scroll { overflow: visible; }
  table { font-size: .8rem; }
  th, td { padding: .35rem .3rem; }
  th { white-space: normal; overflow-wrap: normal; }
  .metrics td.text:is([data-label="lane"], [data-label="metric"]) { min-width: 5.75rem; overflow-wrap: anywhere; }
  .metrics .figure, .metrics:has([data-label="interval"]) .figure { width: 12%; min-width: 4.5rem; }
  tr, .side, .rounds, .exhibit { break-inside: avoid; }
  .heading, .name, tr:has(+ .note) { break-after: avoid; }
  details::details-content { content-visibility: visible; }
}
`;
