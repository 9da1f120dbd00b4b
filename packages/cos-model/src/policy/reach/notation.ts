// Traffic as people type it. What its names stand for is settled later, for each configuration.

import { parseAddress, parseNetwork } from "../../sets/addresses.ts";
import { parseServices } from "../../sets/services.ts";
import { ModelError } from "../../tree/tree.ts";
import { formatFlow, parseFlow, parsePort, refusal, splitFlow } from "../flow.ts";
import type { Flow, FlowSet } from "../types.ts";

const FORM = "<source> <destination> <service>, as in lan_net 192.0.2.10 tcp/443";
const MOST_ITEMS = 1000;

/** What may stand before a name and a colon, to say which of its meanings is meant. */
export const QUALIFIER = /^(address|interface|service|word):(.+)$/i;
const LOOKS_LIKE_ADDRESS = /^(?:\d+\.[\d./-]*|.*:.*:.*)$/;
const LOOKS_LIKE_PORT = /^(?:\d[\d-]*|(?:tcp|udp|proto|icmp(?:v6)?)\/.*)$/i;

function itemsIn(list: string): string[] {
  const items = list.split(",");
  if (items.includes("")) throw refusal(list, "has an empty item. Remove the comma.");
  if (items.length > MOST_ITEMS) throw refusal(list, `has more than the limit of ${MOST_ITEMS} items. Use a group.`);
  return items;
}

export function parsePlaces(list: string): string[] {
  return itemsIn(list).map((item) => {
    if (parseNetwork(item) || QUALIFIER.test(item)) return item;
    if (/^[^:]+:\d+$|^\[.*\]:/.test(item))
      throw refusal(item, "has a port. Put the destination port in the service, as in tcp/443.");
    if (!LOOKS_LIKE_ADDRESS.test(item)) return item;
    throw refusal(
      item,
      "is not an IP address. Write 192.0.2.10, 192.0.2.0/24 or 192.0.2.10-192.0.2.19, without leading zeros.",
    );
  });
}

/** In `tcp/80,443`, the second port is of the same protocol. */
export function parseServiceList(list: string): string[] {
  let protocol = "";
  return itemsIn(list).map((typed) => {
    const item = /^\d[\d-]*$/.test(typed) ? protocol + typed : typed;
    protocol = /^\w+\//.exec(item)?.[0] ?? "";
    if (!LOOKS_LIKE_PORT.test(item) || parseServices(item)) return item;
    throw refusal(
      typed,
      "is not a service. Write tcp/443, tcp/1-1024, udp/53, icmp, proto/47, any or a name. A port is at most 65535.",
    );
  });
}

export function parseFlowSet(text: string): FlowSet {
  const { words, inInterface } = splitFlow(text);
  const [from, to, service, extra] = words;
  if (!from || !to || !service || extra) throw new ModelError(`Write a flow as ${FORM}.`);
  const [, bracketed, plain, port] = /^(?:\[(.*)\]|([^:]*))(?::(\d+))?$/.exec(from) ?? [];
  return {
    sources: parsePlaces(bracketed ?? plain ?? from),
    ...(port !== undefined && { sourcePort: parsePort(port) }),
    destinations: parsePlaces(to),
    services: parseServiceList(service),
    ...(inInterface && { inInterface }),
  };
}

/** A `Flow` for one packet that is spelt out, and a `FlowSet` for anything else. */
export function parseTraffic(text: string): Flow | FlowSet {
  const set = parseFlowSet(text);
  const isPacket =
    [set.sources, set.destinations].every((items) => parseAddress(items.join()) !== undefined) &&
    /^(?:(?:tcp|udp)\/\d+|proto\/(?!(?:6|17)$)\d+|icmp(?:v?6)?|icmp(?:v6)?\/\d+\.\d+)$/i.test(set.services.join());
  return isPacket ? parseFlow(text) : set;
}

export function toFlowSet(flow: Flow | FlowSet): FlowSet {
  return "sources" in flow ? flow : parseFlowSet(formatFlow(flow));
}
