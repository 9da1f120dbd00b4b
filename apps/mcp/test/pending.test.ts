import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

test("an activate that breaks a standing rule is not sent", async () => {
  await using rig = await startRig();
  writeFileSync(join(rig.home.agentDirectory, "rules.flows"), "deny internet 192.0.2.10 tcp/22\n");
  writeSettings(join(rig.home.agentDirectory, "clavister.json"), rig.simulator, { expect: "rules.flows" });
  await rig.connect("--allow-changes");
  rig.simulator.console(["set IPPolicy web_in Service=ssh"]);
  expect(await rig.call("command", { command: "activate" })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/not sent \(standing-rule\).*Line 1/s) }],
  });
  expect(rig.simulator.commands.map(({ line }) => line)).not.toContain("activate");
});

test("a model's trace takes the pending edits, and writes nothing", async () => {
  await using rig = await startRig();
  await rig.connect();
  const trace = (more) =>
    rig.call("trace", { operands: ["198.51.100.9", "192.0.2.10", "tcp/443"], pending: true, ...more });
  expect((await trace()).structuredContent.results).toMatchObject([{ flows: [{ verdict: "allow" }] }]);
  rig.simulator.console([
    "add IPPolicy Index=1 Name=stop SourceInterface=wan SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=all-nets Service=https Action=Deny",
  ]);
  expect((await trace()).structuredContent.results).toMatchObject([{ flows: [{ rule: "stop" }] }]);
  expect(JSON.stringify(await trace({ from: "2026-01-02T03-04-05.000Z" }))).toContain("--pending or --from");
  expect(rig.simulator.commands.filter(({ line }) => !/^(show|cc|scp -f)\b/.test(line))).toEqual([]);
});
