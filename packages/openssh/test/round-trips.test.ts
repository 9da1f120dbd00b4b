import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { lacks, startSshHost, waitUntil } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { createClient } from "./client.ts";

/** A relay that can hold one direction back. Spare shells share the link, so counting its turns would count theirs. */
async function startValve(port) {
  const ends = {};
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: "127.0.0.1", port, noDelay: true });
    Object.assign(ends, { client, server });
    for (const [from, to] of [
      [client, server],
      [server, client],
    ]) {
      from
        .on("data", (data) => to.write(data))
        .on("error", () => {})
        .on("close", () => to.destroy());
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return { ends, port: listener.address().port, [Symbol.dispose]: () => void listener.close() };
}

test.skipIf(lacks("sshd", "ssh"))("a warm command takes one round trip, with no new login and no ssh -G", async () => {
  await using server = await startSshHost();
  using valve = await startValve(server.port);
  const configReads = join(server.home, "config-reads");
  await using client = await createClient(server, { config: [`Match exec "echo >>${configReads}"`] });
  const host = `box:${valve.port}`;
  // Lasts until two spare shells wait beside its own. Their greetings then reach us before its own end does.
  const sshd = "$(ps -o ppid= -p $(ps -o ppid= -p $(ps -o sid= -p $$)))";
  await client.run(`until [ $(pgrep -c -P ${sshd} -fx '/bin/sh -s') = 3 ]; do :; done`, { host });
  writeFileSync(configReads, "");

  // Half a trip: the command arrives although nothing comes back.
  valve.ends.server.pause();
  const output = { stdout: "", stderr: "" };
  const result = client.run("touch ~/arrived; echo hi", { host, output });
  await waitUntil(() => existsSync(join(server.home, "arrived")));
  // The other half: its result arrives although nothing more gets through to the host.
  valve.ends.client.pause();
  valve.ends.server.resume();
  expect(await result).toEqual({ exitCode: 0, reused: true, stdout: "hi\n", stderr: "" });
  expect(readFileSync(configReads, "utf8")).toBe("");
  valve.ends.client.resume();
});
