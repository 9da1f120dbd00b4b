import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { planImport, writeImport } from "../src/import/index.ts";
import { loadSettings } from "../src/index.ts";
import { folder, minimal, OTHER_PIN, PIN, write } from "./fixtures.ts";

const HEADER = "name,host,port,username,fingerprint,passwordEnv,tags";
const HQ = `hq,192.0.2.10,22,admin,${PIN},HQ_PASSWORD,"core, se"`;
const LAB = `lab,192.0.2.11,2222,anna,${OTHER_PIN},LAB_PASSWORD,`;
const CLEAN = `${HEADER}\n${HQ}\n${LAB}\n`;

function setUp() {
  const root = folder();
  const plan = (text) => planImport(join(root, "fleet.csv"), text, join(root, "clavister.json"), {});
  const run = async (text) => writeImport((await plan(text)).added);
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
  expect(message).not.toContain("s3cret");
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

it("changes nothing the second time, and never overwrites", async () => {
  const { named, plan, run } = setUp();
  await run(CLEAN);
  expect(await plan(CLEAN.replace(PIN, ""))).toMatchObject({ added: [], unchanged: ["hq", "lab"] });
  await expect(plan(CLEAN.replace(PIN, OTHER_PIN))).rejects.toThrow(/line 2: .*hq.json differs in fingerprint,/);
  expect(readdirSync(named)).toEqual(["hq.json", "lab.json"]);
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
  expect((await plan(text)).added).toEqual([]);
});
