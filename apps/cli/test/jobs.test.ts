import { startSimulator } from "@pi-clavister/cos-simulator";
import { SITES } from "@pi-clavister/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { ping } from "../../../packages/cos-model/test/ping.ts";
import { startRig } from "./rig.ts";

test("one command serves the tagged firewalls, whose lines differ", async () => {
  await using rig = await startRig();
  const sites = { b1: SITES.dhcp, b2: SITES.pppoe };
  const branches = [];
  for (const [name, { configuration }] of Object.entries(sites)) {
    const simulator = await startSimulator({ configuration, reconfigureMs: 20 });
    onTestFinished(() => simulator.close());
    rig.addFirewall(name, simulator, { tags: ["branch"], reconfigureWaitMs: 200 });
    branches.push(simulator);
  }
  const untagged = rig.simulator.committedXml;
  const fatesOf = (destination) =>
    branches.map((each) =>
      ping(each, { inInterface: "dmz", source: "172.16.0.10", destination, protocol: "udp", port: 123 }),
    );
  expect(await rig.cli("allow", "dmz_net", "internet", "udp/123", "--tag", "branch", "--yes")).toMatchObject({
    code: 0,
  });
  expect(await rig.cli("block", "45.1.2.3", "--tag", "branch", "--yes")).toMatchObject({ code: 0 });
  expect(fatesOf("45.1.2.4")).toMatchObject([0, 1].map(() => ({ verdict: "allow", from: "198.18.1.2" })));
  expect(fatesOf("45.1.2.3").map(({ verdict }) => verdict)).toEqual(["deny", "deny"]);
  expect(await rig.cli("allow", "dmz_net", "45.1.2.3", "udp/123", "--firewall", "b1", "--yes")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("block --remove"),
  });
  expect(rig.simulator.committedXml).toBe(untagged);
});

test("a deny that leaves management open is committed, and exits with 1 each time", async () => {
  await using rig = await startRig({ configuration: SITES.static.configuration });
  const deny = () => rig.cli("deny", "192.168.1.20", "lan_ip", "icmp,ssh", "--yes");
  const stillOpen = (start) => ({ code: 1, stdout: expect.stringMatching(`${start}[^]*Still open: .* tcp/22`) });
  expect(await deny()).toMatchObject(stillOpen("Committed"));
  expect(await deny()).toMatchObject(stillOpen("Nothing to change"));
});
