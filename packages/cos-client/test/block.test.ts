import { planIntent, readConfiguration } from "@pi-clavister/cos-model";
import { SITES, sampled } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { formatPlan, parseBlockEntries, parseFeed } from "../src/index.ts";
import { startIntentRig } from "./intent-rig.ts";

const BAD = "198.51.100.66";
const PC = "192.168.1.20";
const OPEN_SSH = "add RemoteMgmtSSH from_anywhere Interface=any Network=all-nets LocalUserDatabase=AdminUsers";
const block = (...words) => ({ kind: "block", entries: parseBlockEntries(words) });
const unblock = (...words) => ({ ...block(...words), remove: true });
const feed = (name, lines) => ({ kind: "block", feed: name, ...parseFeed(lines.join("\n")) });
const many = (count, from = 0) =>
  Array.from({ length: count }, (_, at) => `45.${(at + from) >> 7}.${((at + from) & 127) * 2}.7`);

async function start(more = [], options = {}) {
  const rig = await startIntentRig({ configuration: [...SITES.static.configuration, OPEN_SSH, ...more], ...options });
  const verdict = (source, destination, inInterface, port) =>
    rig.ping({ source, destination, inInterface, protocol: "tcp", port }).verdict;
  return Object.assign(rig, {
    /** SSH from the address to the firewall, and HTTPS from the LAN to it. */
    ways: (address) => [verdict(address, "203.0.113.2", "wan", 22), verdict(PC, address, "lan", 443)].join(),
    outside: (...lines) => rig.deploy(lines.join("\n")),
  });
}
const [OPEN, SHUT] = ["allow,allow", "deny,deny"];

function random(seed) {
  return (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
}

test.each(sampled(Object.keys(SITES)))("on the site %s, random blocks hold and nothing else moves", async (name) => {
  const site = SITES[name];
  await using rig = await startIntentRig({ configuration: site.configuration });
  const next = random(name.length * 7919);
  const pool = [
    "198.51.100.9",
    "2001:db8:ffff::9",
    ...Array.from({ length: 4 }, () => `45.${next(256)}.${next(256)}.9`),
  ];
  const packets = site.flows.flatMap((flow) => {
    const [protocol, port] = flow.service.split("/");
    const variants = pool.filter((address) => !address.includes(":"));
    const swap = (address, other) => (address === pool[0] ? other : address);
    return variants.map((other) => ({
      ...flow,
      protocol,
      port,
      source: swap(flow.source, other),
      destination: swap(flow.destination, other),
    }));
  });
  const [before, exported] = [packets.map(rig.ping), await rig.exported()];
  const lists = { typed: new Set(), feed: new Set() };
  const versions = [];
  for (let step = 0; step < 4; step++) {
    const chosen = [...new Set([pool[step % 2], pool[next(6)], pool[next(6)]])];
    const kind = step === 0 ? 0 : next(3);
    if (kind === 2) lists.feed = new Set(chosen);
    else for (const address of chosen) lists.typed[kind === 0 ? "add" : "delete"](address);
    const intent = [block(...chosen), unblock(...chosen), feed("list.txt", chosen)][kind];
    const { status } = await rig.intend(intent, { attended: true });
    if (status === "committed") versions.unshift(versions.length + 1);
    const isBlocked = ({ source, destination }) =>
      [source, destination].some((address) => lists.typed.has(address) || lists.feed.has(address));
    for (const [at, packet] of packets.entries())
      expect(rig.ping(packet)).toMatchObject(isBlocked(packet) ? { verdict: "deny" } : before[at]);
    expect((await rig.intend(intent)).status).toBe("unchanged");
  }
  for (const version of versions) await rig.revert(version);
  expect(await rig.exported()).toBe(exported);
});

test("management closes too, ahead of an Access rule that accepts, and the last removal leaves nothing", async () => {
  await using rig = await start(["add Access Name=trusting Action=Accept Interface=wan Network=198.51.100.0/24"]);
  const exported = await rig.exported();
  expect(rig.ways(BAD)).toBe(OPEN);
  await rig.intend(block(BAD));
  await rig.intend(block("45.1.2.0/24", "2001:db8:ffff::9"));
  expect([BAD, "45.1.2.3", "198.51.100.67"].map(rig.ways)).toEqual([SHUT, SHUT, OPEN]);
  expect((await rig.intend(block("45.1.2.3"))).plan.notes).toEqual([
    "Already blocked by from_blocked (2), to_blocked (2).",
  ]);
  await rig.intend(unblock("45.1.2.3"));
  expect(["45.1.2.3", "45.1.2.4"].map(rig.ways)).toEqual([OPEN, SHUT]);
  await rig.intend(unblock(BAD, "45.1.2.0/24", "2001:db8:ffff::9"));
  expect(await rig.exported()).toBe(exported);
});

test.each([
  "set Access from_blocked -disable",
  "set Access from_blocked Interface=dmz",
  `add Access Index=1 Action=Accept Interface=wan Network=${BAD}`,
  "delete Access from_blocked",
  "set IPPolicy to_blocked -disable",
  "set IPPolicy to_blocked Service=ssh",
  "set IPPolicy to_blocked Action=Allow",
  "set IPPolicy to_blocked Index=8",
  "set IP4Group blocked -disable",
  "set IP4Group blocked Members=45.9.9.9",
])("a repeat restores the block after `%s`", async (edit) => {
  await using rig = await start();
  await rig.intend(block(BAD));
  await rig.outside(edit);
  expect(rig.ways(BAD)).not.toBe(SHUT);
  expect((await rig.intend(block(BAD))).status).toBe("committed");
  expect(rig.ways(BAD)).toBe(SHUT);
  expect((await rig.exported()).match(/Name=(from|to)_blocked\w*/g).sort()).toEqual([
    "Name=from_blocked",
    "Name=to_blocked",
  ]);
});

test("on a leased line, the plan does not say that a forward closes for everyone", async () => {
  await using rig = await startIntentRig({ configuration: SITES.dhcp.configuration });
  const { plan } = await rig.intend({ kind: "block", entries: ["45.9.9.9"] });
  const told = String(formatPlan(plan));
  expect(told).toContain("closes 45.9.9.9 → the leased address of wan");
  expect(told).not.toContain("closes internet");
});

test("a block is not restored over an address that the site has come to need", async () => {
  await using rig = await start();
  await rig.intend(block(BAD));
  await rig.outside("set Access from_blocked -disable", `set DNS DNSServer2=${BAD}`);
  await expect(rig.intend(block("45.1.2.3"))).rejects.toThrow(`would also block ${BAD}, which covers the DNSServer2`);
});

test("another's group of the same name is left alone, and another's rule on ours stays valid", async () => {
  await using rig = await start(["add IP4Group blocked Members=lan_net"]);
  await rig.intend(block(BAD));
  expect(rig.ways("45.1.2.3")).toBe(OPEN);
  await rig.outside("add IP4Group theirs Members=blocked_2");
  expect((await rig.intend(unblock(BAD))).status).toBe("committed");
  expect(rig.ways(BAD)).toBe(OPEN);
  expect((await rig.intend(unblock(BAD))).status).toBe("unchanged");
  await rig.intend(block(BAD));
  expect(await rig.exported()).not.toContain("240.0.0.0");
});

test.each([
  ["static", "192.168.1.77", "the network behind lan"],
  ["static", "203.0.113.2", "the firewall's own address"],
  ["static", "203.0.113.1", "the DefaultGateway of wan"],
  ["static", "203.0.113.53", "the DNSServer1 of DNS"],
  ["static", "2001:db8::1", "the Gateway of"],
  ["static", "0.0.0.0/8", "every local network"],
  ["static", "0.0.0.0/0", "our own login"],
  ["dhcp", "100.64.0.0/10", "that wan may lease"],
  ["siteToSite", "198.51.100.0/24", "the RemoteEndpoint of branch_vpn"],
  ["siteToSite", "10.20.0.5", "the network behind branch_vpn"],
  ["roaming", "10.81.0.11", "phone"],
])("on the site %s, %s is refused as %s", async (name, entry, what) => {
  await using rig = await startIntentRig({ configuration: SITES[name].configuration });
  await expect(rig.intend(block(entry))).rejects.toThrow(what);
  expect((await rig.intend(block(entry, "45.1.2.3"))).plan.shortfalls).toEqual([expect.stringContaining(what)]);
});

test("a feed's private networks are skipped where routes are learned", async () => {
  await using rig = await start();
  const configuration = readConfiguration(rig.simulator.committedXml);
  const notes = () => planIntent(configuration, feed("bogons.txt", ["10.0.0.0/8", BAD]), { now: new Date() }).notes;
  expect(notes()[0]).toContain("has 2 entries");
  configuration.root.children.push({ type: "BGPProcess", properties: { Name: "bgp" }, disabled: false, children: [] });
  expect(notes()).toContain("Skipped 1 entry: 10.0.0.0/8 covers private networks that may be inside.");
});

test("a feed can be typed where uploads are refused and the rules stand in a rule set", async () => {
  await using rig = await start([], { quirks: { upload: "refused", rules: "rule-set" } });
  expect((await rig.intend(feed("big.txt", many(2500)))).status).toBe("committed");
  expect(many(2, 2499).map(rig.ways)).toEqual([SHUT, OPEN]);
});

test("our login behind NAT is skipped, by the list of sessions or else by the last save", async () => {
  await using rig = await start(["add Access Action=Accept Interface=lan Network=45.7.7.7"], {
    clientAddress: "45.7.7.7",
  });
  const { plan } = await rig.intend(feed("a.txt", ["45.7.0.0/16", BAD]));
  expect(plan.notes).toContain("Skipped 1 entry: 45.7.0.0/16 covers our own login.");
  rig.answers["sessionmanager -list"] = (session) => session.print(["Error: Unknown command."]);
  await expect(rig.intend(block("45.7.7.7"))).rejects.toThrow("our own login may come from");
});

test("an intruder who is logged in with our account can be blocked", async () => {
  await using rig = await start();
  const row = (...cells) => cells.map((cell) => cell.padEnd(16)).join("");
  const rows = [
    ["User", "IP", "Type"],
    ["----", "--", "----"],
    ["admin", BAD, "SSH"],
    ["admin", "127.0.0.1", "SSH"],
  ];
  rig.answers["sessionmanager -list"] = (session) => session.print(rows.map((cells) => row(...cells)));
  await expect(rig.intend(block("127.0.0.1"))).rejects.toThrow("covers our own login");
  await rig.intend(block(BAD));
  expect(rig.ways(BAD)).toBe(SHUT);
});

test("feeds with like names stay apart, and a removal names the one that still blocks", async () => {
  await using rig = await start();
  const names = ["drop.txt", "Drop.txt", "drop.csv", 'é "$1" {{env:X}}; activate', "p1", "v6"];
  for (const [at, name] of names.entries()) await rig.intend(feed(name, [BAD, `45.0.0.${at}`]));
  for (const [at, name] of names.entries()) {
    expect((await rig.intend(feed(name, [BAD, `45.0.0.${at}`]))).status).toBe("unchanged");
    expect(rig.ways(`45.0.0.${at}`)).toBe(SHUT);
  }
  await rig.intend(block(BAD));
  const { plan } = await rig.intend(unblock(BAD));
  expect(plan.shortfalls).toContain(`${BAD} is still blocked by the feed drop.csv. Take it out of that file.`);
});

test("a large feed has short commands and a short plan, a small difference is small, and a large loss needs a person", async () => {
  await using rig = await start();
  const exported = await rig.exported();
  const { plan } = await rig.intend(feed("big.txt", many(5000)));
  expect(Math.max(...plan.commands.map(({ length }) => length))).toBeLessThan(2048);
  expect(formatPlan(plan).length).toBeLessThan(1500);
  expect((await rig.intend(feed("big.txt", many(5000, 3)))).plan.commands.length).toBeLessThanOrEqual(2);
  expect([...many(1), ...many(1, 5002)].map(rig.ways)).toEqual([OPEN, SHUT]);
  await expect(rig.intend(feed("big.txt", many(2000)))).rejects.toThrow("Remove 3003 of the 5000 entries");
  const agreed = { attended: true };
  await rig.intend(feed("big.txt", many(2000)), agreed);
  await rig.intend({ kind: "block", feed: "big.txt", entries: [], remove: true }, agreed);
  expect(await rig.exported()).toBe(exported);
});

test.each([
  ["45.1.1.1 – 45.1.1.9", "45.1.1.1-45.1.1.9"],
  ["45.1.1.1 to 45.1.1.9", "45.1.1.1-45.1.1.9"],
  ["45.2.0.0;45.2.0.255;24", "45.2.0.0/24"],
  ["45.1.1.1 ; seen with 45.1.1.2", "45.1.1.1"],
  ["45.1.1.1;45.1.1.2;45.1.1.3", undefined],
  ["45.1.0.0 mask 255.255.0.0", undefined],
  ["evil.example", undefined],
])("the line %s is read whole, or reported", (line, entry) => {
  expect(parseFeed(`${line}\n; 47.1.1.1\n46.1.1.1`)).toEqual(
    entry ? { entries: [entry, "46.1.1.1"], unreadable: [] } : { entries: ["46.1.1.1"], unreadable: [1] },
  );
});

test("feeds are read as they are published", () => {
  const lines = [
    "\uFEFF; Spamhaus DROP",
    "ip,score",
    "1.10.16.0/20 ; SBL256894",
    "45.1.2.3\t7 # seen",
    '"45.1.2.3/32",x',
    "45.2.0.0\t45.2.0.255\t24\t9",
    "45.3.0.1 - 45.3.0.9",
    "2001:DB8:0::/48",
    "::ffff:45.4.0.1",
    "45.5.0.0 255.255.0.0",
    "45.6.0.0/2",
  ];
  expect(parseFeed(lines.join("\r\n"))).toEqual({
    entries: ["1.10.16.0/20", "45.1.2.3", "45.2.0.0/24", "45.3.0.1-45.3.0.9", "2001:db8::/48", "45.4.0.1"],
    unreadable: [10, 11],
  });
  expect(() => parseFeed("<html>\n45.1.2.3\n</html>")).toThrow("web page");
  expect(() => parseFeed(Buffer.from("45.1.2.3", "utf16le").toString())).toThrow("UTF-8");
  expect(() => parseFeed("# nothing today\n")).toThrow("no address");
  expect(() => parseFeed("45.1.2.3\nrate\nlimited")).toThrow("most lines");
  expect(() => parseBlockEntries(["45.1.2.3/8"])).toThrow("Write 45.0.0.0/8");
});
