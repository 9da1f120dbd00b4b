import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startPair, startSimulator } from "@pi-clavister/cos-simulator";
import { lacks, runProcess } from "@pi-clavister/test-kit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startRig } from "./rig.ts";

const ODD_FILE = 'x"|\\y.json';
let rig;
let others;

beforeAll(async () => {
  rig = await startRig();
  const options = {
    b7: { condition: { cpuPercent: 99 }, configuration: ["set HighAvailability Enabled=Yes"] },
    b12: { condition: { clockOffsetMs: -420_000 } },
    b3: { configuration: ['add Certificate "a|b" CertificateData=none'] },
    gone: {},
  };
  others = {};
  for (const [name, each] of Object.entries(options)) {
    others[name] = await startSimulator(each);
    rig.addFirewall(name, others[name], { tags: [name === "gone" ? "lab" : "branch"] });
  }
  await others.gone.close();
  await rig.cli("backup", "--all");
  others.b12.console(["add PSK one", "add PSK two"]);
});

afterAll(async () => {
  await Promise.all(Object.values(others).map((simulator) => simulator.close()));
  await rig[Symbol.asyncDispose]();
});

function withOddFile() {
  const path = join(rig.agent, "clavister.d", ODD_FILE);
  writeFileSync(path, "{}");
  return { [Symbol.dispose]: () => rmSync(path) };
}

test("it covers every firewall unasked, worst first", async () => {
  const { code, stdout, stderr } = await rig.cli("health");
  expect([code, stderr, ...stdout.split("\n")]).toEqual([
    1,
    "",
    "b7    critical  CPU load is 99%; HA peer is dead (unknown: firmware)",
    expect.stringMatching(/^gone {2}critical {2}no login \(refused\): /),
    "b12   warning   clock is 7 minutes slow; 2 edits are pending",
    "b3    unknown   end date of certificate a|b could not be read",
    "1 firewall is well. 1 firewall shows no fault, but could not be fully checked.",
    "",
  ]);
  expect(await rig.cli("health", "--firewall", "default")).toMatchObject({ code: 0, stdout: "1 firewall is well.\n" });
  expect(await rig.cli("health", "--firewall", "b3", "--full")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^b3 {2}unknown\n {2}login +ok +login works\n/),
  });
});

test("what is unknown on many firewalls is said once", async () => {
  const conditions = [others.b3, others.b7, others.b12].map(({ condition }) => condition);
  const { licenceState } = conditions[0];
  for (const condition of conditions) condition.licenceState = "State 7";
  const [branches, all] = await Promise.all([rig.cli("health", "--tag", "branch"), rig.cli("health")]);
  for (const condition of conditions) condition.licenceState = licenceState;
  expect(branches.stdout.split("\n").filter((line) => line.includes("licence"))).toEqual([
    "unknown on every firewall: licence could not be read in full",
  ]);
  expect(all.stdout).toContain("\nunknown on 3 firewalls (b7, b12, b3): licence");
});

test("a lone firewall that cannot be checked has metrics, which do not call it down", async () => {
  rig.addFirewall("keyless", others.b3, { auth: { type: "password", passwordEnv: "UNSET" } });
  const { code, stdout } = await rig.cli("health", "--firewall", "keyless", "--format", "prometheus");
  rmSync(join(rig.agent, "clavister.d/keyless.json"));
  expect([code, stdout.match(/^clavister.*/gm)]).toEqual([1, ['clavister_health_status{firewall="keyless"} 3']]);
});

test("an HA node's wrong password is tried once, though its peer reads it too", async () => {
  const pair = await startPair();
  rig.processOptions.env.STALE = "not-this-one";
  rig.addFirewall("n1", pair.master, { tags: ["pair"], haPeer: "n2" });
  rig.addFirewall("n2", pair.slave, { tags: ["pair"], haPeer: "n1", auth: { type: "password", passwordEnv: "STALE" } });
  const { stdout } = await rig.cli("health", "--tag", "pair");
  for (const name of ["n1", "n2"]) rmSync(join(rig.agent, `clavister.d/${name}.json`));
  await pair.close();
  expect(stdout).toMatch(
    /^n2 +critical +no login \(login-refused\).*\nn1 +unknown .*peer could not be read \(login-refused\)/,
  );
  expect(pair.slave.loginAttempts).toBe(1);
});

test("a plug-in whose options come first is unknown, not critical", async () => {
  expect((await rig.cli("--format=nagios", "health")).code).toBe(3);
});

test("JSON has a line for each firewall, and settings that cannot be used are an error among them", async () => {
  using _file = withOddFile();
  const { code, stdout } = await rig.cli("health", "--tag", "branch", "--json");
  const results = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([
    code,
    Object.fromEntries(results.map(({ firewall, ok, status, error }) => [firewall, ok ? status : error.code])),
  ]).toEqual([1, { b7: "critical", b12: "warning", b3: "ok", [ODD_FILE]: "bad-name" }]);
  expect(results.find(({ firewall }) => firewall === "b12").checks).toContainEqual({
    name: "pending",
    status: "warning",
    detail: "2 edits are pending",
  });
});

test.each([
  [
    "--firewall default",
    0,
    /^CLAVISTER OK - default is well \| uptime=274542s;86400:;;0 cpu=2%;80;95;0;100 connections=8;204800;243200;0;256000 .*\n$/,
  ],
  ["--firewall b3", 0, /^CLAVISTER OK - b3 shows no fault, but end date of certificate a\/b could not be read \| /],
  ["--firewall b12", 1, /^CLAVISTER WARNING - b12: clock is 7 minutes slow; 2 edits are pending \| /],
  [
    "--all",
    2,
    /^CLAVISTER CRITICAL - 2 critical \(b7, gone\)\. 1 warning \(b12\)\. [^|\n]+ \| critical=2;;;0;5 [^|\n]+\nb7 [^|]+$/,
  ],
  ["--firewall nope", 3, /^CLAVISTER UNKNOWN - not checked \(unknown-firewall\): .*\n$/],
  ["--help", 3, /^Usage/],
  ["--nope", 3, /^CLAVISTER UNKNOWN - "health" has no option --nope\.\n$/],
])("as a Nagios plug-in, %s exits with %d", async (args, code, stdout) => {
  expect(await rig.cli("health", ...args.split(" "), "--format", "nagios")).toMatchObject({
    code,
    stdout: expect.stringMatching(stdout),
  });
});

test.skipIf(lacks("promtool"))("promtool accepts the metrics of a fleet", async () => {
  using _file = withOddFile();
  const { stdout } = await rig.cli("health", "--format", "prometheus");
  expect(await runProcess("promtool", ["check", "metrics"], { input: stdout })).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
  expect(stdout.split("\n")).toEqual(
    expect.arrayContaining([
      'clavister_up{firewall="gone"} 0',
      'clavister_health_status{firewall="x\\"|\\\\y.json"} 3',
      'clavister_check_status{firewall="b3",check="certificates"} 3',
      'clavister_cpu_load_ratio{firewall="b7"} 0.99',
    ]),
  );
  expect(stdout).not.toContain('uptime_seconds{firewall="gone"}');
});
