// What ssh2 has no option for. Its version is pinned, and each use of its private fields has a test against a server.
import type { Client } from "ssh2";

/** Node checks the server's prime on the event loop: about 0.25 s at 2048 bits, and over 30 s at ssh2's limit of 8192. */
export const GROUP_BITS = { min: 2048, max: 4096 } as const;

interface GroupExchange {
  _minBits: number;
  _prefBits: number;
  _maxBits: number;
  setDHParams(prime: Buffer, generator: Buffer): void;
}

interface Internals {
  _protocol: { _kex: GroupExchange };
  _resetKA(): void;
}

/** ssh2 counts only the answer to a keepalive as a sign of life. This starts its count again. */
export function noteLife(client: Client): void {
  (client as unknown as Internals)._resetKA();
}

/**
 * Asks for the smallest sound group, and refuses one outside `GROUP_BITS`, which ssh2 would use unchecked.
 * Call it with each line of the debug log: one comes just before ssh2 writes its request, in a rekey too.
 */
export function limitGroupExchange(client: Client, debugLine: string, refuse: (bits: number) => Error): void {
  if (debugLine !== "Outbound: Sending KEXDH_GEX_REQUEST") return;
  const exchange = (client as unknown as Internals)._protocol._kex;
  const useGroup = exchange.setDHParams.bind(exchange);
  exchange._minBits = GROUP_BITS.min;
  exchange._prefBits = GROUP_BITS.min;
  exchange._maxBits = GROUP_BITS.max;
  exchange.setDHParams = (prime: Buffer, generator: Buffer): void => {
    const bits = BigInt(`0x0${prime.toString("hex")}`).toString(2).length;
    if (bits < GROUP_BITS.min || bits > GROUP_BITS.max) throw refuse(bits);
    useGroup(prime, generator);
  };
}
