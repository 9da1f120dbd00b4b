import { join } from "node:path";
import { loadSettings } from "@pi-clavister/config";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { createPiHome, lacks, openPiTerminal, repositoryRoot, startSshd, writeSettings } from "@pi-clavister/test-kit";
import { expect, it } from "vitest";

it.skipIf(lacks("tmux", "sshd", "ssh-keygen"))("the wizard scans through a bastion, and keeps it", async () => {
  await using home = await createPiHome();
  await using firewall = await startSimulator();
  await using sshd = await startSshd();
  const auth = { type: "privateKey", privateKeyPath: sshd.clientKeyPath };
  const jump = [
    { host: "127.0.0.1", port: sshd.port, username: sshd.username, hostKeySha256: sshd.fingerprints, auth },
  ];
  const path = join(home.agentDirectory, "clavister.json");
  writeSettings(path, firewall, { jump });

  await using pi = await openPiTerminal(home, { args: ["-e", repositoryRoot] });
  pi.paste("/clavister logins ");
  pi.press("Enter");
  const steps = [["Firewall host"], ["SSH port"], ["SSH user"], ["Password for", "new password"], ["Through: "]];
  for (const [shown, answer = ""] of steps) {
    await pi.waitFor(shown);
    pi.submit(answer);
  }
  await pi.waitFor("Saved the login");
  expect(sshd.log()).toContain("Accepted publickey");
  expect(firewall.loginAttempts).toBe(0);
  expect(await loadSettings(path)).toMatchObject({ jump, auth: { type: "passwordFile" } });
});
