import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { DEMO_CONFIGURATION, startSimulator } from "@pi-clavister/cos-simulator";
import { writeSettings } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import {
  applyChanges,
  backUp,
  carryOut,
  formatPlan,
  keyRunFor,
  parseScript,
  planChanges,
  prepare,
  refusalOf,
} from "../src/index.ts";
import { edits, INBOUND, NOTHING, PUBLISH, startDeployRig, THEIRS, yes } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

const RULE = `${INBOUND} DestinationNetwork=dmz_net Service=http`;
const ANY_ANY =
  "add IPPolicy Name=wide SourceInterface=any SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=all-nets Service=all_services";
const SITE = [...DEMO_CONFIGURATION, "add AddressFolder Servers", "add IP4Address Servers/db Address=192.0.2.30"];
const script = (text) => ({ kind: "script", lines: parseScript(text) });

test("a line that is not understood, or that misses its object, is refused by plan and deploy alike", async () => {
  await using rig = await startDeployRig({ configuration: SITE });
  for (const [text, message] of [
    ["delete IPPolicy vendor_test", /9\(Temporary\)\/1\(vendor_test\).*cc IPRuleFolder Temporary/],
    ["delete IPPolicy 9(Temporary)/1(vendor_test)", /cc IPRuleFolder Temporary/],
    ["delete User auditor", /cc LocalUserDatabase AdminUsers/],
    ["delete IP4Address db", /Servers\/db.*cc AddressFolder Servers/],
    ["delete IP4Address OLD_PRINTER", /There is IP4Address old_printer/],
    ["cc IPRuleFolder Temporary\ndelete IPPolicy lan_ping", /Line 2.*at the root/],
    ["cc IPRuleFolder temporary\ndelete IPPolicy x\ncc ..\ndelete IPRuleFolder temporary", /9\(Temporary\)/],
    ["delete IPPolcy lan_ping", /type IPPolicy/],
    ["delete IPPolicy 9", /has the type IPRuleFolder/],
    ["delete IPPolicy 1(lan_ping)", /There is IPPolicy 2\(lan_ping\)/],
    ["delete IPPolicy Name=lan_ping", /takes no property/],
    ...["3(block-ssh)", "'block_ssh'", "block_ssh;", "3(block_ssh", "#3", "9/1", "a,b", "old_*"].map((name) => [
      `delete IPPolicy ${name}`,
      /There is no IPPolicy/,
    ]),
    ["delete IP4Address 192.168.1.40", /There is no IP4Address/],
    ["cc RoutingTable main\ndelete Route 4(branch_vpn)", /not its name/],
    [`add IPPolicy Name=a ${RULE} disable`, /stands alone/],
    [`add IPPolicy Deny Name=a ${RULE}`, /two names/],
    ["delete IPRuleSet main", /only be entered/],
    [`add IPPolicy Name=a ${RULE} -disabled`, /Line 1: add does not have the option -disabled/],
    [`add IPPolicy Name=a ${RULE} -disable=no`, /takes no value/],
    [`add IPPolicy Name=a Action=Deny ${RULE} action=Allow`, /Action is given twice/],
    ["set IPPolicy lan_ping Schedul=<empty>", /no Schedul to unset/],
    ["set IP4Address www Index=1", /leave out Index/],
    ["cc IPRuleSet main\nadd IP4Address a Address=10.0.0.1", /Line 2: IPRuleSet main holds only rules/],
    ["cc RoutingTable main\ndelete Route 1\ndelete Route 2", /Line 3.*bottom up/],
    ["delete IP4Address web_server", /break references/],
    ["set PSK branch_psk PSKAscii={{env:UNSET}}", /UNSET is not set/],
  ]) {
    const deployed = await failureOf(rig.deploy(text));
    const planned = await planChanges(rig.firewall, parseScript(text)).then(
      ({ plan }) => refusalOf(plan),
      (error) => error,
    );
    expect([text, deployed.outcome, deployed.message, planned.message]).toEqual([
      text,
      "not sent",
      expect.stringMatching(message),
      deployed.message,
    ]);
  }
  expect(edits(rig)).toEqual([]);
  expect((await rig.deploy("delete IPPolicy nowhere")).status).toBe("unchanged");
  await rig.deploy(`add IPPolicy Name=a ${RULE} -Disable`);
  expect(rig.committed()).toMatch(/Name="a".*disabled="1"/);
});

test.each(["$7q$Vt9abcdefghijklmnopqrstuv", "xxxxxxxx", "hidden"])("the typed key %s is written", async (key) => {
  await using rig = await startDeployRig();
  const text = `set PSK branch_psk PSKAscii="${key}"\nadd PSK other Type=ASCII PSKAscii="${key}"`;
  expect([(await rig.deploy(text)).status, (await rig.deploy(text)).status]).toEqual(["committed", "unchanged"]);
  expect(rig.committed().split(`PSKAscii="${key}"`)).toHaveLength(3);
});

test("a plan is carried out once, and only on the base that it was made from", async () => {
  await using rig = await startDeployRig();
  const [first, second] = [await prepare(rig.firewall, script(PUBLISH)), await prepare(rig.firewall, script(THEIRS))];
  expect(edits(rig)).toEqual([]);
  expect((await carryOut(first.plan)).status).toBe("committed");
  expect((await failureOf(carryOut(first.plan))).reason).toContain("carried out already");
  expect((await failureOf(carryOut(second.plan))).code).toBe("changes-moved");
});

describe.each(["until-commit", "until-activate"])("with a pending list %s", (pendingList) => {
  const start = () => startDeployRig({ quirks: { pendingList }, settings: { commandTimeoutMs: 500 } });
  const senders = {
    deploy: (rig) => rig.deploy(PUBLISH),
    apply: (rig) => {
      rig.simulator.console(PUBLISH.split("\n"));
      return applyChanges(rig.firewall, { confirm: yes });
    },
  };

  test("a stall in the read-back commits nothing of a colleague's", async () => {
    await using rig = await start();
    rig.onceAt("show -errors", () => rig.simulator.console([ANY_ANY, "activate"]));
    await failureOf(rig.deploy(PUBLISH));
    expect(rig.lines().filter((line) => /^(activate|commit)$/.test(line))).toEqual([]);
  });

  test("a colleague's open activation is not carried along", async () => {
    await using rig = await start();
    rig.simulator.console([ANY_ANY, "activate"]);
    for (const send of Object.values(senders)) expect((await failureOf(send(rig))).code).toBe("already-pending");
    expect(rig.lines()).not.toContain("activate");
  });

  describe.each(Object.keys(senders))("%s", (sender) => {
    test.each([ANY_ANY, "set IP4Address mail Address=0.0.0.0/0", "set ServiceTCPUDP smtp DestinationPorts=1-65535"])(
      "does not commit %s, which came with the activate",
      async (edit) => {
        await using rig = await start();
        const before = rig.committed();
        rig.onceAt("activate", (session) => {
          rig.simulator.console([edit]);
          session.execute("activate");
        });
        expect([(await failureOf(senders[sender](rig))).code, rig.committed()]).toEqual(["not-committed", before]);
      },
    );
  });
});

test("where no source shows pending edits, apply finds the difference in the result", async () => {
  await using rig = await startDeployRig({ quirks: { scriptHolds: "committed" } });
  rig.simulator.console([1, 2, 3, 4, 5].map((at) => `add IP4Address h${at} Address=10.0.0.${at}`));
  rig.onceAt("activate", (session) => {
    rig.simulator.console(["set IP4Address h4 Address=0.0.0.0/0"]);
    session.execute("activate");
  });
  expect((await failureOf(applyChanges(rig.firewall, { confirm: yes }))).message).toMatch(
    /^outcome unknown.*Committed, but.*10\.0\.0\.4 → 0\.0\.0\.0\/0/s,
  );
});

test("apply does not start without its backup", async () => {
  await using rig = await startDeployRig();
  writeFileSync(join(rig.directory, "clavister-backups"), "");
  rig.simulator.console([THEIRS]);
  expect([(await failureOf(applyChanges(rig.firewall, { confirm: yes }))).code, edits(rig)]).toEqual([
    "save-failed",
    [],
  ]);
});

test("checks run when nothing changes, and match whole words", async () => {
  await using rig = await startDeployRig({ configuration: ["add IP4Address a Address=10.0.0.10,10.0.0.0/8"] });
  const outcome = (text, send) =>
    send({ checks: [{ command: "show IP4Address a", text }] }).then(
      () => "holds",
      ({ code }) => code,
    );
  for (const send of [
    (more) => rig.deploy("delete IPPolicy gone", more),
    (more) => applyChanges(rig.firewall, { confirm: yes, ...more }),
  ]) {
    for (const text of ["WRONG", "10.0.0.1", "0.0.10", "10.0.0.0", "ddress"])
      expect([text, await outcome(text, send)]).toEqual([text, "check-failed"]);
    for (const text of ["10.0.0.10", "10.0.0.0/8", "Address", "Address: 10.0.0.10"])
      expect([text, await outcome(text, send)]).toEqual([text, "holds"]);
  }
});

describe("a slow edit", () => {
  const SLOW = `${THEIRS} -force`;

  test("is waited for after a cancel, and then rejected", async () => {
    await using rig = await startDeployRig();
    const stop = new AbortController();
    rig.onceAt(SLOW, (session) => {
      stop.abort();
      setTimeout(() => session.execute(SLOW), 300);
    });
    const error = await failureOf(rig.deploy(`${THEIRS}\n${PUBLISH}`, { signal: stop.signal }));
    expect([error.outcome, error.code, rig.lines().includes("reject IP4Address theirs"), rig.pending()]).toEqual([
      "not sent",
      "cancelled",
      true,
      NOTHING,
    ]);
  });

  test("that never answers is reported as unknown, and the next run knows it", async () => {
    await using rig = await startDeployRig({ settings: { commandTimeoutMs: 500 } });
    rig.onceAt(SLOW, () => {});
    const { message } = await failureOf(rig.deploy(THEIRS));
    expect([message, message.includes("Nothing of ours")]).toEqual([
      expect.stringMatching(/^outcome unknown.*may still take effect/s),
      false,
    ]);
    rig.simulator.console([SLOW]);
    expect((await rig.deploy(THEIRS, { confirmLeftovers: yes })).status).toBe("committed");
  });
});

test("a clean-up of 3,000 objects ends, in a few round trips", async () => {
  await using rig = await startDeployRig();
  const lines = Array.from(
    { length: 1500 },
    (_, at) =>
      `add IP4Address h${at} Address=10.9.${at >> 8}.${at % 256}\nadd IPPolicy Name=r${at} ${INBOUND} DestinationNetwork=h${at} Service=http`,
  );
  await failureOf(rig.deploy(`${lines.join("\n")}\nadd IPPolicy Name=last ${RULE} Bogus=1`));
  expect([rig.pending(), rig.lines().length < 150]).toEqual([NOTHING, true]);
});

test("a new device at an old address gets the old one's backup only as its replacement", async () => {
  await using old = await startDeployRig();
  const { backup } = await old.deploy("set PSK branch_psk PSKAscii=Customer-One-1").then(() => old.deploy(THEIRS));
  await old.simulator.close();
  await using next = await startSimulator({ port: old.simulator.port, clock: old.clock });
  writeSettings(old.firewall.settingsPath, {
    port: old.relay.port,
    fingerprints: next.fingerprints,
    admin: next.admin,
  });
  await old.firewall.reload();
  for (const to of [undefined, basename(backup), join(backup, "config.bak")])
    expect((await failureOf(old.rollBack({ to }))).reason).toContain("--replacement-hardware");
  expect(next.committedXml).not.toContain("Customer-One");
  await old.rollBack({ to: basename(backup), replacementHardware: true });
  expect(next.committedXml).toContain("Customer-One");
});

test("an older backup is restored with the login that is in use", async () => {
  await using rig = await startDeployRig();
  const { path } = await backUp(rig.firewall);
  rig.simulator.commitAlone([THEIRS, "cc LocalUserDatabase AdminUsers", "set User admin Password=Rotated-Pass-77"]);
  rig.env.FIREWALL_PASSWORD = "Rotated-Pass-77";
  const { status, plan } = await rig.rollBack({ to: basename(path) });
  expect([status, formatPlan(plan)]).toEqual(["committed", expect.stringContaining("login of admin is kept")]);
  expect(["Rotated-Pass-77", "theirs"].map((text) => rig.committed().includes(text))).toEqual([true, false]);
});

test("a plan says that its undo will be incomplete", async () => {
  const spare = "add PSK spare Type=ASCII PSKAscii=Spare-Key-1";
  await using rig = await startDeployRig({ configuration: [spare], quirks: { backupSecrets: "masked" } });
  for (const text of ["delete PSK spare", "set PSK spare PSKAscii=Other-Key-2"])
    expect(formatPlan((await planChanges(rig.firewall, parseScript(text))).plan)).toContain(
      "A rollback will be incomplete: PSK spare: PSKAscii is masked",
    );
  await rig.deploy(`delete PSK spare\n${THEIRS}`);
  expect((await failureOf(rig.rollBack())).reason).toMatch(/only a part.*terminal/);
});

test("where secrets are masked, neither a restore nor a shared key is claimed unseen", async () => {
  await using rig = await startDeployRig({ quirks: { backupSecrets: "masked" } });
  const add = "add PSK site Type=ASCII PSKAscii={{random:site}}";
  await rig.deploy(add);
  const withKey = rig.committed();
  expect((await rig.deploy(add)).status).toBe("unchanged");
  expect((await failureOf(rig.deploy("set PSK site PSKAscii=********"))).reason).toContain("how the firewall masks");
  const { backup } = await rig.deploy("set PSK site PSKAscii=Typed-Key-99");
  expect((await failureOf(rig.rollBack({ to: basename(backup) }))).message).toContain("PSK site: PSKAscii is masked");
  expect([(await rig.deploy(add)).status, rig.committed()]).toEqual(["committed", withKey]);
});

test("once a rotation is rolled back, the far end gets the key that the firewall has", async () => {
  await using rig = await startDeployRig();
  const add = "add PSK site Type=ASCII PSKAscii={{random:site}}";
  await rig.deploy(add);
  const before = rig.committed();
  await rig.deploy(add, {
    keyRun: await keyRunFor([{ name: "default", firewall: rig.firewall }], { rotate: ["site"] }),
  });
  expect(rig.committed()).not.toBe(before);
  await rig.rollBack();
  expect([(await rig.deploy(add.replace("add", "set"))).status, rig.committed()]).toEqual(["unchanged", before]);
});

test("each further rollback needs a person", async () => {
  await using rig = await startDeployRig();
  const states = [rig.committed()];
  for (const last of [11, 12, 13]) {
    await rig.deploy(`set IP4Address web_server Address=192.0.2.${last}`);
    states.push(rig.committed());
  }
  expect([(await rig.rollBack()).status, (await rig.rollBack()).status, rig.committed()]).toEqual([
    "committed",
    "unchanged",
    states[2],
  ]);
  for (const state of [states[1], states[0]]) {
    const { plan } = await rig.rollBack({ attended: true });
    expect([formatPlan(plan), rig.committed()]).toEqual([expect.stringContaining("one step further back"), state]);
  }
  expect((await rig.rollBack({ attended: true })).status).toBe("unchanged");
});
