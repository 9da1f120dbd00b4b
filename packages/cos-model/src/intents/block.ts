// `block`: shuts addresses out in both directions, or lets them in again.

import { mentionRule } from "../policy/mention.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import { leasingInterfaces } from "../policy/model/leases.ts";
import type { Model } from "../policy/model/model.ts";
import { Policy } from "../policy/policy.ts";
import { type Reference, References } from "../policy/references.ts";
import { DESTINATION, EVERYTHING, SOURCE, withAxis } from "../policy/space/boxes.ts";
import { oneLine, sentence, someOf } from "../policy/words.ts";
import { kindOf } from "../schema/schema.ts";
import { formatNetworks } from "../sets/addresses.ts";
import { covers, difference, intersect, NOTHING, overlaps, type Ranges, subtract, unite } from "../sets/ranges.ts";
import { textOf } from "../tree/properties.ts";
import { coverFrom, coverOf, coverTo } from "./block-cover.ts";
import { addressesIn, BLOCK_FAMILIES, type BlockList, type Family, feedsIn, readList } from "./block-lists.ts";
import { findNeeded } from "./block-needed.ts";
import { blockRulesOf, placeBlockRule } from "./block-rules.ts";
import { ListWriter } from "./block-store.ts";
import { blockMarkOf } from "./blocked.ts";
import { Draft } from "./draft.ts";
import { type IntentContext, type Proposal, Refusal } from "./intent.ts";
import { prove } from "./proof.ts";

export interface BlockIntent {
  kind: "block";
  /** As `parseBlockEntries` or `parseFeed` gives them. */
  entries: string[];
  /** The name of the file whose whole content they are. With `remove`, all of that feed goes. */
  feed?: string;
  /** The numbers of the feed's lines that held no entry. */
  unreadable?: number[];
  remove?: boolean;
}

/** A list, and what it is to hold. */
interface Edit {
  list: BlockList;
  entries: string[];
}

const DIRECTIONS = ["from", "to"] as const;
const MOST_NAMED = 5;
const KEPT = "It is listed on its own too, since a feed may drop it.";

const count = ({ length }: readonly unknown[]): string => `${length} ${length === 1 ? "entry" : "entries"}`;
const shown = (addresses: Ranges): string => someOf(formatNetworks(addresses), 3);
const rules = (entries: Entry[]): string => someOf([...new Set(entries)].map(mentionRule), 4);

function isIn(addresses: Ranges): (entry: string) => boolean {
  return (entry) => covers(addresses, addressesIn([entry]));
}

/** All that the rules' group of one IP version may hold. */
function heldBy({ catalogue, resolver }: Model, family: Family): Ranges {
  const { group } = readList(catalogue, family, undefined);
  return group ? intersect(resolver.addresses(group.name).maybe, family.all) : NOTHING;
}

/** A rule of ours to which someone has added other addresses is theirs too. */
function isForeign({ from: { object }, property, text }: Reference): boolean {
  return !blockMarkOf(object) || (kindOf(object.type) !== "address" && textOf(object, property) !== text);
}

function store(before: Policy, draft: Draft, { list, entries }: Edit, enables: boolean): string | undefined {
  const { catalogue } = before.model;
  let references: References | undefined;
  const isBorrowed = (entry: Entry | undefined): boolean => {
    references ??= new References(catalogue);
    return entry !== undefined && references.to(entry).some(isForeign);
  };
  const group = new ListWriter(draft, catalogue, list, { isBorrowed, enables }).write(entries);
  if (!group)
    for (const rule of DIRECTIONS.flatMap((each) => blockRulesOf(catalogue, list.family, each))) draft.remove(rule);
  return group;
}

/** Only packets from or to these may change. */
function proveWithin(before: Policy, draft: Draft, addresses: Ranges): Policy {
  const mayChange = ([SOURCE, DESTINATION] as const).map((axis) => withAxis(EVERYTHING, axis, addresses));
  return prove(before, draft.configuration, { holds: [], mayChange });
}

/** The entries that may be blocked, and a sentence on the others. */
function screen(model: Model, { entries, feed }: BlockIntent, context: IntentContext): [string[], string[]] {
  const needed = findNeeded(model, context.ownAddress, feed !== undefined);
  const judged = entries.map((entry) => ({ entry, what: needed(entry) }));
  const skipped = judged.flatMap(({ entry, what }) => (what ? `${entry} covers ${what}` : []));
  const kept = judged.flatMap(({ entry, what }) => (what ? [] : entry));
  const why = someOf(skipped, MOST_NAMED, "; ");
  if (kept.length === 0)
    throw new Refusal(
      oneLine(`Nothing is blocked: ${why}. Leave that address out, or use deny, which closes only what you name.`),
    );
  return [kept, skipped.length > 0 ? [sentence(`Skipped ${count(skipped)}: ${why}`)] : []];
}

/** Puts our rules first wherever they do not do their job, and says what was wrong with those that existed. */
function enforce(before: Policy, draft: Draft, filled: Model, family: Family, group: string): string[] {
  const addresses = intersect(filled.resolver.addresses(group).sure, family.all);
  return DIRECTIONS.flatMap((direction) => {
    const { open, ahead } = direction === "from" ? coverFrom(filled, addresses) : coverTo(filled, addresses, family);
    if (open.length === 0) return [];
    const old = blockRulesOf(before.model.catalogue, family, direction);
    placeBlockRule(draft, family, direction, group, old);
    const [own] = old;
    if (!own) return [];
    const others = ahead.filter(({ object }) => !blockMarkOf(object));
    const cause = own.off ? "was disabled" : others.length > 0 ? `was outranked by ${rules(others)}` : "was edited";
    return sentence(`${own.name} ${cause}, and is put back first`);
  });
}

/** A restored rule also revives the older entries, which the site may have come to need meanwhile. */
function refuseRevival(before: Model, after: Model, family: Family, context: IntentContext): void {
  const { group } = readList(after.catalogue, family, undefined);
  const wasOpen = coverOf(before, heldBy(after, family), family).open;
  const needed = findNeeded(before, context.ownAddress, false);
  for (const { value } of group ? after.resolver.networks(group.name) : []) {
    const [entry = ""] = overlaps(wasOpen, value) ? formatNetworks(value) : [];
    const what = entry && needed(entry);
    if (what)
      throw new Refusal(
        oneLine(
          `The block is not in force, and restoring it would also block ${entry}, which covers ${what}. Take that out of ${group?.name} first: use --remove, or run its feed again.`,
        ),
      );
  }
}

function editsFor(model: Model, feed: string | undefined, entriesFor: (list: BlockList) => string[]): Edit[] {
  return BLOCK_FAMILIES.map((family) => readList(model.catalogue, family, feed))
    .map((list) => ({ list, entries: entriesFor(list) }))
    .filter(({ list, entries }) => list.entries.length + entries.length > 0);
}

function feedSummary(feed: string, edits: Edit[]): Pick<Proposal, "notes" | "questions"> {
  const [old, current] = [edits.flatMap(({ list }) => list.entries), edits.flatMap(({ entries }) => entries)];
  const [had, has] = [new Set(old), new Set(current)];
  const [added, removed] = [has.difference(had).size, had.difference(has).size];
  const stays = isIn(addressesIn(current));
  const lost = old.filter((entry) => !stays(entry));
  const question = oneLine(`Remove ${lost.length} of the ${count(old)} of the feed ${feed}?`);
  return {
    notes: [sentence(`The feed ${feed} has ${count(current)}: ${added} added, ${removed} removed`)],
    questions: lost.length * 2 > old.length ? [question] : [],
  };
}

/** What a file cannot tell, and an entry may therefore cover. */
function blindSpots({ catalogue, resolver }: Model): string[] {
  const leases = leasingInterfaces(catalogue).map(({ name }) => `the lease of ${name}`);
  const peers = catalogue.withRole("tunnel").flatMap(({ object, name }) => {
    const peer = textOf(object, "RemoteEndpoint");
    return peer !== undefined && resolver.addresses(peer).doubts.length > 0 ? `the far end of ${name}` : [];
  });
  const unknown = [...leases, ...peers];
  return unknown.length > 0 ? [sentence(`Not checked, since the address is not known: ${someOf(unknown, 3)}`)] : [];
}

function add(before: Policy, intent: BlockIntent, context: IntentContext): Proposal {
  const { model } = before;
  const { feed, unreadable = [] } = intent;
  const [kept, skipped] = screen(model, intent, context);
  const wanted = addressesIn(kept);
  const coversIn = (each: Model): Entry[] => BLOCK_FAMILIES.flatMap((family) => coverOf(each, wanted, family).by);
  const holdsIn = (each: Model, family: Family): boolean => coverOf(each, wanted, family).open.length === 0;
  const shortfalls = feed === undefined ? skipped : [];
  if (unreadable.length > 0) shortfalls.push(`No address could be read in line ${someOf(unreadable.map(String))}.`);

  const edits = editsFor(model, feed, ({ family, entries }) => {
    const own = kept.filter(isIn(family.all));
    if (feed !== undefined) return own;
    // A feed may drop the address tomorrow, so only another's rule makes an entry of its own needless.
    const { open, by } = coverOf(model, wanted, family);
    if (open.length === 0 && !by.some(({ object }) => blockMarkOf(object))) return entries;
    const isListed = isIn(addressesIn(entries));
    return [...entries, ...own.filter((entry) => !isListed(entry))];
  }).filter(({ list }) => feed !== undefined || overlaps(wanted, list.family.all));

  const draft = new Draft(before);
  const groups = edits.map((edit) => store(before, draft, edit, true));
  const filled = new Policy(draft.configuration, { now: context.now }).model;
  const restored = edits.flatMap(({ list, entries }, at) => {
    const group = groups[at];
    return group && entries.length > 0 ? enforce(before, draft, filled, list.family, group) : [];
  });
  const touched = BLOCK_FAMILIES.flatMap((family) => {
    const [old, current] = [heldBy(model, family), heldBy(filled, family)];
    return [difference(old, current), coverOf(model, current, family).open];
  });
  const after = proveWithin(before, draft, unite(touched)).model;
  for (const { list } of edits) refuseRevival(model, after, list.family, context);
  const failed = BLOCK_FAMILIES.find((family) => !holdsIn(after, family));
  if (failed) {
    const open = coverOf(after, wanted, failed).open;
    const why =
      after.resolver.addresses(groups.find(Boolean) ?? "").doubts[0]?.subject ?? "someone's edit of our groups";
    throw new Refusal(
      oneLine(`Packets from or to ${shown(open)} could still pass, which depends on ${why}. Undo that first.`),
    );
  }

  const isNew = BLOCK_FAMILIES.some((family) => !holdsIn(model, family));
  const summary = feed === undefined ? undefined : feedSummary(feed, edits);
  const notes = [
    ...(summary ? [...summary.notes, ...skipped] : []),
    ...restored,
    ...(!summary && !isNew && edits.some(({ list, entries }) => entries.length > list.entries.length) ? [KEPT] : []),
    ...(isNew ? blindSpots(model) : [sentence(`Already blocked by ${rules(coversIn(after))}`)]),
  ];
  return { configuration: draft.configuration, notes, shortfalls, questions: summary?.questions ?? [] };
}

/** Who else still blocks some of the addresses. */
function stillBlocked(model: Model, addresses: Ranges): string[] {
  const { catalogue } = model;
  const inLists = [undefined, ...feedsIn(catalogue)].flatMap((feed) => {
    const entries = BLOCK_FAMILIES.flatMap((family) => readList(catalogue, family, feed).entries);
    const held = intersect(addresses, addressesIn(entries));
    const by =
      feed === undefined
        ? "an entry of its own. Remove it by its address"
        : `the feed ${feed}. Take it out of that file`;
    return held.length > 0 ? { held, by } : [];
  });
  const rest = subtract(addresses, unite(inLists.map(({ held }) => held)));
  const byRules = BLOCK_FAMILIES.flatMap((family) => {
    const own = intersect(rest, family.all);
    const [from, to] = [coverFrom(model, own), coverTo(model, own, family)];
    const held = subtract(own, intersect(from.open, to.open));
    return held.length > 0 ? { held, by: rules([...from.by, ...to.by]) } : [];
  });
  return [...inLists, ...byRules].map(({ held, by }) => sentence(`${shown(held)} is still blocked by ${by}`));
}

function remove(before: Policy, { entries, feed }: BlockIntent): Proposal {
  const { model } = before;
  const named = addressesIn(entries);
  const edits = editsFor(model, feed, (list) =>
    feed === undefined ? list.entries.flatMap((entry) => formatNetworks(subtract(addressesIn([entry]), named))) : [],
  ).filter(({ list }) => feed !== undefined || overlaps(addressesIn(list.entries), named));
  const listed = addressesIn(edits.flatMap(({ list }) => list.entries));
  const freed = feed === undefined ? intersect(listed, named) : listed;

  const draft = new Draft(before);
  for (const edit of edits) store(before, draft, edit, false);
  const fillers = addressesIn(edits.map(({ list }) => list.family.filler));
  const after = proveWithin(before, draft, unite([freed, fillers])).model;
  const { configuration } = draft;
  if (feed === undefined) {
    const unlisted = subtract(named, freed);
    const shortfalls = stillBlocked(after, named);
    const isSilent = unlisted.length === 0 || shortfalls.length > 0;
    return { configuration, notes: isSilent ? [] : [`${shown(unlisted)} was not blocked.`], shortfalls };
  }
  if (edits.length > 0) {
    const summary = feedSummary(feed, edits);
    return { configuration, ...summary, notes: [...summary.notes, ...stillBlocked(after, freed)] };
  }
  const others = feedsIn(model.catalogue);
  const hint = others.length > 0 ? `. Its feeds: ${someOf(others)}` : "";
  const notes = [sentence(`This firewall has no feed ${feed}${hint}`)];
  return { configuration, notes, shortfalls: stillBlocked(after, named) };
}

export function planBlock(before: Policy, intent: BlockIntent, context: IntentContext): Proposal {
  return intent.remove ? remove(before, intent) : add(before, intent, context);
}
