import type { ServerChannel } from "ssh2";
import { packBackup } from "./backup.ts";
import type { Cli } from "./cli.ts";
import type { Firewall } from "./firewall.ts";
import type { Wire } from "./wire.ts";

const REQUEST = /^scp(?: -[vprd])* -([ft])(?: --)? (['"]?)(?:\.?\/)?(.+)\2$/;
const SCRIPT_PATH = /^script\/([\w.-]{1,12}\.sgs)$/;
const MAX_UPLOAD_BYTES = 32 * 2 ** 20;
const MAX_HEADER_BYTES = 1024;
const ACKNOWLEDGE = Buffer.of(0);

/** One transfer by the legacy protocol, in either direction. */
export function serveScp(command: string, cli: Cli, channel: ServerChannel, wire: Wire): void {
  const [, direction, , path] = REQUEST.exec(command) ?? [];
  if (path === undefined) refuse(wire, "Only the transfer of one file is supported");
  else if (direction === "f") send(path, cli.firewall, channel, wire);
  else if (cli.firewall.quirks.upload === "refused") refuse(wire, "Upload is not supported");
  else if (!cli.administrator) refuse(wire, "Permission denied");
  else receive(path, cli.firewall, channel, wire);
}

function refuse(wire: Wire, reason: string): void {
  wire.write(`\x01scp: ${reason}\n`);
  wire.close(1);
}

function readFile({ quirks, committed, pending, stamps, scripts }: Firewall, path: string): Buffer | undefined {
  if (path !== "config.bak") return path.startsWith("script/") ? scripts.get(path.slice("script/".length)) : undefined;
  const root = quirks.backupHolds === "committed" ? committed : { ...pending, properties: stamps };
  return packBackup(root, { rules: quirks.rules, secrets: quirks.backupSecrets });
}

/** Each step waits for the receiver's zero byte. */
function send(path: string, firewall: Firewall, channel: ServerChannel, wire: Wire): void {
  const content = readFile(firewall, path);
  const steps = content
    ? [
        (): void => wire.write(`C0600 ${content.length} ${path.split("/").at(-1)}\n`),
        (): void => wire.write(Buffer.concat([content, ACKNOWLEDGE])),
        (): void => wire.close(),
      ]
    : [(): void => refuse(wire, `${path}: No such file or directory`)];
  channel.on("end", () => wire.close(1));
  channel.on("data", (bytes: Buffer) => {
    for (const byte of bytes) {
      if (byte === 0) steps.shift()?.();
      else wire.close(1);
    }
  });
}

/** The sender gives `C<mode> <size> <name>\n`, the bytes and a zero. Only a whole file is stored. */
function receive(path: string, firewall: Firewall, channel: ServerChannel, wire: Wire): void {
  let header = "";
  let file: { name: string; bytes: Buffer; filled: number } | undefined;
  let stored = false;

  const readHeader = (chunk: Buffer): void => {
    header += chunk.toString("latin1");
    if (!header.includes("\n") && header.length < MAX_HEADER_BYTES) return;
    const [, size, sentName] = /^C[0-7]{4} (\d+) (.+)\n$/.exec(header) ?? [];
    const name = SCRIPT_PATH.exec(/^script\/?$/.test(path) ? `script/${sentName}` : path)?.[1];
    // The times that `scp -p` sends first.
    if (/^T[\d ]+\n$/.test(header)) header = "";
    else if (size === undefined) refuse(wire, "Protocol error");
    else if (!name) refuse(wire, "Upload to script/<name>.sgs, with a file name of at most 16 characters");
    else if (Number(size) > MAX_UPLOAD_BYTES) refuse(wire, "File too large");
    else file = { name, bytes: Buffer.alloc(Number(size) + 1), filled: 0 };
    wire.write(ACKNOWLEDGE);
  };

  channel.on("end", () => wire.close(stored ? 0 : 1));
  channel.on("data", (chunk: Buffer) => {
    if (wire.closed) return;
    if (stored) return refuse(wire, "Only the transfer of one file is supported");
    if (!file) return readHeader(chunk);
    file.filled += chunk.copy(file.bytes, file.filled);
    if (file.filled < file.bytes.length) return;
    if (file.bytes.at(-1) !== 0) return refuse(wire, "The file was not sent whole");
    firewall.scripts.set(file.name, file.bytes.subarray(0, -1));
    stored = true;
    wire.write(ACKNOWLEDGE);
  });
  wire.write(ACKNOWLEDGE);
}
