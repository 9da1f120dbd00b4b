/** The data types of SFTP version 3 (draft-ietf-secsh-filexfer-02). */

export interface Attributes {
  size?: number;
  owner?: { uid: number; gid: number };
  /** With the file type's bits, where the server reports it. */
  mode?: number;
}

/** A number takes 32 bits and a bigint 64. Strings and buffers are preceded by their length. */
export type Field = number | bigint | string | Buffer;

const HAS = { size: 1, owner: 2, mode: 4, times: 8, extensions: 0x8000_0000 };

export function encode(...fields: Field[]): Buffer {
  const parts = fields.flatMap((field) => {
    if (typeof field === "string" || Buffer.isBuffer(field)) {
      const bytes = typeof field === "string" ? Buffer.from(field) : field;
      return [encode(bytes.length), bytes];
    }
    const bytes = Buffer.alloc(typeof field === "bigint" ? 8 : 4);
    if (typeof field === "bigint") bytes.writeBigUInt64BE(field);
    else bytes.writeUInt32BE(field);
    return [bytes];
  });
  return Buffer.concat(parts);
}

export function attributeFields({ size, owner, mode }: Attributes): Field[] {
  const flags = (size === undefined ? 0 : HAS.size) | (owner ? HAS.owner : 0) | (mode === undefined ? 0 : HAS.mode);
  const fields = [flags, size === undefined ? size : BigInt(size), owner?.uid, owner?.gid, mode];
  return fields.filter((field) => field !== undefined);
}

/** Reads the fields of one reply in order, and throws if it is too short. */
export class Reply {
  #rest: Buffer;

  constructor(bytes: Buffer) {
    this.#rest = bytes;
  }

  get hasMore(): boolean {
    return this.#rest.length > 0;
  }

  #take(length: number): Buffer {
    const taken = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return taken;
  }

  number(): number {
    return this.#take(4).readUInt32BE();
  }

  largeNumber(): number {
    return Number(this.#take(8).readBigUInt64BE());
  }

  bytes(): Buffer {
    return this.#take(this.number());
  }

  text(): string {
    return this.bytes().toString();
  }

  attributes(): Attributes {
    const flags = this.number();
    const size = flags & HAS.size ? this.largeNumber() : undefined;
    const owner = flags & HAS.owner ? { uid: this.number(), gid: this.number() } : undefined;
    const mode = flags & HAS.mode ? this.number() : undefined;
    if (flags & HAS.times) this.#take(8);
    for (let strings = flags & HAS.extensions ? 2 * this.number() : 0; strings > 0; strings--) this.bytes();
    return { size, owner, mode };
  }
}
