import * as z from "zod";
import { isFirewallName } from "../inventory/firewalls.ts";
import {
  fingerprintsField,
  hostField,
  keyFingerprintField,
  pathField,
  plainText,
  portField,
  usernameField,
  variableField,
  wholeNumber,
} from "./fields.ts";
import { tagsField } from "./tags.ts";

/** How to log in, and where the secret is kept. It never holds the secret. */
export type Auth =
  | { type: "password"; passwordEnv: string }
  | { type: "passwordFile"; passwordPath: string }
  | { type: "keychain"; account: string }
  | { type: "privateKey"; privateKeyPath: string; passphraseEnv?: string | undefined }
  | { type: "agent"; publicKeyPath?: string | undefined; keySha256?: string | undefined };

/** An SSH server and the login on it: a firewall, or a bastion on the way to one. */
export interface Login {
  host: string;
  port: number;
  username: string;
  /** Each as `SHA256:` and 43 characters. */
  hostKeySha256: string[];
  auth: Auth;
}

export interface SettingsFile extends Login {
  /** The pinned key that a person verified at an import. No spreadsheet gave it, so none takes it back. */
  verifiedAtImport?: string[] | undefined;
  /** The bastions to go through, the nearest first. */
  jump?: Login[] | undefined;
  /** Compare them with `hasTag`. */
  tags?: string[] | undefined;
  /** The name of the cluster's other node. */
  haPeer?: string | undefined;
  connectTimeoutMs: number;
  commandTimeoutMs: number;
  maxResponseBytes: number;
  encoding: "utf-8" | "latin1";
  modelAccess?: "full" | "read" | undefined;
  /** The file of standing rules. */
  expect?: string | undefined;
  /** The firewall's syslog files, as paths or patterns. */
  trafficLog?: string[] | undefined;
  /** What the log calls this firewall, where that cannot be worked out. */
  trafficLogHost?: string | undefined;
  reconfigureWaitMs?: number | undefined;
  validationTimeoutMs: number;
  backupDirectory?: string | undefined;
  allowChanges?: unknown;
  $schema?: unknown;
}

export const DEFAULT_PORT = 22;
export const DEFAULT_CONNECT_TIMEOUT_MS = 15_000;
const TEN_MINUTES = 600_000;
const MAX_BASTIONS = 8;

/** An object that answers an unknown key with the keys that it does know. */
function closedObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).filter((key) => key !== "allowChanges" && key !== "$schema");
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `is not a known setting. Remove it, or use one of: ${known.join(", ")}`
        : "must be one object, { ... }, as in clavister.config.example.json",
  });
}

const authKinds = [
  closedObject({
    type: z.literal("password"),
    passwordEnv: variableField.describe("The environment variable that holds the password."),
  }),
  closedObject({
    type: z.literal("passwordFile"),
    passwordPath: pathField.describe('A file holding { "password": "..." }, relative to this one.'),
  }),
  closedObject({
    type: z.literal("keychain"),
    account: plainText("must name a keychain entry").describe("The entry's account, under the service pi-clavister."),
  }),
  closedObject({
    type: z.literal("privateKey"),
    privateKeyPath: pathField.describe("The private key file, relative to this one."),
    passphraseEnv: variableField.optional().describe("The environment variable that holds the key's passphrase."),
  }),
  closedObject({
    type: z.literal("agent"),
    publicKeyPath: pathField.optional().describe("The public key file of the only key to offer, relative to this one."),
    keySha256: keyFingerprintField.optional().describe("The fingerprint of the only key to offer, from ssh-add -l."),
  }).refine((auth) => !(auth.publicKeyPath && auth.keySha256), {
    path: ["keySha256"],
    error: 'names the key, and so does "auth.publicKeyPath". Remove one of them',
  }),
] as const;

const authTypes = authKinds.map((kind) => kind.shape.type.value);

function tidyAuthType(auth: unknown): unknown {
  const typed = z.looseObject({ type: z.string().trim().toLowerCase() }).safeParse(auth).data;
  return typed ? { ...typed, type: authTypes.find((type) => type.toLowerCase() === typed.type) } : auth;
}

const authField = z.preprocess(
  tidyAuthType,
  z.discriminatedUnion("type", authKinds, {
    error: (issue) =>
      `must be ${issue.code === "invalid_union" ? "" : "an object whose type is "}one of: ${authTypes.join(", ")}`,
  }),
);

/** One of a few words, in any case. */
function wordField<const Words extends [string, ...string[]]>(...words: Words): z.ZodType<Words[number]> {
  return z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(words, { error: `must be ${words.map((word) => `"${word}"`).join(" or ")}` }),
  );
}

export const bastionSchema: z.ZodType<Login> = closedObject({
  host: hostField.describe("The bastion's host name or IP address, as the hop before it knows it."),
  port: portField.prefault(DEFAULT_PORT).describe("Its SSH port."),
  username: usernameField.describe("The account on the bastion."),
  hostKeySha256: fingerprintsField.describe("The verified SHA256 fingerprints of the bastion's host keys."),
  auth: authField.describe("How to log in to the bastion. Secrets never go in this file."),
});

const JUMP_RULE = `must be a list of up to ${MAX_BASTIONS} bastions, each { "host", "username", "hostKeySha256", "auth" }`;
export const jumpField: z.ZodType<Login[]> = z.array(bastionSchema, { error: JUMP_RULE }).max(MAX_BASTIONS, JUMP_RULE);

const PEER_RULE = 'must be the name of another firewall: its file in clavister.d without ".json", or "default"';
export const haPeerField: z.ZodType<string> = plainText(PEER_RULE).refine(isFirewallName, { error: PEER_RULE });

export const settingsSchema: z.ZodType<SettingsFile> = closedObject({
  $schema: z.unknown().optional().describe("Lets an editor check this file."),
  host: hostField.describe("The firewall's host name or IP address."),
  port: portField.prefault(DEFAULT_PORT).describe("Its SSH port."),
  username: usernameField.describe("The account on the firewall."),
  hostKeySha256: fingerprintsField.describe("The verified SHA256 fingerprints of the firewall's host keys."),
  verifiedAtImport: fingerprintsField
    .optional()
    .describe("Written by import: the pinned key that stays while its row has no fingerprint."),
  auth: authField.describe("How to log in. Secrets never go in this file."),
  jump: jumpField.optional().describe("The bastions to go through, the nearest first."),
  tags: tagsField.optional().describe("Labels that --tag selects by, in any case."),
  haPeer: haPeerField.optional().describe("The name of the other firewall in this one's HA cluster."),
  connectTimeoutMs: wholeNumber(1, TEN_MINUTES)
    .prefault(DEFAULT_CONNECT_TIMEOUT_MS)
    .describe("The time allowed to connect and log in."),
  commandTimeoutMs: wholeNumber(1, TEN_MINUTES).prefault(20_000).describe("The time allowed for one command."),
  maxResponseBytes: wholeNumber(1, 32 * 1024 * 1024)
    .prefault(16 * 1024 * 1024)
    .describe("The largest answer to one command."),
  encoding: wordField("utf-8", "latin1").prefault("utf-8").describe("The character encoding of the firewall's CLI."),
  modelAccess: wordField("full", "read").optional().describe('With "read", a model can send only known reads.'),
  expect: pathField
    .optional()
    .describe("A flows file, relative to this one, whose lines must hold before every activate."),
  trafficLog: z
    .union([pathField.transform((path) => [path]), z.array(pathField).min(1)], "must be a path, or a list of paths")
    .optional()
    .describe("The firewall's syslog files, relative to this one. A path may hold * and ?."),
  trafficLogHost: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe("What the lines of trafficLog call this firewall, if not by its name or one of its addresses."),
  reconfigureWaitMs: wholeNumber(0, TEN_MINUTES)
    .optional()
    .describe("How long a commit is held after activate. By default 25 s, or less if the deadline is near."),
  validationTimeoutMs: wholeNumber(1, 6 * TEN_MINUTES)
    .prefault(30_000)
    .describe("The deadline for commit after activate, for a firewall that does not show its own."),
  backupDirectory: pathField
    .optional()
    .describe("Where backups go, relative to this file. Each firewall gets a folder in it."),
  allowChanges: z.unknown().optional().meta({ description: "Ignored: it protects nothing.", deprecated: true }),
})
  .refine((settings) => settings.validationTimeoutMs > (settings.reconfigureWaitMs ?? 0), {
    path: ["validationTimeoutMs"],
    error: "must be greater than reconfigureWaitMs, or no commit could be sent in time",
  })
  .meta({ title: "pi-clavister settings", allowComments: true, allowTrailingCommas: true });
