import { isKnownProperty, propertiesOf, roleOf } from "../../schema/schema.ts";
import { ALGORITHMS } from "../../schema/types/vpn.ts";
import { ALL_IPV4, holdsWholeFamily } from "../../sets/addresses.ts";
import { NOTHING, numbersIn, type Ranges, sizeOf, unite } from "../../sets/ranges.ts";
import { parseNumbers } from "../../sets/services.ts";
import { isOn, itemsOf, textOf } from "../../tree/properties.ts";
import { type ConfigObject, createObject, Secret } from "../../tree/tree.ts";
import type { Entry } from "../model/catalogue.ts";
import { isDown } from "../model/links.ts";
import type { Network } from "../model/network.ts";

export interface Proposal {
  ciphers: string[];
  hashes: string[];
  aesBits: [min: number, max: number];
}

/** What the other end must agree with. An empty list, or undefined, is something that the file does not tell. */
export interface Terms {
  authentication: string[];
  version: string[];
  groups: string[];
  pfsGroups: string[];
  ike: Proposal | undefined;
  ipsec: Proposal | undefined;
}

export interface TunnelEnd {
  /** Without its properties. */
  entry: Entry;
  isIpsec: boolean;
  /** The peer's fixed addresses. */
  peers: Ranges;
  /** The peer may also be at an address that the file does not tell. */
  hasOpenPeer: boolean;
  /** It answers whoever calls, so it may have many other ends. */
  isRoaming: boolean;
  localEndpoint: Ranges;
  /** The most that its networks may hold. */
  local: Ranges;
  remote: Ranges;
  areNetworksKnown: boolean;
  /** The most that any table may route into it. */
  routed: Ranges;
  terms: Terms;
  /** In hexadecimal. Undefined if it has none, or the file masks it. */
  key: Secret | undefined;
}

function proposalOf(list: Entry | undefined): Proposal | undefined {
  if (!list) return undefined;
  const { object } = list;
  const switches = Object.keys(object.properties).filter((property) => isOn(object, property));
  // A switch that we do not know may offer an algorithm that both ends have.
  if (switches.some((property) => !isKnownProperty(object.type, property))) return undefined;
  const enabled = switches.flatMap((property) => ALGORITHMS[property] ?? []);
  const bits = (property: string): number => Number(textOf(object, property));
  return {
    ciphers: enabled.flatMap(({ name, isHash }) => (isHash ? [] : name)),
    hashes: enabled.flatMap(({ name, isHash }) => (isHash ? name : [])),
    aesBits: [bits("AESMinKeySize") || 0, bits("AESMaxKeySize") || Number.POSITIVE_INFINITY],
  };
}

function keyOf(psk: ConfigObject | undefined): Secret | undefined {
  if (!psk) return undefined;
  const { PSKAscii, PSKHex } = psk.properties;
  const isHex = (textOf(psk, "Type")?.toUpperCase() ?? (PSKAscii ? "ASCII" : "HEX")) === "HEX";
  const key = isHex ? PSKHex : PSKAscii;
  if (!(key instanceof Secret) || key.isWithheld) return undefined;
  const digits = isHex
    ? [
        ...key
          .reveal()
          .toLowerCase()
          .replace(/^0x|\s/g, ""),
      ]
    : [...new TextEncoder().encode(key.reveal())].map((byte) => byte.toString(16).padStart(2, "0"));
  return new Secret(digits.join(""));
}

function endOf(entry: Entry, { catalogue, resolver, routing, numbers }: Network): TunnelEnd {
  const { object, name } = entry;
  const text = (property: string): string => textOf(object, property) ?? "";
  const choices = (property: string): string[] =>
    itemsOf(object, property).flatMap((item) => {
      const range = parseNumbers(item, 255);
      return range ? numbersIn(range).map(String) : item.toLowerCase();
    });
  const endpoints = text("RemoteEndpoint") ? resolver.networks(text("RemoteEndpoint")) : [];
  const fixed = endpoints.filter(({ value, doubt }) => !doubt && sizeOf(value) === 1);
  const [local, remote] = ["LocalNetwork", "RemoteNetwork"].map((property) =>
    text(property) ? resolver.addresses(text(property)) : undefined,
  );
  const authentication = choices("AuthMethod");
  if (authentication.length === 0 && text("PSK") && !text("GatewayCertificate")) authentication.push("psk");
  // A slice of the file's text would keep the whole file in memory.
  const plain = structuredClone({
    entry: { ...entry, parent: undefined, object: createObject(object.type, { Name: name }) },
    terms: {
      authentication,
      version: choices("IKEVersion").filter((version) => /^\d$/.test(version)),
      groups: choices("DHGroup"),
      pfsGroups: choices("PFSDHGroup"),
      ike: proposalOf(catalogue.find("ike-proposal", text("IKEAlgorithms"))),
      ipsec: proposalOf(catalogue.find("ipsec-proposal", text("IPsecAlgorithms"))),
    },
  });
  return {
    ...plain,
    isIpsec: propertiesOf(object.type).has("LocalNetwork"),
    peers: unite(fixed.map(({ value }) => value)),
    hasOpenPeer: fixed.length === 0 || fixed.length < endpoints.length,
    isRoaming: endpoints.length === 0 || endpoints.some(({ value, doubt }) => !doubt && holdsWholeFamily(value)),
    localEndpoint: text("LocalEndpoint") ? resolver.addresses(text("LocalEndpoint")).sure : NOTHING,
    local: local?.maybe ?? ALL_IPV4,
    remote: remote?.maybe ?? ALL_IPV4,
    areNetworksKnown: local?.doubts.length === 0 && remote?.doubts.length === 0,
    routed: unite(routing.tables.map((table) => routing.behind(numbers.of(name), table).maybe)),
    key: authentication.includes("psk") ? keyOf(catalogue.find("psk", text("PSK"))?.object) : undefined,
  };
}

/** The tunnels that may lead to another firewall. */
export function tunnelEndsOf(network: Network): TunnelEnd[] {
  return network.catalogue
    .enabled((type) => roleOf(type) === "tunnel" && propertiesOf(type).has("RemoteEndpoint"))
    .filter((entry) => !isDown(entry, network.catalogue))
    .map((entry) => endOf(entry, network));
}
