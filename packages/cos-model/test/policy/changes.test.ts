import { describe, expect, test } from "vitest";
import { compareTraffic, managementRisks } from "../../src/policy/index.ts";
import { read, rule, site, times } from "./site.ts";

function texts(before, after, options) {
  const { lines, complete } = compareTraffic(before, after, options);
  expect(complete).toBe(true);
  return lines.flatMap(({ text, aside }) => (aside ? [] : text));
}

const WEB_IN = rule("web_in", "SourceInterface=wan DestinationInterface=dmz DestinationNetwork=web");
const change = (base, edit) => texts(site(base), site(base, edit));

describe("traffic", () => {
  test("a new rule opens one box", () => {
    expect(compareTraffic(site(), site(WEB_IN)).opens).toEqual([
      {
        interface: "wan",
        source: "any",
        destination: "192.0.2.10",
        service: "tcp/443",
        rule: "web_in",
        now: { leavesBy: "dmz" },
        text: "opens internet → web 192.0.2.10 tcp/443 (web_in)",
      },
    ]);
  });

  test.each([
    [
      "set IP4Address web Address=192.0.2.11",
      "opens internet → web 192.0.2.11 tcp/443 (web_in)",
      "closes internet → web 192.0.2.10 tcp/443 (web_in)",
    ],
    ["set ServiceTCPUDP https DestinationPorts=443,8443", "opens internet → web 192.0.2.10 tcp/8443 (web_in)"],
    [
      rule("no", "Index=1 Action=Deny SourceNetwork=198.51.100.0/24"),
      "closes 198.51.100.0/24 → web 192.0.2.10 tcp/443 (no)",
    ],
    ["add Access Interface=wan Network=198.51.100.7", "closes 198.51.100.7 → web 192.0.2.10 tcp/443 (web_in)"],
    [
      "set IPPolicy web_in Schedule=days",
      "may close internet → web 192.0.2.10 tcp/443, unless the schedule days is on (web_in)",
    ],
    [
      rule("all", "DestinationNetwork=web Service=ssh"),
      "opens internet, lan_net, 192.0.2.0/24 → web 192.0.2.10 tcp/22 (all)",
    ],
    [rule("lan", "SourceNetwork=lan_net DestinationNetwork=web"), "opens lan_net → web 192.0.2.10 tcp/443 (lan)"],
    [
      rule("pbr", "ForwardRoutingTable=isp2 SourceInterface=wan DestinationNetwork=web", "RoutingRule"),
      expect.stringMatching(/^redirects internet → web .* depending on the routing table isp2/),
      "may close internet → web 192.0.2.10 tcp/443, depending on the routing table isp2, which is missing or disabled (web_in)",
    ],
    ["set IPPolicy web_in Name=renamed"],
    [rule("last", "Action=Deny Service=all_services")],
  ])("%s", (edit, ...expected) => expect(change(WEB_IN, edit)).toEqual(expected));

  test("what was unknown is mentioned only when its cause changes", () => {
    const base = [
      "add FQDNAddress x Address=a.example",
      rule("r", "SourceInterface=lan DestinationInterface=dmz DestinationNetwork=x"),
    ];
    expect(change(base, rule("s", "Service=ssh DestinationNetwork=web"))).toEqual([
      "opens internet, lan_net, 192.0.2.0/24 → web 192.0.2.10 tcp/22 (s)",
    ]);
    expect(change(base, "set FQDNAddress x Address=b.example")).toEqual(
      ["open", "close"].map((way) =>
        expect.stringMatching(`^may ${way} lan_net → 192.0.2.0/24 tcp/443, depending on what x`),
      ),
    );
  });

  test("what closes on two interfaces of three is not said of any", () => {
    const { closes } = compareTraffic(
      site(rule("r", "DestinationNetwork=198.51.100.9 SourceAddressTranslation=None")),
      site(
        "set Ethernet dmz -disable",
        rule("r", "SourceInterface=wan DestinationNetwork=198.51.100.9 SourceAddressTranslation=None"),
      ),
    );
    expect(closes.map((change) => change.interface).sort()).toEqual(["dmz", "lan"]);
  });

  test("a script without interfaces is judged by its rules", () => {
    const base = "add ServiceTCPUDP https DestinationPorts=443";
    expect(texts(read(base), read(base, rule("r", "SourceNetwork=10.0.0.0/8")))).toEqual([
      "opens 10.0.0.0/8 → any tcp/443 (r)",
    ]);
  });

  test("the work follows the change, and not the size of the configuration", () => {
    const rules = times(3000, (at) =>
      rule(`r${at}`, `SourceInterface=lan DestinationNetwork=10.0.${at >> 8}.${at & 255}`),
    );
    const objects = times(1000, (at) => `add IP4Address n${at} Address=10.9.0.${at % 256}`);
    const after = site(rules, objects, "delete IPPolicy r1500");
    expect(texts(site(rules), after, { budget: 2000 })).toEqual(["closes lan_net → 10.0.5.220 tcp/443 (r1500)"]);
  });

  test("a Goto that is told by its rules has an example for each rule that it leads to", () => {
    const set = ["add IPRuleSet s\ncc IPRuleSet s", WEB_IN, rule("shell", "Service=ssh DestinationNetwork=web"), "cc"];
    const goto = rule("go", "RuleSet=s Service=all_services", "GotoRule");
    const { opens } = compareTraffic(site(set), site(set, goto), { listingBudget: 0 });
    expect(opens.map((change) => change.rule)).toEqual(["web_in", "shell"]);
  });

  test("past the budget it says so", () => {
    expect(compareTraffic(site(), site(WEB_IN), { budget: 0 })).toMatchObject({
      opens: [],
      closes: [],
      unknown: [],
      complete: false,
    });
  });
});

describe("risks to management", () => {
  const BASE = [
    "add LocalUserDatabase AdminUsers\ncc LocalUserDatabase AdminUsers\nadd User admin Password=first\nadd User other Password=x\ncc",
    "add IP4Group admins Members=192.168.1.7,198.51.100.7",
    "add RemoteMgmtSSH ssh Interface=any Network=admins LocalUserDatabase=AdminUsers",
  ];
  const risks = (edit) => managementRisks(site(BASE), site(BASE, edit), { username: "admin" });

  test.each([
    ["delete RemoteMgmtSSH ssh", "RemoteMgmtSSH ssh is removed."],
    ["set RemoteMgmtSSH ssh Port=2222", "RemoteMgmtSSH ssh gets another Port."],
    ["set IP4Group admins Members=192.168.1.7", "SSH management may no longer take 198.51.100.7 on wan."],
    [
      "cc LocalUserDatabase AdminUsers\nset User admin Password=second",
      "The account AdminUsers/admin gets another Password.",
    ],
    ["set IP4Address wan_ip Address=203.0.113.3", "The interface wan loses the address 203.0.113.2."],
    ["set Ethernet lan -disable", "The interface lan, which may carry SSH management, is disabled."],
    ["set Ethernet wan DefaultGateway=203.0.113.9", "Replies to SSH from 198.51.100.7 on wan take another route."],
    [
      "add Access Name=no Interface=lan Network=lan_net",
      "SSH from 192.168.1.7 on lan may now be dropped by the Access rule no (1).",
    ],
  ])("%s", (edit, risk) => expect(risks(edit)).toContain(risk));

  test.each([
    rule("no", "Action=Deny Service=ssh"),
    "set IP4Group admins Members=192.168.1.7,198.51.100.0/24",
    "cc LocalUserDatabase AdminUsers\ndelete User other",
    "set Ethernet dmz -disable",
    "set RemoteMgmtSSH ssh Comments=x",
  ])("none in %s", (edit) => expect(risks(edit)).toEqual([]));
});
