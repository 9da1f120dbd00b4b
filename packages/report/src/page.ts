import { createHash } from "node:crypto";
import { counted, withoutControls } from "@pi-clavister/cos-client";
import { Anchors } from "./anchors.ts";
import type { Chapter, Reviewed } from "./chapter.ts";
import { badge, type Content, detail, html, type Row, raw, table } from "./markup.ts";
import { enableSearch } from "./search.ts";
import { matrix } from "./sections/matrix.ts";
import { exposure, network } from "./sections/network.ts";
import { changes, limits, standing } from "./sections/record.ts";
import { rules } from "./sections/rules.ts";
import { countChanges, countOf, describeStanding, SEVERITIES, summary } from "./sections/summary.ts";
import { STYLE } from "./style.ts";
import { figure, utc } from "./words.ts";

const SECTIONS: [id: string, title: string, write: (review: Reviewed, anchors: Anchors, name: string) => Content][] = [
  ["summary", "Summary and findings", summary],
  ["network", "Interfaces, networks and tunnels", network],
  ["internet", "What the internet can reach", exposure],
  ["matrix", "Which network reaches which", matrix],
  ["rules", "Rules", rules],
  ["standing", "Standing rules", standing],
  ["changes", "Changes", changes],
  ["limits", "What could not be judged", limits],
];
/** A browser reads every line break as a line feed, before it checks the hash. */
const SCRIPT = `(${enableSearch})(document)`.replaceAll("\r", "");
/** The page loads nothing, and runs no script but its own. */
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash("sha256").update(SCRIPT).digest("base64")}'`;

function sections(name: string, review: Reviewed, anchors: Anchors, level: number): Content {
  const links = SECTIONS.map(([id, title]) => html`<li><a href="#${anchors.of(id)}">${title}</a></li>`);
  return html`<nav aria-label="Contents for ${name}"><ul>${links}</ul></nav>
${SECTIONS.map(([id, title, write]) => html`<section id="${anchors.of(id)}"><h${level}>${title}</h${level}>\n${write(review, anchors, name)}</section>\n`)}`;
}

function overviewRow({ name, review }: Chapter, anchors: Anchors): Row {
  const link = html`<a href="#${anchors.of("top")}">${name}</a>`;
  if (!review)
    return { cells: [[link, detail(badge("high", "could not be read"))], ...Array<string>(6).fill("unknown")] };
  const counts = SEVERITIES.map((severity) => {
    const count = countOf(review, severity);
    return count > 0 ? badge(severity, figure(count)) : "0";
  });
  return { cells: [link, ...counts, figure(review.rules.length), describeStanding(review), countChanges(review)] };
}

function fleet(chapters: Chapter[]): Content {
  const parts = chapters.map((chapter, at) => ({ chapter, anchors: new Anchors(at, chapter.review?.rules ?? []) }));
  const headers = ["Firewall", "High", "Medium", "Low", "Rules", "Standing rules", "Changes"];
  const articles = parts.map(
    ({ chapter: { name, review, failure }, anchors }) => html`<article id="${anchors.of("top")}"><h2>${name}</h2>
${review ? sections(name, review, anchors, 3) : html`<p class="warning">It could not be read, and was not reviewed. ${failure}</p>`}</article>\n`,
  );
  const rows = parts.map(({ chapter, anchors }) => overviewRow(chapter, anchors));
  return html`<section><h2>Overview</h2>${table("overview", "Findings by firewall", headers, rows)}</section>${articles}`;
}

/** One page that needs no other file. Several firewalls get an overview first. */
export function toHtml(chapters: Chapter[]): string {
  const [first] = chapters;
  const only = chapters.length === 1 && first?.review ? first : undefined;
  const title = `Firewall review: ${only?.name ?? counted(chapters.length, "firewall")}`;
  const madeAt = chapters.find(({ review }) => review)?.review?.madeAt;
  const page = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${title}</title><style>${raw(STYLE)}</style></head>
<body${!only && html` class="fleet"`}><header><h1>${title}</h1>
<p>Made by pi-clavister${madeAt && ` on ${utc(madeAt)}`}. It is evidence for a review, and makes no claim of compliance.</p></header>
<main>${only ? sections(only.name, only.review, new Anchors(0, only.review.rules), 2) : fleet(chapters)}</main>
`;
  return `${withoutControls(String(page))}<script>${SCRIPT}</script></body></html>\n`;
}
