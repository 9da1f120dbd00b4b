import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Device } from "../devices.ts";
import type { Peer } from "./peer.ts";
import { hasPythonModule, PYTHON } from "./python.ts";

const script = (name: string): string => join(import.meta.dirname, name);

/** A script reads one job on each line (`connect`, or commands joined by `|`) and prints `<ms> <base64 output>`. */
function scriptedPeer(name: string, [program = "", ...args]: string[], { port, admin }: Device): Peer {
  const options = [
    "StrictHostKeyChecking=no",
    "UserKnownHostsFile=/dev/null",
    "PreferredAuthentications=password",
    "LogLevel=ERROR",
  ];
  const ssh = [
    "ssh",
    "-F",
    "none",
    "-p",
    String(port),
    ...options.map((option) => `-o${option}`),
    `${admin.username}@127.0.0.1`,
  ];
  const env = { PATH: process.env.PATH, PEER_SSH: ssh.join(" "), PEER_PASSWORD: admin.password };
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (job: string): Promise<{ ms: number; output: string }> => {
    child.stdin.write(`${job}\n`);
    const { value, done } = await answers.next();
    if (done) throw new Error(`${name} stopped at "${job}".`);
    const [ms, output = ""] = value.split(" ");
    return { ms: Number(ms), output: Buffer.from(output, "base64").toString() };
  };
  return {
    name,
    connect: async (): Promise<number> => (await ask("connect")).ms,
    run: ({ lines }) => ask(lines.join("|")),
    async close(): Promise<void> {
      child.stdin.end();
      await once(child, "exit");
    },
  };
}

/** expect and pexpect over OpenSSH, where they are installed. */
export function scriptedPeers(device: Device): Peer[] {
  const peers: Peer[] = [];
  if (spawnSync("expect", ["-v"]).status === 0)
    peers.push(scriptedPeer("expect", ["expect", script("peer.exp")], device));
  else console.error("Leaving out expect: install Debian's expect.");
  if (hasPythonModule("pexpect")) {
    for (const form of ["default", "tuned"])
      peers.push(scriptedPeer(`pexpect, ${form}`, [PYTHON, script("peer.py"), form], device));
  }
  return peers;
}
