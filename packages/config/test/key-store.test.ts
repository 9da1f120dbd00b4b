import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { runProcess } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { KeyStore } from "../src/credentials/key-store.ts";
import { settingsFile } from "./fixtures.ts";
import { nodeArguments } from "./in-child.ts";

const env = { CLAVISTER_KEYCHAIN: "off" };

function inChild(path, body) {
  const prelude = `
    const store = new (await import("@pi-clavister/config/keys")).KeyStore(${JSON.stringify(path)}, env);
    const enter = (record) => {
      const key = record?.keys[0] ?? { id: "of " + process.pid, key: "value", owners: [], holders: [] };
      return { name: "site", type: "PSK", keys: [{ ...key, holders: [...key.holders, { name: key.id, hostKeys: [] }] }] };
    };`;
  return runProcess(process.execPath, nodeArguments(`${prelude} ${body}`), { env, cwd: import.meta.dirname });
}

test("processes that update one name at once lose no update, and agree on one key", async () => {
  const path = settingsFile();
  const body = `for (let turn = 0; turn < 25; turn++) await store.update("site", enter);`;
  await Promise.all([1, 2, 3, 4].map(() => inChild(path, body)));
  const [{ id, holders }] = (await new KeyStore(path, env).read("site")).keys;
  expect(holders.map(({ name }) => name)).toEqual(Array(100).fill(id));
});

test("a process that is killed in an update leaves the key, and locks nobody out", async () => {
  const path = settingsFile();
  const kill = `await store.update("site", () => process.kill(process.pid, "SIGKILL"));`;
  await inChild(path, `await store.update("site", enter); ${kill}`);
  const files = () => readdirSync(join(dirname(path), "clavister-keys"));
  expect(files()).toHaveLength(2);
  await inChild(path, `await store.update("site", enter);`);
  const [{ key, holders }] = (await new KeyStore(path, env).read("site")).keys;
  expect([key, holders.length, files()]).toEqual(["value", 2, ["key-site.json"]]);
});
