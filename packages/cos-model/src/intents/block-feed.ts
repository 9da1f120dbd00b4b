// Reads the addresses to block, as they are typed and as threat feeds are published.

import { quoted } from "../policy/words.ts";
import { formatNetworks, parseAddress, parseNetwork } from "../sets/addresses.ts";
import { ModelError } from "../tree/tree.ts";

export interface Feed {
  /** Each once, in its usual spelling. */
  entries: string[];
  /** The numbers of the lines that hold no entry. */
  unreadable: number[];
}

const COMMENT = /#|;|\/\//;
const HOST_NAME = /^[\w-]+(\.[\w-]+)+$/;
const FIELD_BREAK = /[\s,|]+/;
const MAPPED_IPV4 = /^::ffff:(?=\d+\.[\d.]+$)/i;

/** Bits beyond the prefix show a slip or a cut line, which could make the entry far wider than was meant. */
function entryOf(text: string): string | undefined {
  const network = parseNetwork(text.replace(MAPPED_IPV4, ""));
  if (!network || (text.includes("/") && parseAddress(text.split("/")[0] ?? "") !== network[0])) return undefined;
  return formatNetworks(network)[0];
}

/** A semicolon between two addresses starts no comment: some spreadsheets put it between columns. */
function withoutComment(whole: string): string {
  const [line = "", next = ""] = whole.split(COMMENT, 2).map((part) => part.trim());
  const isColumn = line !== "" && whole.match(COMMENT)?.[0] === ";" && parseNetwork(next.replaceAll('"', ""));
  return isColumn ? whole.replaceAll(";", ",") : line;
}

/** Later columns may hold a score or a date. Another address or a mask there would change what the first means. */
function entryInLine(line: string): string | undefined {
  const fields = line.replaceAll('"', "").split(FIELD_BREAK).filter(Boolean);
  const [first = "", second = "", third = ""] = fields;
  if (/^([-–]|to)$/.test(second) && parseAddress(third) !== undefined) return entryOf(`${first}-${third}`);
  if (/^(\/|-\d)/.test(second)) return entryOf(fields.join(""));
  if (!fields.slice(1).some((field) => parseNetwork(field))) return entryOf(first);
  // DShield gives the first address, the last, and the prefix.
  const range = entryOf(`${first}-${second}`);
  return range === entryOf(`${first}/${third}`) ? range : undefined;
}

/** Throws for what is no feed at all, so that a failed download never empties a group. */
export function parseFeed(text: string): Feed {
  if (text.trimStart().startsWith("<")) throw new ModelError("it is a web page, not a list. Download it again.");
  if (text.includes("\0")) throw new ModelError("it is not plain text. Unpack it, or save it again as UTF-8.");
  const entries: string[] = [];
  const unreadable: number[] = [];
  let headings = 0;
  for (const [at, whole] of text.split(/\r\n?|\n/).entries()) {
    const line = withoutComment(whole);
    if (!/[^\s,"]/.test(line)) continue;
    const entry = entryInLine(line);
    if (entry) entries.push(entry);
    else if (entries.length === 0 && headings < 2 && !/\d[.:]/.test(line) && !HOST_NAME.test(line)) headings++;
    else unreadable.push(at + 1);
  }
  if (unreadable.length > entries.length)
    throw new ModelError(
      `most lines hold no address, such as line ${unreadable[0]}. Put one address or network on each line.`,
    );
  if (entries.length === 0)
    throw new ModelError("it holds no address. Download it again, or take the whole feed off with --remove.");
  return { entries: [...new Set(entries)], unreadable };
}

/** Each word is an address, a network, a range, or several of them with commas between. */
export function parseBlockEntries(words: readonly string[]): string[] {
  const entries = words
    .flatMap((word) => word.split(","))
    .filter(Boolean)
    .map((word) => {
      const entry = entryOf(word);
      if (entry) return entry;
      const [network] = formatNetworks(parseNetwork(word) ?? []);
      throw new ModelError(
        network
          ? `${quoted(word)} is not the start of its network. Write ${network}, or the address alone.`
          : `${quoted(word)} is no address. Write one such as 198.51.100.66, 198.51.100.0/24 or 2001:db8::66.`,
      );
    });
  return [...new Set(entries)];
}
