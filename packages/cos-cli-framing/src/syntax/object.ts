/** The optional word before a type, as in `add Address IP4Address web`. */
const CATEGORIES = new Set([
  "address",
  "alg",
  "client",
  "driver",
  "interface",
  "logreceiver",
  "remotemanagement",
  "service",
  "settings",
]);

/** The plain words after a verb, without the category: the type, then the identifier if there is one. */
export function withoutCategory(words: readonly string[]): string[] {
  const [first = "", second] = words;
  return words.slice(second !== undefined && CATEGORIES.has(first.toLowerCase()) ? 1 : 0);
}
