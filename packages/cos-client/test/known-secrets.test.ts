import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KnownSecrets } from "@pi-clavister/redaction";
import { beforeEach, expect, test } from "vitest";
import {
  auditConfiguration,
  backUp,
  diffConfiguration,
  exportConfiguration,
  findUses,
  formatChanges,
  formatPlan,
  parseScript,
  planChanges,
  readChanges,
} from "../src/index.ts";
import { VAULT } from "../src/safety/vault.ts";
import { startDeployRig } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

/** Leaves what a new process knows. */
const forget = () => Object.assign(VAULT, { known: new KnownSecrets(), pskNames: new Set() });
beforeEach(() => void forget());

const plan = async (rig, text) => formatPlan((await planChanges(rig.firewall, parseScript(text))).plan);
const logOf = ({ directory }) =>
  readdirSync(join(directory, "clavister-log"))
    .map((name) => readFileSync(join(directory, "clavister-log", name)))
    .join();

async function startWith(lines) {
  const rig = await startDeployRig();
  await rig.deploy(lines.join("\n"));
  forget();
  return rig;
}

function plantBackup({ directory }, files) {
  const folder = join(directory, "clavister-backups/default/2026-01-02T03-04-05.000Z");
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}

const SHOW = "show IP4Address noted";
const NOTE = [
  'add PSK far Type=ASCII PSKAscii="R&D <key> \\$77"',
  'add IP4Address noted Address=192.0.2.9 Comments="far: R&D <key> \\$77"',
];

test("a key that a comment repeats is masked after any reading of the configuration", async () => {
  await using rig = await startDeployRig();
  rig.simulator.console(NOTE);
  const seen = async (read) => {
    forget();
    await read(rig.firewall);
    return /far: .*/.exec((await rig.run(SHOW)).output)[0].trim();
  };
  expect(await seen(() => {})).toBe("far: R&D <key> $77");
  expect(await seen(readChanges)).toBe("far: [REDACTED]");
  rig.simulator.console(["activate"]);
  await rig.clock.advance(1000);
  rig.simulator.console(["commit"]);
  for (const read of [exportConfiguration, auditConfiguration, () => plan(rig, "delete IP4Address noted"), backUp])
    expect(await seen(read)).toBe("far: [REDACTED]");
});

test("a new process knows the key of the last deploy, at no cost on the network", async () => {
  await using rig = await startWith(NOTE);
  // The stamp of the backup directory changes, as if this process had never read it.
  mkdirSync(join(rig.directory, "clavister-backups/default/other"));
  const before = rig.lines().length;
  expect((await rig.run(SHOW)).output).toContain("far: [REDACTED]");
  expect(
    rig
      .lines()
      .slice(before)
      .filter((line) => !line.startsWith("cc")),
  ).toEqual([SHOW]);
});

test("a backup is read once, and its script counts where its package is opaque", async () => {
  await using rig = await startDeployRig();
  rig.simulator.console(NOTE);
  plantBackup(rig, { "config.bak": "FPKG\0", "config.sgs": NOTE.join("\r\n") });
  expect((await rig.run(SHOW)).output).toContain("far: [REDACTED]");
  forget();
  expect((await rig.run(SHOW)).output).toContain("far: R&D");
});

test("weak secrets leave ordinary output alone", async () => {
  const text = "public admin password internal_net ******** 192.0.2.77 AES256-only";
  await using rig = await startDeployRig({
    answers: { stats: (session) => session.print([text, "our password here"]) },
  });
  const keys = [
    "public",
    "admin",
    "password",
    "internal",
    "internal_net",
    "********",
    "192.0.2.77",
    "a&#10;b-two-lines",
  ];
  const objects = keys.map((key, at) => `<PSK Name="k${at}" PSKAscii="${key}" />`).join("");
  const address = '<IP4Address Name="internal_net" Address="192.0.2.77" Comments="our password here" />';
  plantBackup(rig, { "config.bak": `<SecurityGateway>${objects}${address}</SecurityGateway>` });
  expect((await rig.run("stats")).output).toBe(`${text}\n[REDACTED]`);
});

test("the value of a misspelt property is in neither the log nor the firewall's echo", async () => {
  const command = "set PSK branch_psk PSKAsci=Sesame-4471";
  await using rig = await startDeployRig({
    answers: { [command]: (session) => session.print(['Error: bad "Sesame-4471"']) },
  });
  expect((await failureOf(rig.run(command))).report.output).toBe('Error: bad "[REDACTED]"');
  const planned = await plan(rig, "add RadiusServer r SharedSecert=Sesame-9").catch(({ message }) => message);
  expect(logOf(rig)).toContain("PSKAsci=[REDACTED]");
  expect(logOf(rig) + planned).not.toContain("Sesame");
});

test("a key that is typed without its equals sign is not in the log", async () => {
  await using rig = await startDeployRig();
  const { message } = await failureOf(rig.run("set PSK branch_psk PSKAscii Juniper-5582"));
  expect(logOf(rig)).toContain("PSKAscii [REDACTED]");
  expect(logOf(rig) + message).not.toContain("Juniper");
});

test("the name of a PSK object is shown, although a secret property holds it", async () => {
  await using rig = await startDeployRig();
  await backUp(rig.firewall);
  const script = `add PSK hq_link_key Type=ASCII PSKAscii=hq_link_key Comments="hq_link_key is for hq"
    add RemoteMgmtNetcon n Key=hq_link_key Interface=lan Network=lan_net`;
  const planned = await plan(rig, script);
  expect(planned).toContain('+ PSK hq_link_key Type=ASCII PSKAscii=[REDACTED] Comments="hq_link_key is for hq"');
  expect(planned).toContain("n Key=hq_link_key");
  expect(formatPlan((await rig.deploy(script.split("\n")[0])).plan)).toContain("+ PSK hq_link_key");

  // Here the value is typed before anything shows that it is a name.
  forget();
  await rig.run("set PSK hq_link_key PSKAscii=branch_psk");
  expect(formatChanges(await readChanges(rig.firewall))).toContain("* PSK hq_link_key");
  expect((await diffConfiguration(rig.firewall)).diff).toContain("+ PSK hq_link_key");
  expect((await auditConfiguration(rig.firewall)).findings.map(({ name }) => name)).toContain("hq_link_key");
  expect((await findUses(rig.firewall, "branch_psk")).uses).toMatchObject([{ name: "branch_vpn", property: "PSK" }]);
  expect((await rig.run("show IPsecTunnel")).output).toContain("branch_psk");
});
