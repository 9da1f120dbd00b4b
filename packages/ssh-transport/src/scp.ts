import type { ClientChannel } from "ssh2";
import { onDrained, openChannel } from "./channel.ts";
import { withDeadline } from "./deadline.ts";
import { MAX_KEPT, printable, quote, SshError, serverSaid } from "./errors.ts";
import type { Transport } from "./transport.ts";
import type { Deadline, DownloadOptions } from "./types.ts";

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

/** The source's side: the sink answers its start, the header and the content, each with a zero or a complaint. */
function send(
  transport: Transport,
  channel: ClientChannel,
  steps: Buffer[],
  fail: Fail,
  stop: AbortSignal,
): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let answer = "";
  let complaints = "";

  const refuse = (): void => {
    channel.off("data", onData);
    const problem = `the server did not confirm it. ${CHECK_ACCESS}${serverSaid(`${answer} ${complaints}`)}`;
    reject(transport.ended.reason ?? fail(problem));
  };

  const onData = (chunk: Buffer): void => {
    // A sink cannot confirm a step before it has been sent, so anything but one zero is a refusal.
    if (answer === "" && chunk.equals(ACKNOWLEDGE)) {
      const step = steps.shift();
      return void (step ? channel.write(step) : resolve());
    }
    answer += chunk;
    if (answer.includes("\n") || answer.length >= MAX_KEPT) refuse();
  };

  stop.addEventListener("abort", () => reject(stop.reason));
  onDrained(channel, refuse);
  channel.stderr.on("data", (chunk: Buffer) => {
    complaints = (complaints + chunk).slice(0, MAX_KEPT);
  });
  channel.on("error", refuse).on("data", onData);
  return promise;
}

/** Starts `scp` on the server, and lets `exchange` talk to it until the deadline. */
async function transfer<T>(
  transport: Transport,
  verb: "download" | "upload",
  path: string,
  deadline: Deadline,
  exchange: (channel: ClientChannel, fail: Fail, stop: AbortSignal) => Promise<T>,
): Promise<T> {
  const fail: Fail = (problem) => new SshError("transfer-failed", `Could not ${verb} ${quote(path)}: ${problem}`);
  if (!PLAIN_PATH.test(path)) {
    throw fail(
      "a path may hold only letters, digits and _ . / + , : = @ -, and cannot start with a sign. Rename the file.",
    );
  }
  if (verb === "upload" && /(^|\/)\.{0,2}$/.test(path)) throw fail("that is a folder. Add the file's name.");
  const timedOut = (): SshError =>
    fail(`it did not arrive within ${deadline.timeoutMs} ms. Check the link and try again.`);
  const refused = (reason: string): SshError => fail(`the server refused SCP (${printable(reason)}). ${CHECK_ACCESS}`);
  const command = `scp ${verb === "upload" ? "-t" : "-f"} ${path}`;

  return withDeadline(deadline, timedOut, async (stop) => {
    const channel = await openChannel(transport, stop, (callback) => transport.client.exec(command, callback), refused);
    try {
      return await exchange(channel, fail, stop);
    } finally {
      channel.close();
    }
  });
}

export function download(transport: Transport, path: string, options: DownloadOptions): Promise<Buffer> {
  return transfer(transport, "download", path, options, (channel, fail, stop) =>
    receive(transport, channel, options.maxBytes, fail, stop),
  );
}

export function upload(transport: Transport, path: string, bytes: Uint8Array, deadline: Deadline): Promise<void> {
  const header = Buffer.from(`C0600 ${bytes.length} ${path.split("/").at(-1)}\n`);
  const steps = [header, Buffer.concat([bytes, ACKNOWLEDGE])];
  return transfer(transport, "upload", path, deadline, (channel, fail, stop) =>
    send(transport, channel, steps, fail, stop),
  );
}
