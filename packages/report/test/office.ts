import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseFlows, reviewFirewall } from "@pi-clavister/cos-client";
import { DEMO_CONFIGURATION, startSimulator } from "@pi-clavister/cos-simulator";

export const HOSTILE = `=HYPERLINK("x");@a</td><script>document.title='lost'</script><img src=x onerror="document.title='lost'">\u202e`;
const HOSTS = Array.from({ length: 20 }, (_, at) => `192.168.1.${100 + 2 * at}`);
const MORE = [
  `add IP4Address many Address=${HOSTS.join()}`,
  "add IP6Address six Address=2001:db8:7::/48",
  "add IP4Address staff Address=192.168.7.0/25 UserAuthGroups=staff",
  "add IP4Group people Members=staff,nas",
  "add InterfaceGroup inner Members=lan,branch_vpn",
  "add IPRuleSet spare",
  "cc IPRuleSet spare",
  "add IPPolicy Name=aside SourceInterface=inner SourceNetwork=people DestinationInterface=wan DestinationNetwork=all-nets Service=ssh",
  "cc",
  "cc IPRuleSet main",
  "add IPPolicy Name=carrier SourceInterface=wan SourceNetwork=100.64.0.0/10 DestinationInterface=lan DestinationNetwork=nas Service=ssh",
  "add IPPolicy Name=grouped SourceInterface=lan SourceNetwork=many DestinationInterface=wan DestinationNetwork=all-nets Service=http Comments=HOSTILE",
  "add IPPolicy Name=modern SourceInterface=lan SourceNetwork=six DestinationInterface=wan DestinationNetwork=six Service=http",
  "set IPPolicy modern -disable",
];

/** The demo's review, with a long group, another rule set, a log, standing rules, and a hostile comment and name. */
export async function reviewOffice(folder) {
  await using simulator = await startSimulator({ configuration: [...DEMO_CONFIGURATION, "cc", ...MORE] });
  const escaped = HOSTILE.replace(/[<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  const [from, log] = [join(folder, "office.xml"), join(folder, "office.log")];
  writeFileSync(from, simulator.committedXml.replace("HOSTILE", escaped).replaceAll('"dmz"', '"&lt;i&gt;dmz"'));
  const packet = {
    sourceInterface: "lan",
    sourceIp: "192.168.1.20",
    destinationIp: "198.51.100.80",
    destinationPort: 443,
  };
  writeFileSync(log, simulator.send(packet).join("\n"));
  const expect = parseFlows("deny internet any tcp/3389\ndeny internet nas tcp/443\ndeny internet gone tcp/1");
  return reviewFirewall(undefined, { from, log: { files: [log] }, expect });
}
