import { counted, type MatrixCell } from "@pi-clavister/cos-client";
import type { Anchors } from "../anchors.ts";
import type { Reviewed } from "../chapter.ts";
import { type Content, detail, html, joined } from "../markup.ts";

/** A cell's further rules are given by their numbers alone. */
const MOST_LINKS = 40;
/** A wider grid does not fit on paper, where the list of its cells says the same. */
const MOST_PRINTED_COLUMNS = 14;
const NAMES = new Map([
  ["core", "the firewall"],
  ["(other)", "an unknown interface"],
]);

const nameOf = (name: string): string => NAMES.get(name) ?? name;

function describeCell({ rules, conditional, own }: MatrixCell, anchors: Anchors): Content {
  const marked = new Set(conditional);
  const starred = (each: string): string => (marked.has(each) ? `${each}*` : each);
  const links = rules.slice(0, MOST_LINKS).map((index) => [anchors.ruleLink(index), marked.has(index) && "*"]);
  const rest = rules.slice(MOST_LINKS).map(starred);
  return [joined([...own.map(starred), ...links]), rest.length > 0 && `, and the rules at ${rest.join(", ")}`];
}

export function matrix({ interfaces, matrix: { cells, complete } }: Reviewed, anchors: Anchors, name: string): Content {
  const known = new Map(interfaces.map((each) => [each.name, each]));
  const rows = [...new Set([...known.keys(), ...cells.map(({ from }) => from)])];
  const columns = [...new Set([...known.keys(), ...cells.map(({ to }) => to).filter((to) => to !== "core"), "core"])];
  const byPair = new Map(cells.map((cell, at) => [`${cell.from}\n${cell.to}`, { cell, id: anchors.of(`c${at + 1}`) }]));
  const inOrder = rows.flatMap((from) => columns.flatMap((to) => byPair.get(`${from}\n${to}`) ?? []));

  const header = (each: string): Content => {
    const { kind, networks = [] } = known.get(each) ?? {};
    const behind =
      kind === "line" ? "internet" : networks.length > 1 ? counted(networks.length, "network") : networks[0];
    return [nameOf(each), detail(behind)];
  };
  const cellAt = (from: string, to: string): Content => {
    const { cell, id } = byPair.get(`${from}\n${to}`) ?? {};
    if (!cell) return html`<td>${complete ? "–" : "?"}</td>`;
    const count = cell.rules.length + cell.own.length;
    const label = `${nameOf(from)} to ${nameOf(to)}: ${counted(count, "rule")}`;
    return html`<td class="${known.get(from)?.kind === "line" ? "inbound" : "open"}"><a href="#${id}" aria-label="${label}">${count}</a></td>`;
  };
  return html`<p>Each number is of the rules that let something through, from the row to the column, after any translation.
${complete ? "A dash means that no connection can be opened." : html`<b class="warning">The matrix is not complete.</b>`}
A rule with * depends on a condition. Replies and multicast are left out.</p>
<div class="wide${columns.length > MOST_PRINTED_COLUMNS && " screen"}" role="group" aria-label="Matrix of ${name}" tabindex="0"><table class="matrix">
<caption>Which network reaches which</caption>
<thead><tr><th scope="col">From ↓ to →</th>${columns.map((to) => html`<th scope="col">${header(to)}</th>`)}</tr></thead>
<tbody>${rows.map((from) => html`<tr><th scope="row">${header(from)}</th>${columns.map((to) => cellAt(from, to))}</tr>\n`)}</tbody></table></div>
<ul class="cells">${inOrder.map(({ cell, id }) => html`<li id="${id}" tabindex="-1"><b>${nameOf(cell.from)} → ${nameOf(cell.to)}:</b> ${describeCell(cell, anchors)}</li>\n`)}</ul>`;
}
