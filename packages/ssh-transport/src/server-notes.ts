import { MAX_KEPT } from "./errors.ts";

const TRACE_PREFIX = /^(?:Remote ident|Handshake: \(remote\)|Inbound: Received DISCONNECT)/;

/**
 * What the server has said about itself. ssh2 reports the identification line, the offered algorithms and most
 * disconnect texts in its debug trace alone, so that is where they are read.
 */
export class ServerNotes {
  /** The first bytes on the socket. */
  greeting = "";
  identified = false;
  /** The last list that ssh2 compared with ours, which is the culprit when negotiation fails. */
  lastOffer = "";
  hostKeyAlgorithms: string[] = [];
  banner = "";
  /** The text of its disconnect message, once one has come. */
  farewell: string | undefined;

  get version(): string {
    return /^SSH-.*/m.exec(this.greeting)?.[0] ?? "";
  }

  readBytes(chunk: Buffer): void {
    if (this.greeting.length < MAX_KEPT) this.greeting += chunk.toString("utf8", 0, MAX_KEPT);
  }

  readTrace(line: string): void {
    if (!TRACE_PREFIX.test(line)) return;
    this.identified = true;
    this.farewell = /^Inbound: Received DISCONNECT \(\d+, "(.*)"\)$/s.exec(line)?.[1] ?? this.farewell;
    const [, kind, names] = /^Handshake: \(remote\) ([^:]+): (.*)/s.exec(line) ?? [];
    if (names === undefined) return;
    this.lastOffer = names;
    if (kind === "Host key format") this.hostKeyAlgorithms = names.split(",");
  }
}
