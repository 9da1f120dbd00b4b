import type { Client, ClientCallback, ClientChannel } from "ssh2";
import { MAX_KEPT, SshError, serverSaid } from "./errors.ts";
import type { Link } from "./link.ts";

/** ssh2's private table of channels. Until the server confirms one, its entry is the callback that waits for it. */
interface ChannelTable {
  _cur: number;
  get(id: number): ClientCallback;
  update(id: number, entry: ClientCallback): void;
}

/** ssh2 hands a channel over only if its request succeeds, and so would drop what the server printed before refusing. */
function watchNewestChannel(client: Client): () => string {
  const table = (client as Client & { _chanMgr: ChannelTable })._chanMgr;
  const waiting = table.get(table._cur);
  let opened: ClientChannel | undefined;
  const watch: ClientCallback = (error, channel) => {
    opened = channel;
    waiting(error, channel);
  };
  // The entry also carries the channel's type.
  table.update(table._cur, Object.assign(watch, waiting));
  return (): string =>
    [opened, opened?.stderr].map((stream) => stream?.read(Math.min(stream.readableLength, MAX_KEPT)) ?? "").join(" ");
}

/** Settles when the server answers, the link ends or `stop` aborts. A channel that opens too late is closed. */
export function openChannel(
  link: Link,
  stop: AbortSignal,
  request: (callback: ClientCallback) => void,
  refused: (reason: string) => SshError,
): Promise<ClientChannel> {
  return new Promise((resolve, reject) => {
    let printed = (): string => "";
    const fail = ({ code, message }: SshError): void => {
      const words = code === "cancelled" ? "" : `${printed()} ${link.server.banner}`;
      reject(new SshError(code, message + serverSaid(words)));
    };
    if (link.ended.aborted) return fail(link.ended.reason);
    const giveUp = (): void => fail(stop.reason);
    stop.addEventListener("abort", giveUp);
    // ssh2 also calls back when the socket closes.
    request((error, channel) => {
      stop.removeEventListener("abort", giveUp);
      if (error) fail(link.ended.reason ?? refused(error.message));
      else if (stop.aborted) channel.close();
      else resolve(channel);
    });
    printed = watchNewestChannel(link.client);
  });
}

/** Calls back once both streams have delivered their last byte, whether the channel or the link ended. */
export function onDrained(channel: ClientChannel, callback: () => void): void {
  let open = 2;
  const countDown = (): void => {
    if (--open === 0) callback();
  };
  channel.once("end", countDown);
  channel.stderr.once("end", countDown);
}
