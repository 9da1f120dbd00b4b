import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { forgetLogin, hasTag, loadSettings, readCredentials, saveLogin } from "../src/index.ts";
import { folder, login, minimal, NO_KEYCHAIN, settingsFile, write } from "./fixtures.ts";

it.each([[["Branch", "se"]], [" Branch, se,"]])("reads the tags %j, and matches them in any case", async (tags) => {
  const settings = await loadSettings(settingsFile({ ...minimal, tags }));
  expect(settings.tags).toEqual(["Branch", "se"]);
  expect(["bRANCH", "SE", "bran"].map((tag) => hasTag(settings, tag))).toEqual([true, true, false]);
});

it("takes another firewall as haPeer, and not itself", async () => {
  const named = (haPeer) => loadSettings(write(join(folder(), "clavister.d/hq.json"), { ...minimal, haPeer }));
  expect((await named("default")).haPeer).toBe("default");
  await expect(named("HQ")).rejects.toThrow(/line \d+: "haPeer" names this firewall itself/);
  await expect(named("../x")).rejects.toThrow("must be the name of another firewall");
  await expect(loadSettings(settingsFile({ ...minimal, haPeer: "default" }))).rejects.toThrow("itself");
});

it("refuses a bastion with no pin", async () => {
  const path = settingsFile({ ...minimal, jump: [{ ...minimal, hostKeySha256: undefined }] });
  await expect(loadSettings(path)).rejects.toThrow('"jump.hostKeySha256" is not set');
});

it("keeps a saved password for as long as a bastion uses it", async () => {
  const { path, auth } = await saveLogin(settingsFile(), login, NO_KEYCHAIN);
  const jump = [{ ...minimal, port: 22, auth }];
  const password = async () => (await readCredentials({ path, auth }, NO_KEYCHAIN)).password;
  write(path, { ...JSON.parse(readFileSync(path, "utf8")), jump });
  expect((await saveLogin(path, { ...login, password: "next" }, NO_KEYCHAIN)).jump).toEqual(jump);
  expect(await password()).toBe(login.password);

  write(join(dirname(path), "clavister.d/lab.json"), { ...minimal, jump });
  write(path, { ...minimal, auth });
  await forgetLogin(path, NO_KEYCHAIN);
  await forgetLogin(path, NO_KEYCHAIN);
  expect(await password()).toBe(login.password);
});
