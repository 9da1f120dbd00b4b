import { expect, test } from "vitest";
import { measureAnalysis, SHAPES } from "../src/policy/analysis.ts";
import { firstMatch, shadowedRules } from "../src/policy/oracle.ts";
import { generateRules, prefix, readClassBench } from "../src/policy/rules.ts";

const line = (source, ports, protocol = "0x06/0xFF") =>
  `@${source}\t192.0.2.0/24\t0 : 65535\t${ports}\t${protocol}\t0x0000/0x0000\t\n`;

test("a ClassBench file gives its TCP and UDP rules", () => {
  const rules = readClassBench(line("200.1.2.3/8", "80 : 81", "0x11/0xFF") + line("10.0.0.0/8", "0 : 0", "0x01/0xFF"));
  expect(rules.map(([source, , , ports, protocol]) => [prefix(source), ports, protocol])).toEqual([
    ["200.0.0.0/8", [80, 81], [17, 17]],
  ]);
  expect(() => readClassBench(`${line("10.0.0.0/8", "1 : 2")}add IPPolicy`)).toThrow("Line 2 is not");
});

test("the oracle finds a rule that others cover only together, and no rule with one port left", () => {
  const rules = readClassBench(
    line("10.0.0.0/9", "80 : 90") +
      line("10.128.0.0/9", "70 : 89") +
      line("10.0.0.0/8", "80 : 89") +
      line("10.0.0.0/8", "80 : 90"),
  );
  expect(shadowedRules(rules)).toEqual([2]);
  const [[source], [destination]] = rules[1];
  expect([89, 90, 91].map((port) => firstMatch(rules, [source, destination, 1, port, 6]))).toEqual([1, 3, -1]);
});

test("audit and trace agree with the oracle on each shape of a generated set", async () => {
  const rows = await measureAnalysis(generateRules(150), SHAPES, { flows: 200, samples: 1 });
  expect(rows.map(([name, , shadowed]) => [name, shadowed])).toEqual(Object.keys(SHAPES).map((name) => [name, "3"]));
});
