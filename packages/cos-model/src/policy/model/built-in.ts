import type { Server } from "../../schema/definition.ts";
import { typeOf } from "../../schema/schema.ts";
import { ALL_ADDRESSES, ALL_IPV6, MULTICAST } from "../../sets/addresses.ts";
import { NOTHING, type Ranges, single, subtract, unite } from "../../sets/ranges.ts";
import {
  ALL_PORTS,
  ALL_SERVICES,
  ECHO_REQUEST,
  ECHO_REQUEST_IPV6,
  onPorts,
  PROTOCOLS,
  parseNumbers,
  wholeProtocols,
} from "../../sets/services.ts";
import { isOn, textOf } from "../../tree/properties.ts";
import { createObject } from "../../tree/tree.ts";
import { ANY_INTERFACE, CORE } from "../space/boxes.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { type Doubt, doubt, doubtsOf } from "./doubts.ts";
import { EVERY_PACKET, exactly, type Filter } from "./filter.ts";
import type { Network } from "./network.ts";
import { type BuiltIn, createRule, type Rule } from "./rule.ts";

const ports = (protocol: "tcp" | "udp", list: string): Ranges =>
  onPorts(PROTOCOLS[protocol], parseNumbers(list, 65_535) ?? ALL_PORTS);

export const ITSELF: Entry = {
  object: createObject("Device"),
  parent: undefined,
  name: "core",
  index: undefined,
  off: false,
};
const WEB = ["HTTP", "HTTPS"];
const UNICAST = subtract(ALL_ADDRESSES, MULTICAST);

/** What the firewall decides before it looks at `main`: IPv6 that is off, its own traffic, management and its servers. */
export function builtInRules(network: Network): Rule[] {
  const { catalogue, resolver, routing, filters } = network;
  // A learned route never leads to `core`, but one that the file leaves out may.
  const core = routing.isPartial ? resolver.interfaces("core") : exactly(single(CORE));
  const allow = (
    builtIn: BuiltIn,
    entry: Entry,
    filter: Partial<Filter>,
    services: Ranges,
    condition?: Doubt,
  ): Rule => {
    const service = exactly([{ services, sourcePorts: ALL_PORTS }]);
    const whole = filters.withUnrouted({
      ...EVERY_PACKET,
      outInterface: core,
      destination: exactly(UNICAST),
      service,
      ...filter,
    });
    return { ...createRule(entry, "allow", whole, condition ? [condition] : []), builtIn };
  };

  const own = { inInterface: exactly(single(CORE)), outInterface: exactly(ANY_INTERFACE) };
  const rules = [
    ...withoutIPv6(network),
    allow("own-traffic", ITSELF, own, unite([single(ECHO_REQUEST), single(ECHO_REQUEST_IPV6)])),
    allow(
      "own-traffic",
      ITSELF,
      own,
      ALL_SERVICES,
      doubt("own-traffic", "whether the firewall's own traffic needs a rule"),
    ),
  ];
  for (const entry of catalogue.withRole("management")) {
    const inInterface = resolver.interfaces(textOf(entry.object, "Interface") ?? "");
    const source = resolver.addresses(textOf(entry.object, "Network") ?? "");
    for (const { services, isSure } of managementPorts(entry, catalogue)) {
      const condition = isSure ? undefined : doubt("unknown-property", `the ports that ${entry.name} listens on`);
      rules.push(allow("management", entry, { inInterface, source }, services, condition));
    }
  }

  const everywhere = new Set<Server>();
  for (const entry of catalogue.enabled((type) => typeOf(type).server !== undefined)) {
    const server = typeOf(entry.object.type).server as Server;
    const { beforeRules, tcp, udp, protocols } = server;
    if (
      everywhere.has(server) ||
      (beforeRules && settingOf(catalogue, beforeRules.type, beforeRules.property) === "False")
    )
      continue;
    if (!server.on) everywhere.add(server);
    const [on, address, port] = [server.on, server.address, server.port].map((key) => key && textOf(entry.object, key));
    const services = unite([
      tcp ? ports("tcp", port ?? tcp) : NOTHING,
      udp ? ports("udp", port ?? udp) : NOTHING,
      wholeProtocols(parseNumbers(protocols ?? "", 255) ?? NOTHING),
    ]);
    const filter: Partial<Filter> = {
      ...(on && { inInterface: resolver.interfaces(on) }),
      ...(!beforeRules && { destination: exactly(ALL_ADDRESSES) }),
      ...(address && { destination: resolver.addresses(address), outInterface: exactly(ANY_INTERFACE) }),
    };
    const unsure = doubt("own-traffic", `whether ${entry.name} takes it ahead of the rules`, `${services}`);
    rules.push(
      beforeRules ? allow("vpn", entry, filter, services) : allow("own-traffic", entry, filter, services, unsure),
    );
  }
  return rules;
}

function settingOf(catalogue: Catalogue, type: string, property: string): string | undefined {
  return textOf(catalogue.ofType(type)[0]?.object ?? createObject(type), property);
}

/** IPv6 is off on a port until it is switched on. A script that gives a port no address may not list all about it. */
function withoutIPv6({ catalogue, numbers }: Network): Rule[] {
  const deny = (entry: Entry, filter: Partial<Filter>): Rule => ({
    ...createRule(entry, "deny", { ...EVERY_PACKET, source: exactly(ALL_IPV6), ...filter }, doubtsOf(entry)),
    builtIn: "ipv6-off",
  });
  const [settings] = catalogue.enabled("IPSettings");
  if (settings && textOf(settings.object, "EnableIPv6") === "False") return [deny(settings, {})];
  return catalogue
    .withRole("port")
    .filter(
      ({ object }) => !isOn(object, "EnableIPv6") && ("IP" in object.properties || "EnableIPv6" in object.properties),
    )
    .flatMap((entry) => {
      const port = exactly(single(numbers.of(entry.name)));
      return [deny(entry, { inInterface: port }), deny(entry, { outInterface: port })];
    });
}

export function sshPortsOf({ object }: Pick<Entry, "object">): Ranges {
  return ports("tcp", textOf(object, "Port") ?? "");
}

function managementPorts({ object }: Entry, catalogue: Catalogue): { services: Ranges; isSure: boolean }[] {
  const setting = (name: string): string => settingOf(catalogue, "RemoteMgmtSettings", name) ?? "";
  switch (object.type) {
    case "RemoteMgmtSSH":
      return setting("SSHBeforeRules") === "False" ? [] : [{ services: sshPortsOf({ object }), isSure: true }];
    case "RemoteMgmtSNMP":
      return [{ services: ports("udp", "161"), isSure: true }];
    case "RemoteMgmtNetcon":
      return [{ services: unite([ports("tcp", "999"), ports("udp", "999")]), isSure: false }];
    default:
      // A file that switches one on leaves out the other because it is off.
      return WEB.filter((name) => isOn(object, name) || WEB.every((each) => textOf(object, each) === undefined)).map(
        (name) => ({ services: ports("tcp", setting(`WWWSrv_${name}Port`)), isSure: isOn(object, name) }),
      );
  }
}
