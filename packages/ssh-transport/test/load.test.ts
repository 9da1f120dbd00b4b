import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { waitUntil } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { connectSsh, readHostKeys } from "../src/index.ts";
import { startMock, startTcp } from "./servers.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
const count = (kind) => process.getActiveResourcesInfo().filter((name) => name === kind).length;

test("1,000 failed logins leave no socket, timer or memory behind", async () => {
  await using server = await startMock();
  await using resetting = await startTcp((socket) => socket.resetAndDestroy());
  const { signal } = new AbortController();
  const wrongPassword = [{ ...server.options, credentials: { type: "password", password: "wrong" } }, "login-refused"];
  const kinds = [
    wrongPassword,
    wrongPassword,
    wrongPassword,
    [{ ...server.options, hostKeySha256: [] }, "host-key-mismatch"],
    [resetting.options, "link-lost"],
  ];
  const heapAfter = async (logins) => {
    for (let done = 0; done < logins; done += kinds.length) {
      const codes = await Promise.all(
        kinds.map(([options]) => connectSsh({ ...options, signal }).catch(({ code }) => code)),
      );
      expect(await readHostKeys(server.options)).toHaveLength(1);
      expect(codes).toEqual(kinds.map(([, code]) => code));
    }
    await waitUntil(() => count("TCPSocketWrap") === 0);
    collectGarbage();
    return process.memoryUsage().heapUsed;
  };

  const warm = await heapAfter(200);
  expect((await heapAfter(800)) - warm).toBeLessThan(1_500_000);
  expect(server.attempts).toHaveLength(600);
  // The test runner holds a few timers of its own.
  expect(count("Timeout")).toBeLessThan(5);
});
