import { connect } from "node:net";
import { join } from "node:path";
import { waitUntil, writeSettings } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { fingerprint, startMock, startTcp } from "../../ssh-transport/test/servers.ts";
import { ADD } from "./commit-rig.ts";
import { failureOf, startRig } from "./rig.ts";

const HANGS_UP = { authenticate: (_request, client) => client.end() };
const STALLS = { authenticate: () => {} };
const DROPS_FIRST = { onClient: (client) => client.on("handshake", () => client.end()) };

/** A rig whose next `faulty.left` connections reach an SSH server that behaves as given, instead of the simulator. */
async function startFaultyRig(behaviour, settings = {}) {
  const rig = await startRig({ validationTimeoutMs: 6000 });
  const faulty = Object.assign(await startMock(behaviour), { left: 0 });
  const front = await startTcp((socket) => {
    const port = faulty.left > 0 ? faulty.options.port : rig.simulator.port;
    faulty.left = Math.max(0, faulty.left - 1);
    const upstream = connect({ host: "127.0.0.1", port, noDelay: true }).on("error", () => {});
    socket
      .on("close", () => upstream.destroy())
      .pipe(upstream)
      .pipe(socket);
  });
  const { fingerprints, admin } = rig.simulator;
  const target = { port: front.options.port, fingerprints: [...fingerprints, fingerprint], admin };
  writeSettings(join(rig.directory, "clavister.json"), target, { reconfigureWaitMs: 50, ...settings });
  return {
    ...rig,
    faulty,
    async [Symbol.asyncDispose]() {
      for (const part of [rig, front, faulty]) await part[Symbol.asyncDispose]();
    },
  };
}

const batchOfFive = (rig) => Promise.all(Array.from({ length: 5 }, () => failureOf(rig.run("ha"))));

describe.concurrent("a batch of five", () => {
  test.each([
    ["hangs up", HANGS_UP, {}],
    ["does not answer in time", STALLS, { connectTimeoutMs: 2000 }],
  ])("sends the password once to a server that %s", async (_name, behaviour, settings) => {
    await using rig = await startFaultyRig(behaviour, settings);
    rig.faulty.left = 5;
    for (const error of await batchOfFive(rig)) {
      expect(error).toMatchObject({ outcome: "not sent", code: "login-refused" });
      expect(error.message).toContain("not known whether it was right");
      expect(error.reason).not.toMatch(/wrong|refused/);
    }
    expect(rig.faulty.attempts).toEqual(["password"]);
  });

  test("does not send a password again whose login was cancelled, until a person asks", async () => {
    await using rig = await startFaultyRig(STALLS);
    rig.faulty.left = 1;
    const cancel = new AbortController();
    const first = failureOf(rig.firewall.run({ command: "ha" }, { signal: cancel.signal }));
    const rest = batchOfFive(rig);
    await waitUntil(() => rig.faulty.attempts.length > 0);
    cancel.abort();
    expect((await first).code).toBe("cancelled");
    expect((await rest).map(({ code }) => code)).toEqual(Array(5).fill("login-refused"));
    expect(rig.simulator.loginAttempts).toBe(0);
    await rig.firewall.connect();
    expect(rig.simulator.loginAttempts).toBe(1);
  });

  test("tries again after a link that failed before the password left", async () => {
    await using rig = await startFaultyRig(DROPS_FIRST);
    rig.faulty.left = 5;
    expect((await batchOfFive(rig)).map(({ code }) => code)).toEqual(Array(5).fill("link-lost"));
    expect((await rig.run("ha")).device).toBe("fw1");
  });
});

describe.concurrent("inside a commit window", () => {
  async function activate(rig, faultyLogins) {
    await rig.run(ADD);
    await rig.run("activate");
    rig.faulty.left = faultyLogins;
  }

  test("a link that drops before the password left is retried", async () => {
    await using rig = await startFaultyRig(DROPS_FIRST);
    await activate(rig, 2);
    await rig.run("commit");
    expect([rig.faulty.left, rig.faulty.attempts, rig.simulator.awaitsCommit]).toEqual([0, [], false]);
    expect(rig.lines()).toContain("commit");
  });

  test.each([
    ["the server hangs up", HANGS_UP],
    ["the attempt's own deadline passes", STALLS],
  ])("the password is not sent again once %s", async (_name, behaviour) => {
    await using rig = await startFaultyRig(behaviour);
    await activate(rig, 1);
    const error = await failureOf(rig.run("commit"));
    expect(error).toMatchObject({ code: "not-committed", message: expect.stringContaining("not known whether") });
    expect([rig.faulty.attempts, rig.simulator.loginAttempts]).toEqual([["password"], 1]);
    expect(rig.lines()).not.toContain("commit");
  });
});
