import { Readable } from "node:stream";
import { createTrafficSource } from "@pi-clavister/cos-simulator";
import { SITES, sampled } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { filter, INTERNET, NAT, PC, policy, SERVER } from "../../test-kit/src/sites/office.ts";
import { describeReplays, formatChanges, formatMarkdown, formatPlan, readChanges, stageChange } from "../src/index.ts";
import { edits } from "./deploy-rig.ts";
import { inMain, logOf, packet, START, startLogRig } from "./log-rig.ts";
import { failureOf } from "./rig.ts";

const SITE = SITES.static.configuration;
const WEB = packet(`lan ${PC} ${INTERNET} tcp/443`);
const SSH = packet(`lan ${PC} ${SERVER} tcp/22`);
const first = (name, ...rest) => policy(name, ...rest).replace("IPPolicy", "IPPolicy Index=1");
const NO_SSH = inMain(first("no_ssh", "lan lan_net", "dmz web_server", "ssh", "Action=Deny"));
const CLAIM = "closes no logged flow";

/** What the lines say became of a packet. */
function fateIn([line]) {
  const field = (name) => line.match(` ${name}=(\\S+)`)?.[1];
  if (!line?.includes("conn=open")) return undefined;
  const [from, to, port] = ["srcip", "destip", "destport"].map(
    (name) => field(`connnew${name}`) ?? field(`conn${name}`),
  );
  return [field("conndestif"), from, to, port].join();
}

test.each(sampled(Object.keys(SITES)))(
  "on the site %s, the counts are what the simulator does afterwards",
  async (name) => {
    const { configuration, flows } = SITES[name];
    await using rig = await startLogRig(configuration);
    const kinds = [
      ...new Set(flows.map((each) => [each.inInterface, each.source, each.destination, each.service].join(" "))),
    ];
    const sent = kinds.map((words, at) => ({ words, times: 1 + (at % 3) }));
    const packets = sent.flatMap(({ words, times }) =>
      Array.from({ length: times }, (_, at) => packet(words, 40_000 + at)),
    );
    rig.writeLog(logOf(configuration, packets));
    const scripts = [
      NO_SSH,
      ...configuration
        .flatMap((line) => /^add (IPPolicy|IPRule) Name=(\w+)/.exec(line)?.slice(1).join(" ") ?? [])
        .map((rule) => inMain(`delete ${rule}`)),
      inMain("set IPPolicy lan_out SourceAddressTranslation=None"),
      inMain(first("shut", "any all-nets", "any all-nets", "all_services", "Action=Deny")),
      inMain(first("open", "any all-nets", "any all-nets", "all_services", "SourceAddressTranslation=None")),
      ["set IP4Address web_server Address=172.16.0.11"],
    ];
    for (const script of scripts) {
      const [before, after] = [configuration, [...configuration, ...script]].map((each) =>
        createTrafficSource({ configuration: each }),
      );
      const moved = sent.flatMap(({ words, times }) => {
        const [old, current] = [before, after].map(({ send }) => send(packet(words, 40_000), { time: START }));
        const [was, is] = [fateIn(old), fateIn(current)];
        return was === is || old.length === 0
          ? []
          : { words, times, kind: was ? (is ? "redirects" : "closes") : "opens" };
      });
      const { replay } = await rig.plan(script);
      const groups = {
        closes: [replay, replay.mayClose],
        redirects: [replay.redirects],
        opens: [replay.opens, replay.mayOpen],
      };
      const about = `${script} ${JSON.stringify(replay)}`;
      const flowsOf = (kind) =>
        moved
          .filter((each) => each.kind === kind)
          .map(({ words, times }) => `${words.replace(/^\S+ /, "")} ${times}`)
          .sort();
      const listed = ({ examples }) => examples.map(({ flow, connections }) => `${flow} ${connections}`).sort();
      expect(listed(replay), about).toEqual(flowsOf("closes"));
      expect(replay.flows).toBe(flowsOf("closes").length);
      expect(listed(replay.redirects), about).toEqual(flowsOf("redirects"));
      expect(flowsOf("opens"), about).toEqual(expect.arrayContaining(listed(replay.opens)));
      expect(groups.opens.flatMap(listed), about).toEqual(expect.arrayContaining(flowsOf("opens")));
    }
  },
);

test("a plan gives the flows, their use and the period, and leaves out an ALG's leg", async () => {
  await using rig = await startLogRig(SITE);
  const yesterday = new Date();
  yesterday.setDate(yesterday.getDate() - 1);
  yesterday.setHours(16, 2, 0, 0);
  const many = Array.from({ length: 1203 }, (_, at) => ({ ...SSH, sourcePort: 2000 + at }));
  const lines = logOf(SITE, [WEB, ...many, { ...SSH, sourceIp: "192.168.1.21" }], [0], yesterday.getTime());
  rig.writeLog([...lines, lines.at(-1).replace("connrecvif=lan", "connrecvif=core")]);
  const plan = await rig.plan(NO_SSH);
  expect(plan.replay).toMatchObject({ flows: 2, connections: 1204, exact: true, blindSpots: [] });
  const text = `  closes 2 flows that were used 1,204 times, last yesterday 16:02\n    ${PC} ${SERVER} tcp/22: 1,203 times`;
  expect(formatPlan(plan)).toContain(`Replay of under a day of log, yesterday 16:02 to yesterday 16:02:\n${text}`);
  expect(formatMarkdown([{ name: "hq", plan }])).toMatch(/### Replay\n\n```text\nReplay of .*\n {2}closes 2 flows/);

  rig.writeLog(logOf(SITE, [WEB]));
  const clear = await rig.plan(NO_SSH);
  expect(formatPlan(clear)).toContain(CLAIM);
  const fleet = Array.from({ length: 30 }, (_, days) => ({
    name: `b${days}`,
    replay: { ...(days > 20 ? plan : clear).replay, period: { ...plan.replay.period, days } },
  }));
  expect(describeReplays(fleet, false).filter((each) => each.includes("closes 2 flows"))).toHaveLength(9);
});

test("what is closed already is not closed again, and a condition, a link or a source port is weighed", async () => {
  const ports = "add ServiceTCPUDP low DestinationPorts=443 SourcePorts=1-1023";
  await using rig = await startLogRig([...SITE, ...NO_SSH, ports]);
  rig.writeLog(logOf(SITE, [SSH, WEB, { ...WEB, sourcePort: 900 }, { ...WEB, sourcePort: 901 }]));
  const replayOf = async (script) => (await rig.plan(script)).replay;
  expect(await replayOf(inMain("delete IPPolicy lan_to_server"))).toMatchObject({ flows: 0, mayClose: { flows: 0 } });
  expect(await replayOf(inMain(first("x", "lan lan_net", "wan all-nets", "low", "Action=Deny")))).toMatchObject({
    flows: 1,
    connections: 2,
  });
  const byName = inMain(first("x", "lan lan_net", "wan game_server", "https", "Action=Deny"));
  for (const script of [byName, ["set IP4Address wan_gw Address=203.0.113.3"]]) {
    const plan = await rig.plan(script);
    expect(plan.replay).toMatchObject({ flows: 0, mayClose: { flows: 1, connections: 3 } });
    expect(formatPlan(plan)).not.toContain(CLAIM);
  }
});

const stateless = `add IPRule Index=1 Name=fast Action=FwdFast ${filter("lan lan_net", "dmz web_server", "ssh")}`;
test.each([
  ["a rule that does not log", inMain("set IPPolicy lan_to_server LogEnabled=No"), (lines) => lines, "unlogged"],
  ["a stateless rule", inMain(stateless), (lines) => lines, "unlogged"],
  [
    "another site's addresses",
    [],
    (lines) => lines.map((line) => line.replaceAll("192.168.1.", "10.9.9.")),
    "disagrees",
  ],
  [
    "another site's ports",
    [],
    (lines) => lines.map((line) => line.replace("connrecvif=lan", "connrecvif=G2")),
    "disagrees",
  ],
  ["only drops", [], (lines) => lines.filter((line) => !line.includes("CONN")), "none-allowed"],
  ["lines without the packet", [], (lines) => lines.map((line) => line.replace(" conndestport=22", "")), "not-placed"],
])("with %s, the plan does not say that nothing closes", async (_, more, edit, kind) => {
  const configuration = [...SITE, ...more];
  await using rig = await startLogRig(configuration);
  const scan = Array.from({ length: 20 }, (_, at) => packet(`wan ${INTERNET} 203.0.113.2 tcp/${1000 + at}`));
  rig.writeLog(edit(logOf(configuration, [WEB, SSH, ...scan])));
  const plan = await rig.plan(NO_SSH);
  expect(plan.replay).toMatchObject({
    flows: 0,
    blindSpots: expect.arrayContaining([expect.objectContaining({ kind })]),
  });
  expect(formatPlan(plan)).not.toContain(CLAIM);
});

test("a named log that cannot be read stops a change, and that of the settings only says so", async () => {
  await using rig = await startLogRig(SITE, { settings: { trafficLog: "fw.log" } });
  for (const script of [NO_SSH.join("\n"), "add IP4Address x Address=192.0.2.9"])
    for (const log of [rig.log, { files: [rig.directory] }])
      expect(await failureOf(rig.deploy(script, { log }))).toMatchObject({ code: "bad-log", outcome: "not sent" });
  expect(edits(rig)).toEqual([]);
  for (const { status, plan } of [await rig.deploy(NO_SSH.join("\n")), await rig.rollBack()]) {
    expect([status, plan.replay.flows, plan.replay.connections]).toEqual(["committed", null, null]);
    expect(formatPlan(plan)).toMatch(/Not replayed, .*fw\.log cannot be read/);
  }
});

test("the log is left unread if no traffic changes, and while an activation is open", async () => {
  await using rig = await startLogRig(SITE, { settings: { trafficLog: "fw.log" } });
  const lines = logOf(SITE, [WEB, SSH]);
  rig.writeLog(lines);
  const log = { files: ["-"], stdin: Readable.from([Buffer.from(lines.join("\n"))]) };
  expect((await rig.plan(["add IP4Address x Address=192.0.2.9"], { log })).replay).toMatchObject({ period: null });
  expect(log.stdin.readableDidRead).toBe(false);

  const intent = { kind: "deny", flow: { sources: [PC], destinations: [SERVER], services: ["tcp/22"] } };
  const staged = await stageChange(rig.firewall, { kind: "intent", intent }, { actor: "model" });
  expect(staged).toMatchObject({ status: "staged", plan: { replay: { flows: 1 } } });
  expect(formatChanges(await readChanges(rig.firewall))).toContain("closes 1 flow that was used once");
  await rig.run("activate");
  const more = inMain(first("x", "lan lan_net", "wan all-nets", "https", `${NAT} Action=Deny`));
  expect((await rig.plan(more, { log })).replay.unread).toContain("An activation is open");
  expect(log.stdin.readableDidRead).toBe(false);
});

test("a scan's connections are all counted, and a busy flow after it is still found", async () => {
  await using rig = await startLogRig(SITE);
  const [line] = logOf(SITE, [WEB]);
  const scan = Array.from({ length: 60_000 }, (_, at) => line.replace("conndestport=443", `conndestport=${1000 + at}`));
  const early = logOf(SITE, [{ ...WEB, destinationPort: 444 }], [-2, -1]);
  rig.writeLog([...early, ...scan, ...logOf(SITE, [WEB], [1, 2, 3])]);
  const plan = await rig.plan(inMain("delete IPPolicy lan_out"));
  expect(plan.replay).toMatchObject({ connections: 60_005, exact: false });
  expect(plan.replay.examples[0]).toMatchObject({ flow: `${PC} ${INTERNET} tcp/443`, connections: 3 });
  expect(plan.replay.examples[1]).toMatchObject({ flow: `${PC} ${INTERNET} tcp/444`, connections: 2 });
  expect(formatPlan(plan)).toMatch(/closes at least 5\d,\d+ flows/);
});
