import { basename } from "node:path";
import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { backUp, diffConfiguration } from "../src/index.ts";
import { INBOUND, startDeployRig } from "./deploy-rig.ts";

const number = fc.integer({ min: 1, max: 6 });
const name = fc.constantFrom("a", "b", "c", "twin");
const RULE = `${INBOUND} DestinationNetwork=dmz_net`;
const edit = fc.oneof(
  fc
    .tuple(name, number)
    .map(([n, i]) => [`add IP4Address ${n} Address=10.0.0.${i} Comments="say \\"${i}\\" for \\$5"`]),
  fc.tuple(name, name).map(([n, member]) => [`add IP4Group group_${n} Members=${member},lan_net`]),
  name.map((n) => [`delete IP4Group group_${n}`, `delete IP4Address ${n}`]),
  fc
    .tuple(name, number, fc.constantFrom("http", "ssh"))
    .map(([n, i, service]) => [`add IPPolicy Index=${i} Name=${n} ${RULE} Service=${service}`]),
  number.map((i) => [`add IPRule Index=${i} Action=Drop ${RULE} Service=http`]),
  number.map((i) => [`delete IPPolicy ${i}`, `delete IPRuleFolder ${i}`]),
  fc.tuple(number, number).map(([from, to]) => [`set IPPolicy ${from} Index=${to}`]),
  fc
    .tuple(number, fc.constantFrom("-disable", "-enable", "Action=Deny", "Comments=<empty>", "Name=renamed"))
    .map(([i, what]) => [`set IPPolicy ${i} ${what}`]),
  fc
    .tuple(name, number)
    .map(([n, i]) => [
      `add IPRuleFolder Index=${i} Name=f_${n}`,
      `cc IPRuleFolder ${i}`,
      `add IPPolicy Name=${n} ${RULE} Service=ssh`,
    ]),
  fc
    .tuple(number, fc.boolean())
    .map(([i, adds]) => [
      "cc RoutingTable main",
      adds ? `add Route Index=${i} Interface=dmz Network=10.${i}.0.0/16` : `delete Route ${i}`,
    ]),
  number.map((i) => [`set PSK branch_psk PSKAscii="key number ${i}"`]),
  fc
    .tuple(name, fc.boolean())
    .map(([n, adds]) => [
      "cc LocalUserDatabase AdminUsers",
      adds ? `add User ${n} Password=Pass-of-${n} Groups=auditors` : `delete User ${n}`,
    ]),
);
const edits = fc.array(edit, { minLength: 1, maxLength: 14, size: "max" });
const quirks = fc.record({
  indexesShift: fc.constantFrom("at-delete", "at-commit"),
  rules: fc.constantFrom("root", "rule-set"),
});

test("random changes are rolled back exactly", { timeout: 3_600_000 }, async () => {
  const property = fc.asyncProperty(quirks, edits, edits, async (chosen, history, changes) => {
    await using rig = await startDeployRig({ quirks: chosen });
    // An edit that does not fit is refused by the firewall, which is one more way to be random.
    const commitAll = (list) => {
      for (const lines of list)
        rig.simulator.console(
          lines.some((line) => /IP(Policy|Rule)/.test(line)) ? ["cc IPRuleSet main", ...lines] : lines,
        );
      rig.simulator.console(["activate", "commit"]);
    };
    // The simulator's own text, apart from the order of named objects, which means nothing.
    const state = () => {
      const lines = rig
        .committed()
        .split("\n")
        .map(
          (line) =>
            line
              .match(/^\s*<\/?\w+|\S+="[^"]*"/g)
              ?.sort()
              .join(" ") ?? "",
        );
      return [
        lines.toSorted(),
        lines
          .filter((line) => /<\/?(IPPolicy|IPRule|IPRuleFolder|Route)\b/.test(line))
          .sort((a, b) => Number(a.includes("<Route")) - Number(b.includes("<Route"))),
      ];
    };
    commitAll(history);
    const [{ path }, before] = [await backUp(rig.firewall), state()];
    commitAll(changes);
    await rig.rollBack({ to: basename(path) });
    expect([(await diffConfiguration(rig.firewall)).diff, state()]).toEqual(["", before]);
  });
  await fc.assert(property, propertyOptions(8, 40));
});
