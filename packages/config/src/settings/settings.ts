import { dirname, resolve } from "node:path";
import { ConfigError } from "../errors.ts";
import { parseJsonDocument } from "../files/json-document.ts";
import { readTextFile } from "../files/read-file.ts";
import { backupDirectoryOf, firewallNameOf } from "../inventory/firewalls.ts";
import { checkSettingsPath, resolvePath } from "../inventory/paths.ts";
import { explainIssues } from "./explain-issues.ts";
import { type Auth, type Login, type SettingsFile, settingsSchema } from "./schema.ts";

/** One firewall's settings, with defaults filled in and every path absolute. */
export interface Settings extends Omit<SettingsFile, "backupDirectory" | "allowChanges" | "$schema"> {
  path: string;
  backupDirectory: string;
  /** What `status` should tell the user about the file. */
  warnings: string[];
}

const ALLOW_CHANGES_WARNING =
  '"allowChanges" is ignored and protects nothing. To keep a model from changing anything, set "modelAccess": "read", or log in with a read-only account.';

export const OWN_PEER_RULE = "names this firewall itself. Name the cluster's other node";

function resolveAuth(folder: string, auth: Auth): Auth {
  if (auth.type === "passwordFile") return { ...auth, passwordPath: resolvePath(folder, auth.passwordPath) };
  if (auth.type === "privateKey") return { ...auth, privateKeyPath: resolvePath(folder, auth.privateKeyPath) };
  if (auth.type === "agent" && auth.publicKeyPath)
    return { ...auth, publicKeyPath: resolvePath(folder, auth.publicKeyPath) };
  return auth;
}

/** With every path absolute. */
export function resolveBastions(folder: string, jump: Login[]): Login[] {
  return jump.map((bastion) => ({ ...bastion, auth: resolveAuth(folder, bastion.auth) }));
}

export function isOwnPeer(path: string, haPeer: string | undefined): boolean {
  return haPeer?.toLowerCase() === firewallNameOf(path).toLowerCase();
}

export function parseSettings(file: string, text: string): Settings {
  const path = resolve(file);
  checkSettingsPath(path);
  const document = parseJsonDocument(path, text, "bad-config");
  // Zod would first compile the schema, which takes longer than checking a few files does.
  const result = settingsSchema.safeParse(document.value, { jitless: true });
  if (!result.success) throw new ConfigError("bad-config", explainIssues(path, document, result.error.issues));
  const { $schema: _, allowChanges, backupDirectory, auth, jump, expect, trafficLog, ...rest } = result.data;
  if (isOwnPeer(path, rest.haPeer)) {
    const issue = { code: "custom" as const, path: ["haPeer"], message: OWN_PEER_RULE };
    throw new ConfigError("bad-config", explainIssues(path, document, [issue]));
  }
  return {
    path,
    ...rest,
    auth: resolveAuth(dirname(path), auth),
    ...(jump && { jump: resolveBastions(dirname(path), jump) }),
    ...(expect && { expect: resolvePath(dirname(path), expect) }),
    ...(trafficLog && { trafficLog: trafficLog.map((each) => resolvePath(dirname(path), each)) }),
    backupDirectory: backupDirectoryOf(path, backupDirectory && resolvePath(dirname(path), backupDirectory)),
    warnings: allowChanges === undefined ? [] : [ALLOW_CHANGES_WARNING],
  };
}

/** Reads and checks one firewall's settings. It reads no secret. */
export async function loadSettings(file: string): Promise<Settings> {
  const path = resolvePath(".", file);
  checkSettingsPath(path);
  const text = await readTextFile(path, "bad-config");
  if (text !== undefined) return parseSettings(path, text);
  throw new ConfigError(
    "no-config",
    `There are no settings at ${path} yet. Save a login, or write the file as clavister.config.example.json shows.`,
  );
}

/** What a settings file says now for `expect`. A broken file is an error only if it may be meant to have that setting. */
export async function loadExpectSetting(path: string): Promise<string | undefined> {
  const text = await readTextFile(path, "bad-config");
  try {
    return text && parseSettings(path, text).expect;
  } catch (error) {
    if (/expect/i.test(text ?? "")) throw error;
    return undefined;
  }
}
