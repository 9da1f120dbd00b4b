import { startSimulator } from "@pi-clavister/cos-simulator";
import { runProcess, SITES } from "@pi-clavister/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { logOf, packet } from "../../../packages/cos-client/test/log-rig.ts";
import { INTERNET, PC, SERVER } from "../../../packages/test-kit/src/sites/office.ts";
import { MAIN, startRig } from "./rig.ts";

const { configuration } = SITES.static;
const [WEB, SSH] = [packet(`lan ${PC} ${INTERNET} tcp/443`), packet(`lan ${PC} ${SERVER} tcp/22`)];
const textOf = (packets) => logOf(configuration, packets, [0, 6, 12, 18, 24, 30]).join("\n");
const DENY = ["deny", PC, SERVER, "ssh"];
const CLOSES = "closes 1 flow that was used 6 times";

test("each way to a change replays the log, which may come on standard input", async () => {
  await using rig = await startRig({ configuration });
  const input = textOf([WEB, SSH]);
  const piped = (...args) =>
    runProcess(process.execPath, [MAIN, ...args, "--log", "-"], { ...rig.processOptions, input });
  const replayOf = ({ stdout }) => JSON.parse(stdout).replay;
  rig.write("site.xml", rig.simulator.committedXml);
  rig.write("cut.sgs", "cc IPRuleSet main\ndelete IPPolicy lan_to_server\n");
  expect(replayOf(await piped("plan", "--file", "cut.sgs", "--from", "./site.xml", "--json"))).toMatchObject({
    flows: 1,
    connections: 6,
  });
  expect(await piped("plan", "--file", "-")).toMatchObject({ code: 2, stderr: expect.stringContaining("only once") });
  expect((await piped(...DENY, "--dry-run")).stderr).toContain(CLOSES);
  expect(await piped("tidy", "--yes")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/closes no logged flow.*Disabled: out6, ping_firewall/s),
  });

  await rig.cli("run", "--file", "cut.sgs");
  expect(replayOf(await rig.cli("changes", "--json"))).toBeNull();
  expect((await piped("changes")).stdout).toContain(CLOSES);
  const applied = await piped("apply", "--yes", "--json");
  expect([replayOf(applied).connections, applied.stderr]).toEqual([6, expect.stringContaining(CLOSES)]);
}, 120_000);

test("firewalls with the same plan each have their own replay", async () => {
  await using rig = await startRig();
  for (const [name, packets] of Object.entries({ b1: [WEB], b2: [WEB, SSH] })) {
    const simulator = await startSimulator({ configuration, reconfigureMs: 20 });
    onTestFinished(() => simulator.close());
    rig.write(`${name}.log`, textOf(packets));
    rig.addFirewall(name, simulator, { tags: ["b"], reconfigureWaitMs: 200, trafficLog: `../../../${name}.log` });
  }
  expect((await rig.cli(...DENY, "--tag", "b", "--yes")).stderr).toMatch(
    new RegExp(`\\[2 firewalls: b1, b2\\][^]*b2: Replay.*\n  ${CLOSES}[^]*b1: Replay.*\n  closes no logged flow`),
  );
});
