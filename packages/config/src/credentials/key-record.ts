import * as z from "zod";
import { ConfigError } from "../errors.ts";
import { parseJsonDocument } from "../files/json-document.ts";

/** Two that share a host key are the same firewall. The name is for display. */
export interface KeyFirewall {
  name: string;
  hostKeys: string[];
}

export interface KeyHolder extends KeyFirewall {
  /** Names the only attempt so far to write the key there. If that one fails, it takes this entry back. */
  attempt?: string | undefined;
}

export interface KeptKey {
  id: string;
  /** The value, where no keychain works. */
  key?: string | undefined;
  /** The keychain entry that holds the value. */
  account?: string | undefined;
  /** The firewalls of the run that made it. */
  owners: KeyFirewall[];
  /** Those that it was written to, each entered before the write. One that is no owner is a far end. */
  holders: KeyHolder[];
}

/** All that is kept for one `{{random:NAME}}`. */
export interface KeyRecord {
  name: string;
  /** The one object type that it may be given to. */
  type: string;
  /** The newest first. A rotation keeps the earlier ones, since a firewall may still use one. */
  keys: [KeptKey, ...KeptKey[]];
}

const VERSION = 1;
const firewallSchema = z.object({ name: z.string(), hostKeys: z.array(z.string()) });
const keySchema = z.object({
  id: z.string(),
  key: z.string().min(1).optional(),
  account: z.string().optional(),
  owners: z.array(firewallSchema),
  holders: z.array(firewallSchema.extend({ attempt: z.string().optional() })),
});
const recordSchema = z.object({
  version: z.literal(VERSION),
  name: z.string(),
  type: z.string(),
  keys: z.tuple([keySchema], keySchema),
});

export function formatKeyRecord({ name, type, keys }: KeyRecord): string {
  return `${JSON.stringify({ version: VERSION, name, type, keys })}\n`;
}

export function parseKeyRecord(path: string, text: string): KeyRecord {
  try {
    return recordSchema.parse(parseJsonDocument(path, text, "key-store").value);
  } catch {
    const fix = "Upgrade, or restore the file. Deleting it gives up the key";
    throw new ConfigError("key-store", `The key record ${path} is damaged, or from a newer version. ${fix}.`);
  }
}
