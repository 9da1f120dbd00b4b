import type { ServerChannel } from "ssh2";
import { packBackup } from "./backup.ts";
import { run } from "./commands/run.ts";
import type { Firewall } from "./firewall.ts";
import type { Session } from "./options.ts";
import type { ChannelServices } from "./shell.ts";
import type { Wire } from "./wire.ts";

const SCP_DOWNLOAD = /^scp(?: -[vprd])* -f(?: --)? (['"]?)(?:\.?\/)?(.+)\1$/;

/** An exec channel: one CLI command or one SCP download. It has no prompt, so it closes where a shell would prompt. */
export function createExecSession(services: ChannelServices, channel: ServerChannel): Session {
  const { wire, cli } = services;
  const writeLines = (lines: string[]): void => wire.write(lines.map((line) => `${line}\r\n`).join(""));
  return {
    context: "",
    get closed(): boolean {
      return wire.closed;
    },
    write: (raw: string | Uint8Array): void => wire.write(raw),
    prompt: (): void => wire.close(),
    close: (): void => wire.close(),
    print(lines: string[]): void {
      writeLines(lines);
      wire.close();
    },
    execute(line: string): void {
      if (line.startsWith("scp ")) {
        serveScp(line, cli.firewall, channel, wire);
        return;
      }
      const reply = run(cli, line);
      writeLines(reply.lines);
      if (reply.ends === "connections") wire.finish(services.dropConnections);
      else wire.close(reply.failed ? 1 : 0);
    },
  };
}

function readFile(firewall: Firewall, path: string): Buffer | undefined {
  if (path === "config.bak") return packBackup(firewall.committed, { rules: firewall.quirks.rules, secrets: "clear" });
  return path.startsWith("script/") ? firewall.scripts.get(path.slice("script/".length)) : undefined;
}

/** The source side of the legacy protocol: each step waits for the receiver's zero byte. */
function serveScp(command: string, firewall: Firewall, channel: ServerChannel, wire: Wire): void {
  const refuse = (reason: string): void => {
    wire.write(`\x01scp: ${reason}\n`);
    wire.close(1);
  };
  const path = SCP_DOWNLOAD.exec(command)?.[2];
  if (path === undefined) {
    refuse("Only the download of one file is supported");
    return;
  }
  const content = readFile(firewall, path);
  const steps = content
    ? [
        (): void => wire.write(`C0600 ${content.length} ${path.split("/").at(-1)}\n`),
        (): void => wire.write(Buffer.concat([content, Buffer.of(0)])),
        (): void => wire.close(),
      ]
    : [(): void => refuse(`${path}: No such file or directory`)];
  channel.on("end", () => wire.close(1));
  channel.on("data", (bytes: Buffer) => {
    for (const byte of bytes) {
      if (byte === 0) steps.shift()?.();
      else wire.close(1);
    }
  });
}
