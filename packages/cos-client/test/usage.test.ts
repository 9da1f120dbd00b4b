// The logs come from the simulator's own packet engine, which shares no code with the model.
import { mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createTrafficSource } from "@pi-clavister/cos-simulator";
import { LEASED_IP, SITES } from "@pi-clavister/test-kit";
import { describe, expect, onTestFinished, test } from "vitest";
import { backUp, exportConfiguration, formatSharedAgreement, formatUsage, readUsage } from "../src/index.ts";
import { startDeployRig } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

const DAY = 86_400_000;
const ago = (days) => Date.now() - days * DAY;
const filter = (service, to = "wan DestinationNetwork=all-nets") =>
  `SourceInterface=lan SourceNetwork=lan_net DestinationInterface=${to} Service=${service}`;
const rule = (name, port, more = "", type = "IPPolicy") => [
  "cc",
  `add ServiceTCPUDP p${port} DestinationPorts=${port}`,
  "cc IPRuleSet main",
  `add ${type} Index=1 Name=${name} ${filter(`p${port}`)} ${more}`.trimEnd(),
];
const out = (destinationPort, more) => ({
  sourceInterface: "lan",
  sourceIp: "192.168.1.20",
  destinationIp: "198.51.100.9",
  destinationPort,
  ...more,
});

async function start(lines = [], options = {}) {
  const configuration = [...SITES.static.configuration, ...lines];
  const rig = await startDeployRig({ configuration, ...options });
  const path = join(rig.directory, "firewall.log");
  const usage = (log = rig.simulator.syslog, more = {}) => {
    writeFileSync(path, log.join("\n"));
    return readUsage(rig.firewall, { log: { files: [path], ...more } });
  };
  return Object.assign(rig, { usage, send: (packet, days = 1) => rig.simulator.send(packet, { time: ago(days) }) });
}
const useOf = ({ rules }, name) => rules.find(({ rule }) => rule === name);

describe.each(Object.entries(SITES))("on the site %s", (_, { configuration, flows }) => {
  test("the model agrees with every line, and the hits are the log's", async () => {
    await using rig = await start([], { configuration });
    const destinations = [...new Set([...flows.map(({ destination }) => destination), LEASED_IP])];
    let sourcePort = 2000;
    for (const { inInterface, source, service } of flows)
      for (const destinationIp of destinations.filter((each) => each.includes(":") === source.includes(":"))) {
        const [protocol, port] = service.toUpperCase().split("/");
        const packet = { sourceInterface: inInterface, sourceIp: source, destinationIp, protocol };
        rig.send({ ...packet, sourcePort: sourcePort++, destinationPort: Number(port ?? 0) });
      }
    const decisions = rig.simulator.syslog.filter((line) => !line.includes("event=conn_close"));
    const { agreement, rules } = await rig.usage();
    expect(agreement.disagreements).toEqual([]);
    expect(agreement.agreed + agreement.unknown).toBe(decisions.length);
    expect(agreement.agreed).toBeGreaterThan(2 * agreement.unknown);
    for (const { rule, hits } of rules)
      expect([rule, hits]).toEqual([rule, decisions.filter((line) => `${line} `.includes(`rule=${rule} `)).length]);
  });
});

describe("a firewall that does otherwise than the model says", () => {
  const RULES = [...rule("alpha", 7001), ...rule("beta", 7002)];
  const FORWARD =
    "add IPPolicy Index=1 Name=forward SourceInterface=wan SourceNetwork=all-nets DestinationInterface=core DestinationNetwork=wan_ip Service=p7001 DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=192.168.1.50";
  const inbound = {
    sourceInterface: "wan",
    sourceIp: "198.51.100.9",
    destinationIp: "203.0.113.2",
    destinationPort: 7001,
  };

  test.each([
    ["verdict", "set IPPolicy forward Service=p7003", { ...inbound, destinationPort: 7003 }],
    ["verdict", "set IPPolicy beta Action=Deny", out(7002)],
    ["rule", "set IPPolicy beta Service=p7001", out(7001)],
    ["translation", "set IPPolicy forward DestNewIP=192.168.1.51", inbound],
  ])("shows as a disagreement of the %s: %s", async (kind, fault, packet) => {
    const lines = ["cc", "add ServiceTCPUDP p7003 DestinationPorts=7003", ...RULES, FORWARD];
    await using rig = await start(lines);
    const device = createTrafficSource({ configuration: [...SITES.static.configuration, ...lines, fault] });
    const log = [4001, 4002, 4003].flatMap((sourcePort) => device.send({ ...packet, sourcePort }, { time: ago(1) }));
    const usage = await rig.usage(log);
    expect(usage.agreement).toMatchObject({ agreed: 0, disagreed: 3, disagreements: [{ kind, count: 3 }] });
    expect(formatUsage(usage, false).join("\n")).toContain(`${packet.destinationIp} tcp/${packet.destinationPort}`);
    expect(formatUsage(usage, false)[0]).toContain("(under a day of log)");
    expect(formatSharedAgreement(usage).join("\n")).not.toMatch(/alpha|beta|forward|\blan|\bwan|\d\.\d/);
  });
});

test("only a rule that would have logged is called unused", async () => {
  await using rig = await start([
    ...rule("busy", 7000),
    ...rule("idle", 7001),
    ...rule("quiet", 7002, "LogEnabled=No"),
    ...rule("fast", 7004, "Action=FwdFast", "IPRule"),
    ...rule("sat", 7005, "Action=SAT SATTranslateToIP=198.51.100.10", "IPRule"),
    ...rule("off", 7006),
    "set IPPolicy off -disable",
  ]);
  rig.send(out(7000), 40);
  const usage = await rig.usage();
  expect(usage.unused.filter((name) => /^(busy|idle|quiet|fast|sat|off)$/.test(name))).toEqual(["idle"]);
  const onlyDrops = await rig.usage(rig.send(out(9, { sourceInterface: "wan" })));
  expect(useOf(onlyDrops, "idle")).toMatchObject({ hits: 0, last: null, notJudged: "none-allowed" });
});

test("a rule is not unused where the log may have lost its lines", async () => {
  await using rig = await start([...rule("busy", 7000), ...rule("rare", 7001), ...rule("idle", 7002)]);
  const busy = Array.from({ length: 300 }, (_, n) => rig.send(out(7000, { sourcePort: 2000 + n }))).flat();
  const rare = rig.send(out(7001));
  const reasons = (usage) => ["rare", "idle"].map((name) => useOf(usage, name).notJudged);

  const undated = await rig.usage([...busy, ...rare.map((line) => line.replace(/\[.*?\]/, ""))]);
  expect(reasons(undated)).toEqual(["unread", undefined]);
  expect(undated.warnings.join()).toMatch(/2 lines .* could not be read/);
  const wrapped = rare.map((line) => line.replace("rule=ra", "rule=ra\n"));
  expect(reasons(await rig.usage([...busy.slice(0, 4), ...wrapped]))).toEqual(["unread", "unread"]);
});

describe("on a configuration file", () => {
  const policy = (name, service, more = "") =>
    `<IPPolicy Name="${name}" SourceInterface="lan" SourceNetwork="all-nets" DestinationInterface="any" DestinationNetwork="all-nets" Service="${service}" ${more}/>`;
  const XML = `<SecurityGateway Name="fw"><IP4Address Name="all-nets" Address="0.0.0.0/0"/>
    <Ethernet Name="lan" IP="10.0.0.1" Network="10.0.0.0/24"/>
    <Ethernet Name="wan" IP="203.0.113.2" Network="203.0.113.0/24" DefaultGateway="203.0.113.1"/>
    <ServiceTCPUDP Name="ftp" DestinationPorts="21" Protocol="FTP"/><ServiceTCPUDP Name="ssh" DestinationPorts="22"/>
    <ServiceTCPUDP Name="smb" DestinationPorts="445"/>
    ${policy("files", "ftp")}${policy("grave", "ssh", 'LogSeverity="Warning"')}${policy("no_smb", "smb", 'Action="Deny"')}
    </SecurityGateway>`;
  const opened = (name, port, arrival = "lan") =>
    `[2026-12-01 10:00:00] EFW: CONN: event=conn_open rule=${name} connipproto=TCP connrecvif=${arrival} connsrcip=10.0.0.5 connsrcport=4000 conndestif=wan conndestip=192.0.2.9 conndestport=${port}\n`;
  async function usageOf(...logs) {
    const directory = mkdtempSync(join(tmpdir(), "usage-"));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const [from, ...files] = [XML, ...logs].map((text, at) => {
      const path = join(directory, at ? `${at}.log` : "fw.xml");
      writeFileSync(path, text);
      return path;
    });
    return await readUsage(undefined, { from, log: { files } });
  }

  test("a log of only the graver lines says nothing of the other rules", async () => {
    expect(useOf(await usageOf(opened("grave", 22)), "files").notJudged).toBe("none-as-mild");
    expect((await usageOf(opened("files", 21))).unused).toEqual(["grave", "no_smb"]);
  });

  test("a log of other interfaces calls no rule unused", async () => {
    expect((await usageOf(opened("files", 21, "ge7"))).unused).toEqual([]);
  });

  test("a channel that an ALG may have opened is no disagreement", async () => {
    const { agreement } = await usageOf(opened("files", 50_001) + opened("grave", 50_002) + opened("files", 23));
    expect(agreement).toMatchObject({ agreed: 0, unknown: 1, disagreed: 2 });
  });

  test("a copy among the files counts once", async () => {
    const usage = await usageOf(opened("files", 21), opened("files", 21) + opened("grave", 22));
    expect(usage.rules.map(({ hits }) => hits)).toEqual([1, 1, 0]);
    expect(usage.agreement.agreed).toBe(2);
  });

  test("files are read in the order of their lines, whatever their dates", async () => {
    const dropped = (second) =>
      `[2026-12-01 10:00:0${second}] EFW: RULE: event=ruleset_drop_packet rule=no_smb recvif=lan srcip=10.0.0.5 destip=192.0.2.9 ipproto=TCP srcport=4000 destport=445\n`;
    const usage = await usageOf([1, 1, 1, 2].map(dropped).join(""), [0, 1, 1].map(dropped).join(""));
    expect(useOf(usage, "no_smb").hits).toBe(7);
  });

  test("it says that a file without a date is taken to have held throughout", async () => {
    expect(formatUsage(await usageOf(opened("files", 21)), false).join()).toContain("does not say when it was saved");
  });

  test("a file that may be cut in its last port is no disagreement, but still a hit", async () => {
    const cut = await usageOf(opened("grave", 22).slice(0, -2));
    expect([cut.agreement, useOf(cut, "grave")]).toMatchObject([{ unknown: 1, disagreed: 0 }, { hits: 1 }]);
    const whole = [opened("grave", 2), opened("grave", 23).trim(), opened("grave", 2).repeat(2).trim()];
    const counts = await Promise.all(whole.map(async (log) => (await usageOf(log)).agreement.disagreed));
    expect(counts).toEqual([1, 1, 2]);
  });
});

test("what would have been enough holds the traffic that the model gives to another rule", async () => {
  await using rig = await start([
    "cc IPRuleSet main",
    `add IPPolicy Index=1 Name=wide ${filter("all_services")}`,
    ...rule("first", 7001),
  ]);
  const log = [...rig.send(out(22)), ...rig.send(out(7001)).map((line) => line.replace("=first", "=wide"))];
  expect(useOf(await rig.usage(log), "wide").narrower.services).toEqual(["tcp/22", "tcp/7001"]);
});

test("each line is judged by the version of its time, and a newer rule is not unused", async () => {
  await using rig = await start([...rule("old", 7001), ...rule("idle", 7002), ...rule("widened", 7003)]);
  const before = [...rig.send(out(7001), 3), ...rig.send(out(7004), 2)];
  await rig.deploy(
    [
      "cc IPRuleSet main",
      "delete IPPolicy old",
      ...rule("fresh", 7004),
      ...rule("spare", 7005),
      "cc",
      "set ServiceTCPUDP p7003 DestinationPorts=7003,7009",
    ].join("\n"),
  );
  const usage = await rig.usage(before);
  expect(usage.agreement).toMatchObject({ agreed: 2, unknown: 0, disagreed: 0 });
  expect(["fresh", "spare", "widened", "idle"].map((name) => useOf(usage, name).notJudged)).toEqual([
    "would-match",
    "new",
    "new",
    undefined,
  ]);

  const tomorrow = new Date(ago(-2)).toISOString().slice(0, 10);
  const late = before.map((line) => line.replace(/\d{4}-\d\d-\d\d/, tomorrow));
  expect((await rig.usage(late)).agreement).toMatchObject({ agreed: 0, disagreed: 2 });
  // A connection may outlive the rule that let it in.
  expect((await rig.usage(late.filter((line) => line.includes("conn_close")))).agreement).toMatchObject({
    agreed: 2,
    disagreed: 0,
  });
});

test("a rule whose age the history cannot give is not unused", async () => {
  await using rig = await start([...rule("busy", 7000), ...rule("idle", 7001)]);
  rig.send(out(7000), 40);
  expect((await rig.usage()).unused).toContain("idle");
  rig.simulator.console([...rule("added", 7002), "activate", "commit"]);
  const expectNoneUnused = async () => {
    const usage = await rig.usage();
    expect(usage.unused).toEqual([]);
    expect(useOf(usage, "added")).toMatchObject({ notJudged: "undated", quietDays: 0 });
    expect(formatUsage(usage, false).join("\n")).toMatch(/perhaps newer than the log: added, idle/);
  };
  await expectNoneUnused();
  await rig.deploy("add IP4Address any_host Address=192.0.2.1");
  await expectNoneUnused();
  const later = await rig.usage(rig.send(out(7000), -1));
  expect(later.unused).toEqual(expect.arrayContaining(["added", "idle"]));
});

test("an export's rules are as old as its file", async () => {
  await using rig = await start([...rule("busy", 7000), ...rule("idle", 7001)]);
  const [from, log] = ["fw.sgs", "old.log"].map((name) => join(rig.directory, name));
  writeFileSync(from, (await exportConfiguration(rig.firewall)).script);
  writeFileSync(log, rig.send(out(7000), 40).join("\n"));
  const reasonOf = async () => useOf(await readUsage(undefined, { from, log: { files: [log] } }), "idle").notJudged;
  expect(await reasonOf()).toBe("undated");
  utimesSync(from, new Date(ago(41)), new Date(ago(41)));
  expect(await reasonOf()).toBeUndefined();
});

test.each([0, 1, 2])(
  "a rule stays new when the folder of change %i of 3, which added it, is deleted",
  async (adding) => {
    await using rig = await start([...rule("busy", 7000), ...rule("idle", 7001)]);
    rig.send(out(7000), 40);
    await backUp(rig.firewall);
    const folders = [];
    for (const at of [0, 1, 2]) {
      const lines = at === adding ? rule("fresh", 7002) : [`add IP4Address host${at} Address=192.0.2.1`];
      folders.push((await rig.deploy(lines.join("\n"))).backup);
      await backUp(rig.firewall);
    }
    rmSync(folders[adding], { recursive: true });
    const usage = await rig.usage();
    expect([useOf(usage, "fresh").notJudged, useOf(usage, "idle").notJudged]).toEqual(["new", undefined]);
  },
);

test("a change made elsewhere since the last backup is no disagreement", async () => {
  await using rig = await start(rule("old", 7001));
  await rig.deploy("add IP4Address any_host Address=192.0.2.1");
  rig.send(out(7001), 0);
  rig.simulator.console(["cc IPRuleSet main", "set IPPolicy old Action=Deny", "activate", "commit"]);
  rig.send(out(7001), 0);
  expect((await rig.usage()).agreement).toMatchObject({ agreed: 2, disagreed: 0 });
});

test("a wide rule is told what would have been enough", async () => {
  await using rig = await start(["cc IPRuleSet main", `add IPPolicy Index=1 Name=wide ${filter("all_services")}`]);
  for (let host = 1; host <= 40; host++) rig.send(out(host % 2 ? 443 : 22, { destinationIp: `198.51.100.${host}` }));
  expect(useOf(await rig.usage(), "wide")).toMatchObject({
    hits: 40,
    narrower: { sources: ["192.168.1.20"], destinations: ["198.51.100.0/24"], services: ["tcp/22", "tcp/443"] },
  });
});

test("the most frequent drop is found among a scan's", async () => {
  await using rig = await start();
  const [line] = rig.send({
    sourceInterface: "wan",
    sourceIp: "198.51.100.9",
    destinationIp: "203.0.113.2",
    destinationPort: 23,
  });
  const scan = Array.from({ length: 40_000 }, (_, n) =>
    n % 100 ? line.replace("destport=23", `destport=${10_000 + n}`) : line,
  );
  const { drops, dropsByRule } = await rig.usage(scan);
  expect(drops[0]).toMatchObject({ flow: "198.51.100.9 203.0.113.2 tcp/23", packets: 400, rule: "Default_Rule" });
  expect(dropsByRule).toEqual([{ rule: "Default_Rule", packets: 40_000 }]);
});

test("an ALG's two halves are one hit, and the half from the firewall is not judged", async () => {
  await using rig = await start(rule("proxied", 7001));
  const [open] = rig.send(out(7001));
  const second = open.replace("recvif=lan", "recvif=core").replace("192.168.1.20", "203.0.113.2");
  const usage = await rig.usage([open.replace("destif=wan", "destif=core"), second]);
  expect(useOf(usage, "proxied").hits).toBe(1);
  expect(usage.agreement).toMatchObject({ agreed: 1, unknown: 1, disagreed: 0 });
});

test("the lines of several firewalls are told apart, or the user is asked", async () => {
  await using rig = await start(rule("web", 7001));
  let sourcePort = 3000;
  const from = (...hosts) =>
    hosts.map(
      (host) => `Jan  3 10:00:00 ${host} ${rig.send(out(7001, { sourcePort: sourcePort++ }))[0].replace(/^<\d+>/, "")}`,
    );
  const hitsOf = async (...args) => useOf(await rig.usage(...args), "web").hits;
  expect(await hitsOf(from("edge", "edge"))).toBe(2);
  expect(await hitsOf(from("edge", "edge", "192.168.1.1", "core9"))).toBe(1);
  expect((await rig.usage(from("edge", "192.168.1.1:514"))).warnings.join()).toContain('"edge" were left out');
  expect(await hitsOf(from("edge", "core9.example.org", "edge"), { host: "CORE9" })).toBe(1);
  expect((await failureOf(rig.usage(from("edge", "core9")))).message).toMatch(/"edge", "core9".*--host/);
  expect((await failureOf(rig.usage(from("edge"), { host: "core9" }))).message).toContain(
    "No line of the log is from that host",
  );
});
