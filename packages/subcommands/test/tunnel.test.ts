import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportConfiguration, Fleet, readHistory, tunnelKeyName } from "@pi-clavister/cos-client";
import { startSimulator } from "@pi-clavister/cos-simulator";
import {
  branchOffice,
  headOffice,
  propertyOptions,
  SITES,
  sampled,
  TestClock,
  temporaryDirectory,
  unlinkedBranch,
  writeSettings,
} from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ping } from "../../cos-model/test/ping.ts";
import { chatSink, execute, runModelCall, targetsOf } from "../src/index.ts";
import { parseLine } from "../src/parse.ts";

const NOTHING = "There are no changes.";
const [PC, BRANCH_PC] = ["192.168.1.20", "10.20.29.20"];
const inMain = (...rules) => ["cc IPRuleSet main", ...rules, "cc"];
const rule = (name, source, destination, more) =>
  `add IPPolicy Index=1 Name=${name} SourceInterface=any SourceNetwork=${source} DestinationInterface=any DestinationNetwork=${destination} Service=all_services ${more}`;

async function startPair({ hq = SITES.static.configuration, b29 = unlinkedBranch(29), quirks, settings = {} } = {}) {
  const [clock, directory] = [new TestClock(), temporaryDirectory()];
  const env = { CLAVISTER_STATE_DIR: join(directory.path, "state") };
  const [simulators, refusing] = [{}, {}];
  for (const [name, configuration] of Object.entries({ hq, b29 })) {
    const intercept = (line, session) => {
      if (!refusing[name]?.test(line)) return false;
      session.write("Error: Out of memory\r\nfw1:/> ");
      return true;
    };
    const options = { configuration, clock, intercept, reconfigureMs: 10, quirks: { upload: "refused", ...quirks } };
    simulators[name] = await startSimulator(options);
    Object.assign(
      env,
      writeSettings(join(directory.path, `clavister.d/${name}.json`), simulators[name], settings[name]),
    );
  }
  const fleet = new Fleet(join(directory.path, "clavister.json"), { env, clock });
  const [records, questions] = [[], []];
  const both = (read) => Object.values(simulators).map(read);
  return {
    ...simulators,
    fleet,
    refusing,
    questions,
    write: (name, text) => writeFileSync(join(directory.path, name), text),
    pending: () => both((simulator) => simulator.console(["show -changes"]).trim()),
    keys: () => both(({ committedXml }) => /Name="(?:hq|b29)_psk"[^>]*PSKAscii="([^"]*)"/.exec(committedXml)?.[1]),
    edits: () => both(({ commands }) => commands.filter(({ line }) => /^(add|set|delete|activate)/.test(line))).flat(),
    exported: (name) =>
      fleet
        .get(name)
        .then(async ({ firewall }) => (await exportConfiguration(firewall)).script.replace(/^#.*\n/gm, "")),
    async person(line, answer = true) {
      const results = [];
      const endings = await execute(parseLine({ starter: "person", prefix: "" }, line, ["hq", "b29"]), {
        actor: "person",
        nextSteps: {},
        signal: new AbortController().signal,
        fleet: async () => fleet,
        open: (label) =>
          chatSink(
            label,
            (result) => results.push(result),
            () => {},
          ),
        confirm: async (details) => questions.push(details) && answer,
      });
      const text = results.map(({ whole }) => whole).join("\n");
      return { text, states: endings.map(({ failure, status }) => failure?.code ?? status) };
    },
    model: (command, firewall, received = records.length) =>
      runModelCall(
        { command, firewall },
        { fleet, actor: "model", nextSteps: {}, onProgress() {} },
        { records, received, requestedAt: performance.now(), unfinished: () => [] },
      ),
    async [Symbol.asyncDispose]() {
      await fleet.close();
      await Promise.all(both((simulator) => simulator.close()));
      directory[Symbol.dispose]();
    },
  };
}

/** What each of the two simulators does with a packet, in both directions. */
function across({ hq, b29 }, port, [near, far] = ["b29_vpn", "hq_vpn"]) {
  const [out, back] = [
    { source: PC, destination: BRANCH_PC, protocol: "tcp", port },
    { source: BRANCH_PC, destination: PC, protocol: "tcp", port },
  ];
  return [
    ping(hq, { ...out, inInterface: "lan" }),
    ping(b29, { ...out, inInterface: far }),
    ping(b29, { ...back, inInterface: "lan" }),
    ping(hq, { ...back, inInterface: near }),
  ].map(({ verdict, from, to }) => (from || to ? "translated" : verdict));
}
const [THROUGH, STOPPED] = [Array(4).fill("allow"), Array(4).fill("deny")];
const COMMITTED = ["committed", "committed"];
const UNCHANGED = ["unchanged", "unchanged"];

test.each(sampled(Object.keys(SITES)))(
  "on the site %s it holds, nothing else moves, and revert restores both ends",
  async (name) => {
    const { configuration, flows } = SITES[name];
    const request = fc.record({
      port: fc.integer({ min: 1, max: 65_000 }),
      isAny: fc.boolean(),
      isReversed: fc.boolean(),
      local: fc.constantFrom("", "lan", "lan_net", "192.168.1.0/25"),
    });
    const property = fc.asyncProperty(request, async ({ port, isAny, isReversed, local }) => {
      await using rig = await startPair({ hq: configuration });
      const others = () =>
        flows
          .filter(({ service }) => !/^udp\/4?500$/.test(service))
          .map((flow) =>
            ping(rig.hq, { ...flow, protocol: flow.service.split("/")[0], port: flow.service.split("/")[1] }),
          );
      const before = [others(), await rig.exported("hq"), await rig.exported("b29")];
      const line = `tunnel ${isReversed ? "b29 hq" : "hq b29"} ${local && `--${isReversed ? "remote" : "local"} ${local}`} ${isAny ? "" : `--service tcp/${port}`}`;
      const { text, states } = await rig.person(line);
      expect(states, text).toEqual(COMMITTED);
      expect([across(rig, port), across(rig, port + 1), others()]).toEqual([
        THROUGH,
        isAny ? THROUGH : STOPPED,
        before[0],
      ]);
      const [key, other] = rig.keys();
      expect([key.length, other, rig.questions.length]).toEqual([32, key, 1]);
      expect(text + rig.questions).not.toContain(key);
      expect((await rig.person(line)).states).toEqual(UNCHANGED);
      for (const end of ["hq", "b29"]) {
        const { versions } = await readHistory((await rig.fleet.get(end)).firewall);
        expect((await rig.person(`revert ${end} ${versions[0].number}`)).states).toEqual(["committed"]);
      }
      expect([others(), await rig.exported("hq"), await rig.exported("b29")]).toEqual(before);
    });
    await fc.assert(property, propertyOptions(1, 2));
  },
  120_000,
);

test("a key's name is that of one pair, in either order", () => {
  const long = "x".repeat(60);
  const pairs = [
    ["a-b", "c"],
    ["a", "b-c"],
    [`${long}1`, `${long}2`],
    [`${long}1`, `${long}3`],
  ];
  expect(new Set(pairs.map(tunnelKeyName)).size).toBe(pairs.length);
  for (const pair of pairs)
    expect([tunnelKeyName(pair.toReversed()), tunnelKeyName(pair).length <= 64]).toEqual([tunnelKeyName(pair), true]);
});

test.each(["clear", "masked"])(
  "after the second end has failed, a second run finishes it with the same key: %s",
  async (secrets) => {
    await using rig = await startPair({ quirks: { secrets, backupSecrets: secrets } });
    rig.refusing.b29 = /^add IPsecTunnel/;
    const failed = await rig.person("tunnel hq b29");
    expect(failed.states).toEqual(["committed", "device-error"]);
    expect(failed.text).toContain("hq holds its end: 8 changes (8 added), committed. Run the same command again");
    rig.refusing.b29 = undefined;
    expect((await rig.person("tunnel b29 hq")).states).toEqual(["committed", "unchanged"]);
    const written = rig.edits().flatMap(({ line }) => /PSKAscii=(\w{32})/.exec(line)?.[1] ?? []);
    expect([written.length, new Set(written).size, across(rig, 22)]).toEqual([3, 1, THROUGH]);
    expect((await rig.person("tunnel hq b29")).states).toEqual(UNCHANGED);
  },
);

test("a no, or a failure of the first end, leaves both as they were", async () => {
  await using rig = await startPair();
  expect([(await rig.person("tunnel hq b29", false)).states, rig.edits()]).toEqual([["declined", "declined"], []]);
  rig.refusing.hq = /^add IPsecTunnel/;
  expect((await rig.person("tunnel hq b29")).states).toEqual(["device-error", "skipped"]);
  expect([rig.pending(), rig.keys()]).toEqual([
    [NOTHING, NOTHING],
    [undefined, undefined],
  ]);
});

test("a tunnel that is there is kept, and gets only the rules, networks and routes that it lacks", async () => {
  const byHand = [
    "set IPsecTunnel hq_vpn AutoInterfaceNetworkRoute=No",
    "cc RoutingTable main",
    "add Route Interface=hq_vpn Network=hq_net",
    "cc",
  ];
  const store = ["add VLAN store BaseInterface=lan VLANID=9 IP=10.9.0.1 Network=10.9.0.0/24"];
  await using rig = await startPair({ hq: [...headOffice([5, 29]), ...store], b29: [...branchOffice(29), ...byHand] });
  expect((await rig.person("tunnel hq b29 --service https")).states).toEqual(UNCHANGED);
  expect((await rig.person("tunnel hq b29 --service tcp/22")).states).toEqual(["committed", "unchanged"]);
  expect([across(rig, 22), rig.questions[0]]).toEqual([THROUGH, expect.stringContaining("overrides drop_all")]);

  const extend = "tunnel hq b29 --local store --service tcp/22";
  rig.refusing.b29 = /^set IPsecTunnel/;
  expect((await rig.person(extend)).states).toEqual(["committed", "device-error"]);
  rig.refusing.b29 = undefined;
  expect((await rig.person(extend)).states).toEqual(["unchanged", "committed"]);
  const packet = { source: "10.9.0.5", destination: BRANCH_PC, protocol: "tcp", port: 22 };
  const verdicts = [
    ping(rig.hq, { ...packet, inInterface: "store" }),
    ping(rig.b29, { ...packet, inInterface: "hq_vpn" }),
  ];
  expect([verdicts.map(({ verdict }) => verdict), across(rig, 22)]).toEqual([["allow", "allow"], THROUGH]);
  expect(rig.edits().filter(({ line }) => /^add (IPsecTunnel|PSK)/.test(line))).toEqual([]);
});

test("its rules come ahead of a wide NAT rule, and behind a block", async () => {
  const blocked = ["add IP4Address bad Address=10.20.29.1-10.20.29.9", "add IP4Group blocked Members=bad"];
  const rules = inMain(
    rule("nat_all", "lan_net", "all-nets", "SourceAddressTranslation=NAT"),
    rule("block_out", "all-nets", "blocked", "Action=Deny"),
  );
  await using rig = await startPair({ hq: [...SITES.static.configuration, ...blocked, ...rules] });
  const { states, text } = await rig.person(`tunnel hq b29 --message 'x" Action=Deny'`);
  expect([states, across(rig, 22)], text).toEqual([COMMITTED, THROUGH]);
  const packet = { source: PC, destination: "10.20.29.5", protocol: "tcp", port: 22, inInterface: "lan" };
  expect(ping(rig.hq, packet)).toMatchObject({ verdict: "deny", rule: "block_out" });
});

const LEASED = ["set Ethernet wan DHCPEnabled=Yes"];
const IKE_FORWARD =
  "add IPPolicy Name=ike_in SourceInterface=wan SourceNetwork=all-nets DestinationInterface=core DestinationNetwork=wan_ip Service=ike DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=web_server";

test.each([
  ["both have 192.168.1.0/24", { b29: [...unlinkedBranch(29), "set IP4Address lan_net Address=192.168.1.0/24"] }],
  ["172.16.0.0/24 of hq is routed to dmz already", {}, "--local dmz"],
  [
    "10.20.0.0/24 of b29 is routed to branch_vpn already",
    { hq: SITES.siteToSite.configuration, b29: [...unlinkedBranch(29), "set IP4Address lan_net Address=10.20.0.0/24"] },
  ],
  ["10.7.0.0/24 is no network behind it", {}, "--local 10.7.0.0/24"],
  ["takes IPv4 networks", {}, "--remote any"],
  [
    "Neither it nor b29 has a fixed public address",
    { hq: SITES.dhcp.configuration, b29: [...unlinkedBranch(29), ...LEASED] },
  ],
  ["phones answers every caller already", { hq: SITES.roaming.configuration, b29: [...unlinkedBranch(29), ...LEASED] }],
  [
    "not clear which network is its LAN",
    { b29: [...unlinkedBranch(29), "add Ethernet lan2 IP=10.8.0.1 Network=10.8.0.0/24"] },
  ],
  ["have different keys", { hq: headOffice([29]), b29: [...branchOffice(29), "set PSK hq_psk PSKAscii=Other-Key-1"] }],
  ["is not known to have this pair's key", { hq: headOffice([29]) }],
  [
    "Today it is allowed by ike_in",
    {
      hq: [
        ...SITES.static.configuration,
        "add ServiceTCPUDP ike DestinationPorts=500 Type=UDP",
        ...inMain(IKE_FORWARD),
      ],
    },
  ],
  [
    "The IKE of b29 would not get in",
    { hq: [...SITES.static.configuration, "add Access Action=Drop Interface=wan Network=198.51.100.29"] },
  ],
])("it is refused: %s", async (reason, sites, options = "") => {
  await using rig = await startPair(sites);
  const { text, states } = await rig.person(`tunnel hq b29 ${options}`);
  expect([text, states, rig.edits()]).toEqual([expect.stringContaining(reason), ["plan-refused", "skipped"], []]);
});

test("it says when rules that are there let in more than --service", async () => {
  const wide = inMain(rule("wide", "all-nets", "all-nets", ""));
  await using rig = await startPair({
    hq: [...SITES.static.configuration, ...wide],
    b29: [...unlinkedBranch(29), ...wide],
  });
  const { text } = await rig.person("tunnel hq b29 --service https");
  expect(across(rig, 22)).toEqual(THROUGH);
  for (const end of ["hq", "b29"])
    expect(text + rig.questions).toContain(`wide lets in other services from ${end} too`);

  await using narrow = await startPair();
  const quiet = await narrow.person("tunnel hq b29 --service https");
  expect(quiet.text + narrow.questions).not.toContain("other services");
});

test("a proposal list that takes a shorter AES key is not reused", async () => {
  await using rig = await startPair({ hq: SITES.siteToSite.configuration });
  await rig.person("tunnel hq b29");
  expect(rig.hq.committedXml).toMatch(
    /"b29_vpn".*IKEAlgorithms="ike_aes256_sha256" IPsecAlgorithms="esp_aes256_sha256"/,
  );
});

test.each([
  ["set IP4Address wan_ip Address=198.51.100.77", "set the RemoteEndpoint of b29_vpn to 198.51.100.77"],
  ["set Ethernet wan DHCPEnabled=Yes", "b29_vpn works only while b29 is at 198.51.100.29"],
])("it names the old address of a branch that has changed its line: %s", async (edit, said) => {
  const b29 = [...branchOffice(29), "set IP4Address wan_ip Address=0.0.0.0", edit];
  await using rig = await startPair({ hq: headOffice([29]), b29 });
  expect([(await rig.person("tunnel hq b29 --service https")).text, rig.edits()]).toEqual([
    expect.stringContaining(said),
    [],
  ]);
});

test("an end that was made by hand gets its far end once it has the pair's key", async () => {
  await using rig = await startPair({ hq: headOffice([29]) });
  const [, command] = /(set PSK .*)/.exec((await rig.person("tunnel hq b29")).text);
  for (const line of [command, "activate", "commit"]) expect((await rig.model(line, "hq")).failed).toBe(false);
  expect([(await rig.person("tunnel hq b29")).states, across(rig, 22), new Set(rig.keys()).size]).toEqual([
    COMMITTED,
    THROUGH,
    1,
  ]);
});

test.each(sampled(Object.keys(SITES)))(
  "a model joins %s in two turns, and reads under 1,500 characters for each end",
  async (name) => {
    await using rig = await startPair({ hq: SITES[name].configuration });
    const { text, failed } = await rig.model("/tunnel hq b29");
    const parts = text.split(/(?=\[firewall: )/);
    expect([failed, parts.length], text).toEqual([false, 2]);
    for (const part of parts) expect(part.length, part).toBeLessThan(1500);
    for (const end of ["hq", "b29"])
      for (const line of ["activate", "commit"]) expect((await rig.model(line, end)).failed).toBe(false);
    expect([across(rig, 22), new Set(rig.keys()).size]).toEqual([THROUGH, 1]);
    expect(text).not.toContain(rig.keys()[0]);
  },
);

test.each(["hq", "b29"])("if %s fails, a model has staged neither end, and may activate on neither", async (end) => {
  await using rig = await startPair();
  rig.refusing[end] = /^add IPsecTunnel/;
  expect([(await rig.model("/tunnel hq b29")).failed, rig.pending()]).toEqual([true, [NOTHING, NOTHING]]);
  for (const each of ["hq", "b29"]) expect((await rig.model("activate", each, 0)).text).toContain("earlier-failure");
  rig.refusing[end] = undefined;
  expect((await rig.model("/tunnel hq b29")).text.match(/Staged\./g)).toHaveLength(2);
  expect((await rig.model("/tunnel hq b29")).text.match(/Nothing would change/g)).toHaveLength(2);
});

test("a model's call keeps its place on both ends, and fails on both even if it cannot be read", async () => {
  await using rig = await startPair();
  for (const command of ["/tunnel b29 hq", "/tunnel b29 hq --from x", "/tunnel hq"])
    expect((await targetsOf({ command }, rig.fleet)).toSorted()).toEqual(["b29", "hq"]);
  expect((await rig.model("/tunnel hq b29 --from x", "hq")).failed).toBe(true);
  expect((await rig.model("activate", "b29", 0)).text).toContain("earlier-failure");
});

test("a model that may only read one end gets both plans", async () => {
  await using rig = await startPair({ settings: { hq: { modelAccess: "read" } } });
  const { text, failed } = await rig.model("/tunnel hq b29");
  expect([failed, text.match(/\+ IPsecTunnel/g).length, rig.edits()]).toEqual([false, 2, []]);
});

test("a standing rule or someone's pending edit on one end stops both", async () => {
  await using rig = await startPair({ settings: { b29: { expect: "../rules.flows" } } });
  rig.write("rules.flows", "deny 192.168.1.0/24 lan_net tcp/445\n");
  expect((await rig.person("tunnel hq b29")).states).toEqual(["skipped", "standing-rule"]);
  expect((await rig.model("/tunnel hq b29")).text).toContain("standing-rule");
  rig.hq.console(["add IP4Address theirs Address=192.0.2.8"]);
  expect((await rig.model("/tunnel hq b29 --service https")).text).toContain("already-pending");
  expect(rig.edits()).toEqual([]);
});

test("a model finishes a tunnel of which it has committed one end, although secrets are masked", async () => {
  await using rig = await startPair({
    b29: [...unlinkedBranch(29), ...LEASED],
    quirks: { secrets: "masked", backupSecrets: "masked" },
  });
  await rig.model("/tunnel hq b29");
  for (const line of ["activate", "commit"]) await rig.model(line, "hq");
  await rig.model("reject -all", "b29");
  const { text } = await rig.model("/tunnel hq b29");
  expect(text).toMatch(/b29]\nStaged.*is the key that was written to.*hq]\nNothing would change/s);
  for (const line of ["activate", "commit"]) await rig.model(line, "b29");
  expect(across(rig, 22)).toEqual(THROUGH);
});

test("a model's tunnel replays each end's own log", async () => {
  const trafficLog = (name) => ({ trafficLog: `../${name}.log` });
  await using rig = await startPair({ settings: { hq: trafficLog("hq"), b29: trafficLog("missing") } });
  const sent = { sourceInterface: "lan", sourceIp: PC, destinationIp: BRANCH_PC, protocol: "TCP", destinationPort: 22 };
  rig.write("hq.log", `${rig.hq.send({ ...sent, sourcePort: 40_000 }).join("\n")}\n`);
  const { text, failed } = await rig.model("/tunnel hq b29");
  expect(failed).toBe(false);
  expect(text).toMatch(/b29]\nStaged.*Not replayed.*hq]\nStaged.*reroutes or changes the addresses of 1 flow/s);
  expect(text).not.toContain("may close");
});
