import { defaultOf, propertiesOf } from "../../schema/schema.ts";
import {
  ALL_ADDRESSES,
  ALL_IPV4,
  FAMILIES,
  holdsWholeFamily,
  MULTICAST,
  PRIVATE,
  shift,
} from "../../sets/addresses.ts";
import {
  type Bounds,
  covers,
  has,
  intersect,
  NOTHING,
  overlaps,
  type Point,
  type Ranges,
  single,
  sizeOf,
  subtract,
  unite,
} from "../../sets/ranges.ts";
import { isOn, textOf } from "../../tree/properties.ts";
import { CORE } from "../space/boxes.ts";
import type { Entry } from "./catalogue.ts";
import { FILTER_PROPERTIES } from "./filter.ts";
import type { Network } from "./network.ts";
import type { Rule } from "./rule.ts";

/** What becomes of an address. `interface` is the address of the interface by which the packet leaves. */
export type Mapping =
  | { kind: "one"; address: Point }
  | { kind: "shift"; by: bigint }
  | { kind: "interface" }
  | { kind: "unknown"; words: string; among: Ranges; basis?: string | undefined };

export interface Rewrite {
  to: Mapping;
  /** With Auto, only private sources are rewritten, and only on their way to these destinations. */
  onlyTo?: Ranges;
  /** A transposed port keeps its distance from the start of the service's range. */
  port?: { base: number; isTransposed: boolean } | undefined;
}

export type Side = "source" | "destination";
export type Rewrites = Partial<Record<Side, Rewrite | undefined>>;

const REWRITES = new WeakMap<Entry, Rewrites>();

const unknown = (words: string, among: Ranges = ALL_ADDRESSES, basis?: string): Mapping => ({
  kind: "unknown",
  words,
  among,
  basis,
});

/** What one rule says about translation, in the words of an IPRule or of a policy. */
export function rewritesOf({ entry, builtIn, action }: Rule, network: Network): Rewrites {
  if (builtIn || action === "deny") return {};
  const rewrites = REWRITES.get(entry) ?? readRewrites(entry, network);
  REWRITES.set(entry, rewrites);
  return rewrites;
}

function readRewrites({ object }: Entry, { resolver, catalogue }: Network): Rewrites {
  const text = (property: string): string => textOf(object, property) ?? "";
  const networkOf = (side: Side): Ranges => resolver.addresses(text(FILTER_PROPERTIES[side])).sure;

  /** A transposed address keeps its distance from the start of the rule's network. `all-nets` maps all to one. */
  const mapped = (property: string, side: Side, isTransposed: boolean): Mapping => {
    const [base] = resolver.addresses(text(property)).sure;
    if (base === undefined) return unknown(text(property) || "another address");
    const network = networkOf(side);
    if (!isTransposed || holdsWholeFamily(network) || sizeOf(network) === 1) return { kind: "one", address: base };
    // So does a leased address, being one.
    if (resolver.isLeasedHost(text(FILTER_PROPERTIES[side]))) return { kind: "one", address: base };
    if (network.length !== 2) return unknown(`an address counted from ${text(property)}`);
    return { kind: "shift", by: BigInt(base) - BigInt(network[0] as Point) };
  };
  const nat = (choice: string, address: string): Rewrite => {
    const how = text(choice).toLowerCase();
    if (!how.includes("pool"))
      return { to: how.includes("interface") ? { kind: "interface" } : mapped(address, "source", false) };
    const name = text("NATPool") || text("SourceNATPool");
    const pool = catalogue.find("nat-pool", name)?.object;
    const range = pool && textOf(pool, "IPRange");
    const among = range ? resolver.addresses(range).maybe : undefined;
    return { to: unknown(`an address of the NAT pool ${name}`, among, pool && textOf(pool, "Type")) };
  };
  const portIn = (property: string, isTransposed: boolean): Rewrite["port"] =>
    /^\d+$/.test(text(property)) ? { base: Number(text(property)), isTransposed } : undefined;
  const servers = (...properties: string[]): Rewrite => {
    const lists = properties.map(text).filter(Boolean).join();
    return { to: unknown("one of several servers", resolver.addresses(lists).maybe, lists) };
  };

  const action = text("Action");
  if (action === "NAT") return { source: nat("NATAction", "NATSenderAddress") };
  if (action === "SLB_SAT" || action === "Multiplex_SAT") return { destination: servers("SLBAddresses") };
  if (action === "SAT") {
    const side = text("SATTranslate") === "SourceIP" ? "source" : "destination";
    const to = mapped("SATTranslateToIP", side, !isOn(object, "SATAllToOne"));
    return { [side]: { to, port: side === "source" ? undefined : portIn("SATTranslateToPort", true) } };
  }

  let destination: Rewrite | undefined;
  if (object.type === "SLBPolicy") destination = servers("SLBAddresses");
  else if (object.type === "FallbackPolicy")
    destination = { ...servers("DestPrimaryAddress", "DestFallbackAddress"), port: portIn("DestNewPort", false) };
  else if (text("DestAddressTranslation") === "SAT") {
    const isTransposed = text("DestAddressAction") === "Transposed";
    const ports: Record<string, Rewrite["port"]> = {
      SinglePort: portIn("DestNewSinglePort", false) ?? portIn("DestNewPort", false),
      Transposed: portIn("DestBasePort", true),
    };
    const to = mapped(isTransposed ? "DestBaseIP" : "DestNewIP", "destination", isTransposed);
    destination = { to, port: ports[text("DestPortAction")] };
  }

  const property = "SourceAddressTranslation";
  if (!propertiesOf(object.type).has(property)) return { destination };
  const mode = text(property) || defaultOf(object.type, property, catalogue.configuration.schemaVersion);
  if (mode === "NAT") return { source: nat("NATSourceAddressAction", "SourceNewIP"), destination };
  if (mode === "SAT") {
    const how = text("SATSourceAddressAction");
    const isTransposed = how ? how === "Transposed" : "SourceBaseIP" in object.properties;
    return {
      source: { to: mapped(isTransposed ? "SourceBaseIP" : "SourceNewIP", "source", isTransposed) },
      destination,
    };
  }
  if (mode !== "Auto" && mode !== undefined) return { destination };
  const loopsBack = destination?.to.kind === "one" && has(networkOf("source"), destination.to.address);
  const to: Mapping = mode
    ? { kind: "interface" }
    : unknown("the outgoing interface's address up to cOS Core 14, and stays from 15");
  return { source: { to, onlyTo: loopsBack ? ALL_IPV4 : subtract(ALL_IPV4, PRIVATE) }, destination };
}

/** The address that NAT gives to what leaves by an interface. */
export function natAddressOf(exit: Entry | undefined, { resolver, routing }: Network): Mapping {
  const addressIn = (property: string): Ranges =>
    exit ? resolver.addresses(textOf(exit.object, property) ?? "").sure : [];
  let addresses = addressIn("IP");
  if (exit && propertiesOf(exit.object.type).has("OriginatorIP")) {
    // An IPsec tunnel takes the address of an interface in its local network, unless it is given one.
    const isManual = textOf(exit.object, "OriginatorIPType") === "Manual";
    const local = intersect(addressIn("LocalNetwork"), subtract(routing.behind(CORE).sure, MULTICAST));
    addresses = isManual ? addressIn("OriginatorIP") : local;
  }
  if (sizeOf(addresses) === 1) return { kind: "one", address: addresses[0] as Point };
  return unknown("the outgoing interface's address", addresses.length > 0 ? addresses : ALL_ADDRESSES);
}

/** The addresses that a mapping surely takes into a set, and those that it may. */
export function mappedInto(mapping: Mapping | undefined, { sure, maybe }: Bounds): Bounds {
  if (!mapping) return { sure, maybe };
  if (mapping.kind === "shift") {
    const back = (ranges: Ranges): Ranges => unite(FAMILIES.map((family) => shiftWithin(ranges, -mapping.by, family)));
    return { sure: back(sure), maybe: back(maybe) };
  }
  const among =
    mapping.kind === "one" ? single(mapping.address) : mapping.kind === "unknown" ? mapping.among : ALL_ADDRESSES;
  const isSure = covers(sure, among) || (among === ALL_ADDRESSES && holdsWholeFamily(sure));
  return { sure: isSure ? ALL_ADDRESSES : NOTHING, maybe: overlaps(maybe, among) ? ALL_ADDRESSES : NOTHING };
}

function shiftWithin(ranges: Ranges, by: bigint, family: Ranges): Ranges {
  const moved = intersect(ranges, family).map((edge) => shift(edge, by));
  return intersect(moved, family);
}
