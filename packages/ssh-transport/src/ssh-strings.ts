// An SSH string is its length in four bytes, and then its bytes (RFC 4251, section 5).

export function sshStrings(...values: (Buffer | string)[]): Buffer {
  return Buffer.concat(
    values.flatMap((value) => {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(value.length);
      return [length, Buffer.from(value)];
    }),
  );
}

/** The first `count` strings as text, or fewer if the bytes end early. */
export function readSshStrings(bytes: Buffer, count: number): string[] {
  const strings: string[] = [];
  for (let at = 0; strings.length < count && at + 4 <= bytes.length; ) {
    const end = at + 4 + bytes.readUInt32BE(at);
    if (end > bytes.length) break;
    strings.push(bytes.toString("utf8", at + 4, end));
    at = end;
  }
  return strings;
}
