// What the names in a rule stand for.

import { formatNetworks } from "../../sets/addresses.ts";
import { covers, subtract, unite } from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES, formatNumbers, formatServices } from "../../sets/services.ts";
import { textOf } from "../../tree/properties.ts";
import type { Doubt } from "../model/doubts.ts";
import { type Leaf, Members } from "../model/members.ts";
import type { Model } from "../model/model.ts";
import type { ServicePart } from "../model/service-objects.ts";
import type { Resolved } from "./types.ts";

type Kind = "address" | "service" | "interface";

interface Held {
  sure: string[];
  possible: string[];
  doubts: readonly Doubt[];
}

export const subjectsOf = (doubts: readonly Doubt[]): string[] => [...new Set(doubts.map(({ subject }) => subject))];

function formatPart({ services, sourcePorts }: ServicePart): string[] {
  const from = covers(sourcePorts, ALL_PORTS) ? "" : ` from port ${formatNumbers(sourcePorts).join(" or ")}`;
  return (covers(services, ALL_SERVICES) ? ["any"] : formatServices(services)).map((item) => item + from);
}

/** Such a doubt is about what the address is, and not about whether it counts. */
function hidesValue({ kind, leaseOf }: Doubt): boolean {
  return kind === "fqdn" || kind === "undefined-name" || leaseOf !== undefined;
}

function addressesIn({ resolver }: Model, list: string, leaves: Leaf[]): Held {
  const { sure, doubts } = resolver.addresses(list);
  const pieces = doubts.length > 0 ? resolver.networks(list) : [];
  const conditional = unite(pieces.flatMap(({ value, doubt }) => (doubt && !hidesValue(doubt) ? [value] : [])));
  const hostNames = (isSure: boolean): string[] =>
    leaves.flatMap(({ entry, doubt }) => (entry && isSure === !doubt && textOf(entry.object, "Address")) || []);
  return {
    sure: [...formatNetworks(sure), ...hostNames(true)],
    possible: [...formatNetworks(subtract(conditional, sure)), ...hostNames(false)],
    doubts,
  };
}

function servicesIn({ resolver }: Model, list: string): Held {
  const match = resolver.services(list);
  const sure = new Set(match.sure.flatMap(formatPart));
  const possible = match.maybe.flatMap(formatPart).filter((item) => !sure.has(item));
  return { sure: [...sure], possible, doubts: match.doubts };
}

function interfacesIn({ resolver }: Model, list: string, leaves: Leaf[]): Held {
  const names = (isSure: boolean): string[] => leaves.flatMap(({ text, doubt }) => (isSure === !doubt ? text : []));
  return { sure: names(true), possible: names(false), doubts: resolver.interfaces(list).doubts };
}

const READERS = { address: addressesIn, service: servicesIn, interface: interfacesIn };

/** Resolves each name once. */
export function nameResolverOf(model: Model): (kind: Kind, name: string) => Resolved {
  const members = new Members(model.catalogue);
  const known = new Map<string, Resolved>();
  const resolve = (kind: Kind, name: string): Resolved => {
    const { leaves } = members.of(kind, name);
    const { sure, possible, doubts } = READERS[kind](model, name, leaves);
    const written = new Set(name.split(",").map((item) => model.catalogue.find(kind, item)));
    const objects = kind === "interface" ? [] : leaves.flatMap(({ entry, holder }) => entry ?? holder ?? []);
    return {
      name,
      values: sure.join(),
      possible: possible.join(),
      through: [...new Set(objects)].flatMap((entry) => (written.has(entry) ? [] : entry.name)).join(),
      dependsOn: subjectsOf(doubts),
    };
  };
  return (kind, name) => {
    const resolved = known.get(`${kind} ${name}`) ?? resolve(kind, name);
    known.set(`${kind} ${name}`, resolved);
    return resolved;
  };
}
