import { columnsOf, isRule } from "@pi-clavister/cos-cli-framing/syntax";
import { findSecretNames, type SecretName } from "../names.ts";
import { lineAfter, lineBefore, lineEnd, lineStart, type Span } from "../text.ts";
import { NARROWEST_WRAP } from "../wraps.ts";

export interface Column {
  start: number;
  title: string;
  secret?: SecretName | undefined;
}

/** The columns on one line of a row. A row has several lines only if a terminal wrapped the table. */
export interface Segment {
  columns: Column[];
  /** Empty if the table has none. */
  rule: string;
}

/** The span covers the titles and the rule. */
export interface Header extends Span {
  segments: Segment[];
  /** How many spaces are sure to stand between two cells. */
  gap: number;
  /** The rule has a run of dashes under each title. */
  matchesRule: boolean;
}

/** `Name  Shared Secret`. Titles have no underscore, and the first does not end in a digit as the name `T1` does. */
const TITLES = /^(?! *[A-Za-z]+\d)[A-Za-z\d #/()-]+$/;
const LOWER_CASE_WORD = /(?:^| )[a-z-]/;
/** Words with single spaces between them, such as `Shared Secret`. */
const TITLE = /\S+(?: \S+)*/g;
/** The wrapped end of a rule may be a single dash. */
const REST_OF_RULE = /^ *[=-][ =-]*$/;
const LONGEST_HEADER = 2048;
const MOST_SEGMENTS = Math.ceil(LONGEST_HEADER / NARROWEST_WRAP);
/** A gap between two columns may have been trimmed from the end of a wrapped line. */
const SHORTEST_WRAPPED_RULE = NARROWEST_WRAP - 2;

/** Lines of words that may have reached the margin, and the line that ends them. */
const WRAPPED_TITLES = new RegExp(
  `(?:[A-Za-z #/()-]{${SHORTEST_WRAPPED_RULE},${LONGEST_HEADER}}\\n){1,3}[A-Za-z #/()-]{1,${LONGEST_HEADER}}(?=\\n|$)`,
  "y",
);

function secretNamed(title: string): SecretName | undefined {
  return findSecretNames(title).find(({ end }) => end === title.length);
}

function titleStarts(titles: string): number[] {
  return Array.from(titles.matchAll(TITLE), ({ index }) => index);
}

function segmentOf(titles: string, rule: string, starts: number[]): Segment {
  const columns = starts.map((start, index) => {
    const title = titles.slice(start, starts[index + 1]).trim();
    return { start, title, secret: secretNamed(title) };
  });
  return { columns, rule };
}

/** Whether each run of dashes has a title of its own. On a wrapped line, the first may go on from the line above. */
function standsOver(titles: string, rule: string, isFirstLine: boolean): boolean {
  return columnsOf(rule).every(({ start, end }) =>
    start === 0 && !isFirstLine ? true : titles.slice(start, end).trim() !== "" && !titles.charAt(start - 1).trim(),
  );
}

/** A column that a wrap cut is secret on all its lines. Its title may have been cut too. */
function joinCutColumns(segments: Segment[]): void {
  let pieces: Column[] = [];
  for (const [index, column] of segments.flatMap(({ columns }) => [...columns.entries()])) {
    const above = pieces.at(-1);
    if (index > 0 || column.start > 0) pieces = [];
    else if (!column.title) column.secret = above?.secret;
    pieces.push(column);
    const secret = pieces.length > 1 && secretNamed(pieces.map(({ title }) => title).join(""));
    if (secret) for (const piece of pieces) piece.secret = secret;
  }
}

function gapOf(rules: string[]): number {
  return rules.some((rule) => /\S {2}\S/.test(rule)) && !rules.some((rule) => /\S \S/.test(rule)) ? 2 : 1;
}

function isDivided(rule: string): boolean {
  return /\S\s+\S/.test(rule);
}

/** The lines of the rule that starts at `start`, of which there are several if it was wrapped. */
function ruleLines(text: string, start: number): string[] {
  let end = lineEnd(text, start);
  const rules = [text.slice(start, end)];
  while (rules.length < MOST_SEGMENTS && (rules.at(-1)?.length ?? 0) >= SHORTEST_WRAPPED_RULE) {
    const line = lineAfter(text, end);
    if (!REST_OF_RULE.test(line)) break;
    rules.push(line);
    end += 1 + line.length;
  }
  return rules;
}

/** The titles have at most as many lines as the rule. The most that match it are taken. */
function wrappedHeader(text: string, ruleStart: number, rules: string[]): Header | undefined {
  const divided = rules.some(isDivided);
  const titles: string[] = [];
  let start = ruleStart;
  while (titles.length < rules.length && start > 0) {
    const line = lineBefore(text, start);
    if (line.length > LONGEST_HEADER || REST_OF_RULE.test(line)) break;
    titles.unshift(line);
    start -= line.length + 1;
  }
  const matches = (rule: string, index: number): boolean => {
    const line = titles[index] ?? "";
    if (divided) return standsOver(line, rule, index === 0);
    return index > 0 ? !line || TITLES.test(line) : TITLES.test(line) && titleStarts(line).length > 1;
  };
  while (titles.length > 0 && !rules.every(matches)) start += (titles.shift()?.length ?? 0) + 1;
  if (titles.length === 0) return undefined;
  const segments = rules.map((rule, index) => {
    const line = titles[index] ?? "";
    if (!divided) return segmentOf(line, rule, [...new Set([...(index > 0 ? [0] : []), ...titleStarts(line)])]);
    const starts = columnsOf(rule).map((run) => run.start);
    return segmentOf(line, rule, starts);
  });
  joinCutColumns(segments);
  return { start, end: ruleStart + rules.join("\n").length, segments, gap: gapOf(rules), matchesRule: divided };
}

function plainHeader(titles: string, start: number, rule: string): Header | undefined {
  if (titles.length > LONGEST_HEADER || rule.length > 2 * LONGEST_HEADER || isRule(titles)) return undefined;
  const divided = isDivided(rule);
  const starts = divided ? columnsOf(rule).map((run) => run.start) : titleStarts(titles);
  if (starts.length < 2) return undefined;
  const segment = segmentOf(titles, rule, starts);
  const [first] = segment.columns;
  // The first column is not secret in a `Key  Value` table, nor with no rule, as in help's `Password  Required`.
  if (first && (!rule || first.secret?.word === "key")) first.secret = undefined;
  const end = start + titles.length + (rule ? 1 + rule.length : 0);
  return {
    start,
    end,
    segments: [segment],
    gap: gapOf([rule]),
    matchesRule: divided && standsOver(titles, rule, true),
  };
}

function findRuledHeaders(text: string): Header[] {
  const headers: Header[] = [];
  for (const dashes of ["--", "=="]) {
    for (let at = text.indexOf(dashes); at >= 0; at = text.indexOf(dashes, at)) {
      const start = lineStart(text, at);
      at = lineEnd(text, at);
      const rule = text.slice(start, at);
      if (start === 0 || !isRule(rule) || (dashes === "==" && rule.includes("--"))) continue;
      const rules = ruleLines(text, start);
      const titles = lineBefore(text, start);
      let header: Header | undefined;
      // A row of dashes directly under a rule looks like one more line of it.
      for (let count = rules.length; count > 1; count--) header ??= wrappedHeader(text, start, rules.slice(0, count));
      header ??= plainHeader(titles, start - 1 - titles.length, rule);
      if (header) headers.push(header);
      at = start + rules.join("\n").length;
    }
  }
  return headers;
}

export function opensParagraph(text: string, start: number): boolean {
  return !lineBefore(text, start).trim();
}

export function readsAsTitles(line: string): boolean {
  return TITLES.test(line) && !LOWER_CASE_WORD.test(line);
}

/** Without a rule, only a line of titles at the top of a paragraph passes for a header, and only with a secret one. */
function findUnruledHeaders(text: string, names: SecretName[]): Header[] {
  const headers: Header[] = [];
  let end = 0;
  for (const name of names) {
    if (name.start < end || text.charAt(name.end).trim()) continue;
    const start = lineStart(text, name.start);
    end = lineEnd(text, name.end);
    const titles = text.slice(start, end);
    if (!opensParagraph(text, start) || !readsAsTitles(titles) || isRule(lineAfter(text, end))) continue;
    const header = plainHeader(titles, start, "");
    if (header && hasSecretColumn(header)) headers.push(header);
  }
  return headers;
}

/**
 * Titles without a rule that go on over more lines, with a secret one past the first. Nothing tells which line of a row
 * holds the secret, and no line fits a segment without a rule, so the rows are masked whole.
 */
function findWrappedUnruledHeaders(text: string): Header[] {
  const paragraphStarts = [0];
  for (let at = text.indexOf("\n\n"); at >= 0; at = text.indexOf("\n\n", at + 1)) paragraphStarts.push(at + 2);
  return paragraphStarts.flatMap((start): Header | [] => {
    WRAPPED_TITLES.lastIndex = start;
    const block = WRAPPED_TITLES.exec(text)?.[0];
    if (!block) return [];
    const lines = block.split("\n");
    const [first = ""] = lines;
    if (!readsAsTitles(first) || titleStarts(first).length < 2 || lines.some(isRule)) return [];
    const isSecretTitle = (joined: string, { end }: SecretName): boolean =>
      end > first.length && !joined.charAt(end).trim();
    // The wrap may have cut a title, or taken the spaces between two.
    const [secret] = ["", " "].flatMap((glue) => {
      const joined = lines.join(glue);
      return findSecretNames(joined).filter((name) => isSecretTitle(joined, name));
    });
    if (!secret) return [];
    const segments = lines.map((title) => ({ columns: [{ start: 0, title, secret }], rule: "" }));
    return { start, end: start + block.length, segments, gap: 1, matchesRule: false };
  });
}

export function hasSecretColumn({ segments }: Header): boolean {
  return segments.some(({ columns }) => columns.some(({ secret }) => secret));
}

/** Whatever may head a table, in order. It may still turn out to be a row of the table above. */
export function findHeaders(text: string, names: SecretName[]): Header[] {
  return findRuledHeaders(text)
    .concat(findWrappedUnruledHeaders(text), findUnruledHeaders(text, names))
    .sort((a, b) => a.start - b.start);
}
