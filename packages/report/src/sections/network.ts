import type { Anchors } from "../anchors.ts";
import type { Reviewed } from "../chapter.ts";
import { type Content, detail, html, table } from "../markup.ts";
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

export function exposure({ internet }: Reviewed, anchors: Anchors): Content {
  const rows = internet.reach.map(({ path, words }) => ({
    cells: [words.to, words.target || "where it was sent", anchors.linkTo(path, words.by)],
  }));
  return [
    !internet.complete && html`<p class="warning">This list is not complete.</p>`,
    table("exposure", "What the internet can reach", ["Sent to", "Ends up at", "Allowed by"], rows),
    internet.complete && rows.length === 0 && html`<p>Nothing is allowed from the internet.</p>`,
  ];
}
