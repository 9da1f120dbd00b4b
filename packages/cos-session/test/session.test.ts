import { startSimulator } from "@pi-clavister/cos-simulator";
import { connectSsh } from "@pi-clavister/ssh-transport";
import { expect, test } from "vitest";
import { CliDriver, FirewallSession } from "../src/index.ts";

async function startRig(options) {
  const simulator = await startSimulator(options);
  const { host, port, fingerprints: hostKeySha256, admin } = simulator;
  const credentials = { type: "password", password: admin.password };
  const session = new FirewallSession({
    dial: (signal) =>
      connectSsh({ host, port, hostKeySha256, username: admin.username, credentials, timeoutMs: 20_000, signal }),
    connectTimeoutMs: 20_000,
    commandTimeoutMs: 20_000,
    maxResponseBytes: 100_000,
    encoding: "utf-8",
  });
  return {
    session,
    send: (command, context) => session.transact((cli) => cli.send({ command, context })),
    lines: () => simulator.commands.map(({ line }) => line).filter((line) => line !== "cc /"),
    async [Symbol.asyncDispose]() {
      await session.close();
      await simulator.close();
    },
  };
}

test("it runs on values alone, returns text as it is, and reports its connection", async () => {
  await using rig = await startRig();
  const events = [];
  rig.session.events.on("connected", ({ name }) => events.push(name)).on("disconnected", () => events.push("gone"));
  expect((await rig.send("show PSK branch_psk")).output).toContain("Glacier-Lynx-9035");
  expect((await rig.send("nonsense")).error).toMatch(/^Error: Unknown command/);
  await rig.session.disconnect();
  expect(events).toEqual(["fw1", "gone"]);
});

test("failures are data", async () => {
  await using rig = await startRig();
  await expect(rig.send("show", "IPRuleSet nope")).rejects.toMatchObject({
    code: "context-failed",
    details: { line: "cc IPRuleSet nope" },
  });
  await expect(rig.send("logout")).rejects.toMatchObject({ code: "link-lost", details: { mayHaveRun: true } });
});

test("work started in a lent turn runs within it, and all other work waits", async () => {
  await using rig = await startRig();
  const outer = rig.session.transact(async (cli) => {
    await rig.session.lend(cli, async () => {
      await rig.send("about");
      void rig.send("time");
    });
    await cli.send({ command: "stats" });
  });
  await Promise.all([outer, rig.send("ha")]);
  expect(rig.lines()).toEqual(["about", "time", "stats", "ha"]);
});

test("the driver needs only a way to write and to receive", async () => {
  const cli = new CliDriver({ timeoutMs: undefined });
  await cli.start(({ onData }) => {
    const answer = (text) => setImmediate(() => onData(Buffer.from(`${text}fw:/> `)));
    answer("");
    return { write: (keys) => answer(`${keys}\nup\r\n`), close() {} };
  });
  expect((await cli.send("stats")).output).toBe("up");
  cli.close();
  await expect(cli.send("stats")).rejects.toMatchObject({ code: "link-lost" });
});
