// The few shapes that the page is made of. Whatever is put into `html` is escaped, unless it is markup already.

import { html } from "hono/html";

export { html, raw } from "hono/html";

export type Markup = ReturnType<typeof html>;
export type Content = Markup | string | number | false | null | undefined | Content[];

/** A browser lays out only the tables that are in view. */
const ROWS_PER_TABLE = 100;

export interface Row {
  cells: Content[];
  id?: string;
  className?: string;
}

/** Lets a place such as `9(old)/1(test)`, or a list without spaces, wrap between its words. */
export function breakable(text: string): Content {
  return joined(text.split(/(?<=\)\/|,)(?=\S)|(?<=\w)(?=\()/), html`<wbr>`);
}

/** On a phone each row becomes a card, whose lines get their labels from the table's `--1`, `--2` and so on. */
export function table(kind: string, caption: string, headers: string[], rows: Row[]): Markup[] {
  const labels = headers.map((header, at) => `--${at + 1}:"${header}"`).join(";");
  const rowOf = ({ cells, id, className }: Row): Markup =>
    html`<tr${id && html` id="${id}"`}${className && html` class="${className}"`}>${cells.map((cell) => html`<td>${typeof cell === "string" ? breakable(cell) : cell}</td>`)}</tr>\n`;
  return Array.from({ length: Math.ceil(rows.length / ROWS_PER_TABLE) }, (_, at) => {
    const own = rows.slice(at * ROWS_PER_TABLE, (at + 1) * ROWS_PER_TABLE);
    const isLong = rows.length > ROWS_PER_TABLE;
    return html`<div class="${isLong ? "part long" : "part"}"><table class="${kind}" style="${labels}">
<caption>${caption}${isLong && `, from row ${at * ROWS_PER_TABLE + 1}`}</caption>
<thead><tr>${headers.map((header) => html`<th scope="col">${header}</th>`)}</tr></thead>
<tbody>${own.map(rowOf)}</tbody></table></div>`;
  });
}

export function list(items: Content[]): Content {
  return items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

/** A lesser line under a cell's main one. */
export function detail(content: Content): Content {
  return content && html` <small>${content}</small>`;
}

/** `tone` is good, high, medium or low. The word says it too, for those who see no colour. */
export function badge(tone: string, word: string = tone): Markup {
  return html`<b class="badge ${tone}">${word}</b>`;
}

export function joined(items: Content[], separator: Content = ", "): Content {
  return items.map((item, at) => [at > 0 && separator, item]);
}
