export interface Pager {
  marker: string;
  /** The key that shows the next page. */
  key: " " | "\r";
  position?: { page: number; pages: number };
}

const MAX_MARKER_LENGTH = 120;
// `--- More (1/2) ---`. The dashes must match on both sides, or the last one may not have arrived yet.
const NUMBERED = /^(-{2,}) ?more ?\( ?(\d+) ?\/ ?(\d+) ?\) ?\1$/i;
const PLAIN = /^(?:<?-{2,} ?more ?(?:\(\d+%\) ?)?-{2,}>?(?: ?\(\d+%\))?|\[ ?more ?\])$/i;

// Punctuation is ignored, but every word must match: "Press Space to continue the upgrade" is a question, not a pager.
const NEXT_PAGE = "(?:for |to (?:see|show|view|display|go to|continue to) )?(?:the )?next page";
const OPENING = "^(?:more (?:\\d+ )*)?(?:(?:press|hit) (?:the )?)?";
const OTHER_KEYS =
  "(?: (?:or |and )?(?:press )?(?:(?:q|esc|ctrl c) (?:to |for )?(?:quit|exit|abort|cancel|stop)|(?:enter|return) (?:for )?(?:the )?next line))*$";
const SPACE = new RegExp(`${OPENING}space(?: ?bar)?(?: key)? (?:to continue|for more|${NEXT_PAGE})${OTHER_KEYS}`);
const ENTER = new RegExp(`${OPENING}(?:enter|return)(?: return)?(?: key)? ${NEXT_PAGE}${OTHER_KEYS}`);

/** Recognises a line that is a pager marker and nothing else. */
export function parsePager(line: string): Pager | undefined {
  if (line.length > MAX_MARKER_LENGTH || !/more|space|page/i.test(line)) return undefined;
  const marker = line.trim();
  const [, , page = 0, pages = 0] = NUMBERED.exec(marker)?.map(Number) ?? [];
  if (page > 0 && page <= pages) return { marker, key: " ", position: { page, pages } };
  const words =
    marker
      .toLowerCase()
      .match(/[\p{L}\d]+/gu)
      ?.join(" ") ?? "";
  if (PLAIN.test(marker) || SPACE.test(words)) return { marker, key: " " };
  return ENTER.test(words) ? { marker, key: "\r" } : undefined;
}
