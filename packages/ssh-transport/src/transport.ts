import { connect, isIP, Socket } from "node:net";
import type { Duplex } from "node:stream";
import ssh2, {
  type AnyAuthMethod,
  type AuthenticationType,
  type Client,
  type ConnectConfig,
  type ServerHostKeyAlgorithm,
} from "ssh2";
import { describeHostKey, offer } from "./algorithms.ts";
import { type Cause, explainFailure, hostKeyMismatch, type Phase, type Progress, unusableGroup } from "./diagnosis.ts";
import { printable, SshError } from "./errors.ts";
import { ServerNotes } from "./server-notes.ts";
import { limitGroupExchange, noteLife } from "./ssh2-internals.ts";
import type { Algorithms, Endpoint, HostKey, SshConnection } from "./types.ts";
import { withWholeLines } from "./whole-lines.ts";

const KEEPALIVE_INTERVAL_MS = 15_000;
// Node's default gives up on each of a name's addresses sooner than a distant site can answer.
const ADDRESS_ATTEMPT_MS = 2000;

/** Picks the next method, given the server's reply to the last one. It ends the connection when it has none. */
export type NextMethod = (
  offered: AuthenticationType[] | null,
  partialSuccess: boolean | null,
) => AnyAuthMethod | false;

export interface LoginPlan {
  username: string;
  pins: readonly string[];
  start(transport: Transport): NextMethod;
}

export type Negotiated = Pick<SshConnection, "hostKey" | "algorithms" | "serverVersion">;

/** One byte stream with ssh2 on top. It ends once, for the first reason given, and then holds nothing open. */
export class Transport implements Progress {
  readonly endpoint: Endpoint;
  readonly client: Client = new ssh2.Client();
  readonly server = new ServerNotes();
  phase: Phase = "tcp";
  /** The key that the server presented, if it matched no pin. */
  untrustedKey: HostKey | undefined;
  /** The login wants a new connection. */
  startsOver = false;
  readonly #ending = new AbortController();
  // ssh2 cannot close a stream whose peer has frozen, so we keep it and destroy it ourselves.
  #stream: Duplex | undefined;
  /** What ssh2 has of the stream. */
  #view: Duplex | undefined;

  constructor(endpoint: Endpoint) {
    this.endpoint = endpoint;
    // These listeners are never removed: ssh2 often follows one error with another, and sometimes closes with none.
    this.client.on("error", this.#lose).on("end", this.#lose).on("close", this.#lose);
    this.client.on("banner", (text) => {
      this.server.banner = printable(`${this.server.banner} ${text}`);
    });
  }

  /** Aborts, with an SshError as its reason, when the connection ends. */
  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  /** Also notices a stream that has just stopped taking writes, whose event has yet to come. */
  hasEnded(): boolean {
    if (this.#stream?.writable === false || this.#view?.writable === false) this.#lose();
    return this.ended.aborted;
  }

  end(reason: SshError): void {
    if (this.ended.aborted) return;
    this.#ending.abort(reason);
    this.#stream?.destroy();
    this.#view?.destroy();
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

  logIn(login: LoginPlan, hostKeyAlgorithms: readonly ServerHostKeyAlgorithm[]): Promise<Negotiated> {
    const { promise, resolve, reject } = Promise.withResolvers<Negotiated>();
    this.ended.addEventListener("abort", () => reject(this.ended.reason));
    let hostKey: HostKey;

    this.client.once("handshake", ({ kex, serverHostKey, cs }) => {
      this.phase = "login";
      const algorithms: Algorithms = { kex, hostKey: serverHostKey, cipher: cs.cipher, mac: cs.mac || "implicit" };
      this.client.once("ready", () => {
        this.phase = "open";
        resolve({ hostKey, algorithms, serverVersion: printable(this.server.version ?? "") });
      });
    });
    const config: ConnectConfig = {
      username: login.username,
      algorithms: offer(hostKeyAlgorithms),
      readyTimeout: 0,
      keepaliveInterval: KEEPALIVE_INTERVAL_MS,
      debug: (line: string): void => {
        this.server.readDebugLine(line);
        limitGroupExchange(this.client, line, (bits) => unusableGroup(this.endpoint, bits));
      },
      authHandler: login.start(this),
      // ssh2 accepts the key on anything but a literal false, so this must stay synchronous. It runs on each rekey too.
      hostVerifier: (blob: Buffer): boolean => {
        hostKey = describeHostKey(blob);
        if (login.pins.includes(hostKey.fingerprint)) return true;
        if (this.phase === "handshake") this.untrustedKey = hostKey;
        this.end(hostKeyMismatch(this.endpoint, [hostKey]));
        return false;
      },
    };
    // Opening inside the promise chain lets `#startOn` listen before a new socket can emit its first error.
    Promise.resolve()
      .then(() => this.#openStream())
      .then((stream) => this.#startOn(stream, config))
      .catch(this.#lose);
    return promise;
  }

  /** An SshError comes from our own checks or from a stream that runs over another connection, and explains itself. */
  readonly #lose = (cause?: Cause): void => this.end(cause instanceof SshError ? cause : explainFailure(this, cause));

  #openStream(): Duplex | Promise<Duplex> {
    this.ended.throwIfAborted();
    const { host, port, openStream } = this.endpoint;
    if (openStream) return openStream({ host, port, signal: this.ended });
    const socket = connect({ host, port, noDelay: true, autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS });
    if (!isIP(host)) this.phase = "lookup";
    return socket.on("lookup", (error) => {
      if (!error) this.phase = "tcp";
    });
  }

  #startOn(stream: Duplex, config: ConnectConfig): void {
    this.#stream = stream;
    stream.on("error", this.#lose);
    if (this.hasEnded()) return void stream.destroy();

    const connected = (): void => {
      this.phase = "handshake";
    };
    if (stream instanceof Socket && stream.connecting) stream.once("connect", connected);
    else connected();
    stream.on("data", (chunk: Buffer) => {
      this.server.readBytes(chunk);
      if (this.phase === "open") noteLife(this.client);
    });
    this.#view = withWholeLines(stream, () => this.server.version !== undefined);
    // After the server's disconnect message ssh2 may emit nothing, and only end its own side: that is "finish".
    this.#view.on("finish", this.#lose);
    this.client.connect({ ...config, sock: this.#view });
  }
}
