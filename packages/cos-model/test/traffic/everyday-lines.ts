/** What the Traffic section and the risks say of each change in everyday.test.ts. */
export const TOLD = {
  "a forward gets another server and port": [
    "redirects internet → 192.0.2.2 tcp/443: now files 10.1.0.5:3389, was shop 10.2.0.80 (shop_in)",
  ],
  "a forward's address object is edited": [
    "redirects internet → 192.0.2.2 tcp/443: now files 10.1.0.5, was shop 10.2.0.80 (shop_in)",
  ],
  "a new forward": ["opens internet → 192.0.2.2 tcp/80 ⇒ files 10.1.0.5:3389 (rdp_in)"],
  "the outbound NAT is turned off": [
    "redirects lan_net → internet any: now with its own address, was as 192.0.2.2 (surf)",
    "untranslated: Traffic from lan_net now leaves by wan for the internet untranslated, with its private addresses.",
  ],
  "a SAT rule is deleted": [
    "redirects internet → 192.0.2.2 tcp/25: now the firewall itself, was relay 10.2.0.25 (relay_in)",
  ],
  "a route takes a tunnel's traffic": [
    "opens depot_net on wan → 192.0.2.2 tcp/443 ⇒ shop 10.2.0.80 (shop_in)",
    "opens depot_net on wan → 192.0.2.2 tcp/25 ⇒ relay 10.2.0.25 (relay_in)",
    "redirects lan_net → depot_net any: now by wan as 192.0.2.2, was by depot with its own address (surf)",
    "closes depot_net → lan_net any (from_depot)",
    "unencrypted: Traffic from lan_net to depot_net went through a tunnel, and now leaves by wan unencrypted.",
  ],
  "a tunnel is disabled": [
    "redirects lan_net → depot_net any: now by wan as 192.0.2.2, was by depot with its own address (surf)",
    "closes depot_net → lan_net any (from_depot)",
    "unencrypted: Traffic from lan_net to depot_net went through a tunnel, and now leaves by wan unencrypted.",
  ],
  "a tunnel gets narrower": [
    "redirects lan_net → 10.8.1.0/24 any: now by wan as 192.0.2.2, was by depot with its own address (surf)",
    "closes 10.8.1.0/24 → lan_net any (from_depot)",
    "unencrypted: Traffic from lan_net to 10.8.1.0/24 went through a tunnel, and now leaves by wan unencrypted.",
  ],
  "the DMZ port is disabled": [
    "closes internet → 192.0.2.2 tcp/443 ⇒ shop 10.2.0.80 (shop_in)",
    "closes internet → 192.0.2.2 tcp/25 ⇒ relay 10.2.0.25 (relay_in)",
  ],
  "the default gateway leaves its network": [
    "closes 198.51.100.20 → 192.0.2.2 udp/500,udp/4500,proto/50-51 (IPsecTunnel depot)",
    "closes internet except 192.0.2.0/29 → 192.0.2.2 tcp/443 ⇒ shop 10.2.0.80 (shop_in)",
    "closes internet except 192.0.2.0/29 → 192.0.2.2 tcp/25 ⇒ relay 10.2.0.25 (relay_in)",
    "closes lan_net → internet except 192.0.2.0/29 any (surf)",
  ],
  "HTTPS management opens on wan": [
    "opens internet → 10.1.0.1, 10.2.0.1 tcp/443 (RemoteMgmtHTTP web_admin)",
    "redirects internet → 192.0.2.2 tcp/443: now the firewall itself (RemoteMgmtHTTP web_admin), was shop 10.2.0.80",
  ],
  "a country filter is edited": [
    "may open internet → 192.0.2.2 tcp/443 ⇒ shop 10.2.0.80, depending on the country of an address (SourceGeoFilter of by_country), where the settings have changed (shop_in)",
    "may open internet → 192.0.2.2 tcp/25 ⇒ relay 10.2.0.25, depending on the country of an address (SourceGeoFilter of by_country), where the settings have changed (relay_in)",
    "may close internet → 192.0.2.2 tcp/443 ⇒ shop 10.2.0.80, depending on the country of an address (SourceGeoFilter of by_country), where the settings have changed (by_country)",
    "may close internet → 192.0.2.2 tcp/25 ⇒ relay 10.2.0.25, depending on the country of an address (SourceGeoFilter of by_country), where the settings have changed (by_country)",
  ],
  "an application rule set is edited": [
    "may open lan_net → internet any: inspected by apps, which has changed, depending on the application (surf)",
    "may close lan_net → internet any: inspected by apps, which has changed, depending on the application (surf)",
  ],
  "a group's exclusions are edited": [
    "may open lan_net → internet any, depending on the exclusions (Exclude of staff), where the settings have changed (surf)",
    "may close lan_net → internet any, depending on the exclusions (Exclude of staff), where the settings have changed (surf)",
  ],
  "an anti-virus rule above a plain one is deleted": [
    "treats differently lan_net → internet tcp/80: no longer inspected by av (surf)",
  ],
  "a service gets an ALG": ["treats differently internet → 192.0.2.2 tcp/443: now inspected by proxy (shop_in)"],
  "logging is turned off": ["treats differently lan_net → internet any: now not logged (surf)"],
  "a drop becomes a reject": ["treats differently lan_net → internet tcp/25: now rejected with a reply (no_mail)"],
  "a rule becomes FwdFast": [
    "treats differently internet → 192.0.2.2 tcp/25: now passed without state (relay_in)",
    "no-replies: relay_in keeps no state, and no stateless rule lets the replies from 192.0.2.2 back to internet.",
  ],
  "a stateless rule has none for its replies": [
    "opens lan_net → shop 10.2.0.80 tcp/80 (fast)",
    "no-replies: fast keeps no state, and no stateless rule lets the replies from shop 10.2.0.80 back to lan_net.",
  ],
  "stateless rules go both ways": [
    "opens lan_net → shop 10.2.0.80 any (there)",
    "opens shop 10.2.0.80 → lan_net any (back)",
  ],
  "499 hosts are blocked": [
    "closes blocked → 192.0.2.2 tcp/443 ⇒ shop 10.2.0.80 (block)",
    "closes blocked → 192.0.2.2 tcp/25 ⇒ relay 10.2.0.25 (block)",
  ],
  "499 hosts are blocked by an Access rule": [
    "closes blocked → 192.0.2.2 tcp/443 ⇒ shop 10.2.0.80 (shop_in)",
    "closes blocked → 192.0.2.2 tcp/25 ⇒ relay 10.2.0.25 (relay_in)",
  ],
  "a forward opens behind 499 blocked hosts": [
    "opens internet except blocked → 192.0.2.2 tcp/3389 ⇒ files 10.1.0.5 (rdp_in)",
  ],
  "28 tunnels get a rule each": [
    "opens shop1_net, shop2_net, shop3_net and 25 more → files 10.1.0.5 tcp/3389 (in1, in2, in3 and 25 more)",
  ],
  "20 VLANs are added": [
    "opens floor1_net, floor2_net, floor3_net and 17 more → internet tcp/443 (out1, out2, out3 and 17 more)",
  ],
  "one forward opens and one closes behind a country filter": [
    "may open internet → 192.0.2.2 tcp/3389 ⇒ files 10.1.0.5, unless the source is in a country of unwanted (rdp_in)",
    "closes internet → 192.0.2.2 tcp/443 ⇒ shop 10.2.0.80 (shop_in)",
  ],
  "a forward opens on a backup line": [
    "opens internet except 192.0.2.0/29 → 203.0.113.2 tcp/3389 ⇒ files 10.1.0.5 (rdp_in)",
  ],
  "a forward opens on a leased line": ["opens internet → the leased address of wan tcp/3389 ⇒ files 10.1.0.5 (rdp_in)"],
  "IKE is left to rules that drop it": [
    "closes 198.51.100.20 → 192.0.2.2 udp/500,udp/4500,proto/50-51 (IPsecTunnel depot)",
  ],
  "a trusted network loses its route, and can be forged": [
    "opens 10.6.0.0/24 on wan → shop 10.2.0.80 tcp/3389 (admins)",
    "closes 10.6.0.0/24 → shop 10.2.0.80 tcp/3389 (admins)",
  ],
  "a new tunnel has no rule yet": [],
  "our own network is blocked": [
    "closes lan_net → depot_net any (to_depot)",
    "closes lan_net → internet any (surf)",
    "closes lan_net → 10.1.0.1, 10.2.0.1, 192.0.2.2 tcp/22 (RemoteMgmtSSH admin_ssh)",
    "login: SSH from 10.1.0.0, 10.1.0.2-10.1.0.255 on lan may now be dropped by the Access rule stop (1).",
  ],
};
