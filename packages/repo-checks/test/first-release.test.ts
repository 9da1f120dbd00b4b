// The backup in released/first was written by `clavister backup` of the first release, commit 2e39c9f. Never regenerate it.
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, runProcess } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { startUser } from "./workspace.ts";

const NAME = "2027-01-02T18-00-16.239Z";
const RELEASED = join(import.meta.dirname, "released/first");
const FOLDER = join(RELEASED, "clavister-backups/default", NAME);

async function startUpgradedUser() {
  const user = await startUser({ configuration: ["set IP4Address web_server Address=192.0.2.99"] });
  cpSync(RELEASED, dirname(user.settingsPath), { recursive: true });
  const cli = (...args) => runProcess(process.execPath, [CLI, ...args], { cwd: user.home.path, env: user.home.env });
  return { ...user, cli };
}

test.each([
  ["by default", []],
  ["by name", ["--from", NAME]],
  ["by path", ["--from", FOLDER]],
])("diff finds the first release's backup %s", async (_, args) => {
  await using user = await startUpgradedUser();
  const { code, stdout, stderr } = await user.cli("diff", ...args);
  expect([code, stderr]).toEqual([1, ""]);
  expect(stdout).toContain(`between ${NAME} and the firewall`);
  expect(stdout).toContain("* IP4Address web_server\n    Address: 192.0.2.10 → 192.0.2.99\n");
  // Today's simulator has a few more settings and defaults than that release's, but these objects are the same.
  expect(stdout.match(/^[-+*] (?:IP4Address|IPPolicy|Route|Service\w+|PSK|User) .*/gm)).toHaveLength(1);
});

test.each([NAME, join(FOLDER, "config.bak"), join(FOLDER, "config.sgs")])("export reads it (%#)", async (from) => {
  await using user = await startUpgradedUser();
  const { code, stdout } = await user.cli("export", "--from", from);
  expect(code).toBe(0);
  expect(stdout).toContain('add IP4Address branch_net Address=10.20.0.0/16 Comments="Kontoret i Malmö"');
  expect(stdout.match(/(?<=^add IPPolicy Name=)\w+/gm)).toEqual(["lan_https", "lan_ping", "block_ssh", "web_in"]);
  expect(stdout).not.toContain("Glacier-Lynx-9035");
  expect(user.simulator.loginAttempts).toBe(0);
});

test("a new backup takes its place as the last one", async () => {
  await using user = await startUpgradedUser();
  expect((await user.cli("backup")).code).toBe(0);
  expect((await user.cli("diff")).code).toBe(0);
  expect((await user.cli("diff", "--from", NAME)).code).toBe(1);
});
