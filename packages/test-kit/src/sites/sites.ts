import { portForwards, vlans } from "./inside.ts";
import { dhcp, pppoe, staticLine, twoLines } from "./lines.ts";
import { roaming, siteToSite } from "./vpns.ts";

/** Ordinary offices. A language model wrote them, and labelled their flows from the manuals. */
export const SITES = { static: staticLine, dhcp, pppoe, twoLines, vlans, portForwards, siteToSite, roaming };

/** For the simulator's `condition`: the Thursday at 12:45 for which the flows are labelled. */
export const SITES_TIME: { clockStandsAt: number } = { clockStandsAt: Date.UTC(2026, 0, 8, 12, 45, 42) };
