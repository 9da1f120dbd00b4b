import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lacks, startSshHost } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { createClient } from "./client.ts";

test.skipIf(lacks("sshd", "ssh"))("a warm command takes two round trips, with no new login and no ssh -G", async () => {
  await using server = await startSshHost();
  const configReads = join(server.home, "config-reads");
  const config = [`Match exec "echo >>${configReads}"`];
  // The delay keeps the packets of one turn together.
  await using client = await createClient(server, { config, roundTripMs: 600 });
  await client.run("true");
  writeFileSync(configReads, "");

  client.relay.roundTrips = 0;
  expect(await client.run("echo hi")).toEqual({ exitCode: 0, reused: true, stdout: "hi\n", stderr: "" });
  expect(client.relay.roundTrips).toBe(2);
  expect([readFileSync(configReads, "utf8"), client.relay.accepted]).toEqual(["", 1]);
});
