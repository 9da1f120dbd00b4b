import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Sshd, startSshd } from "./sshd.ts";
import { temporaryDirectory } from "./temporary-directory.ts";

export interface SshHost extends Sshd {
  /** HOME in every session. Any account may write there. */
  home: string;
}

/** An sshd whose sessions get an empty home, so that nobody's login scripts run. */
export async function startSshHost(config: string[] = []): Promise<SshHost> {
  const home = temporaryDirectory();
  chmodSync(home.path, 0o777);
  const sshd = await startSshd({ config: [...config, `SetEnv HOME=${home.path}`, "PermitUserRC no"] });
  return {
    ...sshd,
    home: home.path,
    async [Symbol.asyncDispose](): Promise<void> {
      await sshd[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
}

/** Writes an ssh_config in which every name leads to `port` on loopback, and returns its path. `lines` come first. */
export function writeSshConfig(directory: string, server: Sshd, port: number, lines: string[] = []): string {
  const defaults = [
    "Host *",
    "HostName 127.0.0.1",
    `Port ${port}`,
    `IdentityFile ${server.clientKeyPath}`,
    "IdentitiesOnly yes",
    "IdentityAgent none",
    `UserKnownHostsFile ${join(directory, "known_hosts")}`,
    "GlobalKnownHostsFile /dev/null",
    // The default exchange costs a tenth of a second for each login.
    "KexAlgorithms curve25519-sha256",
  ];
  const path = join(directory, "ssh_config");
  writeFileSync(path, `${[...lines, ...defaults].join("\n")}\n`);
  return path;
}
