import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { createPiHome, lacks, runPi, runProcess, sampled, waitUntil } from "@pi-clavister/test-kit";
import { build } from "esbuild";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { choosePasswordStorage, readCredentials } from "../src/index.ts";
import { folder, login, settingsFile, write } from "./fixtures.ts";
import { nodeArguments } from "./in-child.ts";

// The only tests that reach a keychain. Elsewhere than on Linux it would be the developer's own.
const skip = process.platform !== "linux" || lacks("dbus-daemon", "dbus-send", "gnome-keyring-daemon");

function start(program, args, env) {
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill();
    await exited;
  };
  onTestFinished(stop);
  return { child, stop };
}

/** A session bus of its own, which starts no service by itself. Gives the environment that reaches it. */
async function startBus() {
  const home = folder();
  const address = `unix:path=${home}/bus`;
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  const config = write(join(home, "bus.conf"), `<busconfig><listen>${address}</listen>${policy}</busconfig>`);
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, DBUS_SESSION_BUS_ADDRESS: address };
  await once(start("dbus-daemon", [`--config-file=${config}`, "--print-address"], env).child.stdout, "data");
  return env;
}

async function startKeyring(env, { unlock }) {
  const options = ["--foreground", "--components=secrets", ...(unlock ? ["--unlock"] : [])];
  const daemon = start("gnome-keyring-daemon", options, env);
  daemon.child.stdin.end("keyring password");
  const ping = ["--print-reply", "--dest=org.freedesktop.secrets", "/", "org.freedesktop.DBus.Peer.Ping"];
  await waitUntil(async () => (await runProcess("dbus-send", ping, { env })).code === 0);
  return daemon;
}

async function run(env, body) {
  return JSON.parse(
    (await runProcess(process.execPath, nodeArguments(body), { env, cwd: import.meta.dirname })).stdout,
  );
}

describe.skipIf(skip)("with gnome-keyring on a private bus", () => {
  it("a kept key is in the keychain alone, is an error while that is away, and goes when forgotten", async () => {
    const env = await startBus();
    const path = settingsFile();
    const prelude = `
      const store = new (await import("@pi-clavister/config/keys")).KeyStore(${JSON.stringify(path)}, env);
      const reveal = async () => store.reveal("site", (await store.read("site")).keys[0]);`;
    const daemon = await startKeyring(env, { unlock: true });
    const record = { name: "site", type: "PSK", keys: [{ id: "1", key: "the value", owners: [], holders: [] }] };
    const keep = `await store.update("site", () => (${JSON.stringify(record)}));`;
    expect(await run(env, `${prelude} ${keep} return reveal();`)).toBe("the value");
    expect(readFileSync(join(dirname(path), "clavister-keys/key-site.json"), "utf8")).not.toContain("the value");
    await daemon.stop();
    expect(await run(env, `${prelude} return reveal();`)).toMatchObject({ code: "key-store" });
    await startKeyring(env, { unlock: true });
    const forget = `
      const value = await reveal();
      await store.forget("site");
      return [value, await store.list(), (await import("@napi-rs/keyring")).findCredentials("pi-clavister")];`;
    expect(await run(env, prelude + forget)).toEqual(["the value", [], []]);
  });

  it("a password outlasts the daemon, and goes when it is replaced or forgotten", async () => {
    const env = await startBus();
    const path = settingsFile();
    const prelude = `
      const path = ${JSON.stringify(path)};
      const login = { ...${JSON.stringify(login)}, storage: await config.choosePasswordStorage(env) };`;
    const daemon = await startKeyring(env, { unlock: true });
    const saved = await run(
      env,
      `${prelude} return [
        config.describeAuth((await config.saveLogin(path, login, env)).auth),
        await config.choosePasswordStorage({ CLAVISTER_KEYCHAIN: "off" }),
      ];`,
    );
    expect(saved).toEqual(["password in the system keychain (Secret Service)", "file"]);
    expect(readdirSync(dirname(path))).toEqual(["clavister.json"]);
    expect(readFileSync(path, "utf8")).not.toContain("wörd");

    await daemon.stop();
    await startKeyring(env, { unlock: true });
    const later = await run(
      env,
      `${prelude}
      const { findCredentials } = await import("@napi-rs/keyring");
      const stored = () => findCredentials("pi-clavister").map(({ password }) => password);
      const { password } = await config.readCredentials(await config.loadSettings(path), env);
      const next = await config.saveLogin(path, { ...login, password: "next" }, env);
      const replaced = stored();
      await config.forgetLogin(path, env);
      return [password, replaced, stored(), await config.readCredentials(next, env).catch(({ message }) => message)];`,
    );
    expect(later).toEqual([login.password, ["next"], [], expect.stringContaining("not in the system keychain")]);
  });

  it("an entry that the first release saved still opens", async () => {
    const env = await startBus();
    const released = join(import.meta.dirname, "released");
    cpSync(join(released, "keyrings"), join(env.HOME, ".local/share/keyrings"), { recursive: true });
    await startKeyring(env, { unlock: true });
    const path = JSON.stringify(join(released, "agent/clavister.d/hq.json"));
    expect(await run(env, `return config.readCredentials(await config.loadSettings(${path}), env);`)).toEqual({
      type: "password",
      password: "Tundra-Heron-4821",
    });
  });

  it("a save that is killed leaves no entry that the next forget misses", async () => {
    const env = await startBus();
    await startKeyring(env, { unlock: true });
    const path = JSON.stringify(settingsFile());
    const save = `await config.saveLogin(${path}, ${JSON.stringify({ ...login, storage: "keychain" })}, env);`;
    const count = '(await import("@napi-rs/keyring")).findCredentials("pi-clavister").length';
    for (const moment of ["", "await rename(...args);"]) {
      await run(env, `${save} return 0;`);
      const crash = `
        const disk = (await import("node:fs/promises")).default;
        const { rename } = disk;
        disk.rename = async (...args) => { ${moment} process.kill(process.pid, "SIGKILL"); };
        (await import("node:module")).syncBuiltinESMExports();
        ${save}`;
      await runProcess(process.execPath, nodeArguments(crash), { env });
      expect(await run(env, `return [${count}, await config.forgetLogin(${path}, env), ${count}];`)).toEqual([
        2,
        [],
        0,
      ]);
      expect(readdirSync(dirname(JSON.parse(path)))).toEqual([]);
    }
  });

  describe("a password is saved and read back", () => {
    const roundTrip = () => `
      import { readCredentials, saveLogin } from ${JSON.stringify(join(import.meta.dirname, "../src/index.ts"))};
      async function roundTrip() {
        const login = ${JSON.stringify({ ...login, storage: "keychain" })};
        const settings = await saveLogin(${JSON.stringify(settingsFile())}, login, {});
        console.error((await readCredentials(settings, {})).password);
      }`;

    it("from a bundle", async () => {
      const env = await startBus();
      await startKeyring(env, { unlock: true });
      const source = write(join(env.HOME, "main.ts"), `${roundTrip()} await roundTrip();`);
      const bundle = join(env.HOME, "bundle.mjs");
      const external = ["@napi-rs/keyring", "jsonc-parser", "zod"];
      await build({ entryPoints: [source], outfile: bundle, bundle: true, platform: "node", format: "esm", external });
      symlinkSync(join(import.meta.dirname, "../node_modules"), join(env.HOME, "node_modules"));
      expect((await runProcess(process.execPath, [bundle], { env })).stderr).toBe(`${login.password}\n`);
    });

    it.each(sampled(["current", "oldest"]))("under the loader of the %s Pi", async (version) => {
      const env = await startBus();
      await startKeyring(env, { unlock: true });
      await using home = await createPiHome();
      home.env.DBUS_SESSION_BUS_ADDRESS = env.DBUS_SESSION_BUS_ADDRESS;
      const extension = write(join(home.path, "extension.ts"), `${roundTrip()} export default roundTrip;`);
      const { stderr } = await runPi(home, { version, args: ["-e", extension, "--list-models"] });
      expect(stderr).toContain(login.password);
    });
  });

  it("a daemon with no keyring to write to is not chosen", async () => {
    const env = await startBus();
    await startKeyring(env, { unlock: false });
    expect(await run(env, "return config.choosePasswordStorage(env);")).toBe("file");
  });

  it("with no Secret Service, the kernel keyring does not stand in", async () => {
    const read = 'config.readCredentials({ path: "f", auth: { type: "keychain", account: "a" } }, env)';
    const body = `return [await config.choosePasswordStorage(env), await ${read}.catch(({ message }) => message)];`;
    expect(await run(await startBus(), body)).toEqual(["file", expect.stringContaining("org.freedesktop.secrets")]);
  });
});

describe.skipIf(process.platform !== "linux")("with a bus that accepts and never answers", () => {
  const settings = { path: "f", auth: { type: "keychain", account: "a" } };

  /** `reached` resolves once the addon is stuck, with a promise for the end of its connection. */
  async function startSilentBus() {
    const path = join(folder(), "bus");
    const server = createServer().listen(path);
    await once(server, "listening");
    vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", `unix:path=${path}`);
    onTestFinished(() => {
      server.close();
      vi.unstubAllEnvs();
      vi.useRealTimers();
    });
    return { reached: once(server, "connection").then(([socket]) => ({ left: once(socket.resume(), "close") })) };
  }

  it.each([
    [() => choosePasswordStorage({}), /^file$/],
    [() => readCredentials(settings, {}).catch(({ message }) => message), /it did not answer/],
  ])("the event loop runs, and the deadline ends the wait (%#)", async (call, expected) => {
    const { reached } = await startSilentBus();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const outcome = call();
    const { left } = await reached;
    vi.advanceTimersByTime(30_000);
    expect(await outcome).toMatch(expected);
    await left;
  });

  it.each([
    ["cancels and ends by itself", "cancel.abort()", [0, null]],
    ["exits", "process.exit(3)", [3, null]],
    ["is killed", 'process.kill(process.pid, "SIGKILL")', [null, "SIGKILL"]],
  ])("a program that %s leaves nothing behind", async (_name, action, ending) => {
    const { reached } = await startSilentBus();
    const body = `
      const cancel = new AbortController();
      process.stdin.resume().on("end", () => ${action});
      return config.readCredentials(${JSON.stringify(settings)}, {}, cancel.signal);`;
    const { child } = start(process.execPath, nodeArguments(body), process.env);
    const { left } = await reached;
    child.stdin.end();
    expect(await once(child, "exit")).toEqual(ending);
    await left;
  });
});
