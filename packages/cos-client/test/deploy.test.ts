import { largeConfiguration } from "@pi-clavister/cos-simulator";
import { sampled } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import {
  applyChanges,
  backUp,
  Fleet,
  formatChanges,
  formatPlan,
  parseFlow,
  parseScript,
  planChanges,
  readChanges,
} from "../src/index.ts";
import { edits, INBOUND, NOTHING, PUBLISH, startDeployRig, THEIRS, yes } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

const manyAddresses = (count) =>
  Array.from(
    { length: count },
    (_, index) => `add IP4Address host${index} Address=10.9.${index >> 8}.${index % 256} Comments="costs $${index}"`,
  ).join("\n");
const DEVICES = [
  {},
  { scriptHolds: "committed" },
  { scriptHolds: "committed", backupHolds: "pending" },
  { indexesShift: "at-commit", rules: "rule-set", pendingList: "until-activate" },
  { errors: "unknown-wording", upload: "refused", channels: "one", secrets: "masked", activateSession: "dropped" },
];

test("a rule that can never match needs a person's yes once, and never holds up an undo", async () => {
  await using rig = await startDeployRig();
  const dead = `add IPPolicy Name=again ${INBOUND} DestinationNetwork=web_server Service=https`;
  expect((await failureOf(rig.deploy(dead))).reason).toContain("can never match");
  expect(edits(rig)).toEqual([]);
  expect((await rig.deploy(dead, { attended: true })).status).toBe("committed");
  expect((await rig.deploy(dead)).plan).toMatchObject({ commands: [], blockers: [] });
  await rig.deploy("delete IPPolicy again");
  expect(await rig.rollBack()).toMatchObject({ status: "committed", plan: { blockers: [] } });
  expect(rig.committed()).toContain('Name="again"');
});

test("the simulator's large configuration needs no yes", async () => {
  await using rig = await startDeployRig();
  const script = largeConfiguration({ rules: 30, addresses: 20 }).join("\n");
  expect((await rig.deploy(script)).status).toBe("committed");
});

test("plan states values, traffic, broken references, shadowed rules and risks, and sends nothing", async () => {
  await using rig = await startDeployRig();
  const script = `${PUBLISH}
add IPPolicy Name=again ${INBOUND} DestinationNetwork=web_server Service=https
delete ServiceTCPUDP ssh
set RemoteMgmtSSH ssh_mgmt Network=lan_net`;
  const text = formatPlan((await planChanges(rig.firewall, parseScript(script))).plan);
  expect(text).toContain("+ IP4Address mail Address=192.0.2.25");
  expect(text).toContain("opens internet → mail 192.0.2.25 tcp/25 (mail_in)");
  expect(text).toMatch(
    /Risk to management access, ours too: SSH .* on wan.*Broken reference: IPPolicy 4\(block_ssh\).*Newly shadowed: IPPolicy 6\(again\)/s,
  );
  expect(edits(rig)).toEqual([]);
});

describe.each(sampled(DEVICES))("on a device with %j", (quirks) => {
  test.each([
    ["a few lines", PUBLISH],
    ["many lines", `${manyAddresses(40)}\nadd PSK far Type=ASCII PSKAscii={{random:far}}\n${PUBLISH}`],
  ])("a script of %s is committed once, although it is deployed twice, and is then undone", async (_, script) => {
    await using rig = await startDeployRig({ quirks });
    const before = rig.committed();
    expect((await rig.deploy(script)).status).toBe("committed");
    const after = rig.committed();
    expect(after).toMatch(/<IPPolicy Name="mail_in".*<IPPolicy Name="lan_https"/s);
    rig.simulator.commands = [];
    expect([(await rig.deploy(script)).status, edits(rig), rig.committed()]).toEqual(["unchanged", [], after]);
    expect([(await rig.rollBack()).status, rig.committed()]).toEqual(["committed", before]);
    expect((await rig.rollBack()).status).toBe("unchanged");
    expect(rig.simulator.console(["script"])).not.toContain(".sgs");
  });

  test.each([3, 40])("a script that fails after %i lines leaves nothing", async (count) => {
    await using rig = await startDeployRig({ quirks });
    const script = `${manyAddresses(count)}\ndelete IPPolicy lan_ping\nset IPPolicy web_in Index=1\n${PUBLISH} NoSuchProperty=1`;
    expect((await failureOf(rig.deploy(script))).message).toContain("Nothing of ours is pending");
    expect(rig.pending()).toBe(NOTHING);
    expect(rig.lines().filter((line) => /^(activate|reject -all)/.test(line))).toEqual([]);
    expect(rig.simulator.console(["script"])).not.toContain(".sgs");
  });
});

test("bulk goes by upload, in a few round trips, and secrets are typed", async () => {
  await using rig = await startDeployRig();
  await rig.run("ha");
  rig.relay.roundTrips = 0;
  let tripsAtActivate;
  rig.answers.activate = (session) => {
    tripsAtActivate = rig.relay.roundTrips;
    session.execute("activate");
  };
  await rig.deploy(`${manyAddresses(1000)}\nadd PSK far Type=ASCII PSKAscii=Typed-Key-42`);
  expect(tripsAtActivate).toBeLessThan(120);
  expect(rig.lines().filter((line) => line.startsWith("add "))).toEqual([expect.stringContaining("Typed-Key-42")]);
  expect(rig.committed()).toContain('Comments="costs $999"');
  expect(await new Fleet(rig.firewall.settingsPath).readLog()).toContainEqual(
    expect.objectContaining({ command: expect.stringContaining("host999"), outcome: "ok" }),
  );
});

test.each([
  [`${PUBLISH}\nactivate`, "bad-input", /Line 4: Only add, set, delete and cc/],
  ["shutdown", "bad-input", /Line 1/],
  ["set IP4Address nope Address=192.0.2.1", "bad-input", /no IP4Address "nope"/],
  ["add IP4Address web_server Address=192.0.2.99", "bad-input", /exists, with another Address/],
  ["delete IP4Address web_server", "config-errors", /web_server/],
  ["set PSK branch_psk PSKAscii=$KEY", "placeholder", /looks like a variable/],
  ["set PSK branch_psk Comments={{random:k}}", "bad-reference", /whole value/],
])("the script %j is refused before anything is sent", async (script, code, message) => {
  await using rig = await startDeployRig();
  expect(await failureOf(rig.deploy(script))).toMatchObject({
    outcome: "not sent",
    code,
    message: expect.stringMatching(message),
  });
  expect(edits(rig)).toEqual([]);
});

describe("beside a colleague", () => {
  const duringStaging = (rig, ...commands) => {
    rig.answers["show -errors"] = (session) => {
      delete rig.answers["show -errors"];
      rig.simulator.console(commands);
      session.execute("show -errors");
    };
  };

  test("it refuses when anything is pending, also if that came while it asked", async () => {
    await using rig = await startDeployRig();
    const confirm = async () => !!rig.simulator.console([THEIRS]);
    for (const options of [{ confirm }, {}]) {
      expect(await failureOf(rig.deploy(PUBLISH, options))).toMatchObject({
        outcome: "not sent",
        code: "already-pending",
      });
    }
    expect(edits(rig)).toEqual([]);
  });

  test("their new object stops it, and stays when ours are rejected", async () => {
    await using rig = await startDeployRig();
    duringStaging(rig, THEIRS);
    expect((await failureOf(rig.deploy(PUBLISH))).code).toBe("plan-mismatch");
    expect(rig.pending()).toMatch(/-\n\+ +IP4Address +theirs$/);
  });

  test("an object of ours that they have edited is named and left", async () => {
    await using rig = await startDeployRig();
    duringStaging(rig, "set IP4Address mail Address=192.0.2.26");
    const error = await failureOf(rig.deploy(PUBLISH));
    expect(error.details.leftPending).toEqual(["IP4Address mail, which no longer holds what we staged"]);
    expect(rig.pending()).toMatch(/-\n\+ +IP4Address +mail$/);
  });

  test("changes shows old and new values, traffic, and what is not ours", async () => {
    await using rig = await startDeployRig();
    await rig.run("set IP4Address web_server Address=192.0.2.11");
    rig.simulator.console([THEIRS]);
    expect(formatChanges(await readChanges(rig.firewall))).toMatch(
      /\* IP4Address web_server\n +Address: 192\.0\.2\.10 → 192\.0\.2\.11\n.*opens internet → web_server 192\.0\.2\.11 tcp\/443 \(web_in\).*closes .*192\.0\.2\.10.*Not ours, by this computer's log: IP4Address theirs\n/s,
    );
    rig.simulator.console(["set IP4Address web_server Address=192.0.2.12"]);
    expect((await readChanges(rig.firewall)).effects.changes.map(({ ours }) => ours)).toEqual([false, false]);
  });

  test("changes leaves out the defaults that show lists, and sees an edit of one", async () => {
    await using rig = await startDeployRig();
    rig.simulator.console([...PUBLISH.split("\n"), "set IPPolicy lan_https SourceAddressTranslation=NAT"]);
    expect(formatChanges(await readChanges(rig.firewall, { actor: "model" }))).toMatch(
      /Service=smtp\n\* IPPolicy 2\(lan_https\)\n +SourceAddressTranslation: None → NAT\n.*opens internet → mail 192.0.2.25/s,
    );
  });

  test("apply notices a second edit to an object that it had shown", async () => {
    await using rig = await startDeployRig();
    await rig.run("set IP4Address web_server Address=192.0.2.11");
    const confirm = async () => !!rig.simulator.console(["set IP4Address web_server Address=192.0.2.12"]);
    expect((await failureOf(applyChanges(rig.firewall, { confirm }))).code).toBe("changes-moved");
  });
});

test("where config.bak holds pending edits, changes takes the old values from a backup, or says that it has none", async () => {
  await using rig = await startDeployRig({ quirks: { backupHolds: "pending" } });
  rig.simulator.console(["set IP4Address web_server Address=192.0.2.11"]);
  expect(formatChanges(await readChanges(rig.firewall))).toMatch(/web_server.*old values could not be read/s);
  await applyChanges(rig.firewall, { confirm: yes });
  expect((await failureOf(rig.rollBack())).message).toContain("could not save the configuration from before");
  await backUp(rig.firewall);
  rig.simulator.console(["set IP4Address web_server Address=192.0.2.12"]);
  expect(formatChanges(await readChanges(rig.firewall))).toContain("192.0.2.11 → 192.0.2.12");
});

describe("checks", () => {
  test("a flow that would not be as expected stops a deploy and an apply", async () => {
    await using rig = await startDeployRig();
    const options = { expect: [{ flow: parseFlow("198.51.100.9 192.0.2.25 tcp/25"), expected: "deny", line: 1 }] };
    expect((await failureOf(rig.deploy(PUBLISH, options))).message).toMatch(/plan-refused.*expected deny, got allow/s);
    expect(edits(rig)).toEqual([]);
    rig.simulator.console(PUBLISH.split("\n"));
    expect((await failureOf(applyChanges(rig.firewall, { confirm: yes, ...options }))).code).toBe("plan-refused");
  });

  test("a read that fails on the new login withholds the commit, and edits that the rollback keeps are rejected", async () => {
    await using rig = await startDeployRig({ quirks: { editsAtRollback: "kept" } });
    const before = rig.committed();
    const error = await failureOf(
      rig.deploy(PUBLISH, {
        checks: [
          { command: "ping 192.0.2.10 -srcif=lan -srcip=192.168.1.5", text: "Ping" },
          { command: "ha", text: "peer is DEAD" },
        ],
      }),
    );
    expect(error.message).toMatch(
      /^not sent \(not-committed\): Commit withheld.*peer is DEAD.*Nothing of ours is pending/s,
    );
    expect([rig.committed(), rig.pending()]).toEqual([before, NOTHING]);
    expect(
      (await rig.deploy(PUBLISH, { checks: [{ command: "show IP4Address mail", text: "192.0.2.25" }] })).status,
    ).toBe("committed");
    expect((await failureOf(rig.deploy(PUBLISH, { checks: [{ command: "shutdown", text: "x" }] }))).code).toBe(
      "bad-command",
    );
  });
});

test("staged edits that a colleague commits are not reported as gone", async () => {
  await using rig = await startDeployRig();
  rig.answers["show -errors"] = (session) => {
    delete rig.answers["show -errors"];
    rig.simulator.console(["activate", "commit"]);
    session.execute("show -errors");
  };
  expect(await failureOf(rig.deploy(PUBLISH))).toMatchObject({
    outcome: "outcome unknown",
    message: expect.stringMatching(/committed all the same: .*IP4Address mail/),
  });
});

test("a refused line of an uploaded script is pointed out", async () => {
  await using rig = await startDeployRig();
  const script = manyAddresses(30).replace("host17 ", "host17 Bogus=1 ");
  expect((await failureOf(rig.deploy(script))).message).toMatch(/Bogus.*did not stage: IP4Address host17,/s);
});
