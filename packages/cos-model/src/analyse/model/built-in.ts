import { textOf } from "../../schema.ts";
import { createObject } from "../../tree.ts";
import { ALL_ADDRESSES, MULTICAST } from "../space/addresses.ts";
import { ANY_INTERFACE, CORE } from "../space/boxes.ts";
import { intersect, type Ranges, single, subtract, unite } from "../space/ranges.ts";
import {
  ALL_PORTS,
  ALL_SERVICES,
  ECHO_REQUEST,
  ECHO_REQUEST_IPV6,
  onPorts,
  PROTOCOLS,
  parseNumbers,
  wholeProtocols,
} from "../space/services.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { type Doubt, doubt } from "./doubts.ts";
import { type Resolver, takesLease } from "./resolver.ts";
import { interfacesOf } from "./route-sources.ts";
import type { Routing } from "./routing.ts";
import { createRule, exactly, type Filter, FROM_ANYWHERE, type Rule } from "./rule.ts";

export const MANAGEMENT = /^RemoteMgmt(?!Settings$|ID$)/;

const ports = (protocol: "tcp" | "udp", list: string): Ranges =>
  onPorts(PROTOCOLS[protocol], parseNumbers(list, 65_535) ?? ALL_PORTS);
const protocols = (...numbers: number[]): Ranges => wholeProtocols(unite(numbers.map(single)));

/** Servers in the firewall that may take their traffic ahead of the rules. */
const SERVERS: readonly [RegExp, Ranges][] = [
  [/^(?:IPsecTunnel|RoamingVPN|LANtoLANVPN)$/, unite([ports("udp", "500,4500"), protocols(50, 51)])],
  [/^L2TP\w*Server$/, unite([ports("udp", "1701"), ports("tcp", "1723"), protocols(47)])],
  [/^(?:SSLVPN|OneConnect)Interface$/, unite([ports("tcp", "0-65535"), ports("udp", "0-65535")])],
  [/^GRETunnel$/, protocols(47)],
  [/^DHCP(?:v6)?(?:Server|Relay)$/, ports("udp", "67,547")],
  [/^OSPFProcess$/, protocols(89)],
];

const ITSELF: Entry = { object: createObject("Device"), parent: undefined, name: "core", index: undefined, off: false };
const UNICAST = subtract(ALL_ADDRESSES, MULTICAST);

/** What the firewall lets through before it looks at `main`: its own traffic, management and its servers. */
export function builtInRules(catalogue: Catalogue, resolver: Resolver, routing: Routing): Rule[] {
  // A learned route never leads to `core`, but one that the file leaves out may.
  const core = routing.isPartial ? resolver.interfaces("core") : exactly(single(CORE));
  const allow = (entry: Entry, filter: Partial<Filter>, services: Ranges, condition?: Doubt): Rule => {
    const service = exactly([{ services, sourcePorts: ALL_PORTS }]);
    const whole = { ...FROM_ANYWHERE, outInterface: core, destination: exactly(UNICAST), service, ...filter };
    return { ...createRule(entry, "allow", whole, condition ? [condition] : []), builtIn: true };
  };

  const own = { inInterface: exactly(single(CORE)), outInterface: exactly(ANY_INTERFACE) };
  const rules = [
    allow(ITSELF, own, unite([single(ECHO_REQUEST), single(ECHO_REQUEST_IPV6)])),
    allow(ITSELF, own, ALL_SERVICES, doubt("own-traffic", "whether the firewall's own traffic needs a rule")),
  ];
  const leasing = interfacesOf(catalogue).filter((entry) => !entry.off && takesLease(entry));
  for (const entry of catalogue.enabled(MANAGEMENT)) {
    const inInterface = resolver.interfaces(textOf(entry.object, "Interface") ?? "");
    const source = resolver.addresses(textOf(entry.object, "Network") ?? "");
    for (const { services, isSure } of managementPorts(entry, catalogue)) {
      const condition = isSure ? undefined : doubt("unknown-property", `the ports that ${entry.name} listens on`);
      rules.push(allow(entry, { inInterface, source }, services, condition));
      // No route is known for a leased address, so what seems to turn back at its interface may be for the firewall.
      for (const { name } of leasing) {
        const on = resolver.interfaces(name).sure;
        const filter = { inInterface: exactly(intersect(on, inInterface.maybe)), outInterface: exactly(on), source };
        rules.push(allow(entry, filter, services, doubt("dynamic-address", `the address that ${name} has leased`)));
      }
    }
  }
  for (const [types, services] of SERVERS) {
    const [entry] = catalogue.enabled(types);
    if (!entry) continue;
    const condition = doubt("own-traffic", `whether ${entry.name} takes it ahead of the rules`, types.source);
    rules.push(allow(entry, { destination: exactly(ALL_ADDRESSES) }, services, condition));
  }
  return rules;
}

function managementPorts({ object }: Entry, catalogue: Catalogue): { services: Ranges; isSure: boolean }[] {
  const [settings] = catalogue.ofType(/^RemoteMgmtSettings$/);
  const setting = (name: string): string | undefined => settings && textOf(settings.object, name);
  switch (object.type) {
    case "RemoteMgmtSSH":
      return [{ services: ports("tcp", textOf(object, "Port") ?? ""), isSure: true }];
    case "RemoteMgmtSNMP":
      return [{ services: ports("udp", "161"), isSure: true }];
    case "RemoteMgmtNetcon":
      return [{ services: unite([ports("tcp", "999"), ports("udp", "999")]), isSure: false }];
    default:
      return Object.entries({ HTTP: "80", HTTPS: "443" })
        .filter(([name]) => textOf(object, name) !== "False")
        .map(([name, port]) => ({
          services: ports("tcp", setting(`WWWSrv_${name}Port`) ?? port),
          isSure: textOf(object, name) === "True",
        }));
  }
}
