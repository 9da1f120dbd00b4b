import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import type { Change, ObjectPath } from "@pi-clavister/cos-model";
import { removeWhenFree, writePrivateFile } from "@pi-clavister/private-files";
import { fileNameOf, readStateFile } from "../state-file.ts";

const FORMAT_VERSION = 1;
/** After this long, a process with the recorded id is taken for another one. */
const LONGEST_WORK_MS = 86_400_000;

/** Something that exists only while work is under way, and must not outlive a crash. */
export type Leftover =
  { kind: "script"; name: string } | { kind: "folder"; path: string } | { kind: "edits"; changes: Change[] };

export interface Claim {
  thing: Leftover;
  /** It is gone, so nothing is left to clean up. */
  settle(): Promise<void>;
  /** This process is done with it. If it was not settled, the next run takes it over. */
  release(): void;
}

interface Stored {
  pid: number;
  computer: string;
  madeAt: number;
  hostKeys: string[];
  thing: Leftover;
}

const inUseHere = new Set<string>();

function isOrphan(path: string, { pid, computer, madeAt }: Stored): boolean {
  if (Date.now() - madeAt > LONGEST_WORK_MS) return true;
  if (computer !== hostname()) return false;
  if (pid === process.pid) return !inUseHere.has(path);
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Records things before they are made, so that a later run removes what a killed one left, and nothing else. */
export class Leftovers {
  readonly #directory: string;
  readonly #hostKeys: string[];

  constructor(directory: string, settings: Settings) {
    this.#directory = join(directory, fileNameOf(settings));
    this.#hostKeys = settings.hostKeySha256;
  }

  /** A record that cannot be written stops nothing: the work cleans up after itself unless it is killed. */
  async claim(thing: Leftover): Promise<Claim> {
    const path = join(this.#directory, `${randomUUID()}.json`);
    const stored: Stored = {
      pid: process.pid,
      computer: hostname(),
      madeAt: Date.now(),
      hostKeys: this.#hostKeys,
      thing,
    };
    inUseHere.add(path);
    await writePrivateFile(path, JSON.stringify({ version: FORMAT_VERSION, ...stored })).catch(() => {});
    return toClaim(path, thing);
  }

  async orphans(): Promise<Claim[]> {
    const names = await readdir(this.#directory).catch(() => []);
    return names.flatMap((name) => {
      const path = join(this.#directory, name);
      const stored = readStateFile<Stored>(path, FORMAT_VERSION);
      const isThisFirewall = stored?.hostKeys.some((key) => this.#hostKeys.includes(key));
      return stored && isThisFirewall && isOrphan(path, stored) ? [toClaim(path, withPaths(stored.thing))] : [];
    });
  }
}

/** An older release left changes without a path. The types of their parents are not needed to know them again. */
function withPaths(thing: Leftover): Leftover {
  if (thing.kind !== "edits") return thing;
  const pathOf = ({ type, name, index }: Change, parent: string): ObjectPath => [
    ...parent.split("/").flatMap((each) => (each ? { type: "", name: each } : [])),
    { type, name: name ?? undefined, index },
  ];
  const changes = thing.changes.map((change) =>
    change.path
      ? change
      : {
          ...change,
          path: pathOf(change, change.parent),
          from: change.from && { ...change.from, path: pathOf(change, change.from.parent) },
        },
  );
  return { ...thing, changes };
}

function toClaim(path: string, thing: Leftover): Claim {
  return {
    thing,
    settle: (): Promise<void> => removeWhenFree(path).catch(() => {}),
    release: (): void => void inUseHere.delete(path),
  };
}
