import { MAX_KEPT } from "./errors.ts";
import { readSshStrings } from "./ssh-strings.ts";

const KEXINIT = 20;
/** A packet starts with its length in four bytes and the length of its padding in one. */
const PAYLOAD_OFFSET = 5;
/** In a KEXINIT, the lists follow the message's number and a cookie of 16 bytes. */
const LISTS_OFFSET = PAYLOAD_OFFSET + 1 + 16;
/** The lists of a KEXINIT in their order (RFC 4253, section 7.1), named as ssh2's errors name them. */
const LISTS = [
  "key exchange algorithm",
  "host key format",
  "C->S cipher",
  "S->C cipher",
  "C->S MAC",
  "S->C MAC",
  "C->S compression",
  "S->C compression",
];

/**
 * What the server has said about itself. ssh2 has no event for the identification line or the offered algorithms,
 * so they are read from the bytes that come before encryption starts.
 */
export class ServerNotes {
  /** The first bytes on the stream, to quote if they are not SSH. */
  greeting = "";
  /** Its identification line, if that names SSH 2. */
  version: string | undefined;
  banner = "";
  /** The text of its disconnect message, once one has come. */
  farewell: string | undefined;
  #lists: string[] | undefined;
  #unread: Buffer = Buffer.alloc(0);

  /** The algorithms in one list of its first KEXINIT. */
  offered(list: string): string[] {
    const names = this.#lists?.[LISTS.indexOf(list)]?.split(",") ?? [];
    // These two announce extensions, and are not algorithms.
    return names.filter((name) => name !== "" && !/^(?:ext-info|kex-strict)-/.test(name));
  }

  /** It keeps at most one line or packet, and ssh2 ends the connection if either is too long. */
  readBytes(chunk: Buffer): void {
    if (this.#lists) return;
    if (this.greeting.length < MAX_KEPT) this.greeting += chunk.toString("utf8", 0, MAX_KEPT);
    this.#unread = Buffer.concat([this.#unread, chunk]);
    while (!this.#lists) {
      const length = this.version ? this.#readPacket() : this.#readLine();
      if (length === 0) return;
      this.#unread = this.#unread.subarray(length);
    }
  }

  /** The text of a disconnect "by application" is encrypted, and ssh2 gives it only to its debug log. */
  readDebugLine(line: string): void {
    this.farewell ??= /^Inbound: Received DISCONNECT \(\d+, "(.*)"\)$/s.exec(line)?.[1];
  }

  /** Returns the bytes used, or 0 if the line is not whole yet. */
  #readLine(): number {
    const length = this.#unread.indexOf("\n") + 1;
    this.version = /^SSH-(?:2\.0|1\.99)-.+/.exec(this.#unread.toString("utf8", 0, length))?.[0];
    return length;
  }

  /** Returns the bytes used, or 0 if the packet is not whole yet. */
  #readPacket(): number {
    if (this.#unread.length < 4) return 0;
    const length = 4 + this.#unread.readUInt32BE();
    if (this.#unread.length < length) return 0;
    const packet = this.#unread.subarray(0, length);
    if (packet[PAYLOAD_OFFSET] === KEXINIT) this.#lists = readSshStrings(packet.subarray(LISTS_OFFSET), LISTS.length);
    return length;
  }
}
