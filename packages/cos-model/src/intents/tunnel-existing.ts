// The tunnel that two firewalls have already, or the one end of it that a failed run has left.
import type { TunnelEnd } from "../policy/across/tunnel-end.ts";
import { someOf } from "../policy/words.ts";
import { holdsWholeFamily, PUBLIC } from "../sets/addresses.ts";
import { covers, intersect, overlaps, unite } from "../sets/ranges.ts";
import { Refusal } from "./intent.ts";
import type { TunnelSite } from "./tunnel-site.ts";

/** Every firewall has the same private addresses on its LAN, so only those on a line tell which one is meant. */
function calls({ peers }: TunnelEnd, { outline: { own, ports, lines } }: TunnelSite): boolean {
  const onLines = ports.flatMap(({ name, addresses }) => (lines.includes(name) ? [addresses] : []));
  return overlaps(peers, unite([intersect(own, PUBLIC), ...onLines]));
}

const ipsecEndsOf = ({ outline }: TunnelSite): TunnelEnd[] => outline.tunnels.filter(({ isIpsec }) => isIpsec);

/**
 * The end on `here` that leads to `there`. Networks alone do not show that, since sites reuse them: `there` must call
 * back, or `here` must have been given this pair's key.
 */
export function findEnd(here: TunnelSite, there: TunnelSite, holdsKey: boolean): TunnelEnd | undefined {
  const isLinked = holdsKey || ipsecEndsOf(there).some((end) => calls(end, here));
  const mayLeadThere = (end: TunnelEnd): boolean => {
    const named = ipsecEndsOf(there).filter((other) => calls(other, here));
    const far = unite([there.networks, ...named.map(({ local }) => local)]);
    const isOpen = end.hasOpenPeer || there.address.length === 0;
    return isLinked && isOpen && !holdsWholeFamily(end.remote) && overlaps(end.remote, far);
  };
  const calling = ipsecEndsOf(here).filter((end) => calls(end, there));
  const all = calling.length > 0 ? calling : ipsecEndsOf(here).filter(mayLeadThere);
  const carrying = all.filter(({ local, remote }) => covers(local, here.networks) && covers(remote, there.networks));
  const [end, rival] = carrying.length > 0 ? carrying : all;
  if (!rival) return end;
  const names = someOf(all.map(({ entry }) => entry.name));
  throw new Refusal(
    `${here.name} has several tunnels to ${there.name}: ${names}. Name the networks of one, or extend one by hand.`,
  );
}
