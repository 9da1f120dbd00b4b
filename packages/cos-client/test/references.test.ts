import { expect, test } from "vitest";
import { defineSecret, formatReport, parseScript, runScript } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

const asModel = (rig, command, context) => rig.firewall.run({ command, context }, { actor: "model" });
const storedKey = (rig, name) => /PSKAscii: +(.*)/.exec(rig.simulator.console([`show PSK ${name}`]))[1];

test.each(['a "b" \\c $d ?e', "-starts with a dash", "räksmörgås–2027"])(
  "the secret %j arrives whole, and is masked from then on",
  async (value) => {
    await using rig = await startRig({ answers: { stats: (session) => session.print([`saw ${value} here`]) } });
    defineSecret("far", "PSK", value);
    await asModel(rig, "set PSK branch_psk PSKAscii={{secret:far}}");
    expect(storedKey(rig, "branch_psk")).toBe(value);
    await rig.run("ha");
    expect((await rig.newClient().run({ command: "stats" })).output).toBe("saw [REDACTED] here");
  },
);

test.each([
  ["set PSK branch_psk Comments={{random:k}}"],
  ['set PSK branch_psk Comments="PSKAscii={{random:k}}"'],
  ["set PSK branch_psk PSKAscii=x{{random:k}}"],
  ['set PSK branch_psk PSKAscii="{{ random:k }}"'],
  ["add PSK {{random:k}}"],
  ["dns -query={{random:k}}"],
  ["echo PSKAscii={{random:k}}"],
  ["show", "IPRuleSet {{random:k}}"],
  ["set User admin Password={{random:k}}", "LocalUserDatabase AdminUsers"],
  ["set PSK branch_psk PSKAscii={{random:K}}"],
  ["set PSK branch_psk PSKAscii={{env:FIREWALL_PASSWORD}}"],
])("the model's %s is not sent", async (command, context) => {
  await using rig = await startRig();
  rig.env.CLAVISTER_KEYCHAIN = "off";
  await asModel(rig, "set PSK branch_psk PSKAscii={{random:k}}");
  rig.simulator.commands = [];
  expect(await failureOf(asModel(rig, command, context))).toMatchObject({ outcome: "not sent", code: "bad-reference" });
  expect(rig.lines()).toEqual([]);
});

test("a script takes a secret from the environment, and sends nothing if one is missing", async () => {
  await using rig = await startRig();
  rig.env.SITE_KEY = "from the environment";
  const shown = [];
  const play = (text) =>
    runScript(rig.firewall, parseScript(text), { onResult: (_, { command }) => shown.push(command) });
  expect((await failureOf(play("ha\nset PSK branch_psk PSKAscii={{env:UNSET}}"))).reason).toMatch(
    /UNSET is not set.*No line was sent/,
  );
  expect((await failureOf(play("set PSK branch_psk PSKAscii={{secret:nobody}}"))).details.secret).toEqual({
    name: "nobody",
    type: "PSK",
  });
  await play("set PSK branch_psk PSKAscii={{env:SITE_KEY}}");
  expect([shown, storedKey(rig, "branch_psk")]).toEqual([
    ["set PSK branch_psk PSKAscii={{env:SITE_KEY}}"],
    rig.env.SITE_KEY,
  ]);
});

test("rows of a password table that arrive after its prompt stay masked", async () => {
  const table = ["Name   Password      Groups", "-----  ------------  --------", "anna   First-Pass-1  auditors"];
  await using rig = await startRig({ answers: { "show User": (session) => session.print(table) } });
  await rig.run("show User");
  rig.answers["cc /"] = (session) => session.print(["berit  Other-Pass-2  auditors"]);
  expect(formatReport(await rig.run("reject -all"))).toMatch(/berit +\[REDACTED\]/);
});
