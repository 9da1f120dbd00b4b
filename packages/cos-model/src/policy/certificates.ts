import { X509Certificate } from "node:crypto";
import { kindOf } from "../schema/schema.ts";
import { textOf } from "../tree/properties.ts";
import { locate } from "./mention.ts";
import type { Catalogue } from "./model/catalogue.ts";
import type { Located } from "./types.ts";

/** `absent` if the file holds only the name, or the dummy of an anonymised backup. */
export type Validity = { state: "read"; ends: Date } | { state: "unreadable" | "absent" };
export type Certificate = Located & Validity;

/** How long before its end a certificate is reported. */
export const CERTIFICATE_NOTICE_MS: number = 30 * 24 * 60 * 60 * 1000;

const PEM = /-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----/g;
const DUMMY = "CN=Anonymous";
/** A file may hold the base64 of a text that is base64 itself. */
const MOST_LAYERS = 2;

/** Those that are enabled. */
export function certificatesIn(catalogue: Catalogue): Certificate[] {
  return catalogue
    .enabled((type) => kindOf(type) === "certificate")
    .map((entry) => ({ ...locate(entry), ...validityOf(textOf(entry.object, "CertificateData")) }));
}

/** A chain ends with the first of its certificates to end. */
function validityOf(data: string | undefined): Validity {
  if (data === undefined) return { state: "absent" };
  try {
    const chain = chainIn(data, MOST_LAYERS);
    if (chain.some(({ subject }) => subject === DUMMY)) return { state: "absent" };
    const dates = chain.map(({ validToDate }) => validToDate);
    const first = Math.min(...dates.map(Number));
    const ends = dates.find((date) => date.getTime() === first);
    return ends ? { state: "read", ends } : { state: "unreadable" };
  } catch {
    return { state: "unreadable" };
  }
}

function chainIn(text: string, layers: number): X509Certificate[] {
  const bodies = [...text.matchAll(PEM)].map(([, body = ""]) => body);
  if (bodies.length > 0) return bodies.flatMap((body) => chainIn(body, 1));
  const decoded = atob(text);
  // DER starts with the tag of a sequence, 0x30.
  if (layers > 1 && !decoded.startsWith("\x30")) return chainIn(decoded, layers - 1);
  return [new X509Certificate(Uint8Array.from(decoded, (byte) => byte.charCodeAt(0)))];
}
