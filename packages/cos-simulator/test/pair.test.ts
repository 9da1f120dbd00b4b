import { waitUntil } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { startPair } from "../src/index.ts";
import { admitted } from "./terminal.ts";

const agree = ({ master, slave }) => master.committedXml === slave.committedXml.replace("fw1-b", "fw1-a");
const changes = (node) => node.console(["show -changes"]).replace(/ +/g, " ").split("\n").slice(2);

test("the nodes have their own keys, names and roles", async () => {
  await using pair = await startPair();
  const { master, slave } = pair;
  expect(master.fingerprints).not.toEqual(slave.fingerprints);
  expect(slave.committedXml).toContain('Name="fw1-b"');
  expect(agree(pair)).toBe(true);
  expect(master.console(["ha"])).toMatch(/MASTER.* ACTIVE.*ALIVE/s);
  expect(slave.console(["ha"])).toMatch(/SLAVE.*INACTIVE.*ALIVE/s);
  pair.failOver();
  expect(master.console(["ha"])).toContain("INACTIVE");
  await slave.close();
  expect(master.console(["ha"])).toMatch(/ ACTIVE.*DEAD/s);
});

test.each(["commit", "cancel"])(
  "%s on the other node ends an activation on both, and its own edits stay",
  async (end) => {
    await using pair = await startPair();
    const { master, slave } = pair;
    master.console(["add PSK own", "set IPPolicy 4 Index=1", "delete ServiceTCPUDP http"]);
    const own = changes(master);
    slave.console(["add PSK shared"]);
    expect(changes(slave)).toEqual(["+ PSK shared"]);
    slave.console(["activate"]);
    expect(master.awaitsCommit).toBe(true);
    master.console([end]);
    expect([slave.awaitsCommit, agree(pair)]).toEqual([false, true]);
    expect(master.committedXml.includes('"shared"')).toBe(end === "commit");
    expect([changes(master), changes(slave)]).toEqual([own, []]);
  },
);

test("the deadline rolls both back", async () => {
  await using pair = await startPair({ validationTimeoutMs: 10 });
  pair.master.console(["add PSK lost", "activate"]);
  await waitUntil(() => !pair.slave.awaitsCommit);
  for (const node of [pair.master, pair.slave]) expect(node.console(["show PSK"])).not.toContain("lost");
});

test("nodes that were made to disagree agree again after a synchronised commit", async () => {
  await using pair = await startPair();
  pair.slave.commitAlone(["add PSK stray"]);
  expect(() => pair.slave.commitAlone(["add PSK half", "nope"])).toThrow("line 2");
  expect([agree(pair), changes(pair.slave)]).toEqual([false, []]);
  pair.synchronised = false;
  pair.master.console(["add PSK alone", "activate", "commit"]);
  expect(pair.slave.committedXml).not.toContain("alone");
  pair.synchronised = true;
  pair.master.console(["activate", "commit"]);
  expect([agree(pair), changes(pair.slave)]).toEqual([true, []]);
});

test("one node can be locked out, at once or by an activation", async () => {
  await using pair = await startPair({ reconfigureMs: 0 });
  const { master, slave } = pair;
  slave.lockOut("now");
  expect([await admitted(master), await admitted(slave)]).toEqual([true, false]);
  slave.lockOut("while-activated");
  expect(await admitted(slave)).toBe(true);
  master.console(["activate"]);
  await waitUntil(async () => !(await admitted(slave)));
  expect(await admitted(master)).toBe(true);
  master.console(["cancel"]);
  expect(await admitted(slave)).toBe(true);
});
