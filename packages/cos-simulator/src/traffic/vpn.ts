import { enabledChildrenOf } from "../configuration.ts";
import type { ConfigObject } from "../tree.ts";
import { IPSEC_TYPES, SSL_VPN_TYPES } from "../types/common.ts";
import { covers, coversInterface, type Packet, resolveEnabled } from "./matching.ts";

const IKE_PORTS = [500, 4500];

/** The addresses that an interface hands to its clients. Each of them counts as connected. */
export function poolOf(root: ConfigObject, { properties }: ConfigObject): string | undefined {
  const { IPAddressPool, IPPoolAddress, IKEConfigModePool = "" } = properties;
  const configMode = resolveEnabled(root, ["ConfigModePool"], IKEConfigModePool);
  return IPAddressPool ?? IPPoolAddress ?? configMode?.properties.IPPoolAddress;
}

/** Whether the sender has dialled in with an address of its own, to a tunnel that then adds a route to it. */
export function isRoamingClient(root: ConfigObject, { sourceInterface, sourceIp }: Packet): boolean {
  const tunnel = resolveEnabled(root, ["IPsecTunnel"], sourceInterface);
  if (tunnel?.properties.AddRouteToRemoteNet !== "Yes" || poolOf(root, tunnel)) return false;
  return covers(root, tunnel.properties.RemoteNetwork, sourceIp);
}

/** The VPN that takes a packet for one of the firewall's own addresses, ahead of the rules. */
export function findVpnServer(root: ConfigObject, packet: Packet): ConfigObject | undefined {
  const { protocol, destinationIp, destinationPort, sourceInterface } = packet;
  if (protocol === "UDP" && IKE_PORTS.includes(destinationPort)) return enabledChildrenOf(root, ...IPSEC_TYPES)[0];
  return enabledChildrenOf(root, ...SSL_VPN_TYPES).find(
    ({ properties }) =>
      protocol === "TCP" &&
      destinationPort === Number(properties.ServerPort) &&
      coversInterface(root, properties.OuterInterface, sourceInterface) &&
      covers(root, properties.ServerIP, destinationIp),
  );
}

/** False if the interface is an IPsec tunnel, and one of the addresses lies outside its network. */
export function carries(root: ConfigObject, iface: string, localIp: string, remoteIp: string): boolean {
  const { LocalNetwork, RemoteNetwork } = resolveEnabled(root, ["IPsecTunnel"], iface)?.properties ?? {};
  return (
    (!LocalNetwork || covers(root, LocalNetwork, localIp)) && (!RemoteNetwork || covers(root, RemoteNetwork, remoteIp))
  );
}
