const CARD_LABELS = Array.from(
  { length: 8 },
  (_, at) => `td:nth-child(${at + 1})::before { content: var(--${at + 1}); }`,
);

export const STYLE: string = `
:root { --ink: #1b2430; --soft: #505b6b; --line: #d3d9e1; --wash: #f3f5f8; --link: #0b55b0; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0 auto; padding: 1.5rem; max-width: 76rem; color: var(--ink); background: #fff; font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.8rem; }
h2 { margin: 2.2rem 0 .6rem; font-size: 1.4rem; }
.fleet article > h2 { padding-top: 1rem; border-top: 3px solid var(--ink); }
section > :is(h2, h3) { margin: 2rem 0 .6rem; font-size: 1.2rem; }
header p, small, dt { color: var(--soft); }
small { display: block; font-size: .85em; font-weight: normal; }
a { color: var(--link); }
:focus-visible { outline: 3px solid var(--link); outline-offset: 1px; }
nav ul { display: flex; flex-wrap: wrap; gap: .4rem 1.2rem; padding: 0; list-style: none; }
summary { margin: .6rem 0; cursor: pointer; }
.summary { display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; align-items: flex-start; margin-bottom: 1rem; }
.tiles { display: flex; gap: .6rem; margin: 0; padding: 0; list-style: none; }
.tiles li { min-width: 5.8rem; padding: .6rem .9rem; border-radius: 8px; }
.tiles b { display: block; font-size: 1.9rem; line-height: 1.1; }
dl { flex: 1 1 22rem; margin: 0; }
dl div { display: grid; grid-template-columns: min(12rem, 40%) 1fr; gap: .6rem; }
dd { margin: 0; }
.badge { display: inline-block; padding: 0 .5em; border-radius: 4px; font-size: .9em; }
.high, .deny, .warning { color: #8f1414; background: #fde3e1; }
.medium, td.inbound { color: #6b4200; background: #fdeec9; }
.low, td.open { color: #12467f; background: #e0ecfb; }
.good, .allow { color: #14592b; background: #dcf3e2; }
.none, .other { color: var(--soft); background: var(--wash); }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
caption { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
th, td { padding: .4rem .6rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
thead th { background: var(--wash); font-size: .9em; }
td ul { margin: 0; padding: 0; list-style: none; white-space: pre-wrap; }
td li + li { margin-top: .3rem; }
td i { color: var(--soft); }
tr { scroll-margin: 4rem; }
tr:target { background: #fff8dc; }
tr.off { color: var(--soft); }
tr.off td:first-child b { text-decoration: line-through; }
.part { position: relative; }
.long { content-visibility: auto; contain-intrinsic-size: auto 6000px; }
.findings th:first-child { width: 8.5rem; }
.changes th:first-child { width: 14%; }
.findings th:nth-child(3) { width: 36%; }
.changes th:nth-child(n + 4) { width: 27%; }
.groups th:first-child, .overview th:first-child { width: 25%; }
.rules th:nth-child(6) { width: 11%; }
.wide { position: relative; max-width: 100%; margin: .8rem 0; overflow: auto; }
.wide:has(.matrix) { max-height: 75vh; }
.matrix { width: auto; table-layout: auto; white-space: nowrap; }
.matrix :is(th, td) { border: 1px solid var(--line); text-align: center; vertical-align: middle; }
.matrix th { position: sticky; top: 0; left: 0; background: var(--wash); }
.matrix thead th { z-index: 1; }
.matrix thead th:first-child { z-index: 2; }
.matrix th:first-child { text-align: left; }
.matrix td { padding: 0; color: var(--soft); }
.matrix a { display: block; padding: .6rem; font-weight: bold; scroll-margin: 4rem 9rem; }
.cells { padding: 0; list-style: none; }
.cells li { display: none; }
.cells li:target { display: block; padding: .6rem; background: #fff8dc; scroll-margin: 40vh; }
.search { margin: .6rem 0; }
.search input { width: 18rem; max-width: 100%; margin: .2rem .6rem .2rem 0; padding: .35rem .5rem; border: 1px solid var(--soft); border-radius: 4px; font: inherit; }
svg { display: block; max-width: 100%; height: auto; font: 12px ui-monospace, "DejaVu Sans Mono", monospace; }
svg path { fill: none; stroke: var(--soft); stroke-width: 1.5; }
svg rect { fill: #e0ecfb; stroke: var(--soft); }
svg text { fill: var(--ink); }
svg text:first-of-type { font-weight: bold; }
svg .tunnel { stroke-dasharray: 5 3; }
svg .tunnel rect { fill: #dcf3e2; }
svg :is(.line, .internet) rect { fill: #fdeec9; }
svg .firewall rect { fill: var(--ink); }
svg .firewall text { fill: #fff; }
@media screen and (max-width: 44rem) {
  body { padding: 1rem; }
  .part :is(table, tbody, tr) { display: block; }
  .part thead, .part td:empty { display: none; }
  .part tr { padding: .5rem 0; border-bottom: 1px solid var(--line); }
  .part td { display: block; position: relative; padding: .1rem 0 .1rem 6.2rem; border: 0; min-height: 1.5em; }
  .part td::before { position: absolute; left: 0; width: 6rem; color: var(--soft); font-size: .85em; }
  .part:has(.overview) td { padding-left: 9rem; }
  .part:has(.overview) td::before { width: 9rem; }
  ${CARD_LABELS.join("\n  ")}
}
@page { margin: 14mm; @bottom-right { content: counter(page) " of " counter(pages); font: 8pt sans-serif; } }
@media print {
  body { padding: 0; max-width: none; font-size: 8.5pt; print-color-adjust: exact; }
  nav, .search :is(label, small), .wide.screen { display: none; }
  a { color: inherit; text-decoration: none; }
  h2, h3, summary, section > p { break-after: avoid; }
  tr, .wide, .cells li { break-inside: avoid; }
  .fleet article { break-before: page; }
  .long, details::details-content { content-visibility: visible; }
  .wide, .wide:has(.matrix) { max-height: none; overflow: visible; }
  .matrix { width: 100%; table-layout: fixed; white-space: normal; }
  .matrix th { position: static; padding: .2rem; }
  .cells li, .cells li:target { display: block; padding: 0; background: none; }
  svg { max-height: 230mm; }
}
`;
