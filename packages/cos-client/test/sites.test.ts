import { LEASED_IP, SITES } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { NOTHING, startDeployRig } from "./deploy-rig.ts";

const FORWARD = `add IP4Address nas Address=192.168.1.30
add ServiceTCPUDP nas_port DestinationPorts=5001
add IPPolicy Index=1 Name=nas_in SourceInterface=wan SourceNetwork=all-nets DestinationInterface=core DestinationNetwork=wan_ip Service=nas_port DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=nas`;

test("a port forward on a leased line is deployed and rolled back", async () => {
  await using rig = await startDeployRig({ configuration: SITES.dhcp.configuration });
  const ping = () =>
    rig.simulator.console([`ping ${LEASED_IP} -srcif=wan -srcip=198.51.100.9 -tcp -port=5001 -verbose`]);
  const before = rig.committed();
  const deployed = await rig.deploy(FORWARD);
  expect(deployed.plan.opens).toMatchObject([
    { interface: "wan", leasedTo: "wan", service: "tcp/5001", rule: "nas_in" },
  ]);
  expect(deployed.status).toBe("committed");
  expect(ping()).toMatch(/allowed by rule "nas_in".*destination translated to 192\.168\.1\.30 /s);
  expect((await rig.rollBack()).status).toBe("committed");
  expect([rig.committed(), rig.pending()]).toEqual([before, NOTHING]);
  expect(ping()).toContain('DROPPED by rule "Default_Rule"');
});
