import type { Anchors } from "../anchors.ts";
import type { Reviewed } from "../chapter.ts";
import { type Content, detail, html, joined, table } from "../markup.ts";
import { diagram } from "./diagram.ts";

export function network({ interfaces }: Reviewed, _: Anchors, name: string): Content {
  if (interfaces.length === 0) return html`<p>The configuration describes no interface.</p>`;
  const rows = interfaces.map((each) => ({
    cells: [
      [html`<b>${each.name}</b>`, detail([each.type, each.over.length > 0 && ` on ${each.over.join(", ")}`])],
      [each.isLeased ? "leased" : each.addresses.join(", "), detail(each.peer && `far end: ${each.peer}`)],
      [
        ...(each.hasDefaultRoute ? [each.kind === "line" ? "the internet" : "the default route"] : []),
        ...each.networks,
      ].join(", "),
      each.comment,
    ],
  }));
  return html`<div class="wide">${diagram(name, interfaces)}</div>
${table("interfaces", "Interfaces", ["Interface", "Address", "Leads to", "Comment"], rows)}`;
}

/** The matrix has these in a line's row. They matter behind a provider's router, or on a provider's private network. */
function otherWaysIn({ internet, interfaces, matrix, rules }: Reviewed, anchors: Anchors): Content {
  const lines = new Set(interfaces.flatMap(({ kind, name }) => (kind === "line" ? name : [])));
  const inbound = new Set(matrix.cells.flatMap((cell) => (lines.has(cell.from) ? cell.rules : [])));
  const listed = new Set(internet.reach.map(({ path }) => JSON.stringify(path)));
  const links = rules
    .filter(({ index, path }) => inbound.has(index) && !listed.has(JSON.stringify(path)))
    .map(({ index }) => anchors.ruleLink(index));
  return (
    links.length > 0 &&
    html`<p>These rules also let packets in on a line, from addresses that are not the internet's: ${joined(links)}.</p>`
  );
}

export function exposure(review: Reviewed, anchors: Anchors): Content {
  const { internet } = review;
  const rows = internet.reach.map(({ path, words }) => ({
    cells: [words.to, words.target || "where it was sent", anchors.linkTo(path, words.by)],
  }));
  return [
    !internet.complete && html`<p class="warning">This list is not complete.</p>`,
    table("exposure", "What the internet can reach", ["Sent to", "Ends up at", "Allowed by"], rows),
    internet.complete && rows.length === 0 && html`<p>Nothing is allowed from the internet.</p>`,
    internet.complete && otherWaysIn(review, anchors),
  ];
}
