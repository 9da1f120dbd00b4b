// A large site with what the generated rule sets lack: VLANs, folders, nested groups, NAT, port forwards and tunnels.
import { DEMO_CONFIGURATION } from "@pi-clavister/cos-simulator";

const VLANS = 60;
const HOSTS_PER_VLAN = 100;
const HOSTS_PER_GROUP = 10;
const GROUPS_PER_VLAN = HOSTS_PER_VLAN / HOSTS_PER_GROUP;
const RULES_PER_VLAN = 50;
const SERVICES = 300;
const TUNNELS = 80;
const FORWARDS = 300;

function times(count: number, lines: (n: number) => string | string[]): string[] {
  return Array.from({ length: count }, (_, n) => lines(n)).flat();
}

const host = (vlan: number, n: number): string => `Hosts${vlan % VLANS}/h${vlan % VLANS}_${n % HOSTS_PER_VLAN}`;
const team = (vlan: number, n: number): string => `team${vlan % VLANS}_${n % GROUPS_PER_VLAN}`;
const service = (n: number): string => (n % 3 ? `port${n % SERVICES}` : `app${n % (SERVICES / 3)}`);

function policy(name: string, from: string, to: string, services: string, more = ""): string {
  const end = (side: string, pair: string): string => `${side}Interface=${pair.replace(" ", ` ${side}Network=`)}`;
  return `add IPPolicy Name=${name} ${end("Source", from)} ${end("Destination", to)} Service=${services} ${more}`.trimEnd();
}

function vlanObjects(v: number): string[] {
  return [
    `add IP4Address net${v} Address=10.100.${v}.0/24`,
    `add VLAN vlan${v} BaseInterface=lan VLANID=${100 + v} IP=10.100.${v}.1 Network=net${v}`,
    `add AddressFolder Hosts${v}`,
    ...times(HOSTS_PER_VLAN, (n) => `add IP4Address ${host(v, n)} Address=10.100.${v}.${10 + 2 * n}`),
    ...times(
      GROUPS_PER_VLAN,
      (g) => `add IP4Group ${team(v, g)} Members=${times(HOSTS_PER_GROUP, (n) => host(v, g + n * GROUPS_PER_VLAN))}`,
    ),
    `add IP4Group staff${v} Members=${times(GROUPS_PER_VLAN / 2, (g) => team(v, g))}`,
  ];
}

function vlanRules(v: number): string[] {
  const between = (n: number): string => {
    const other = (v + 1 + n) % VLANS;
    const [from, to] = [n % 4 ? team(v, n) : `staff${v}`, n % 2 ? host(other, v + n) : team(other, v + n)];
    const action = n % 10 === 9 ? "Action=Deny" : "";
    return policy(`v${v}_${n}`, `vlan${v} ${from}`, `vlan${other} ${to}`, service(v * 7 + n), action);
  };
  return [
    `add IPRuleFolder Name=Vlan${v}`,
    `cc IPRuleFolder Vlan${v}`,
    ...times(RULES_PER_VLAN, between),
    policy(`v${v}_out`, `vlan${v} net${v}`, "wan all-nets", "http,https,dns-udp", "SourceAddressTranslation=NAT"),
    "cc ..",
  ];
}

function tunnel(t: number): string[] {
  return [
    `add IP4Address site${t}_net Address=10.200.${t}.0/24`,
    `add PSK site${t}_psk Type=ASCII PSKAscii=Rowan-Plover-${4000 + t}`,
    `add IPsecTunnel site${t} LocalNetwork=campus RemoteNetwork=site${t}_net RemoteEndpoint=198.51.100.${150 + t} PSK=site${t}_psk IKEVersion=2 IKEAlgorithms=site_ike IPsecAlgorithms=strong_esp DHGroup=14`,
  ];
}

function forward(f: number): string {
  const translation = `DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=${host(f, f + Math.floor(f / VLANS))}`;
  return policy(`in${f}`, "wan all-nets", "core wan_ip", `port${f}`, translation);
}

/** The demo's office, and about 3,600 rules and 7,300 objects more. */
export function campus(): string[] {
  return [
    ...DEMO_CONFIGURATION,
    ...times(SERVICES, (n) => `add ServiceTCPUDP port${n} DestinationPorts=${20_000 + 3 * n}`),
    ...times(
      SERVICES / 3,
      (n) => `add ServiceGroup app${n} Members=${times(4, (m) => `port${(n + m * 71) % SERVICES}`)}`,
    ),
    ...times(VLANS, vlanObjects),
    "add IP4Address campus Address=10.100.0.0/16",
    `add IP4Group all_staff Members=${times(VLANS, (v) => `staff${v}`)}`,
    `add InterfaceGroup vlans Members=${times(VLANS, (v) => `vlan${v}`)}`,
    "add IKEAlgorithms site_ike AESEnabled=Yes SHA256Enabled=Yes",
    ...times(TUNNELS, tunnel),
    "cc IPRuleSet main",
    ...times(FORWARDS, forward),
    ...times(VLANS, vlanRules),
    ...times(TUNNELS, (t) => [
      policy(`from_site${t}`, `site${t} site${t}_net`, `vlans ${team(t, t)}`, service(t)),
      policy(`to_site${t}`, "vlans all_staff", `site${t} site${t}_net`, "https,ssh"),
    ]),
    policy("drop_inside", "vlans campus", "any all-nets", "all_services", "Action=Deny"),
    "cc",
  ];
}
