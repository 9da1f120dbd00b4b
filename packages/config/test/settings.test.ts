import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { propertyOptions, repositoryRoot, runProcess } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ConfigError, loadSettings } from "../src/index.ts";
import { parseSettings } from "../src/settings/settings.ts";
import { folder, minimal, OTHER_PIN, PIN, settingsFile, write } from "./fixtures.ts";

const clean = JSON.stringify(minimal, null, 2);
const SECRET = "Tr0ub4dor";

describe("a clean file", () => {
  it("gets the defaults", async () => {
    const path = settingsFile();
    expect(await loadSettings(path)).toEqual({
      ...minimal,
      path,
      port: 22,
      connectTimeoutMs: 15_000,
      commandTimeoutMs: 20_000,
      maxResponseBytes: 16_777_216,
      encoding: "utf-8",
      validationTimeoutMs: 30_000,
      backupDirectory: join(dirname(path), "clavister-backups/default"),
      warnings: [],
    });
  });

  it.each([
    ["~/.ssh/fw1", () => join(homedir(), ".ssh/fw1")],
    ["~\\.ssh\\fw1", () => join(homedir(), ".ssh/fw1")],
    ["keys/fw1", (base) => join(base, "keys/fw1")],
    ["~other/fw1", (base) => join(base, "~other/fw1")],
  ])("resolves the path %s", async (typed, expected) => {
    const auth = { type: "privateKey", privateKeyPath: typed };
    const path = settingsFile({ ...minimal, auth, backupDirectory: typed });
    const absolute = expected(dirname(path));
    expect(await loadSettings(path)).toMatchObject({
      auth: { privateKeyPath: absolute },
      backupDirectory: join(absolute, "default"),
    });
  });

  it.each([true, false])("is warned that allowChanges: %s protects nothing", async (allowChanges) => {
    const { warnings } = await loadSettings(settingsFile({ ...minimal, allowChanges }));
    expect(warnings).toEqual([expect.stringMatching(/allowChanges.*protects nothing/)]);
  });
});

describe("a file as people save it gives the same settings", () => {
  it.each(
    Object.entries({
      "a BOM": `\uFEFF${clean}`,
      CRLF: clean.replaceAll("\n", "\r\n"),
      comments: `// head\n${clean.replace('"admin",', '"admin", /* mine */ // too')}`,
      "trailing commas": clean.replace(/\n( *[\]}])/g, ",\n$1"),
      "a quoted port": { ...minimal, port: " 22 " },
      "stray spaces": {
        host: " 192.0.2.10\u00a0",
        username: "admin\t",
        hostKeySha256: [` ${PIN} `],
        auth: { type: " Password ", passwordEnv: " FW_PASSWORD" },
        encoding: " UTF-8",
      },
      "one fingerprint": { ...minimal, hostKeySha256: PIN },
      padding: { ...minimal, hostKeySha256: [`${PIN}=`, PIN] },
      "sha256: in lower case": { ...minimal, hostKeySha256: PIN.replace("SHA", "sha") },
      "no SHA256: at all": { ...minimal, hostKeySha256: PIN.slice(7) },
      "a line of ssh-keygen -l": { ...minimal, hostKeySha256: `256 ${PIN} [192.0.2.10]:22 (ECDSA)` },
      "a line of ssh": { ...minimal, hostKeySha256: `ECDSA key fingerprint is ${PIN}.` },
      $schema: { $schema: "./clavister.schema.json", ...minimal },
    }),
  )("with %s", async (_, content) => {
    const path = settingsFile();
    const expected = await loadSettings(path);
    expect(await loadSettings(write(path, content))).toEqual(expected);
  });
});

describe("a faulty file is explained without its content", () => {
  const withAuth = (auth) => ({ ...minimal, auth });
  it.each([
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le"), /not UTF-8.*Save it again as UTF-8/],
    ["UTF-16 with no BOM", Buffer.from(clean, "utf16le"), /save as UTF-8/],
    ["Latin-1", Buffer.from(`// Örebro\n${clean}`, "latin1"), /not UTF-8/],
    ["nothing in it", " // later\n", /is empty/],
    ["a list", "[]", /line 1: the file must be one object/],
    ["an unquoted value", `{\r\n "password": ${SECRET} }`, /line 2, column 14: syntax error.*double quotes/],
    ["a missing comma", clean.replace('"admin",', `"${SECRET}"`), /line 4, column 3.*comma is missing/],
    ["single backslashes", `{"a": "C:\\keys\\${SECRET}"}`, /backslash twice/],
    ["a backslash that reads as a line break", withAuth({ type: "privateKey", privateKeyPath: "C:\new" }), /twice/],
    ["a repeated key", clean.replace('"admin",', '"admin",\n"host": "other",'), /line 4.*appears twice/],
    ["endless nesting", "[".repeat(60_000), /nested too deeply/],
    ["too much text", " ".repeat(70_000), /larger than 64 KiB/],
    ["an unknown key", { prot: 22, ...minimal }, /line 2: "prot" is not a known setting.*host, port/],
    ["a key of Object's", clean.replace("{", '{"__proto__": {"port": 1},'), /"__proto__" is not a known setting/],
    ["a secret as a key", { [SECRET]: 1, ...minimal }, /line 2: this name is not a known setting/],
    ["no user", { ...minimal, username: undefined }, /"username" is not set/],
    ["no pin", { ...minimal, hostKeySha256: [] }, /"hostKeySha256" must be .* fingerprint/],
    ["an escape in the user", { ...minimal, username: "a\x1b[2J" }, /"username" has a control/],
    ["a port in the host", { ...minimal, host: "fw:22" }, /line 2: "host" must be one host name/],
    ["an octal-looking address", { ...minimal, host: "192.0.2.010" }, /"host" must be/],
    ["port 0", { ...minimal, port: 0 }, /"port" must be a whole number from 1 to 65535/],
    ["a long timeout", { ...minimal, commandTimeoutMs: 600_001 }, /"commandTimeoutMs".* to 600000/],
    ["a huge response", { ...minimal, maxResponseBytes: 2 ** 25 + 1 }, /"maxResponseBytes".* to 33554432/],
    ["no time to commit", { ...minimal, reconfigureWaitMs: 30_000 }, /"validationTimeoutMs".*greater than/],
    ["MD5", { ...minimal, hostKeySha256: [PIN, `MD5:${"ab:".repeat(15)}ab`] }, /line 6: "hostKeySha256" is an MD5/],
    ["a cut fingerprint", { ...minimal, hostKeySha256: PIN.slice(0, -1) }, /43 characters/],
    ["a long fingerprint", { ...minimal, hostKeySha256: `${PIN}A` }, /43 characters/],
    ["two fingerprints in one", { ...minimal, hostKeySha256: `${PIN} ${OTHER_PIN}` }, /one fingerprint to each/],
    ["an unknown login type", withAuth({ type: SECRET }), /"auth.type".*one of: password, passwordFile/],
    ["text for auth", withAuth(SECRET), /"auth" must be an object/],
    ["an inline password", withAuth({ type: "password", password: SECRET }), /"auth.password" may not.*passwordEnv/],
    ["a top-level password", { ...minimal, password: SECRET }, /"password" may not hold a secret.*passwordEnv/],
    ["a password as a variable", withAuth({ type: "password", passwordEnv: `${SECRET}&3` }), /never the secret/],
    ["an inline key", withAuth({ type: "privateKey", privateKey: SECRET }), /may not hold a secret.*privateKeyPath/],
    [
      "a key as its path",
      withAuth({ type: "privateKey", privateKeyPath: `-----BEGIN PRIVATE KEY----- ${SECRET}` }),
      /must be a path/,
    ],
  ])("%s", async (_, content, expected) => {
    const path = settingsFile(content);
    const error = await loadSettings(path).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "bad-config", message: expect.stringMatching(expected) });
    expect(error.message).toContain(path);
    expect(error.message).not.toContain(SECRET);
  });

  it("whatever is damaged", async () => {
    const text = JSON.stringify({ ...minimal, auth: { type: "password", password: `1${SECRET}2` } }, null, 2);
    const damage = [
      fc.nat(text.length),
      fc.nat(8),
      fc.string({ unit: fc.constantFrom(...'{}[]",:\\/*\n '), maxLength: 3 }),
    ];
    const property = fc.property(...damage, (at, length, inserted) => {
      const parse = () => parseSettings("f.json", text.slice(0, at) + inserted + text.slice(at + length));
      expect(parse).toThrow(ConfigError);
      expect(parse).not.toThrow(SECRET);
    });
    await fc.assert(property, propertyOptions(300));
  });

  it("a missing file has a fix that holds for any front end", async () => {
    await expect(loadSettings(join(folder(), "clavister.d/hq.json"))).rejects.toMatchObject({
      code: "no-config",
      message: expect.stringMatching(/hq\.json yet\. Save a login, or write the file as \S+ shows\.$/),
    });
  });

  it("a folder is not read", async () => {
    await expect(loadSettings(folder())).rejects.toThrow("not a regular file");
  });
});

describe("the shipped files", () => {
  it("the example lacks only a fingerprint", async () => {
    const example = join(repositoryRoot, "clavister.config.example.json");
    await expect(loadSettings(example)).rejects.toThrow(/^[^\n]*placeholder[^\n]*$/);
    const filled = settingsFile(readFileSync(example, "utf8").replace(/SHA256:\w+/, PIN));
    expect(await loadSettings(filled)).toMatchObject({ host: "192.0.2.10", hostKeySha256: [PIN] });
  });

  it("the JSON Schema is current: `pnpm schema` writes it", async () => {
    const root = join(import.meta.dirname, "..");
    const { stdout } = await runProcess(process.execPath, [join(root, "scripts/print-json-schema.ts")]);
    const shipped = JSON.parse(readFileSync(join(root, "clavister.schema.json"), "utf8"));
    expect(shipped).toEqual(JSON.parse(stdout));
    expect(shipped.required).toEqual(["host", "username", "hostKeySha256", "auth"]);
  });
});
