// Changes that cut traffic without a rule for it, and logs that cannot show it.
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { SITES } from "@pi-clavister/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { INTERNET, PC, SERVER } from "../../test-kit/src/sites/office.ts";
import { formatPlan, parseScript } from "../src/index.ts";
import { inMain, logOf, packet, startLogRig } from "./log-rig.ts";

const CLAIM = /closes no logged flow|No effect on traffic/;
const SITE = SITES.static.configuration;
const [WEB, SSH] = [packet(`lan ${PC} ${INTERNET} tcp/443`), packet(`lan ${PC} ${SERVER} tcp/22`)];
const NO_SSH = inMain("delete IPPolicy lan_to_server");
const TO_BRANCH = `${PC} 10.20.0.30 tcp/445`;
const TO_SUPPLIER = `${PC} 10.50.0.5 tcp/443`;
const LAPTOP = `10.80.0.11 ${PC} tcp/3389`;
const CONSULTANT = `192.168.1.241 ${SERVER} tcp/22`;
const OUT = `${PC} ${INTERNET} tcp/443`;
const drop = (network) => `add Access Name=x Action=Drop Interface=wan Network=${network}`;

// Each change has the flows that it puts at risk, and some that it does not.
test.each([
  [
    "siteToSite",
    [
      ["set PSK branch_psk PSKAscii=Birch-Otter-1177", [TO_BRANCH], [TO_SUPPLIER, OUT]],
      ["set IKEAlgorithms ike_aes SHA256Enabled=No SHA512Enabled=Yes", [TO_BRANCH, TO_SUPPLIER], [OUT]],
      ["set IP4Address wan_gw Address=203.0.113.3", [TO_BRANCH, TO_SUPPLIER], []],
      ["set IP4Address wan_ip Address=203.0.113.4", [TO_BRANCH, TO_SUPPLIER], []],
      ['set Ethernet wan DefaultGateway=""', [TO_BRANCH, TO_SUPPLIER], []],
      [drop("198.51.100.8"), [TO_SUPPLIER], [TO_BRANCH]],
      ["set IP4Address lan_ip Address=192.168.1.2", [], [TO_BRANCH, TO_SUPPLIER]],
    ],
  ],
  [
    "roaming",
    [
      ["set IP4Address wan_gw Address=203.0.113.3", [LAPTOP, CONSULTANT], []],
      ["set IP4Address wan_ip Address=203.0.113.4", [LAPTOP, CONSULTANT], []],
      [drop("192.0.2.0/24"), [], [LAPTOP, CONSULTANT]],
    ],
  ],
  ["pppoe", [["set PPPoETunnel dsl Password=Birch-Otter-1177", [OUT, `10.99.0.11 ${PC} tcp/3389`], []]]],
  ["dhcp", [['set Ethernet wan DefaultGateway=""', [OUT], []]]],
  ["twoLines", [["set RoutingRule replies -disable", [`${INTERNET} 192.0.2.2 tcp/443`], [OUT]]]],
])("on the site %s, what depends on a line, a key or a way back may close with it", async (name, changes) => {
  const { configuration, flows } = SITES[name];
  await using rig = await startLogRig(configuration);
  const packets = flows.map((each) =>
    packet([each.inInterface, each.source, each.destination, each.service].join(" ")),
  );
  rig.writeLog(logOf(configuration, packets));
  for (const [line, atRisk, safe] of changes) {
    const plan = await rig.plan([line]);
    const listed = plan.replay.mayClose.examples.map(({ flow }) => flow);
    expect(
      [...atRisk, ...safe].filter((flow) => listed.includes(flow)),
      line,
    ).toEqual(atRisk);
    if (atRisk.length > 0) expect(formatPlan(plan), line).not.toMatch(CLAIM);
  }
});

test("a plan that takes the NAT away does not say that nothing closes", async () => {
  await using rig = await startLogRig(SITE);
  rig.writeLog(logOf(SITE, [WEB]));
  const text = formatPlan(await rig.plan(inMain("set IPPolicy lan_out SourceAddressTranslation=None")));
  expect(text).toContain("reroutes or changes the addresses of 1 flow");
  expect(text).not.toMatch(CLAIM);
});

test("a log that could not have shown the closed traffic says so", async () => {
  await using rig = await startLogRig(SITE);
  const month = logOf(SITE, [WEB], [0, 6, 12, 18, 24, 30]);
  const ping = logOf(SITE, [packet(`lan ${PC} 192.168.1.1 icmp`)], [29, 30]);
  const undated = logOf(SITE, [SSH]).map((line) => line.replace(/^.*?EFW:/, "EFW:"));
  for (const [lines, spot] of [
    [month, { kind: "unlogged", rules: ["lan_to_server"] }],
    [[...month, ...ping], { kind: "part-logged", days: 1 }],
    [[...ping, ...undated], { kind: "not-placed", count: 2 }],
  ]) {
    rig.writeLog(lines);
    const plan = await rig.planEdited(parseScript(NO_SSH.join("\n")), 'Name="lan_out"', '$& LogSeverity="Warning"');
    expect(plan.replay.blindSpots).toEqual([spot]);
    expect(formatPlan(plan)).not.toMatch(CLAIM);
  }
});

test("a configured log that never answers holds up a change only until the limit", async () => {
  await using rig = await startLogRig(SITE, { settings: { trafficLog: "fw.log" } });
  const [path] = rig.log.files;
  execFileSync("mkfifo", [path]);
  const { timeout } = AbortSignal;
  const spy = vi.spyOn(AbortSignal, "timeout").mockImplementation((ms) => timeout(ms === 60_000 ? 300 : ms));
  onTestFinished(() => spy.mockRestore());
  const { status, plan } = await rig.deploy(NO_SSH.join("\n"));
  await writeFile(path, "");
  expect([status, plan.replay.flows]).toEqual(["committed", null]);
  expect(plan.replay.unread).toContain("takes over 60 s");
});
