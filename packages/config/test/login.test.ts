import { copyFileSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { choosePasswordStorage, forgetLogin, loadSettings, readCredentials, saveLogin } from "../src/index.ts";
import { folder, login, minimal, NO_KEYCHAIN, OTHER_PIN, settingsFile, write } from "./fixtures.ts";

const save = (path, changes) => saveLogin(path, { ...login, ...changes }, NO_KEYCHAIN);
const passwordOf = async (path) => (await readCredentials(await loadSettings(path), NO_KEYCHAIN)).password;
const modeOf = (path) => statSync(path).mode & 0o777;

describe("saveLogin", () => {
  it("creates private files, with the password apart from the settings", async () => {
    const path = join(folder(), "new/clavister.d/hq.json");
    const saved = await save(path);
    const { passwordPath } = saved.auth;
    expect(saved).toEqual(await loadSettings(path));
    expect(saved).toMatchObject({ host: login.host, port: 2222, username: "operator", hostKeySha256: [OTHER_PIN] });
    expect(await passwordOf(path)).toBe(login.password);
    expect(passwordPath).toMatch(/clavister\.d\/\.clavister-login-[^/]+\/password\.json$/);
    expect([path, passwordPath, dirname(passwordPath), dirname(path)].map(modeOf)).toEqual([
      0o600, 0o600, 0o700, 0o700,
    ]);
    expect(readFileSync(path, "utf8")).not.toContain("wörd");
  });

  it.each(["\n", "\r\n"])("keeps comments, layout and other settings, and drops allowChanges (%j)", async (end) => {
    const lines = (host, legacy, auth) => [
      "// Head office",
      "{",
      `\t"host": "${host}", // management side`,
      ...legacy,
      '\t"port": "2222",',
      '\t"username": "operator",',
      `\t"hostKeySha256": [ /* checked on the console */ "${OTHER_PIN}" ],`,
      ...auth,
      '\t"commandTimeoutMs": 45000, // slow link',
      "}",
    ];
    const path = settingsFile(lines("fw", ['\t"allowChanges": false,'], ['\t"auth": {"type": "agent"},']).join(end));
    const relative = (await save(path)).auth.passwordPath.slice(dirname(path).length + 1);
    const auth = ['\t"auth": {', '\t\t"type": "passwordFile",', `\t\t"passwordPath": "${relative}"`, "\t},"];
    expect(readFileSync(path, "utf8")).toBe(lines(login.host, [], auth).join(end));
  });

  it("keeps the comments inside a value that it replaces", async () => {
    const pins = `"hostKeySha256": [\n    "${minimal.hostKeySha256[0]}", // checked by phone\n  ]`;
    const auth = '"auth": { /* see the runbook */ "type": "agent" }';
    const path = settingsFile(`{\n  "host": "fw",\n  "username": "a",\n  ${pins},\n  ${auth}\n}`);
    expect((await save(path)).hostKeySha256).toEqual([OTHER_PIN]);
    expect(readFileSync(path, "utf8").match(/ *\/[/*] .*\n.*:/g)).toEqual([
      '  // checked by phone\n  "hostKeySha256":',
      '  /* see the runbook */\n  "auth":',
    ]);
  });

  it("leaves strict JSON strict when allowChanges was last", async () => {
    const path = settingsFile({ ...minimal, allowChanges: true });
    await save(path);
    expect(Object.keys(JSON.parse(readFileSync(path, "utf8"))).sort()).toEqual(
      [...Object.keys(minimal), "port"].sort(),
    );
  });

  it("writes through a link", async () => {
    const link = join(folder(), "clavister.json");
    symlinkSync(settingsFile(), link);
    await save(link);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(await passwordOf(link)).toBe(login.password);
  });

  it.each([
    ["over invalid settings", { ...minimal, prot: 22 }, {}, "bad-config"],
    ["an invalid login", minimal, { hostKeySha256: [] }, "bad-config"],
    ["an empty password", minimal, { password: "" }, "bad-input"],
    ["to a file when the keychain was agreed", minimal, { storage: "keychain" }, "save-failed"],
  ])("does not save %s", async (_, content, changes, code) => {
    const path = settingsFile(content);
    await expect(save(path, changes)).rejects.toMatchObject({ code });
    expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(content);
    expect(readdirSync(dirname(path))).toEqual(["clavister.json"]);
  });

  it("says so when the old password stays behind", async () => {
    const path = settingsFile();
    const account = `${dirname(path)}#${crypto.randomUUID()}`;
    write(path, { ...minimal, auth: { type: "keychain", account } });
    expect((await save(path)).warnings).toEqual([expect.stringContaining(account)]);
  });

  it("uses a file when the keychain is switched off", async () => {
    expect(await choosePasswordStorage(NO_KEYCHAIN)).toBe("file");
  });
});

describe.each([
  ["replacing", (path) => save(path, { password: "next" })],
  ["forgetting", (path) => forgetLogin(path, NO_KEYCHAIN)],
])("%s a login", (_, remove) => {
  it("removes the password that was saved for it", async () => {
    const { path, auth } = await save(settingsFile());
    await remove(path);
    expect(existsSync(dirname(auth.passwordPath))).toBe(false);
  });

  it("keeps what the user put beside that password", async () => {
    const { path, auth } = await save(settingsFile());
    write(join(dirname(auth.passwordPath), "notes"), "mine");
    await remove(path);
    expect(readdirSync(dirname(auth.passwordPath))).toEqual(["notes"]);
  });

  it.each(["password.json", ".clavister-login-mine/password.json"])("keeps a hand-made %s", async (passwordPath) => {
    const path = settingsFile({ ...minimal, auth: { type: "passwordFile", passwordPath } });
    const file = write(join(dirname(path), passwordPath), { password: "mine" });
    await remove(path);
    expect(existsSync(file)).toBe(true);
  });

  it("keeps a password that another folder's login owns", async () => {
    const owner = await save(settingsFile());
    await remove(settingsFile({ ...minimal, auth: owner.auth }));
    expect(await passwordOf(owner.path)).toBe(login.password);
  });

  it("keeps a password until the last firewall that shares it is done with it", async () => {
    const { path, auth } = await save(settingsFile());
    const copy = join(dirname(path), "copy.json");
    copyFileSync(path, copy);
    const named = write(join(dirname(path), "clavister.d/hq.json"), { ...minimal, auth });
    await remove(path);
    await remove(copy);
    expect(await passwordOf(named)).toBe(login.password);
    await remove(named);
    expect(existsSync(auth.passwordPath)).toBe(false);
  });
});

describe("forgetLogin", () => {
  it("deletes the settings and keeps a key", async () => {
    const path = settingsFile({ ...minimal, auth: { type: "privateKey", privateKeyPath: "key" } });
    write(join(dirname(path), "key"), "KEY");
    await forgetLogin(path, NO_KEYCHAIN);
    expect(readdirSync(dirname(path))).toEqual(["key"]);
  });

  it("keeps the settings while their password cannot be deleted", async () => {
    const path = settingsFile();
    write(path, { ...minimal, auth: { type: "keychain", account: `${dirname(path)}#${crypto.randomUUID()}` } });
    await expect(forgetLogin(path, NO_KEYCHAIN)).rejects.toThrow("Nothing was removed");
    expect(existsSync(path)).toBe(true);
  });
});
