import { SITES_TIME } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { DEMO_CONFIGURATION, startSimulator } from "../src/index.ts";
import { logIn } from "./terminal.ts";

const ANY = "SourceInterface=any SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=all-nets";

test.each([
  ["root", /^ {2}<IPPolicy Name="lan_https"/m, false, "* IPPolicy 1(lan_https)"],
  ["rule-set", /^ {4}<IPPolicy Name="lan_https"/m, true, "* IPPolicy main/1(lan_https)"],
])("rules are saved and listed in the %s form", async (rules, element, namesMain, change) => {
  await using fw = await startSimulator({ quirks: { rules }, configuration: DEMO_CONFIGURATION });
  expect(fw.committedXml).toMatch(element);
  expect(fw.committedXml.includes("<IPRuleSet")).toBe(namesMain);
  const script = fw.console(["script -create -show"]);
  expect(script.includes("IPRuleSet main")).toBe(namesMain);
  expect(script).toMatch(/^cc IPRuleFolder 9\nadd IPPolicy Name=vendor_test /m);
  const changes = fw.console(["cc IPRuleSet main", "set IPPolicy 1 Comments=x", "show -changes"]);
  expect(changes.replace(/ +/g, " ").split("\n").at(-1)).toBe(change);
});

test("a rule folder at the root is one step away, and access rules have their own numbers", async () => {
  await using fw = await logIn({ configuration: DEMO_CONFIGURATION });
  expect(await fw.type("cc IPRuleFolder Temporary\r")).toMatch(/fw1:\/9\(Temporary\)> $/);
  expect(await fw.type("cc ..\r")).toMatch(/fw1:\/> $/);
  await fw.run("add Access Name=b Action=Drop Interface=wan Network=lan_net");
  expect(await fw.run("add Access Name=a Index=1 Action=Drop Interface=wan Network=dmz_net")).toBe(
    "Added Access 1(a).",
  );
  expect(await fw.run("show Access 2")).toContain("lan_net");
});

test("the XML has a backup's entities, lists and booleans, no defaults, and a rule set before its Goto", async () => {
  await using fw = await startSimulator({
    configuration: [
      'add IP4Group g Members= lan_ip, wan_ip Comments="case #7, a\\nb" -disable',
      "add ServiceTCPUDP s DestinationPorts=80,443 Type=tcp ForwardICMPErrors=yes",
      "add IPRuleSet other",
      `add GotoRule ${ANY} Service=s RuleSet=other`,
    ],
  });
  expect(fw.committedXml).toContain(
    '<IP4Group Name="g" Members="lan_ip, wan_ip" Comments="case &num;7, a&#10;b" disabled="1" />',
  );
  expect(fw.committedXml).toContain('<ServiceTCPUDP Name="s" DestinationPorts="80, 443" ForwardICMPErrors="True" />');
  expect(fw.committedXml).toMatch(/<IPRuleSet Name="other".*<GotoRule/s);
  expect(fw.console(["script -create -show"])).toContain('Members=lan_ip,wan_ip Comments="case #7, a\\nb" -disable');
});

test("each activation stamps the configuration, and a rollback takes the stamps back", async () => {
  await using fw = await logIn({ condition: SITES_TIME });
  await fw.type("activate\rcommit\r");
  expect(fw.simulator.committedXml.split("\n")[0]).toBe(
    '<SecurityGateway SchemaVersion="15.00.00" Name="fw1" LocalCfgVersion="2" ConfigUser="admin" ConfigSession="SSH" ConfigIP="127.0.0.1" ConfigDate="2026-01-08 12:45:42">',
  );
  expect(fw.simulator.console(["activate", "show Device"])).toMatch(/: +3 .*colleague.*Local.*0\.0\.0\.0.*12:45:43/s);
  expect(fw.simulator.console(["cancel", "show Device"])).toMatch(/: +2 .*admin.*12:45:42/s);
});
