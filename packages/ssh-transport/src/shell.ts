import { onDrained, openChannel } from "./channel.ts";
import { withDeadline } from "./deadline.ts";
import { addressOf } from "./diagnosis.ts";
import { printable, SshError } from "./errors.ts";
import type { Transport } from "./transport.ts";
import type { ShellChannel, ShellOptions } from "./types.ts";

export async function openShell(transport: Transport, options: ShellOptions): Promise<ShellChannel> {
  const address = addressOf(transport.endpoint);
  const timedOut = (): SshError =>
    new SshError(
      "connect-timeout",
      `${address} accepted the login but opened no shell within ${options.timeoutMs} ms. Check that the device is responding, then connect again.`,
    );
  const refused = (reason: string): SshError =>
    new SshError(
      "shell-refused",
      `${address} accepted the login but refused a shell (${printable(reason)}). Check that it has a free session and that the account may use the command line.`,
    );
  const terminal = { cols: options.columns, rows: options.rows, width: 0, height: 0 };
  const channel = await withDeadline(options, timedOut, (stop) =>
    openChannel(transport, stop, (callback) => transport.client.shell(terminal, callback), refused),
  );

  let closed = false;
  onDrained(channel, () => {
    closed = true;
    channel.close();
    const failure: SshError | undefined = transport.ended.reason;
    options.onClose(failure?.code === "cancelled" ? undefined : failure);
  });
  // Reading starts only after the caller has the shell, so that `onData` can write to it. Earlier bytes are buffered.
  setImmediate(() => {
    for (const stream of [channel, channel.stderr]) stream.on("data", (bytes: Buffer) => options.onData(bytes));
  });
  channel.on("error", () => channel.close());

  return {
    write(bytes: Uint8Array): void {
      if (!closed && !transport.ended.aborted && channel.writable) channel.write(bytes);
    },
  };
}
