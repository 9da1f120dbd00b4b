import { rmSync } from "node:fs";
import { DEMO_CONFIGURATION } from "@pi-clavister/cos-simulator";
import { expect, test } from "vitest";
import { ADD, startRig } from "./rig.ts";

const jsonOf = ({ stdout }) => JSON.parse(stdout);

test("audit, uses and trace answer for the firewall, say when changes are pending, and send no edit", async () => {
  await using rig = await startRig({ configuration: DEMO_CONFIGURATION });
  const audit = await rig.cli("audit", "--json", "--kind", "shadowed");
  expect([audit.code, jsonOf(audit).findings]).toMatchObject([
    1,
    [{ kind: "shadowed", name: "no_plain_http", by: ["low_to_dmz", "high_to_dmz"] }],
  ]);
  expect((await rig.cli("uses", "192.0.2.10")).stdout).toMatch(
    /^Route main\/3: Network, through dmz_net$.*^IPPolicy 4\(web_in\): DestinationNetwork, through web_server$/ms,
  );
  rig.simulator.console([ADD]);
  expect(await rig.cli("trace", "192.168.1.5", "198.51.100.9", "tcp/22")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/tcp\/22: deny\nDenied by block_ssh \(3\).*Route: 0\.0\.0\.0\/0 on wan.*Near miss/s),
    stderr: expect.stringContaining("1 pending change"),
  });
  expect(rig.lines().filter((line) => !/^(show|scp -f) /.test(line))).toEqual([]);
});

test("a flow that is not as expected is exit 1, and a file needs no settings", async () => {
  await using rig = await startRig();
  rmSync(rig.agent, { recursive: true });
  rig.write("any name", rig.simulator.committedXml);
  rig.write(
    "flows",
    "\ufeff# web\r\nAllow 198.51.100.9 192.0.2.10 TCP/443\r\nallow 198.51.100.9 192.0.2.10 udp/53 # no\r\n",
  );
  const traced = await rig.cli("trace", "--file", "flows", "--from", "any name", "--json");
  expect([traced.code, jsonOf(traced).flows]).toMatchObject([
    1,
    [
      { line: 2, verdict: "allow", rule: "web_in" },
      { line: 3, verdict: "deny", rule: null },
    ],
  ]);
  rig.write("flows", "198.51.100.9 192.0.2.10 443");
  expect(await rig.cli("trace", "--file", "flows", "--from", "any name")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/flows, line 1: .*tcp\/443/),
  });
});

test("export is stable, holds no secret, and reads back as the same configuration", async () => {
  await using rig = await startRig({ configuration: DEMO_CONFIGURATION });
  rig.addFirewall("hq", rig.simulator);
  const { stdout } = await rig.cli("export", "--firewall", "hq");
  expect(stdout).not.toMatch(/Glacier|firewall: hq/);
  rig.simulator.console([ADD, "activate", "commit", "delete IP4Address new", "activate", "commit"]);
  expect((await rig.cli("export", "--firewall", "hq")).stdout).toBe(stdout);
  rig.write("hq.sgs", stdout);
  rig.write("hq.xml", rig.simulator.committedXml);
  expect(await rig.cli("diff", "hq.xml", "hq.sgs")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("secrets are masked"),
  });
});

test.skipIf(process.platform === "win32")("a file that never ends is refused at the size limit", async () => {
  await using rig = await startRig();
  expect((await rig.cli("audit", "--from", "/dev/zero")).stderr).toContain("limit of 64 MiB");
});

test("trace says what the ping that it suggests would send", async () => {
  const configuration = [
    "add ScheduleProfile office",
    "add IPPolicy Name=timed Index=1 SourceInterface=any SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=all-nets Service=all_services Schedule=office",
  ];
  await using rig = await startRig({ configuration });
  expect((await rig.cli("trace", "198.51.100.9", "192.0.2.10", "tcp/25")).stdout).toMatch(
    /sends a real packet with a forged source.*: ping 192\.0\.2\.10 -srcif=wan/,
  );
});

test("reach lists what is allowed, and a set is traced and tested as a whole", async () => {
  await using rig = await startRig({ configuration: DEMO_CONFIGURATION });
  expect((await rig.cli("reach", "internet", "nas")).stdout).toBe(
    "203.0.113.2 tcp/8443  ⇒ nas 192.168.1.30:443  nas_in\n",
  );
  expect(jsonOf(await rig.cli("reach", "internet", "any", "tcp/22,8443", "--json")).reach).toMatchObject([
    { rule: "ssh_mgmt", own: "management", service: "tcp/22", target: null },
    { rule: "nas_in", destination: "203.0.113.2", service: "tcp/8443", target: "192.168.1.30:443" },
  ]);
  expect((await rig.cli("reach", "dmz", "lan_net", "tcp/445")).stdout).toMatch(/^Nothing of that is allowed/);
  expect((await rig.cli("trace", "lan_net", "internet", "tcp/22,443")).stdout).toMatch(
    /partly\n.*^Allowed, such as .*^Denied, such as /ms,
  );
  rig.write("flows", "allow lan_net internet https\ndeny internet lan_net tcp/443");
  expect(await rig.cli("trace", "--file", "flows")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/1 not as expected.*Line 2.*tcp\/8443.*ends up at 192.168.1.30 port 443/s),
  });
});
