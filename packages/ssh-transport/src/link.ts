import { connect, isIP, type Socket } from "node:net";
import ssh2, { type AnyAuthMethod, type AuthenticationType, type Client, type ServerHostKeyAlgorithm } from "ssh2";
import { describeHostKey, offer } from "./algorithms.ts";
import { type Cause, explainFailure, hostKeyMismatch, type Phase, type Progress } from "./diagnosis.ts";
import { printable, SshError } from "./errors.ts";
import { ServerNotes } from "./server-notes.ts";
import type { Algorithms, HostKey, SshConnection, Target } from "./types.ts";

const KEEPALIVE_INTERVAL_MS = 15_000;
// Node's default gives up on each of a name's addresses sooner than a distant site can answer.
const ADDRESS_ATTEMPT_MS = 2000;

/** Picks the next method, given the server's reply to the last one. It ends the link when it has none. */
export type NextMethod = (
  offered: AuthenticationType[] | null,
  partialSuccess: boolean | null,
) => AnyAuthMethod | false;

export interface Login {
  username: string;
  pins: readonly string[];
  start(link: Link): NextMethod;
}

export type Negotiated = Pick<SshConnection, "hostKey" | "algorithms" | "serverVersion">;

/** One TCP connection with ssh2 on top. It ends once, for the first reason given, and then holds nothing open. */
export class Link implements Progress {
  readonly target: Target;
  readonly client: Client = new ssh2.Client();
  readonly server = new ServerNotes();
  phase: Phase;
  /** The key that the server presented, if it matched no pin. */
  untrustedKey: HostKey | undefined;
  /** The login wants a new connection. */
  startsOver = false;
  readonly #ending = new AbortController();
  // ssh2 cannot close a socket whose peer has frozen, so the socket is ours.
  readonly #socket: Socket;

  constructor(target: Target) {
    this.target = target;
    this.phase = isIP(target.host) ? "tcp" : "lookup";
    const { host, port } = target;
    this.#socket = connect({ host, port, noDelay: true, autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS });
    this.#socket.on("lookup", (error) => {
      if (!error) this.phase = "tcp";
    });
    this.#socket.on("connect", () => {
      this.phase = "handshake";
    });
    // These stay for good: ssh2 often follows one error with another, and sometimes closes with none.
    const lose = (cause?: Cause): void => this.end(explainFailure(this, cause));
    this.client.on("error", lose).on("end", lose).on("close", lose);
    this.client.on("banner", (text) => {
      this.server.banner = printable(`${this.server.banner} ${text}`);
    });
  }

  /** Aborts, with an SshError as its reason, when the link ends. */
  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  end(reason: SshError): void {
    this.#socket.destroy();
    this.#ending.abort(reason);
  }

  close(): void {
    // Saying goodbye lets the server free its session at once.
    if (!this.ended.aborted) this.client.end();
    this.end(new SshError("cancelled", "The connection was closed."));
  }

  startOver(): void {
    this.startsOver = true;
    this.close();
  }

  logIn(login: Login, hostKeyAlgorithms: readonly ServerHostKeyAlgorithm[]): Promise<Negotiated> {
    const { promise, resolve, reject } = Promise.withResolvers<Negotiated>();
    this.ended.addEventListener("abort", () => reject(this.ended.reason));
    const nextMethod = login.start(this);
    let hostKey: HostKey;

    this.client.once("handshake", ({ kex, serverHostKey, cs }) => {
      this.phase = "login";
      const algorithms: Algorithms = { kex, hostKey: serverHostKey, cipher: cs.cipher, mac: cs.mac || "implicit" };
      this.client.once("ready", () => {
        this.phase = "open";
        resolve({ hostKey, algorithms, serverVersion: printable(this.server.version) });
      });
    });
    this.client.connect({
      sock: this.#socket,
      username: login.username,
      algorithms: offer(hostKeyAlgorithms),
      readyTimeout: 0,
      keepaliveInterval: KEEPALIVE_INTERVAL_MS,
      debug: (line: string): void => {
        this.server.readTrace(line);
        // After an orderly disconnect ssh2 only half-closes, and says nothing. For any other, its error comes first.
        if (this.server.farewell !== undefined) queueMicrotask(() => this.end(explainFailure(this)));
      },
      authHandler: nextMethod,
      // ssh2 accepts the key on anything but a literal false, so this must stay synchronous. It runs on each rekey too.
      hostVerifier: (blob: Buffer): boolean => {
        const algorithm = hostKeyAlgorithms.find((name) => this.server.hostKeyAlgorithms.includes(name));
        if (!algorithm) return false;
        hostKey = describeHostKey(algorithm, blob);
        if (login.pins.includes(hostKey.fingerprint)) return true;
        if (this.phase === "handshake") this.untrustedKey = hostKey;
        this.end(hostKeyMismatch(this.target, [hostKey]));
        return false;
      },
    });
    this.#socket.on("data", (chunk) => this.server.readBytes(chunk));
    return promise;
  }
}
