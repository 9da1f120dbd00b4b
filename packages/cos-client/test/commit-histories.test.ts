import { QUIRKS } from "@pi-clavister/cos-simulator";
import { propertyOptions, TestClock, THOROUGH } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FirewallError } from "../src/index.ts";
import { ACTIVATION_SWITCHES, ADD, LOCK, SENDERS, THEIRS, WINDOW_MS } from "./commit-rig.ts";
import { startRig } from "./rig.ts";

const TROUBLES = {
  none: () => {},
  drop: (rig) => rig.relay.drop(),
  freeze: (rig) => rig.relay.freeze(),
  "lose the commit": (rig) => Object.assign(rig.answers, { commit: () => rig.relay.drop() }),
  edit: (rig) => rig.simulator.console([THEIRS]),
  cancel: (rig) => rig.simulator.console(["cancel"]),
  "activate again": (rig) => rig.simulator.console(["activate"]),
  "add and activate": (rig) => rig.simulator.console([THEIRS, "activate"]),
  "cancel and activate": (rig) => rig.simulator.console(["cancel", "activate"]),
  replace: (rig) => rig.simulator.console(["cancel", "reject -all", THEIRS, "activate"]),
};

const share = (most) => fc.integer({ min: 0, max: 100 }).map((percent) => (WINDOW_MS * most * percent) / 100);
const history = fc.record({
  quirks: fc.record(
    Object.fromEntries([...ACTIVATION_SWITCHES, "errors"].map((name) => [name, fc.constantFrom(...QUIRKS[name])])),
  ),
  sender: fc.constantFrom(...Object.keys(SENDERS)),
  change: fc.constantFrom(ADD, LOCK),
  reconfigureMs: share(2 / 3),
  trouble: fc.oneof(fc.constant("none"), { weight: 4, arbitrary: fc.constantFrom(...Object.keys(TROUBLES)) }),
  troubleAfterMs: share(0.85),
});

test.each(await fc.sample(history, { ...propertyOptions(9, 42), unbiased: true }))(
  "history %#: no lock-out and no false success, and a harmless change that is left alone is committed",
  async (story) => {
    const { quirks, sender, change, reconfigureMs, trouble, troubleAfterMs } = story;
    await using rig = await startRig({ quirks, reconfigureMs, clock: new TestClock() });
    let callOff;
    const whileHeld = () => {
      callOff = rig.clock.after(troubleAfterMs, () => TROUBLES[trouble](rig));
    };
    const result = await SENDERS[sender](rig, change, whileHeld).catch((error) => error);
    callOff?.();
    const told = `${JSON.stringify(story)}\n${result}`;
    if (typeof result !== "string") expect(result, told).toBeInstanceOf(FirewallError);
    expect(rig.simulator.committedXml, told).not.toMatch(/ssh_mgmt.*lan_net/);
    if (typeof result === "string") expect(rig.simulator.committedXml, told).toContain('"new"');
    if (change === ADD && trouble === "none") expect(result, told).toMatch(/^Committed/);
    expect(rig.lines().filter((line) => line === "commit").length, told).toBeLessThanOrEqual(1);
  },
);

test.runIf(THOROUGH).concurrent.each([
  ["is committed, in real time", undefined, undefined, /^Committed/],
  ["is withheld after a colleague's edit", new TestClock(), THEIRS, /did not activate: \+ IP4Address theirs/],
])("a change with 2,000 objects in a paged list, 50 ms away, %s", async (_, clock, edit, expected) => {
  await using rig = await startRig({ roundTripMs: 50, quirks: { pager: "everywhere" }, reconfigureMs: 20_000, clock });
  rig.simulator.console(Array.from({ length: 1999 }, (_, index) => `add IP4Address a${index} Address=192.0.2.9`));
  const whileHeld = () => edit && rig.simulator.console([edit]);
  expect(await SENDERS.commands(rig, ADD, whileHeld).catch(String)).toMatch(expected);
  expect(rig.simulator.committedXml.includes('"a1998"')).toBe(!edit);
});
