import type { ClientCallback, ClientChannel } from "ssh2";
import { SshError, serverSaid } from "./errors.ts";
import type { Transport } from "./transport.ts";

/** Settles when the server answers, the connection ends or `stop` aborts. A channel that opens too late is closed. */
export function openChannel(
  transport: Transport,
  stop: AbortSignal,
  request: (callback: ClientCallback) => void,
  refused: (reason: string) => SshError,
): Promise<ClientChannel> {
  return new Promise((resolve, reject) => {
    const fail = ({ code, message }: SshError): void => {
      const words = code === "cancelled" ? "" : transport.server.banner;
      reject(new SshError(code, message + serverSaid(words)));
    };
    if (transport.hasEnded()) return fail(transport.ended.reason);
    const giveUp = (): void => fail(stop.reason);
    stop.addEventListener("abort", giveUp);
    // If the connection ends first, ssh2 calls back with an error.
    request((error, channel) => {
      stop.removeEventListener("abort", giveUp);
      if (error) fail(transport.ended.reason ?? refused(error.message));
      else if (stop.aborted) channel.close();
      else resolve(channel);
    });
  });
}

/** Calls back once both streams have delivered their last byte, whether the channel or the connection ended. */
export function onDrained(channel: ClientChannel, callback: () => void): void {
  let open = 2;
  const countDown = (): void => {
    if (--open === 0) callback();
  };
  channel.once("end", countDown);
  channel.stderr.once("end", countDown);
}
