import { propertyOptions, SITES, sampled } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { parseFlowSet } from "../src/index.ts";
import { edits } from "./deploy-rig.ts";
import { startIntentRig } from "./intent-rig.ts";
import { failureOf } from "./rig.ts";

const ask = (text, more) => {
  const [kind, ...flow] = text.split(" ");
  return { kind, flow: parseFlowSet(flow.join(" ")), ...more };
};
const packet = (inInterface, source, destination, service) => {
  const [protocol, port] = service.split("/");
  return { inInterface, source, destination, protocol, port };
};
const startSite = (name, ...lines) => startIntentRig({ configuration: [...SITES[name].configuration, ...lines] });
const inMain = (...lines) => ["cc IPRuleSet main", ...lines, "cc"];
const rulesOf = ({ plan }) => plan.commands.filter((line) => /^add IP(Policy|Rule) /.test(line));

describe("random requests, judged by the simulator's packets", () => {
  const SERVICES = ["tcp/22", "tcp/25", "tcp/80", "tcp/443", "tcp/2222", "udp/53", "udp/5060", "icmp"];
  const network = (address) => address.replace(/\d+$/, "0/24");
  const isIn = (items, address) => items.some((item) => item === address || item === network(address));

  test.each(sampled(Object.keys(SITES)))("on the site %s", { timeout: 120_000 }, async (name) => {
    await using rig = await startSite(name);
    const flows = SITES[name].flows.filter(({ source }) => !source.includes(":"));
    const senders = [...new Map(flows.map((flow) => [`${flow.inInterface} ${flow.source}`, flow])).values()];
    const targets = [...new Set(flows.flatMap(({ source, destination }) => [source, destination]))];
    const packets = senders.flatMap(({ inInterface, source }) =>
      targets.flatMap((target) => SERVICES.map((service) => [inInterface, source, target, service])),
    );
    const fates = () =>
      packets.map((each) => (({ verdict, from, to }) => ({ verdict, from, to }))(rig.ping(packet(...each))));
    const [before, exported] = [fates(), await rig.exported()];
    // A leased address is in no file, so nobody can ask for it by its number.
    const places = (addresses) =>
      fc.uniqueArray(
        fc.constantFrom(
          ...addresses.filter((each) => !each.startsWith("198.18.")).flatMap((each) => [each, each, network(each)]),
        ),
        { minLength: 1, maxLength: 2 },
      );
    const requests = fc.tuple(
      fc.constantFrom("allow", "deny"),
      fc.oneof(
        places(senders.map(({ source }) => source)),
        fc.constantFrom(...senders.map(({ inInterface }) => [`interface:${inInterface}`])),
      ),
      places(targets),
      fc.oneof(fc.subarray(SERVICES, { minLength: 1 }), fc.constant(["any"])),
    );
    let version = 0;
    for (const [kind, sources, destinations, services] of await fc.sample(requests, propertyOptions(2, 10))) {
      const text = `${kind} ${sources} ${destinations} ${services}`;
      const result = await rig.intend(ask(text)).catch((error) => error);
      if (result instanceof Error) {
        expect(result.message, text).toMatch(/^not sent \(plan-refused\).*\d+\.\d+\.\d+\.\d+/);
        expect([text, kind, await rig.exported()]).toEqual([text, "allow", exported]);
        continue;
      }
      for (const [at, now] of fates().entries()) {
        const [inInterface, source, destination, service] = packets[at];
        const was = before[at];
        const isFrom = isIn(sources, source) || sources.includes(`interface:${inInterface}`);
        const isFor = (address, own) =>
          isFrom && isIn(destinations, address) && (services[0] === "any" || services.includes(own));
        const [end = destination, port] = was.to?.split(":") ?? [];
        const isAsked =
          isFor(destination, service) ||
          (kind === "deny" && isFor(end, port ? service.replace(/\d+$/, port) : service));
        const label = `${text}: ${packets[at]}`;
        // The firewall's own address in an allowed network is left out, unless a rule needs `any` interface.
        const isLeftOut = result.plan.notes.some(
          (note) => note.includes("only if you name") && note.split(/[ ,]+/).includes(destination),
        );
        if (isAsked && isLeftOut) {
          if (!rulesOf(result).join().includes("DestinationInterface=any")) expect(now, label).toEqual(was);
        } else if (!isAsked || was.verdict === kind) expect(now, label).toEqual(was);
        else if (now.verdict !== kind) {
          // A forged source is never let in, and the firewall answers some packets ahead of its rules.
          const { rule, line } = rig.ping(packet(...packets[at]));
          if (kind === "deny") expect(result.plan.shortfalls.join(), label).toContain("ahead of the rules");
          else expect(rig.simulator.console([line]), `${label} ${rule}`).toContain("Default_Access_Rule");
        }
      }
      expect((await rig.intend(ask(text))).status, text).toBe("unchanged");
      if (result.status === "unchanged") continue;
      await rig.revert(version + 1);
      version += 2;
      expect(await rig.exported(), text).toBe(exported);
    }
    expect(version).toBeGreaterThan(0);
  });
});

describe("allow", () => {
  test("reuses objects, and stands beside its kin", async () => {
    await using rig = await startSite("static");
    const result = await rig.intend(ask("allow 192.168.1.0/24 172.16.0.10 tcp/25"), { message: "CHG-12" });
    expect(result.plan.commands.filter((line) => line.startsWith("add"))).toEqual([
      expect.stringMatching(
        / Name=lan_net_to_web_server .*=lan_net .*=web_server Service=smtp .*Comments=CHG-12 Index=6/,
      ),
    ]);
  });

  test("names the rule that allows it already", async () => {
    await using rig = await startSite("static");
    const { status, plan } = await rig.intend(ask("allow 192.168.1.20 web_server https"));
    expect([status, plan.notes, edits(rig)]).toEqual(["unchanged", ["It is allowed already, by lan_to_server."], []]);
  });

  test("overrides a deny without taking the anti-virus off, or lifting a filter by name", async () => {
    await using rig = await startSite("static");
    const result = await rig.intend(ask("allow lan_net internet any"));
    expect(result.plan.notes).toEqual([
      "It overrides no_smtp.",
      expect.stringMatching(/stays in force.*no_games \(if/),
    ]);
    expect(rig.ping(packet("lan", "192.168.1.20", "198.51.100.9", "tcp/25"))).toMatchObject({ from: "203.0.113.2" });
    expect(rig.ping(packet("lan", "192.168.1.20", "198.51.100.9", "tcp/80")).rule).toBe("browse");
  });

  test("keeps a country filter for the internet, and overrides it for a named address", async () => {
    const geo =
      "Action=Deny SourceInterface=wan SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=all-nets";
    const rule = `add IPPolicy Index=1 Name=no_geo ${geo} Service=all_services SourceGeoFilter=home`;
    await using rig = await startSite("portForwards", ...inMain(rule));
    const wide = await rig.intend(ask("allow internet wan_ip icmp"));
    expect(wide.plan.notes.join()).toMatch(/stays in force.*no_geo \(if the source is in a country of home\)/);
    expect(rulesOf(wide).join()).not.toContain("Index=1 ");
    const named = await rig.intend(ask("allow 198.51.100.9 wan_ip icmp"));
    expect([named.plan.notes[0], rulesOf(named).join()]).toEqual([
      expect.stringContaining("It overrides no_geo"),
      expect.stringContaining("Index=1 "),
    ]);
  });

  test("opens a network without the firewall's own address in it", async () => {
    await using rig = await startSite("static");
    const verdictTo = (address) => rig.ping(packet("dmz", "172.16.0.10", address, "tcp/1433")).verdict;
    const result = await rig.intend(ask("allow dmz_net 192.168.1.0/24 tcp/1433"));
    expect(rulesOf(result)).toEqual([expect.stringContaining("DestinationInterface=lan DestinationNetwork=lan_net")]);
    expect(["192.168.1.20", "192.168.1.1"].map(verdictTo)).toEqual(["allow", "deny"]);
    expect((await rig.intend(ask("allow dmz_net lan_net tcp/1433"))).status).toBe("unchanged");
    await rig.intend(ask("allow dmz_net lan_ip tcp/1433"));
    expect(verdictTo("192.168.1.1")).toBe("allow");
  });

  test("keeps the site's own list of bad addresses for the internet", async () => {
    const rule =
      "add IPPolicy Index=1 Name=no_bad Action=Deny SourceInterface=any SourceNetwork=198.51.100.66 DestinationInterface=any DestinationNetwork=all-nets Service=all_services";
    await using rig = await startSite("static", ...inMain(rule));
    const { plan } = await rig.intend(ask("allow internet wan_ip tcp/8080"));
    const verdictFrom = (source) => rig.ping(packet("wan", source, "203.0.113.2", "tcp/8080")).verdict;
    expect(["198.51.100.9", "198.51.100.66"].map(verdictFrom)).toEqual(["allow", "deny"]);
    expect(plan.notes.join()).toMatch(/stays in force.*no_bad/);
  });

  test("from any means all that can get there, and is refused if that is nothing", async () => {
    await using rig = await startSite("siteToSite");
    const { status, plan } = await rig.intend(ask("allow any lan_net tcp/1433"));
    expect([status, plan.notes.at(-1)]).toEqual(["committed", expect.stringContaining("supplier_vpn carries only")]);
    const { message } = await failureOf(rig.intend(ask("allow internet branch_net tcp/1433")));
    expect(message).toContain("carries only");
  });

  test("adds no dead rule beside its exceptions", async () => {
    await using rig = await startSite("static");
    const result = await rig.intend(ask("allow 192.168.1.20 172.16.0.10,198.51.100.80 any"));
    expect([result.status, rulesOf(result).length]).toEqual(["committed", 3]);
  });

  test("keeps NAT for the outside when the firewall and a network are asked for too", async () => {
    await using rig = await startSite("static");
    await rig.intend(ask("allow web_server lan_net,wan_ip,198.51.100.9 tcp/1433"));
    const to = (address) => rig.ping(packet("dmz", "172.16.0.10", address, "tcp/1433"));
    expect(["198.51.100.9", "192.168.1.20", "203.0.113.2"].map(to)).toMatchObject([
      { verdict: "allow", from: "203.0.113.2" },
      { verdict: "allow", from: undefined },
      { verdict: "allow" },
    ]);
  });

  test("writes IP rules, in the site's folder, where the site does", async () => {
    const rule = (n) =>
      `add IPRule Name=r${n} Action=NAT SourceInterface=dmz SourceNetwork=dmz_net DestinationInterface=wan DestinationNetwork=198.51.100.${n} Service=ssh`;
    const folder = [
      "add IPRuleFolder Name=Servers Index=1",
      "cc IPRuleFolder 1",
      ...[1, 2, 3, 4, 5, 6, 7, 8].map(rule),
      "cc",
    ];
    await using rig = await startSite("static", "cc IPRuleSet main", ...folder);
    const { plan } = await rig.intend(ask("allow dmz_net internet udp/123"));
    expect(plan.commands.join("\n")).toMatch(
      /cc IPRuleFolder Servers\nadd IPRule Name=dmz_net_to_internet .*Action=NAT/,
    );
    expect(rig.ping(packet("dmz", "172.16.0.10", "198.51.100.9", "udp/123")).from).toBe("203.0.113.2");
  });

  test("refuses where the source's routes lead out to the internet", async () => {
    await using rig = await startSite("vlans");
    const { message } = await failureOf(rig.intend(ask("allow interface:guest printer ipp")));
    expect([message, edits(rig)]).toEqual([expect.stringContaining("sends 192.168.1.40 out by wan"), []]);
  });

  test("a message stays text", async () => {
    await using rig = await startSite("static");
    const message = 'x" Action=Deny; delete IP4Address lan_net';
    const result = await rig.intend(ask("allow web_server 192.168.1.20 tcp/1433"), { message });
    expect([result.status, rig.committed()]).toEqual(["committed", expect.not.stringContaining("delete")]);
  });
});

describe("allow until a day", () => {
  const until = (day) => ask("allow 192.168.1.70-192.168.1.72 web_server tcp/1433", { until: day });
  const withSimulatorsTime = () =>
    vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2026, 0, 8, 12, 46), shouldAdvanceTime: true });
  afterEach(() => vi.useRealTimers());

  test("is a schedule for every day, and holds already only for that day", async () => {
    withSimulatorsTime();
    await using rig = await startSite("static");
    expect((await rig.intend(until("2026-01-08"))).status).toBe("committed");
    expect(rig.committed()).toMatch(/Name="until_2026_01_08"( \w{3}="0-24"){7} EndDate="2026-01-08 23:59:59"/);
    expect(rig.ping(packet("lan", "192.168.1.71", "172.16.0.10", "tcp/1433")).verdict).toBe("allow");
    expect((await rig.intend(until("2026-01-08"))).status).toBe("unchanged");
    expect((await rig.intend(until("2026-01-20"))).status).toBe("committed");
    expect((await failureOf(rig.intend(until("2026-01-15")))).message).toMatch(/not end on 2026-01-15.*to_web_server/);
    expect((await failureOf(rig.intend(until("2026-01-07")))).message).toContain("is over");
    expect((await failureOf(rig.intend(until("2026-02-30")))).message).toContain("not a date");
  });

  test("refuses what a permanent rule allows, and tells of a part that stays", async () => {
    withSimulatorsTime();
    await using rig = await startSite("static");
    const refused = await failureOf(rig.intend(ask("allow 192.168.1.70 web_server ssh", { until: "2026-01-15" })));
    expect(refused.message).toContain("allowed after that by lan_to_server");
    const { plan } = await rig.intend(ask("allow 192.168.1.70 web_server ssh,tcp/1433", { until: "2026-01-15" }));
    expect(plan.shortfalls).toEqual([expect.stringMatching(/^A part of it does not end.*lan_to_server/)]);
  });

  test("refuses a wrong clock, and asks about one that it cannot read", async () => {
    await using rig = await startSite("static");
    expect((await failureOf(rig.intend(until("2099-01-15")))).message).toContain("clock says 2026-01-08 12:45:42");
    rig.answers.time = "Uhrzeit unbekannt\r\nfw1:/> ";
    expect((await failureOf(rig.intend(until("2099-01-15")))).message).toMatch(/could not be read.*on a terminal/);
    expect(edits(rig)).toEqual([]);
    expect((await rig.intend(until("2099-01-15"), { attended: true })).status).toBe("committed");
  });
});

describe("deny", () => {
  test("closes the forwards to a host too", async () => {
    await using rig = await startSite("portForwards");
    await rig.intend(ask("deny internet web_server any"));
    const verdicts = ["tcp/443", "tcp/2222", "tcp/25"].map(
      (each) => rig.ping(packet("wan", "198.51.100.9", "203.0.113.2", each)).verdict,
    );
    expect(verdicts).toEqual(["deny", "deny", "allow"]);
  });

  test("names management that stays open, with an edit that closes it", async () => {
    await using rig = await startSite("static");
    const intent = ask("deny 192.168.1.20 lan_net any");
    const { status, plan } = await rig.intend(intent);
    const [, edit] = /RemoteMgmtSSH ssh_mgmt is decided ahead.*close it with: (.*)$/.exec(plan.shortfalls[0]);
    const login = (source) => rig.ping(packet("lan", source, "192.168.1.1", "tcp/22")).verdict;
    expect([status, login("192.168.1.20")]).toEqual(["committed", "allow"]);
    await rig.deploy(edit);
    expect([login("192.168.1.20"), login("192.168.1.21")]).toEqual(["deny", "allow"]);
    expect((await rig.intend(intent)).plan.shortfalls).toEqual([expect.stringMatching(/^Both ends are on lan/)]);
  });

  test("does not claim to part two hosts on one link", async () => {
    await using rig = await startSite("static");
    const { plan } = await rig.intend(ask("deny 192.168.1.20 192.168.1.14 ssh"));
    expect(plan.shortfalls).toEqual([expect.stringContaining("without passing the firewall")]);
  });
});
