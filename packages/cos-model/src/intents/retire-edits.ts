// The configuration without a host, given the rules that have to stay.

import { findUnused } from "../policy/audit/objects.ts";
import { Catalogue, type Entry } from "../policy/model/catalogue.ts";
import type { Policy } from "../policy/policy.ts";
import { References } from "../policy/references.ts";
import { kindOf, propertyOf } from "../schema/schema.ts";
import { itemsOf } from "../tree/properties.ts";
import { Draft } from "./draft.ts";
import { type Narrowing, narrowPartners } from "./retire-partners.ts";
import { type HostUses, isAddress, isMatch } from "./retire-uses.ts";

export interface Exceptions {
  /** These stay as they are. */
  kept: Set<Entry>;
  /** These forwards become denials, because a later rule would take their packets. */
  denying: Set<Entry>;
}

export interface Removal {
  draft: Draft;
  /** The rules that go. */
  deleted: Set<Entry>;
  /** The rules and groups that lose items. */
  narrowed: Set<Entry>;
}

export function removeFromRules(policy: Policy, uses: HostUses, { kept, denying }: Exceptions): Removal {
  const pinned = uses.pinnedBy(kept);
  const forwards = uses.forwards.filter(({ entry }) => !kept.has(entry) && !denying.has(entry));
  const lists = uses.mentions.flatMap((mention): Narrowing[] => {
    const { from, property, kind, text } = mention;
    const isMember = kind && isAddress(from) && !pinned.has(from) && !uses.isHost(from.name);
    if (!(isMember || isMatch(mention)) || !uses.isHost(text)) return [];
    return [{ entry: from, property, items: itemsOf(from.object, property).filter((item) => !uses.isHost(item)) }];
  });
  const translations = forwards.filter(({ action }) => action === "translate");
  const narrowings = [...narrowPartners(uses, translations), ...lists].filter(({ entry }) => !kept.has(entry));

  const draft = new Draft(policy);
  const emptied = narrowings.filter(({ items }) => items.length === 0);
  const deleted = new Set([...forwards, ...emptied].map(({ entry }) => entry).filter((entry) => !isAddress(entry)));
  const remaining = narrowings.filter(({ entry, items }) => !deleted.has(entry) && items.length > 0);
  for (const { entry, property, items } of remaining) draft.copyOf(entry).properties[property] = items.join();
  for (const entry of denying) if (!kept.has(entry) && !deleted.has(entry)) turnIntoDenial(draft, entry);
  for (const entry of deleted) draft.remove(entry);
  return { draft, deleted, narrowed: new Set(remaining.map(({ entry }) => entry)) };
}

/** Only these types of forward have an action that denies. */
export const DENIALS: Readonly<Record<string, string>> = { IPPolicy: "Deny", IPRule: "Drop" };

function turnIntoDenial(draft: Draft, entry: Entry): void {
  const { type, properties } = draft.copyOf(entry);
  for (const property of Object.keys(properties))
    if (["translation", "inspection"].includes(propertyOf(type, property).bearing)) delete properties[property];
  properties.Action = DENIALS[type] as string;
}

/** Deletes the host's own objects, and the services and schedules that only the edited rules used. Returns them. */
export function removeOrphans(
  { draft, deleted, narrowed }: Removal,
  uses: HostUses,
  spared: (entry: Entry) => boolean,
): Entry[] {
  const { catalogue } = uses.model;
  const named = Map.groupBy(uses.references.all, ({ from }) => from);
  const candidates = new Set(
    catalogue.ofType((type) => kindOf(type) === "address").filter(({ name }) => uses.isHost(name)),
  );
  const users = new Set([...deleted, ...narrowed]);
  // Grows while it is read, by the members of service groups.
  for (const user of users) {
    for (const { to, kind } of named.get(user) ?? []) {
      if (!to || (kind !== "service" && kind !== "schedule")) continue;
      candidates.add(to);
      users.add(to);
    }
  }
  const removed: Entry[] = [];
  for (let count = -1; count < removed.length && candidates.size > 0; ) {
    count = removed.length;
    const left = new Catalogue(draft.configuration);
    const unused = new Set(findUnused(left, new References(left)).map(({ type, name }) => `${type} ${name}`));
    for (const entry of candidates) {
      if (!unused.has(`${entry.object.type} ${entry.name}`) || spared(entry)) continue;
      candidates.delete(entry);
      draft.remove(entry);
      removed.push(entry);
    }
  }
  return removed;
}
