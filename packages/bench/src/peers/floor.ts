import ssh2, { type Client, type ClientChannel } from "ssh2";
import type { Device } from "../devices.ts";
import { timed } from "../figures.ts";
import type { Peer } from "./peer.ts";

/** A bare ssh2 client with Nagle off. It renders, checks and redacts nothing, and trusts any prompt. */
export function floorPeer({ port, admin }: Device): Peer {
  let client: Client | undefined;
  let channel: ClientChannel | undefined;
  let chunks: Buffer[] = [];
  let onPrompt = (): void => {};
  const prompt = (): Promise<void> =>
    new Promise((resolve) => {
      chunks = [];
      onPrompt = resolve;
    });
  const onData = (chunk: Buffer): void => {
    chunks.push(chunk);
    const tail = chunk.toString("latin1", Math.max(0, chunk.length - 40));
    if (tail.endsWith(") ---")) channel?.write(" ");
    else if (/fw1:\/\w*> $/.test(tail)) onPrompt();
  };
  const login = (): Promise<void> => {
    const fresh = new ssh2.Client().on("error", () => {});
    client = fresh;
    fresh.on("ready", () =>
      fresh.shell({ cols: 511, rows: 1000 }, (_error, opened) => {
        channel = opened.on("data", onData);
      }),
    );
    fresh.connect({ host: "127.0.0.1", port, ...admin }).setNoDelay(true);
    return prompt();
  };
  return {
    name: "bare ssh2 (floor)",
    async connect(): Promise<number> {
      client?.end();
      return (await timed(login)).ms;
    },
    async run({ lines }): Promise<{ ms: number; output: string }> {
      const { ms } = await timed(async () => {
        for (const line of lines) {
          channel?.write(`${line}\r`);
          await prompt();
        }
      });
      return { ms, output: Buffer.concat(chunks).toString() };
    },
    close: async (): Promise<void> => void client?.end(),
  };
}
