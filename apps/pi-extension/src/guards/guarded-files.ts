import { type BigIntStats, statSync } from "node:fs";
import { basename } from "node:path";
import { isAtOrUnder, listFolder, orElse, realPath } from "./disk.ts";
import type { SecretSources } from "./secret-sources.ts";

export interface GuardedFile {
  path: string;
  kind: "backup" | "password" | "key" | "kept key" | "search output";
}

// Known by their names wherever they lie, which covers a forgotten firewall and another settings file's.
const BACKUP_FILE =
  /[/\\](?:\d{4}-\d\d-\d\dT[\d.-]+Z|\.partial-[\da-f-]{36})[/\\](?:config\.(?:bak|sgs)|after\.bak|(?:started|committed|withdrawn)\.json)[^/\\]*$/;
const LOGIN_FOLDER = /[/\\]\.clavister-login-[\da-f-]{36}$/;
const PASSWORD_FILE = /[/\\]\.clavister-login-[\da-f-]{36}[/\\]password\.json[^/\\]*$/;
const KEY_RECORD = /[/\\]clavister-keys[/\\]key-[^/\\]+$/;
/** Says whose backup it is, and holds no secret. */
const BACKUP_LABEL = "backup.json";

function statusOf(path: string): BigIntStats | undefined {
  return orElse(undefined, () => statSync(path, { bigint: true, throwIfNoEntry: false }));
}

/** The files whose content must not reach the model. It remembers what it saw on the disk, so it serves one call. */
export class GuardedFiles {
  readonly #sources: SecretSources;
  readonly #named: GuardedFile[];
  readonly #backupFolders: string[];
  readonly #keptKeyFolders: string[];
  #all: GuardedFile[] | undefined;

  constructor(sources: SecretSources, searchOutputs: string[]) {
    const existing = (paths: string[]): string[] => [...new Set(paths)].flatMap((path) => realPath(path) ?? []);
    const as = (kind: GuardedFile["kind"], paths: string[]): GuardedFile[] =>
      existing(paths).map((path) => ({ path, kind }));
    this.#sources = sources;
    this.#backupFolders = existing(sources.backupFolders);
    this.#keptKeyFolders = existing([sources.keptKeyFolder]);
    this.#named = [
      ...as("password", sources.passwordFiles),
      ...as("key", sources.keyFiles),
      ...as("search output", searchOutputs),
    ];
  }

  /** The guarded file that this absolute path leads to, through any link. */
  at(path: string): GuardedFile | undefined {
    const status = statusOf(path);
    if (!status?.isFile()) return undefined;
    const found = this.#recognise(realPath(path) ?? path);
    if (found || status.nlink === 1n) return found;
    return this.#list().find((file) => {
      const other = statusOf(file.path);
      return other?.ino === status.ino && other.dev === status.dev;
    });
  }

  /** The guarded files that a recursive search from this absolute path comes to. */
  under(path: string): GuardedFile[] {
    const file = this.at(path);
    if (file) return [file];
    const folder = realPath(path);
    return folder && statusOf(folder)?.isDirectory()
      ? this.#list().filter((each) => isAtOrUnder(folder, each.path))
      : [];
  }

  #recognise(path: string): GuardedFile | undefined {
    if (PASSWORD_FILE.test(path)) return { path, kind: "password" };
    const isAmongKeys = this.#keptKeyFolders.some((folder) => isAtOrUnder(folder, path));
    if (isAmongKeys || KEY_RECORD.test(path)) return { path, kind: "kept key" };
    const isAmongBackups = this.#backupFolders.some((folder) => isAtOrUnder(folder, path));
    if (BACKUP_FILE.test(path) || (isAmongBackups && basename(path) !== BACKUP_LABEL)) return { path, kind: "backup" };
    return this.#named.find((file) => file.path === path);
  }

  #list(): GuardedFile[] {
    if (this.#all) return this.#all;
    const logins = this.#sources.settingsFolders
      .flatMap((folder) => listFolder(realPath(folder) ?? folder))
      .filter((path) => LOGIN_FOLDER.test(path));
    const files = [...this.#backupFolders, ...this.#keptKeyFolders, ...logins]
      .flatMap((folder) => listFolder(folder, true))
      .filter((path) => statusOf(path)?.isFile());
    this.#all = [...files.flatMap((path) => this.#recognise(path) ?? []), ...this.#named];
    return this.#all;
  }
}
