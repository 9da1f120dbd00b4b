import { existsSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { differencesOf, planImport, writeImport } from "../src/import/index.ts";
import { decodeText, loadSettings } from "../src/index.ts";
import { folder, minimal, OTHER_PIN, PIN, write } from "./fixtures.ts";

const HEADER = "name,host,port,username,fingerprint,passwordEnv,tags";
const HQ = `hq,192.0.2.10,22,admin,${PIN},HQ_PASSWORD,"core, se"`;
const LAB = `lab,192.0.2.11,2222,anna,${OTHER_PIN},LAB_PASSWORD,`;
const CLEAN = `${HEADER}\n${HQ}\n${LAB}\n`;
const ENV = { HQ_PASSWORD: "x", LAB_PASSWORD: "y" };

function setUp() {
  const root = folder();
  const plan = (text) => planImport(join(root, "fleet.csv"), text, join(root, "clavister.json"), ENV);
  const run = (text) => plan(text).then(({ added, changed }) => writeImport(added, changed));
  return { root, named: join(root, "clavister.d"), plan, run };
}

it.each([
  ["a clean file", CLEAN],
  ["CRLF and empty rows", `${HEADER}\r\n,,,,,,\r\n${HQ}\r\n\r\n${LAB}\r\n,,,,,,`],
  ["sep= and semicolons", `sep=;\n${CLEAN.replaceAll(/,(?! )/g, ";").replace(";22;", ";22,00;")}`],
  ["tabs", CLEAN.replaceAll(/,(?! )/g, "\t")],
  ["a title", `Our "best" firewalls, 2027,,\n\n${CLEAN}`],
  ["decimals", CLEAN.replace(",22,", ",22.0,")],
  [
    "other columns, order and case",
    `TAGS, Password Env ,Site,Name,Host,User,Fingerprint\ncore;se,HQ_PASSWORD,Umeå,hq,192.0.2.10,admin,${PIN}\n,LAB_PASSWORD,,lab,192.0.2.11:2222,anna,${OTHER_PIN}`,
  ],
])("imports %s", async (_, text) => {
  const { named, run } = setUp();
  await run(text);
  expect(readdirSync(named)).toEqual(["hq.json", "lab.json"]);
  expect(statSync(join(named, "hq.json")).mode & 0o777).toBe(0o600);
  expect(await loadSettings(join(named, "hq.json"))).toMatchObject({
    ...minimal,
    port: 22,
    auth: { type: "password", passwordEnv: "HQ_PASSWORD" },
    tags: ["core", "se"],
  });
  expect(await loadSettings(join(named, "lab.json"))).toMatchObject({ port: 2222, hostKeySha256: [OTHER_PIN] });
});

it.each([
  [LAB.replace("LAB_PASSWORD", "s3cret!x"), "The passwordEnv must be the name"],
  [LAB.replace("LAB_PASSWORD", "Bigs3cret"), "The passwordEnv must be the name"],
  [LAB.replace("LAB_PASSWORD", 's3cret"x'), "a double quote is out of place"],
  [LAB.replace("LAB_PASSWORD", "S3CRET_2027"), "Set the variable first, or mark the name"],
  [LAB.replace("LAB_PASSWORD", "$S3CRET_2027"), "Set the variable first, or mark the name"],
  [LAB.replace("LAB_PASSWORD", ""), "It has no login"],
  [LAB.replace("11,2222", "10,"), "Line 3 has the same host and port"],
  [LAB.replace("2222", "22.5"), "The port must be"],
  [LAB.replace("192.0.2.11", "192.0.2.11:23"), "another port"],
  [LAB.replace(OTHER_PIN, "SHA256:short"), "The fingerprint must be"],
  [LAB.replace("lab", "HQ"), "Line 3 has the same name"],
  [LAB.replace("lab", "../lab"), "not a firewall name"],
  [LAB.replace("lab", "default"), "not a firewall name"],
  [`${LAB}a,b`, "more cells than the header"],
  ["lab,192.0.2.11", "The username is empty"],
])("names the bad row %s", async (row, fix) => {
  const { named, run } = setUp();
  const { message } = await run(`Title\n${HEADER}\n${HQ}\n\n${row}\n`).catch((error) => error);
  expect(message).toMatch(new RegExp(`fleet.csv, line 5: .*${fix}`));
  expect(message).not.toMatch(/s3cret/i);
  expect(existsSync(named)).toBe(false);
});

it.each([
  ["no header row", HQ],
  ["no firewall", HEADER],
  ["passwords are never imported", CLEAN.replace("passwordEnv", "Password")],
  ["column 3 may mean port", CLEAN.replace("port", "Mgmt port")],
  ["host appears twice", CLEAN.replace("port", "host")],
  ["more than 1000", `${HEADER}\n${`${HQ}\n`.repeat(1001)}`],
  ["larger than 1 MiB", "x".repeat(2 ** 20 + 1)],
])("refuses a file: %s", async (problem, text) => {
  await expect(setUp().plan(text)).rejects.toThrow(problem);
});

it.each(["env:UNSET", "$env:UNSET", "%UNSET%", "{{env:UNSET}}", "$HQ_PASSWORD"])(
  "takes %s for a name",
  async (cell) => {
    const { added } = await setUp().plan(CLEAN.replace("HQ_PASSWORD", cell));
    expect(added[0].settings.auth.passwordEnv).toBe(cell.match(/[A-Z_]+/)[0]);
  },
);

it("names Excel's format for a file that is not UTF-8", () => {
  expect(() => decodeText(Buffer.from(`${CLEAN}Umeå,`, "latin1"))).toThrow('"CSV UTF-8"');
});

it("imports key logins, and takes no password for a key's path", async () => {
  const { root, plan } = setUp();
  const privateKeyPath = write(join(root, "keys/hq"), "key");
  const text = "name,host,user,Key file,passphraseEnv\nhq,a.example,anna,keys/hq,env:PHRASE\nlab,b.example,anna,Agent,";
  expect((await plan(text)).added.map(({ settings }) => settings.auth)).toEqual([
    { type: "privateKey", privateKeyPath, passphraseEnv: "PHRASE" },
    { type: "agent" },
  ]);
  const { message } = await plan(text.replace("Agent", "S3CRET").replace("env:PHRASE", "S3CRET")).catch((e) => e);
  expect(message).toMatch(/line 2: The passphraseEnv must be.*line 3: The privateKeyPath names no file/s);
  expect(message).not.toContain("S3CRET");
  await expect(plan(text.replace("b.example", "A.Example."))).rejects.toThrow("Line 2 has the same host and port");
});

it("keeps for an empty fingerprint only a key that a person verified, and only for the same address", async () => {
  const { named, plan, run } = setUp();
  await run(CLEAN);
  const unpinned = CLEAN.replace(PIN, "").replace("core, se", "SE, core");
  expect((await plan(unpinned)).changed.map(differencesOf)).toEqual([
    [{ setting: "hostKeySha256", removed: [PIN], added: [] }],
  ]);

  const path = join(named, "hq.json");
  write(path, { ...JSON.parse(readFileSync(path, "utf8")), verifiedAtImport: [PIN] });
  expect(await plan(unpinned)).toMatchObject({ added: [], changed: [], unchanged: ["hq", "lab"], keptPins: ["hq"] });
  expect((await plan(unpinned.replace(".10", ".12"))).changed[0].settings.hostKeySha256).toEqual([]);
  await run(CLEAN);
  expect((await plan(unpinned)).changed[0].settings.hostKeySha256).toEqual([]);
});

it("gives a renamed row no second file, and names the firewalls that have no row", async () => {
  const { named, plan, run } = setUp();
  await run(CLEAN);
  const renamed = CLEAN.replace("hq,", "head,").replace(PIN, OTHER_PIN);
  await expect(run(renamed)).rejects.toThrow(/line 2: .*hq.json has the same host and port.*to head.json/);
  expect((await plan(renamed.replace(".10", ".12"))).withoutRow).toEqual(["hq"]);
  renameSync(join(named, "hq.json"), join(named, "head.json"));
  await run(renamed);
  expect(readdirSync(named)).toEqual(["head.json", "lab.json"]);
  expect((await loadSettings(join(named, "head.json"))).hostKeySha256).toEqual([OTHER_PIN]);
});

it("removes what a row no longer lists, and keeps what has no column", async () => {
  const { named, plan, run } = setUp();
  const saved = {
    ...minimal,
    hostKeySha256: [OTHER_PIN, PIN],
    tags: ["core"],
    haPeer: "lab",
    modelAccess: "read",
    expect: "../hq.flows",
  };
  const path = write(join(named, "hq.json"), `// Rack 4\n${JSON.stringify(saved, null, 2)}`);
  const text = CLEAN.replace('"core, se"', "");
  expect(differencesOf((await plan(text)).changed[0])).toEqual([
    { setting: "hostKeySha256", removed: [OTHER_PIN], added: [] },
    { setting: "tags", removed: ["core"], added: [] },
    {
      setting: "auth",
      removed: [expect.not.stringContaining("FW_PASSWORD")],
      added: [expect.stringContaining("HQ_PASSWORD")],
    },
  ]);
  await run(text);
  expect(await loadSettings(path)).toMatchObject({
    hostKeySha256: [PIN],
    haPeer: "lab",
    modelAccess: "read",
    expect: join(named, "../hq.flows"),
  });
  expect(readFileSync(path, "utf8")).toMatch(/^\/\/ Rack 4(?!.*tags)/s);
  expect((await plan(text)).unchanged).toEqual(["hq", "lab"]);
});

it("overwrites neither a file that changed after the question, nor a login with a saved password", async () => {
  const { named, plan } = setUp();
  write(join(named, "hq.json"), minimal);
  const { added, changed } = await plan(CLEAN);
  write(join(named, "hq.json"), { ...minimal, auth: { type: "keychain", account: "hq" } });
  await expect(writeImport(added, changed)).rejects.toThrow("changed meanwhile");
  await expect(plan(CLEAN)).rejects.toThrow("has a saved password");
  expect(readdirSync(named)).toEqual(["hq.json"]);
});

it("takes back what it wrote when a later file cannot be made", async () => {
  const { named, plan } = setUp();
  const { added } = await plan(CLEAN);
  write(join(named, "lab.json"), "saved meanwhile");
  await expect(writeImport(added)).rejects.toThrow("Nothing was imported");
  expect(readdirSync(named)).toEqual(["lab.json"]);
  expect(readFileSync(join(named, "lab.json"), "utf8")).toBe("saved meanwhile");
});

it("copies a bastion's file into the settings, and checks the peers", async () => {
  const { root, named, plan, run } = setUp();
  write(join(root, "hops/gate.json"), { ...minimal, auth: { type: "privateKey", privateKeyPath: "gate.key" } });
  const text = `${HEADER},haPeer,jump\n${HQ},lab,hops/gate.json\n${LAB},hq,`;
  await expect(plan(text.replace(",lab,", ",lap,"))).rejects.toThrow("line 2: The haPeer is neither");
  await expect(plan(text.replace(",lab,", ",hq,"))).rejects.toThrow("line 2: The haPeer names this firewall itself");
  await run(text);
  expect(await loadSettings(join(named, "hq.json"))).toMatchObject({
    haPeer: "lab",
    jump: [{ port: 22, auth: { privateKeyPath: join(root, "hops/gate.key") } }],
  });
  expect((await plan(text)).unchanged).toEqual(["hq", "lab"]);
  for (const passwordEnv of ["UNSET", "UNSET_TOO"]) {
    write(join(root, "hops/gate.json"), { ...minimal, auth: { type: "password", passwordEnv } });
    await run(text);
    expect((await loadSettings(join(named, "hq.json"))).jump[0].auth.passwordEnv).toBe(passwordEnv);
  }
});
