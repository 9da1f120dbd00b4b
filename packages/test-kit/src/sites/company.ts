// A head office with a tunnel to each of its branches. Each function gives lines for the simulator's `configuration`.
import { office, policy, STATIC_LINE, WAN_IP } from "./office.ts";

const PROPOSALS = [
  "add IKEAlgorithms ike AESEnabled=Yes SHA256Enabled=Yes",
  "add IPsecAlgorithms esp AESEnabled=Yes SHA256Enabled=Yes",
];

function tunnel(name: string, branch: number, network: string, peer: string): string[] {
  return [
    `add IP4Address ${name}_net Address=${network}`,
    `add PSK ${name}_psk Type=ASCII PSKAscii=Larch-Osprey-${7000 + branch}`,
    `add IPsecTunnel ${name}_vpn LocalNetwork=lan_net RemoteNetwork=${name}_net RemoteEndpoint=${peer} PSK=${name}_psk IKEVersion=2 IKEAlgorithms=ike IPsecAlgorithms=esp DHGroup=14 PFSDHGroup=14`,
  ];
}

/** Its LAN is 192.168.1.0/24. Branches may reach it by HTTPS, and it may reach them in any way. */
export function headOffice(branches: number[]): string[] {
  const objects = branches.flatMap((n) => tunnel(`b${n}`, n, `10.20.${n}.0/24`, `198.51.100.${n}`));
  const group = `add InterfaceGroup branches Members=${branches.map((n) => `b${n}_vpn`).join()}`;
  const rules = [
    policy("from_branches", "branches all-nets", "lan lan_net", "https"),
    policy("to_branches", "lan lan_net", "branches all-nets", "all_services"),
    policy("drop_all", "branches all-nets", "any all-nets", "all_services", "Action=Deny"),
  ];
  return [...office({ objects: [...STATIC_LINE, ...PROPOSALS, ...objects, group], rules, flows: [] }).configuration];
}

/** Its LAN is 10.20.n.0/24, and its public address is 198.51.100.n. */
function branch(n: number, more: string[], rules: string[]): string[] {
  const addresses = {
    lan_ip: `10.20.${n}.1`,
    lan_net: `10.20.${n}.0/24`,
    wan_ip: `198.51.100.${n}`,
    wan_net: "198.51.100.0/24",
    wan_gw: "198.51.100.254",
  };
  const objects = [
    ...Object.entries(addresses).map(([name, address]) => `set IP4Address ${name} Address=${address}`),
    ...STATIC_LINE,
    ...more,
  ];
  return [...office({ objects, rules, flows: [] }).configuration];
}

export function branchOffice(n: number): string[] {
  const rules = [
    policy("to_hq", "lan lan_net", "hq_vpn hq_net", "all_services"),
    policy("from_hq", "hq_vpn hq_net", "lan lan_net", "all_services"),
  ];
  return branch(n, [...PROPOSALS, ...tunnel("hq", n, "192.168.1.0/24", WAN_IP)], rules);
}

/** A branch that has no tunnel yet. */
export function unlinkedBranch(n: number): string[] {
  return branch(n, [], []);
}
