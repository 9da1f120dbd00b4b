import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute, Fleet } from "@pi-clavister/subcommands";
import { lacks, startSshd } from "@pi-clavister/test-kit";
import { expect, it } from "vitest";
import { startRig } from "./rig.ts";

const HEADER = "name,host,port,username,fingerprint,passwordEnv,tags,haPeer,jump";
const row = (name, { port, admin }, fingerprint, rest = "") =>
  `${name},127.0.0.1,${port},${admin.username},${fingerprint},env:FIREWALL_PASSWORD,${rest}`;

it("imports a spreadsheet twice, and lists the firewalls", async () => {
  await using rig = await startRig();
  const { simulator } = rig;
  const [pin] = simulator.fingerprints;
  const rows = [
    row("hq", simulator, pin, '"Core,se",branch-2'),
    row("branch-2", { ...simulator, port: 2222 }, pin, "se,hq"),
  ];
  rig.write("fleet.csv", `\ufeff${[HEADER, ...rows].join("\r\n")}`);
  expect((await rig.cli("import", "fleet.csv")).stdout).toMatch(
    /^Imported 2 to .*: hq, branch-2\nNo row, .*: default\n$/,
  );
  expect(JSON.parse((await rig.cli("import", "fleet.csv", "--json")).stdout)).toMatchObject({
    ok: true,
    imported: [],
    unchanged: ["hq", "branch-2"],
  });

  const account = `${simulator.admin.username}@127.0.0.1:${simulator.port}`;
  expect((await rig.cli("list", "--tag", "core")).stdout).toBe(`hq  ${account}  Core,se  peer branch-2\n`);
  writeFileSync(join(rig.agent, "clavister.d/old.json"), "{}");
  expect((await rig.cli("list")).stdout.split("\n")).toEqual([
    `default   ${account}`,
    expect.stringMatching(/^branch-2 {2}\S+:2222 +se {7}peer hq$/),
    `hq        ${account}  Core,se  peer branch-2`,
    expect.stringMatching(/^old {7}unusable: .*"host" is not set/),
    "",
  ]);
  const objects = (await rig.cli("list", "--json")).stdout.trim().split("\n").map(JSON.parse);
  expect(objects.slice(2)).toMatchObject([
    { firewall: "hq", ok: true, port: simulator.port, tags: ["Core", "se"], haPeer: "branch-2", jump: [] },
    { firewall: "old", ok: false, error: { code: "bad-config" } },
  ]);
  expect(simulator.commands).toEqual([]);
});

it("stops trusting a removed key once that is confirmed, also in a session that is open", async () => {
  await using rig = await startRig();
  const [old] = rig.simulator.fingerprints;
  const kept = `SHA256:${"A".repeat(43)}`;
  rig.addFirewall("hq", rig.simulator, { hostKeySha256: [old, kept] });
  rig.write("fleet.csv", `${HEADER}\n${row("hq", rig.simulator, kept)}`);
  const fleet = new Fleet(join(rig.agent, "clavister.json"), { env: rig.processOptions.env });
  const about = async () => (await fleet.get("hq")).firewall.run({ command: "about" });
  const importWith = (confirm, options = {}) =>
    execute(
      { name: "import", operands: [join(rig.processOptions.cwd, "fleet.csv")], options },
      {
        signal: new AbortController().signal,
        nextSteps: {},
        fleet: async () => fleet,
        open: () => ({ write() {}, end() {} }),
        confirm,
      },
    );

  await expect(importWith(undefined)).rejects.toThrow(`hq:\n  - hostKeySha256 ${old}\nNothing was imported`);
  expect(await importWith(async (details) => !details.includes(old))).toMatchObject([{ verdict: "declined" }]);
  expect((await about()).output).toContain("cOS Core");
  await importWith(undefined, { yes: "" });
  await expect(about()).rejects.toMatchObject({ code: expect.stringContaining("host-key") });
  await fleet.close();
});

it("pins nothing where nobody can be asked", async () => {
  await using rig = await startRig();
  rig.write("fleet.csv", `${HEADER}\n${row("hq", rig.simulator, "")}`);
  expect((await rig.cli("import", "fleet.csv")).stderr).toContain("line 2: It has no fingerprint");
  expect(existsSync(join(rig.agent, "clavister.d"))).toBe(false);
  rig.addFirewall("hq", rig.simulator);
  expect((await rig.cli("import", "fleet.csv", "--yes")).stderr).toContain(
    `Until then it trusts ${rig.simulator.fingerprints[0]}`,
  );
});

it.skipIf(lacks("sshd", "ssh-keygen"))("scans through a bastion, and pins only what was confirmed", async () => {
  await using rig = await startRig();
  await using sshd = await startSshd();
  const { port, username, fingerprints, clientKeyPath } = sshd;
  const auth = { type: "privateKey", privateKeyPath: clientKeyPath };
  rig.write("gate.json", JSON.stringify({ host: "127.0.0.1", port, username, hostKeySha256: fingerprints, auth }));
  rig.write(
    "fleet.csv",
    [HEADER, row("hq", rig.simulator, "", ",,gate.json"), row("lab", rig.simulator, "")].join("\n"),
  );
  const shown = [];
  const importAnswering = (...answers) =>
    execute(
      { name: "import", operands: [join(rig.processOptions.cwd, "fleet.csv")], options: {} },
      {
        signal: new AbortController().signal,
        nextSteps: {},
        fleet: async () => new Fleet(join(rig.agent, "clavister.json")),
        open: () => ({ write() {}, notice() {}, progress() {}, end() {} }),
        confirm: async (details) => shown.push(details) && answers.shift(),
      },
    );

  expect(await importAnswering(true, false)).toMatchObject([{ verdict: "declined" }]);
  expect(existsSync(join(rig.agent, "clavister.d"))).toBe(false);
  expect(sshd.log()).toContain("Accepted publickey");
  await importAnswering(true, true);
  const { hostKeySha256 } = JSON.parse(readFileSync(join(rig.agent, "clavister.d/hq.json"), "utf8"));
  expect(hostKeySha256).toEqual([rig.simulator.fingerprints[0]]);
  expect(shown).toEqual(Array(4).fill(expect.stringContaining(hostKeySha256[0])));
  expect((await rig.cli("import", "fleet.csv")).stdout).toContain("that you verified stay trusted: hq, lab");
  expect((await rig.cli("list", "--firewall", "hq")).stdout).toContain(`via 127.0.0.1:${port}`);
  expect((await rig.cli("run", "about", "--firewall", "hq")).stdout).toContain("cOS Core");
});
