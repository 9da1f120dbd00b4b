import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runPi } from "@pi-clavister/test-kit";
import { expect, test, vi } from "vitest";
import { NEVER_ANSWERED, SERVER, startRig } from "./rig.ts";

const ADD = "add IP4Address new Address=192.0.2.7";

test("by default it offers reads with structured results, and sends no change", async () => {
  await using rig = await startRig();
  await rig.connect();
  const { tools } = await rig.client.listTools();
  expect(tools.map(({ name, annotations }) => annotations.readOnlyHint && name.replace("clavister_", ""))).toEqual(
    "command trace reach uses audit usage changes export diff history log health list".split(" "),
  );
  expect(JSON.stringify(tools)).not.toMatch(/\{\{|Edits:/);
  expect((await rig.call("command", { command: "routes", match: "dmz" })).structuredContent.rows).toMatchObject([
    { Iface: "dmz" },
  ]);
  expect(JSON.stringify(await rig.call("command", { command: "show PSK branch_psk" }))).not.toContain("Glacier");
  expect((await rig.call("audit", { kind: "any-any" })).structuredContent.results).toMatchObject([
    { findings: [{ name: expect.stringContaining("vendor_test") }] },
  ]);
  expect((await rig.call("health", {})).structuredContent.results).toMatchObject([
    { status: "ok", checks: expect.arrayContaining([{ name: "clock", status: "ok", detail: "clock is right" }]) },
  ]);
  const trace = await rig.call("trace", { operands: ["198.51.100.9", "192.0.2.10", "tcp/443"] });
  expect(trace.structuredContent.results).toMatchObject([{ flows: [{ verdict: "allow", rule: "web_in" }] }]);
  for (const [name, input, reason] of [
    ["command", { command: ADD }, /read-only.*--allow-changes/s],
    ["command", { command: "/apply --yes" }, /not sent/],
    ["command", { command: "about", contxt: "x" }, /^not sent \(bad-command\).*additional.*context/],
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

test("a slow command reports progress and can be cancelled, and the next one runs", async () => {
  await using rig = await startRig();
  await rig.connect();
  const cancel = new AbortController();
  const onprogress = vi.fn(() => cancel.abort());
  await expect(
    rig.call("command", { command: NEVER_ANSWERED, timeoutMs: 600_000 }, { signal: cancel.signal, onprogress }),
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
  send({ id: 2, method: "tools/call", params: { name: "clavister_command", arguments: { command: NEVER_ANSWERED } } });
  await expect.poll(() => rig.simulator.commands.at(-1)?.line, { timeout: 20_000 }).toBe(NEVER_ANSWERED);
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
