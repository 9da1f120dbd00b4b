import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ssh2 from "ssh2";
import { expect, onTestFinished, test } from "vitest";
import { createTrafficSource, startSimulator } from "../src/index.ts";

const MAIN = join(import.meta.dirname, "../src/main.ts");
const rule = (start, to = "all-nets") =>
  `add ${start} SourceInterface=any SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=${to} Service=all_services`;
const OUT = { sourceInterface: "lan", sourceIp: "192.168.1.9", destinationIp: "198.51.100.1", destinationPort: 25 };
const IN = { sourceInterface: "wan", sourceIp: "198.51.100.1", destinationIp: "203.0.113.2" };
const time = "2026-03-02T10:00:00+01:00";
const send = (configuration, packet, options = { time }) =>
  createTrafficSource({ configuration }).send(packet, options);

test("a connection logs its opening and its closing, in UTC", () => {
  const flow =
    "connipproto=TCP connrecvif=lan connsrcip=192.168.1.9 connsrcport=41207 conndestif=wan conndestip=198.51.100.1 conndestport=25";
  expect(send([rule("IPRule Name=r Action=Allow")], OUT, { time, seconds: 61 })).toEqual([
    `<134>[2026-03-02 09:00:00] EFW: CONN: prio=1 id=00600001 rev=1 event=conn_open rule=r conn=open ${flow}`,
    `<134>[2026-03-02 09:01:01] EFW: CONN: prio=1 id=00600002 rev=1 event=conn_close action=close rule=r conn=close ${flow} origsent=412 termsent=1380 conntime=61`,
  ]);
});

const SAT = rule("IPRule Name=s Action=SAT SATTranslateToIP=192.0.2.10 SATTranslateToPort=8080", "wan_ip");
test.each([
  [
    "NAT",
    [rule("IPRule Name=r Action=NAT")],
    OUT,
    /id=00600004 .*_natsat rule=r conn=open .* connnewsrcip=203.0.113.2 connnewsrcport=(?!41207)\d+ connnewdestip=198.51.100.1 connnewdestport=25$/,
  ],
  [
    "a port forward",
    [SAT, rule("IPRule Name=r Action=Allow")],
    IN,
    /rule=r satdestrule=s conn=open .* conndestif=dmz conndestip=203.0.113.2 conndestport=80 .* connnewdestip=192.0.2.10 connnewdestport=8080$/,
  ],
  [
    "a static sender",
    [
      rule("IPRule Name=s Action=SAT SATTranslate=SourceIP SATTranslateToIP=203.0.113.7"),
      rule("IPRule Name=r Action=Allow"),
    ],
    OUT,
    /rule=r satsrcrule=s conn=open .* connnewsrcip=203.0.113.7 connnewsrcport=41207 /,
  ],
  [
    "no match",
    [],
    OUT,
    /^<132>.* RULE: prio=3 id=06000051 .* action=drop rule=Default_Rule recvif=lan .* srcport=41207 destport=25$/,
  ],
  ["a dropped ping", [], { ...IN, protocol: "ICMP" }, /ipproto=ICMP ipdatalen=40 icmptype=ECHO_REQUEST /],
  ["a forged source", [], { ...OUT, sourceInterface: "dmz" }, /rule=Default_Access_Rule recvif=dmz/],
  [
    "a reject",
    [rule("IPPolicy Name=r Action=Deny Reject=Yes")],
    OUT,
    /event=ruleset_reject_packet action=reject rule=r /,
  ],
  [
    "management",
    ["set RemoteMgmtSSH ssh_mgmt Network=all-nets"],
    { ...OUT, destinationIp: "192.168.1.1", destinationPort: 22 },
    /rule=SSHBeforeRules .* conndestif=core/,
  ],
])("%s", (_name, configuration, packet, line) => {
  expect(send(configuration, packet)[0]).toMatch(line);
});

test.each(["Allow LogEnabled=No", "Drop LogEnabled=False", "FwdFast"])("Action=%s logs nothing", (action) => {
  expect(send([rule(`IPRule Name=r Action=${action}`)], OUT)).toEqual([]);
});

test("a schedule goes by the packet's time", () => {
  const configuration = ["add ScheduleProfile monday Mon=8-17", rule("IPPolicy Name=r Schedule=monday")];
  expect(send(configuration, OUT)[0]).toContain("rule=r ");
  expect(send(configuration, OUT, { time: "2026-03-02T17:00:00Z" })[0]).toContain("rule=Default_Rule");
});

test("a mistyped packet throws", () => {
  expect(() => send([], { ...OUT, sourceInterface: "lna" })).toThrow('No interface "lna"');
  expect(() => send([], { ...OUT, sourceIp: "::1" })).toThrow("one IP version");
  expect(() => send([], OUT, { time: "noon" })).toThrow("the time");
});

test("the running configuration decides, and pings are logged too", async () => {
  await using simulator = await startSimulator({ condition: { clockStandsAt: Date.UTC(2026, 0, 8, 12, 45, 42) } });
  simulator.console([rule("IPPolicy Name=pending")]);
  simulator.send(OUT);
  simulator.commitAlone([rule("IPPolicy Name=r")]);
  simulator.send(OUT);
  simulator.console(["ping 198.51.100.1 -srcif=dmz -srcip=192.168.1.9", "ping 198.51.100.1"]);
  expect(simulator.syslog.map((line) => / rule=(\S+)/.exec(line)[1]).join(" ")).toBe(
    "Default_Rule r r Default_Access_Rule Stock_Allow_All_Rule Stock_Allow_All_Rule",
  );
  expect(simulator.syslog[0]).toContain("[2026-01-08 12:45:42]");
});

test("--syslog appends to a file, and refuses one that it cannot write", async () => {
  const folder = mkdtempSync(join(tmpdir(), "syslog-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  expect(spawnSync(process.execPath, [MAIN, "--syslog", folder]).status).toBe(2);
  const file = join(folder, "fw.log");
  writeFileSync(file, "earlier\n");
  const child = spawn(process.execPath, [MAIN, "--syslog", file]);
  onTestFinished(() => void child.kill());
  const [, port, password] = /port (\d+).*admin \/ (\S+)/s.exec(await once(child.stdout, "data"));
  const client = new ssh2.Client().connect({ host: "127.0.0.1", port: Number(port), username: "admin", password });
  await once(client, "ready");
  await new Promise((done) =>
    client.exec("ping 198.51.100.1 -srcif=lan -srcip=192.168.1.9 -tcp -port=25", (_error, channel) =>
      channel.resume().on("close", done),
    ),
  );
  await once(client.end(), "close");
  expect(readFileSync(file, "utf8")).toMatch(/^earlier\n<132>.*Default_Rule.*\n$/);
});
