import { type Attributes, attributeFields, encode, type Field, Reply } from "./sftp-packets.ts";
import { Subprocess } from "./subprocess.ts";

const REQUESTS = {
  init: 1,
  open: 3,
  close: 4,
  write: 6,
  lstat: 7,
  fstat: 8,
  fsetstat: 10,
  opendir: 11,
  readdir: 12,
  remove: 13,
  mkdir: 14,
  realpath: 16,
  stat: 17,
  rename: 18,
  readlink: 19,
  extended: 200,
};
const REPLIES = { version: 2, status: 101 };
export const STATUS = { ok: 0, endOfFile: 1, noSuchFile: 2, permissionDenied: 3, failure: 4, unsupported: 8 };
const OPEN_FLAGS = { read: 0x01, write: 0x02, create: 0x2a };
const VERSION = 3;
/** Length, type and id. */
const HEADER_BYTES = 9;
/** Each reply lists about a hundred names. */
const LISTINGS_IN_FLIGHT = 16;
const MAX_PACKET_BYTES = 256 * 1024;

/** The server's answer to one request. Any other error means that the session is over. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** For `catch`: gives undefined for a refusal, or only for one with `status`. */
export function ifRefused(status?: number): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof Refusal) || (status !== undefined && error.status !== status)) throw error;
  };
}

/** One SFTP session. Requests may overlap. scp cannot rename, and sftp can neither read links nor copy in place. */
export class Sftp {
  /** For ssh, ending with the host. */
  readonly sessionArgs: string[];
  readonly #ssh: Subprocess;
  readonly #extensions = new Set<string>();
  readonly #waiting = new Map<number, PromiseWithResolvers<Reply>>();
  #received: Buffer = Buffer.alloc(0);
  /** The first request has the version where the others have their id, and so has its reply. */
  #nextId = VERSION;
  readonly #end = new AbortController();

  constructor(sessionArgs: string[]) {
    this.sessionArgs = sessionArgs;
    this.#ssh = new Subprocess("ssh", ["-s", ...sessionArgs, "sftp"], { onBytes: (bytes) => this.#receive(bytes) });
    void this.#ssh.closed.then(() => this.#fail(`${this.#ssh.output.stderr}The SFTP session ended.`));
  }

  get ended(): AbortSignal {
    return this.#end.signal;
  }

  async start(): Promise<void> {
    const reply = await this.request("init");
    for (; reply.hasMore; reply.bytes()) this.#extensions.add(reply.text());
  }

  offers(extension: string): boolean {
    return this.#extensions.has(extension);
  }

  request(name: keyof typeof REQUESTS, ...fields: Field[]): Promise<Reply> {
    if (this.ended.aborted) return Promise.reject(this.ended.reason);
    const id = this.#nextId++;
    const reply = Promise.withResolvers<Reply>();
    this.#waiting.set(id, reply);
    this.#ssh.write(encode(Buffer.concat([Buffer.of(REQUESTS[name]), encode(id, ...fields)])));
    return reply.promise;
  }

  /** Undefined if there is no such file. `lstat` does not follow a link. */
  async stat(path: string, kind: "stat" | "lstat" = "stat"): Promise<Attributes | undefined> {
    return (await this.request(kind, path).catch(ifRefused(STATUS.noSuchFile)))?.attributes();
  }

  /** Gives a handle. `create` fails if the file exists, and `write` does not truncate it. */
  async open(path: string, purpose: keyof typeof OPEN_FLAGS, mode?: number): Promise<Buffer> {
    return (await this.request("open", path, OPEN_FLAGS[purpose], ...attributeFields({ mode }))).bytes();
  }

  async change(handle: Buffer, attributes: Attributes): Promise<void> {
    await this.request("fsetstat", handle, ...attributeFields(attributes));
  }

  async makeDirectory(path: string, mode: number): Promise<void> {
    await this.request("mkdir", path, ...attributeFields({ mode }));
  }

  async lookUp(kind: "readlink" | "realpath", path: string): Promise<string> {
    const names = await this.request(kind, path);
    names.number();
    return names.text();
  }

  /** On the file system of `path`, where the server tells. */
  async freeBytes(path: string): Promise<number | undefined> {
    if (!this.offers("statvfs@openssh.com")) return undefined;
    const reply = await this.request("extended", "statvfs@openssh.com", path);
    const [, blockSize = 0, , , available = 0] = Array.from({ length: 5 }, () => reply.largeNumber());
    return blockSize * available;
  }

  /** The number of hard links to each file, by name. SFTP gives it only in the `ls -l` line of a listing. */
  async linkCounts(directory: string): Promise<Map<string, number>> {
    const handle = (await this.request("opendir", directory)).bytes();
    const counts = new Map<string, number>();
    const next = (): Promise<Reply | undefined> => this.request("readdir", handle).catch(ifRefused(STATUS.endOfFile));
    const read = async (): Promise<void> => {
      for (let reply = await next(); reply; reply = await next()) {
        for (let entries = reply.number(); entries > 0; entries--, reply.attributes()) {
          counts.set(reply.text(), Number(/^\S+ +(\d+) /.exec(reply.text())?.[1] ?? 1));
        }
      }
    };
    await Promise.all(Array.from({ length: LISTINGS_IN_FLIGHT }, read));
    await this.request("close", handle);
    return counts;
  }

  /** Waits for the server to end the session, since it may allow only one at a time. */
  async end(): Promise<void> {
    this.#ssh.endInput();
    await this.#ssh.closed;
  }

  kill(): Promise<void> {
    return this.#ssh.kill();
  }

  #receive(bytes: Buffer): void {
    this.#received = Buffer.concat([this.#received, bytes]);
    while (this.#received.length >= 4) {
      const end = 4 + this.#received.readUInt32BE();
      if (end < HEADER_BYTES || end > MAX_PACKET_BYTES) {
        this.#fail("The host did not answer in SFTP. A login script that prints text, or a forced command, does that.");
        void this.kill();
        return;
      }
      if (this.#received.length < end) return;
      this.#answer(this.#received.readUInt8(4), new Reply(this.#received.subarray(5, end)));
      this.#received = this.#received.subarray(end);
    }
  }

  #answer(type: number, reply: Reply): void {
    const id = reply.number();
    const request = this.#waiting.get(type === REPLIES.version ? VERSION : id);
    this.#waiting.delete(id);
    try {
      const status = type === REPLIES.status ? reply.number() : STATUS.ok;
      if (status !== STATUS.ok) throw new Refusal(status, reply.hasMore ? reply.text() : `SFTP status ${status}`);
      request?.resolve(reply);
    } catch (error) {
      request?.reject(error);
    }
  }

  #fail(reason: string): void {
    this.#end.abort(new Error(reason));
    for (const request of this.#waiting.values()) request.reject(this.ended.reason);
    this.#waiting.clear();
  }
}
