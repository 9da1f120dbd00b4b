import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { Fleet, labelled } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

function fleetOf(main, named) {
  for (const [name, rig] of Object.entries(named))
    writeSettings(join(main.directory, `clavister.d/${name}.json`), rig.simulator);
  return new Fleet(main.firewall.settingsPath, { env: main.env });
}

test("an unknown name lists the known ones and never falls back", async () => {
  await using main = await startRig();
  const fleet = fleetOf(main, { branch: main });
  for (const name of ["Branch", "../clavister", ""]) {
    expect((await failureOf(fleet.get(name))).message).toMatch(
      /^not sent \(unknown-firewall\).*Known firewalls: default, branch\.$/,
    );
  }
  rmSync(main.firewall.settingsPath);
  expect((await failureOf(fleet.get())).message).toMatch(/no default firewall.*Known firewalls: branch\.$/);
});

test("a misnamed file is one failure among the results", async () => {
  await using main = await startRig();
  const fleet = fleetOf(main, { branch: main });
  writeSettings(join(main.directory, "clavister.d/HQ.JSON"), main.simulator);
  const results = {};
  await fleet.forEach(async ({ name, firewall }) => {
    results[name] = await firewall.run({ command: "ha" }).then(
      ({ device }) => device,
      ({ code }) => code,
    );
  });
  expect(results).toEqual({ default: "fw1", branch: "fw1", "HQ.JSON": "bad-name" });
  expect((await failureOf(fleet.get("HQ"))).message).toMatch(/bad-name.*HQ\.JSON/);
});

test("results are labelled only where there are several", async () => {
  await using main = await startRig();
  expect(labelled(await fleetOf(main, {}).get(), "text")).toBe("text");
  expect(labelled(await fleetOf(main, { branch: main }).get(), "text")).toBe("[firewall: default]\ntext");
});

test("a firewall that hangs holds up no other, and none stays connected", async () => {
  let release;
  await using main = await startRig({
    answers: {
      ha: (session) => {
        release = () => session.print(["late"]);
      },
    },
  });
  await using branch = await startRig({ name: "fw2" });
  const fleet = fleetOf(main, { branch });
  const devices = [];
  const visits = fleet.forEach(
    async ({ firewall }) => void devices.push((await firewall.run({ command: "ha" })).device),
  );
  await expect.poll(() => release && devices, { timeout: 30_000 }).toEqual(["fw2"]);
  release();
  await visits;
  expect(devices).toEqual(["fw2", "fw1"]);
  expect([...fleet.used.values()].map(({ device }) => device)).toEqual([undefined, undefined]);
});

test("a closed fleet opens no connection, even through a firewall that was handed out before", async () => {
  await using main = await startRig();
  const fleet = fleetOf(main, {});
  const { firewall } = await fleet.get();
  await fleet.close();
  expect([(await failureOf(firewall.run({ command: "ha" }))).code, main.relay.accepted]).toEqual(["cancelled", 0]);
});

test("once a visit has thrown, no more start, and none is still running when the error arrives", async () => {
  await using main = await startRig();
  const fleet = fleetOf(main, Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`fw${index}`, main])));
  const counts = { started: 0, ended: 0 };
  const visits = fleet.forEach(async () => {
    if (++counts.started === 32) throw new Error("stop");
    await new Promise((resolve) => setTimeout(resolve, 20));
    counts.ended++;
  });
  await expect(visits).rejects.toThrow("stop");
  expect(counts).toEqual({ started: 32, ended: 31 });
});

test("at a brisk pace, more silent firewalls than there are places hold up no other", async () => {
  await using main = await startRig();
  const fleet = fleetOf(main, Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`fw${index}`, main])));
  const targets = await fleet.all();
  const last = Promise.withResolvers();
  const ended = [];
  const visit = async (target) => {
    if (target === targets.at(-1)) last.resolve();
    else await last.promise;
    ended.push(target);
  };
  await fleet.forEach(visit, targets, "brisk");
  expect([ended[0].name, ended.length]).toEqual([targets.at(-1).name, 41]);
});
