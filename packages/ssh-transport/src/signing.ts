import { connect } from "node:net";
import ssh2, { type GetStreamCallback, type IdentityCallback, type ParsedKey, type SignCallback } from "ssh2";
import { fingerprintOf } from "./algorithms.ts";

/** ssh2 may sign an `ssh-rsa` key with SHA-1, and never tries a second hash. Renaming the type forces this one. */
function withHash(key: ParsedKey, bits: 256 | 512): ParsedKey {
  return Object.create(key, {
    type: { value: `rsa-sha2-${bits}` },
    sign: { value: (data: Buffer): Buffer => key.sign(data, `sha${bits}`) },
  });
}

/**
 * Each way to offer these keys, in order. A server may advertise a hash that it does not take, so an RSA key is offered
 * with both. The second round comes last, since a server allows few tries.
 */
export function offersOf(keys: ParsedKey[]): ParsedKey[] {
  const isRsa = (key: ParsedKey): boolean => key.type === "ssh-rsa";
  const firstRound = keys.map((key) => (isRsa(key) ? withHash(key, 256) : key));
  return [...firstRound, ...keys.filter(isRsa).map((key) => withHash(key, 512))];
}

/** DSA can only sign with SHA-1. */
export function isModern(key: ParsedKey): boolean {
  return key.type !== "ssh-dss";
}

/** An ssh-agent client whose sockets end with the connection, even if the agent hangs. */
export class Agent extends ssh2.OpenSSHAgent {
  /** How many keys the login has to choose from, once the agent has listed them. */
  keyCount = 0;
  readonly #path: string;
  readonly #keySha256: string | undefined;
  readonly #ended: AbortSignal;

  constructor(path: string, keySha256: string | undefined, ended: AbortSignal) {
    super(path);
    this.#path = path;
    this.#keySha256 = keySha256;
    this.#ended = ended;
  }

  override getStream(callback: GetStreamCallback): void {
    // Node would open a TCP connection if the path were empty.
    if (!this.#path) callback(new Error("it has no socket path"));
    else callback(null, connect({ path: this.#path, signal: this.#ended }));
  }

  override getIdentities(callback: IdentityCallback<ParsedKey>): void {
    const wanted = this.#keySha256;
    super.getIdentities((error, identities) => {
      const keys = ((identities ?? []) as ParsedKey[])
        .filter(isModern)
        .filter((key) => wanted === undefined || fingerprintOf(key.getPublicSSH()) === wanted);
      this.keyCount = keys.length;
      if (keys.length > 0) callback(null, offersOf(keys));
      else callback(error ?? new Error(wanted ? `it does not hold the key ${wanted}` : "it holds no usable key"));
    });
  }

  override sign(key: ParsedKey, data: Buffer, _options: unknown, callback?: SignCallback): boolean {
    // The hash applies to RSA alone.
    const hash = key.type.endsWith("-512") ? "sha512" : "sha256";
    return super.sign(key.getPublicSSH(), data, { hash }, callback);
  }
}
