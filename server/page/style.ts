/** What the page adds to the report's style, whose colours it shares. */
export const PAGE_STYLE: string = `
[hidden] { display: none !important; }
.masthead { display: flex; flex-wrap: wrap; gap: .1rem 1rem; align-items: baseline; margin-bottom: 1rem; }
.masthead h1 { font-size: 1.4rem; letter-spacing: -.02em; }
.masthead p, .prompt, .what, #reading, #status, #welcome { color: var(--soft); }
form { padding: 1rem; }
form .sides { grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: .6rem; }
.slot { display: flex; align-items: center; position: relative; border: 1.5px dashed var(--soft); border-radius: 8px; }
.slot label { display: flex; flex: 1; align-self: stretch; gap: .8rem; align-items: center; padding: 1rem; cursor: pointer; }
.slot input { position: absolute; width: 1px; height: 1px; opacity: 0; }
.slot:hover, .dragging .slot { background: var(--page); }
.slot.filled { border: 1.5px solid var(--rule); background: var(--page); }
.filled .prompt { display: none; }
#sides .slot:nth-child(n + 3):not(.filled) { border-color: var(--rule); font-size: .875rem; }
#sides .slot:nth-child(n + 3):not(.filled) label { padding-block: .3rem; }
.slot.filled label { padding-block: .6rem; }
.chosen { font-weight: 600; }
.what { display: block; font-size: .8125rem; }
.slot.unusable, .controls [aria-invalid="true"] { border-color: var(--bad); }
.unusable .what, .controls:has([aria-invalid="true"]) #reading { color: var(--bad); }
#sides:has(.unusable) { grid-template-columns: 1fr; }
.unusable .what { font-size: .875rem; }
.controls { display: flex; flex-wrap: wrap; gap: .6rem; align-items: center; margin-top: .9rem; }
.controls label { display: flex; gap: .45rem; align-items: center; max-width: 100%; white-space: nowrap; }
.controls select { min-width: 0; }
#tolerance { width: 5.5rem; text-align: right; }
#options { margin-top: .9rem; }
#options summary { padding: .65rem 0 0; color: var(--soft); font-weight: 400; }
#in-use { color: var(--ink); font-weight: 600; }
#options .sides { margin-top: .7rem; }
#options .slot { font-size: .875rem; }
#options .slot label { padding-block: .4rem; }
#options .controls { column-gap: 1.4rem; }
#options .wide { flex: 1 1 18rem; }
.wide input { flex: 1; width: 0; }
#welcome { margin-top: 1.4rem; }
#welcome dt { color: var(--ink); font-weight: 600; }
#welcome dl { padding: 0 1rem; font-size: .875rem; }
#reading { margin-right: auto; font-size: .8125rem; }
button, .button, .controls :is(input, select) {
  padding: .45rem .9rem; border: 1px solid color-mix(in srgb, var(--soft) 60%, var(--card));
  border-radius: 7px; background: var(--card); color: inherit; font: inherit; text-decoration: none;
}
button, .button { flex: none; cursor: pointer; font-size: .875rem; font-weight: 600; text-align: center; }
button:hover, .button:hover { border-color: var(--ink); }
.primary { min-width: 6.5rem; border-color: var(--ink); background: var(--ink); color: var(--card); }
.remove { margin-right: .4rem; border-color: transparent; background: none; color: var(--soft); font-weight: 400; }
:focus-visible, .slot:has(input:focus-visible) { outline: 2px solid var(--ink); outline-offset: 2px; }
.outcome-bar { display: flex; flex-wrap: wrap; gap: .5rem 1rem; align-items: center; justify-content: space-between; margin: 1rem 0; }
#status { margin-right: auto; font-size: .875rem; }
.outcome-bar:has(#saving[hidden]) #status { color: var(--ink); font-size: 1rem; }
#saving, #offers { display: flex; flex-wrap: wrap; gap: .4rem; }
#examples { margin: -.4rem 0 1rem; color: var(--soft); font-size: .875rem; }
#examples a { color: inherit; }
[inert] { opacity: .4; }
#result .verdict { scroll-margin-bottom: 35vh; }
#offers:empty { display: none; }
#offers { margin-bottom: 1rem; }
#offers button { max-width: 100%; border-color: var(--ink); background: var(--ink); color: var(--card); }
/* The form already names the files, and says what is wrong with each. */
@media screen { #result .byline, #result .INVALID.verdict ~ section { display: none; } }
@media (max-width: 30rem) { .slot label { padding: .7rem 0 .7rem .7rem; } .chosen { font-size: .875rem; }
  .unusable .remove { position: absolute; top: .15rem; right: -.4rem; } .unusable .chosen { display: block; margin-right: 4.5rem; }
  .slot.unusable label { padding-right: .7rem; } body:has(.filled) .masthead p { display: none; }
  #reading { flex: 1 0 100%; } #saving > *, .controls button { flex: 1 1 auto; } }
@media print { form, .masthead, .outcome-bar, #offers, #examples { display: none; } }
`;

export const PAGE_ICON: string = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">' +
  '<rect width="24" height="24" rx="5" fill="#1a2029"/>' +
  '<path d="M6 9h12M6 15h12" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>';
