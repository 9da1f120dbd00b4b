import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { DEMO_CONFIGURATION, QUIRKS, startSimulator } from "../src/index.ts";

const ANY =
  "SourceInterface=any SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=all-nets Service=ssh";
const changes = (fw) => fw.console(["show -changes"]).replace(/ +/g, " ").split("\n").slice(2);
const script = (fw) => fw.console(["script -create -show"]);
const order = (fw) => script(fw).match(/(?<=IPPolicy Name=)\w+/g);

test("a move is one change, and reject undoes it", async () => {
  await using fw = await startSimulator();
  expect(fw.console(["set IPPolicy 1 Index=3"])).toBe("Modified IPPolicy 3(lan_https).");
  expect(order(fw)).toEqual(["lan_ping", "block_ssh", "lan_https", "web_in"]);
  fw.console(["set IPPolicy web_in Index=4"]);
  expect(changes(fw)).toEqual(["* IPPolicy 3(lan_https)"]);
  fw.console(["reject IPPolicy 3"]);
  expect(order(fw)).toEqual(["lan_https", "lan_ping", "block_ssh", "web_in"]);
  expect(changes(fw)).toEqual([]);
});

test.each([
  ["at-delete", "lan_ping", /"lan_https" not found/],
  ["at-commit", "lan_https", /This object is deleted/],
])("indexes shift %s", async (indexesShift, first, shown) => {
  await using fw = await startSimulator({ quirks: { indexesShift } });
  expect(fw.console(["delete IPPolicy 1", "activate", "show IPPolicy 1"])).toContain(`Name:  ${first}`);
  expect(fw.console(["show IPPolicy lan_https"])).toMatch(shown);
  expect(/^- +1 +lan_https/m.test(fw.console(["show IPPolicy"]))).toBe(indexesShift === "at-commit");
  expect(fw.console(["set IPPolicy lan_https Comments=x"])).toMatch(/^Error/);
  expect(script(fw)).not.toContain("lan_https");
  expect(changes(fw)).toEqual(["- IPPolicy 1(lan_https)"]);
  expect(fw.console(["commit", "show IPPolicy 1", "undelete IPPolicy lan_https"])).toMatch(/lan_ping.*No deleted/s);
});

test.each(QUIRKS.indexesShift)("undelete restores the place and the edits (%s)", async (indexesShift) => {
  await using fw = await startSimulator({ quirks: { indexesShift } });
  const before = script(fw);
  fw.console(["cc RoutingTable main", "delete Route 2", "undelete Route 2"]);
  expect(script(fw)).toBe(before);
  fw.console([
    "set ServiceTCPUDP http Comments=x",
    "delete ServiceTCPUDP http",
    "add ServiceTCPUDP http DestinationPorts=81",
  ]);
  expect(fw.console(["undelete ServiceTCPUDP http"])).toContain("already exists");
  fw.console(["reject ServiceTCPUDP http", "undelete ServiceTCPUDP http"]);
  expect(changes(fw)).toEqual(["* ServiceTCPUDP http"]);
});

test("reject reaches inside an object only with -recursive", async () => {
  await using fw = await startSimulator();
  const before = script(fw);
  fw.console([
    "cc RoutingTable main",
    "set Route 5 Index=1",
    "delete Route 2",
    "cc",
    "set RoutingTable main Comments=x",
  ]);
  fw.console(["reject RoutingTable main"]);
  expect(changes(fw)).toEqual(["* Route main/1", "- Route main/1"]);
  fw.console(["reject RoutingTable main -recursive"]);
  expect(script(fw)).toBe(before);
});

test.each(QUIRKS.indexesShift)(
  "rejecting what is listed, in any order, undoes any edits (%s)",
  async (indexesShift) => {
    await using fw = await startSimulator({ quirks: { indexesShift }, configuration: DEMO_CONFIGURATION });
    const before = script(fw);
    const index = fc.integer({ min: 1, max: 10 });
    const edit = fc
      .tuple(fc.nat(7), index, index)
      .map(
        ([kind, a, b]) =>
          [
            `set IPPolicy ${a} Index=${b}`,
            `set IPRuleFolder Temporary Index=${b}`,
            `delete IPPolicy ${a}`,
            `add IPPolicy Name=new${a} Index=${b} ${ANY}`,
            `set IPPolicy ${a} Name=renamed${b} -disable`,
            "delete IPRuleFolder Temporary",
            "delete IP4Address old_printer",
            "add IP4Address old_printer Address=10.0.0.1",
          ][kind],
      );
    const property = fc.property(fc.array(edit, { maxLength: 12 }), fc.nat(), (edits, pick) => {
      fw.console(["reject -all", ...edits]);
      const topLevel = () => changes(fw).filter((row) => !row.includes("/"));
      for (let left = topLevel().length; left > 0; left--) {
        const rows = topLevel();
        fw.console([`reject ${rows[pick % rows.length].slice(2)}`]);
      }
      expect(changes(fw)).toEqual([]);
      expect(script(fw)).toBe(before);
    });
    await fc.assert(property, propertyOptions(30, 150));
  },
);
