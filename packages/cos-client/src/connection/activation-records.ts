import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import { whenFreeSync, writePrivateFile } from "@pi-clavister/private-files";
import type { Clock } from "../clock.ts";
import type { Actor } from "../safety/actor.ts";
import { fileNameOf, readStateFile } from "../state-file.ts";
import type { Activation } from "./activation.ts";

const FORMAT_VERSION = 1;
const KEPT_AFTER_DEADLINE_MS = 600_000;

interface Stored extends Activation {
  version: number;
  /** A tunnel's local port can lead to another firewall a minute later. */
  hostKeys: string[];
}

type Address = Pick<Settings, "host" | "port" | "jump" | "hostKeySha256">;

/** The open activation of each firewall, in a file that all of this user's processes read. */
export class ActivationRecords {
  readonly clock: Clock;
  readonly #directory: string;
  readonly #onChange: () => void;
  /** What could not be written still guards this process. */
  readonly #unsaved = new Map<string, Stored>();
  readonly #toldHere = new Set<string>();

  constructor(stateDirectory: string, onChange: () => void, clock: Clock) {
    this.clock = clock;
    this.#directory = join(stateDirectory, "activations");
    this.#onChange = onChange;
  }

  find(address: Address): Activation | undefined {
    const path = this.#pathOf(address);
    const stored = this.#unsaved.get(path) ?? readStateFile<Stored>(path, FORMAT_VERSION);
    if (!stored || this.clock.now() > stored.rollbackAt + KEPT_AFTER_DEADLINE_MS) return undefined;
    return stored.hostKeys.some((key) => address.hostKeySha256.includes(key)) ? stored : undefined;
  }

  /** Resolves with the reason if other processes will not learn of it. */
  async save(address: Address, activation: Activation): Promise<Error | undefined> {
    const path = this.#pathOf(address);
    const stored: Stored = { ...activation, version: FORMAT_VERSION, hostKeys: address.hostKeySha256 };
    try {
      await writePrivateFile(path, JSON.stringify(stored));
      this.#unsaved.delete(path);
      return undefined;
    } catch (error) {
      this.#unsaved.set(path, stored);
      return error as Error;
    } finally {
      this.#onChange();
    }
  }

  /** Leaves the record alone if a later activation has replaced it. */
  end(address: Address, { id }: Activation): void {
    const path = this.#pathOf(address);
    this.#unsaved.delete(path);
    if (readStateFile<Stored>(path, FORMAT_VERSION)?.id === id) whenFreeSync(() => rmSync(path, { force: true }));
    this.#onChange();
  }

  wasTold(address: Address, { id }: Activation, actor: Actor): boolean {
    return (
      this.#toldHere.has(`${id} ${actor}`) ||
      (actor === "cli" && readStateFile<{ id: string }>(this.#pathOf(address, "told"), FORMAT_VERSION)?.id === id)
    );
  }

  /** Each command of the CLI is a new process, so what it was told goes in a file. If that fails, it only hears it again. */
  async noteTold(address: Address, { id }: Activation, actor: Actor): Promise<void> {
    this.#toldHere.add(`${id} ${actor}`);
    if (actor === "cli")
      await writePrivateFile(this.#pathOf(address, "told"), JSON.stringify({ version: FORMAT_VERSION, id })).catch(
        () => {},
      );
  }

  #pathOf(address: Address, extension = "json"): string {
    return join(this.#directory, `${fileNameOf(address)}.${extension}`);
  }
}
