import { Graph, layout } from "@dagrejs/dagre";
import type { ListedInterface } from "@pi-clavister/cos-client";
import { type Content, html } from "../markup.ts";

/** The diagram has a font of fixed width, so that a box's size is known without a browser. */
const [CHARACTER_WIDTH, LINE_HEIGHT, PADDING] = [7.3, 16, 8];
const LONGEST_LINE = 36;
const MOST_NETWORKS = 3;
const [INTERNET, FIREWALL] = ["internet", "firewall"];

interface Box {
  kind: string;
  lines: string[];
}

function linesOf({
  name,
  type,
  addresses,
  isLeased,
  networks,
  hasDefaultRoute,
  kind,
  over,
  peer,
}: ListedInterface): string[] {
  const more = networks.length - MOST_NETWORKS;
  return [
    name,
    [type, ...(over.length > 0 ? [`on ${over.join(", ")}`] : [])].join(" "),
    ...(isLeased ? ["leased address"] : kind === "line" ? addresses : []),
    ...(peer ? [`to ${peer}`] : []),
    ...(kind === "line" ? [] : more > 1 ? [...networks.slice(0, MOST_NETWORKS), `and ${more} more`] : networks),
    ...(hasDefaultRoute && kind !== "line" ? ["default route"] : []),
  ];
}

function cut(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE - 1).toWellFormed()}…` : line;
}

/** The internet and the tunnels are left of the firewall, and its own networks are right of it. */
export function diagram(name: string, interfaces: ListedInterface[]): Content {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 10, ranksep: 48, marginx: 2, marginy: 2 });
  const boxes = new Map<string, Box>();
  const add = (id: string, kind: string, text: string[]): void => {
    const lines = text.map(cut);
    boxes.set(id, { kind, lines });
    const width = Math.max(...lines.map(({ length }) => length)) * CHARACTER_WIDTH;
    graph.setNode(id, { width: width + 2 * PADDING, height: lines.length * LINE_HEIGHT + 2 * PADDING });
  };
  const lines = interfaces.filter(({ kind }) => kind === "line");
  // The port under a PPPoE line is no inner network. Its address is a loopback one, if it has any.
  const isBare = (port: string): boolean =>
    interfaces.some((each) => each.name === port && each.networks.every((network) => network.startsWith("127.")));
  const carriersOfLines = new Set(lines.flatMap(({ over }) => over.filter(isBare)));
  add(FIREWALL, FIREWALL, [name]);
  if (lines.length > 0) add(INTERNET, INTERNET, ["Internet"]);
  // The layout puts the last box on top.
  for (const [at, each] of [...interfaces.entries()].reverse()) {
    const id = `${at}`;
    add(id, each.kind, linesOf(each));
    if (each.kind === "line") graph.setEdge(INTERNET, id, {});
    if (each.kind === "port" && !carriersOfLines.has(each.name)) graph.setEdge(FIREWALL, id, {});
    else graph.setEdge(id, FIREWALL, {});
  }
  layout(graph);

  const edges = graph.edges().map(({ v, w }: { v: string; w: string }) => {
    const [from, to] = [graph.node(v), graph.node(w)];
    const [left, right] = [from.x + from.width / 2, to.x - to.width / 2];
    const middle = (left + right) / 2;
    const path = `M${left} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${right} ${to.y}`;
    return html`<path class="${boxes.get(v)?.kind}" d="${path}"/>`;
  });
  const nodes = [...boxes].map(([id, { kind, lines }]) => {
    const { x, y, width, height } = graph.node(id);
    const text = lines.map(
      (line, at) => html`<text x="${PADDING}" y="${PADDING + 12 + at * LINE_HEIGHT}">${line}</text>`,
    );
    return html`<g class="${kind}" transform="translate(${x - width / 2} ${y - height / 2})"><rect width="${width}" height="${height}" rx="6"/>${text}</g>`;
  });
  const { width = 0, height = 0 } = graph.graph();
  return html`<svg role="img" aria-label="The interfaces of ${name}, as in the table below" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}">${edges}${nodes}</svg>`;
}
