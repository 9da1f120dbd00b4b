import { isKnownRead } from "@pi-clavister/cos-cli-framing";
import { largeConfiguration, QUIRKS } from "@pi-clavister/cos-simulator";
import { beforeAll, describe, expect, test } from "vitest";
import { examine, formatChecks } from "../src/index.ts";
import { helpQuestions } from "../src/operate/doctor/names.ts";
import { layoutOf, shapeOf } from "../src/operate/doctor/shape.ts";
import { startRig } from "./rig.ts";

const print =
  (...lines) =>
  (session) =>
    session.print(lines);

async function survey({ pending = [], runs = 1, ...options } = {}) {
  await using rig = await startRig(options);
  rig.simulator.console(pending);
  const before = rig.simulator.console(["show -changes", "script"]);
  let checks;
  for (let run = 0; run < runs; run++) checks = await examine(rig.firewall, { survey: "usual" });
  expect(rig.simulator.console(["show -changes", "script"])).toBe(before);
  return {
    found: Object.fromEntries(checks.map(({ name, shareable }) => [name, shareable])),
    failed: checks.filter(({ status }) => status === "failed").map(({ name }) => name),
    report: formatChecks(checks, "1.0.0").split("\nReport, safe to paste")[1],
    lines: rig.lines(),
  };
}

const PENDING = ["add IP4Address new_host Address=192.0.2.77", "cc IPRuleSet main", "delete IPPolicy lan_ping"];

/** The lines that must tell all values of a switch apart. Each device differs in several that share no line. */
const TOLD_BY = {
  timeoutSetting: ["Validation timeout"],
  letterCase: ["Letter case"],
  secrets: ["Secrets in show"],
  backupSecrets: ["Secrets in config.bak"],
  backupHolds: ["Pending edits in config.bak"],
  indexesShift: ["Number of a deleted rule"],
  rules: ["Rules of main"],
  channels: ["Second channel"],
  encoding: ["Encoding"],
  questionMark: ["Question mark"],
  factoryName: ["Factory name"],
  errors: ["Error wording"],
  pager: ["Pager outside help"],
  pagerMarker: ["Pager"],
  pageHeight: ["Pager"],
  promptPadding: ["Prompt spacing"],
  colours: ["Controls in a short reply"],
  echo: ["Echo", "Controls in a long line"],
  pagerErase: ["Controls in paged help"],
  asyncOutput: ["Late output"],
};
const GROUPS = [
  "timeoutSetting letterCase secrets backupSecrets backupHolds indexesShift rules channels encoding questionMark factoryName errors pager pagerMarker promptPadding",
  "echo",
  "pagerErase asyncOutput",
  "colours pageHeight",
].map((names) => names.split(" "));

describe("the switches that reading can settle", () => {
  const devices = new Map();
  let plain;
  beforeAll(async () => {
    const others = GROUPS.flatMap((names) =>
      Array.from({ length: Math.max(...names.map((name) => QUIRKS[name].length)) - 1 }, (_, index) =>
        Object.fromEntries(
          names.flatMap((name) => QUIRKS[name].slice(index + 1, index + 2).map((value) => [name, value])),
        ),
      ),
    );
    await Promise.all(
      [{}, ...others].map(async (quirks) => devices.set(quirks, await survey({ quirks, pending: PENDING }))),
    );
    plain = [...devices].find(([quirks]) => Object.keys(quirks).length === 0)[1];
  }, 60_000);

  test.each(Object.keys(TOLD_BY))("%s", (name) => {
    const results = [plain, ...[...devices].flatMap(([quirks, result]) => (name in quirks ? result : []))];
    const answers = results.map(({ found }) => TOLD_BY[name].map((line) => found[line]).join());
    expect(answers.join()).not.toMatch(/(?:^|,)unknown/);
    expect(new Set(answers).size, answers.join("\n")).toBe(QUIRKS[name].length);
  });

  test("each answer is the right way round", () => {
    expect(plain.found).toMatchObject({
      "Validation timeout": "shown",
      "Letter case": "ignored in commands, ignored in types",
      "Secrets in show": "not masked in PSK.PSKAscii",
      "Secrets in config.bak": "not masked in PSK.PSKAscii, not masked in User.Password",
      "Pending edits in config.bak": "left out",
      "Number of a deleted rule": "given up at once",
      "Rules of main": "saved at the root",
      "Second channel": "SCP works beside the shell",
      Encoding: "utf-8",
      "Question mark": "an ordinary character",
      "Factory name": "changed",
      "Pager outside help": expect.stringMatching(/^none/),
      "Late output": expect.stringMatching(/^ping ends with the prompt/),
      "Layout of time": "understood\n| System time is <yyyy-mm-dd> <hh:mm:ss> (UTC+<n>:<n>)",
      ...Object.fromEntries(
        ["about", "stats", "ha", "license", "ipsecstats"].map((command) => [
          `Layout of ${command}`,
          expect.stringMatching(/^understood/),
        ]),
      ),
      "Help on ScheduleProfile": "confirms Sun Mon Tue Wed Thu Fri Sat StartDate EndDate",
      "Options of reject": "-recursive -all",
    });
  });

  test("on every device it only reads, in few round trips, and a refusal is a finding", () => {
    for (const { lines, failed, found } of devices.values()) {
      expect(lines.filter((line) => !isKnownRead(line) && !/^(cc |scp -f config\.bak$)/.test(line))).toEqual([]);
      expect(failed).toEqual([]);
      expect(found["Layout of updatecenter -status"]).toBe("refused");
      expect(found["Only a change could settle"]).toContain("early commit");
    }
    expect(plain.lines.length).toBeLessThanOrEqual(55);
  });
});

describe.concurrent("other firewalls", () => {
  test("help that differs from the schema is reported, and a layout that we cannot read is shown", async () => {
    const answers = {
      "help ScheduleProfile": print(
        "Properties:",
        "  Name       The name",
        "  Mon        Sat is the same",
        "  StartTime  When",
        "  Zebulon    ?",
      ),
      "help IPPolicy": print("No help is available"),
      "help -category=TYPES IPPolicy": print("Error: Unknown option"),
      "help RemoteMgmtSSH": print("Usage: a command of that name"),
      "help IPsecTunnel": print("Error: Unknown help topic"),
      time: print("Time: 8/1/2026 12:45"),
    };
    const { found } = await survey({ answers, configuration: ['add ScheduleProfile s EndDate="2031-05-06 07:08:09"'] });
    expect(found).toMatchObject({
      "Help on ScheduleProfile":
        "confirms Mon; lacks Sun Tue Wed Thu Fri Sat StartDate EndDate; also lists StartTime 1 not shown",
      "Help on IPPolicy": "NOT understood\n| No help is available",
      "Help on IPsecTunnel": expect.stringMatching(/^confirms .*LocalNetwork/),
      "Help on RemoteMgmtSSH": expect.stringMatching(/^confirms .*Port/),
      "Layout of time": "NOT understood\n| Time: <n>/<n>/<n> <n>:<n>",
      "Dates in config.bak": "<yyyy-mm-dd> <hh:mm:ss>",
      "Pending edits in config.bak": expect.stringMatching(/^unknown/),
    });
  });

  test("a long table is not read whole, and one that never ends is given up", async () => {
    const answers = {
      stats: print("Connections : 90000 out of 256000"),
      "connections -show -num=3": print("Error: Unknown option"),
      "blacklist -show": `Host  Service\r\n----  -------\r\n${"192.0.2.9  any\r\n".repeat(20_000)}`,
    };
    const configuration = largeConfiguration({ rules: 250, addresses: 10 });
    const { found, lines, failed } = await survey({ answers, configuration, settings: { commandTimeoutMs: 2500 } });
    expect(lines).not.toContain("rules -verbose");
    expect(lines).not.toContain("connections -show");
    expect(found["Layout of rules -verbose"]).toMatch(/^not read/);
    expect(found["Layout of blacklist -show"]).toBe(
      "unknown (timeout)\n| Host  Service\n| ----  -------\n| <ip>  any\n(more lines)",
    );
    expect(failed).toEqual([]);
  });

  test("it stops asking a firewall that keeps hanging up", async () => {
    const answers = Object.fromEntries(["stats", "ha", "license"].map((line) => [line, (session) => session.close()]));
    const { found, lines } = await survey({ answers });
    expect(lines.at(-1)).toBe("license");
    expect(found["Not asked"]).toMatch(/^\d+ more questions, after 3 reads/);
  });

  test("a wording that was learnt is still not a known one", async () => {
    const { found } = await survey({ quirks: { errors: "unknown-wording" }, runs: 2 });
    expect(found["Error wording"]).toMatch(/^not a known one/);
  });

  test("no name, address, key or serial number is shared, wherever it stands", async () => {
    const data = [
      "Zanzibar  Quokka_net  Gateway  Größenwahn  防火墙",
      "--------  ----------  -------  ----------  ---",
      "Registration key: 4417-9023-7781-6654",
      "Serial: QX7731905  MAC: 00-1b-7e-a4-77-31 00:1b:7e:a4:77:31  Company: Wombat Holdings AB",
      "login by carol@numbat.example from 198.51.100.77, 2001:db8:77::31 [fe80::7731%lan]:7731 key=Glacier-Lynx-9035",
      "Zanzibar: -quokka ZanzibarServer main-office.net",
    ];
    const ordinary = await survey();
    const answers = Object.fromEntries(
      ordinary.lines.filter((line) => !/^(cc|scp) |^help \?/.test(line)).map((line) => [line, print(...data)]),
    );
    answers["show NoSuchType"] = print("Error: carol at Zanzibar asked for NoSuchType");
    answers.about = print("Firewall 10.77.31.77 of Wombat", ...data);
    const site = {
      name: "zanzibar-fw",
      admin: { username: "dingo", password: "Tundra-Heron-4821" },
      clientAddress: "198.51.100.77",
      configuration: [
        'add IP4Address Quokka_net Address=10.77.31.0/24 Comments="Wombat i Umeå"',
        "add IP4Address Gateway Address=10.77.31.1",
        "add IPPolicy Name=Numbat Index=1 SourceInterface=lan SourceNetwork=Gateway DestinationInterface=wan DestinationNetwork=Quokka_net Service=ssh",
      ],
      pending: ["add IP4Address Bilby Address=Kowari -force"],
    };
    for (const { report } of await Promise.all([survey(site), survey({ ...site, answers })])) {
      expect(report).toContain("Options of rules");
      expect(report).not.toMatch(
        /zanzibar|quokka|wombat|numbat|bilby|kowari|dingo|carol|holdings|größ|umeå|防|office|glacier|tundra|4417|7731|77\.31|1b.7e|db8|fe80|198\.51|branch|AdminUsers|\|.*\bGateway\b/i,
      );
    }
  });
});

test("a shape keeps common words and punctuation, and nothing else", () => {
  const shape = (text) => shapeOf(text, new Set(["Peer"]));
  expect(shape("RecvIf Hits: 12, 1.5% (peer) Peer")).toBe("RecvIf Hits: <n>, <n.n>% (peer) <x>");
  expect(shape("if9:192.0.2.1:80 2001:db8::1/64 at 08:30:00: up.")).toBe("<x>:<ip>:<n> <ipv6>/<n> at <hh:mm:ss>: up.");
  expect(shape("main_server main.net up\x1b[2J\u202e")).toBe("<x> <x> <x>[<x>");
  expect(
    layoutOf(Array.from({ length: 90 }, (_, n) => "up ".repeat(n + 1)).join("\n"), new Set()).split("\n"),
  ).toHaveLength(31);
});

test("a thorough survey asks about every type that has unconfirmed names", () => {
  const names = helpQuestions("thorough").map(([name]) => name);
  expect(names).toEqual(expect.arrayContaining(["Help on VLAN", "Help on ScheduleProfile", "Options of logsnoop"]));
  expect(names).not.toContain("Help on IPRuleFolder");
});
