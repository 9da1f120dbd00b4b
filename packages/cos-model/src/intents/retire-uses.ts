// Where a configuration names one host, and which of those places `retire` may edit.

import { mention } from "../policy/mention.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import { FILTER_PROPERTIES } from "../policy/model/filter.ts";
import type { Model } from "../policy/model/model.ts";
import { type Mapping, mappedInto, rewritesOf } from "../policy/model/rewrites.ts";
import { createRule, type Rule } from "../policy/model/rule.ts";
import { actionOf } from "../policy/model/rule-sets.ts";
import { type Reference, References } from "../policy/references.ts";
import { kindOf, propertiesOf, roleOf } from "../schema/schema.ts";
import { holdsWholeFamily } from "../sets/addresses.ts";
import { covers, overlaps, type Ranges } from "../sets/ranges.ts";
import { textOf } from "../tree/properties.ts";
import { blockMarkOf, isBlockGroup } from "./blocked.ts";

export const MATCHED_ADDRESSES: readonly string[] = [FILTER_PROPERTIES.source, FILTER_PROPERTIES.destination];

export const isAddress = ({ object }: Entry): boolean => kindOf(object.type) === "address";

/** It picks packets by their addresses, as a routing rule and a pipe rule do too. */
const isFilter = ({ object }: Entry): boolean => propertiesOf(object.type).has(FILTER_PROPERTIES.source);

export const isOfBlock = ({ object }: Entry): boolean => blockMarkOf(object) !== undefined;

const isAccessDrop = ({ object }: Entry): boolean =>
  object.type === "Access" && textOf(object, "Action")?.toLowerCase() === "drop";

export class HostUses {
  readonly model: Model;
  readonly host: Ranges;
  readonly references: References;
  /** The items that stand for the host alone, or for a group that lists it at any depth. */
  readonly mentions: Reference[];
  /** The rules that send all their packets to it, disabled ones too. */
  readonly forwards: Rule[];
  /** Where it is more than a party to traffic: a gateway, a server of the firewall's, a tunnel's end and so on. */
  readonly duties: Reference[];
  /** Where an Access rule shuts it out. That stays, like any denial that matters. */
  readonly bans: Reference[];

  constructor(model: Model, host: Ranges) {
    this.model = model;
    this.host = host;
    this.references = new References(model.catalogue);
    const mentions = new Set(
      this.references.all.filter(
        ({ kind, text, to }) => (kind === "address" || (!kind && to && isAddress(to))) && this.isHost(text),
      ),
    );
    // Grows while it is read.
    for (const { from } of mentions)
      if (isAddress(from)) for (const outer of this.references.to(from)) mentions.add(outer);
    this.mentions = [...mentions];

    const translations = this.mentions.filter((each) => roleOf(each.from.object.type) === "rule" && !isMatch(each));
    this.forwards = [...new Set(translations.map(({ from }) => from))]
      .map((entry) => this.ruleOf(entry))
      .filter((rule) => this.leadsToHost(rewritesOf(rule, model).destination?.to));
    const forwarding = new Set(this.forwards.map(({ entry }) => entry));
    const others = this.mentions.filter(
      (each) => !(isAddress(each.from) && each.kind) && !isMatch(each) && !forwarding.has(each.from),
    );
    this.duties = others.filter(({ from }) => !isAccessDrop(from));
    this.bans = others.filter(({ from }) => isAccessDrop(from));
  }

  isHost(item: string): boolean {
    const { maybe } = this.model.resolver.addresses(item);
    if (maybe.length === 0 || !covers(this.host, maybe)) return false;
    // A list of `block` is there for the next address too.
    const named = this.model.catalogue.find("address", item);
    return !(named && isOfBlock(named));
  }

  leadsToHost(mapping: Mapping | undefined): boolean {
    return mapping !== undefined && mappedInto(mapping, { sure: this.host, maybe: this.host }).sure.length > 0;
  }

  /** As it would be if it were in force. */
  ruleOf(entry: Entry): Rule {
    return createRule(entry, actionOf(entry), this.model.filters.of(entry), []);
  }

  /** The addresses and groups that must keep their members: for a duty, for a rule that stays, or for `block`. */
  pinnedBy(kept: ReadonlySet<Entry>): Set<Entry> {
    const byHolder = Map.groupBy(this.mentions, ({ from }) => from);
    const pinned = new Set([
      ...[...this.duties, ...this.bans].flatMap(({ to }) => to ?? []),
      ...this.mentions.flatMap(({ from, to }) => (kept.has(from) && to) || []),
      ...[...byHolder.keys()].filter(
        (entry) =>
          isAddress(entry) && (isOfBlock(entry) || isBlockGroup(entry.name) || entry.object.children.length > 0),
      ),
    ]);
    for (const group of pinned) for (const { to } of byHolder.get(group) ?? []) if (to) pinned.add(to);
    return pinned;
  }

  /** The networks and ranges that hold it among others, by their name or as a rule spells them. */
  containers(): string[] {
    const { resolver } = this.model;
    const wider = this.references.all.filter(({ kind, to, text }) => {
      if (kind !== "address" || to) return false;
      const { sure } = resolver.addresses(text);
      return overlaps(sure, this.host) && !covers(this.host, sure) && !holdsWholeFamily(sure);
    });
    return [...new Set(wider.map(({ from, text }) => (isAddress(from) ? from.name : `${text} in ${mention(from)}`)))];
  }
}

export function isMatch({ from, property }: Reference): boolean {
  return isFilter(from) && MATCHED_ADDRESSES.includes(property);
}
