import type { ClientChannel } from "ssh2";
import { openChannel } from "./channel.ts";
import { readHostKeys } from "./connect.ts";
import { addressOf } from "./diagnosis.ts";
import { printable, SshError } from "./errors.ts";
import { connectionOver, logIn } from "./login.ts";
import type { Transport } from "./transport.ts";
import type { Bastion, ConnectOptions, Endpoint, HostKey, OpenStream, SshConnection } from "./types.ts";

/** RFC 4254: the server tried to connect, and could not. Any other reason means that it did not try. */
const CONNECT_FAILED = 2;

/** An error that already says which bastion it comes from. */
class BastionError extends SshError {}

function blame(name: string, error: unknown): unknown {
  if (!(error instanceof SshError) || error instanceof BastionError) return error;
  return error.code === "cancelled" ? error : new BastionError(error.code, `${name} failed: ${error.message}`, error);
}

function explainRefusal(name: string, target: string, reason: unknown, message: string): SshError {
  const said = printable(message.replace(/^.*?open failure:/, "")) || "no reason given";
  if (reason !== CONNECT_FAILED) {
    const fix = "Allow that on the bastion: in OpenSSH, see AllowTcpForwarding and PermitOpen.";
    return new SshError("unreachable", `${name} does not forward to ${target} (${said}). ${fix}`);
  }
  const fix = "Check the address and port as the bastion sees them, and that SSH is allowed from the bastion.";
  const code = /refused/i.test(said) ? "refused" : "unreachable";
  return new SshError(code, `${name} cannot reach ${target} (${said}). ${fix}`);
}

function forwardThrough(bastion: Transport, name: string): OpenStream {
  return async ({ host, port, signal }): Promise<ClientChannel> => {
    let reason: unknown;
    const channel = await openChannel(
      bastion,
      signal,
      (callback) =>
        bastion.client.forwardOut("127.0.0.1", 0, host, port, (error, opened) => {
          reason = (error as { reason?: number } | undefined)?.reason;
          callback(error, opened);
        }),
      (message) => explainRefusal(name, addressOf({ host, port }), reason, message),
    ).catch(({ code, message }: SshError) => {
      throw bastion.ended.aborted ? blame(name, bastion.ended.reason) : new BastionError(code, message);
    });
    // ssh2 would only close the channel, which looks as if the server behind the bastion had hung up.
    const passOn = (): void => void channel.emit("error", blame(name, bastion.ended.reason));
    bastion.ended.addEventListener("abort", passOn, { signal });
    return channel.on("error", () => {});
  };
}

function atOnce<Result>(step: () => Promise<Result>): Promise<Result> {
  return step();
}

/** Logs in to each bastion in turn. The endpoint that it gives leads through them, and has the time that is left. */
async function openRoute<Target extends Endpoint>(
  bastions: readonly Bastion[],
  target: Target,
): Promise<{ endpoint: Target; close(): void }> {
  const deadline = { timeoutMs: target.timeoutMs, signal: target.signal, startedAt: performance.now() };
  const hops: Transport[] = [];
  const close = (): void => {
    for (const hop of hops.toReversed()) hop.close();
  };
  let { openStream } = target;
  for (const [index, { around = atOnce, ...bastion }] of bastions.entries()) {
    const name = nameBastion(bastions, index);
    try {
      const { transport } = await around(() =>
        logIn({ ...bastion, ...deadline, openStream }).catch((error: unknown) => Promise.reject(blame(name, error))),
      );
      hops.push(transport);
      openStream = forwardThrough(transport, name);
    } catch (error) {
      close();
      throw error;
    }
  }
  return { endpoint: { ...target, ...deadline, openStream }, close };
}

/** What a message calls a bastion, such as `Bastion 1 of 2 (anna@192.0.2.1:22)`. */
export function nameBastion(bastions: readonly Pick<Bastion, "host" | "port" | "username">[], index: number): string {
  const bastion = bastions[index] as Bastion;
  const place = bastions.length > 1 ? ` ${index + 1} of ${bastions.length}` : "";
  return `Bastion${place} (${printable(bastion.username)}@${addressOf(bastion)})`;
}

/** `connectSsh` through bastions, the nearest first, under one deadline. They close when the connection ends. */
export async function connectThrough(bastions: readonly Bastion[], options: ConnectOptions): Promise<SshConnection> {
  const { endpoint, close } = await openRoute(bastions, options);
  try {
    const loggedIn = await logIn(endpoint);
    // The connection first closes its own channel.
    loggedIn.transport.ended.addEventListener("abort", () => queueMicrotask(close));
    return connectionOver(loggedIn);
  } catch (error) {
    close();
    throw error;
  }
}

/** `readHostKeys` through bastions. It logs in to them, and not to the server. */
export async function readHostKeysThrough(bastions: readonly Bastion[], target: Endpoint): Promise<HostKey[]> {
  const { endpoint, close } = await openRoute(bastions, target);
  return readHostKeys(endpoint).finally(close);
}
