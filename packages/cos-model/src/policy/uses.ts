import { kindOf, roleOf } from "../schema/schema.ts";
import { holdsWholeFamily, parseNetwork } from "../sets/addresses.ts";
import { covers, overlaps, type Ranges, single, unite } from "../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES, onPorts, PROTOCOLS, wholeProtocols } from "../sets/services.ts";
import { itemsOf, textOf } from "../tree/properties.ts";
import { ModelError, nameOf } from "../tree/tree.ts";
import { parseService } from "./flow.ts";
import { locate } from "./mention.ts";
import { builtInRules } from "./model/built-in.ts";
import { type Catalogue, type Entry, isFolder } from "./model/catalogue.ts";
import { InterfaceNumbers } from "./model/interface-numbers.ts";
import { memberPropertiesOf } from "./model/members.ts";
import { compileNetwork } from "./model/network.ts";
import { servicePartOf } from "./model/service-objects.ts";
import { mayNameAnything, type Reference, type References } from "./references.ts";
import type { Use } from "./types.ts";
import { quoted } from "./words.ts";

/** A property that holds what was asked for, or names something that does. */
interface Link {
  from: Entry;
  property: string;
  isPossible: boolean;
  /** The link that it was reached through. */
  next?: Link | undefined;
}

/** `via` keeps this many objects at each end, so that a deep chain does not make the answer grow with its square. */
const VIA_ENDS = 8;

const SERVICE_QUERY = /^(?:\d+|(?:tcp|udp|proto)\/.*|icmp)$/i;
const PORT_PROPERTIES = ["SATTranslateToPort", "DestNewSinglePort", "DestNewPort", "DestBasePort"];

/** The answer to such a query leaves out the objects that hold everything. */
export function isAddressOrPort(query: string): boolean {
  return parseNetwork(query.trim()) !== undefined || SERVICE_QUERY.test(query.trim());
}

const linkOf = ({ from, property, kind }: Reference, next?: Link): Link => ({
  from,
  property,
  isPossible: kind === undefined || next?.isPossible === true,
  next,
});

export function findUses(catalogue: Catalogue, references: References, query: string): Use[] {
  const links = firstLinks(catalogue, references, query.trim());
  const opened = new Set<Entry>();
  const vias = new Map<Link | undefined, string[]>();
  const uses = new Map<string, Use>();
  // Grows while it is read, so each group is reached by its shortest chain.
  for (const link of links) {
    const { from, property, next, isPossible } = link;
    const chain = next ? [next.from.name, ...(vias.get(next) ?? [])] : [];
    const via = chain.length > 2 * VIA_ENDS + 1 ? [...chain.slice(0, VIA_ENDS), "…", ...chain.slice(-VIA_ENDS)] : chain;
    vias.set(link, via);
    const use: Use = {
      ...locate(from),
      property,
      via,
      ...(from.off && { disabled: true }),
      ...(isPossible && { possible: true }),
    };
    const key = JSON.stringify([from.parent?.name, use.type, use.name, use.index, property]);
    if (!uses.has(key)) uses.set(key, use);
    if (opened.has(from) || !standsFor(from, property)) continue;
    opened.add(from);
    for (const reference of references.to(from)) links.push(linkOf(reference, link));
  }
  const found = [...uses.values()];
  if (!parseNetwork(query.trim())) return found;
  // Many tunnels may carry a network that holds the address, and would push its rules off the page.
  const rankOf = ({ type }: Use): number => (kindOf(type) === "interface" ? 1 : 0);
  return found.sort((a, b) => rankOf(a) - rankOf(b));
}

/** Whether to name the object is to name what this property holds. */
function standsFor({ object: { type } }: Entry, property: string): boolean {
  const kind = kindOf(type);
  return (
    kind === "address" ||
    kind === "service" ||
    (kind !== undefined && memberPropertiesOf(type, kind).includes(property))
  );
}

function firstLinks(catalogue: Catalogue, references: References, query: string): Link[] {
  const network = parseNetwork(query);
  if (network) return holdersOfNetwork(catalogue, references, network);
  const byName = linksToName(catalogue, references, query, (name) => name === query);
  if (byName) return byName;
  if (SERVICE_QUERY.test(query)) return holdersOfService(catalogue, servicesOf(query));
  const loosely = linksToName(catalogue, references, query, (name) => name.toLowerCase() === query.toLowerCase());
  if (loosely) return loosely;
  const forms = "Give a name, an address such as 192.0.2.10 or 192.0.2.0/24, or a port such as tcp/443.";
  throw new ModelError(`No object is called ${quoted(query)}. ${forms}`);
}

/** Undefined when nothing has or mentions the name. */
function linksToName(
  catalogue: Catalogue,
  references: References,
  query: string,
  isIt: (name: string) => boolean,
): Link[] | undefined {
  const named = catalogue.entries.filter(
    ({ name, object }) => query !== "" && (isIt(name) || isIt(nameOf(object) ?? "")),
  );
  // To use a folder is to use what it holds.
  const targets = new Set(named);
  for (const entry of catalogue.entries) {
    if (entry.parent && isFolder(entry.parent) && targets.has(entry.parent)) targets.add(entry);
  }
  const found = references.all.filter(({ to, text }) => (to ? targets.has(to) : isIt(text)));
  return named.length + found.length === 0 ? undefined : found.map((reference) => linkOf(reference));
}

/** What holds a part of the network. `all-nets` holds everything, and so says nothing about it. */
function holdersOfNetwork(catalogue: Catalogue, references: References, network: Ranges): Link[] {
  const holds = (text: string): boolean => {
    const literal = parseNetwork(text);
    return (
      literal !== undefined && overlaps(literal, network) && holdsWholeFamily(literal) === holdsWholeFamily(network)
    );
  };
  const known = references.all.filter(({ kind, to, text }) => kind === "address" && !to && holds(text));
  const possible = catalogue.entries.flatMap((from) =>
    Object.keys(from.object.properties)
      .filter((property) => mayNameAnything(from.object.type, property) && itemsOf(from.object, property).some(holds))
      .map((property) => ({ from, property, isPossible: true })),
  );
  return [...known.map((reference) => linkOf(reference)), ...possible];
}

function servicesOf(query: string): Ranges {
  if (/^\d+$/.test(query)) return unite([servicesOf(`tcp/${query}`), servicesOf(`udp/${query}`)]);
  const { protocol, port } = parseService(query);
  if (typeof protocol === "number") return wholeProtocols(single(protocol));
  return onPorts(PROTOCOLS[protocol], port === undefined ? ALL_PORTS : single(port));
}

function holdersOfService(catalogue: Catalogue, wanted: Ranges): Link[] {
  const services = catalogue
    .ofType((type) => kindOf(type) === "service" && roleOf(type) !== "group")
    .flatMap((from) => {
      const held = servicePartOf(from.object)?.services;
      if (!held || !overlaps(held, wanted) || covers(held, ALL_SERVICES)) return [];
      const property =
        { ServiceTCPUDP: "DestinationPorts", ServiceIPProto: "IPProto" }[from.object.type] ?? "MessageTypes";
      return { from, property, isPossible: false };
    });
  const withPort = (types: string | ((type: string) => boolean), properties: string[], protocols: number[]): Link[] =>
    catalogue.ofType(types).flatMap((from) =>
      properties.flatMap((property) => {
        const port = Number(textOf(from.object, property));
        const isWanted = port > 0 && protocols.some((protocol) => overlaps(wanted, onPorts(protocol, single(port))));
        return isWanted ? { from, property, isPossible: false } : [];
      }),
    );
  const management = builtInRules(compileNetwork(catalogue, new InterfaceNumbers()))
    .filter(({ builtIn }) => builtIn === "management")
    .filter(({ filter }) => filter.service.maybe.some((each) => overlaps(each.services, wanted)))
    .map(({ entry }) => ({ from: entry, property: "Port", isPossible: false }));
  return [
    ...services,
    ...management,
    ...withPort("RemoteMgmtSSH", ["Port"], [PROTOCOLS.tcp]),
    ...withPort((type) => roleOf(type) === "rule", PORT_PROPERTIES, [PROTOCOLS.tcp, PROTOCOLS.udp]),
  ];
}
