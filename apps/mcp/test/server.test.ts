import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { DEMO_CONFIGURATION, startSimulator } from "@pi-clavister/cos-simulator";
import { createPiHome, repositoryRoot, runPi, writeSettings } from "@pi-clavister/test-kit";
import { expect, test, vi } from "vitest";

const SERVER = [join(repositoryRoot, "apps/cli/src/main.ts"), "mcp"];
const ADD = "add IP4Address new Address=192.0.2.7";

async function startRig() {
  const simulator = await startSimulator({
    reconfigureMs: 10,
    configuration: DEMO_CONFIGURATION,
    intercept: (line) => line === "stats",
  });
  const home = await createPiHome();
  const settingsPath = join(home.agentDirectory, "clavister.json");
  Object.assign(home.env, writeSettings(settingsPath, simulator, { reconfigureWaitMs: 100 }));
  const client = new Client({ name: "test", version: "1" });
  return {
    simulator,
    home,
    client,
    connect: (...args) =>
      client.connect(
        new StdioClientTransport({ command: process.execPath, args: [...SERVER, ...args], env: home.env }),
      ),
    call: (name, input, options) => client.callTool({ name: `clavister_${name}`, arguments: input }, options),
    async [Symbol.asyncDispose]() {
      await client.close();
      await simulator.close();
      await home[Symbol.asyncDispose]();
    },
  };
}

test("by default it offers reads with structured results, and sends no change", async () => {
  await using rig = await startRig();
  await rig.connect();
  const { tools } = await rig.client.listTools();
  expect(tools.map(({ name, annotations }) => annotations.readOnlyHint && name.replace("clavister_", ""))).toEqual(
    "command changes diff uses trace audit export log list".split(" "),
  );
  expect((await rig.call("command", { command: "routes", match: "dmz" })).structuredContent.rows).toMatchObject([
    { Iface: "dmz" },
  ]);
  expect(JSON.stringify(await rig.call("command", { command: "show PSK branch_psk" }))).not.toContain("Glacier");
  expect((await rig.call("audit", { kind: "any-any" })).structuredContent.results).toMatchObject([
    { findings: [{ name: expect.stringContaining("vendor_test") }] },
  ]);
  const trace = await rig.call("trace", { operands: ["198.51.100.9", "192.0.2.10", "tcp/443"] });
  expect(trace.structuredContent.results).toMatchObject([{ flows: [{ verdict: "allow", rule: "web_in" }] }]);
  for (const [name, input, reason] of [
    ["command", { command: ADD }, /read-only.*--allow-changes/s],
    ["command", { command: "/apply --yes" }, /not sent/],
    ["command", { command: "about", contxt: "x" }, /additional|contxt/i],
    ["export", { from: "/etc/hostname" }, /backup/],
    ["uses", { operands: ["--all"] }, /--all/],
  ]) {
    expect(await rig.call(name, input)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(reason) }],
    });
  }
  expect(rig.simulator.console(["show -changes"])).toBe("There are no changes.");
});

test("with --allow-changes it commits, unless an edit that was sent with the commit failed", async () => {
  await using rig = await startRig();
  await rig.connect("--allow-changes");
  const batch = (...commands) => Promise.all(commands.map((command) => rig.call("command", { command })));
  expect((await batch(ADD, "activate", "commit"))[2].content[0].text).toMatch(/^Committed/);
  const results = await batch("add IP4Address b Address=192.0.2.8", "add Nonsense x", "activate", "commit");
  expect(results.map(({ isError }) => isError)).toEqual([false, true, expect.any(Boolean), true]);
  expect(rig.simulator.committedXml).toContain('Name="new"');
  expect(rig.simulator.committedXml).not.toContain('Name="b"');
});

test("a slow command reports progress and can be cancelled, and the next one runs", async () => {
  await using rig = await startRig();
  await rig.connect();
  const cancel = new AbortController();
  const onprogress = vi.fn(() => cancel.abort());
  await expect(
    rig.call("command", { command: "stats", timeoutMs: 600_000 }, { signal: cancel.signal, onprogress }),
  ).rejects.toThrow();
  expect(onprogress.mock.calls[0][0].message).toContain("Running for");
  expect((await rig.call("command", { command: "about" })).isError).toBe(false);
});

test("stdout carries only the protocol, and the server exits when its input closes during a command", async () => {
  await using rig = await startRig();
  const server = spawn(process.execPath, SERVER, { env: rig.home.env, stdio: ["pipe", "pipe", "inherit"] });
  const stdout = server.stdout.toArray();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "test", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/call", params: { name: "clavister_command", arguments: { command: "stats" } } });
  await expect.poll(() => rig.simulator.commands.at(-1)?.line, { timeout: 20_000 }).toBe("stats");
  server.stdin.end();
  expect((await once(server, "exit"))[0]).toBe(0);
  const lines = (await stdout).join("").trim().split("\n");
  expect(new Set(lines.map((line) => JSON.parse(line).jsonrpc))).toEqual(new Set(["2.0"]));
});

test("the real Pi uses it", async () => {
  await using rig = await startRig();
  const clavister = { command: process.execPath, args: SERVER, env: rig.home.env, exposure: "direct" };
  writeFileSync(join(rig.home.agentDirectory, "mcp.json"), JSON.stringify({ mcpServers: { clavister } }));
  const turns = [{ tool: "mcp__clavister__clavister_command", args: { command: "routes", match: "dmz" } }];
  const { toolResults } = await runPi(rig.home, { args: ["--mode", "json", "go"], turns });
  expect(toolResults).toMatchObject([{ isError: false, text: expect.stringContaining("192.0.2.0/24") }]);
});
