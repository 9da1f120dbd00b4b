import { once } from "node:events";
import { createServer } from "node:net";
import { lacks, runProcess } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { LOG_OPTION, SshLog } from "../src/ssh-log.ts";

test.skipIf(lacks("ssh")).each([
  ["OpenSSH_8.0", "openssh"],
  ["dropbear_2022.83", "dropbear"],
  ["OpenSSH_for_Windows_9.5", undefined],
  ["Cisco-1.25", undefined],
  ["ROSSSH", undefined],
])("a server that calls itself %s is taken for %s", async (software, kind) => {
  await using server = createServer((socket) =>
    socket
      .on("error", () => {})
      .resume()
      .end(`SSH-2.0-${software}\r\n`),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const args = ["-F", "none", "-o", LOG_OPTION, "-p", String(server.address().port), "127.0.0.1"];
  const log = new SshLog();
  log.append((await runProcess("ssh", args)).stderr, "stderr");
  expect([log.software, log.posixServer]).toEqual([software, kind]);
  expect(log.text).not.toContain("debug");
});
