import { type Resolved, type ReviewedRule, withoutControls } from "@pi-clavister/cos-client";
import { stringify } from "csv-stringify/sync";
import type { Chapter } from "./chapter.ts";
import { describeNoHit, itemsOf, tellsMore } from "./words.ts";

/** Excel holds 32,767 characters in a cell, and makes new rows of the rest. */
const LONGEST_CELL = 32_000;

function listOf(resolved: Resolved): string {
  const items = itemsOf(resolved);
  const all = items.join(", ");
  if (all.length <= LONGEST_CELL) return all;
  const kept = all.slice(0, LONGEST_CELL).split(", ").slice(0, -1);
  return `${kept.join(", ")}, and more: the page and --json have all ${items.length}`;
}

function withMembers(resolved: Resolved): string {
  return tellsMore(resolved) ? `${resolved.name} (${listOf(resolved)})` : resolved.name;
}

const COLUMNS: Record<string, (rule: ReviewedRule) => string | number> = {
  // A spreadsheet takes a place such as 9/1 for a date.
  index: ({ index }) => index.replaceAll("/", " > "),
  name: ({ name }) => name,
  type: ({ type }) => type,
  action: ({ action }) => action,
  state: ({ state }) => state,
  "source interface": ({ sourceInterface }) => withMembers(sourceInterface),
  source: ({ source }) => source.name,
  "source addresses": ({ source }) => listOf(source),
  "destination interface": ({ destinationInterface }) => withMembers(destinationInterface),
  destination: ({ destination }) => destination.name,
  "destination addresses": ({ destination }) => listOf(destination),
  service: ({ service }) => service.name,
  ports: ({ service }) => listOf(service),
  effects: ({ effects }) => effects.join("; "),
  "depends on": ({ dependsOn }) => dependsOn.join("; "),
  logged: ({ isLogged }) => (isLogged ? "yes" : "no"),
  hits: ({ hits }) => hits ?? "",
  "last hit": ({ last }) => last ?? "",
  "without hits": (rule) => (rule.last === null ? describeNoHit(rule) : ""),
  comment: ({ comment }) => comment,
};

/** One row for each rule. A firewall that could not be read has one row that says so. */
export function toCsv(chapters: Chapter[]): string {
  const names = Object.keys(COLUMNS);
  const cells = Object.values(COLUMNS);
  const rows = chapters.flatMap(({ name, review, failure }) =>
    review
      ? review.rules.map((rule) => [name, ...cells.map((cell) => cell(rule))])
      : [[name, ...names.map((column) => ({ state: "not read", comment: failure })[column] ?? "")]],
  );
  // Where a spreadsheet parts cells at semicolons, only quotes keep the text after one from starting a cell.
  const options = { escape_formulas: true, quoted_match: /[;\t]/ };
  return withoutControls(stringify([["firewall", ...names], ...rows], options));
}
