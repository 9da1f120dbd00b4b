import { connect } from "node:net";
import ssh2, { type GetStreamCallback, type IdentityCallback, type ParsedKey, type SignCallback } from "ssh2";

/** ssh2 signs an `ssh-rsa` key with SHA-1 unless the server advertises better. Renaming the type forces SHA-256. */
export function withSha2(key: ParsedKey): ParsedKey {
  if (key.type !== "ssh-rsa") return key;
  return Object.create(key, {
    type: { value: "rsa-sha2-256" },
    sign: { value: (data: Buffer): Buffer => key.sign(data, "sha256") },
  });
}

/** DSA can only sign with SHA-1. */
export function isModern(key: ParsedKey): boolean {
  return key.type !== "ssh-dss";
}

/** An ssh-agent client whose sockets end with the connection, even if the agent hangs. */
export class Agent extends ssh2.OpenSSHAgent {
  readonly #path: string;
  readonly #ended: AbortSignal;

  constructor(path: string, ended: AbortSignal) {
    super(path);
    this.#path = path;
    this.#ended = ended;
  }

  override getStream(callback: GetStreamCallback): void {
    // Node would open a TCP connection if the path were empty.
    if (!this.#path) callback(new Error("it has no socket path"));
    else callback(null, connect({ path: this.#path, signal: this.#ended }));
  }

  override getIdentities(callback: IdentityCallback<ParsedKey>): void {
    super.getIdentities((error, identities) => {
      const keys = ((identities ?? []) as ParsedKey[]).filter(isModern).map(withSha2);
      if (keys.length > 0) callback(null, keys);
      else callback(error ?? new Error("it holds no usable key"));
    });
  }

  override sign(key: ParsedKey, data: Buffer, _options: unknown, callback?: SignCallback): boolean {
    // The hash applies to RSA alone.
    return super.sign(key.getPublicSSH(), data, { hash: "sha256" }, callback);
  }
}
