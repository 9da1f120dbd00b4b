import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import { removeWhenFree, writePrivateFile } from "@pi-clavister/private-files";
import { fileNameOf, readStateFile } from "../state-file.ts";
import type { Witness } from "./activation.ts";

const FORMAT_VERSION = 1;

/** What the record of the next typed commit should say. */
export interface CommitDescription {
  message?: string;
  /** The number of the version that it undoes. */
  reverts?: number;
}

/** What this computer knows about the edits that are pending. It ends at a commit, or when the list is found empty. */
export interface EditNote {
  /** When the pending list was last read ahead of an edit. Absent if the edits may be gone since. */
  lookedAt?: number;
  /** The backup folder with the configuration from before them, and the firewall's save stamp at that time. */
  before?: { folder: string; stamp?: string; isOwn: boolean };
  /** From a call that typed one of them. */
  message?: string;
  /** Nothing was pending when the last staging began. */
  wasEmpty?: boolean;
  /** It holds while these rows are pending, and `reverts` only while they are all, and look the same. */
  described?: CommitDescription & { rows: string[]; witnesses: Witness[] };
  hasWarned?: boolean;
}

interface Stored {
  hostKeys: string[];
  note: EditNote;
}

/** Each firewall's note, in a file that all of this user's processes read. Nothing here fails. */
export class EditNotes {
  readonly #directory: string;
  /** What could not be written still serves this process. */
  readonly #unsaved = new Map<string, Stored>();

  constructor(stateDirectory: string) {
    this.#directory = join(stateDirectory, "edits");
  }

  find(settings: Settings): EditNote | undefined {
    const path = this.#pathOf(settings);
    const stored = this.#unsaved.get(path) ?? readStateFile<Stored>(path, FORMAT_VERSION);
    return stored?.hostKeys.some((key) => settings.hostKeySha256.includes(key)) ? stored.note : undefined;
  }

  async save(settings: Settings, note: EditNote): Promise<void> {
    const path = this.#pathOf(settings);
    const stored: Stored = { hostKeys: settings.hostKeySha256, note };
    await writePrivateFile(path, JSON.stringify({ version: FORMAT_VERSION, ...stored })).then(
      () => this.#unsaved.delete(path),
      () => this.#unsaved.set(path, stored),
    );
  }

  amend(settings: Settings, fields: EditNote): Promise<void> {
    return this.save(settings, { ...this.find(settings), ...fields });
  }

  /** Makes the next edit read the pending list again. */
  async doubt(settings: Settings): Promise<void> {
    if (this.find(settings)?.lookedAt !== undefined) await this.amend(settings, { lookedAt: undefined });
  }

  async end(settings: Settings): Promise<void> {
    const path = this.#pathOf(settings);
    if (this.find(settings) && !this.#unsaved.delete(path)) await removeWhenFree(path).catch(() => {});
  }

  #pathOf(settings: Settings): string {
    return join(this.#directory, `${fileNameOf(settings)}.json`);
  }
}
