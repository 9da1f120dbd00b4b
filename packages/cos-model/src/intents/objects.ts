// The object that stands for some addresses or interfaces: one that is there, or else a new one with a plain name.

import type { Entry } from "../policy/model/catalogue.ts";
import type { Model } from "../policy/model/model.ts";
import type { Place } from "../policy/reach/names.ts";
import type { Kind } from "../schema/definition.ts";
import { kindOf, roleOf } from "../schema/schema.ts";
import { ALL_IPV4, ALL_IPV6, formatNetworks } from "../sets/addresses.ts";
import { covers, pairsOf, type Ranges, single, sizeOf, subtract, unite } from "../sets/ranges.ts";
import { isBlockGroup } from "./blocked.ts";
import type { Draft } from "./draft.ts";

export const isGroup = ({ object }: Entry): boolean => roleOf(object.type) === "group";

/** The last part of a path. */
export const bareName = (name: string): string => name.slice(name.lastIndexOf("/") + 1);

/** A name for a group of these. */
export function nameForGroup(members: readonly string[]): string {
  const [first = "", second = ""] = members.map(bareName);
  const both = `${first}_and_${second}`;
  return members.length === 2 && both.length <= 31 ? both : `${first.slice(0, 22)}_and_more`;
}

/** A script leaves out what is predefined. */
export function hasPredefined({ catalogue }: Model, kind: Kind, name: string): boolean {
  return catalogue.configuration.source === "script" || catalogue.find(kind, name) !== undefined;
}

const BY_VALUE = new WeakMap<Model, Map<string, Entry[]>>();

/** What `block` keeps comes and goes with its feeds, so no other rule is built on it. */
function addressesByValue(model: Model): Map<string, Entry[]> {
  const { catalogue, resolver } = model;
  let known = BY_VALUE.get(model);
  known ??= Map.groupBy(
    catalogue.enabled((type) => kindOf(type) === "address").filter(({ name }) => !isBlockGroup(name)),
    ({ name }) => {
      const { sure, doubts } = resolver.addresses(name);
      return doubts.length > 0 ? "unsure" : sure.join();
    },
  );
  BY_VALUE.set(model, known);
  return known;
}

/** A group that holds just this address today is for something else, and may grow. */
function oneAddressFor(draft: Draft, range: Ranges): string {
  const isIpv6 = typeof range[0] === "bigint";
  const everything = isIpv6 ? "all-nets6" : "all-nets";
  if (covers(range, isIpv6 ? ALL_IPV6 : ALL_IPV4) && hasPredefined(draft.model, "address", everything))
    return everything;
  const same = addressesByValue(draft.model)
    .get(range.join())
    ?.find(({ object }) => object.type === (isIpv6 ? "IP6Address" : "IP4Address"));
  if (same) return same.name;
  const [Address = ""] = formatNetworks(range);
  const word = sizeOf(range) === 1 ? "host" : Address.includes("/") ? "net" : "range";
  const short = Address.replace(/^(\d+\.\d+\.\d+\.)(\d+)-\1/, "$1$2-");
  return draft.add(isIpv6 ? "IP6Address" : "IP4Address", `${word}_${short}`, { Address });
}

/** The addresses are of one family. Those of the `typed` places that are objects are used by their own names. */
export function addressFor(draft: Draft, addresses: Ranges, typed: readonly Place[] = []): string {
  const isIpv6 = typeof addresses[0] === "bigint";
  const named = typed.filter(
    (place) =>
      place.kind === "address" &&
      covers(addresses, place.addresses) &&
      (place.leases.length > 0 ? !isIpv6 : place.addresses.length > 0),
  );
  const rest = pairsOf(subtract(addresses, unite(named.map((place) => place.addresses))));
  const names = [...new Set(named.flatMap(({ name }) => name ?? []))];
  if (names.length + rest.length > 1 && named.every(({ leases }) => leases.length === 0)) {
    const group = addressesByValue(draft.model).get(addresses.join())?.find(isGroup);
    if (group) return group.name;
  }
  const members = [...names, ...rest.map((range) => oneAddressFor(draft, range))];
  if (members.length === 1) return members[0] as string;
  return draft.add(isIpv6 ? "IP6Group" : "IP4Group", nameForGroup(members), { Members: members.join() });
}

export function interfaceFor(draft: Draft, interfaces: readonly number[]): string {
  const { catalogue, numbers, resolver } = draft.model;
  const members = interfaces.map((each) => numbers.names[each] as string);
  if (members.length === 1) return members[0] as string;
  const wanted = unite(interfaces.map(single)).join();
  const same = catalogue.enabled("InterfaceGroup").find(({ name }) => {
    const { sure, doubts } = resolver.interfaces(name);
    return doubts.length === 0 && sure.join() === wanted;
  });
  return same?.name ?? draft.add("InterfaceGroup", nameForGroup(members), { Members: members.join() });
}
