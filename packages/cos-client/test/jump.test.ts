import { createAccount, lacks, lacksRoot, startSshd } from "@pi-clavister/test-kit";
import { describe, expect, it } from "vitest";
import { applyChanges, backUp, examine, scanHostKeys } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

const hop = (sshd, more) => ({
  host: "127.0.0.1",
  port: sshd.port,
  username: sshd.username,
  hostKeySha256: sshd.fingerprints,
  auth: { type: "privateKey", privateKeyPath: sshd.clientKeyPath },
  ...more,
});
const BY_PASSWORD = { type: "password", passwordEnv: "GATE_PASSWORD" };
const count = (sshd, text) => sshd.log().split(text).length - 1;

describe.skipIf(lacks("sshd", "ssh-keygen"))("jump", () => {
  it("carries commands, a backup, a commit and a key scan through two hops", async () => {
    await using near = await startSshd();
    await using far = await startSshd();
    await using rig = await startRig({ settings: { jump: [hop(near), hop(far)], reconfigureWaitMs: 100 } });
    await rig.run("add IP4Address new Address=192.0.2.7");
    expect(count(far, "Accepted publickey")).toBe(1);
    expect((await applyChanges(rig.firewall, { confirm: async () => true })).status).toBe("committed");
    expect(count(far, "Accepted publickey")).toBeGreaterThan(1);
    expect((await backUp(rig.firewall)).files[0].name).toBe("config.bak");
    const keys = await scanHostKeys(await rig.firewall.settings(), { env: {} });
    expect(keys.map(({ fingerprint }) => fingerprint)).toEqual(rig.simulator.fingerprints);
  });

  it("reaches 40 firewalls at once through an sshd with its default MaxStartups", async () => {
    await using sshd = await startSshd();
    await using rig = await startRig({ settings: { jump: [hop(sshd)], connectTimeoutMs: 60_000 } });
    const settings = await rig.firewall.settings();
    await Promise.all(Array.from({ length: 40 }, () => scanHostKeys(settings)));
    expect(count(sshd, "Accepted publickey")).toBe(40);
  });

  it("doctor passes no stage of a firewall whose bastion has another key", async () => {
    await using sshd = await startSshd();
    await using rig = await startRig({
      settings: { jump: [hop(sshd, { hostKeySha256: `SHA256:${"A".repeat(43)}` })] },
    });
    const [first, ...rest] = await examine(rig.firewall);
    expect(first).toMatchObject({ name: "Reachability", status: "failed", detail: expect.stringContaining("Bastion") });
    expect(new Set(rest.map(({ status }) => status))).toEqual(new Set(["skipped"]));
  });

  it("names the bastion whose secret is missing", async () => {
    await using sshd = await startSshd();
    await using rig = await startRig({ settings: { jump: [hop(sshd), hop(sshd, { auth: BY_PASSWORD })] } });
    expect((await failureOf(rig.run("about"))).message).toMatch(/no-credential\): Bastion 2 of 2 .*passwordEnv/);
    expect(count(sshd, "Connection from")).toBe(0);
  });

  it.skipIf(lacksRoot())("tries a wrong password once for all firewalls, and redacts the right one", async () => {
    using account = createAccount();
    await using sshd = await startSshd({ config: ["PasswordAuthentication yes"] });
    const jump = [hop(sshd, { username: account.name, auth: BY_PASSWORD })];
    await using rig = await startRig({
      settings: { jump },
      answers: { about: `It is ${account.password}\r\nfw1:/> ` },
    });
    rig.env.GATE_PASSWORD = "not the password";
    const clients = [rig.firewall, rig.newClient(), rig.newClient()];
    const errors = await Promise.all(clients.map((client) => failureOf(client.run({ command: "about" }))));
    for (const { message } of errors) expect(message).toMatch(/login-refused.*Bastion \(/);
    expect((await failureOf(rig.run("about"))).reason).toContain("not tried again");
    expect(count(sshd, "Failed password")).toBe(1);
    await failureOf(rig.firewall.connect());
    expect(count(sshd, "Failed password")).toBe(2);

    rig.env.GATE_PASSWORD = account.password;
    const { output } = await rig.run("about");
    expect(output).toContain("It is");
    expect(output).not.toContain(account.password);
  });
});
