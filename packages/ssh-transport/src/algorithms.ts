import { createHash } from "node:crypto";
import type { Algorithms as Offer, ServerHostKeyAlgorithm } from "ssh2";
import { readSshStrings } from "./ssh-strings.ts";
import type { HostKey } from "./types.ts";

/** ECDSA leads because it is the type that users are told to pin, so one connection usually suffices. */
export const HOST_KEY_ALGORITHMS: readonly ServerHostKeyAlgorithm[] = [
  "ecdsa-sha2-nistp256",
  "ecdsa-sha2-nistp384",
  "ecdsa-sha2-nistp521",
  "ssh-ed25519",
  "rsa-sha2-512",
  "rsa-sha2-256",
];

const GROUP_EXCHANGE = "diffie-hellman-group-exchange-sha256";

/** Trims ssh2's defaults, which follow what the runtime supports, put AES-GCM first and hold no CBC cipher. */
export function offer(hostKeyAlgorithms: readonly ServerHostKeyAlgorithm[]): Offer {
  return {
    // ssh2 applies these in order. Group exchange goes last, since checking the server's prime blocks the event loop.
    // Groups 17 and 18 are slow too.
    kex: {
      remove: [GROUP_EXCHANGE, "diffie-hellman-group17-sha512", "diffie-hellman-group18-sha512"],
      append: [GROUP_EXCHANGE],
      prepend: [],
    },
    hmac: { append: [], prepend: [], remove: ["hmac-sha1", "hmac-sha1-etm@openssh.com"] },
    serverHostKey: [...hostKeyAlgorithms],
    compress: ["none"],
  };
}

export function keyTypeOf(algorithm: string): string {
  return algorithm.startsWith("rsa-") ? "ssh-rsa" : algorithm;
}

export function fingerprintOf(blob: Buffer): string {
  return `SHA256:${createHash("sha256").update(blob).digest("base64").replace(/=+$/, "")}`;
}

/** A key starts with its type. ssh2 has already checked that it is the type that was negotiated. */
export function describeHostKey(blob: Buffer): HostKey {
  const [type = ""] = readSshStrings(blob, 1);
  return { type: keyTypeOf(type), fingerprint: fingerprintOf(blob) };
}
