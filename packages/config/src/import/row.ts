import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import { ConfigError } from "../errors.ts";
import { parseJsonDocument } from "../files/json-document.ts";
import { readTextFile } from "../files/read-file.ts";
import { namedFirewallPath } from "../inventory/firewalls.ts";
import { type Environment, resolvePath } from "../inventory/paths.ts";
import { parseField, parsePort, parseTarget, parseUsername } from "../settings/address.ts";
import { explainIssues } from "../settings/explain-issues.ts";
import { fingerprintsField, pathField, variableField } from "../settings/fields.ts";
import {
  type Auth,
  bastionSchema,
  DEFAULT_PORT,
  haPeerField,
  jumpField,
  type Login,
  type SettingsFile,
} from "../settings/schema.ts";
import { isOwnPeer, OWN_PEER_RULE, resolveBastions } from "../settings/settings.ts";
import { tagsField } from "../settings/tags.ts";
import type { Column, Row } from "./spreadsheet.ts";

/** One row, checked. `settings.hostKeySha256` is empty if the row has no fingerprint. */
export interface ImportedFirewall {
  name: string;
  line: number;
  path: string;
  settings: Login & Pick<SettingsFile, "jump" | "tags" | "haPeer" | "verifiedAtImport">;
}

export interface RowContext {
  defaultPath: string;
  /** Where a relative path in a cell starts. */
  folder: string;
  env: Environment;
}

/** A spreadsheet writes a whole number as 22.0 or 22,00 if its column is formatted so. */
const ZERO_DECIMALS = /[.,]00?$/;

/** Ways to mark a variable's name. `$NAME` is none of them, since many a password starts with `$`. */
const MARKED_NAME = /^(?:\$?env:\s*(\w+)|\$\{(\w+)\}|%(\w+)%|\{\{env:(\w+)\}\})$/i;

export function badRow(problem: string): ConfigError {
  return new ConfigError("bad-input", problem);
}

function required({ cells }: Row, column: Column): string {
  const cell = cells[column];
  if (!cell) throw badRow(`The ${column} is empty. Fill it in, or remove the row.`);
  return cell;
}

function readAccount(row: Row): Pick<Login, "host" | "port" | "username"> {
  const { cells } = row;
  const target = parseTarget(required(row, "host"));
  const port = cells.port ? parsePort(cells.port.replace(ZERO_DECIMALS, "")) : (target.port ?? DEFAULT_PORT);
  const username = parseUsername(cells.username ?? target.username ?? required(row, "username"));
  if ((target.port ?? port) !== port || (target.username ?? username) !== username) {
    throw badRow("The host has another port or user in it than their own columns. Keep one of the two.");
  }
  return { host: target.host, port, username };
}

/** Many a password is a valid name too, and it must not end up in a settings file. */
function readVariableName(column: Column, cell: string, env: Environment): string {
  const marked = MARKED_NAME.exec(cell)?.slice(1).find(Boolean);
  const name = variableField.safeParse(marked ?? cell.replace(/^\$/, "")).data;
  if (name && (marked || Object.hasOwn(env, name))) return name;
  throw badRow(
    `The ${column} must be the name of an environment variable, never the secret itself. Set the variable first, or mark the name, as in env:FW_PASSWORD.`,
  );
}

async function readAuth({ cells }: Row, folder: string, env: Environment): Promise<Auth> {
  const { passwordEnv, privateKeyPath: key, passphraseEnv } = cells;
  const isAgent = /^(?:ssh-)?agent$/i.test(key ?? "");
  if (passwordEnv && key) throw badRow("It has both a passwordEnv and a privateKeyPath. Empty one of them.");
  if (passphraseEnv && (!key || isAgent)) throw badRow("The passphraseEnv is only for a key file. Empty it.");
  if (passwordEnv) return { type: "password", passwordEnv: readVariableName("passwordEnv", passwordEnv, env) };
  if (!key) throw badRow("It has no login. Fill in passwordEnv or privateKeyPath, or remove the row.");
  if (isAgent) return { type: "agent" };
  const privateKeyPath = resolvePath(folder, parseField("privateKeyPath", pathField, key));
  // A password would pass for a path too.
  if (!(await stat(privateKeyPath).catch(() => undefined))?.isFile()) {
    throw badRow(`The privateKeyPath names no file. Give the key's path, from ${folder}, or the word agent.`);
  }
  const passphrase = passphraseEnv && { passphraseEnv: readVariableName("passphraseEnv", passphraseEnv, env) };
  return { type: "privateKey", privateKeyPath, ...passphrase };
}

function readFingerprints(cell: string): string[] {
  const labelled = cell.match(/sha256:\s*[^\s,;]*/gi);
  return parseField("fingerprint", fingerprintsField, labelled ?? cell.split(/[\s,;]+/));
}

async function readBastions(cell: string, folder: string): Promise<Login[]> {
  const path = resolvePath(folder, parseField("jump", pathField, cell));
  const text = await readTextFile(path, "bad-input");
  if (text === undefined) {
    throw badRow(`The jump names no file. Give the path, from ${folder}, of a JSON file with the bastion's settings.`);
  }
  const document = parseJsonDocument(path, text, "bad-input");
  const result = (Array.isArray(document.value) ? jumpField : bastionSchema).safeParse(document.value);
  if (!result.success) throw badRow(explainIssues(path, document, result.error.issues));
  return resolveBastions(dirname(path), [result.data].flat());
}

/** Throws a ConfigError that repeats no cell, since any of them may hold a password by mistake. */
export async function readRow(row: Row, { defaultPath, folder, env }: RowContext): Promise<ImportedFirewall> {
  const { line, cells, overflows } = row;
  if (overflows) throw badRow("It has more cells than the header. Put a cell with several tags in double quotes.");
  const name = required(row, "name").normalize();
  const path = namedFirewallPath(defaultPath, name);
  const settings: ImportedFirewall["settings"] = {
    ...readAccount(row),
    hostKeySha256: cells.fingerprint ? readFingerprints(cells.fingerprint) : [],
    auth: await readAuth(row, folder, env),
    ...(cells.jump && { jump: await readBastions(cells.jump, folder) }),
    ...(cells.tags && { tags: parseField("tags", tagsField, cells.tags) }),
    ...(cells.haPeer && { haPeer: parseField("haPeer", haPeerField, cells.haPeer.normalize()) }),
  };
  if (isOwnPeer(path, settings.haPeer)) throw badRow(`The haPeer ${OWN_PEER_RULE}.`);
  return { name, line, path, settings };
}
