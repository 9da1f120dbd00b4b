import type { Entry } from "../policy/model/catalogue.ts";
import { sentence, someOf } from "../policy/words.ts";
import { type Kept, REASONS, type Removal, TIDY_KINDS, type TidyKind } from "./tidy-verdicts.ts";

export interface Removed extends Removal {
  /** What a duplicate was merged into. */
  survivor?: Entry;
}

const DONE: Record<TidyKind, string> = {
  expired: "Expired",
  shadowed: "Shadowed",
  redundant: "Redundant",
  duplicate: "Merged",
  unused: "Unused",
};
const MOST_CHARACTERS = 700;
const MOST_NAMES = 20;

type NameList = [head: string, names: string[]];

export function keptLists(kept: readonly Kept[]): NameList[] {
  return Object.entries(REASONS).map(([reason, words]) => [
    `Kept, ${words}`,
    [...new Set(kept.flatMap((each) => (each.reason === reason ? each.entry : [])))].map(({ name }) => name),
  ]);
}

/** A line for each list that is not empty, with as many names as a short answer has room for. */
export function listNotes(lists: readonly NameList[], listsAll: boolean): string[] {
  const linesWith = (most: number): string[] =>
    lists.flatMap(([head, names]) => (names.length > 0 ? sentence(`${head}: ${someOf(names, most)}`) : []));
  const longest = Math.max(...lists.map(([, names]) => names.length));
  let most = listsAll ? longest : MOST_NAMES;
  while (!listsAll && most > 1 && linesWith(most).join().length > MOST_CHARACTERS) most--;
  return [...linesWith(most), ...(most < longest ? ["--full lists every name."] : [])];
}

/** A line for each kind of removal and each reason to keep. */
export function tidyNotes(removed: readonly Removed[], kept: readonly Kept[], listsAll: boolean): string[] {
  const nameOf = ({ entry, survivor }: Removed): string =>
    survivor ? `${entry.name} into ${survivor.name}` : entry.name;
  const done = TIDY_KINDS.map(
    (kind): NameList => [DONE[kind], removed.filter((each) => each.kind === kind).map(nameOf)],
  );
  const opening = removed.length > 0 ? [] : ["Nothing is left to tidy."];
  return [...opening, ...listNotes([...done, ...keptLists(kept)], listsAll)];
}
