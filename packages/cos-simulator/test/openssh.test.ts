import { isUtf8 } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateKey, lacks, runProcess, temporaryDirectory } from "@pi-clavister/test-kit";
import { describe, expect, onTestFinished, test } from "vitest";
import { largeConfiguration, startSimulator } from "../src/index.ts";
import { openShell } from "./terminal.ts";

async function setUp(options = {}) {
  const directory = temporaryDirectory();
  const [key, copy, knownHosts] = ["key", "copy", "known_hosts"].map((name) => join(directory.path, name));
  generateKey(key);
  const simulator = await startSimulator({ authorizedKeys: [readFileSync(`${key}.pub`, "utf8")], ...options });
  onTestFinished(() => simulator.close().then(() => directory[Symbol.dispose]()));
  const settings = [
    `Port=${simulator.port}`,
    `UserKnownHostsFile=${knownHosts}`,
    "StrictHostKeyChecking=accept-new",
    "IdentityAgent=none",
    "BatchMode=yes",
  ];
  const common = ["-F", "none", "-i", key, ...settings.map((setting) => `-o${setting}`)];
  return {
    simulator,
    knownHosts,
    ssh: (args, input) => runProcess("ssh", [...common, "admin@127.0.0.1", ...args], { input }),
    scp: (path, flags = ["-O"]) => runProcess("scp", [...flags, ...common, `admin@127.0.0.1:${path}`, copy]),
    upload(text, path, flags) {
      writeFileSync(`${copy}.sgs`, text);
      return runProcess("scp", ["-O", ...flags, ...common, `${copy}.sgs`, `admin@127.0.0.1:${path}`]);
    },
    copied: () => readFileSync(copy),
  };
}

describe.skipIf(lacks("ssh", "scp", "ssh-keygen"))("OpenSSH", () => {
  test.each(["ecdsa", "ed25519"])("ssh gets a shell and sees the %s fingerprint", async (type) => {
    const { simulator, ssh, knownHosts } = await setUp({ hostKeyTypes: [type] });
    expect(await ssh(["-tt"], "echo hi\nexit\n")).toMatchObject({
      code: 0,
      stdout: "fw1:/> echo hi\r\nhi\r\nfw1:/> exit\r\n",
    });
    expect((await runProcess("ssh-keygen", ["-lf", knownHosts])).stdout).toContain(simulator.fingerprints[0]);
  });

  test("scp -O fetches the committed configuration as a binary package", async () => {
    const { ssh, scp, copied } = await setUp({ quirks: { secrets: "masked", packets: "random" } });
    await ssh([], 'add PSK k PSKAscii="a<b&c"\nactivate\ncommit\nadd PSK uncommitted\n');
    expect((await scp("config.bak")).code).toBe(0);
    expect(isUtf8(copied())).toBe(false);
    expect(copied().toString()).toMatch(/^FPKG.*<SecurityGateway .*Malmö.*"a&lt;b&amp;c".*<\/SecurityGateway>/s);
    expect(copied().toString()).not.toContain("uncommitted");
  });

  test.each([
    ["script/copy.sgs", []],
    ["script/", ["-p"]],
  ])("scp -O uploads a long script to %s", async (path, flags) => {
    const { ssh, upload, simulator } = await setUp();
    const lines = largeConfiguration({ rules: 2000, addresses: 10 });
    expect((await upload(lines.join("\n"), path, flags)).code).toBe(0);
    expect(await ssh(["script -execute -name=copy.sgs"])).toMatchObject({ code: 0, stdout: "" });
    expect(simulator.console(["show IPPolicy 2004"])).toContain("rule1999");
  });

  test("scp -O fetches a script until it is removed, and SFTP is refused", async () => {
    const { ssh, scp, copied } = await setUp();
    expect((await ssh(["script -create -name=a.sgs"])).code).toBe(0);
    expect((await scp("script/a.sgs")).code).toBe(0);
    expect(copied().toString()).toContain("cc OSPFArea a1\r\n");
    expect((await ssh(["script"])).stdout).toMatch(new RegExp(`a.sgs +RAM +${copied().length}`));
    expect((await ssh(["scp -f -- script/a.sgs"], "\0\0\0")).stdout).toBe(
      `C0600 ${copied().length} a.sgs\n${copied()}\0`,
    );
    expect((await scp("script/a.sgs", ["-s"])).stderr).toContain("subsystem request failed");
    await ssh(["script -remove -name=a.sgs"]);
    expect(await scp("script/a.sgs")).toMatchObject({ code: 1, stderr: expect.stringContaining("No such file") });
  });
});

test("main.ts prints a login that works", async () => {
  const child = spawn(process.execPath, [join(import.meta.dirname, "../src/main.ts")]);
  onTestFinished(() => void child.kill());
  const [output] = await once(child.stdout, "data");
  const [, port, username, password] = /port (\d+).*SHA256:.*Administrator: +(\S+) \/ (\S+)/s.exec(output);
  const shell = await openShell({ host: "127.0.0.1", port: Number(port), admin: { username, password } });
  expect(await shell.read()).toBe("fw1:/> ");
  shell.client.end();
});
