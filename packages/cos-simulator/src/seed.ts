import { Cli } from "./cli.ts";
import { quote } from "./command-line.ts";
import { run } from "./commands/run.ts";
import type { Firewall } from "./firewall.ts";
import type { Settings } from "./options.ts";
import { defaultsOf, TYPES } from "./schema.ts";
import { createObject, insertChild } from "./tree.ts";

const OUTBOUND = "SourceInterface=lan SourceNetwork=lan_net DestinationInterface=wan DestinationNetwork=all-nets";

const script = ({ name, admin, auditor, validationTimeoutMs }: Settings): string => `
set Device Name=${quote(name)}
set DateTime Timezone=UTC TimeSyncEnable=Yes
set Settings RemoteMgmtSettings NetconBiDirTimeout=${validationTimeoutMs / 1000}
add IP4Address all-nets Address=0.0.0.0/0 Comments="All possible networks"
add IP4Address lan_ip Address=192.168.1.1
add IP4Address lan_net Address=192.168.1.0/24
add IP4Address wan_ip Address=203.0.113.2
add IP4Address wan_net Address=203.0.113.0/24
add IP4Address wan_gw Address=203.0.113.1
add IP4Address dmz_ip Address=192.0.2.1
add IP4Address dmz_net Address=192.0.2.0/24
add IP4Address web_server Address=192.0.2.10 Comments="Public web server"
add IP4Address branch_net Address=10.20.0.0/16 Comments="Kontoret i Malmö"
add ServiceIPProto all_services
add ServiceICMP all_icmp
add ServiceTCPUDP http DestinationPorts=80
add ServiceTCPUDP https DestinationPorts=443
add ServiceTCPUDP ssh DestinationPorts=22
add ServiceTCPUDP dns-udp DestinationPorts=53 Type=UDP
add Ethernet lan IP=lan_ip Network=lan_net
add Ethernet wan IP=wan_ip Network=wan_net
add Ethernet dmz IP=dmz_ip Network=dmz_net
add PSK branch_psk Type=ASCII PSKAscii=Glacier-Lynx-9035
add IPsecTunnel branch_vpn LocalNetwork=lan_net RemoteNetwork=branch_net RemoteEndpoint=198.51.100.7 PSK=branch_psk
add RoutingTable main
cc RoutingTable main
add Route Interface=lan Network=lan_net
add Route Interface=wan Network=wan_net
add Route Interface=dmz Network=dmz_net
add Route Interface=branch_vpn Network=branch_net Metric=90
add Route Interface=wan Network=all-nets Gateway=wan_gw
cc
add IPRuleSet main
cc IPRuleSet main
add IPPolicy Name=lan_https ${OUTBOUND} Service=https
add IPPolicy Name=lan_ping ${OUTBOUND} Service=all_icmp
add IPPolicy Name=block_ssh ${OUTBOUND} Service=ssh Action=Deny Comments="Error: see ticket 7"
add IPPolicy Name=web_in SourceInterface=wan SourceNetwork=all-nets DestinationInterface=dmz \
DestinationNetwork=web_server Service=https
cc
add OSPFProcess p1 RouterID=lan_ip
cc OSPFProcess p1
add OSPFArea a1 AreaID=0.0.0.0
cc OSPFArea a1
add OSPFInterface lan Network=lan_net
cc
add LocalUserDatabase AdminUsers
cc LocalUserDatabase AdminUsers
add User ${quote(admin.username)} Password=${quote(admin.password)} Groups=administrators
add User ${quote(auditor.username)} Password=${quote(auditor.password)} Groups=auditors
cc
add RemoteMgmtSSH ssh_mgmt Interface=any Network=all-nets`;

/** Builds the first configuration with the CLI's own commands, so that it obeys the schema. */
export function seedConfiguration(firewall: Firewall, settings: Settings): void {
  const singletons = Object.keys(TYPES).filter((type) => TYPES[type]?.naming === "singleton");
  for (const type of singletons) insertChild(firewall.pending, createObject(type, defaultsOf(type)));
  runOrThrow(firewall, script(settings).split("\n"), () => "Check the simulator's name and admin options.");
  runOrThrow(firewall, settings.configuration, (line) => `Check line ${line} of the configuration option.`);
  firewall.install(firewall.pending);
}

export function runOrThrow(firewall: Firewall, lines: readonly string[], advice: (line: number) => string): void {
  const cli = new Cli(firewall, "system", true, "Local");
  for (const [index, line] of lines.entries()) {
    const reply = run(cli, line);
    if (reply.failed) throw new Error(`${advice(index + 1)} ${reply.lines.join(" ")}`);
  }
}
