import { Policy, parseFlow } from "../../src/policy/index.ts";
import { readConfiguration } from "../../src/read/read.ts";

export const SITE = `
add IP4Address lan_net Address=192.168.1.0/24
add IP4Address wan_ip Address=203.0.113.2
add IP4Address web Address=192.0.2.10
add ServiceTCPUDP https DestinationPorts=443
add ServiceTCPUDP ssh DestinationPorts=22
add Ethernet lan IP=192.168.1.1 Network=lan_net
add Ethernet dmz IP=192.0.2.1 Network=192.0.2.0/24
add Ethernet wan IP=wan_ip Network=203.0.113.0/24 DefaultGateway=203.0.113.1`;

const WIDE_OPEN = {
  SourceInterface: "any",
  SourceNetwork: "all-nets",
  DestinationInterface: "any",
  DestinationNetwork: "all-nets",
  Service: "https",
};

/** A rule for HTTPS from anywhere to anywhere, but for the given properties. */
export function rule(name, properties = "", type = "IPPolicy") {
  const rest = Object.entries(WIDE_OPEN).filter(([key]) => !new RegExp(`(?:^| )${key}=`).test(properties));
  return `add ${type} Name=${name} ${properties} ${rest.map((pair) => pair.join("=")).join(" ")}`;
}

export const read = (...lines) => readConfiguration(lines.flat().join("\n"));
export const site = (...lines) => read(SITE, ...lines);
export const trace = (configuration, flow, options) => new Policy(configuration).trace(parseFlow(flow), options);
export const times = (count, line) => Array.from({ length: count }, (_, at) => line(at));
