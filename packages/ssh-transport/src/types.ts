// The public types live apart from the code so that their declarations never import ssh2, which ships no types.
import type { Duplex } from "node:stream";
import type { SshError } from "./errors.ts";

export type Credentials =
  | { type: "password"; password: string }
  | { type: "privateKey"; key: Buffer; passphrase?: string | undefined }
  /** With `keySha256`, a fingerprint as `ssh-add -l` prints it, only that key is offered. */
  | { type: "agent"; socketPath: string; keySha256?: string | undefined };

export interface Deadline {
  /** Covers the whole call. */
  timeoutMs: number;
  /** Cancels the call. It has no effect once the call has settled. */
  signal?: AbortSignal | undefined;
}

/** Opens a new byte stream to an SSH server. `signal` aborts when the stream is no longer wanted. */
export type OpenStream = (request: { host: string; port: number; signal: AbortSignal }) => Duplex | Promise<Duplex>;

/** A server, and how to reach it. */
export interface Endpoint extends Deadline {
  host: string;
  port: number;
  /** TCP by default. One call may open several streams, one after another. Each is destroyed after use. */
  openStream?: OpenStream | undefined;
}

export interface ConnectOptions extends Endpoint {
  username: string;
  /** Trusted fingerprints as `ssh-keygen -l` prints them. No credential leaves before one matches. */
  hostKeySha256: readonly string[];
  credentials: Credentials;
}

/** A server that forwards the connection to the next one. */
export interface Bastion extends Omit<ConnectOptions, keyof Deadline | "openStream"> {
  /** Runs this bastion's login, for a caller that paces logins or keeps track of their failures. */
  around?<Result>(logIn: () => Promise<Result>): Promise<Result>;
}

export interface HostKey {
  /** Such as `ecdsa-sha2-nistp256`, `ssh-ed25519` or `ssh-rsa`. */
  type: string;
  /** `SHA256:` and unpadded base64. */
  fingerprint: string;
}

export interface Algorithms {
  kex: string;
  hostKey: string;
  cipher: string;
  /** `implicit` when the cipher authenticates by itself. */
  mac: string;
}

export interface ShellOptions extends Deadline {
  columns: number;
  rows: number;
  /** Gets every byte from the first, starting after `openShell` has resolved. */
  onData(bytes: Uint8Array): void;
  /** Called once, after the last data. There is an error only if the connection failed. */
  onClose(error?: SshError): void;
}

export interface ShellChannel {
  /** Does nothing once the shell has closed. */
  write(bytes: Uint8Array): void;
}

export interface DownloadOptions extends Deadline {
  maxBytes: number;
}

export interface SshConnection {
  readonly hostKey: HostKey;
  readonly algorithms: Algorithms;
  /** The server's identification line, such as `SSH-2.0-OpenSSH_9.2p1`. */
  readonly serverVersion: string;
  openShell(options: ShellOptions): Promise<ShellChannel>;
  /** Fetches a whole file with the legacy SCP protocol, or fails. */
  download(remotePath: string, options: DownloadOptions): Promise<Buffer>;
  /** Writes a file with the legacy SCP protocol, and resolves once the server confirms it. A failure may leave a part. */
  upload(remotePath: string, bytes: Uint8Array, options: Deadline): Promise<void>;
  /** Immediate and idempotent, even if the peer has frozen. Calls in flight fail as `cancelled`. */
  close(): void;
}
