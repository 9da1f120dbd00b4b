import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { backupDirectoryOf, keyFolderOf, locateConfig } from "@pi-clavister/config/discovery";
import { listFolder, orElse } from "./disk.ts";

/** Where the secrets of all firewalls are kept. */
export interface SecretSources {
  /** The folders in which saved logins lie. */
  settingsFolders: [main: string, named: string];
  backupFolders: string[];
  /** Where the keys of `{{random:NAME}}` are kept. */
  keptKeyFolder: string;
  passwordFiles: string[];
  keyFiles: string[];
  /** The environment variables that hold a password or a passphrase. */
  variables: string[];
  /** What the password files and the key records hold. */
  passwords: string[];
  /** Its value cannot be masked, since the keychain is never opened. */
  hasKeyInKeychain: boolean;
  /** The files of standing rules. They are no secret, but only the user may change them. */
  rulesFiles: string[];
  settingsFiles: string[];
}

type Member = [name: string, value: string];

const MAX_FILE_BYTES = 1024 * 1024;
// Comments are matched so that what they hold is skipped.
const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"((?:[^"\\\n]|\\.)*)"(\s*:)?/g;

/** The members with text values, at any depth. It needs no valid JSON, so a typo in a file uncovers nothing. */
function findMembers(text: string): Member[] {
  const members: Member[] = [];
  let name: string | undefined;
  for (const [, quoted, colon] of text.matchAll(COMMENT_OR_STRING)) {
    if (quoted === undefined) continue;
    if (name && !colon) members.push([name, orElse(quoted, (): string => JSON.parse(`"${quoted}"`))]);
    name = colon && quoted;
  }
  return members;
}

/** Resolves a path as a settings file or a tool's argument spells it, with `~` or as a URL. */
export function resolveFrom(cwd: string, path: string): string {
  return orElse(cwd, () => locateConfig({ explicitPath: path.trim() || ".", cwd, env: {} }));
}

/** Reads a file again only when it has changed, since this runs before every tool call. */
export class SecretSourceReader {
  readonly #defaultPath: string;
  readonly #files = new Map<string, { stamp: string; members: Member[] }>();

  constructor(defaultPath: string) {
    this.#defaultPath = defaultPath;
  }

  read(): SecretSources {
    const main = dirname(this.#defaultPath);
    const named = join(main, "clavister.d");
    const keptKeyFolder = keyFolderOf(this.#defaultPath);
    const keptKeys = listFolder(keptKeyFolder).flatMap((file) => this.#membersOf(file));
    const sources: SecretSources = {
      settingsFolders: [main, named],
      backupFolders: [join(named, "any.json"), this.#defaultPath].map((file) =>
        dirname(backupDirectoryOf(file, undefined)),
      ),
      keptKeyFolder,
      rulesFiles: [],
      settingsFiles: [this.#defaultPath, ...listFolder(named).filter((path) => /\.json$/i.test(path))],
      passwordFiles: [],
      keyFiles: [],
      variables: [],
      passwords: keptKeys.flatMap(([name, value]) => (name === "key" ? value : [])),
      hasKeyInKeychain: keptKeys.some(([name]) => name === "account"),
    };
    for (const file of sources.settingsFiles) {
      const dir = dirname(file);
      for (const [setting, value] of this.#membersOf(file)) {
        if (setting === "backupDirectory") sources.backupFolders.push(backupDirectoryOf(file, resolveFrom(dir, value)));
        else if (setting === "expect") sources.rulesFiles.push(resolveFrom(dir, value));
        else if (setting === "passwordPath") sources.passwordFiles.push(resolveFrom(dir, value));
        else if (setting === "privateKeyPath") sources.keyFiles.push(resolveFrom(dir, value));
        else if (setting === "passwordEnv" || setting === "passphraseEnv") sources.variables.push(value.trim());
      }
    }
    for (const [name, value] of sources.passwordFiles.flatMap((file) => this.#membersOf(file))) {
      if (name === "password") sources.passwords.push(value);
    }
    return sources;
  }

  #membersOf(path: string): Member[] {
    return orElse([], () => {
      const status = statSync(path, { throwIfNoEntry: false });
      if (!status?.isFile() || status.size > MAX_FILE_BYTES) return [];
      const stamp = `${status.ino} ${status.size} ${status.ctimeMs}`;
      const known = this.#files.get(path);
      if (known?.stamp === stamp) return known.members;
      const members = findMembers(readFileSync(path, "utf8"));
      this.#files.set(path, { stamp, members });
      return members;
    });
  }
}
