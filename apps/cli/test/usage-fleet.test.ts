import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { startPair, startSimulator } from "@pi-clavister/cos-simulator";
import { expect, test } from "vitest";
import { hitsIn, stored, WEB } from "./log-lines.ts";
import { startRig } from "./rig.ts";

const webLines = (simulator, count) =>
  Array.from({ length: count }, (_, n) => simulator.send({ ...WEB, sourcePort: 4000 + 100 * count + n })).flat();

/** For each firewall: its hits, or the code of its failure. */
function outcomesOf({ stdout }) {
  const lines = stdout.trim().split("\n");
  return Object.fromEntries(
    lines.map((line) => [JSON.parse(line).firewall, JSON.parse(line).error?.code ?? hitsIn({ stdout: line })]),
  );
}

test("a fleet never takes one firewall's lines for another's", async () => {
  await using rig = await startRig();
  for (const name of ["b01", "b02"]) rig.addFirewall(name, rig.simulator, { tags: ["branch"] });
  rig.write("fw.log", stored("b01", rig.simulator.send(WEB)));
  const { stdout } = await rig.cli("usage", "--tag", "branch", "--log", "fw.log", "--json");
  const results = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(Object.fromEntries(results.map(({ firewall, ok }) => [firewall, ok]))).toEqual({ b01: true, b02: false });
});

test("a log that does not tell its firewalls apart is not given to each of a fleet", async () => {
  await using rig = await startRig();
  const lines = rig.simulator.send(WEB);
  for (const name of ["b01", "b02"]) rig.addFirewall(name, rig.simulator, { trafficLog: "../../../bare.lo?" });
  rig.addFirewall("b03", rig.simulator, { trafficLog: "../../../b03.log" });
  for (const name of ["bare.log", "b03.log"]) rig.write(name, lines.join("\n"));
  rig.write("relay.log", stored("relay", lines));
  const refused = await Promise.all([
    rig.cli("usage", "--all", "--log", "bare.log"),
    rig.cli("usage", "--all", "--log", "relay.log"),
    rig.cli("report", "--all", "--log", "bare.log", "--json"),
    rig.cli("usage", "--firewall", "b01"),
  ]);
  for (const { code, stdout, stderr } of refused) {
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining("given for several firewalls")]);
    expect(stdout).not.toContain("lan_https");
  }
  const answered = await Promise.all([
    rig.cli("usage", "--firewall", "b01", "--log", "bare.log", "--json"),
    rig.cli("usage", "--firewall", "b03", "--json"),
  ]);
  expect(answered.map(hitsIn)).toEqual([1, 1]);
});

test("what is shared names no firewall", async () => {
  await using rig = await startRig();
  for (const name of ["acme1", "acme2"]) rig.addFirewall(name, rig.simulator, { tags: ["branch"] });
  rig.write("fw.log", ["acme1", "acme2"].map((host) => stored(host, rig.simulator.send(WEB))).join(""));
  const forms = [
    ["--firewall", "acme1"],
    ["--tag", "branch"],
  ].flatMap((words) => [words, [...words, "--json"]]);
  for (const { code, stdout } of await Promise.all(
    forms.map((words) => rig.cli("usage", "--log", "fw.log", "--share", ...words)),
  )) {
    expect([code, stdout]).toEqual([0, expect.stringContaining("agreed")]);
    expect(stdout).not.toContain("acme");
  }
});

test("what is shared names nothing when a firewall fails", async () => {
  await using rig = await startRig();
  rig.addFirewall("acme1", rig.simulator);
  rig.write("fw.log", ["acme8", "acme9"].map((host) => stored(host, rig.simulator.send(WEB))).join(""));
  const { stdout, stderr } = await rig.cli("usage", "--all", "--log", "fw.log", "--share", "--json");
  expect([stdout, stderr]).toEqual([expect.not.stringContaining("acme"), expect.stringContaining("acme9")]);
  expect(stdout).toContain("bad-log");
});

test("sites that were set up alike do not get each other's lines", async () => {
  await using rig = await startRig();
  await using other = await startSimulator({ maxSessions: 20 });
  const rename = (simulator, name) => simulator.console([`set Device Name=${name}`, "activate", "commit"]);
  for (const simulator of [rig.simulator, other]) rename(simulator, "edge");
  rig.addFirewall("south", other, { tags: ["solo"] });
  const usage = async ([first, second], ...words) => {
    rig.write("fw.log", stored(first, webLines(rig.simulator, 1)) + stored(second, webLines(other, 2)));
    return outcomesOf(await rig.cli("usage", "--json", "--log", "fw.log", ...words));
  };
  const refused = { default: "bad-log", south: "bad-log" };
  expect(await usage(["edge", "edge"], "--all")).toEqual(refused);
  expect(await usage(["192.168.1.1", "192.168.1.1"], "--all")).toEqual(refused);
  expect(await usage(["edge.north.example", "edge.south.example"])).toEqual({ default: "bad-log" });
  expect(await usage(["relay", "relay"], "--tag", "solo")).toEqual({ south: 3 });
  rename(other, "edge2");
  expect(await usage(["edge", "edge2"], "--all")).toEqual({ default: 1, south: 2 });
  await rig.cli("backup", "--all");
  expect(await usage(["edge2", "edge2"])).toEqual({ default: "bad-log" });
});

test("firewalls whose settings name one log are told apart by their backups", async () => {
  await using rig = await startRig({ settings: { trafficLog: "../../link.log" } });
  await using other = await startSimulator({ maxSessions: 20 });
  other.console(["set Device Name=edge2", "activate", "commit"]);
  rig.addFirewall("south", other, { trafficLog: "../../../fw.log" });
  rig.write("fw.log", stored("edge2", webLines(other, 2)));
  symlinkSync("fw.log", join(rig.processOptions.cwd, "link.log"));
  const usage = async () => outcomesOf(await rig.cli("usage", "--all", "--json"));
  expect(await usage()).toEqual({ default: "bad-log", south: "bad-log" });
  await rig.cli("backup", "--all");
  expect(await usage()).toEqual({ default: "bad-log", south: 2 });
  for (const name of ["south", "west"])
    rig.addFirewall(name, other, { trafficLog: "../../../fw.log", trafficLogHost: "edge2" });
  expect(await usage()).toMatchObject({ south: "bad-log", west: "bad-log" });
});

test("the lines of an HA peer count too, and the user is asked while its name is not known", async () => {
  await using rig = await startRig();
  await using pair = await startPair({ reconfigureMs: 20, maxSessions: 20 });
  rig.addFirewall("na", pair.master, { haPeer: "nb", tags: ["pair"] });
  rig.addFirewall("nb", pair.slave, { haPeer: "na", tags: ["pair"] });
  rig.write("ha.log", stored("fw1-a", webLines(pair.master, 1)) + stored("fw1-b", webLines(pair.slave, 2)));
  const usage = (...words) => rig.cli("usage", "--json", "--log", "ha.log", ...words);
  expect(outcomesOf(await usage("--tag", "pair"))).toEqual({ na: 3, nb: 3 });
  expect((await usage("--firewall", "na")).stderr).toContain(`HA peer: "fw1-b"?`);
  await rig.cli("backup", "--firewall", "nb");
  expect(outcomesOf(await usage("--firewall", "na"))).toEqual({ na: 3 });
});

test("a fleet is warned before it is changed", async () => {
  await using rig = await startRig({ settings: { trafficLog: "../../fw.log" } });
  rig.write("fw.log", stored("default", webLines(rig.simulator, 1)) + stored("stranger", webLines(rig.simulator, 2)));
  const { stdout, stderr } = await rig.cli("deny", "lan_net", "198.51.100.9", "tcp/443", "--all", "--yes", "--json");
  expect(stderr).toMatch(/"stranger" were left out[\s\S]*1 committed/);
  expect(JSON.parse(stdout).warnings.join()).toContain("stranger");
});
