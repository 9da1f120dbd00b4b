import { startSimulator } from "@pi-clavister/cos-simulator";
import { branchOffice, headOffice } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

test("a path keeps its place among the calls of every firewall that it reads", async () => {
  await using rig = await startRig();
  await using hq = await startSimulator({ configuration: headOffice([5]) });
  await using branch = await startSimulator({ configuration: branchOffice(5) });
  rig.addFirewall("hq", hq, { tags: ["acme"] });
  rig.addFirewall("b05", branch);
  await rig.connect("--allow-changes");
  const add = (name) => rig.call("command", { firewall: "hq", command: `add IP4Address ${name} Address=192.0.2.7` });
  const operands = ["10.20.5.9", "192.168.1.20", "tcp/443"];
  const [, , trace] = await Promise.all([
    add("a"),
    add("b"),
    rig.call("trace", { path: true, tag: "acme", firewall: "b05", operands }),
    add("c"),
  ]);
  expect(trace.structuredContent.results).toMatchObject([
    {
      verdict: "allow",
      hops: [{ firewall: "b05" }, { firewall: "hq" }],
      warnings: ["hq: This answer may leave out 2 pending changes."],
    },
  ]);
});
