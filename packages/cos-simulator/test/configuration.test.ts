import { waitUntil } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { admitted, logIn, openShell } from "./terminal.ts";

const POLICY = "SourceInterface=any SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=all-nets";

describe("editing", () => {
  test("changes are flagged, shared among sessions, and can be rejected", async () => {
    await using fw = await logIn();
    expect(await fw.run('add Address IP4Address a Address=192.0.2.7 Comments="say \\"hi\\""')).toBe(
      "Added IP4Address a.",
    );
    expect(await fw.run("show IP4Address a")).toContain('Comments:  say "hi"');
    await fw.run("set IP4Address web_server Address=192.0.2.11");
    await fw.run("set ServiceTCPUDP dns-udp -disable");
    await fw.run("delete ServiceTCPUDP http");
    const other = await openShell(fw.simulator);
    await other.read();
    const changes = async () => (await other.run("show -changes")).replace(/ +/g, " ").split("\n").slice(2);
    expect(await changes()).toEqual([
      "* IP4Address web_server",
      "o ServiceTCPUDP dns-udp",
      "+ IP4Address a",
      "- ServiceTCPUDP http",
    ]);
    for (const object of ["IP4Address a", "IP4Address web_server", "ServiceTCPUDP http"]) {
      await fw.run(`reject ${object}`);
    }
    expect(await changes()).toEqual(["o ServiceTCPUDP dns-udp"]);
    await fw.run("reject -all");
    expect(await fw.run("show -changes")).toBe("There are no changes.");
  });

  test("a refused line changes nothing", async () => {
    await using fw = await logIn();
    for (const [line, cause] of [
      ["frobnicate", "Unknown command"],
      ["constructor", "Unknown command"],
      ["stats -x", "Unknown option"],
      ["activate ?", "Unexpected argument"],
      ["add IP4Address a", "A value is required for Address"],
      ["add IP4Address Address=192.0.2.7", "Missing identifier"],
      ["add IP4Address a Address=192.0.2.300", "unknown object"],
      ["add IP4Address lan_ip Address=192.0.2.7", "already exists"],
      ['add IP4Address a Comments="open', "Missing closing quote"],
      ["set IP4Address lan_ip Comments=x Colour=red", "Unknown property"],
      ["set Ethernet lan MTU=big", "Invalid value"],
      ["set Device Name=", "A value is required"],
      ["delete IP4Address lan_net", "used by other objects"],
      ["show Route", "not valid in this context"],
      [`add ReturnRule ${POLICY} Service=ssh`, "not valid in the main rule set"],
      [`add GotoRule ${POLICY} Service=ssh RuleSet=main`, "cannot be main"],
      ["add IP6Address a Address=192.0.2.7", "unknown object"],
      ["delete IPRuleSet main -force", "read-only"],
      ["cc IPRuleSet nope", "not found"],
      ["cc IP4Address lan_ip", "not a context"],
      ["commit", "no activated configuration"],
      ["script -create -name=seventeen_letters", "Invalid -name"],
    ]) {
      expect(await fw.run(line), line).toMatch(new RegExp(`^Error: .*${cause}`));
    }
    expect(await fw.run("show -changes")).toBe("There are no changes.");
  });

  test("contexts nest one step at a time and are logged", async () => {
    await using fw = await logIn();
    expect(await fw.run("cc OSPFArea a1")).toMatch(/^Error/);
    await fw.run("cc OSPFProcess p1");
    expect(await fw.type("cc OSPFArea a1\r")).toMatch(/fw1:\/p1\/a1> $/);
    expect(await fw.run("show")).toContain("OSPFInterface");
    expect(fw.simulator.commands.at(-1)).toEqual({
      line: "show",
      context: "OSPFProcess p1 > OSPFArea a1",
      username: "admin",
      connection: 1,
    });
    expect(await fw.type("cc ..\r")).toMatch(/fw1:\/p1> $/);
    expect(await fw.type("cc /\r")).toBe("cc /\r\nfw1:/> ");
  });

  test("addresses in a folder are named by path", async () => {
    await using fw = await logIn();
    await fw.run("add AddressFolder Servers");
    await fw.run("add IP4Address Servers/db Address=192.0.2.20");
    expect(await fw.run("add IP4Group g Members=Servers/db,lan_ip")).toBe("Added IP4Group g.");
    await fw.run("cc AddressFolder Servers");
    expect(await fw.run("show")).toContain("192.0.2.20");
  });

  test("a forced dangling reference is listed and blocks activation", async () => {
    await using fw = await logIn();
    await fw.run("delete PSK branch_psk -force");
    expect(await fw.run("show -errors")).toMatch(/^! +IPsecTunnel +branch_vpn +PSK refers to/m);
    expect(await fw.run("activate")).toMatch(/^Error: /);
  });

  test("an auditor reads but cannot write", async () => {
    await using fw = await logIn();
    const auditor = await openShell(fw.simulator, { config: fw.simulator.auditor });
    await auditor.read();
    expect(await auditor.run("show IP4Address lan_ip")).toContain("192.168.1.1");
    for (const line of [
      "set Device Name=x",
      "activate",
      "time -sync",
      "script -create -name=a",
      "script -execute -show -name=a",
      "undelete PSK a",
    ]) {
      expect(await auditor.run(line)).toMatch(/^Error: Permission denied/);
    }
  });

  test("a generated script rebuilds a deleted object", async () => {
    await using fw = await logIn();
    await fw.run('add PSK k PSKAscii="a \\"b\\" \\\\ $c"');
    const shown = await fw.run("show PSK k");
    const line = (await fw.run("script -create -show")).split("\n").at(-1);
    await fw.run("delete PSK k");
    expect(await fw.run(line)).toBe("");
    expect(await fw.run("show PSK k")).toBe(shown);
    expect(shown).toContain('a "b" \\ $c');
  });
});

describe("activation", () => {
  test("a simulated ping meets the first matching rule of the running configuration", async () => {
    await using fw = await logIn({ reconfigureMs: 1, quirks: { activatePrompt: "after-reconfiguration" } });
    const ping = (options) => fw.run(`ping 198.51.100.1 -srcif=lan -srcip=192.168.1.9 -verbose ${options}`);
    expect(await ping("-tcp -port=443")).toContain('allowed by rule "lan_https"');
    expect(await ping("-udp -port=443")).toContain('DROPPED by rule "Default_Rule"');
    await fw.run("cc IPRuleSet main");
    expect(await fw.run(`add IPPolicy Name=first Index=1 ${POLICY} Service=ssh`)).toBe("Added IPPolicy 1(first).");
    expect(await ping("-tcp -port=22")).toContain('DROPPED by rule "block_ssh"');
    await fw.run("activate");
    expect(await ping("-tcp -port=22")).toContain('allowed by rule "first"');
    await fw.run("cancel");
    expect(await fw.run("rules")).not.toContain("first");
  });

  test("another session can commit", async () => {
    await using fw = await logIn();
    const other = await openShell(fw.simulator);
    await other.read();
    await fw.run("add IP4Address a Address=192.0.2.7");
    await fw.run("activate");
    expect(await other.run("commit")).toBe("Committed changes.");
    expect(await fw.run("show -changes")).toBe("There are no changes.");
  });

  test("the deadline undoes only what was not committed", async () => {
    await using fw = await logIn({ validationTimeoutMs: 20 });
    await fw.type("add PSK kept\ractivate\rcommit\radd PSK lost\ractivate\r");
    await waitUntil(async () => !(await fw.run("show PSK")).includes("lost"));
    expect(await fw.run("show PSK")).toContain("kept");
  });

  test.each(["set RemoteMgmtSSH ssh_mgmt Network=lan_net", "delete RemoteMgmtSSH ssh_mgmt"])(
    "%s locks us out",
    async (line) => {
      await using fw = await logIn({ reconfigureMs: 1 });
      await fw.type(`${line}\ractivate\r`);
      await fw.closed;
      expect(await admitted(fw.simulator)).toBe(false);
    },
  );

  test("a lock-out waits for the reconfiguration", async () => {
    await using fw = await logIn({ reconfigureMs: 60_000 });
    await fw.type("delete RemoteMgmtSSH ssh_mgmt\ractivate\r");
    expect(await admitted(fw.simulator)).toBe(true);
  });

  test("the rollback ends a lock-out", async () => {
    await using fw = await logIn({ reconfigureMs: 1, validationTimeoutMs: 100 });
    await fw.type("delete RemoteMgmtSSH ssh_mgmt\ractivate\r");
    await fw.closed;
    await waitUntil(() => admitted(fw.simulator));
    const again = await openShell(fw.simulator);
    await again.read();
    expect(await again.run("show RemoteMgmtSSH ssh_mgmt")).toContain("all-nets");
  });

  test("an early commit can be refused", async () => {
    await using fw = await logIn({ reconfigureMs: 60_000, quirks: { earlyCommit: "refused" } });
    await fw.run("activate");
    expect(await fw.run("commit")).toMatch(/^Error: Reconfiguration/);
  });

  test("activate can drop the link without a prompt", async () => {
    await using fw = await logIn({ quirks: { activateSession: "dropped" } });
    fw.channel.write("activate\r");
    await fw.closed;
    expect(await fw.read(/$/)).toMatch(/keep them\.\r\n$/);
  });
});
