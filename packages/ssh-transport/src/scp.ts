import type { ClientChannel } from "ssh2";
import { onDrained, openChannel } from "./channel.ts";
import { withDeadline } from "./deadline.ts";
import { MAX_KEPT, printable, quote, SshError, serverSaid } from "./errors.ts";
import type { Transport } from "./transport.ts";
import type { DownloadOptions } from "./types.ts";

// An appliance has no shell to undo quoting or honour "--", so only paths that need neither are sent.
const PLAIN_PATH = /^[\p{L}\p{N}_./][\p{L}\p{M}\p{N}_./+,:=@-]*$/u;
const ACKNOWLEDGE = Buffer.of(0);
const WARNING = 1;
const FATAL = 2;
const NEWLINE = 0x0a;
const CHECK_ACCESS = "Check the path, and that the account may use SCP.";

type Fail = (problem: string) => SshError;

/** The sink's side of the protocol: the source sends `C<mode> <size> <name>\n`, the bytes, and a zero if all went well. */
function receive(
  transport: Transport,
  channel: ClientChannel,
  maxBytes: number,
  fail: Fail,
  stop: AbortSignal,
): Promise<Buffer> {
  const { promise, resolve, reject } = Promise.withResolvers<Buffer>();
  let file: Buffer | undefined;
  let filled = 0;
  /** Bytes that are not content: the header before the file, or the status after it. */
  let control = Buffer.alloc(0);
  let complaints = "";

  const refuse = (): void => {
    const problem = file
      ? `it broke off after ${filled} of ${file.length} bytes. Try again.`
      : `no file came. ${CHECK_ACCESS}`;
    // After the file, anything but an error report is surplus content, which may be secret.
    const report = !file || control[0] === WARNING || control[0] === FATAL ? control : "";
    reject(transport.ended.reason ?? fail(problem + serverSaid(`${report} ${complaints}`)));
  };

  const onData = (chunk: Buffer): void => {
    const copied = file ? chunk.copy(file, filled) : 0;
    filled += copied;
    control = Buffer.concat([control, chunk.subarray(copied)]);
    if (file && control[0] === 0) {
      channel.off("data", onData).write(ACKNOWLEDGE);
      return void resolve(file);
    }
    const lineEnd = control.indexOf(NEWLINE);
    if (lineEnd < 0 && control.length < MAX_KEPT) return;

    channel.off("data", onData);
    const size = file ? undefined : /^C[0-7]{4} (\d+) /.exec(control.toString("latin1", 0, lineEnd))?.[1];
    if (size === undefined) return void refuse();
    if (Number(size) > maxBytes) {
      return void reject(
        fail(`its ${printable(size)} bytes are over the limit of ${maxBytes}. Fetch it with scp instead.`),
      );
    }
    file = Buffer.alloc(Number(size));
    const early = control.subarray(lineEnd + 1);
    control = Buffer.alloc(0);
    channel.on("data", onData).write(ACKNOWLEDGE);
    onData(early);
  };

  stop.addEventListener("abort", () => reject(stop.reason));
  onDrained(channel, refuse);
  channel.stderr.on("data", (chunk: Buffer) => {
    complaints = (complaints + chunk).slice(0, MAX_KEPT);
  });
  channel.on("error", refuse).on("data", onData).write(ACKNOWLEDGE);
  return promise;
}

export async function download(transport: Transport, path: string, options: DownloadOptions): Promise<Buffer> {
  const fail: Fail = (problem) => new SshError("transfer-failed", `Could not download ${quote(path)}: ${problem}`);
  if (!PLAIN_PATH.test(path)) {
    throw fail(
      "a path may hold only letters, digits and _ . / + , : = @ -, and cannot start with a sign. Rename the file.",
    );
  }
  const timedOut = (): SshError =>
    fail(`it did not arrive within ${options.timeoutMs} ms. Check the link and try again.`);
  const refused = (reason: string): SshError => fail(`the server refused SCP (${printable(reason)}). ${CHECK_ACCESS}`);

  return withDeadline(options, timedOut, async (stop) => {
    const channel = await openChannel(
      transport,
      stop,
      (callback) => transport.client.exec(`scp -f ${path}`, callback),
      refused,
    );
    try {
      return await receive(transport, channel, options.maxBytes, fail, stop);
    } finally {
      channel.close();
    }
  });
}
