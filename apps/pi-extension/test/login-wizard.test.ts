import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadSettings, readCredentials, saveLogin } from "@pi-clavister/config";
import { startSimulator } from "@pi-clavister/cos-simulator";
import {
  createPiHome,
  lacks,
  openPiTerminal,
  repositoryRoot,
  runPi,
  startRelay,
  waitUntil,
} from "@pi-clavister/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";

const EXTENSION = ["-e", repositoryRoot];
const admin = { username: "anna", password: "Smörgås 🔑-4821" };
const STRANGER = `SHA256:${"A".repeat(43)}`;

function untilTestEnds(resource) {
  onTestFinished(() => resource[Symbol.asyncDispose]());
  return resource;
}

async function setUp(simulatorOptions) {
  const home = untilTestEnds(await createPiHome());
  const firewall = untilTestEnds(await startSimulator({ admin, ...simulatorOptions }));
  const path = join(home.agentDirectory, "clavister.json");
  const { host, port, fingerprints } = firewall;
  const login = { host, port, ...admin, hostKeySha256: fingerprints, storage: "file" };
  return { home, firewall, path, save: (changes) => saveLogin(path, { ...login, ...changes }, home.env) };
}

async function open(home, options) {
  const pi = untilTestEnds(await openPiTerminal(home, { args: EXTENSION, ...options }));
  const step = async (shown, act) => {
    const screen = await pi.waitFor(shown);
    act();
    return screen;
  };
  return {
    ...pi,
    answer: (shown, text = "") => step(shown, () => pi.submit(text)),
    pick: (shown, ...keys) => step(shown, () => pi.press(...keys)),
    /** Pasted, so that no completion list opens and takes the Enter. */
    command(line) {
      pi.paste(`/clavister ${line} `);
      pi.press("Enter");
    },
  };
}

function filesHolding(folder, text) {
  const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return files.filter((file) => statSync(file).isFile() && readFileSync(file).includes(text));
}

describe.skipIf(lacks("tmux"))("/clavister logins", () => {
  it("saves a new login, which then runs a command", async () => {
    const { home, firewall, path } = await setUp();
    const pi = await open(home, { columns: 60 });
    pi.command("logins");
    await pi.answer("Firewall host", "127.0.0");
    await pi.answer("The host must be", `anna@127.0.0.1:${firewall.port}`);
    await pi.answer(`Enter keeps ${firewall.port}`, "ssh");
    await pi.answer("The port must be");
    await pi.answer("Enter keeps anna");
    const hostKey = await pi.pick("I verified this fingerprint", "Down", "Enter");
    expect(hostKey).toMatch(/ecdsa[\s\S]*→ Cancel\s+I verified this fingerprint/);
    expect(hostKey).toContain(firewall.fingerprints[0]);
    await pi.answer("Password for anna@");
    await pi.waitFor("cannot be empty");
    pi.type("Smör");
    pi.paste("gås 🔑-4821");
    expect(await pi.pick(/> ●{14}\s/, "Enter")).not.toMatch(/Smör|4821/);
    expect(await pi.pick("Save this login?", "Enter")).toMatch(/unencrypted[\s\S]*→ Save/);
    await pi.waitFor("Saved the login");
    expect(firewall.loginAttempts).toBe(0);

    pi.command("run about");
    await waitUntil(() => firewall.commands.some(({ line, username }) => line === "about" && username === "anna"));
    await pi.waitFor("cOS Core");
    // A turn of the model makes Pi write its session to disk.
    pi.submit("hello");
    await pi.waitFor("All done.");
    expect(JSON.stringify(home.model.requests)).not.toContain("Smörgås");
    expect(filesHolding(home.path, "Smörgås")).toEqual([(await loadSettings(path)).auth.passwordPath]);
  });

  it("leaves the login as it was on Escape at any step, then replaces it", async () => {
    const { home, firewall, path, save } = await setUp();
    const old = await save({ password: "outdated", hostKeySha256: [STRANGER, ...firewall.fingerprints] });
    const before = readFileSync(path, "utf8").replace('"port"', '// slow link\n  "commandTimeoutMs": 45000,\n  "port"');
    writeFileSync(path, before);
    const pi = await open(home);
    const steps = [
      ["Enter keeps 127.0.0.1"],
      [`Enter keeps ${firewall.port}`],
      ["Enter keeps anna"],
      ["Password for anna@", admin.password],
      ["Replaces: anna@"],
    ];
    for (const [index, [shown]] of steps.entries()) {
      pi.command("logins");
      for (const step of steps.slice(0, index)) await pi.answer(...step);
      await pi.pick(shown, "Escape");
      await waitUntil(() => !pi.screen().includes(shown));
      await pi.waitFor("Nothing was saved");
      expect(readFileSync(path, "utf8")).toBe(before);
      expect(filesHolding(home.agentDirectory, "Smörgås")).toEqual([]);
    }

    pi.command("logins");
    for (const step of steps) await pi.answer(...step);
    await pi.waitFor("Saved the login");
    expect(await loadSettings(path)).toMatchObject({ commandTimeoutMs: 45_000, hostKeySha256: old.hostKeySha256 });
    expect(readFileSync(path, "utf8")).toContain("// slow link");
    expect(existsSync(dirname(old.auth.passwordPath))).toBe(false);
    pi.command("run about");
    await pi.waitFor("cOS Core");
  });

  it("refuses a changed host key and invalid settings, and changes neither file", async () => {
    const { home, firewall, path, save } = await setUp();
    await save({ hostKeySha256: [STRANGER] });
    const before = readFileSync(path, "utf8");
    const pi = await open(home);
    pi.command("logins");
    for (const shown of ["Firewall host", "SSH port", "SSH user"]) await pi.answer(shown);
    const refusal = await pi.waitFor("Run /clavister reload");
    expect(refusal).toMatch(/has changed[\s\S]*Add it to "hostKeySha256"/);
    expect(refusal).toContain(firewall.fingerprints[0]);
    expect([firewall.loginAttempts, readFileSync(path, "utf8")]).toEqual([0, before]);

    const invalid = join(home.agentDirectory, "clavister.d/hq.json");
    mkdirSync(dirname(invalid));
    writeFileSync(invalid, "{ host: hunter2 }");
    pi.command("logins hq");
    expect(await pi.waitFor("Repair it or move it aside")).not.toContain("hunter2");
    expect(readFileSync(invalid, "utf8")).toBe("{ host: hunter2 }");
  });

  it("asks again for a dead address, pins only the verified key of a named firewall, and forgets it", async () => {
    const { home, firewall, path } = await setUp({ hostKeyTypes: ["ecdsa", "ed25519"] });
    const named = join(home.agentDirectory, "clavister.d/hq.json");
    const slow = untilTestEnds(await startRelay(firewall.port, 4000));
    const pi = await open(home);
    const enterTarget = async (port, shown = "Firewall host") => {
      await pi.answer(shown, `anna@127.0.0.1:${port}`);
      await pi.answer("SSH port");
      await pi.answer("SSH user");
    };

    pi.command("logins hq");
    await enterTarget(slow.port);
    await pi.waitFor("Reading the host key");
    await waitUntil(() => slow.open === 1);
    pi.press("Escape");
    await pi.waitFor("Nothing was saved");
    await waitUntil(() => slow.open === 0);

    pi.command("logins hq");
    await enterTarget(slow.port);
    await waitUntil(() => slow.open === 1);
    slow.drop();
    await enterTarget(firewall.port, "Enter keeps 127.0.0.1");
    await pi.pick("key 1 of 2", "Enter");
    await waitUntil(() => !pi.screen().includes("key 1 of 2"));
    expect(existsSync(named)).toBe(false);

    pi.command("logins hq");
    await enterTarget(firewall.port);
    await pi.pick("key 1 of 2", "Down", "Down", "Enter");
    await pi.pick("key 2 of 2", "Down", "Enter");
    await pi.answer("Password for", admin.password);
    await pi.answer("Save this login?");
    await pi.waitFor("Run /clavister connect hq");
    const saved = await loadSettings(named);
    expect([saved.hostKeySha256, existsSync(path)]).toEqual([[firewall.fingerprints[1]], false]);

    pi.command("forget hq");
    await pi.answer("→ Cancel");
    await pi.waitFor("The login was kept");
    expect(await readCredentials(saved, home.env)).toEqual({ type: "password", password: admin.password });
    pi.command("forget hq");
    await pi.pick("Deletes the password", "Down", "Enter");
    await pi.waitFor("Forgot the login");
    expect(readdirSync(dirname(named))).toEqual([]);
  });
});

it("without the terminal UI, logins and forget say so and change nothing", async () => {
  const { home, path, save } = await setUp();
  const saved = await save();
  const { stdout, stderr } = await runPi(home, {
    args: [...EXTENSION, "-p", "/clavister logins", "/clavister forget"],
  });
  expect(stdout + stderr).toMatch(/logins needs Pi's terminal UI[\s\S]*forget asks first/);
  expect(await loadSettings(path)).toEqual(saved);
});
