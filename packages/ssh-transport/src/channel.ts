import type { ClientCallback, ClientChannel } from "ssh2";
import type { SshError } from "./errors.ts";
import type { Link } from "./link.ts";

/** Settles when the server answers, the link ends or `stop` aborts. A channel that opens too late is closed. */
export async function openChannel(
  link: Link,
  stop: AbortSignal,
  request: (callback: ClientCallback) => void,
  refused: (reason: string) => SshError,
): Promise<ClientChannel> {
  link.ended.throwIfAborted();
  return new Promise((resolve, reject) => {
    stop.addEventListener("abort", () => reject(stop.reason));
    // ssh2 also calls back when the socket closes.
    request((error, channel) => {
      if (error) reject(link.ended.reason ?? refused(error.message));
      else if (stop.aborted) channel.close();
      else resolve(channel);
    });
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
