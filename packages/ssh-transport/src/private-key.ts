import { createPrivateKey, type KeyObject } from "node:crypto";
import ssh2, { type ParsedKey } from "ssh2";
import { SshError } from "./errors.ts";
import { isModern } from "./signing.ts";
import { sshStrings } from "./ssh-strings.ts";

// Parsers' own messages can quote the key, so only these are ever shown.
const PROBLEMS = {
  publicKey: "it is a public key or a certificate. Use the private key, usually the same file name without .pub.",
  putty:
    'it is in a PuTTY format. Convert it with "puttygen key.ppk -O private-openssh -o key", or in PuTTYgen with Conversions > Export OpenSSH key.',
  noPassphrase: "it is encrypted and no passphrase was given. Supply the passphrase, or load the key into ssh-agent.",
  wrongPassphrase: "the passphrase is wrong. Correct it, or load the key into ssh-agent.",
  cipher: 'its cipher is not supported. Encrypt it again with "ssh-keygen -p -Z aes256-ctr -f <file>".',
  type: 'its type is not supported. Use an RSA, ECDSA or Ed25519 key, such as one from "ssh-keygen -t ecdsa".',
  format:
    'it is damaged, or is not an OpenSSH, PEM or PKCS#8 key saved as UTF-8. Check the file with "ssh-keygen -y -f <file>".',
};

const PUBLIC_KEY = /^(?:ssh-|ecdsa-|sk-)\S+ AAAA|BEGIN [A-Z2 ]*(?:PUBLIC KEY|CERTIFICATE)/m;

function unreadable(problem: keyof typeof PROBLEMS): SshError {
  return new SshError("unreadable-key", `The private key cannot be read: ${PROBLEMS[problem]}`);
}

/** ssh2 reads Ed25519 only in the layout of OpenSSH's PROTOCOL.key. */
function ed25519AsOpenSsh(key: KeyObject): string {
  const { x = "", d = "" } = key.export({ format: "jwk" });
  const point = Buffer.from(x, "base64url");
  const pair = Buffer.concat([Buffer.from(d, "base64url"), point]);
  const checkNumbers = Buffer.alloc(8);
  const padding = Buffer.of(1, 2, 3, 4, 5);
  const keyCount = Buffer.of(0, 0, 0, 1);
  const secret = Buffer.concat([checkNumbers, sshStrings("ssh-ed25519", point, pair, ""), padding]);
  const body = Buffer.concat([
    Buffer.from("openssh-key-v1\0"),
    sshStrings("none", "none", ""),
    keyCount,
    sshStrings(sshStrings("ssh-ed25519", point), secret),
  ]);
  return `-----BEGIN OPENSSH PRIVATE KEY-----\n${body.toString("base64")}\n-----END OPENSSH PRIVATE KEY-----`;
}

/** Node reads every PEM and PKCS#8 variant; ssh2 gets the one form that it knows for each type. */
function convertPem(pem: string, passphrase: string | undefined): string | Buffer {
  let key: KeyObject;
  try {
    key = createPrivateKey({ key: pem, passphrase });
  } catch {
    if (!pem.includes("ENCRYPTED")) throw unreadable("format");
    throw unreadable(passphrase ? "wrongPassphrase" : "noPassphrase");
  }
  if (key.asymmetricKeyType === "rsa") return key.export({ type: "pkcs1", format: "pem" });
  if (key.asymmetricKeyType === "ec") return key.export({ type: "sec1", format: "pem" });
  if (key.asymmetricKeyType === "ed25519") return ed25519AsOpenSsh(key);
  throw unreadable("type");
}

function problemOf(text: string, { message }: Error): keyof typeof PROBLEMS {
  if (/no passphrase given/.test(message)) return "noPassphrase";
  if (/bad passphrase|unable to authenticate/.test(message)) return "wrongPassphrase";
  if (text.startsWith("PuTTY")) return "putty";
  if (/cipher|key length|initialization vector/i.test(message)) return "cipher";
  return /key type|EC OID/.test(message) ? "type" : "format";
}

export function readPrivateKey(file: Buffer, passphrase: string | undefined): ParsedKey {
  const text = new TextDecoder()
    .decode(file)
    .split("\n")
    .map((line) => line.trim())
    .join("\n")
    .trim();
  if (!text.includes("PRIVATE KEY") && PUBLIC_KEY.test(text)) throw unreadable("publicKey");
  const isPem = /-----BEGIN (?!OPENSSH)[A-Z ]*PRIVATE KEY/.test(text);
  const key = ssh2.utils.parseKey(isPem ? convertPem(text, passphrase) : text, passphrase);
  if (key instanceof Error) throw unreadable(problemOf(text, key));
  // An OpenSSH container may hold no key at all.
  if (!key?.isPrivateKey()) throw unreadable("format");
  if (!isModern(key)) throw unreadable("type");
  return key;
}
