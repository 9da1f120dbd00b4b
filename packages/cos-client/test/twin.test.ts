// Random scripts, with the slips that people make, against a second simulator on which the same lines are typed.

import { planBetween, planScript, readConfiguration, scriptOf, wireOf } from "@pi-clavister/cos-model";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { propertyOptions, THOROUGH } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FirewallError, ModelError, parseScript } from "../src/index.ts";
import { INBOUND, NOTHING, startDeployRig } from "./deploy-rig.ts";

const rule = (name, service = "http") =>
  `add IPPolicy ${name && `Name=${name} `}${INBOUND} DestinationNetwork=dmz_net Service=${service}`;
const SITE = [
  rule("twin"),
  rule("twin", "ssh"),
  rule(""),
  "add IPRuleFolder Name=Old",
  "cc IPRuleFolder Old",
  rule("inner"),
  rule("lan_ping", "ssh"),
  "cc",
  "add IP4Address spare Address=10.0.0.1",
  "add AddressFolder Servers",
  "add IP4Address Servers/db Address=10.0.0.2",
];

const often = (usual, ...slips) =>
  fc.oneof({ arbitrary: usual, weight: 9 }, { arbitrary: fc.constantFrom(...slips), weight: 1 });
const number = fc.integer({ min: 1, max: 9 });
const ruleName = fc.constantFrom("lan_ping", "block_ssh", "web_in", "twin", "inner", "new0", "nowhere");
const ruleIdentifier = often(
  fc.oneof(
    { arbitrary: ruleName, weight: 4 },
    { arbitrary: number, weight: 1 },
    { arbitrary: fc.constantFrom("2(lan_ping)", "5(twin)", "6(twin)", "1(inner)"), weight: 1 },
  ),
  "LAN_PING",
  "Old/inner",
  "3(lan_ping)",
);
const policy = often(fc.constant("IPPolicy"), "ippolicy", "IPRule", "IPPolcy", "Service IPPolicy");
const address = often(fc.constantFrom("spare", "Servers/db", "db", "nowhere"), "Spare", "servers/db");
const tail = often(
  fc.constant(""),
  " -disabled",
  " -Force",
  " -silent",
  " extra",
  " disable",
  " Acton=Deny",
  " Acton=",
  " -disable=no",
);
const edit = fc.oneof(
  fc.tuple(fc.option(number), fc.constantFrom("", " -disable", " Action=Deny")).map(
    ([index, more]) =>
      (at) =>
        `${rule(`new${at}`, "https")}${index ? ` Index=${index}` : ""}${more}`,
  ),
  fc.tuple(policy, ruleIdentifier).map(
    ([type, id]) =>
      () =>
        `delete ${type} ${id}`,
  ),
  fc.tuple(policy, ruleIdentifier, fc.constantFrom("-disable", "Action=Deny", "Index=1", "Index=4", "Name=")).map(
    ([type, id, what]) =>
      (at) =>
        `set ${type} ${id} ${what === "Name=" ? `Name=renamed${at}` : what}`,
  ),
  address.map((name) => () => `delete IP4Address ${name}`),
  fc.tuple(address, fc.boolean()).map(
    ([name, renames]) =>
      (at) =>
        `set IP4Address ${name} ${renames ? `Name=renamed${at}` : "Address=10.0.0.9"}`,
  ),
  fc.constant((at) => `add IP4Address host${at} Address=10.1.0.${at}`),
  fc.constantFrom("delete User auditor", "delete IPRuleFolder Old", "delete Route 3").map((line) => () => line),
);
const context = often(
  fc.constantFrom("", "", "", "cc IPRuleFolder Old", "cc IPRuleSet main", "cc AddressFolder Servers"),
  "cc IPRuleFolder old",
  "cc IPRuleFolder 8",
  "cc RoutingTable main",
  "cc LocalUserDatabase AdminUsers",
  "cc IP4Address spare",
);
const scripts = fc
  .array(fc.tuple(context, edit, tail), { minLength: 1, maxLength: 4 })
  .map((blocks) => blocks.flatMap(([cc, line, more], at) => (cc ? [cc, line(at) + more, "cc /"] : line(at) + more)));

/** All that is pending and committed, as the simulator itself writes it. Only the order of rules and routes counts. */
function stateOf(simulator) {
  let depth = [];
  const lines = simulator
    .console(["script -create -show"])
    .split("\n")
    .flatMap((line) => {
      if (!line.startsWith("cc ")) return `${depth.join()} ${line}`;
      depth = line === "cc .." ? depth.slice(0, -1) : [...depth, line];
      return [];
    });
  const { ordered = [], named = [] } = Object.groupBy(lines, (line) =>
    / add (IPPolicy|IPRule|IPRuleFolder|Route) /.test(line) ? "ordered" : "named",
  );
  return [
    ...ordered.filter((line) => !line.includes(" Route ")),
    ...ordered.filter((line) => line.includes(" Route ")),
    ...named.sort(),
  ];
}

/** What typing the lines leaves, and whether each line that failed names something that exists nowhere. */
function type(twin, lines) {
  const failures = lines.map((_, at) => {
    twin.console(["reject -all"]);
    return twin.console(lines.slice(0, at + 1)).split("Error:").length - 1;
  });
  const refused = lines.filter((_, at) => failures[at] > (failures[at - 1] ?? 0));
  const state = stateOf(twin);
  const isGone = (line) =>
    !twin
      .console(["script -create -show"])
      .toLowerCase()
      .includes(
        line
          .split(" ")
          .find((word, at) => at > 1 && !/^ip/i.test(word))
          ?.toLowerCase()
          .replace(/.*[(/]|\)/g, ""),
      );
  const missed = refused.filter((line) => line.startsWith("delete") && !isGone(line));
  twin.console(["reject -all"]);
  return { state, refused, missed };
}

test("a script's steps leave what typing it leaves", { timeout: 3_600_000 }, async () => {
  await using twin = await startSimulator({ configuration: SITE });
  const base = readConfiguration(twin.committedXml);
  let accepted = 0;
  const property = fc.property(scripts, (lines) => {
    let after;
    try {
      after = planScript(base, parseScript(lines.join("\n"))).after;
    } catch (error) {
      return error instanceof ModelError;
    }
    const output = twin.console(scriptOf(planBetween(base, after).steps, wireOf));
    const state = stateOf(twin);
    twin.console(["reject -all"]);
    if (output.includes("Error:")) return true;
    const typed = type(twin, lines);
    expect([state, typed.missed]).toEqual([typed.state, []]);
    accepted++;
    return true;
  });
  await fc.assert(property, propertyOptions(1000));
  expect(accepted).toBeGreaterThan(100);
});

/** Deploys, and checks the result's claim against the firewall. `cutAt` counts the commands that arrive. */
async function deployBeside(twin, lines, quirks, cutAt = 0, runsFirst = false) {
  let count = 0;
  const intercept = (line, session) => {
    if (++count !== cutAt) return false;
    if (runsFirst) session.execute(line);
    rig.relay.drop();
    return true;
  };
  await using rig = await startDeployRig({ configuration: SITE, quirks, intercept });
  const before = stateOf(rig.simulator);
  const result = await rig.deploy(lines.join("\n"), { attended: true }).catch((error) => error);
  const commands = count;
  await rig.clock.advance(60_000);
  const found = [stateOf(rig.simulator), rig.pending()];
  if (!(result instanceof Error)) expect(found).toEqual([type(twin, lines).state, NOTHING]);
  else {
    expect(result).toBeInstanceOf(FirewallError);
    const saysWhatChanged =
      result.outcome === "outcome unknown" || /Left pending|may still be pending/.test(result.message);
    if (!saysWhatChanged) expect([result.message, ...found]).toEqual([result.message, before, NOTHING]);
  }
  return commands;
}

const quirks = fc.record({
  indexesShift: fc.constantFrom("at-delete", "at-commit"),
  pendingList: fc.constantFrom("until-commit", "until-activate"),
  editsAtRollback: fc.constantFrom("discarded", "kept"),
});

test("a deploy succeeds with the twin's result, or changes nothing, or says what it did", {
  timeout: 3_600_000,
}, async () => {
  await using twin = await startSimulator({ configuration: SITE });
  const property = fc.asyncProperty(
    scripts,
    quirks,
    fc.nat(60),
    fc.boolean(),
    async (lines, chosen, cutAt, runsFirst) => {
      if ((await deployBeside(twin, lines, chosen)) > 10) await deployBeside(twin, lines, chosen, cutAt, runsFirst);
    },
  );
  await fc.assert(property, propertyOptions(5, 25));
});

test.runIf(THOROUGH)("so it does with a cut at each step", { timeout: 600_000 }, async () => {
  await using twin = await startSimulator({ configuration: SITE });
  const lines = [`${rule("new")} Index=2`, "cc IPRuleFolder Old", "delete IPPolicy inner"];
  const commands = await deployBeside(twin, lines, {});
  expect(commands).toBeGreaterThan(30);
  for (let cutAt = 1; cutAt <= commands; cutAt++)
    await deployBeside(
      twin,
      lines,
      { pendingList: cutAt % 4 < 2 ? "until-commit" : "until-activate" },
      cutAt,
      cutAt % 2 === 0,
    );
});
