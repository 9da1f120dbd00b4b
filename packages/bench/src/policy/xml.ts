import { allows, prefix, protocolName, type Range, type Rule, ruleName } from "./rules.ts";

export interface Shape {
  /** Writes each network as groups within groups, at most this deep. Each holds one half and a group for the other. */
  depth?: number;
  /** Gives so many /16s of 10.0.0.0/8 an interface and a route, and names the interfaces in the rules. */
  vlans?: number;
}

const VLAN_SIZE = 2 ** 16;

function element(type: string, properties: Record<string, string | number>): string {
  return `<${type} ${Object.entries(properties)
    .map(([name, value]) => `${name}="${value}"`)
    .join(" ")} />`;
}

/** A configuration with these rules. Its shape never changes which rule a packet meets. */
export function toXml(rules: Rule[], { depth = 0, vlans = 0 }: Shape = {}): string {
  const objects = new Map<string, string>();
  const define = (type: string, Name: string, properties: Record<string, string | number>): string => {
    objects.set(Name, element(type, { Name, ...properties }));
    return Name;
  };
  const address = ([low, high]: Range, levels: number): string => {
    const Address = prefix([low, high]);
    const name = Address.replace("/", "_");
    if (levels === 0 || low === high) return define("IP4Address", `net_${name}`, { Address });
    const middle = (low + high + 1) / 2;
    const Members = `${address([low, middle - 1], 0)}, ${address([middle, high], levels - 1)}`;
    return define("IP4Group", `group${levels}_${name}`, { Members });
  };
  const interfaceOf = ([low, high]: Range): string =>
    ((low >>> 16) & 255) < vlans && high - low < VLAN_SIZE ? `vlan${(low >>> 16) & 255}` : "any";

  define("Ethernet", "wan", { IP: "203.0.113.2", Network: "203.0.113.0/24" });
  const routes = [element("Route", { Interface: "wan", Network: "0.0.0.0/0", Gateway: "203.0.113.1" })];
  for (let id = 0; id < vlans; id++) {
    const link = { BaseInterface: "wan", VLANID: id + 1, IP: `172.16.${id}.1`, Network: `172.16.${id}.0/24` };
    const Interface = define("VLAN", `vlan${id}`, link);
    routes.push(element("Route", { Interface, Network: `10.${id}.0.0/16`, Gateway: `172.16.${id}.2` }));
  }
  const policies = rules.map(([source, destination, sourcePorts, ports, [protocol]], index) => {
    const service = {
      Type: protocolName(protocol).toUpperCase(),
      SourcePorts: sourcePorts.join("-"),
      DestinationPorts: ports.join("-"),
    };
    return element("IPPolicy", {
      Name: ruleName(index),
      Action: allows(index) ? "Allow" : "Deny",
      SourceInterface: interfaceOf(source),
      SourceNetwork: address(source, depth),
      DestinationInterface: interfaceOf(destination),
      DestinationNetwork: address(destination, depth),
      Service: define("ServiceTCPUDP", Object.values(service).join("_"), service),
    });
  });
  const body = [...objects.values(), '<RoutingTable Name="main">', ...routes, "</RoutingTable>", ...policies];
  return `<SecurityGateway SchemaVersion="15.00.00">\n  ${body.join("\n  ")}\n</SecurityGateway>\n`;
}
