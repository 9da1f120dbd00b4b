import { expect, test } from "vitest";
import { largeConfiguration, startSimulator } from "../src/index.ts";

test("20,000 rules and 50,000 addresses can be listed, edited and activated", async () => {
  await using fw = await startSimulator({ configuration: largeConfiguration({ rules: 20_000, addresses: 50_000 }) });
  const run = (...lines) => fw.console(lines).replace(/ +/g, " ");
  expect(run("cc IPRuleSet main", "show IPPolicy").split("\n").at(-1)).toMatch(/^ 20004 rule19999 /);
  expect(run("delete IP4Address host39999")).toContain("is used by other objects");
  run(
    "cc IPRuleSet main",
    "delete IPPolicy rule19999",
    "set IPPolicy 20003 Comments=x",
    "cc",
    "delete IP4Address host39999",
  );
  expect(run("show -changes").split("\n").slice(2)).toEqual([
    "* IPPolicy 20003(rule19998)",
    "- IPPolicy 20004(rule19999)",
    "- IP4Address host39999",
  ]);
  expect(run("show -errors", "activate", "commit")).toMatch(/no errors.*Committed/s);
  expect(fw.committedXml.match(/ Name="(?:rule|host)\d+"/g)).toHaveLength(69_998);
});

test("names are found after a rename, a refused delete and a reject, and the first namesake wins", async () => {
  const configuration = ["add AddressFolder f", "add IP4Address f/a Address=10.0.0.1", "add IP4Group g Members=f/a"];
  await using fw = await startSimulator({
    configuration: [...configuration, ...largeConfiguration({ rules: 2, addresses: 0 })],
  });
  const run = (...lines) => fw.console(lines);
  expect(run("delete AddressFolder f", "delete IP4Address f/a").match(/is used/g)).toHaveLength(2);
  expect(run("show -changes")).toBe("There are no changes.");
  expect(run("set IP4Group g Name=h", "show IP4Group g", "show IP4Group h")).toMatch(/"g" not found.*f\/a/s);
  expect(run("reject IP4Group g", "show IP4Group h", "set IP4Group g Comments=x")).toMatch(/"h" not found.*Modified/s);
  expect(fw.committedXml).not.toContain('Comments="x"');
  expect(run("cc IPRuleSet main", "set IPPolicy 1 Name=rule1", "delete IPPolicy rule1")).toContain(
    "Removed IPPolicy 1(",
  );
});

test("a line of the configuration option that fails is named", async () => {
  await expect(startSimulator({ configuration: ["stats", "nonsense"] })).rejects.toThrow(
    "Check line 2 of the configuration",
  );
});
