import { effectsOf, planScript, readConfiguration } from "../../src/index.ts";

/** `from` and `to` are an interface and a network, such as `lan lan_net`. */
export function filter(from, to, service) {
  const end = (side, pair) => `${side}Interface=${pair.replace(" ", ` ${side}Network=`)}`;
  return `${end("Source", from)} ${end("Destination", to)} Service=${service}`;
}

export const NAT = "SourceAddressTranslation=NAT";
export const policy = (name, from, to, service, more = "") =>
  `add IPPolicy Name=${name} ${filter(from, to, service)} ${more}`;
export const ipRule = (name, from, to, service, action) =>
  `add IPRule Name=${name} ${filter(from, to, service)} Action=${action}`;
export const forward = (name, service, host, more = "") =>
  policy(name, "wan all-nets", "core wan_ip", service, `DestAddressTranslation=SAT DestNewIP=${host} ${more}`);
export const inMain = (...lines) => ["cc RoutingTable main", ...lines, "cc"];

export const NETWORK = `add IP4Address all-nets Address=0.0.0.0/0
add IP6Address all-nets6 Address=::/0
add IP4Address lan_net Address=10.1.0.0/24
add IP4Address dmz_net Address=10.2.0.0/24
add IP4Address depot_net Address=10.8.0.0/23
add IP4Address wan_ip Address=192.0.2.2
add IP4Address wan_gw Address=192.0.2.1
add IP4Address files Address=10.1.0.5
add IP4Address shop Address=10.2.0.80
add IP4Address relay Address=10.2.0.25
add ServiceIPProto all_services IPProto=0-255
add ServiceTCPUDP http DestinationPorts=80
add ServiceTCPUDP https DestinationPorts=443
add ServiceTCPUDP smtp DestinationPorts=25
add ServiceTCPUDP rdp DestinationPorts=3389
add Ethernet lan IP=10.1.0.1 Network=lan_net
add Ethernet dmz IP=10.2.0.1 Network=dmz_net
add Ethernet wan IP=wan_ip Network=192.0.2.0/29 DefaultGateway=wan_gw
add RoutingTable main`.split("\n");

const OFFICE = [
  ...NETWORK,
  "add IPsecTunnel depot LocalNetwork=lan_net RemoteNetwork=depot_net RemoteEndpoint=198.51.100.20",
  "add RemoteMgmtSSH admin_ssh Interface=lan Network=lan_net",
  forward("shop_in", "https", "shop"),
  ipRule("relay_sat", "wan all-nets", "core wan_ip", "smtp", "SAT SATTranslateToIP=relay"),
  ipRule("relay_in", "wan all-nets", "core wan_ip", "smtp", "Allow"),
  policy("to_depot", "lan lan_net", "depot depot_net", "all_services"),
  policy("from_depot", "depot depot_net", "lan lan_net", "all_services"),
  policy("surf", "lan lan_net", "wan all-nets", "all_services", NAT),
];

/** As a whole backup, where nothing is left out. */
export const backupOf = (lines) => ({
  ...readConfiguration(lines.flat(2).join("\n")),
  source: "xml",
  schemaVersion: "15.00.00",
});
export const office = (...more) => backupOf([...OFFICE, ...more]);

/** What a script does to the office, once the `existing` lines have run. */
export function effects(script, existing = []) {
  const before = office(existing);
  const lines = [script].flat(2).map((command, at) => ({ number: at + 1, command }));
  return effectsOf(before, planScript(before, lines).after);
}

/** The lines ahead of the closing one, and then the risks. */
export function told(script, existing) {
  const { lines, risks } = effects(script, existing);
  return [
    ...lines.flatMap(({ aside, text }) => (aside ? [] : text)),
    ...risks.map(({ kind, text }) => `${kind}: ${text}`),
  ];
}
