/** A character that a word processor or a web page put in, and that the firewall would take literally. */
export interface Lookalike {
  index: number;
  character: string;
  /** With its article, such as `a typographic dash`. */
  name: string;
  fix: string;
}

const RETYPE = "Type the plain characters that it stands for";

/** The first kind that holds a character names it. */
const KINDS: { characters: RegExp; name: string; fix: string }[] = [
  {
    // Curly and low quotes, guillemets, primes, and their modifier, ornamental and East Asian forms.
    characters:
      /[\u2018-\u201f«»‹›\u2032-\u2037\u02b9-\u02bd\u02dd\u02ee\u275b-\u2760\u2e42\u300c-\u300f\u301d-\u301f\uff02]/u,
    name: "a typographic quote",
    fix: 'Replace it with a straight "',
  },
  {
    // Hyphens, en and em dashes, and the minus sign.
    characters: /[\u2010-\u2015\u2043\u2212\u2e3a\u2e3b\ufe58\ufe63\uff0d]/u,
    name: "a typographic dash",
    fix: "Replace it with a plain -",
  },
  { characters: /[\u2026\u22ef]/u, name: "an ellipsis", fix: "Type the full text, or three dots" },
  { characters: /\u00ad/u, name: "a soft hyphen", fix: "Delete it" },
  // Zero-width characters, direction marks and fillers.
  { characters: /[\p{Cf}\p{Default_Ignorable_Code_Point}]/u, name: "an invisible character", fix: "Delete it" },
  {
    characters: /[\u3001\u3002\ufe50-\ufe6b\uff01-\uff64]/u,
    name: "a full-width character",
    fix: "Replace it with the plain one",
  },
  { characters: /[\ufb00-\ufb06]/u, name: "a ligature", fix: RETYPE },
  { characters: /[\ufffc\ufffd]/u, name: "the mark of a lost character", fix: "Type what stood there" },
  {
    // Bullets and other punctuation, arrows, mathematical slashes and colons, and what `(c)` is corrected to.
    characters: /[\u2016-\u2027\u2030-\u205e\u2190-\u21ff\u2215-\u2219\u2223\u2236\u223c©®™×]/u,
    name: "a typographic sign",
    fix: RETYPE,
  },
];
const ANY_KIND = new RegExp(KINDS.map(({ characters }) => characters.source).join("|"), "u");

export function findLookalike(text: string): Lookalike | undefined {
  const found = ANY_KIND.exec(text);
  const kind = found && KINDS.find(({ characters }) => characters.test(found[0]));
  return kind ? { index: found.index, character: found[0], name: kind.name, fix: kind.fix } : undefined;
}
