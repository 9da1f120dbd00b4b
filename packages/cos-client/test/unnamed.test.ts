import { expect, test } from "vitest";
import { readChanges } from "../src/index.ts";
import { INBOUND, startDeployRig } from "./deploy-rig.ts";

const rule = (more) => `add IPPolicy ${INBOUND} DestinationNetwork=dmz_net ${more}`;
const configuration = [
  ...["Service=ssh Action=Deny", "Service=all_services", "Service=http"].map(rule),
  ...["Name=twin Service=https Action=Deny", "Name=twin Service=all_icmp"].map(rule),
];
const routes = (...lines) => ["cc RoutingTable main", ...lines];
const ask = (rig) => readChanges(rig.firewall, { actor: "model" });
const summary = ({ effects }) =>
  effects?.changes.map(({ kind, properties }) => [kind, ...properties.map(({ name }) => name)].join(" ")).sort();

test.each([
  [["set IPPolicy 5 Index=7"], ["moved"]],
  [["set IPPolicy 7 Index=1"], ["moved"]],
  [["set IPPolicy 9 Index=1"], ["moved"]],
  [
    ["set IPPolicy 7 Index=1", "delete IPPolicy lan_ping"],
    ["moved", expect.stringMatching(/^removed/)],
  ],
  [
    ["set IPPolicy 7 Index=1", "set IPPolicy 6 Index=9"],
    ["moved", "moved"],
  ],
  [
    ["set IPPolicy 6 Action=Deny", "set IPPolicy web_in Index=1"],
    ["changed Action", "moved"],
  ],
  [routes("set Route 5 Index=1"), ["moved"]],
  [routes("set Route 4 Metric=5"), ["changed Metric"]],
  [routes("set Route 2 Metric=5", "set Route 4 Metric=6"), ["changed Metric", "changed Metric"]],
  [routes("set Route 2 -disable"), [expect.stringMatching(/^changed Disabled$/i)]],
  [
    routes("add Route Interface=dmz Network=branch_net Index=1", "set Route 1 -disable"),
    [expect.stringMatching(/^added/)],
  ],
])("a model reads %j without writing on the firewall", async (lines, changes) => {
  for (const indexesShift of ["at-delete", "at-commit"]) {
    await using rig = await startDeployRig({ configuration, quirks: { indexesShift } });
    rig.simulator.console(lines);
    expect(summary(await ask(rig))).toEqual(changes);
    expect(rig.lines().filter((line) => !/^(show|cc|scp -f)\b/.test(line))).toEqual([]);
  }
});

test("where the other rules cannot be read, a model gets no values", async () => {
  const answers = Object.fromEntries(
    [2, 3, 4, 5, 6, 7, 8, 9].map((at) => [`show IPPolicy ${at}`, (session) => session.print(["Error: no"])]),
  );
  await using rig = await startDeployRig({ configuration, answers });
  rig.simulator.console(["set IPPolicy 7 Index=1"]);
  const { effects, errors } = await ask(rig);
  expect(effects).toBeUndefined();
  expect(errors.result.notes.join()).toContain("could not be read");
});

test.each([
  [{}, [expect.stringMatching(/^removed/)]],
  [{ backupHolds: "pending" }, undefined],
  [{ backupHolds: "pending", indexesShift: "at-commit" }, undefined],
])("with %j, a deleted route is not mistaken for the one that follows it", async (quirks, changes) => {
  await using rig = await startDeployRig({ quirks });
  rig.simulator.console(routes("delete Route 2"));
  expect(summary(await ask(rig))).toEqual(changes);
});
