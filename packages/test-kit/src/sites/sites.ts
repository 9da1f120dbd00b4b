import { portForwards, vlans } from "./inside.ts";
import { dhcp, pppoe, staticLine, twoLines } from "./lines.ts";
import { roaming, siteToSite } from "./vpns.ts";

/** Ordinary offices. A language model wrote them, and labelled their flows from the manuals. */
export const SITES = { static: staticLine, dhcp, pppoe, twoLines, vlans, portForwards, siteToSite, roaming };
