import { createHash } from "node:crypto";

/** A public key starts with the length of its type's name, so its base64 starts with AAAA. */
const OPENSSH_LINE = /(?:^|\s)(?:ssh|ecdsa|sk)-\S+\s+(AAAA[A-Za-z\d+/]+=*)/g;
/** RFC 4716, which PuTTYgen saves. */
const SSH2_BLOCK = /^\s*(AAAA[A-Za-z\d+/=\s]+)---- END SSH2 PUBLIC KEY/gm;

/** The SHA256 fingerprint of a public key file's text, if that holds exactly one key. */
export function fingerprintOfPublicKey(text: string): string | undefined {
  const [key, another] = [...text.matchAll(OPENSSH_LINE), ...text.matchAll(SSH2_BLOCK)].map((match) => match[1]);
  if (!key || another) return undefined;
  return `SHA256:${createHash("sha256").update(Buffer.from(key, "base64")).digest("base64").replace(/=+$/, "")}`;
}
