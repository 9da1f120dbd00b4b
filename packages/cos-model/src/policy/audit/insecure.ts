import { isOn } from "../../tree/properties.ts";
import { Secret } from "../../tree/tree.ts";
import type { Catalogue } from "../model/catalogue.ts";
import { finding } from "./finding.ts";
import type { Finding } from "./kinds.ts";

/** Vendors' defaults, and the words that scanners try first. */
const WELL_KNOWN_COMMUNITIES = new Set(
  "public private community snmp snmpd default admin manager monitor read write secret password cisco clavister".split(
    " ",
  ),
);

export function findInsecure(catalogue: Catalogue): Finding[] {
  return catalogue.withRole("management").flatMap((entry) => {
    const findings: Finding[] = [];
    if (isOn(entry.object, "HTTP"))
      findings.push(finding("insecure", entry, "Takes management over HTTP, which sends passwords unencrypted"));
    const community = entry.object.properties.SNMPGetCommunity;
    if (community instanceof Secret && WELL_KNOWN_COMMUNITIES.has(community.reveal().toLowerCase())) {
      const found = finding("insecure", entry, "Answers SNMP to a well-known community that anyone can guess");
      findings.push({ ...found, fix: "Give it a long random community, or use SNMPv3." });
    }
    return findings;
  });
}
