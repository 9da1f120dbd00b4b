import { once } from "node:events";
import { createConnection } from "node:net";
import { waitUntil } from "@pi-clavister/test-kit";
import ssh2 from "ssh2";
import { expect, test } from "vitest";
import { startSimulator } from "../src/index.ts";
import { connect, logIn, openShell } from "./terminal.ts";

test("each credential counts as one attempt", async () => {
  const [known, unknown] = [1, 2].map(() => ssh2.utils.generateKeyPairSync("ecdsa", { bits: 256 }));
  await using simulator = await startSimulator({ authorizedKeys: [known.public] });
  await connect(simulator);
  await connect(simulator, { password: undefined, privateKey: known.private });
  for (const config of [
    { password: "wrong" },
    { username: "nobody" },
    { password: undefined, privateKey: unknown.private },
  ]) {
    await expect(connect(simulator, config)).rejects.toThrow(/authentication methods failed/);
  }
  await expect(connect(simulator, { hostVerifier: () => false })).rejects.toThrow(/verification failed/);
  expect(simulator.loginAttempts).toBe(5);
});

test("keyboard-interactive can be the only method", async () => {
  await using simulator = await startSimulator({ authMethods: ["keyboard-interactive"] });
  await expect(connect(simulator)).rejects.toThrow(/authentication methods failed/);
  const prompt = (_name, _instructions, _language, _prompts, finish) => finish([simulator.admin.password]);
  await connect(simulator, { authHandler: [{ type: "keyboard-interactive", username: "admin", prompt }] });
});

test("a session over the limit is told so and closed, and a freed slot can be used", async () => {
  await using fw = await logIn({ maxSessions: 1 });
  const surplus = await openShell(fw.simulator);
  expect(await surplus.read(/\n/)).toBe("Too many sessions\r\n");
  await surplus.closed;
  fw.client.end();
  await waitUntil(() => fw.simulator.openConnections === 0);
  expect(await (await openShell(fw.simulator)).read()).toBe("fw1:/> ");
});

test("an idle shell is logged out while its connection stays up", async () => {
  await using simulator = await startSimulator({ idleTimeoutMs: 30 });
  const shell = await openShell(simulator);
  await shell.ended();
  expect(await shell.read(/$/)).toBe("fw1:/> \r\nSession timed out\r\n");
  expect(simulator.openConnections).toBe(1);
});

test("a hook can answer, answer later, or pass the line on", async () => {
  await using fw = await logIn({
    record: false,
    intercept(line, session) {
      if (line === "where") session.print([session.context]);
      else if (line === "later") setImmediate(() => session.execute("echo done"));
      else return false;
      return true;
    },
  });
  await fw.run("cc RoutingTable main");
  expect(await fw.run("where")).toBe("RoutingTable main");
  expect(await fw.run("later")).toBe("done");
  fw.simulator.broadcast("\r\nLOG: link down\r\n");
  expect(await fw.read(/down/)).toBe("\r\nLOG: link down\r\n");
  expect(fw.simulator.commands).toEqual([]);
});

test("output larger than the SSH window arrives whole", async () => {
  await using fw = await logIn();
  expect((await fw.run("connections -show -num=30000")).split("\n")).toHaveLength(30_002);
});

test("clients that reset at any stage leave nothing behind", async () => {
  let held: unknown;
  await using simulator = await startSimulator({
    maxSessions: 1,
    quirks: { packets: "byte", stalls: true },
    intercept(_line, session) {
      held = session;
      return false;
    },
  });
  for (const greeting of ["", "SSH-2.0-test\r\n", "SSH-2.0-test\r\nnot a packet at all"]) {
    const socket = createConnection(simulator.port, simulator.host).on("error", () => {});
    await once(socket, "data");
    socket.write(greeting, () => socket.resetAndDestroy());
  }
  for (const leave of ["resetAndDestroy", "destroy", "end"]) {
    const sock = createConnection(simulator.port, simulator.host);
    const shell = await openShell(simulator, { config: { sock } });
    await shell.read();
    await shell.type("connections -num=2000\r", /State/);
    sock[leave]();
    await waitUntil(() => simulator.openConnections === 0);
    expect(held.closed).toBe(true);
  }
});

test("a port in use is an error", async () => {
  await using simulator = await startSimulator();
  await expect(startSimulator({ port: simulator.port })).rejects.toThrow(/EADDRINUSE/);
});
