import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SITES } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { filter, INTERNET, ipRule, LAN_IP, NAT, PC, policy, SERVER } from "../../test-kit/src/sites/office.ts";
import { formatPlan, makeChange, stageChange } from "../src/index.ts";
import { edits, yes } from "./deploy-rig.ts";
import { inMain, logOf, packet, startLogRig } from "./log-rig.ts";
import { failureOf } from "./rig.ts";

const MONTH = [0, 5, 10, 15, 20, 25, 31];
const USED = [`lan ${PC} ${INTERNET} tcp/443`, `lan ${PC} ${SERVER} tcp/22`, `lan ${PC} ${LAN_IP} icmp`].map((each) =>
  packet(each),
);
const SITE = SITES.twoLines.configuration;
const tidy = (rig) => makeChange(rig.firewall, { kind: "idle", log: rig.log, listsAll: true }, { confirm: yes });
const onTop = (line) => line.replace(/^add (\w+)/, "add $1 Index=1");

test("idle rules are disabled, those with a purpose are kept, and rollback brings them back", async () => {
  const configuration = [
    ...SITE,
    "add IP4Address spare Address=172.16.0.77",
    "add IPRuleSet inner",
    "cc IPRuleSet inner",
    policy("inner_idle", "dmz dmz_net", "lan lan_net", "https"),
    "cc",
    ...inMain(
      `add GotoRule Name=jump RuleSet=inner ${filter("dmz dmz_net", "lan lan_net", "https")}`,
      policy("twin", "dmz dmz_net", "lan lan_net", "ssh"),
      policy("twin", "dmz dmz_net", "lan lan_net", "http"),
      policy("lan_out", "dmz dmz_net", "lan lan_net", "sip"),
      policy("quiet", "dmz dmz_net", "wans all-nets", "http", "LogEnabled=No"),
      policy("admin", "any all-nets", "core all-nets", "ssh"),
      policy("line_two", "dmz dmz_net", "wan2 all-nets", "https", NAT),
      policy("promised", "dmz dmz_net", "lan lan_net", "all_icmp"),
      onTop(policy("no_nat", "lan lan_net", "wans all-nets", "ssh")),
      `${ipRule("forward", "wan all-nets", "core wan_ip", "http", "SAT")} SATTranslateToIP=web_server`,
      ipRule("completes", "wan all-nets", "core all-nets", "http", "Allow"),
    ),
  ];
  await using rig = await startLogRig(configuration, { settings: { expect: "standing.txt" } });
  writeFileSync(join(rig.directory, "standing.txt"), `allow ${SERVER} ${PC} icmp\n`);
  rig.writeLog(logOf(configuration, USED, MONTH));
  const before = rig.committed();
  const { status, plan } = await tidy(rig);
  expect(plan.notes.slice(0, -1)).toEqual([
    "These allowing rules had no hit for at least 30 days, going by 31 days of log, from 2026-03-05 to 2026-04-05.",
    "Disabled: web_in, offsite_backup, twin, twin, inner_idle.",
    "Kept, a SAT rule's partner: completes.",
    "Kept, since a later rule would pass its traffic in another way: no_nat.",
    "Kept, possibly needed for SSH management: admin.",
    "Kept, for a backup line: line_two.",
    "Kept, needed by a standing rule: promised.",
    "Kept, since the log cannot show 30 days without use: 2 rules. usage says why.",
    "Nothing opens or is sent elsewhere, and no logged packet matches a rule that is disabled.",
    "A connection that stayed open all that time, or a rarer use, leaves no hit.",
    "The log has no connection on 25 days of that time. If a file is missing, a rule may have been used then.",
  ]);
  expect(plan.notes.at(-1)).toMatch(/^The log ends \d+ days ago/);
  expect(status).toBe("committed");
  expect(plan).toMatchObject({ opens: [], redirects: [], replay: { flows: 0, period: { days: 31 } } });
  expect(plan.commands.filter((line) => !line.startsWith("cc"))).toEqual(
    Array(5).fill(expect.stringMatching(/^set IPPolicy \S+ -disable\b/)),
  );
  const ruleOf = (words) => /rule=(\S+)/.exec(rig.simulator.send(packet(words))[0])[1];
  expect(ruleOf(`dmz ${SERVER} ${PC} tcp/22`)).toBe("Default_Rule");
  expect(USED.map((each) => rig.simulator.send(each).length)).toEqual([2, 2, 2]);

  await rig.rollBack();
  expect(rig.committed()).toBe(before);
});

test("a log that cannot show what is idle changes nothing, and says why", async () => {
  await using rig = await startLogRig(SITE, { settings: { trafficLog: "fw.log" } });
  const month = logOf(SITE, USED, MONTH);
  const edited = (from, to) => month.map((line) => line.replace(from, to));
  const cases = [
    [logOf(SITE, USED, [0, 5, 10, 15, 20, 25, 29]), "only 29 days of log"],
    [logOf(SITE, USED, [0, 60]), "only 0 days of log"],
    [edited("conndestport=22", "conndestport=3306"), "may be another firewall's"],
    [month.map((line, at) => `Jan  3 10:00:00 ${at ? "192.168.1.1" : "renamed"} ${line}`), "under another name"],
    [edited("connrecvif=lan", "connrecvif=G2"), "may be another firewall's"],
    [logOf(SITE, [packet(`dmz ${SERVER} ${PC} tcp/445`)], MONTH), "no connection that"],
  ];
  for (const [lines, reason] of cases) {
    rig.writeLog(lines);
    expect((await failureOf(tidy(rig))).message).toMatch(new RegExp(`No rule was judged.*${reason}`));
  }
  rig.writeLog(month);
  const asModel = stageChange(rig.firewall, { kind: "idle", log: rig.log }, { actor: "model" });
  expect(await failureOf(asModel)).toMatchObject({ code: "bad-log" });
  expect(edits(rig)).toEqual([]);
  expect((await rig.intend({ kind: "tidy" })).plan.commands.join()).not.toContain("-disable");
});

test("only the days since the configuration was saved count, where the history does not reach further", async () => {
  await using rig = await startLogRig(SITE);
  const planFrom = async (start) => {
    rig.writeLog(logOf(SITE, USED, MONTH, start));
    return (await makeChange(rig.firewall, { kind: "idle", log: rig.log }, {})).plan;
  };
  // The simulator's configuration was saved on 5 January.
  expect(await planFrom(Date.UTC(2025, 11, 20))).toMatchObject({ commands: [] });
  expect(formatPlan(await planFrom(Date.UTC(2026, 0, 8)))).toContain("Disabled: web_in, offsite_backup.");
  const longer = [...Array(60).keys()];
  rig.writeLog(logOf(SITE, USED, longer, Date.UTC(2025, 11, 20)));
  const { plan } = await makeChange(rig.firewall, { kind: "idle", log: rig.log }, {});
  expect(plan.notes).toContain("Disabled: web_in, offsite_backup.");
});

test("only the days on which such connections were logged count", async () => {
  await using rig = await startLogRig(SITE);
  const planOf = () =>
    rig.planEdited({ kind: "idle", log: rig.log }, 'Name="ping_firewall"', '$& LogSeverity="Warning"');
  // The receiver took drops, the firewall's own services and graver lines all month, and the rest only lately.
  const always = [`dmz ${SERVER} ${PC} tcp/445`, `lan ${PC} ${LAN_IP} tcp/22`, `lan ${PC} ${LAN_IP} icmp`];
  const daily = Array.from({ length: 32 }, (_, day) => day);
  const month = logOf(
    SITE,
    always.map((each) => packet(each)),
    daily,
  );
  rig.writeLog([...month, ...logOf(SITE, USED, [30, 31])]);
  expect(await planOf()).toMatchObject({
    commands: [],
    notes: [expect.stringContaining("No rule can be disabled"), expect.stringContaining("2 rules")],
  });
  rig.writeLog([...month, ...logOf(SITE, USED, daily)]);
  const text = formatPlan(await planOf());
  expect(text).toContain("Disabled: web_in, offsite_backup.");
  expect(text).not.toContain("If a file is missing");
});

test("a rule that was renamed together with its interface is still in use", async () => {
  await using rig = await startLogRig(SITE);
  const backups = logOf(SITE, [packet(`dmz ${SERVER} ${INTERNET} tcp/22`)]).map((line) =>
    line.replace("connrecvif=dmz", "connrecvif=G3").replace("offsite_backup", "old_name"),
  );
  rig.writeLog([...backups, ...logOf(SITE, USED, MONTH)]);
  expect((await tidy(rig)).plan.notes).toContain("Disabled: web_in.");
});

test("under SSHBeforeRules=No, a wide rule that lets SSH in is kept", async () => {
  const configuration = [...SITE, ...inMain(policy("wide", "dmz dmz_net", "any all-nets", "ssh,https"))];
  await using rig = await startLogRig([...configuration, ...inMain("delete IPPolicy offsite_backup")]);
  rig.writeLog(logOf(configuration, USED, MONTH));
  const notesWith = async (value) =>
    (await rig.planEdited({ kind: "idle", log: rig.log }, /<RemoteMgmtSettings\b/, `$& SSHBeforeRules="${value}"`))
      .notes;
  expect(await notesWith("True")).toContain("Disabled: web_in, wide.");
  expect(await notesWith("False")).toContainEqual(expect.stringMatching(/SSH management: .*wide/));
});
